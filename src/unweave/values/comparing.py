"""Comparable values, so that "June 5, 2010" agrees with 2010-06-05, and 6-9 with 206 cm. For learning only."""

from collections.abc import Callable
from datetime import time
from decimal import Decimal

from unweave.values import identifiers
from unweave.values.dates import Date, date_readings, read_time
from unweave.values.measures import measure_readings
from unweave.values.numbers import number_readings
from unweave.values.recognizers import find
from unweave.values.units import Quantity, quantity

Value = Date | time | Decimal | Quantity | str

_KEYS: dict[str, Callable[[str], str]] = {
    "url": identifiers.url_key,
    "email": str.lower,
    "phone": lambda text: identifiers.national_number(identifiers.plain_phone(text)),
    "isbn": lambda text: identifiers.isbn_13(identifiers.plain_isbn(text)),
    "postal_code": lambda text: text.replace(" ", ""),
}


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


def same(text: str, other: str, kind: str) -> bool:
    """Whether two texts can mean the same value of this kind."""
    theirs = readings(other, kind)
    return any(agree(mine, value) for mine in readings(text, kind) for value in theirs)
