"""The names of the months. Other languages than English come from CLDR, at learning only."""

import re
from functools import cache
from unicodedata import normalize

from unweave.values.cldr import CALENDAR_WORDS
from unweave.values.locales import LANGUAGES, calendar_names, month_prefixes

Months = dict[str, int]

_ENGLISH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
ENGLISH: Months = {
    **{name: number for number, full in enumerate(_ENGLISH_NAMES, 1) for name in (full[:3], full)},
    "sept": 9,
}
NAME = r"(?:[\u0900-\u0963]{2,14}|[^\W\d_]{3,14})"
"""What a month's name looks like. Devanagari's vowel signs are not letters to `re`."""
_CALENDAR_WORDS = f"|{CALENDAR_WORDS}|"
_OWN_CALENDARS = ("th", "fa")  # their pages count years from another start


@cache
def languages() -> dict[str, Months]:
    """Each language's month names in lower case, the commonest language first."""
    return {"en": ENGLISH} | {code: _names(code) for code in LANGUAGES if code not in ("en", *_OWN_CALENDARS)}


def _names(language: str) -> Months:
    # Catalan's "de gener" and "d’abril" come with their preposition.
    names = {re.split("[ ’]", name)[-1]: number for name, number in calendar_names(language, "months")}
    unaccented = {re.sub("[\u0300-\u036f]", "", normalize("NFD", name)): number for name, number in names.items()}
    joined = {prefix + name: number for prefix in month_prefixes(language) for name, number in names.items()}
    # Pages also cut names to three letters. In plain Latin letters, too many of those are other words.
    starts = {(name[:3], number) for name, number in names.items() if not name[:3].isascii()}
    cut = {start: number for start, number in sorted(starts) if sum(start == other for other, _ in starts) == 1}
    return {name: number for name, number in (cut | unaccented | joined | names).items() if re.fullmatch(NAME, name)}


def is_calendar_word(word: str) -> bool:
    """Whether a word names a month or a weekday in a common language, in full or abbreviated."""
    return f"|{word.lower().rstrip('.,')}|" in _CALENDAR_WORDS


def calendar_words() -> set[str]:
    """For the table that `is_calendar_word` reads, which spares most learning the loading of Babel."""
    names = {name for language in LANGUAGES for name, _ in calendar_names(language, "days")}
    names |= {name.removesuffix("-feira") for name in names} | {"tues", "weds", "thur", "thurs"}
    # Abbreviations of two letters, such as "do" and "so", are mostly ordinary words.
    return {name for name in names if len(name) > 2 and re.fullmatch(NAME, name)} | set(_in_any_language())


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
