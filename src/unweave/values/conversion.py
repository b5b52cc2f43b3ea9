"""Turning a page's text into the form that the user wants back. This runs at extraction, and imports nothing heavy."""

import math
import re
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal, get_args

import msgspec

from unweave.values import dates, identifiers, measures, numbers, recognizers
from unweave.values.months import ENGLISH

Type = Literal[
    "integer", "number", "money", "percentage", "measure", "date", "month", "datetime", "time",
    "url", "email", "phone", "isbn", "postal_code",
]  # fmt: skip
TYPES: tuple[Type, ...] = get_args(Type)
NUMERIC = TYPES[:5]
DATED = ("date", "month", "datetime")

_LARGEST_INTEGER = 2**63 - 1
_LONGEST_TEXT = 2100
_PADDED = re.compile(r"(?<![\d.,'’])(?<!\d\s)0\d")
_INSIDE_A_CODE = re.compile(r"[A-Za-wyz]\d")
_NOUNS = {
    "integer": "an integer",
    "money": "money",
    "datetime": "a date and time",
    "url": "a URL",
    "email": "an e-mail address",
    "phone": "a phone number",
    "isbn": "an ISBN",
    "postal_code": "a postal code",
}
_FROM_ISO: dict[str, Callable[[str], Any]] = {
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
}


class Conversion(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Stored in the wrapper, with its format fixed at learning.

    Where `decimal` or `order` is empty, the site gave no evidence, and only a text with a single meaning converts.
    """

    type: Type
    """Integers come back as int, the other numeric types as float, dates and times as ISO 8601 text."""
    decimal: Literal["", ".", ","] = ""
    brackets: Literal["", "plain", "minus"] = ""
    """What brackets around a whole number mean."""
    padded: bool = False
    """Leading zeros may be dropped."""
    share: bool = False
    """15% is 0.15."""
    unit: str = ""
    factors: dict[str, float] = {}
    """How many of `unit` each other unit is."""
    order: Literal["", "DMY", "MDY", "YMD"] = ""
    language: str = ""
    months: dict[str, int] = {}
    """The language's month names. English ones are always understood."""
    first_year: int = dates.FIRST_YEAR
    """A year of two digits falls in the hundred years from this one."""
    local: bool = False
    """Leave out a time's offset from UTC."""

    def __post_init__(self) -> None:
        if not 1 <= self.first_year <= 9900:
            raise ValueError("first_year must be between 1 and 9900")
        if not all(1 <= month <= 12 for month in self.months.values()):
            raise ValueError("a month's number must be between 1 and 12")

    def __hash__(self) -> int:
        return hash((self.type, self.decimal, self.unit, self.order, self.language))

    def apply(self, text: str) -> Any:
        """The value as plain JSON data; None if the text holds no such value, several, or one with two meanings."""
        if len(text) > _LONGEST_TEXT:
            return None
        if self.type in NUMERIC:
            return self._number(text)
        if self.type in DATED or self.type == "time":
            return self._moment(text)
        return _identifier(text, self.type)

    def _number(self, text: str) -> int | float | None:
        amounts = self._measured(text) if self.unit else self._counted(text)
        if len(amounts) != 1:
            return None
        amount = amounts[0] / 100 if self.share else amounts[0]
        if text.startswith("(") and text.endswith(")") and self.brackets != "plain":
            if not self.brackets:
                return None
            amount = -abs(amount)
        if self.type == "integer":
            return int(amount) if abs(amount) <= _LARGEST_INTEGER and amount == int(amount) else None
        return value if math.isfinite(value := float(amount)) else None

    def _counted(self, text: str) -> list[Decimal]:
        if self.type in ("integer", "number") and (
            _INSIDE_A_CODE.search(text) or (not self.padded and _PADDED.search(text))
        ):
            return []
        amounts = numbers.number_readings(text, self.decimal)
        # A count is never written with three decimals, so its "1,000" is a thousand.
        return [one for one in amounts if one.as_tuple().exponent != -3] if self.type == "integer" else amounts

    def _measured(self, text: str) -> list[Decimal]:
        sums = (
            sum(float(amount) * self.factors.get(unit, math.nan) for amount, unit in terms)
            for terms in measures.measure_readings(text, self.decimal)
        )
        return [Decimal(f"{total:.10g}") for total in sums if math.isfinite(total)]

    def _moment(self, text: str) -> str | None:
        clock = dates.read_time(text) if self.type in ("time", "datetime") else None
        if clock is not None and self.local:
            clock = clock.replace(tzinfo=None)
        if self.type == "time":
            return None if clock is None else clock.isoformat()
        readings = dates.date_readings(text, self.order, self._month, self.first_year)
        if len(readings) != 1 or not (readings[0].year and readings[0].month):
            return None
        if self.type == "month":
            return readings[0]._replace(day=None).isoformat()
        if not readings[0].day or (self.type == "datetime" and clock is None):
            return None
        return readings[0].isoformat() + ("" if clock is None else f"T{clock.isoformat()}")

    def _month(self, word: str) -> list[int]:
        month = self.months.get(word.lower()) or ENGLISH.get(word.lower())
        return [month] if month else []

    def describe(self) -> str:
        details = [
            self.unit and f"in {self.unit}",
            self.decimal and f"decimal {'point' if self.decimal == '.' else 'comma'}",
            "brackets for minus" * (self.brackets == "minus"),
            "as a share of 1" * self.share,
            self.order and "/".join({"D": "day", "M": "month", "Y": "year"}[part] for part in self.order),
            self.language and f"months in {self.language}",
        ]
        stated = ", ".join(filter(None, details))
        return f"as {_NOUNS.get(self.type, f'a {self.type}')}" + (f" ({stated})" if stated else "")


def _identifier(text: str, kind: str) -> str | None:
    if kind == "url" and text.startswith(("http://", "https://")):
        return text
    if kind == "phone" and text.removeprefix("+").isdecimal():
        return identifiers.plain_phone(text) or None
    found = recognizers.find(text, kind)
    if len(found) != 1:
        return None
    plain = {"phone": identifiers.plain_phone, "isbn": identifiers.plain_isbn}.get(kind)
    return plain(found[0].text) if plain else found[0].text


def typed(value: Any, type: str) -> Any:
    """A record's value as a date, datetime or time if that is its conversion's type; any other as it is."""
    return _FROM_ISO[type](value) if type in _FROM_ISO and isinstance(value, str) else value
