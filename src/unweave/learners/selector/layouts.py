"""The ways to part the examples' pages into rows, best first."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from unweave.labels import RowPath
from unweave.learners.selector import costs
from unweave.learners.selector.boundaries import row_sources
from unweave.learners.selector.likeness import Extras, Likeness
from unweave.learners.selector.names import Namer
from unweave.learners.selector.pairing import LabelledTable, Scopes, members_of
from unweave.limits import check_learning_time
from unweave.page.dom import Element
from unweave.sampling import spread
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.select import Select

_ROWS_TRIED = 10
_MOST_UNCOVERED = 0.7
_MARGIN = 3.0
_MOST_EFFORT = 200_000  # rows found by all the candidates


@dataclass
class Layout:
    source: Select | Json
    cost: float
    scopes: list[Scopes]
    """The rows that it finds, for each table."""
    uncovered: float = 0.0
    """The share of the labelled values that are not inside their rows."""
    extras: Extras = field(default_factory=Extras)
    rank: float = 0.0
    """All that counts against it before its columns are learned."""


def ranked_layouts(tables: Sequence[LabelledTable], namer: Namer) -> list[Layout]:
    layouts = _plausible(tables, namer)
    fewest = min((layout.uncovered for layout in layouts), default=0.0)
    most = max((layout.extras.gain for layout in layouts if layout.uncovered <= fewest + 0.01), default=0.0)
    for layout in layouts:
        layout.rank = layout.cost + costs.MISS * layout.uncovered + layout.extras.cost(most)
    return sorted(layouts, key=lambda layout: layout.rank)


def _sources(tables: Sequence[LabelledTable], namer: Namer) -> list[tuple[Select | Json, float]]:
    sources: dict[Select | Json, float] = {}
    seeds = [(table, row) for table in tables for row in spread(table.rows, 3)]
    for table, row in spread(seeds, 2):
        for cost, source in row_sources(namer, table.sample.page, table.sample.scope, table.facts(row)):
            sources[source] = min(cost, sources.get(source, cost))
    return sorted(sources.items(), key=lambda pair: pair[1])


def _plausible(tables: Sequence[LabelledTable], namer: Namer) -> list[Layout]:
    """Of the sources that find the same rows, only the cheapest is kept."""
    layouts: dict[Any, Layout] = {}
    bound, effort, fewest = float("inf"), 0, 1.0
    for source, cost in _sources(tables, namer):
        if cost > bound or (fewest < _MOST_UNCOVERED and effort > _MOST_EFFORT * (1 if fewest < 0.05 else 4)):
            break
        check_learning_time()
        scopes = [source.scopes(table.sample.page, table.sample.scope) for table in tables]
        effort += sum(map(len, scopes))
        key = tuple(tuple(mention for _, mention in found) for found in scopes)
        if key in layouts:
            continue
        layout = layouts[key] = _judged(Layout(source, cost, scopes), tables)
        fewest = min(fewest, layout.uncovered)
        if layout.uncovered < 0.01:
            # Where most rows are unlisted, no later rule will give exactly the listed ones.
            sampled = layout.extras.convincing and layout.extras.alike > layout.extras.listed
            bound = min(bound, cost + layout.extras.cost(0) + _MARGIN - costs.UNLISTED_ITEMS * sampled)
    return [layout for layout in layouts.values() if layout.uncovered < _MOST_UNCOVERED]


def _judged(layout: Layout, tables: Sequence[LabelledTable]) -> Layout:
    covered = total = 0.0
    for table, scopes in zip(tables, layout.scopes):
        tried = spread(table.rows, _ROWS_TRIED)
        pairs = table.pair(tried, scopes).values()
        covered += sum(pair.held for pair in pairs)
        total += sum(len(table.facts(row)) for row in tried)
        layout.cost += costs.BOX_AS_ROW * _has_box(table, tried, scopes) / len(tables)
        if table.rows:
            layout.extras.add(_extras(table, scopes, {pair.number for pair in pairs}))
        elif not table.sample.optional:
            layout.extras.unlike += len(scopes)
    layout.uncovered = 1 - covered / total
    return layout


def _has_box(table: LabelledTable, rows: list[RowPath], scopes: Scopes) -> bool:
    """Whether a labelled value lies in two found rows of different kinds. The outer may mix several rows."""
    members = {member for scope, mention in scopes for member in members_of(scope, mention)}
    for label in (label for row in rows for label in min(table.facts(row), key=len)[:4]):
        around = (place for place in table.surroundings(label.mention) if place in members)
        if len({(place.tag, place.attr("class")) for place in around if isinstance(place, Element)}) > 1:
            return True
    return False


def _extras(table: LabelledTable, scopes: Scopes, paired: set[int]) -> Extras:
    """The labelled rows that were not tried are among the others, and are no extras."""
    listed = [scopes[number][1] for number in sorted(paired)]
    others = [mention for number, (_, mention) in enumerate(scopes) if number not in paired]
    found = table.sample.page.view(Likeness).extras(listed, others, rows=True)
    untried = max(0, len(table.rows) - _ROWS_TRIED)
    alike = max(0.0, found.alike - untried)
    unlike = max(0.0, found.unlike - max(0.0, untried - found.alike))
    if table.sample.complete:
        alike, unlike = 0, alike + unlike
    return Extras(len(table.rows), alike, unlike, pages=1)
