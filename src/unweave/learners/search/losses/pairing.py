"""Pairing the labelled rows of one example with the rows that a rule finds there."""

from collections.abc import Container, Hashable
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from unweave.labels import FieldPath, Label, RowPath
from unweave.learners.search.samples import Sample
from unweave.page.dom import Element, Run, Text, ancestors, first_node
from unweave.page.mention import JsonRow, Mention, RuleScope
from unweave.page.outline import anchor_node
from unweave.page.rows.inherited import cells_headed_by, crossing
from unweave.sampling import spread
from unweave.values.text import tidy
from unweave.wrapper.field import Field

Scopes = list[tuple[RuleScope, Mention]]
Holders = dict[int, float]
"""The numbers of the found rows that hold a value, and how well."""

_IN_PART = 0.6
_FACTS_A_ROW = 24
_RARE = 50
_ROWS_TRIED = 10
_MARKED_ROWS_TRIED = 240


class PairedRow(NamedTuple):
    number: int
    held: float
    """How many of the labelled row's values the found row holds."""
    holders: list[Holders]


class LabelledTable:
    """One example's rows. The `inherited` columns stand outside them, and say nothing of where they are."""

    def __init__(self, field: Field, path: FieldPath, sample: Sample, inherited: Container[str] = ()) -> None:
        self.field, self.path, self.sample = field, path, sample
        self._own = replace(field, columns=tuple(one for one in field.columns if one.name not in inherited))
        self.rows = sample.lesson.rows(path, sample.row)
        self.marked = bool(self.rows and sample.lesson.facts(path, self.rows[0]))
        """The teacher has said where each row is, and not only what it holds."""
        self.tried = spread(self.rows, _MARKED_ROWS_TRIED if self.marked else _ROWS_TRIED)
        self._facts: dict[RowPath, list[list[Label]]] = {}
        self._weights: dict[Hashable, dict[Any, float]] = {}
        self._surroundings: dict[Mention, list[Any]] = {}

    def facts(self, row: RowPath) -> list[list[Label]]:
        if row not in self._facts:
            lesson = self.sample.lesson
            if self.marked:
                facts = _ends(lesson.facts(self.path, row))
            else:  # a row that was clicked may have only an inherited column
                facts = lesson.row_facts(self._own, self.path, row) or lesson.row_facts(self.field, self.path, row)
            spelt = [labels for labels in facts if not any(label.mention.is_placeless for label in labels)]
            self._facts[row] = spread(spelt or facts, _FACTS_A_ROW)
        return self._facts[row]

    def surroundings(self, mention: Mention) -> list[Any]:
        """All that could be a row around this mention, or a member of one."""
        if mention not in self._surroundings:
            node = anchor_node(self.sample.page, mention)
            paths = [(mention.node, mention.path[:depth]) for depth in range(2, len(mention.path) + 1)]
            self._surroundings[mention] = [*paths, *([node, *ancestors(node)] if node is not None else [])]
            self._surroundings[mention] += cells_headed_by(self.sample.page, node) if node and self._is_crossed else ()
        return self._surroundings[mention]

    @cached_property
    def _is_crossed(self) -> bool:
        """Whether a row is one cell, with the headers of its column and its row."""
        page, facts = self.sample.page, self.facts(self.rows[0])
        nodes = (anchor_node(page, label.mention) for labels in facts for label in labels[:_RARE])
        return len(facts) > 2 and not self.marked and crossing(page, list(filter(None, nodes))) is not None

    def pair(self, rows: list[RowPath], scopes: Scopes) -> dict[RowPath, PairedRow]:
        """For each labelled row, the found row that holds most of its values. No found row serves twice."""
        owners: dict[Any, list[int]] = {}
        for number, (scope, _) in enumerate(scopes):
            for member in members_of(scope):
                owners.setdefault(member, []).append(number)
        known: dict[Any, Holders] = {}
        pairs: dict[RowPath, PairedRow] = {}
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
        key = (labels[0].mention, labels[-1].mention, len(labels))  # many rows may share one common value
        if key not in known:
            if key not in self._weights:
                self._weights[key] = self._weights_around(labels)
            weights = self._weights[key]
            held = sorted(
                (weights[place], number) for place in weights.keys() & owners.keys() for number in owners[place]
            )
            known[key] = {number: weight for weight, number in held}
        return known[key]

    def _weights_around(self, labels: list[Label]) -> dict[Any, float]:
        """How well each place holds a value. Inside a longer text it counts less, if the page also has it whole."""
        mentions = sorted((label.mention for label in labels), key=lambda mention: mention.span is None)
        in_part = _IN_PART if any(mention.span is None and mention.in_text for mention in mentions) else 1.0
        return {place: in_part if one.span else 1.0 for one in mentions for place in self.surroundings(one)}


def members_of(row: RuleScope) -> tuple[Hashable, ...]:
    """As `LabelledTable.surroundings` names them."""
    return ((row.at.node, row.at.path),) if isinstance(row, JsonRow) else row.nodes if isinstance(row, Run) else (row,)


def _ends(marks: list[list[Label]]) -> list[list[Label]]:
    """A marked row is found if its first and its last part are."""
    row = marks[0][0].mention.node
    assert row is not None
    parts = (
        [node for node in row if type(node) in (Element, Text) and tidy(node.text)] if isinstance(row, Run) else [row]
    )
    ends = spread(parts or [first_node(row)], 2)
    return [[Label(Mention("", node if isinstance(node, Element) else Run([node])), ())] for node in ends]


def _held(holders: list[Holders], number: int) -> float:
    return sum(found.get(number, 0) for found in holders)


def _best_pair(holders: list[Holders], taken: set[int], after: int) -> PairedRow | None:
    """The rarest values name the candidates. Of equals, the next in page order wins."""
    rarest = sorted(filter(None, holders), key=len)[:2]
    numbers = {number for rank, found in enumerate(rarest) if not rank or len(found) < _RARE for number in found}
    best = min(numbers - taken, key=lambda number: (-_held(holders, number), number < after, number), default=None)
    return None if best is None else PairedRow(best, _held(holders, best), holders)


def _are_boxes(one: PairedRow, other: PairedRow) -> bool:
    """Whether two found rows each hold both of two different labelled rows, as boxes around the whole table do."""
    differ = any(mine is not theirs for mine, theirs in zip(one.holders, other.holders))
    return differ and _held(other.holders, one.number) >= other.held and _held(one.holders, other.number) >= one.held
