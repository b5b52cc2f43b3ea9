"""Examples in the form that the user wants back, and the texts that mean them."""

import math
import numbers
import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from unweave.values.conversion import Conversion, Type
from unweave.values.dates import TIME, date_readings, find_dates, read_time
from unweave.values.fitting import is_rounded
from unweave.values.measures import measure_readings, totals
from unweave.values.numbers import number_readings
from unweave.values.recognizers import find, find_all, kind_of

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?P<fraction>[.]\d{1,17})?", re.ASCII)
_ISO_MONTH = re.compile(r"[12]\d{3}-(?:0[1-9]|1[0-2])", re.ASCII)
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.Z+-]*)?", re.ASCII)
_ISO_TIME = re.compile(r"\d\d:\d\d(?::\d\d)?", re.ASCII)
_NEAR = 12  # characters between a date and its time


class Wanted(NamedTuple):
    type: Type
    value: int | float | str
    """As a record has it."""

    @property
    def is_number(self) -> bool:
        return not isinstance(self.value, str)

    @property
    def key(self) -> Hashable:
        """Shared with every text that means this value; see `numbers_in` and `moments_in`."""
        if not isinstance(self.value, str):
            return _number_key(self.value)
        return self.value[:5] if self.type == "time" else self.value[2:10]


def wanted_value(example: Any) -> Wanted | None:
    """What an example asks for, if it is a number, a date or a time, or text that spells one plainly."""
    value = _parsed(example.strip()) if isinstance(example, str) else example
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Integral):
        return Wanted("integer", int(value)) if abs(int(value)) < 10**30 else None
    if isinstance(value, (numbers.Real, Decimal)):
        return Wanted("number", float(value)) if math.isfinite(value) else None
    if isinstance(value, datetime):
        if value.timetz() == time():  # how spreadsheets and data frames keep a date
            return Wanted("date", value.date().isoformat())
        return Wanted("datetime", value.isoformat(timespec="seconds"))
    if isinstance(value, date):
        return Wanted("date", value.isoformat())
    if isinstance(value, time):
        return Wanted("time", value.isoformat(timespec="seconds"))
    return Wanted("month", value) if isinstance(value, str) and _ISO_MONTH.fullmatch(value) else None


def _parsed(text: str) -> Any:
    if plain := _PLAIN_NUMBER.fullmatch(text):
        return float(text) if plain["fraction"] else int(text)
    with suppress(ValueError):
        if _ISO_MOMENT.fullmatch(text):
            return datetime.fromisoformat(text)
        if _ISO_TIME.fullmatch(text):
            return time.fromisoformat(text)
    return text


def means(text: str, wanted: Wanted) -> bool:
    """Whether a text can mean the value, in any format."""
    if not isinstance(wanted.value, str):
        return any(_number_key(amount) == wanted.key for amount in _amounts(text))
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


def _number_key(amount: float | Decimal) -> str:
    return f"{float(amount):.15g}"


def _amounts(text: str) -> list[Decimal]:
    amounts = number_readings(text)
    if "%" in text:
        amounts += [amount / 100 for amount in amounts]
    if text.startswith("(") and text.endswith(")"):
        amounts += [-amount for amount in amounts]
    return amounts + [total for terms in measure_readings(text) for total in totals(terms).values()]


def numbers_in(text: str) -> Iterator[tuple[Hashable, str]]:
    """The parts of a text that are numbers, bare and with their currency or unit, under their keys."""
    parts = [found.text for found in (*find(text, "number"), *find_all(text, ("money", "percentage", "measure")))]
    parts += [part[1:] for part in parts if part[0] in "-−"]
    for part in (*parts, *(f"({part})" for part in parts if f"({part})" in text)):
        for amount in _amounts(part):
            yield _number_key(amount), part


def moments_in(text: str) -> Iterator[tuple[Hashable, str]]:
    """The parts of a text that are dates, times or both, under their keys, which leave out the century."""
    clocks = {found.span(): read_time(found[0]) for found in TIME.finditer(text)}
    for (start, end), clock in clocks.items():
        if clock is not None:
            yield clock.isoformat()[:5], text[start:end]
    dated = [((0, len(text)), date_readings(text))] if len(text) == 8 and text.isdecimal() else find_dates(text)
    for (start, end), dates in dated:
        parts = [text[start:end], *([text] if kind_of(text) == "date" else [])]
        for found in TIME.finditer(text, max(0, start - 3 * _NEAR), end + 3 * _NEAR):
            if found.start() - end <= _NEAR and start - found.end() <= _NEAR:
                parts.append(text[min(start, found.start()) : max(end, found.end())])
        yield from product((one.isoformat()[2:] for one in dates), parts)
