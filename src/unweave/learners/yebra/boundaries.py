"""Marking the labelled rows: which mentions make up each, and which node stands for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log

from unweave.features import LINE
from unweave.labels import FieldPath, Label, RowPath
from unweave.learners.selector.candidates import anchor_node, holds, place_cost
from unweave.learners.selector.samples import Sample, spread
from unweave.learners.yebra.places import Place, distance, line_around, place_at
from unweave.page.dom import Element, Node, Scope, ancestors, child_elements, parent_of
from unweave.page.outline import Outline, document_order
from unweave.wrapper.field import Field

MOST_ROWS = 30
"""Of one page. The others are taken for look-alikes."""
_FACTS_A_ROW = 24
_MENTIONS_A_FACT = 600
_STARTS_A_ROW = 12
_LAYOUTS = 3

Line = list[Node]
"""A node and the elements around it, the root first."""


@dataclass(eq=False)
class Cluster:
    """One mention of each of a row's values."""

    sample: Sample
    row: RowPath
    lines: list[Line]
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


def layouts(field: Field, path: FieldPath, samples: list[Sample]) -> Iterator[Layout]:
    """The likeliest first."""
    rows = [(s, row) for s in samples for row in spread(s.lesson.rows(path, s.row), MOST_ROWS)]
    options = [found for s, row in rows if (found := _clusters(s, row, s.lesson.row_facts(field, path, row)))]
    seeds = [cluster for clusters in spread(options, 3) for cluster in clusters[:4]]
    choices = sorted((_like(seed, options) for seed in seeds), key=lambda choice: choice[0])
    for chosen in list(dict.fromkeys(chosen for _, chosen in choices))[:_LAYOUTS]:
        yield from _layouts_of(chosen)


def _clusters(sample: Sample, row: RowPath, facts: list[list[Label]]) -> list[Cluster]:
    """Around each mention of the row's rarest value, the nearest mentions of the others; the tightest first."""
    spots = sorted(filter(None, (_spots(sample, labels) for labels in spread(facts, _FACTS_A_ROW))), key=len)
    order, outline, clusters = sample.page.view(document_order), sample.page.view(Outline), []
    for cost, line in sorted(spots[0], key=lambda spot: spot[0])[: _STARTS_A_ROW + row[-1]] if spots else ():
        around = set(line)

        def apart(
            spot: tuple[float, Line], around: set[Node] = around, rank: int = order[line[-1]]
        ) -> tuple[float, int]:
            return 0.5 * spot[0] - len(around.intersection(spot[1])), abs(order[spot[1][-1]] - rank)

        near = [(cost, line), *(min(others, key=apart) for others in spots[1:])]
        cluster = Cluster(sample, row, [line for _, line in near], sum(cost for cost, _ in near) / len(near))
        start, end = outline.extent(cluster.box)
        cluster.cost += 0.5 * log(20 + end - start) * (len(near) > 1)
        clusters.append(cluster)
    return sorted(clusters, key=lambda cluster: cluster.cost)


def _spots(sample: Sample, labels: list[Label]) -> list[tuple[float, Line]]:
    mentions = [label.mention for label in labels if label.picked] or [label.mention for label in labels]
    spots: dict[Node, tuple[float, Line]] = {}
    for mention in sorted(mentions, key=lambda mention: mention.span is not None)[:_MENTIONS_A_FACT]:
        node = None if mention.path else anchor_node(sample.page, mention)
        if node is not None and node not in spots and holds(sample.scope, node):
            spots[node] = place_cost(mention) + 1.5 * (mention.span is not None), [node, *ancestors(node)][::-1]
    return list(spots.values())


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
    if len(set(whole.values())) == len(clusters):
        yield Layout(LINE, dict(whole))
    if len({first for first, _ in edges.values()}) == len(clusters):
        yield _of_one_sort({cluster: place_at(first) for cluster, (first, _) in edges.items()}, runs_on=True)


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
