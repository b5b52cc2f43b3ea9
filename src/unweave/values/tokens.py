"""The units that text is compared and cut by."""

import re

TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
"""A run of letters, a run of digits, or one mark."""
