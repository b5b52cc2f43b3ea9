"""Nodes as vectors. Each test of a feature, of the node or of a neighbour, is a column."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unweave.features import Feature, Value, catalogue, feature_named, follow
from unweave.learners.search.candidates.names import Namer
from unweave.learners.yebra import fragility
from unweave.learners.yebra.splits import Floats
from unweave.page.dom import Run, Scope, parent_of
from unweave.page.page import Page
from unweave.wrapper.conditions import Condition

Binding = tuple[str, ...]
"""The relations that lead from the classified node to a neighbour; empty for the node itself."""

MOST_EFFORT = 20_000
"""In steps such as seeking one split; a few seconds in all."""
_SHARE_OF_EFFORT = 0.125
_CASES_A_STEP = 60
_TESTS_A_FEATURE = 30
_NEAR_NEGATIVES = 30
_SHARED_WITH_NEIGHBOURS = frozenset({"ancestors", "heading", "depth", "path"})


class Case(NamedTuple):
    page: Page
    node: Scope
    positive: bool
    source: object
    """The page or the row that it is from. What recurs in several is template, not data."""


@dataclass(eq=False)
class FeatureColumn:
    """Holds 1 where its condition is met and 0 elsewhere; for the test "above", the numbers themselves."""

    condition: Condition
    cost: float
    values: Floats

    @property
    def is_numeric(self) -> bool:
        return self.condition.test == "above"


@dataclass
class Effort:
    """The work that is left for one field. It is counted, not timed, so that the same input gives the same rule."""

    left: float = MOST_EFFORT


class Dataset:
    """Columns are made when first asked for, and only for tests that are steady enough."""

    def __init__(self, cases: list[Case], namer: Namer, effort: Effort) -> None:
        self.cases, self._namer, self.effort = cases, namer, effort
        self._reserve = effort.left - MOST_EFFORT * _SHARE_OF_EFFORT
        effort.left -= len(cases) / _CASES_A_STEP
        self.classes = np.array([case.positive for case in cases], bool)
        self._positives = [case for case in cases if case.positive]
        self._sources = len({case.source for case in self._positives})
        self._features = catalogue()
        self._tests: dict[Binding, list[tuple[float, Condition, Feature]]] = {}
        self._columns: dict[Condition, FeatureColumn] = {}
        self._values: dict[tuple[Binding, str], list[Value]] = {}
        self._reached: dict[Binding, list[Scope | None]] = {(): [case.node for case in cases]}

    @property
    def exhausted(self) -> bool:
        """Whether this dataset has had its share of the work. A hopeless one must leave some for its rivals."""
        return self.effort.left <= self._reserve

    def columns(self, binding: Binding, ceiling: float) -> list[FeatureColumn]:
        """The tests of a binding's node that cost no more than `ceiling` and tell some cases from others."""
        if binding not in self._tests:
            self._tests[binding] = list(self._tests_met(binding))
            if not binding:
                self._tests[binding] += self._exclusions()
        columns = [self._column(*test) for test in self._tests[binding] if test[0] <= ceiling]
        return [column for column in columns if column.values.min() < column.values.max()]

    def guard(self, ceiling: float) -> FeatureColumn | None:
        """The steadiest name that every positive has, whether or not a negative lacks it."""
        tests = [test for test in self._tests[()] if test[0] <= ceiling and test[2].group == "name"]
        columns = [self._column(*test) for test in tests if test[2].name != "tag"]
        return min((c for c in columns if c.values[self.classes].all()), key=lambda c: c.cost, default=None)

    def holder(self) -> FeatureColumn | None:
        """For bare texts and lines, which have no tag of their own, the tag that holds every positive."""
        parents = [parent_of(case.node) for case in self._positives if isinstance(case.node, Run)]
        tags = {parent.tag for parent in parents if parent is not None}
        if len(tags) != 1:
            return None
        return self._column(fragility.HOLDER, Condition("tag", "is", tags.pop(), ("parent",)), feature_named("tag"))

    def _tests_met(self, binding: Binding) -> Iterator[tuple[float, Condition, Feature]]:
        """The tests that positives meet. One that only some meet may describe those examples and not the field."""
        reached = [(case, follow(case.node, binding)) for case in self._positives]
        for feature in self._features:
            if binding and feature.name in _SHARED_WITH_NEIGHBOURS:
                continue
            if feature.kind == "number" and feature.group != "position":
                yield fragility.of_threshold(feature, binding), Condition(feature.name, "above", 0, binding), feature
                continue
            holders: dict[Value, list[tuple[Case, Scope | None]]] = defaultdict(list)
            for case, node in reached:
                for value in _each(value_of(case.page, node, feature)):
                    holders[value].append((case, node))
            for value in sorted(holders, key=lambda value: (-len(holders[value]), str(value)))[:_TESTS_A_FEATURE]:
                case, node = holders[value][0]
                if value is None and feature.kind != "word":
                    continue
                shown = feature.read(case.page, node) if feature.key and node is not None else value
                condition = _condition(feature, shown, binding)
                recurs = len({case.source for case, _ in holders[value]}) > 1
                cost = fragility.of_test(condition, feature, self._namer, recurs)
                cost += fragility.of_support(len(holders[value]) / len(reached), recurs or self._sources == 1)
                yield cost, condition, feature

    def _exclusions(self) -> list[tuple[float, Condition, Feature]]:
        """Tests for the names that only negatives have, taken from the negatives that are most like the positives."""
        known = {condition for _, condition, _ in self._tests[()]}
        shared = [self._column(*test).values for test in self._tests[()] if test[0] <= fragility.STEADY]
        likeness = sum(shared, np.zeros(len(self.cases)))
        negatives = np.flatnonzero(~self.classes)
        found: dict[Condition, tuple[float, Condition, Feature]] = {}
        for number in negatives[np.argsort(-likeness[negatives], kind="stable")][:_NEAR_NEGATIVES]:
            case = self.cases[number]
            for feature in (entry for entry in self._features if entry.group in ("name", "context")):
                for value in _each(value_of(case.page, case.node, feature)):
                    if isinstance(value, str) and (condition := _condition(feature, value, ())) not in known:
                        cost = fragility.of_test(condition, feature, self._namer, False) + fragility.EXCLUSION
                        found[condition] = (cost, condition, feature)
        return list(found.values())

    def _column(self, cost: float, condition: Condition, feature: Feature) -> FeatureColumn:
        if condition not in self._columns:
            values = self._feature_values(condition.of, feature)
            if condition.test == "above":
                cells = [value or 0 for value in values]
            else:
                verdicts = {value: condition.accepts(value) for value in set(values)}
                cells = [verdicts[value] for value in values]
            self._columns[condition] = FeatureColumn(condition, cost, np.array(cells, float))
        return self._columns[condition]

    def _feature_values(self, binding: Binding, feature: Feature) -> list[Value]:
        if binding not in self._reached:
            self._reached[binding] = [follow(case.node, binding) for case in self.cases]
        if (binding, feature.name) not in self._values:
            self.effort.left -= len(self.cases) / _CASES_A_STEP
            pairs = zip(self.cases, self._reached[binding])
            self._values[binding, feature.name] = [value_of(case.page, node, feature) for case, node in pairs]
        return self._values[binding, feature.name]


def value_of(page: Page, node: Scope | None, feature: Feature) -> Value:
    if node is None:
        return None
    known: dict[Scope, Value] = page.memo(feature.read)
    if node not in known:
        known[node] = feature.value(page, node)
    return known[node]


def _each(value: Value) -> list[Value]:
    return [*sorted(value)] if isinstance(value, frozenset) else [value]


def _condition(feature: Feature, value: Value, binding: Binding) -> Condition:
    assert not isinstance(value, frozenset)
    return Condition(feature.name, "has" if feature.kind == "words" else "is", value, binding)
