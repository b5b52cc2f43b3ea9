"""Examples, and the files in which people keep them."""
