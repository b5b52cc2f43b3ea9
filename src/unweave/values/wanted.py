"""Examples in the form that the user wants back."""

import math
import numbers
import re
from collections.abc import Hashable
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, NamedTuple

from unweave.values.conversion import Type

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?P<fraction>[.]\d{1,17})?", re.ASCII)
_ISO_MONTH = re.compile(r"[12]\d{3}-(?:0[1-9]|1[0-2])", re.ASCII)
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.Z+-]*)?", re.ASCII)
_ISO_TIME = re.compile(r"\d\d:\d\d(?::\d\d)?", re.ASCII)


class Wanted(NamedTuple):
    type: Type
    value: int | float | str
    """As a record has it."""

    @property
    def is_number(self) -> bool:
        return not isinstance(self.value, str)

    @property
    def key(self) -> Hashable:
        """Shared with every text that means this value."""
        if not isinstance(self.value, str):
            return number_key(self.value)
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


def number_key(amount: float | Decimal) -> str:
    return f"{float(amount):.15g}"
