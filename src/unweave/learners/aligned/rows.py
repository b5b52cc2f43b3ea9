"""The rule that finds the labelled rows, and as little else as may be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from unweave.errors import LearningError
from unweave.labels import FieldPath, Label, Lesson, RowPath
from unweave.learners.selector.boundaries import row_sources
from unweave.learners.selector.names import Namer
from unweave.page.dom import Element, Node, Run, Scope, Text, child_elements
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.sampling import spread
from unweave.values.text import tidy
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Find

Row = tuple[Lesson, RowPath]

_ROWS_TRIED = 40_000  # by all candidates together
_LEAST_SOURCES = 100
_MOST_JOINED = 3
_MISSED = 60.0
_ANY_EXTRA = 3.0  # a header row matters, however long the table
_EXTRA = 15.0  # at most, since a stray row without the columns drops out when it is read


@dataclass
class _Tried:
    source: Select
    cost: float
    scopes: dict[Row, Scope]


def learn_row_source(namer: Namer, lessons: Sequence[Lesson], path: FieldPath) -> tuple[Select, dict[Row, Scope]]:
    """The rule, and the scope that it gives each row. Rows of several sorts get a selector for each."""
    rows = {
        (lesson, row): scope for lesson in lessons for row in lesson.rows(path) if (scope := _scope(lesson, path, row))
    }
    best = _best(namer, rows, rows)
    if best is None:
        raise LearningError("No rule tells these records from the rest of the page. Teach them with `unweave learn`.")
    for _ in range(_MOST_JOINED - 1):
        missed = {row: scope for row, scope in rows.items() if row not in best.scopes}
        more = _best(namer, missed, rows) if len(missed) > 1 else None
        joined = _joined(best.source, more.source) if more else None
        if joined is None or (both := _try(joined, 0, rows, rows)).cost >= _try(best.source, 0, rows, rows).cost:
            break
        best = both
    return best.source, best.scopes


def _scope(lesson: Lesson, path: FieldPath, row: RowPath) -> Scope | None:
    return lesson.facts(path, row)[0][0].mention.node


def _best(namer: Namer, wanted: dict[Row, Scope], allowed: dict[Row, Scope]) -> _Tried | None:
    sources: dict[Select, float] = {}
    for (lesson, _), scope in spread(list(wanted.items()), 3):
        for cost, source in _sources(namer, lesson.page, scope):
            sources[source] = min(cost, sources.get(source, cost))
    best: _Tried | None = None
    for source, cost in sorted(sources.items(), key=lambda pair: pair[1])[
        : max(_LEAST_SOURCES, _ROWS_TRIED // len(allowed))
    ]:
        if best and cost >= best.cost:
            break
        tried = _try(source, cost, wanted, allowed)
        if tried.scopes and (best is None or tried.cost < best.cost):
            best = tried
    return best


def _sources(namer: Namer, page: Page, row: Scope) -> Iterator[tuple[float, Select]]:
    """Rules that know the row by itself, and by what it holds. None goes by a text, which would be one page's."""
    inside = [child for child in child_elements(row) if child.text.strip()][:3] if isinstance(row, Element) else []
    seeds: list[Sequence[Node]] = [_shown(row), inside]
    for nodes in filter(None, seeds):
        facts = [[Label(Mention("", node if isinstance(node, Element) else Run([node])), ())] for node in nodes]
        for cost, source in row_sources(namer, page, page.root, facts):
            if isinstance(source, Select) and not any(getattr(step, "caption", "") for step in source.find):
                yield cost, source


def _try(source: Select, cost: float, wanted: dict[Row, Scope], allowed: dict[Row, Scope]) -> _Tried:
    starts = {_start(scope): row for row, scope in allowed.items()}
    scopes: dict[Row, Scope] = {}
    extra = loose = 0
    for lesson in dict.fromkeys(lesson for lesson, _ in allowed):
        for scope, _ in source.scopes(lesson.page, None):
            row = starts.get(_start(scope))
            if row is None:
                extra += 1
            elif row in wanted and (scope == wanted[row] or set(_shown(wanted[row])) <= set(_shown(scope))):
                scopes[row] = scope
                loose += scope != wanted[row] and _shown(scope) != _shown(wanted[row])
    strays = (extra + loose) / (extra + loose + 0.25 * len(wanted))
    return _Tried(
        source, cost + _MISSED * (1 - len(scopes) / len(wanted)) + _EXTRA * strays + _ANY_EXTRA * bool(extra), scopes
    )


def _shown(scope: Scope) -> list[Node]:
    if isinstance(scope, Element):
        return [scope]
    return [node for node in scope if type(node) in (Element, Text) and tidy(node.text)] or [scope.nodes[0]]


def _start(scope: Scope) -> Node:
    return _shown(scope)[0]


def _joined(source: Select, other: Select) -> Select | None:
    steps = [step for step in (*source.find, *other.find) if isinstance(step, Find) and step == Find(step.css)]
    if len(steps) != 2 or len(source.find) + len(other.find) != 2:
        return None
    return replace(source, find=(Find(f"{steps[0].css}, {steps[1].css}"),))
