"""Joins teachers to learners. The command line and the studio are its clients."""
