"""The teacher for word lists: a text that a field's dictionary holds, or that looks like its entries, is a label."""
