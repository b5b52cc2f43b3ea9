"""The names of the months. Other languages than English come from dateparser's tables, at learning only."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module

Months = dict[str, int]

_ENGLISH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
ENGLISH: Months = {
    **{name: number for number, full in enumerate(_ENGLISH_NAMES, 1) for name in (full[:3], full)},
    "sept": 9,
}
_LANGUAGES = 40  # the commonest on the web; the rest add more clashes with ordinary words than dates


@cache
def languages() -> dict[str, Months]:
    """Each language's month names in lower case, the commonest language first."""
    from dateparser.data.languages_info import language_order

    # Thai and Persian pages count years in their own calendars.
    codes = [code for code in language_order[:_LANGUAGES] if code not in ("en", "th", "fa")]
    return {"en": ENGLISH} | {code: dict(_names(code)) for code in codes}


def _names(code: str) -> Iterator[tuple[str, int]]:
    table = import_module(f"dateparser.data.date_translation_data.{code}").info
    for number, month in enumerate(_ENGLISH_NAMES, 1):
        for name in table[month]:
            if len(name) > 2 and name.isalpha():
                yield name.lower(), number


def month_numbers(word: str) -> list[int]:
    """The months that a word names in any language: two for "listopad"."""
    word = word.lower()
    return [ENGLISH[word]] if word in ENGLISH else _in_any_language().get(word, [])


@cache
def _in_any_language() -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = {}
    for months in languages().values():
        for name, number in months.items():
            if number not in numbers.setdefault(name, []):
                numbers[name].append(number)
    return numbers


def is_calendar_word(word: str) -> bool:
    return bool(month_numbers(word))
