"""A sheet as a table: its lines searched, filtered and sorted, with facets to filter by."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec

from unweave.api.facts import Fact
from unweave.labels import FieldPath, RowPath
from unweave.studio.labelling import as_list
from unweave.studio.results import PageResult, Results
from unweave.values.compare import readings
from unweave.values.dates import Date
from unweave.values.recognizers import kind_of
from unweave.values.text import fold
from unweave.wrapper.field import Record

Origin = Literal["labels", "knowledge"]
_FACET_VALUES = 8
_STATUSES = ("conflicting", "new", "known")


class Query(msgspec.Struct, forbid_unknown_fields=True):
    origin: Origin = "labels"
    per: FieldPath | None = None
    """The rows that each get a line; empty for a line to a page; None for whichever suits the fields."""
    search: str = ""
    filters: dict[str, list[str]] = {}
    """By facet, the values of which a line must have one."""
    sort: int | None = None
    """A column's number, or -1 for the page."""
    descending: bool = False
    limit: Annotated[int, msgspec.Meta(ge=0)] = 50
    first: str = ""
    """A page whose lines are wanted, though they are past the limit."""
    facets: bool = False


@dataclass
class Line:
    entry: PageResult
    row: RowPath
    holders: list[Record]
    """The page's record, then the row at each level."""
    per: FieldPath
    columns: Sequence[FieldPath]
    facts: dict[tuple[str, str], Fact]

    @cached_property
    def cells(self) -> list[list[str]]:
        depths = (sum(path[:at] == self.per[:at] for at in range(1, len(self.holders))) for path in self.columns)
        return [list(_texts(self.holders[depth], path[depth:])) for path, depth in zip(self.columns, depths)]

    def facts_in(self, column: int) -> list[Fact]:
        keys = ((self.columns[column][-1], fold(text)) for text in self.cells[column]) if self.facts else ()
        return [self.facts[key] for key in keys if key in self.facts]

    def values(self, facet: str) -> Collection[str]:
        if facet == "site":
            return [self.entry.site]
        if facet == "status":
            return {fact.status for column in range(len(self.columns)) for fact in self.facts_in(column)}
        return set(self.cells[int(facet)]) or [""]

    def shown(self, labelled: Collection[str]) -> dict[str, Any]:
        page = self.entry.page
        cells = [_cell(texts, self.facts_in(column)) for column, texts in enumerate(self.cells)]
        is_labelled = page in labelled and not any(self.row)
        return {"page": page, "row": self.row, "problem": self.entry.problem, "labelled": is_labelled, "cells": cells}


def table(sheet: Results, columns: Sequence[FieldPath], query: Query, labelled: Collection[str]) -> dict[str, Any]:
    groups = list(dict.fromkeys(path[:depth] for path in columns for depth in range(1, len(path))))
    per = query.per if query.per is not None and query.per in [(), *groups] else _usual_unit(columns)
    entries = sheet.entries()
    names = {str(number): ".".join(path) for number, path in enumerate(columns)}
    names = ({"status": "Facts", "site": "Site"} if query.origin == "knowledge" else {}) | names
    filters = {facet: set(values) for facet, values in query.filters.items() if values and facet in names}
    found = _searched([line for entry in entries for line in _lines(entry, per, columns)], query.search)
    lines = _sorted(_filtered(found, filters), query)
    shown = lines[: query.limit]
    if all(line.entry.page != query.first for line in shown):
        shown = [line for line in lines if line.entry.page == query.first][: query.limit] + shown
    facets = (_facet(facet, name, found, filters) for facet, name in names.items() if query.facets)
    return {
        "lines": [line.shown(labelled) for line in shown],
        "total": len(lines),
        "per": per,
        "groups": groups,
        "done": len(entries),
        "pages": len(sheet.sites),
        "facets": list(filter(None, facets)),
    }


def _usual_unit(columns: Sequence[FieldPath]) -> FieldPath:
    """Where most of the columns are of one table, its rows are what the user is after."""
    tables = Counter(path[:-1] for path in columns)
    return max(tables, key=lambda path: (tables[path], len(path)), default=())


def _lines(entry: PageResult, per: FieldPath, columns: Sequence[FieldPath]) -> list[Line]:
    places: list[tuple[RowPath, list[Record]]] = [((), [entry.record])]
    for name in per:
        places = [
            place
            for row, holders in places
            for place in [((*row, at), [*holders, inner]) for at, inner in enumerate(as_list(holders[-1].get(name)))]
            or [(row, holders)]
        ]
    facts = entry.facts_by_value()
    return [Line(entry, row, holders, per, columns, facts) for row, holders in places]


def _texts(holder: Any, path: FieldPath) -> Iterator[str]:
    if not path:
        yield str(holder)
    elif isinstance(holder, dict):
        for item in as_list(holder.get(path[0])):
            yield from _texts(item, path[1:])


def _cell(texts: list[str], facts: list[Fact]) -> dict[str, Any]:
    if not facts:
        return {"texts": texts}
    fact = min(facts, key=lambda fact: _STATUSES.index(fact.status))
    return {"texts": texts, "status": fact.status, "known": fact.known if fact.status != "known" else ()}


def _searched(lines: list[Line], search: str) -> list[Line]:
    words = [fold(word) for word in search.split()]
    if not words:
        return lines
    texts = (fold("\0".join([line.entry.page, *(text for cell in line.cells for text in cell)])) for line in lines)
    return [line for line, text in zip(lines, texts) if all(word in text for word in words)]


def _filtered(lines: list[Line], filters: dict[str, set[str]]) -> list[Line]:
    for facet, values in filters.items():
        lines = [line for line in lines if not values.isdisjoint(line.values(facet))]
    return lines


def _sorted(lines: list[Line], query: Query) -> list[Line]:
    """Empty cells come last either way."""
    column = query.sort
    if column is None or not lines or column >= len(lines[0].columns):
        return lines
    texts = [line.entry.page if column < 0 else next(iter(line.cells[column]), "") for line in lines]
    keys = {text: _sort_key(text) for text in set(texts)}
    filled = sorted(
        (at for at, text in enumerate(texts) if text), key=lambda at: keys[texts[at]], reverse=query.descending
    )
    return [lines[at] for at in filled] + [line for line, text in zip(lines, texts) if not text]


def _sort_key(text: str) -> tuple[list[float], list[str]]:
    """Amounts and dates go by their value, and digits inside words as a person would count them."""
    kind = kind_of(text)
    value = next(iter(readings(text, kind)), None) if kind in ("money", "number", "percentage", "date") else None
    parts = [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text.casefold())]
    if isinstance(value, Date):
        return [part or 0 for part in value], parts
    return [float(value) if isinstance(value, Decimal) else float("inf")], parts


def _facet(facet: str, name: str, found: list[Line], filters: dict[str, set[str]]) -> dict[str, Any] | None:
    """None for a column whose values hardly repeat. A facet's own filter leaves its counts alone."""
    lines = _filtered(found, {other: values for other, values in filters.items() if other != facet})
    counts = Counter(value for line in lines for value in line.values(facet))
    chosen = filters.get(facet, set())
    repeats = len(counts) > 1 and (len(counts) <= 0.6 * counts.total() or "" in counts or not facet.isdigit())
    if not (chosen or repeats or (facet == "status" and counts)):
        return None
    commonest = [
        value for value, times in counts.most_common(_FACET_VALUES) if times > 1 or len(counts) <= _FACET_VALUES
    ]
    values = dict.fromkeys([*commonest, *sorted(chosen), *[""] * ("" in counts)])
    return {"key": facet, "name": name, "values": [(value, counts[value]) for value in values]}
