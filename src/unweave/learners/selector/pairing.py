"""Pairing the labelled rows of one example with the rows that a rule finds there."""

from typing import Any, NamedTuple

from unweave.labels import FieldPath, Label, RowPath
from unweave.learners.selector.samples import Sample
from unweave.page.dom import Run, ancestors
from unweave.page.mention import Mention
from unweave.page.outline import anchor_node
from unweave.sampling import spread
from unweave.wrapper.field import Field

Scopes = list[tuple[Any, Mention]]
Holders = dict[int, float]
"""The numbers of the found rows that hold a value, and how well."""

_IN_PART = 0.6
_FACTS_A_ROW = 24
_RARE = 50


class Pair(NamedTuple):
    number: int
    held: float
    """How many of the labelled row's values the found row holds."""
    holders: list[Holders]


class LabelledTable:
    def __init__(self, field: Field, path: FieldPath, sample: Sample) -> None:
        self.field, self.path, self.sample = field, path, sample
        self.rows = sample.lesson.rows(path, sample.row)
        self._facts: dict[RowPath, list[list[Label]]] = {}
        self._surroundings: dict[Mention, list[Any]] = {}

    def facts(self, row: RowPath) -> list[list[Label]]:
        if row not in self._facts:
            self._facts[row] = spread(self.sample.lesson.row_facts(self.field, self.path, row), _FACTS_A_ROW)
        return self._facts[row]

    def surroundings(self, mention: Mention) -> list[Any]:
        """All that could be a row around this mention, or a member of one."""
        if mention not in self._surroundings:
            node = anchor_node(self.sample.page, mention)
            paths = [(mention.node, mention.path[:depth]) for depth in range(2, len(mention.path) + 1)]
            self._surroundings[mention] = [*paths, *([node, *ancestors(node)] if node is not None else [])]
        return self._surroundings[mention]

    def pair(self, rows: list[RowPath], scopes: Scopes) -> dict[RowPath, Pair]:
        """For each labelled row, the found row that holds most of its values. No found row serves twice."""
        owners: dict[Any, list[int]] = {}
        for number, (scope, mention) in enumerate(scopes):
            for member in members_of(scope, mention):
                owners.setdefault(member, []).append(number)
        known: dict[Any, Holders] = {}
        pairs: dict[RowPath, Pair] = {}
        taken: set[int] = set()
        last = None
        for row in rows:
            holders = [self._holders(labels, owners, known) for labels in self.facts(row)]
            best = _best_pair(holders, taken, last.number if last else -1)
            if best and not (last and _are_boxes(best, last)):
                pairs[row] = last = best
                taken.add(best.number)
        return pairs

    def _holders(self, labels: list[Label], owners: dict[Any, list[int]], known: dict[Any, Holders]) -> Holders:
        """Inside a longer text a value counts less, if the page also has it whole."""
        key = (labels[0].mention, labels[-1].mention, len(labels))  # many rows may share one common value
        if key not in known:
            mentions = sorted((label.mention for label in labels), key=lambda mention: mention.span is None)
            in_part = _IN_PART if any(mention.span is None and mention.in_text for mention in mentions) else 1.0
            known[key] = {
                number: in_part if mention.span else 1.0
                for mention in mentions
                for place in self.surroundings(mention)
                for number in owners.get(place, ())
            }
        return known[key]


def members_of(scope: Any, mention: Mention) -> tuple[Any, ...]:
    return scope.nodes if isinstance(scope, Run) else ((mention.node, mention.path),) if mention.path else (scope,)


def _held(holders: list[Holders], number: int) -> float:
    return sum(found.get(number, 0) for found in holders)


def _best_pair(holders: list[Holders], taken: set[int], after: int) -> Pair | None:
    """The rarest values name the candidates. Of equals, the next in page order wins."""
    rarest = sorted(filter(None, holders), key=len)[:2]
    numbers = {number for rank, found in enumerate(rarest) if not rank or len(found) < _RARE for number in found}
    best = min(numbers - taken, key=lambda number: (-_held(holders, number), number < after, number), default=None)
    return None if best is None else Pair(best, _held(holders, best), holders)


def _are_boxes(one: Pair, other: Pair) -> bool:
    """Whether two found rows each hold both of two different labelled rows, as boxes around the whole table do."""
    differ = any(mine is not theirs for mine, theirs in zip(one.holders, other.holders))
    return differ and _held(other.holders, one.number) >= other.held and _held(one.holders, other.number) >= one.held
