"""What known records say of a rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from unweave.evaluation.records import Score, agreement, compare
from unweave.examples.example import items_of
from unweave.page.page import Page
from unweave.teachers.memory import recalled
from unweave.wrapper.field import Field, first_matches
from unweave.wrapper.places import heading_kind, is_struck
from unweave.wrapper.profile import Profile

SETTLE = "A record with its present value, given to repair as known, would settle it."


@dataclass
class Known:
    """A page of the changed site, and the record that it had."""

    page: Page
    record: Mapping[str, Any]


@dataclass
class Support:
    """On how many known pages a rule gives the known value, a text edited from it, or something else."""

    same: int = 0
    edited: int = 0
    other: int = 0

    @property
    def suffices(self) -> bool:
        """Some values may have changed since, but a rule that mostly gives others has met the rest by chance."""
        return self.same + self.edited >= max(self.other, 1)


def value_on(page: Page, field: Field) -> Any:
    return field.value(first_matches(field.rules, page, None, field), [])


def mean_agreement(field: Field, known: Sequence[Known]) -> float:
    scores = [agreement(field, one.record[field.name], value_on(one.page, field)) for one in known]
    return sum(scores) / len(scores) if scores else 0.0


def best_of(rivals: Sequence[Field], known: Sequence[Known]) -> Field:
    """The first that agrees most with the records. Where a page repeats its name, the kind of heading that was read."""

    def merit(field: Field) -> tuple[float, bool]:
        page, was = known[0].page, field.profile or Profile()
        kinds = [heading_kind(page, match.mention) for match in first_matches(field.rules, page, None, field)[:1]]
        return mean_agreement(field, known), any(was.places.get(kind) == was.placed for kind in kinds)

    return max(rivals, key=merit)


def support_for(field: Field, known: Sequence[Known]) -> Support:
    """A page on which it finds nothing says nothing: the value may be gone from there."""
    support = Support()
    for one in known:
        matches = first_matches(field.rules, one.page, None, field)
        if not items_of(value := field.value(matches, [])):
            continue
        was = one.record[field.name]
        if not field.columns and is_struck(matches[0].mention) and not _was_struck(field):
            support.other += 1  # yesterday's price
        elif _gives(field, recalled(one.page, field, was), value):
            support.same += 1
        elif _gives(field, recalled(one.page, field, was, lenient=True), value):
            support.edited += 1
        else:
            support.other += 1
    return support


def doubt_of(field: Field, rivals: list[Field], support: Support, pages: list[Page]) -> str:
    """Why a rule that gives known values may still be wrong; empty if there is no reason."""
    given = support.same + support.edited
    if given < 2 * support.other:
        return f"The repaired rule gives the known value on only {given} of {given + support.other} pages. {SETTLE}"
    if not support.same:
        return f"The repaired rule gives texts that are only like the known ones. {SETTLE}"
    for page in pages if given == 1 else ():
        own = {field.name: value_on(page, field)}
        if own[field.name] and any(value_on(page, r) and mean_agreement(r, [Known(page, own)]) < 0.9 for r in rivals):
            return (
                f"Other rules give its one known value too, and differ on {page.name}. "
                "That page's record, given to repair as known, would settle it."
            )
    return ""


def _was_struck(field: Field) -> bool:
    return bool(field.profile and field.profile.places.get("struck"))


def _gives(field: Field, wanted: Any, value: Any) -> bool:
    return wanted is not None and sum(compare(field, wanted, value).values(), Score()).recall > 0.5
