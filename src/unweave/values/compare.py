"""Whether two texts say the same: "June 5, 2010" and 2010-06-05, 6-9 and 206 cm, "Twain, Mark" and "Mark Twain"."""

import re
from collections.abc import Callable
from datetime import time
from decimal import Decimal
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from unweave.values import identifiers
from unweave.values.amounts import number_readings
from unweave.values.conversion import Conversion
from unweave.values.dates import Date, date_readings
from unweave.values.fitting import is_rounded
from unweave.values.measures import measure_readings, totals
from unweave.values.recognizers import AMOUNTS, LONGEST_TYPED, TEXT, find, is_year
from unweave.values.text import fold
from unweave.values.times import read_time
from unweave.values.units import Quantity, quantity
from unweave.values.wanted import Wanted, number_key
from unweave.values.words import words_of

Value = Date | time | Decimal | Quantity | str


SAME = 0.75
"""A closeness from which two texts are taken for one value."""
NEAR = 0.3
"""A closeness below which they have nothing to do with each other."""
TOLERANCE = 0.04
_WITHIN_TOLERANCE = 0.5
_BY_PRECISION = {-2: 0.55, -1: 0.85, 0: 1.0, 1: 0.9, 2: 0.8}  # by how many more parts the shown date has
# A decimal point and the signs in "C++" and "C#" carry meaning; other punctuation does not.
_PUNCTUATION = re.compile(r"[^\w.+#]+|_|(?<!\d)\.|\.(?!\d)|^\+")
_QUALIFIER = re.compile(r"[(\[][^()\[\]]*[)\]]$")
_ARTICLE = re.compile(r"(?i)^(?:the|an?) |, (?:the|an?)$")
_ADDRESS = re.compile(r"(?i)^(?:https?://|(?=www\.))(?:www\.)?")
_LONGEST_NAME = 200
_KEYS: dict[str, Callable[[str], str]] = {
    "url": identifiers.url_key,
    "email": str.lower,
    "phone": lambda text: identifiers.national_number(identifiers.plain_phone(text)),
    "isbn": lambda text: identifiers.isbn_13(identifiers.plain_isbn(text)),
    "postal_code": lambda text: text.replace(" ", ""),
}


def key_of(text: str) -> str:
    """Equal whatever the spacing, case, accents and punctuation. A text of signs alone, such as "$$", keeps them."""
    folded = fold(text)
    if folded.isalnum():
        return folded
    return _PUNCTUATION.sub("", _ADDRESS.sub("", folded).replace("&", "and")) or folded


def keys_of(text: str) -> list[str]:
    """The text's key, then those of its other forms: without "(film)" or an article, and "Last, First" turned."""
    forms = [text]
    if len(text) < _LONGEST_NAME:
        if text.endswith((")", "]")):
            forms.append(_QUALIFIER.sub("", text).strip())
        bare = _ARTICLE.sub("", forms[-1])
        if bare != forms[-1]:
            forms.append(bare)
        elif bare.count(", ") == 1 and bare.count(" ") < 5:
            forms.append(" ".join(reversed(bare.split(", "))))
    return [key_of(text)] if len(forms) == 1 else list(dict.fromkeys(filter(None, map(key_of, forms)))) or [""]


def word_keys(text: str) -> list[str]:
    return words_of(text) if text.isascii() else [key_of(word) for word in words_of(text)]


def readings(text: str, kind: str) -> list[Value]:
    """What the text's only value of this kind can mean. There are two for 03/04/2020, and none if it has no such value.

    All are hashable. Equal values agree; dates and quantities may also agree without being equal.
    """
    if kind == "date":
        return [*date_readings(text)]
    if kind == "time":
        return [] if (clock := read_time(text)) is None else [clock]
    if kind == "measure":
        return [*map(quantity, measure_readings(text))]
    if kind in ("number", "money", "percentage"):
        return [*number_readings(text)]
    if kind == "phone" and text.removeprefix("+").isdecimal():
        return [_KEYS[kind](text)] if identifiers.plain_phone(text) else []
    found = find(text, kind)
    return [_KEYS[kind](found[0].text)] if len(found) == 1 else []


def agree(one: Value, other: Value) -> bool:
    """Whether two values can be the same thing, though one is a partial date or a rounded measure."""
    if isinstance(one, Date) and isinstance(other, Date):
        shared = [(mine, theirs) for mine, theirs in zip(one, other) if mine and theirs]
        fewest = min(sum(map(bool, one)), sum(map(bool, other)))
        return len(shared) == fewest and all(mine == theirs for mine, theirs in shared)
    if isinstance(one, Quantity) and isinstance(other, Quantity):
        slack = min(max(one.slack, other.slack), 0.02 * abs(one.amount))  # "2 m" is not any height from 1.5 m up
        return one.dimension == other.dimension and abs(one.amount - other.amount) <= slack * 1.001
    return one == other


