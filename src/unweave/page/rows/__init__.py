"""A page's repeated structure, found once and offered to every teacher and learner.

`layout` sorts the elements into the roles that they play in the template. `lists` ranks the repeated ones for a caller
that knows no value, and `repeats` gives those around the values that a caller does know.
"""
