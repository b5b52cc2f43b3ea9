"""What the writers and the readers of spreadsheet files agree on, so that output can be read back."""

import re

TYPED_SHEET = "unweave records"
"""The keywords of an xlsx file whose numbers and dates are meant as such."""
_STARTS = frozenset("=+-@\t\r'")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_HARMLESS = re.compile(r"-+|[-+][$€£¥]?[0-9.][0-9.,]*( ?[%€£])?")


def guard(text: str) -> str:
    """In CSV, an apostrophe goes before text that could run as a formula. A signed number needs none."""
    if text[:1] in _STARTS and _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        return "'" + text
    return text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text
