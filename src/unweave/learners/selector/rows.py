"""Learning rows: for the best few layouts, learn each column inside a row, and keep the table that comes out best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from unweave.labels import FieldPath, RowPath
from unweave.learners.selector import costs
from unweave.learners.selector.layouts import Layout, ranked_layouts
from unweave.learners.selector.likeness import Extras, Likeness
from unweave.learners.selector.names import Namer
from unweave.learners.selector.pairing import LabelledTable, Scopes, members_of
from unweave.learners.selector.samples import Sample, Start, sample_of
from unweave.learners.selector.values import Choice
from unweave.page.dom import Element
from unweave.page.outline import Outline
from unweave.sampling import spread
from unweave.values.shape import shape_distance
from unweave.wrapper.field import Field, Match
from unweave.wrapper.rows import Rows

LearnColumn = Callable[[Field, FieldPath, Sequence[Sample], Sequence[Start]], Choice]

_FINALISTS = 3
_MOST_LAYOUTS = 8
_UNLABELLED_PAGES = 6
_UNLABELLED_ROWS = 24
_CHEAPEST_COLUMNS = 1.0
_COLUMNS_SHARE = 0.7


def learn_rows(
    field: Field,
    path: FieldPath,
    samples: Sequence[Sample],
    others: Sequence[Start],
    namer: Namer,
    learn_column: LearnColumn,
) -> Choice:
    tables = [LabelledTable(field, path, sample) for sample in samples]
    finals: list[tuple[Choice, Extras, float]] = []
    bound = float("inf")
    for layout in ranked_layouts(tables, namer)[:_MOST_LAYOUTS]:
        flawless = [uncovered for choice, _, uncovered in finals if not choice.errors]
        uncovered = round(layout.uncovered, 1)
        if layout.rank <= bound and len(flawless) < _FINALISTS and uncovered <= min(flawless, default=1.0):
            finals.append((*_complete(layout, tables, others, learn_column), uncovered))
            choice, extras, _ = finals[-1]
            if not choice.errors and not extras.unlike:
                # A later layout would have to make up for its rank with cheaper columns.
                bound = min(bound, layout.rank + choice.cost - layout.cost - _CHEAPEST_COLUMNS)
    if not finals:
        return Choice()
    # A row that holds its own values beats one that borrows them from above, whatever the cost.
    least = min((choice.errors, uncovered) for choice, _, uncovered in finals)
    best = [(choice, extras) for choice, extras, uncovered in finals if (choice.errors, uncovered) == least]
    most = max(extras.gain for _, extras in best)
    return min(best, key=lambda final: final[0].cost + final[1].cost(most))[0]


@dataclass
class _Parted:
    """One example under one layout."""

    table: LabelledTable
    scopes: Scopes

    def __post_init__(self) -> None:
        pairs = self.table.pair(self.table.rows, self.scopes)
        self.labelled: dict[RowPath, Any] = {row: self.scopes[pair.number][0] for row, pair in pairs.items()}
        self.listed = dict.fromkeys(self.scopes[pair.number][1] for pair in pairs.values())
        self.unlabelled = [(scope, mention) for scope, mention in self.scopes if mention not in self.listed]

    def samples(self, column: FieldPath) -> Iterator[Sample]:
        """The labelled rows; and those in which a mention was rejected, where the column may give anything else."""
        sample = self.table.sample
        yield from filter(None, (sample_of(sample.lesson, scope, column, row) for row, scope in self.labelled.items()))
        rejected = [label.mention for label in sample.lesson.rejected(column)]
        around = {place for mention in rejected for place in self.table.surroundings(mention)}
        places = set(map(sample.page.view(Outline).place, rejected))
        for scope, mention in self.unlabelled if rejected else ():
            if not around.isdisjoint(members_of(scope, mention)):
                yield replace(sample, scope=scope, wanted=[], rejected=places, optional=True)

    def always_has(self, column: FieldPath) -> bool:
        lesson = self.table.sample.lesson
        return all(lesson.facts(column, row) or lesson.rows(column, row) for row in self.labelled)

    def extras(self, rows: list[Match]) -> Extras:
        """Judge the rows that come out, now that those without the columns have dropped away."""
        sample, others = self.table.sample, [row for row in rows if row.mention not in self.listed]
        if not self.table.rows:
            return Extras(unlike=0 if sample.optional else len(others))
        models = spread([row for row in rows if row.mention in self.listed], 6)
        plausible = [] if sample.complete else [row.mention for row in others if not _is_stray(row, models)]
        extras = sample.page.view(Likeness).extras(list(self.listed), plausible, rows=True)
        extras.unlike += len(others) - len(plausible)
        return extras


def _complete(
    layout: Layout, tables: Sequence[LabelledTable], others: Sequence[Start], learn_column: LearnColumn
) -> tuple[Choice, Extras]:
    field, path = tables[0].field, tables[0].path
    parts = [_Parted(table, scopes) for table, scopes in zip(tables, layout.scopes)]
    elsewhere = [
        [(page, scope) for scope, _ in layout.source.scopes(page, start)] for page, start in others[:_UNLABELLED_PAGES]
    ]
    unlabelled = [(part.table.sample.page, scope) for part in parts for scope, _ in part.unlabelled]
    unlabelled = spread(unlabelled + [start for starts in elsewhere for start in starts], _UNLABELLED_ROWS)
    choices = {}
    for column in field.columns:
        samples = [sample for part in parts for sample in part.samples((*path, column.name))]
        choices[column.name] = learn_column(column, (*path, column.name), samples, unlabelled)
    rule, extras = _with_needs(Rows(layout.source, {name: choice.rules for name, choice in choices.items()}), parts)
    cost = layout.cost + _COLUMNS_SHARE * sum(choice.cost for choice in choices.values()) / len(choices)
    cost += costs.EMPTY_ELSEWHERE * max(0.0, 1 - 2 * sum(map(bool, elsewhere)) / len(elsewhere)) if elsewhere else 0
    lost = sum(len(part.table.rows) - len(part.labelled) for part in parts) * len(choices)
    return Choice((rule,), cost, lost + sum(choice.errors for choice in choices.values())), extras


def _with_needs(rule: Rows, parts: list[_Parted]) -> tuple[Rows, Extras]:
    """Require a column that every labelled row has, if that rids the table of rows of another kind."""
    field, path = parts[0].table.field, parts[0].table.path
    found = [rule.matches(part.table.sample.page, part.table.sample.scope, field) for part in parts]
    options = [(rule, found)]
    for name in (name for name in rule.cells if all(part.always_has((*path, name)) for part in parts)):
        kept = [[row for row in rows if row.cells and row.cells[name]] for rows in found]
        if sum(map(len, kept)) < sum(map(len, found)):
            options.append((Rows(rule.each, rule.cells, (name,)), kept))
    judged = []
    for option, output in options:
        extras = Extras()
        for part, rows in zip(parts, output):
            extras.add(part.extras(rows))
        judged.append((option, extras))
    return min(judged, key=lambda pair: pair[1].cost(judged[0][1].gain))


def _is_stray(row: Match, models: list[Match]) -> bool:
    """A nameless row that stands apart from the listed ones, with values that look different too."""
    node = row.mention.node
    if node is None or (isinstance(node, Element) and node.attr("class")):
        return False
    if any(model.mention.node is not None and model.mention.node.parent == node.parent for model in models):
        return False
    odd = judged = 0
    for name, found in (row.cells or {}).items():
        known = [(model.cells or {})[name] for model in models]
        if known and all(known) and known[0][0].cells is None:
            judged += 1
            odd += not found or min(shape_distance(found[0].mention.text, k[0].mention.text) for k in known) > 0.45
    return 2 * odd > judged
