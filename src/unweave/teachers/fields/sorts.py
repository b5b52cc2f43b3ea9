"""How well a text suits the sort of value that a field wants."""

import re
from collections.abc import Hashable
from functools import lru_cache

from unweave.page.captions.wording import is_caption
from unweave.values.amounts import PERCENT, number_readings, only_amount, with_cents
from unweave.values.compare import key_of
from unweave.values.concepts import Sort
from unweave.values.dates import date_readings
from unweave.values.recognizers import find, kind_of
from unweave.values.text import has_digits, has_letters

RECOGNIZED: tuple[Sort, ...] = ("money", "date", "measure", "number", "phone", "isbn", "email", "url", "postal_code")
TELLING: tuple[Sort, ...] = ("money", "date", "phone", "isbn", "email", "image")
"""A value of these says what it is, with no name beside it."""
_CODE = re.compile(r"(?=.*\d)[A-Za-z0-9][\w./-]{2,29}", re.ASCII)
_PICTURE = re.compile(r"(?i)\.(?:jpe?g|png|webp|avif)\b|/images?/")
_LONGEST: dict[Sort, int] = {
    "subject": 250,
    "person": 120,
    "label": 120,
    "address": 200,
    "prose": 20_000,
    "lines": 3000,
}
_LONGEST_OTHER = 300
_LINK = re.compile(r"(?:https?://|\.{0,2}/)[^ ]*|[\w%./-]+\.(?:html?|php|aspx?|jpe?g|png|webp)(?:[?#][^ ]*)?")


@lru_cache(maxsize=1 << 14)
def fit(text: str, sort: Sort) -> float:
    """From 0, which rules it out, to 1."""
    is_link = _LINK.fullmatch(text) is not None
    if sort in ("url", "image"):
        if sort == "image":
            return 1.0 if is_link and _PICTURE.search(text) else 0.4 * is_link
        return float(is_link or kind_of(text) == "url")
    if is_link or len(text) > _LONGEST.get(sort, _LONGEST_OTHER) or is_caption(text) or not text.strip("()[]:,.|- "):
        return 0.0
    if sort in RECOGNIZED:
        return _typed_fit(text, sort)
    words, digits = text.count(" ") + 1, sum(map(str.isdigit, text[:100])) / max(len(text[:100]), 1)
    if sort == "code":
        return 0.0 if words > 3 or not digits else 1.0 if _CODE.fullmatch(text) and len(text) > 4 else 0.3
    if sort in ("prose", "lines"):
        return min(1.0, len(text) / (80 if sort == "prose" else 15)) * has_letters(text)
    if sort == "person":
        return has_letters(text) * (
            0.2
            if digits or "@" in text
            else 1.0
            if text == text.title() and 1 < words < 5
            else 0.7
            if words < 7
            else 0.3
        )
    if sort == "address":
        return has_letters(text) * (0.5 + 0.25 * ("," in text) + 0.25 * (words < 12))
    if sort == "subject":
        return 1.0 - 0.8 * digits
    return max(0.1, (1.0 if words < 6 else 0.6) - (0.6 * digits if sort == "label" else 0))


def _typed_fit(text: str, sort: Sort) -> float:
    if not has_digits(text) and sort != "email":
        return 0.0
    if sort == "money":
        amount = only_amount(with_cents(text))
        if amount is None or amount.mark == PERCENT or not any(amount.readings()):
            return 0.0
        return (1.0 if amount.mark else 0.6) * (1.0 if len(text) < 10 + amount.span[1] - amount.span[0] else 0.6)
    if sort == "date":
        days = date_readings(text)
        return 0.0 if not days else 1.0 if all(days[0]) else 0.6 if days[0].year and days[0].month else 0.3
    found = find(text, sort)
    if found:
        return 1.0 if 2 * len(found[0].text) > len(text) else 0.7
    return 0.4 * (sort in ("measure", "number") or (sort == "phone" and sum(map(str.isdigit, text)) > 6))


def meaning(text: str, sort: Sort) -> Hashable:
    """Equal for the spellings of one value. Of 1.299, a price is the greater reading."""
    if sort == "money" and (amounts := number_readings(text)):
        return float(max(amounts))
    if sort == "date" and (days := date_readings(text)):
        return days[0]
    return key_of(text[:_LONGEST_OTHER])
