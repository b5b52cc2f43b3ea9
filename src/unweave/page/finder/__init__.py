"""Finding a known value on a page: as it is typed, as a number or date that means it, or as a text close to it."""
