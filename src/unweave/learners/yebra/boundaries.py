"""Marking the labelled rows: which mentions make up each, and which node stands for it."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

from unweave.features import LINE
from unweave.labels import FieldPath, Label, RowPath
from unweave.learners.selector.candidates import place_cost
from unweave.learners.selector.samples import Sample
from unweave.learners.yebra.places import Place, distance, line_around, line_down, place_at
from unweave.page.dom import Element, Node, Scope, ancestors, child_elements, holds, parent_of
from unweave.page.mention import Mention
from unweave.page.outline import Outline, anchor_node, document_order
from unweave.sampling import spread
from unweave.wrapper.field import Field

MOST_ROWS = 60
"""Of one page. Its other labelled rows are found as look-alikes."""
_FACTS_A_ROW = 24
_NEARBY = 4
_PART_OF_A_TEXT = 1.5
_STARTS_A_ROW = 12
_LAYOUTS = 3


@dataclass(eq=False)
class Cluster:
    """One mention of each of a row's values."""

    sample: Sample
    row: RowPath
    lines: list[list[Node]]
    """For each mention, the nodes from the root down to it."""
    cost: float

    @cached_property
    def depth(self) -> int:
        """How many elements hold all of it."""
        return next((n for n, level in enumerate(zip(*self.lines)) if len(set(level)) > 1), min(map(len, self.lines)))

    @cached_property
    def box(self) -> Element:
        return next(node for node in reversed(self.lines[0][: self.depth]) if isinstance(node, Element))


@dataclass
class Layout:
    """The labelled rows as nodes of one sort. With `runs_on`, each is only where its row starts."""

    among: str
    nodes: dict[Cluster, Scope]
    runs_on: bool = False


class _Spot(NamedTuple):
    """Where a mention stands."""

    rank: int
    cost: float
    node: Node


def layouts(field: Field, path: FieldPath, samples: list[Sample]) -> Iterator[Layout]:
    """The likeliest first."""
    options = [clusters for sample in samples for clusters in _options(field, path, sample) if clusters]
    seeds = [cluster for clusters in spread(options, 3) for cluster in clusters[:4]]
    choices = sorted((_like(seed, options) for seed in seeds), key=lambda choice: choice[0])
    for chosen in list(dict.fromkeys(chosen for _, chosen in choices))[:_LAYOUTS]:
        yield from _layouts_of(chosen)


def rows_to_mark(field: Field, path: FieldPath, sample: Sample) -> list[RowPath]:
    """Of a long table, an even sample in which every column shows."""
    lesson, rows = sample.lesson, sample.lesson.rows(path, sample.row)
    chosen = set(spread(rows, MOST_ROWS))
    for column in field.columns:
        inner = (*path, column.name)
        chosen.update(spread([row for row in rows if lesson.facts(inner, row) or lesson.rows(inner, row)], 3))
    return sorted(chosen)


def _options(field: Field, path: FieldPath, sample: Sample) -> Iterator[list[Cluster]]:
    known: dict[tuple[Mention, int], list[_Spot]] = {}  # a value that many rows share is placed once
    for row in rows_to_mark(field, path, sample):
        facts = spread(sample.lesson.row_facts(field, path, row), _FACTS_A_ROW)
        for labels in facts:
            if (labels[0].mention, len(labels)) not in known:
                known[labels[0].mention, len(labels)] = _spots(sample, labels)
        spots = sorted(filter(None, (known[labels[0].mention, len(labels)] for labels in facts)), key=len)
        starts = (
            sorted(spots[0], key=lambda spot: spot.cost)[: _STARTS_A_ROW + min(row[-1], MOST_ROWS)] if spots else []
        )
        yield sorted((_cluster(sample, row, start, spots[1:]) for start in starts), key=lambda cluster: cluster.cost)


def _spots(sample: Sample, labels: list[Label]) -> list[_Spot]:
    """In page order, and each node once, for its cheapest mention."""
    mentions = [label.mention for label in labels if label.picked] or [label.mention for label in labels]
    order, spots = sample.page.view(document_order), dict[Node, _Spot]()
    for mention in mentions:
        node = None if mention.path else anchor_node(sample.page, mention)
        if node is not None and holds(sample.scope, node):
            spot = _Spot(order[node], place_cost(mention) + _PART_OF_A_TEXT * (mention.span is not None), node)
            spots[node] = min(spot, spots.get(node, spot), key=lambda spot: spot.cost)
    return sorted(spots.values(), key=lambda spot: spot.rank)


