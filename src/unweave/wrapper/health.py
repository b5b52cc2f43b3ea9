"""Judging each field's health from the records of a run."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from unweave.wrapper.barriers import Barrier, barrier_of
from unweave.wrapper.field import Field, Record, named_fields
from unweave.wrapper.places import place_profile
from unweave.wrapper.profile import Profile, profile_of
from unweave.wrapper.reading import Reading
from unweave.wrapper.symptoms import Comparison, Symptom, swapped, symptoms

Status = Literal["healthy", "suspect", "broken"]

_BATCH = 256
_SAMPLED = 12
_SAMPLED_THOROUGHLY = 64
_PLACED = 4


class FieldHealth(msgspec.Struct, frozen=True):
    name: str
    """A column's is dotted: `offers.price`."""
    status: Status
    fill: float
    evidence: list[str]


class Report(msgspec.Struct, frozen=True):
    pages: int
    fitting: int
    fields: list[FieldHealth]
    barriers: dict[Barrier, int] = {}
    """How many pages showed an `error`, a `login` form or a `notice` in place of their content."""

    @property
    def changed(self) -> bool:
        """Whether the site seems to have changed: a field is broken, or most pages with content do not fit."""
        return bool(self.broken) or 2 * self.fitting < self.pages - sum(self.barriers.values())

    @property
    def broken(self) -> list[str]:
        return [field.name for field in self.fields if field.status == "broken"]

    @property
    def suspect(self) -> list[str]:
        return [field.name for field in self.fields if field.status == "suspect"]


class Counts(msgspec.Struct):
    """All that a monitor has seen, as plain data."""

    pages: int
    fitting: int
    read: int
    profiles: dict[str, Profile]
    unconverted: dict[str, int]
    barriers: dict[Barrier, int] = {}


class Monitor:
    """Watches a run in flat memory. Workers each keep one, to be merged."""

    def __init__(self, fields: Sequence[Field], thorough: bool = False, after: int = 0) -> None:
        """`after` pages of the run were watched by another monitor."""
        self._after = after
        self._fields = tuple(replace(field, rules=()) for field in fields) if not thorough else fields
        self._thorough = thorough
        self._sampled = _SAMPLED_THOROUGHLY if thorough else _SAMPLED
        self._records: list[Record] = []
        self._profiles: dict[str, Profile] = {}
        self._pages = self._fitting = self._read = 0
        self._unconverted = Counter[str]()
        self._barriers = Counter[Barrier]()

    def add(self, reading: Reading) -> None:
        self._pages += 1
        self._fitting += reading.fits
        for name, _ in reading.unconverted:
            self._unconverted[name] += 1
        if not reading.fits and (barrier := barrier_of(reading.page.utf8)):
            self._barriers[barrier] += 1
        if reading.matches:  # a page on which the rules did not run says nothing about them
            self._records.append(reading.record)
            number = self._after + self._read + len(self._records)
            # Places cost more than values to look at, so ever fewer pages are: the 8th, the 16th, the 32nd.
            if number <= _PLACED or number.bit_count() == 1:
                self._add_places(reading.in_tree())
            if len(self._records) >= _BATCH:
                self._digest()

    def pass_over(self, barrier: Barrier) -> None:
        """Count a page that says nothing of the rules."""
        self._pages += 1
        self._barriers[barrier] += 1

    def counts(self) -> Counts:
        self._digest()
        return Counts(
            self._pages, self._fitting, self._read, self._profiles, dict(self._unconverted), dict(self._barriers)
        )

    def merge(self, other: "Monitor") -> None:
        self.add_counts(other.counts())

    def add_counts(self, counts: Counts) -> None:
        self._pages += counts.pages
        self._fitting += counts.fitting
        self._read += counts.read
        self._add_profiles(counts.profiles)
        self._unconverted.update(counts.unconverted)
        self._barriers.update(counts.barriers)

    def __getstate__(self) -> dict[str, object]:
        self._digest()
        return self.__dict__

    def report(self, moved: Mapping[str, int] | None = None) -> Report:
        """`moved` is what pages that were seen before say of each field."""
        self._digest()
        named = dict(named_fields(self._fields))
        was = {name: field.profile or Profile() for name, field in named.items()}
        now = {name: self._profiles.get(name, Profile()) for name in named}
        # In a run that skips the pages that do not fit, those that were read are all of the known design.
        redesigned = 2 * self._fitting < self._read
        varied = any(len(profile.checksums) > 1 for profile in now.values())
        tops, fields = {field.name for field in self._fields}, []
        for name, field in named.items():
            if name not in tops and not now[name].seen:
                continue  # with no rows, only their table can be judged
            unit = "pages" if name in tops else "rows"
            case = Comparison(was[name], now[name], unit, redesigned, varied, (moved or {}).get(name, 0))
            found = [*symptoms(case), *swapped(name, was, now), *self._own_symptoms(name, field, now[name])]
            weight = sum(symptom.weight for symptom in found)
            status: Status = "broken" if weight > 1 else "suspect" if weight else "healthy"
            fill = now[name].filled / now[name].seen if now[name].seen else 0.0
            fields.append(FieldHealth(name, status, fill, [symptom.text for symptom in found]))
        return Report(self._pages, self._fitting, fields, dict(self._barriers))

    def profiled_fields(self) -> tuple[Field, ...]:
        """The fields with this run's values as their profile."""
        self._digest()

        def profiled(field: Field, prefix: str) -> Field:
            columns = tuple(profiled(column, f"{prefix}{field.name}.") for column in field.columns)
            return replace(field, columns=columns, profile=self._profiles.get(prefix + field.name, field.profile))

        return tuple(profiled(field, "") for field in self._fields)

    def _own_symptoms(self, name: str, field: Field, now: Profile) -> Iterator[Symptom]:
        if field.broken:
            yield Symptom(2, "could not be repaired")
        if field.convert and (failed := self._unconverted.get(name)):
            yield Symptom(1 + (failed > max(now.items, 1)), f"{failed} values did not convert")

    def _add_places(self, reading: Reading) -> None:
        for field in self._fields:
            if first := next((place for match in reading.matches[field.name] for place in match.mentions()), None):
                # A new profile has no earlier caption to stray from.
                caption = field.profile.caption if field.profile and not self._thorough else ""
                self._add_profiles({field.name: place_profile(reading.page, field, first, caption)})

    def _digest(self) -> None:
        if self._records:
            self._read += len(self._records)
            # One record's types can show nothing broken, and the recognizers take longer to load than it took to read.
            typed = self._thorough or len(self._records) > 1 or any(field.columns for field in self._fields)
            self._add_profiles(dict(_profiles(self._fields, self._records, self._sampled, typed)))
            self._records = []

    def _add_profiles(self, profiles: dict[str, Profile]) -> None:
        for name, profile in profiles.items():
            self._profiles[name] = self._profiles[name] + profile if name in self._profiles else profile


def _profiles(
    fields: Sequence[Field], records: list[Record], sampled: int, typed: bool, prefix: str = ""
) -> Iterator[tuple[str, Profile]]:
    for field in fields:
        values = [record[field.name] for record in records]
        yield (
            prefix + field.name,
            profile_of(values, field.many or bool(field.columns), bool(field.columns), sampled, typed),
        )
        if field.columns:
            rows = [row for table in values for row in table]
            yield from _profiles(field.columns, rows, sampled, typed, f"{prefix}{field.name}.")
