"""Learning rows: find their boundaries, then learn each column inside a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from unweave.labels import FieldPath, Label, RowPath
from unweave.learners.selector import costs
from unweave.learners.selector.boundaries import row_sources
from unweave.learners.selector.candidates import anchor_node
from unweave.learners.selector.likeness import Extras, Likeness
from unweave.learners.selector.names import Namer
from unweave.learners.selector.samples import Sample, Start, sample_of, spread
from unweave.learners.selector.values import Choice
from unweave.limits import check_learning_time
from unweave.page.dom import Element, Run, ancestors
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.wrapper.field import Field, Match
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.rows import Rows
from unweave.wrapper.select import Select
from unweave.wrapper.shape import shape_distance

LearnColumn = Callable[[Field, FieldPath, Sequence[Sample], Sequence[Start]], Choice]
Scopes = list[tuple[Any, Mention]]

_IN_PART = 0.6
_ROWS_TRIED = 10
_MOST_EFFORT = 200_000  # rows found by all the candidates
_FINALISTS = 3
_MOST_LAYOUTS = 8
_UNLABELLED_ROWS = 24


@dataclass
class Layout:
    """One way to part the examples' pages into rows."""

    source: Select | Json
    cost: float
    scopes: list[Scopes]
    uncovered: float = 0.0
    extras: Extras = field(default_factory=Extras)


