"""Keeping text in a CSV file from running as a formula when a spreadsheet opens it."""

import re

_STARTS = frozenset("=+-@\t\r'")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_HARMLESS = re.compile(r"-+|[-+][$€£¥]?[0-9.][0-9.,]*( ?[%€£])?")


def guard(text: str) -> str:
    """An apostrophe goes before text that could be a formula. A signed number is left as it is."""
    if text[:1] in _STARTS and _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        return "'" + text
    return text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text
