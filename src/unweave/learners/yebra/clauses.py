"""From a dataset to readable clauses: run Yebra on a widening catalogue, and tidy the decision list."""

import math
from typing import NamedTuple

import numpy as np

from unweave.learners.yebra import fragility
from unweave.learners.yebra.algorithms import MOST_RULES, Classifier, Flags, yebra
from unweave.learners.yebra.splits import Split
from unweave.learners.yebra.vectors import Dataset, FeatureColumn
from unweave.wrapper.conditions import Clause, Condition

_MOST_TESTS = 12  # a longer rule only lists its examples
_GUARD = 1.3
_IMPERFECT = 2.0
_NEGATION = 0.5
_FURTHER_TEST = 0.35


class _Test(NamedTuple):
    column: FeatureColumn
    threshold: float
    met: bool

    def results(self) -> Flags:
        return np.asarray((self.column.values > self.threshold) == self.met, np.bool_)

    def condition(self) -> Condition:
        plain = self.column.condition
        if self.column.is_numeric:
            plain = Condition(plain.feature, "above", round(self.threshold, 9), plain.of)
        return plain if self.met else plain.negated()


_List = list[tuple[list[_Test], bool]]


class Fit(NamedTuple):
    clauses: tuple[Clause, ...]
    cost: float


def fit(dataset: Dataset, budget: float, bare: float = 0.0) -> Fit | None:
    """The first perfect rule as the catalogue widens, or else the one with fewest errors.

    No test costs more than `budget`. `bare` is the cost of a rule that tests nothing but a tag.
    """
    if not dataset.classes.any():
        return None
    best: Classifier | None = None
    for ceiling in fragility.CEILINGS:
        found = yebra(dataset, min(ceiling, budget))
        if best is None or found.errors < best.errors:
            best = found
        if not best.errors or ceiling >= budget or len(found.rules) == MOST_RULES or dataset.exhausted:
            break
    assert best is not None
    decisions = _folded([(_tests(best, rule.tests), rule.verdict == 0) for rule in best.rules])
    if not decisions:
        return None
    decisions = _guarded(_pruned(decisions, dataset.classes), dataset)
    tests = [test for tests, _ in decisions for test in tests]
    if len(tests) > _MOST_TESTS:
        return None
    costs = [test.column.cost + _NEGATION * (not test.met) for test in tests]
    if all(test.column is dataset.holder() for test in tests):
        costs.append(bare)
    costs.sort(reverse=True)
    cost = costs[0] + _FURTHER_TEST * sum(costs[1:]) + len(decisions) - 1
    clauses = tuple(Clause(tuple(test.condition() for test in tests), take) for tests, take in decisions)
    errors = _errors(decisions, dataset.classes)
    return Fit(clauses, cost + _IMPERFECT * math.log2(1 + errors))


def _tests(classifier: Classifier, path: tuple[tuple[Split, int], ...]) -> list[_Test]:
    return [
        _Test(classifier.columns[split.column], 0.5 if split.threshold is None else split.threshold, bool(branch))
        for split, branch in path
    ]


def _folded(decisions: _List) -> _List:
    """The same list with "not if A; else if B" said as "if not A and B", and no refusals at its end."""
    folded: _List = []
    required: list[_Test] = []
    for tests, take in decisions:
        if not take and len(tests) == 1:
            required.append(tests[0]._replace(met=not tests[0].met))
        else:
            folded.append(([*required, *tests] if take else tests, take))
    while folded and not folded[-1][1]:
        folded.pop()
    return folded


def _pruned(decisions: _List, classes: Flags) -> _List:
    """Without the tests that early, small training sets called for and the whole dataset does not need."""
    errors = _errors(decisions, classes)
    for number, (tests, take) in enumerate(decisions):
        for test in sorted(tests, key=lambda test: -test.column.cost):
            shorter = [*decisions]
            shorter[number] = ([kept for kept in decisions[number][0] if kept is not test], take)
            if _errors(shorter, classes) <= errors:
                decisions = shorter
    for decision in reversed(decisions):
        shorter = [kept for kept in decisions if kept is not decision]
        if shorter and _errors(shorter, classes) <= errors:
            decisions = shorter
    return [(sorted(tests, key=lambda test: test.column.cost), take) for tests, take in decisions]


def _guarded(decisions: _List, dataset: Dataset) -> _List:
    """Other pages hold nodes that no example has shown, so a rule that tests no name gets the positives' own."""
    if len(decisions) > 1:
        return decisions
    tests, _ = decisions[0]
    is_named = any(test.met and test.column.cost <= _GUARD for test in tests)
    guard = dataset.holder() or (None if is_named else dataset.guard(_GUARD))
    if guard is None or any(test.column is guard for test in tests):
        return decisions
    return [([_Test(guard, 0.5, True), *tests], True)]


def _errors(decisions: _List, classes: Flags) -> int:
    taken = np.zeros(len(classes), bool)
    for tests, take in reversed(decisions):
        taken[np.all([np.ones(len(classes), bool), *(test.results() for test in tests)], axis=0)] = take
    return int((taken != classes).sum())
