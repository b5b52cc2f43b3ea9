"""Discovery on pages that are JSON or XML, whose keys say where the records are and what their columns are called."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, takewhile
from math import sqrt
from typing import Any

from msgspec.structs import replace

from unweave.errors import InputError
from unweave.numbering import numbered
from unweave.page.embedded import WHOLE_PAGE, documents, inner_json, leaves, scalar_text
from unweave.page.page import Page
from unweave.page.replies import DEEPEST_DATA, OWN_TEXT
from unweave.page.rows.lists import MOST_LISTS
from unweave.sampling import spread
from unweave.teachers.alignment.lessons import ROWS
from unweave.values.text import has_digits
from unweave.values.words import words_of
from unweave.wrapper.field import Field
from unweave.wrapper.jsonpath import ANY_KEY, Json, Key
from unweave.wrapper.rows import Rows

Route = tuple[Key, ...]
_ROWS_STUDIED = 200
_MOST_COLUMNS = 200
_LEAST_KEYED = 3
_FORM_ATTRIBUTES = ("@type", "@rel", "@isPermaLink")  # they tell how a feed writes a value
_ABOUT = {"method": "alignment", "named": "its key"}


@dataclass
class DataList:
    """The objects, or lists of cells, that one path leads to."""

    document: str
    route: Route
    rows: list[Any] = field(default_factory=list)

    @cached_property
    def columns(self) -> dict[Route, bool]:
        """Each path to a value in a row, and whether some row has several there."""
        return _columns(spread(self.rows, _ROWS_STUDIED))

    @property
    def score(self) -> float:
        """A row's own values count in full, and those of its lists hardly."""
        return (len(self.rows) - 0.9) * sqrt(sum(0.1 if many else 1 for many in self.columns.values()))

    @property
    def rule(self) -> Json:
        return Json(document=self.document, path=self.route)


def data_lists(pages: Sequence[Page]) -> list[DataList]:
    """The likeliest to be the main one first. A list of details inside each record ranks below the records."""
    found: dict[tuple[str, Route], DataList] = {}
    for name, _, data in chain.from_iterable(map(documents, pages)):
        for route, row in _rows_in(data, ()):
            found.setdefault((name, route), DataList(name, route)).rows.append(row)
    ranked = sorted((one for one in found.values() if one.columns), key=lambda one: -one.score)
    return sorted(ranked, key=lambda one: any(_is_detail(one, outer) for outer in ranked[:MOST_LISTS]))[:MOST_LISTS]


def _is_detail(inner: DataList, outer: DataList) -> bool:
    own = [sum(not many for many in one.columns.values()) for one in (inner, outer)]
    return (
        inner is not outer
        and inner.route[: len(outer.route)] == outer.route
        and own[0] <= max(own[1], 2 * (not own[1]))
    )


def _rows_in(data: Any, route: Route) -> Iterator[tuple[Route, Any]]:
    data = inner_json(data)
    if len(route) > DEEPEST_DATA:
        raise InputError(f"A page nests deeper than the limit of {DEEPEST_DATA} levels. Flatten it.")
    if type(data) is dict:
        is_keyed = _is_keyed(data)
        for key, value in data.items():
            if is_keyed or (key in ("item", "entry") and type(value) is dict):  # a feed may have only one
                yield (*route, ANY_KEY if is_keyed else key), value
            yield from _rows_in(value, (*route, ANY_KEY if is_keyed else key))
    elif type(data) is list:
        for item in data:
            if type(item) is dict:
                yield route, item
                yield from _rows_in(item, route)
            elif type(item) is list:
                yield (*route, None), item


def _is_keyed(data: dict[str, Any]) -> bool:
    """Whether it is a list whose keys are its records' numbers."""
    return len(data) >= _LEAST_KEYED and all(type(value) is dict and has_digits(key) for key, value in data.items())


def _columns(rows: Sequence[Any]) -> dict[Route, bool]:
    found: dict[Route, bool] = {}
    for row in rows:
        paths = (path for path, value in leaves(row, ()) if scalar_text(value) and path[-1] not in _FORM_ATTRIBUTES)
        routes = (
            tuple(key for at, key in enumerate(path) if key != OWN_TEXT and (type(key) is str or not at))
            for path in paths
        )
        for route, times in Counter(routes).items():
            found[route] = found.get(route, False) or times > 1
    return dict(islice(found.items(), _MOST_COLUMNS))


def data_rows_field(found: DataList, lists: Sequence[DataList]) -> Field:
    """With the values of the group that each row is in, if it is in one."""
    cells = {route: (many, Json(path=route)) for route, many in found.columns.items()}
    for group in (one for one in lists if one is not found and found.route[: len(one.route)] == one.route):
        up = sum(type(key) is str for key in found.route[len(group.route) :])
        own = (route for route, many in group.columns.items() if not many and route[0] != found.route[len(group.route)])
        cells = {("group", *route): (False, Json(path=route, up=up)) for route in own} | cells
    named = dict(zip(_names(list(cells)), cells.values()))
    columns = tuple(Field(name, many, about=_ABOUT) for name, (many, _) in named.items())
    rule = Rows(found.rule, {name: (_resolving(rule),) for name, (_, rule) in named.items()})
    return Field(ROWS, columns=columns, rules=(rule,), about={"method": "alignment"})


def data_fields(pages: Sequence[Page]) -> list[Field]:
    """For pages that are each one record."""
    columns = _columns([page.data for page in pages if type(page.data) is dict])
    rules = (_resolving(Json(document=WHOLE_PAGE, path=route)) for route in columns)
    return [
        Field(name, many, rules=(rule,), about=_ABOUT)
        for name, many, rule in zip(_names(list(columns)), columns.values(), rules)
    ]


def _resolving(rule: Json) -> Json:
    return replace(rule, absolute=True, escaped=True) if rule.path[-1:] == ("@href",) else rule


def _names(routes: list[Route]) -> list[str]:
    """A path's keys, without those that all share and without a prefix such as `dc:`."""
    shared = len(list(takewhile(lambda keys: len(set(keys)) == 1, zip(*(route[:-1] for route in routes)))))
    names: dict[str, None] = {}
    for route in routes:
        keys = (f"column {key + 1}" if type(key) is int else str(key).rpartition(":")[2] for key in route[shared:])
        words = words_of(" ".join(key for key in keys if key != "@href"))
        name = "_".join(words[1:] if words[:1] == ["group"] and words[1:] else words) or "value"
        names[next(one for one in numbered(name) if one not in names)] = None
    return list(names)
