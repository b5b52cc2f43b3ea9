"""Learning rows: one classifier finds them, and one for each column works inside a row."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.features import nodes_among
from unweave.labels import FieldPath
from unweave.learners.search.candidates.names import Namer
from unweave.learners.search.samples import Sample, Start, sample_of
from unweave.learners.search.tables import UNLABELLED_PAGES, UNLABELLED_ROWS, LearnColumn, rejecting_samples
from unweave.learners.search.values import Choice
from unweave.learners.yebra.boundaries import Cluster, RowNodes, layouts, rows_to_mark
from unweave.learners.yebra.cases import labelled, look_alikes, shared_caption, under_caption
from unweave.learners.yebra.clauses import fit
from unweave.learners.yebra.vectors import Case, Dataset, Effort
from unweave.page.dom import Scope, first_node
from unweave.page.mention import JsonRow
from unweave.page.outline import document_order
from unweave.page.text import is_hidden
from unweave.sampling import spread
from unweave.wrapper.conditions import Conditions
from unweave.wrapper.field import Field
from unweave.wrapper.select import Select


def learn_rows(
    field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start], namer: Namer, learn: LearnColumn
) -> Choice:
    """The first layout under which every labelled cell is reproduced, or else the best."""
    choices, effort = [], Effort()
    for layout in layouts(field, path, list(samples)):
        hidden = all(map(is_hidden, layout.nodes.values()))
        heading = shared_caption({s: [node for c, node in layout.nodes.items() if c.sample is s] for s in samples})
        cases = [case for sample in samples for case in _cases(layout, sample, path, hidden, heading)]
        found = fit(Dataset(cases, namer, effort), float("inf"))
        if found is None:
            continue
        finder = Conditions(layout.among, found.clauses, Select(hidden=hidden), runs_on=layout.runs_on)
        choices.append(_with_columns(Choice((), found.cost), finder, layout, field, path, samples, others, learn))
        if not choices[-1].errors:
            break
    return min(choices, key=lambda choice: choice.errors, default=Choice())


def _cases(layout: RowNodes, sample: Sample, path: FieldPath, hidden: bool, heading: str | None) -> list[Case]:
    clusters = [cluster for cluster in layout.nodes if cluster.sample is sample]
    given = [layout.nodes[cluster] for cluster in clusters]
    listed = len(sample.lesson.rows(path, sample.row))
    if sample.optional or (listed and not given):
        return []
    nodes = [node for node in nodes_among(sample.tree_scope, layout.among) if node not in given]
    others = [node for node in nodes if hidden or not is_hidden(node)]
    if sample.complete and listed == len(given):
        return labelled(sample, given, [], others)
    barred = _within_rows(layout, clusters, others) if layout.runs_on else set()
    alike = look_alikes(sample.page, given, [node for node in others if node not in barred], rows=True) if given else []
    # A sibling of a row may be a row that lacks most columns, or a spacer: its cells will tell.
    beside = set() if barred else {node.parent for node in given}
    spared = {*alike, *(node for node in others if node.parent in beside)}
    spared = set(under_caption(sample.page, list(spared), heading))
    sure = [] if barred else [node for node in alike if node in spared]
    return labelled(sample, given, sure, [node for node in others if node not in spared])


def _within_rows(layout: RowNodes, clusters: list[Cluster], nodes: list[Scope]) -> set[Scope]:
    """The nodes that stand between a labelled row's start and its last mention, and so start no row."""
    barred: set[Scope] = set()
    for cluster in clusters:
        order = cluster.sample.page.view(document_order)
        first, last = order[first_node(layout.nodes[cluster])], max(order[node] for node in cluster.nodes)
        barred |= {node for node in nodes if first < order[first_node(node)] <= last}
    return barred


def _with_columns(
    choice: Choice,
    finder: Conditions,
    layout: RowNodes,
    field: Field,
    path: FieldPath,
    samples: Sequence[Sample],
    others: Sequence[Start],
    learn: LearnColumn,
) -> Choice:
    found = {
        sample: {first_node(row): row for row in finder.rows(sample.page, sample.tree_scope)} for sample in samples
    }
    taken = {c: found[c.sample].pop(first_node(node), None) for c, node in layout.nodes.items()}
    rows = {cluster: row for cluster, row in taken.items() if row is not None}
    rest = [(sample, row) for sample in samples for row in found[sample].values()]
    unlabelled: list[Start] = [(sample.page, row) for sample, row in rest]
    starts = [(page, scope) for page, scope in others[:UNLABELLED_PAGES] if not isinstance(scope, JsonRow)]
    unlabelled += [(page, row) for page, scope in starts for row in finder.rows(page, scope)]
    expected = sum(len(rows_to_mark(field, path, sample)) for sample in samples)
    cells, choice.errors = {}, (expected - len(rows)) * len(field.columns)
    for column in field.columns:
        inner = (*path, column.name)
        given = [sample_of(cluster.sample.lesson, row, inner, cluster.row) for cluster, row in rows.items()]
        rejecting = [one for sample in samples for one in rejecting_samples(sample, found[sample].values(), inner)]
        learned = learn(column, inner, [*filter(None, given), *rejecting], spread(unlabelled, UNLABELLED_ROWS))
        cells[column.name] = learned.rules
        choice.cost += 0.5 * learned.cost / len(field.columns)
        choice.errors += learned.errors if learned.rules else len(rows)
    choice.rules = (replace(finder, cells=cells),)
    return choice