@lru_cache(maxsize=1 << 16)
def meanings(text: str, kind: str) -> tuple[Value, ...]:
    """What a text may mean as a value of a kind."""
    if kind == TEXT or len(text) > LONGEST_TYPED * (25 if kind == "url" else 1):
        return ()
    if kind == "date" and is_year(text):
        return (Date(int(text)),)
    if kind == "measure":
        return tuple(readings(text, kind) or readings(text, "number"))
    if kind in AMOUNTS:
        return tuple(readings(text.partition(" (")[0], kind))
    return tuple(readings(text, kind) or [value for part in find(text, kind) for value in readings(part.text, kind)])


def closeness(known: str, shown: str, kind: str) -> float:
    """1 for the same value, less for a vaguer, a nearby or a partly worded one, and 0 for another."""
    if key_of(known) == key_of(shown) and (kind not in AMOUNTS or known.count("-") == shown.count("-")):
        return 1.0 if kind != TEXT or fold(known) == fold(shown) else 0.95
    mine, theirs = meanings(known, kind), meanings(shown, kind)
    if not (mine and theirs):
        return _wording(known, shown)
    if kind == "measure" and type(mine[0]) is not type(theirs[0]):  # one of them has no unit
        mine, theirs = meanings(known, "number"), meanings(shown, "number")
    exact = kind not in ("measure", "money") and known.isdecimal() and shown.isdecimal()  # a count, a year or a code
    return max((_values(one, other, exact) for one in mine for other in theirs), default=0.0)


def _values(one: Value, other: Value, exact: bool) -> float:
    if isinstance(one, Date) and isinstance(other, Date):
        if agree(one, other):  # of two facts that agree, the more specific counts for more
            return _BY_PRECISION[sum(map(bool, other)) - sum(map(bool, one))]
        return _WITHIN_TOLERANCE * (one.year == other.year and one.month == other.month)
    if agree(one, other):
        return 1.0
    mine, theirs = amount_of(one), amount_of(other)
    if exact or mine is None or theirs is None or getattr(one, "dimension", "") != getattr(other, "dimension", ""):
        return 0.0
    return _WITHIN_TOLERANCE * (abs(mine - theirs) <= TOLERANCE * abs(mine))


def amount_of(value: Value) -> float | None:
    """The value's place on its scale, if it has one."""
    if isinstance(value, Quantity):
        return float(value.amount)
    if isinstance(value, Date):
        return value.year
    return float(value) if isinstance(value, Decimal) else None


def _wording(known: str, shown: str) -> float:
    if not set(keys_of(known)).isdisjoint(keys_of(shown)):
        return 0.9
    mine, theirs = set(word_keys(known)), set(word_keys(shown))
    shared = mine & theirs
    if not any(len(word) > 2 for word in shared):
        return 0.0
    same_numbers = not any(character.isdigit() for word in mine ^ theirs for character in word)
    if same_numbers and ratio(key_of(known)[:500], key_of(shown)[:500], score_cutoff=92):
        return 0.8
    share = len(shared) / len(mine | theirs)
    if shared in (mine, theirs):
        return 0.3 + 0.44 * share if share >= 0.2 else 0.0
    return 0.7 * share if share >= 0.45 else 0.0


def means(text: str, wanted: Wanted) -> bool:
    """Whether a text can mean the value, in any format."""
    if not isinstance(wanted.value, str):
        return any(number_key(amount) == wanted.key for amount in amounts_in(text))
    day, _, clock = wanted.value.partition("T") if wanted.type != "time" else ("", "", wanted.value)
    if day and day not in (one.isoformat() for one in date_readings(text, first_year=int(day[:4]) - 50)):
        return False
    if not clock:
        return True
    stated = read_time(text)
    return stated is not None and clock in (stated.isoformat(), stated.replace(tzinfo=None).isoformat())


def means_in_unit(text: str, wanted: Wanted, conversion: Conversion) -> bool:
    value = conversion.apply(text)
    return value is not None and not isinstance(wanted.value, str) and is_rounded(wanted.value, value)


def amounts_in(text: str) -> list[Decimal]:
    amounts = number_readings(text)
    if "%" in text:
        amounts += [amount / 100 for amount in amounts]
    if text.startswith("(") and text.endswith(")"):
        amounts += [-amount for amount in amounts]
    return amounts + [total for terms in measure_readings(text) for total in totals(terms).values()]
