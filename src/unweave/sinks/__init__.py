"""Records out: to a file by its extension, to standard output, or as a table to look at."""
