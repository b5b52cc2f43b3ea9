"""Running wrappers over many pages: one function for a shard, and the engines that call it."""
