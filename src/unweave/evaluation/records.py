"""Comparing a field's value with the true one."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from unweave.evaluation.pairing import pair_rows
from unweave.examples.example import as_text, items_of
from unweave.values.text import fold
from unweave.wrapper.field import Field

_MISTAKES = 3
Cells = Counter[tuple[str, str]]


@dataclass
class Score:
    right: int = 0
    returned: int = 0
    expected: int = 0
    mistakes: list[str] = field(default_factory=list)
    """The first few pages on which the field is not right."""

    def __add__(self, other: "Score") -> "Score":
        counts = (self.right + other.right, self.returned + other.returned, self.expected + other.expected)
        return Score(*counts, (self.mistakes + other.mistakes)[:_MISTAKES])

    @property
    def precision(self) -> float:
        return self.right / self.returned if self.returned else 1.0

    @property
    def recall(self) -> float:
        return self.right / self.expected if self.expected else 1.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.returned + self.expected) if self.returned + self.expected else 1.0


def compare(top: Field, wanted: Any, found: Any) -> dict[str, Score]:
    """By dotted name, for the field or for each of its columns that the true rows speak of."""
    scores = {".".join(path): Score() for path in _judged(top, wanted, ())}
    true_lines, lines = list(_lines(top, wanted, "")), list(_lines(top, found, ""))
    for (name, _), count in (entry for line in lines for entry in line.items()):
        scores.get(name, Score()).returned += count
    for line, number in zip(true_lines, pair_rows(true_lines, lines)):
        for cell, count in line.items():
            scores[cell[0]].expected += count
            scores[cell[0]].right += 0 if number is None else min(count, lines[number][cell])
    return scores


def agreement(top: Field, wanted: Any, found: Any) -> float:
    """The F1 over all of a field's columns."""
    return sum(compare(top, wanted, found).values(), Score()).f1


def _judged(top: Field, value: Any, table: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    rows = [row for row in items_of(value) if isinstance(row, Mapping)]
    if not top.columns:
        yield (*table, top.name)
    for column in top.columns:
        if not rows or any(column.name in row for row in rows):
            inner = [item for row in rows for item in items_of(row.get(column.name))]
            yield from _judged(column, inner, (*table, top.name))


def _lines(top: Field, value: Any, prefix: str) -> Iterator[Cells]:
    """A value as flat rows, in which an inner row repeats the cells around it."""
    name = prefix + top.name
    if not top.columns:
        yield Counter((name, fold(as_text(item))) for item in items_of(value))
        return
    for row in (row for row in items_of(value) if isinstance(row, Mapping)):
        parts = [(column, list(_lines(column, row.get(column.name), f"{name}."))) for column in top.columns]
        own = sum((lines[0] for column, lines in parts if not column.columns), Cells())
        yield from [own + line for column, lines in parts if column.columns for line in lines] or [own]
