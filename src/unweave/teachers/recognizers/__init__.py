"""The teacher that needs no typed values: recognizers find candidates, and the site's regularity picks among them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from unweave.errors import InputError, LearningError
from unweave.labels import FieldPath, Label, Lesson, RowPath
from unweave.page.page import Page
from unweave.teachers.recognizers.corroboration import CorroboratedRows, tables
from unweave.teachers.recognizers.hits import Hit, HitGroup, slots_of
from unweave.values.recognizers import Recognizer
from unweave.wrapper.field import Field

ROWS = "rows"
MOST_FIELDS = 20
_READINGS = 6
_LABELLED_ROWS = 100
_MAIN_LIST = 4  # rows on a page; a shorter list beside single values is a page's extra
_SOUND = 1.0
_AS_GOOD = 0.5

Item = TypeVar("Item")


@dataclass
class RecognizedField:
    """One way to label one top-level field."""

    field: Field
    labels: dict[Page, list[Label]]
    slots: Sequence[HitGroup]

    @property
    def lessons(self) -> list[Lesson]:
        return [Lesson(page, labels) for page, labels in self.labels.items() if labels]


def readings(pages: Sequence[Page], recognizers: Mapping[str, Recognizer]) -> list[list[RecognizedField]]:
    """For each top-level field, its likeliest readings. A name such as `offers.price` asks for rows."""
    if not 0 < len(recognizers) <= MOST_FIELDS:
        raise InputError(f'Give from 1 to {MOST_FIELDS} fields to recognize, as in {{"price": "money"}}.')
    slots = {name: slots_of(_split(name)[1], recognizer, pages) for name, recognizer in recognizers.items()}
    for name in (name for name, found in slots.items() if not found):
        raise LearningError(
            f"The recognizer for {name} finds nothing on these pages. Try another, or give an example of the value."
        )
    groups: dict[str, list[list[HitGroup]]] = {}
    for name, found in slots.items():
        groups.setdefault(_split(name)[0], []).append(found)
    chosen = []
    for table, choices in groups.items():
        chosen += [_rows(table, choices)] if table else _as_they_stand(choices, may_be_rows=len(groups) == 1)
    names = [ways[0].field.name for ways in chosen]
    if len(set(names)) < len(names):
        raise InputError(f"One name is used both for a value and for rows, among {', '.join(names)}. Rename one.")
    return chosen


def _split(name: str) -> tuple[str, str]:
    table, _, column = name.rpartition(".")
    if not column or "." in table or name.startswith((".", "_")):
        raise InputError(f"{name!r} cannot name a field to recognize. Write it as price, or as offers.price for rows.")
    return table, column


def _as_they_stand(choices: list[list[HitGroup]], may_be_rows: bool) -> list[list[RecognizedField]]:
    """Rows if the pages are mainly a list of these values; else single values, or lists for those that repeat."""
    lone = [any(slot.is_single and slot.merit >= _SOUND for slot in slots) for slots in choices]
    together = tables(choices) if may_be_rows else []
    if together and (not all(lone) or _is_main_list(together[0], choices)):
        return [_lists(together) if len(choices) == 1 else _rows(ROWS, choices, together)]
    repeating = [slots for slots, single in zip(choices, lone) if not single]
    together = tables(repeating) if may_be_rows and len(repeating) > 1 else []
    if together:
        return [*(_values(slots) for slots, single in zip(choices, lone) if single), _rows(ROWS, repeating, together)]
    return [
        _values(slots) if single else _lists(tables([slots])) or _values(slots) for slots, single in zip(choices, lone)
    ]


def _is_main_list(table: CorroboratedRows, choices: list[list[HitGroup]]) -> bool:
    singles = sum(max(slot.merit for slot in slots if slot.is_single) for slots in choices)
    return table.length > _MAIN_LIST and sum(slot.merit + _AS_GOOD for slot in table.slots) >= singles


def _values(slots: list[HitGroup]) -> list[RecognizedField]:
    found = []
    for slot in [slot for slot in slots if slot.is_single][:_READINGS]:
        path = (slot.field,)
        labels = {page: list(_label(page, hits[0], path, ())) for page, hits in slot.hits.items() if len(hits) == 1}
        found.append(RecognizedField(Field(slot.field), labels, [slot]))
    return found


def _lists(found: list[CorroboratedRows]) -> list[RecognizedField]:
    def labels(slot: HitGroup, page: Page) -> list[Label]:
        return [label for hit in _sample(slot.hits[page]) for label in _label(page, hit, (slot.field,), ())]

    slots = [table.slots[0] for table in found[:_READINGS]]
    return [
        RecognizedField(Field(slot.field, True), {page: labels(slot, page) for page in slot.hits}, [slot])
        for slot in slots
    ]


def _rows(
    name: str, choices: list[list[HitGroup]], found: list[CorroboratedRows] | None = None
) -> list[RecognizedField]:
    columns = tuple(Field(slots[0].field) for slots in choices)
    found = found or tables(choices)
    if not found:
        raise LearningError(
            f"The values recognized for {', '.join(column.name for column in columns)} do not come in rows, so {name} "
            "cannot be learned. Check the recognizers, or give a row or two as an example."
        )
    return [
        RecognizedField(Field(name, True, columns), _row_labels(name, table), table.slots)
        for table in found[:_READINGS]
    ]


def _row_labels(name: str, table: CorroboratedRows) -> dict[Page, list[Label]]:
    return {
        page: [
            label
            for number, row in enumerate(_sample(table.rows(page)))
            for column, hit in row.items()
            for label in _label(page, hit, (name, column), (number,))
        ]
        for page in dict.fromkeys(page for slot in table.slots for page in slot.hits)
    }


def _sample(items: list[Item]) -> list[Item]:
    """All, or at most half: a learner that is given nearly all takes it that the rest are unwanted."""
    return items if len(items) < 2 * _LABELLED_ROWS else items[:_LABELLED_ROWS]


def _label(page: Page, hit: Hit, path: FieldPath, row: RowPath) -> Iterator[Label]:
    if mention := hit.mention(page):
        yield Label(mention, path, row, picked=True)