def _cluster(sample: Sample, row: RowPath, start: _Spot, others: list[list[_Spot]]) -> Cluster:
    """A mention of the row's rarest value, with the nearest mention of each of the others."""
    around, near = set(line_down(start.node)), [start]

    def apart(spot: _Spot) -> tuple[float, int]:
        return 0.5 * spot.cost - len(around.intersection(line_down(spot.node))), abs(spot.rank - start.rank)

    for spots in others:
        at = bisect_left(spots, start.rank, key=lambda spot: spot.rank)
        near.append(min(spots[max(0, at - _NEARBY) : at + _NEARBY], key=apart))
    cluster = Cluster(sample, row, [line_down(spot.node) for spot in near], sum(spot.cost for spot in near) / len(near))
    first, last = sample.page.view(Outline).extent(cluster.box)
    cluster.cost += 0.5 * log(20 + last - first) * (len(near) > 1)
    return cluster


def _like(seed: Cluster, options: list[list[Cluster]]) -> tuple[float, tuple[Cluster, ...]]:
    """For each row, the cluster that is most like the seed and that no other row has."""
    chosen, total = [], 0.0
    used: set[frozenset[Node]] = set()
    for clusters in options:
        free = [cluster for cluster in clusters if _ends(cluster) not in used] or clusters
        prices = {c: c.cost + distance(seed.sample.page, seed.box, c.sample.page, c.box) for c in free}
        chosen.append(min(prices, key=prices.__getitem__))
        used.add(_ends(chosen[-1]))
        total += prices[chosen[-1]]
    return total, tuple(chosen)


def _ends(cluster: Cluster) -> frozenset[Node]:
    return frozenset(line[-1] for line in cluster.lines)


def _layouts_of(clusters: tuple[Cluster, ...]) -> Iterator[Layout]:
    """Rows as elements where each has one to itself; then as lines, and as runs of siblings."""
    holders: dict[Node, int] = {}
    for cluster in clusters:
        for node in {node for line in cluster.lines for node in line}:
            holders[node] = holders.get(node, 0) + 1
    boxes = {cluster: cluster.box for cluster in clusters if holders[cluster.box] == 1}
    if 2 * len(boxes) > len(clusters):
        raised = {cluster: _raised(box, cluster.sample.scope, holders) for cluster, box in boxes.items()}
        yield _of_one_sort({cluster: place_at(box) for cluster, box in raised.items()})
    edges = {cluster: _edges(cluster) for cluster in clusters}
    lines = {c: line_around(c.sample.page, parent_of(first) or c.box, first) for c, (first, _) in edges.items()}
    whole = {c: line for c, line in lines.items() if line and edges[c][1] in line.nodes}
    starts = {cluster: place_at(first) for cluster, (first, _) in edges.items()}
    for places, runs_on in (({c: (LINE, line) for c, line in whole.items()}, False), (starts, True)):
        owners = {place: cluster for cluster, place in places.items()}
        if 2 * len(owners) > len(clusters):
            yield _of_one_sort({cluster: place for place, cluster in owners.items()}, runs_on)


def _raised(box: Element, scope: Scope, holders: dict[Node, int]) -> Element:
    """The element around a row's mentions that repeats: it has room for the columns that this row lacks."""
    around = [element for element in (box, *ancestors(box)) if element != scope and holds(scope, element)]
    own = [element for element in around if holders[element] == 1] or [box]
    alone = len(own) == len(around)  # no other labelled row shows where this one ends
    return next((element for element in own if _repeats(element, alone)), box if alone else own[-1])


def _repeats(element: Element, loosely: bool) -> bool:
    def build(node: Element) -> list[tuple[str, str | None]]:
        return [(part.tag, part.attr("class")) for part in (node, *child_elements(node)[:3])]

    parent, own = parent_of(element), build(element)
    if parent is None or element.tag in ("td", "th") or not (loosely or (own[0][1] and len(own) > 2)):
        return False
    return any(other != element and build(other) == own for other in child_elements(parent))


def _edges(cluster: Cluster) -> tuple[Node, Node]:
    """The first and the last of the siblings that hold a row's mentions."""
    depth, order = cluster.depth, cluster.sample.page.view(document_order)
    branches = sorted((line[min(depth, len(line) - 1)] for line in cluster.lines), key=order.__getitem__)
    return branches[0], branches[-1]


def _of_one_sort(places: dict[Cluster, Place], runs_on: bool = False) -> Layout:
    sorts = [among for among, _ in places.values()]
    among = max(sorts, key=sorts.count)
    return Layout(among, {cluster: node for cluster, (sort, node) in places.items() if sort == among}, runs_on)
