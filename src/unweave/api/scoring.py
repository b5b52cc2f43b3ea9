"""Comparing a wrapper's records with true ones, field by field."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from unweave.page.responses import as_page
from unweave.teachers.examples import Example, items_of
from unweave.teachers.forms import as_text
from unweave.values.text import fold
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper

Cells = Counter[tuple[str, str]]

_MISTAKES = 3


@dataclass
class Score:
    right: int = 0
    returned: int = 0
    expected: int = 0
    mistakes: list[str] = field(default_factory=list)
    """The first few pages on which the field is not right."""

    @property
    def precision(self) -> float:
        return self.right / self.returned if self.returned else 1.0

    @property
    def recall(self) -> float:
        return self.right / self.expected if self.expected else 1.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.returned + self.expected) if self.returned + self.expected else 1.0


def score(wrapper: Wrapper, truth: Iterable[Example | tuple[Any, Mapping[str, Any]]]) -> dict[str, Score]:
    """Values are compared as examples are matched. A key that a true record leaves out is not judged."""
    scores: dict[str, Score] = {}
    for one in truth:
        page, wanted = (one.page, one.record) if isinstance(one, Example) else (as_page(one[0]), one[1])
        record = wrapper.extract(page)
        for top in (top for top in wrapper.fields if top.name in wanted):
            here = {".".join(path): Score() for path in _judged(top, wanted[top.name], ())}
            _count(here, list(_lines(top, wanted[top.name], "")), list(_lines(top, record[top.name], "")))
            for name, counted in here.items():
                total = scores.setdefault(name, Score())
                total.right += counted.right
                total.returned += counted.returned
                total.expected += counted.expected
                if counted.f1 < 1 and len(total.mistakes) < _MISTAKES:
                    total.mistakes.append(page.name)
    return scores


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


def _count(scores: dict[str, Score], wanted: list[Cells], found: list[Cells]) -> None:
    """Rows are paired first, so that a value in the wrong row is wrong."""
    holders: dict[tuple[str, str], dict[int, None]] = {}
    for number, line in enumerate(found):
        for cell, count in line.items():
            holders.setdefault(cell, {})[number] = None
            scores.get(cell[0], Score()).returned += count
    for line in wanted:
        near = {number for cell in line for number, _ in zip(holders.get(cell, ()), range(20))}
        best = min(near, key=lambda number: (-(line & found[number]).total(), number), default=None)
        paired = Cells() if best is None else found[best]
        for cell in paired:
            del holders[cell][best or 0]
        for cell, count in line.items():
            scores[cell[0]].expected += count
            scores[cell[0]].right += min(count, paired[cell])
