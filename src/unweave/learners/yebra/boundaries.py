"""Marking the labelled rows: which mentions make up each, and which node stands for it."""

from collections.abc import Iterator
from dataclasses import dataclass

from unweave.features import LINE
from unweave.labels import FieldPath, RowPath
from unweave.learners.search.candidates.rows import fact_spots
from unweave.learners.search.samples import Sample
from unweave.learners.yebra.places import Place, distance, line_around, line_down, place_at
from unweave.page.dom import Element, Node, Scope, parent_of
from unweave.page.mention import Mention
from unweave.page.rows.grouping import MentionPlace, tightest_groups
from unweave.page.rows.repeats import Repeats, siblings_holding
from unweave.sampling import spread
from unweave.wrapper.field import Field

MOST_ROWS = 60
"""Of one page. Its other labelled rows are found as look-alikes."""
_FACTS_A_ROW = 24
_STARTS_A_ROW = 12
_LAYOUTS = 3


@dataclass(eq=False)
class Cluster:
    """One mention of each of a row's values."""

    sample: Sample
    row: RowPath
    cost: float
    nodes: list[Node]
    box: Element


@dataclass
class RowNodes:
    """The labelled rows as nodes of one sort. With `runs_on`, each is only where its row starts."""

    among: str
    nodes: dict[Cluster, Scope]
    runs_on: bool = False


def layouts(field: Field, path: FieldPath, samples: list[Sample]) -> Iterator[RowNodes]:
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
    known: dict[tuple[Mention, int], list[MentionPlace]] = {}  # a value that many rows share is placed once
    for row in rows_to_mark(field, path, sample):
        facts = spread(sample.lesson.row_facts(field, path, row), _FACTS_A_ROW)
        for labels in facts:
            if (labels[0].mention, len(labels)) not in known:
                known[labels[0].mention, len(labels)] = fact_spots(sample.page, sample.tree_scope, labels)
        spots = (known[labels[0].mention, len(labels)] for labels in facts)
        groups = tightest_groups(sample.page, spots, _STARTS_A_ROW + min(row[-1], MOST_ROWS))
        yield [Cluster(sample, row, *group) for group in groups]


def _like(seed: Cluster, options: list[list[Cluster]]) -> tuple[float, tuple[Cluster, ...]]:
    """For each row, the cluster that is most like the seed and that no other row has."""
    chosen, total = [], 0.0
    used: set[frozenset[Node]] = set()
    for clusters in options:
        free = [cluster for cluster in clusters if frozenset(cluster.nodes) not in used] or clusters
        prices = {c: c.cost + distance(seed.sample.page, seed.box, c.sample.page, c.box) for c in free}
        chosen.append(min(prices, key=prices.__getitem__))
        used.add(frozenset(chosen[-1].nodes))
        total += prices[chosen[-1]]
    return total, tuple(chosen)


def _layouts_of(clusters: tuple[Cluster, ...]) -> Iterator[RowNodes]:
    """Rows as elements where each has one to itself; then as lines, and as runs of siblings."""
    holders: dict[Node, int] = {}
    for cluster in clusters:
        for node in {around for inner in cluster.nodes for around in line_down(inner)}:
            holders[node] = holders.get(node, 0) + 1
    boxes = {cluster: cluster.box for cluster in clusters if holders[cluster.box] == 1}
    if 2 * len(boxes) > len(clusters):
        raised = {cluster: _raised(cluster, holders) for cluster in boxes}
        yield _of_one_sort({cluster: place_at(box) for cluster, box in raised.items()})
    runs = {cluster: siblings_holding(cluster.sample.page, cluster.nodes).nodes for cluster in clusters}
    edges = {cluster: (nodes[0], nodes[-1]) for cluster, nodes in runs.items()}
    lines = {c: line_around(c.sample.page, parent_of(first) or c.box, first) for c, (first, _) in edges.items()}
    whole = {c: line for c, line in lines.items() if line and edges[c][1] in line.nodes}
    starts = {cluster: place_at(first) for cluster, (first, _) in edges.items()}
    for places, runs_on in (({c: (LINE, line) for c, line in whole.items()}, False), (starts, True)):
        owners = {place: cluster for cluster, place in places.items()}
        if 2 * len(owners) > len(clusters):
            yield _of_one_sort({cluster: place for place, cluster in owners.items()}, runs_on)


def _raised(cluster: Cluster, holders: dict[Node, int]) -> Element:
    """The element around a row's mentions that repeats: it has room for the columns that this row lacks."""
    repeated = cluster.sample.page.view(Repeats).around([cluster.box], cluster.sample.tree_scope)
    return next((row for row in repeated if isinstance(row, Element) and holders[row] == 1), cluster.box)


def _of_one_sort(places: dict[Cluster, Place], runs_on: bool = False) -> RowNodes:
    sorts = [among for among, _ in places.values()]
    among = max(sorts, key=sorts.count)
    return RowNodes(among, {cluster: node for cluster, (sort, node) in places.items() if sort == among}, runs_on)