class RowLearner:
    def __init__(self, field: Field, path: FieldPath, samples: Sequence[Sample], namer: Namer) -> None:
        self.field, self.path, self.samples, self.namer = field, path, samples, namer
        self.rows = [sample.lesson.rows(path, sample.row) for sample in samples]
        self._lines: dict[Mention, list[Any]] = {}
        self._facts: dict[tuple[Sample, RowPath], list[list[Label]]] = {}

    def learn(self, learn_column: LearnColumn, others: Sequence[Start]) -> Choice:
        layouts = self._layouts()
        if not layouts:
            return Choice()
        fewest = min(layout.uncovered for layout in layouts)
        most = max(layout.extras.gain for layout in layouts if layout.uncovered <= fewest + 0.01)
        layouts.sort(key=lambda layout: layout.cost + costs.MISS * layout.uncovered + layout.extras.cost(most))
        finals: list[tuple[Choice, Extras, float]] = []
        for layout in layouts[:_MOST_LAYOUTS]:
            flawless = [uncovered for choice, _, uncovered in finals if not choice.errors]
            if len(flawless) == _FINALISTS or (flawless and round(layout.uncovered, 1) > min(flawless)):
                continue
            finals.append((*self._complete(layout, learn_column, others), round(layout.uncovered, 1)))
        # A row that holds its own values beats one that borrows them from above, whatever the cost.
        least = min((choice.errors, uncovered) for choice, _, uncovered in finals)
        best = [(choice, extras) for choice, extras, uncovered in finals if (choice.errors, uncovered) == least]
        most = max(extras.gain for _, extras in best)
        return min(best, key=lambda final: final[0].cost + final[1].cost(most))[0]

    def facts(self, sample: Sample, row: RowPath) -> list[list[Label]]:
        if (sample, row) not in self._facts:
            self._facts[sample, row] = spread(sample.lesson.row_facts(self.field, self.path, row), 24)
        return self._facts[sample, row]

    def _layouts(self) -> list[Layout]:
        seeds = [(sample, row) for sample, rows in zip(self.samples, self.rows) for row in spread(rows, 3)]
        sources: dict[Select | Json, float] = {}
        for sample, row in spread(seeds, 3):
            for cost, source in row_sources(self.namer, sample.page, sample.scope, self.facts(sample, row)):
                sources[source] = min(cost, sources.get(source, cost))
        layouts: dict[Any, Layout | None] = {}
        bound, effort, fewest = float("inf"), 0, 1.0
        for source, cost in sorted(sources.items(), key=lambda pair: pair[1]):
            if cost > bound or (fewest < 1 and effort > _MOST_EFFORT * (1 if fewest < 0.05 else 4)):
                break
            check_learning_time()
            scopes = [source.scopes(sample.page, sample.scope) for sample in self.samples]
            effort += sum(map(len, scopes))
            key = tuple(tuple(mention for _, mention in found) for found in scopes)
            if key not in layouts:
                layout = layouts[key] = self._judge(Layout(source, cost, scopes))
                fewest = min(fewest, layout.uncovered if layout else 1.0)
                if layout and layout.uncovered < 0.01:
                    # Where most rows are unlisted, no later rule will give exactly the listed ones.
                    sampled = layout.extras.convincing and layout.extras.alike > layout.extras.listed
                    bound = min(bound, cost + layout.extras.cost(0) + 3.0 - costs.UNLISTED_ITEMS * sampled)
        return [layout for layout in layouts.values() if layout]

    def _judge(self, layout: Layout) -> Layout | None:
        covered = total = 0.0
        for sample, rows, scopes in zip(self.samples, self.rows, layout.scopes):
            tried = spread(rows, _ROWS_TRIED)
            assigned = self._assign(sample, tried, scopes)
            covered += sum(held for _, held in assigned.values())
            total += sum(len(self.facts(sample, row)) for row in tried)
            if not rows and not sample.optional:
                layout.extras.unlike += len(scopes)
            elif rows:
                layout.extras.add(self._extras(sample, len(rows), [m for _, m in scopes], assigned))
        layout.uncovered = 1 - covered / total
        return layout if layout.uncovered < 0.7 else None

    def _extras(
        self, sample: Sample, listed: int, rows: list[Mention], assigned: dict[RowPath, tuple[int, float]]
    ) -> Extras:
        taken = {number for number, _ in assigned.values()}
        others = [mention for number, mention in enumerate(rows) if number not in taken]
        extras = sample.page.view(Likeness).extras([rows[number] for number in sorted(taken)], others, rows=True)
        untried = max(0, listed - max(len(taken), _ROWS_TRIED)) if len(taken) < listed else 0
        alike = max(0.0, extras.alike - untried)
        unlike = max(0.0, extras.unlike - max(0.0, untried - extras.alike))
        return Extras(listed, 0, alike + unlike, 1) if sample.complete else Extras(listed, alike, unlike, 1)

    def _assign(self, sample: Sample, rows: list[RowPath], scopes: Scopes) -> dict[RowPath, tuple[int, float]]:
        """For each labelled row, the scope that holds most of its values, and how many. No scope serves twice."""
        owners: dict[Any, list[int]] = {}
        for number, (scope, mention) in enumerate(scopes):
            members = (
                scope.nodes if isinstance(scope, Run) else [(mention.node, mention.path) if mention.path else scope]
            )
            for member in members:
                owners.setdefault(member, []).append(number)
        assigned: dict[RowPath, tuple[int, float]] = {}
        holders: dict[tuple[Mention, int], dict[int, float]] = {}
        evidence: dict[RowPath, list[dict[int, float]]] = {}
        taken: set[int] = set()
        last = -1
        for row in rows:
            votes: dict[int, float] = {}
            sets = []
            for labels in self.facts(sample, row):
                key = (labels[0].mention, len(labels))
                if key not in holders:
                    holders[key] = self._holders(sample, labels, owners)
                sets.append(holders[key])
            rare = sorted(filter(None, sets), key=len)[:2]
            for number in set().union(*rare[: 1 + (len(rare[-1]) < 50)]) - taken if rare else ():
                votes[number] = sum(held.get(number, 0) for held in sets)
            if votes and not _would_share(votes, sets, assigned, evidence):
                last = min(votes, key=lambda n, last=last, votes=votes: (-votes[n], n < last, n))  # type: ignore[misc]
                taken.add(last)
                assigned[row] = (last, votes[last])
                evidence[row] = sets
        return assigned

    def _holders(self, sample: Sample, labels: list[Label], owners: dict[Any, list[int]]) -> dict[int, float]:
        """The rows that hold a value. Inside a longer text it counts less, if the page also has it whole."""
        in_part = _IN_PART if any(label.mention.span is None and label.mention.in_text for label in labels) else 1.0
        found: dict[int, float] = {}
        for label in sorted(labels, key=lambda label: label.mention.span is None):
            rows = (number for place in self._line(sample, label.mention) for number in owners.get(place, ()))
            found |= dict.fromkeys(rows, in_part if label.mention.span else 1.0)
        return found

    def _line(self, sample: Sample, mention: Mention) -> list[Any]:
        """All that could be a row around this mention."""
        if mention not in self._lines:
            node = anchor_node(sample.page, mention)
            paths = [(mention.node, mention.path[:depth]) for depth in range(2, len(mention.path) + 1)]
            self._lines[mention] = [*paths, *([node, *ancestors(node)] if node is not None else [])]
        return self._lines[mention]

    def _complete(self, layout: Layout, learn_column: LearnColumn, others: Sequence[Start]) -> tuple[Choice, Extras]:
        labelled: list[tuple[Sample, RowPath, Any]] = []
        unlabelled: list[Start] = []
        assignments = [self._assign(*each) for each in zip(self.samples, self.rows, layout.scopes)]
        for sample, scopes, assigned in zip(self.samples, layout.scopes, assignments):
            labelled += [(sample, row, scopes[number][0]) for row, (number, _) in assigned.items()]
            taken = {number for number, _ in assigned.values()}
            unlabelled += [(sample.page, scope) for number, (scope, _) in enumerate(scopes) if number not in taken]
        elsewhere = [[(page, scope) for scope, _ in layout.source.scopes(page, start)] for page, start in others[:6]]
        unlabelled = spread(unlabelled + [start for starts in elsewhere for start in starts], _UNLABELLED_ROWS)
        cells, cost, errors = {}, layout.cost, (sum(map(len, self.rows)) - len(labelled)) * len(self.field.columns)
        cost += costs.EMPTY_ELSEWHERE * max(0.0, 1 - 2 * sum(map(bool, elsewhere)) / len(elsewhere)) if elsewhere else 0
        always = []
        for column in self.field.columns:
            path = (*self.path, column.name)
            samples = [sample_of(sample.lesson, scope, path, row) for sample, row, scope in labelled]
            given = [sample for sample in samples if sample] + self._rejections(layout, path, labelled)
            choice = learn_column(column, path, given, unlabelled)
            cells[column.name] = choice.rules
            cost += 0.7 * choice.cost / len(self.field.columns)
            errors += choice.errors
            if all(
                sample and sample.lesson.speaks_of(path, sample.row) and not _is_absent(sample, path)
                for sample in samples
            ):
                always.append(column.name)
        rule = Rows(layout.source, cells)
        found = [rule.matches(sample.page, sample.scope, self.field) for sample in self.samples]
        judged = [(rule, self._output_extras(found, layout, assignments))]
        for name in always:
            kept = [[row for row in rows if row.cells and row.cells[name]] for rows in found]
            if sum(map(len, kept)) < sum(map(len, found)):
                judged.append((Rows(layout.source, cells, (name,)), self._output_extras(kept, layout, assignments)))
        rule, extras = min(judged, key=lambda pair: pair[1].cost(judged[0][1].gain))
        return Choice((rule,), cost, errors), extras

    def _rejections(self, layout: Layout, path: FieldPath, labelled: list[tuple[Sample, RowPath, Any]]) -> list[Sample]:
        """Unlabelled rows in which a mention was rejected: the column may give anything there but that."""
        found = []
        for sample, scopes in zip(self.samples, layout.scopes):
            rejected = [label.mention for label in sample.lesson.rejected(path)]
            around = {place for mention in rejected for place in self._line(sample, mention)}
            known = {id(scope) for _, _, scope in labelled}
            places = set(map(sample.page.view(Outline).place, rejected))
            for scope, _ in scopes if rejected else ():
                members = scope.nodes if isinstance(scope, Run) else [] if isinstance(scope, tuple) else [scope]
                if id(scope) not in known and not around.isdisjoint(members):
                    found.append(replace(sample, scope=scope, wanted=[], rejected=places, optional=True))
        return found

    def _output_extras(
        self, output: list[list[Match]], layout: Layout, assignments: list[dict[RowPath, tuple[int, float]]]
    ) -> Extras:
        """Judge the rows that come out, now that those without the columns have dropped away."""
        extras = Extras()
        for sample, rows, scopes, assigned, matches in zip(self.samples, self.rows, layout.scopes, assignments, output):
            listed = dict.fromkeys(scopes[number][1] for number, _ in assigned.values())
            models = spread([match for match in matches if match.mention in listed], 6)
            others = [match for match in matches if match.mention not in listed]
            if rows:
                plausible = [match.mention for match in others if not _is_stray(match, models)]
                found = sample.page.view(Likeness).extras(list(listed), plausible, rows=True)
                found.unlike += len(others) - len(plausible)
                extras.add(Extras(found.listed, 0, len(others), 1) if sample.complete else found)
            elif not sample.optional:
                extras.unlike += len(others)
        return extras


def _would_share(
    votes: dict[int, float],
    sets: list[dict[int, float]],
    assigned: dict[RowPath, tuple[int, float]],
    evidence: dict[RowPath, list[dict[int, float]]],
) -> bool:
    """Whether this row's best scope and the last one's each hold both rows: they are boxes around the table."""
    if not assigned:
        return False
    row = next(reversed(assigned))
    best, (last, score) = max(votes, key=votes.__getitem__), assigned[row]
    differ = any(one is not other for one, other in zip(sets, evidence[row]))
    holds_last = sum(held.get(best, 0) for held in evidence[row]) >= score
    return differ and holds_last and sum(held.get(last, 0) for held in sets) >= votes[best]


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


def _is_absent(sample: Sample, path: FieldPath) -> bool:
    return (path, sample.row) in sample.lesson.absent
