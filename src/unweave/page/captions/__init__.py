"""The text that names a value: by its wording, by where it stands, or as the header of a column."""
