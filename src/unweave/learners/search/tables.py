"""Learning rows: for the best few ways to part the pages, learn each column inside a row, and keep the best table."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import inf
from operator import itemgetter

from unweave.labels import FieldPath, RowPath
from unweave.learners.search import costs
from unweave.learners.search.candidates.names import Namer
from unweave.learners.search.candidates.rows import joined_with, row_rules
from unweave.learners.search.extras import Extras, extras_of
from unweave.learners.search.groups import Groups
from unweave.learners.search.losses.pairing import LabelledTable
from unweave.learners.search.losses.rows import RowLoss
from unweave.learners.search.narrowing import FoundItems, without, without_passed_over
from unweave.learners.search.samples import Sample, Start, WantedValue, sample_of
from unweave.learners.search.search import Candidate, Search, Trial
from unweave.learners.search.values import Choice
from unweave.page.dom import Element
from unweave.page.mention import Mention, RuleScope
from unweave.page.outline import Outline
from unweave.page.rows.likeness import foreign_rows
from unweave.page.rows.repeats import in_row
from unweave.page.tables import table_headers
from unweave.sampling import spread
from unweave.values.shape import shape_distance
from unweave.wrapper.field import Field, Match, Rule
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.rows import Rows, is_inherited
from unweave.wrapper.select import Select

LearnColumn = Callable[[Field, FieldPath, Sequence[Sample], Sequence[Start]], Choice]
UNLABELLED_PAGES = 6
UNLABELLED_ROWS = 24
_FINALISTS = 3
_MOST_PARTINGS = 8
_MOST_EFFORT = 200_000  # rows found by all the candidates
_WELL_NAMED = costs.SHOWN + costs.NAME + costs.SHARE  # no caption, position or run of siblings costs less
_MOST_JOINED = 3
_COLUMNS_SHARE = 0.7


def learn_rows(
    field: Field,
    path: FieldPath,
    samples: Sequence[Sample],
    others: Sequence[Start],
    namer: Namer,
    learn_column: LearnColumn,
) -> Choice:
    def table_with(inherited: Container[str] = ()) -> Choice:
        return _best_table([LabelledTable(field, path, one, inherited) for one in samples], others, namer, learn_column)

    choice = table_with()
    if any(LabelledTable(field, path, sample).marked for sample in samples):
        return choice
    starts: list[Start] = [*((sample.page, sample.scope) for sample in samples), *others[:UNLABELLED_PAGES]]
    groups = Groups(field, choice, starts)
    for inherited in groups.leading_columns(samples, path):
        if groups.is_finer(finer := table_with(inherited)):
            return finer
    return groups.carried(namer)


def _best_table(
    tables: list[LabelledTable], others: Sequence[Start], namer: Namer, learn_column: LearnColumn
) -> Choice:
    finals: list[tuple[Choice, Extras, float]] = []
    bound = inf
    for trial, own_cost in _partings(tables, namer)[: 1 if tables[0].marked else _MOST_PARTINGS]:
        flawless = [uncovered for choice, _, uncovered in finals if not choice.errors]
        uncovered = round(trial.errors / costs.MISS, 1)
        if trial.total <= bound and len(flawless) < _FINALISTS and uncovered <= min(flawless, default=1.0):
            assert isinstance(trial.rule, Select | Json)
            choice, extras = _with_columns(trial.rule, tables, others, learn_column)
            if not choice.errors and not extras.unlike:
                # A later parting would have to make up for its rank with cheaper columns.
                bound = min(bound, trial.total + choice.cost - costs.NAME)
            choice.cost += own_cost
            finals.append((choice, extras, uncovered))
    if not finals:
        return Choice()
    # A row that holds its own values beats one that borrows them from above, whatever the cost.
    least = min((choice.errors, uncovered) for choice, _, uncovered in finals)
    best = [(choice, extras) for choice, extras, uncovered in finals if (choice.errors, uncovered) == least]
    most = max(extras.gain for _, extras in best)
    return min(best, key=lambda final: final[0].cost + final[1].cost(most))[0]


def _partings(tables: list[LabelledTable], namer: Namer) -> list[tuple[Trial, float]]:
    """Best first, each with its cost before its extra rows count. Of rules that find the same, only the cheapest."""
    search = Search(RowLoss(tables), [table.sample for table in tables])
    seeds = [(table, row) for table in tables for row in spread(table.rows, 3)]
    search.explore(_candidates(seeds[:1], namer, plain=True), _MOST_EFFORT)
    for seed, enough in zip(spread(seeds, 2), (_WELL_NAMED, inf)):
        best = search.best
        if best is None or best.errors or best.extras.unlike or best.total + best.extras.cost(0) > enough:
            search.explore(_candidates([seed], namer), _MOST_EFFORT)
    for _ in range(_MOST_JOINED - 1):
        if (best := search.best) and best.errors and (missed := _unpaired(best.rule, tables)):
            more = _candidates([missed[len(missed) // 2]], namer)
            search.explore(more, _MOST_EFFORT)
            search.explore(joined_with(best, more), _MOST_EFFORT)
    own_costs = {trial.rule: trial.cost for trial in search.trials}
    distinct: dict[Hashable, Trial] = {}
    for trial in search.ranked():
        distinct.setdefault(frozenset(map(id, trial.verdicts.values())), trial)
    return [(trial, own_costs[trial.rule]) for trial in distinct.values()]


def _candidates(seeds: list[tuple[LabelledTable, RowPath]], namer: Namer, plain: bool = False) -> list[Candidate]:
    found = (row_rules(namer, table.sample.page, table.sample.scope, table.facts(row), plain) for table, row in seeds)
    return sorted(chain.from_iterable(found), key=itemgetter(0))


def _unpaired(rule: Rule, tables: list[LabelledTable]) -> list[tuple[LabelledTable, RowPath]]:
    assert isinstance(rule, Select | Json)
    pairs = {table: table.pair(table.tried, rule.scopes(table.sample.page, table.sample.scope)) for table in tables}
    return [(table, row) for table in tables for row in table.tried if row not in pairs[table]]


class _Parted:
    """One example, parted into rows."""

    def __init__(self, table: LabelledTable, source: Select | Json) -> None:
        self.table, self.sample = table, table.sample
        scopes = source.scopes(table.sample.page, table.sample.scope)
        pairs = table.pair(table.rows, scopes)
        self.labelled = {row: scopes[pair.number][0] for row, pair in pairs.items()}
        self.listed = dict.fromkeys(scopes[pair.number][1] for pair in pairs.values())
        self.unlabelled = [scope for scope, mention in scopes if mention not in self.listed]

    def samples(self, column: FieldPath) -> Iterator[Sample]:
        yield from filter(None, (sample_of(self.sample.lesson, at, column, row) for row, at in self.labelled.items()))
        yield from rejecting_samples(self.sample, self.unlabelled, column)

    def extras(self, rows: list[Match]) -> Extras:
        """Judge the rows that come out, now that those without the columns have dropped away."""
        sample, others = self.sample, [row for row in rows if row.mention not in self.listed]
        if not self.table.rows:
            return Extras(unlike=0 if sample.optional else len(others))
        models = spread([row for row in rows if row.mention in self.listed], 6)
        menus = foreign_rows([row.mention for row in rows], list(self.listed))
        plausible = [
            row.mention for row in others if not (sample.complete or row.mention in menus or _is_stray(row, models))
        ]
        extras = extras_of(sample.page, list(self.listed), plausible, rows=True)
        extras.unlike += len(others) - len(plausible)
        return extras


def rejecting_samples(sample: Sample, rows: Iterable[RuleScope], column: FieldPath) -> Iterator[Sample]:
    """Unlabelled rows in which a mention was rejected: the column may give anything there but that."""
    rejected = [label.mention for label in sample.lesson.rejected(column)]
    places = set(map(sample.page.view(Outline).place, rejected))
    for row in rows if rejected else ():
        if any(in_row(sample.page, row, mention) for mention in rejected):
            yield replace(sample, scope=row, wanted=[], rejected=places, optional=True)


def _with_columns(
    source: Select | Json, tables: Sequence[LabelledTable], others: Sequence[Start], learn_column: LearnColumn
) -> tuple[Choice, Extras]:
    field, path = tables[0].field, tables[0].path
    parts = [_Parted(table, source) for table in tables]
    elsewhere = [[(page, row) for row, _ in source.scopes(page, start)] for page, start in others[:UNLABELLED_PAGES]]
    unlabelled = [(part.sample.page, row) for part in parts for row in part.unlabelled]
    unlabelled = spread([*unlabelled, *chain.from_iterable(elsewhere)], UNLABELLED_ROWS)
    choices, read = {}, set[Mention]()
    for column in field.columns:
        samples = _elsewhere([sample for part in parts for sample in part.samples((*path, column.name))], read)
        choice = choices[column.name] = learn_column(column, (*path, column.name), samples, unlabelled)
        found = {one for trial in choice.rivals[:1] for verdict in trial.verdicts.values() for one in verdict.found}
        choice.cost += costs.ANOTHER_RULE * bool(found and found <= read)
        read |= found
    rule = Rows(source, {name: choice.rules for name, choice in choices.items()})
    rule, extras = _with_needs(rule if tables[0].marked else _narrowed(rule, parts, others), parts)
    cost = _COLUMNS_SHARE * sum(choice.cost for choice in choices.values()) / len(choices)
    cost += costs.EMPTY_ELSEWHERE * max(0.0, 1 - 2 * sum(map(bool, elsewhere)) / len(elsewhere)) if elsewhere else 0
    lost = sum(len(part.table.rows) - len(part.labelled) for part in parts) * len(choices)
    return Choice((rule,), cost, lost + sum(choice.errors for choice in choices.values()), columns=choices), extras


def _elsewhere(samples: list[Sample], read: set[Mention]) -> list[Sample]:
    """A column whose examples an earlier column reads too is meant to come from their other places."""

    def other_places(sample: Sample, value: WantedValue) -> WantedValue:
        free = (label for label in value.labels if label.mention not in read and label.mention.span is None)
        return replace(value, labels=[label for label in free if in_row(sample.page, sample.scope, label.mention)])

    values = [value for sample in samples for value in sample.wanted]
    if any(value.place or value.mentions[-1].is_placeless or read.isdisjoint(value.mentions) for value in values):
        return samples
    moved = [replace(sample, wanted=[other_places(sample, value) for value in sample.wanted]) for sample in samples]
    return moved if all(value.labels for sample in moved for value in sample.wanted) else samples


def _narrowed(rule: Rows, parts: list[_Parted], others: Sequence[Start]) -> Rows:
    """Without menus, totals and the rows that the examples pass over, if marks tell them apart."""
    starts = [*((part.sample.page, part.sample.scope) for part in parts), *others[:UNLABELLED_PAGES]]
    found = [[row.mention for row in rule.matches(page, scope, parts[0].table.field)] for page, scope in starts]
    listed = [row for part in parts for row in part.listed]
    foreign = dict.fromkeys(row for rows in found for row in foreign_rows(rows, listed))
    rest = [row for rows in found for row in rows if row not in foreign]
    each = without_passed_over(rule.each, [FoundItems(rows, set(part.listed)) for part, rows in zip(parts, found)])
    return Rows(
        each or without(rule.each, rest, list(foreign), any_mark=True, on_unwanted=True) or rule.each, rule.cells
    )


def _with_needs(rule: Rows, parts: list[_Parted]) -> tuple[Rows, Extras]:
    """Require a column, or one of several, that every labelled row has, if that rids the table of other rows."""
    field = parts[0].table.field
    found = [rule.matches(part.sample.page, part.sample.scope, field) for part in parts]
    filled = [
        (row.mention in part.listed, {name for name, cell in (row.cells or {}).items() if cell})
        for part, rows in zip(parts, found)
        for row in rows
    ]
    lacking = [name for name in rule.cells if all(listed or name not in names for listed, names in filled)]
    judged = []
    own = tuple(name for name, rules in rule.cells.items() if not is_inherited(rules) and name in rule.needed)
    least = own if len(own) < len(rule.needed) else ()
    for needs in dict.fromkeys([least, *((name,) for name in own), tuple(name for name in own if name in lacking)]):
        dropped = {listed for listed, names in filled if needs and names.isdisjoint(needs)}
        if needs == least or dropped == {False}:
            extras = Extras()
            for part, rows in zip(parts, found):
                extras.add(part.extras([row for row in rows if not needs or any(map((row.cells or {}).get, needs))]))
            judged.append((Rows(rule.each, rule.cells, needs), extras))
    return min(judged, key=lambda pair: pair[1].cost(judged[0][1].gain))


def _is_stray(row: Match, models: list[Match]) -> bool:
    """A row that stands apart from the listed ones: in another kind of table, or nameless and with unlike values."""
    node = row.mention.node
    if _is_of_another_table(row, models):
        return True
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


def _is_of_another_table(row: Match, models: list[Match]) -> bool:
    """Whether it stands under other headers, and lacks a column that all the listed rows have."""
    lacks = any(
        not found and all((one.cells or {})[name] for one in models) for name, found in (row.cells or {}).items()
    )
    if not (lacks and models and isinstance(row.mention.node, Element) and isinstance(models[0].mention.node, Element)):
        return False
    return table_headers(row.mention.node) not in ([], table_headers(models[0].mention.node))
