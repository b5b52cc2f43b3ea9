"""Digits as pages write them: 1,299.00 and 1.299,00 and 1 299 and ١٬٢٩٩ and 1½."""

import re
import unicodedata
from decimal import Decimal

RAISED = "^"
"""A rule puts this before raised text, so that 19<sup>97</sup> is not read as 1997."""
DIGIT = re.compile(r"\d")
_SPACERS = " \xa0\u202f\u2009'’"
DIGITS = rf"(?:\d{{1,3}}(?:[{_SPACERS}]\d{{3}}(?!\d)){{1,6}}(?:[.,]\d{{1,20}})?|\d{{1,30}}(?:[.,]\d{{1,20}}){{0,6}})"
START = r"(?<!\d)(?<!\d[.,])"
END = r"(?![.,]?\d)"
PROPER_FRACTION = r"(?:1/[2-8]|2/[35]|3/[458]|[57]/8|(?:[13579]|1[135])/16)(?![\d/])"
"""3/4 may also be a rating or a page, so it takes a whole number or a unit to make it a fraction."""
_FRACTION = rf"(?:\d{{1,6}} ?)?[¼-¾⅐-⅞]|(?:\d{{1,6}} )?\d⁄[1-9]\d?|\d{{1,6}} {PROPER_FRACTION}"
NUMERAL = re.compile(r"[\d¼-¾⅐-⅞]")
UNSIGNED = rf"(?:{_FRACTION}|{DIGITS}|(?<![\w.])\.\d{{1,20}})"

_WELL_GROUPED = {
    decimal: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}{_SPACERS}]\d{{3}})+|[1-9]\d?(?:{re.escape(group)}\d\d)+[{group}]\d{{3}})"
        rf"(?:[{decimal}]\d+)?"
    )
    for decimal, group in (".,", ",.")
}
_PLAIN = {decimal: str.maketrans(decimal, ".", group + _SPACERS) for decimal, group in (".,", ",.")}
_FRACTION_PARTS = re.compile(r"(?:(\d+) ?)??(?:([¼-¾⅐-⅞])|(\d\d?)[/⁄](\d+))")
_ANY_FRACTION = re.compile(rf"[¼-¾⅐-⅞⁄]|\d {PROPER_FRACTION}")
_MARKS = dict(zip("٫٬٪，．－＋％：／−", ".,%,.-+%:/-"))
_OTHER_SCRIPT = re.compile(r"[^\D0-9]|[٪－＋％−]|(?<=\d)[٫٬，．：／](?=\d)")
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u061c\u202a\u202b\u202c\u2066\u2067\u2068\u2069"))


def in_ascii(text: str) -> str:
    """With the digits and number marks of any script as ASCII has them. Every character keeps its place."""
    return text if text.isascii() else _OTHER_SCRIPT.sub(lambda c: _MARKS.get(c[0]) or str(int(c[0])), text)


def undirected(text: str) -> str:
    """Without the invisible marks that right-to-left pages put around signs and numbers."""
    return text if text.isascii() else text.translate(_DIRECTION_MARKS)


def has_fraction(text: str) -> bool:
    return ("/" in text or not text.isascii()) and _ANY_FRACTION.search(text) is not None


def read_digits(digits: str, decimal: str) -> Decimal | None:
    """The value with this decimal mark; None if the digits are not grouped to suit it."""
    if _WELL_GROUPED[decimal].fullmatch(digits):
        return Decimal(digits.translate(_PLAIN[decimal]))
    if parts := _FRACTION_PARTS.fullmatch(digits):
        whole, sign, above, below = parts.groups()
        return Decimal(f"{int(whole or 0) + (unicodedata.numeric(sign) if sign else int(above) / int(below)):.10g}")
    return None
