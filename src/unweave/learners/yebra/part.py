"""PART: a decision list, each of whose rules is the best leaf of a partly grown, pruned tree."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from unweave.learners.yebra.splits import Floats, Integers, Split, Subset, Vectors, best_split, information

CONFIDENCE = 0.25
_DEVIATIONS = NormalDist().inv_cdf(1 - CONFIDENCE)
_COLLAPSE_SLACK = 0.1
_DEEPEST = 200


class PartRule(NamedTuple):
    tests: tuple[tuple[Split, int], ...]
    """Each is a split and the branch that must be taken."""
    counts: Floats
    """The weight of each class that the rule covered when it was learned."""

    @property
    def verdict(self) -> int:
        return int(self.counts.argmax())

    def coverage(self, values: Floats) -> Floats:
        covered = np.ones(len(values))
        for split, branch in self.tests:
            covered *= split.membership(values[:, split.column], branch)
        return covered


def learn_part(
    table: Vectors, weights: Floats | None = None, least: float = 2, most_rules: float = math.inf
) -> list[PartRule]:
    """The rules in order; the last has no tests. A split needs two branches that weigh `least` or more."""
    count = len(table.classes)
    sample = Subset(np.arange(count), np.ones(count) if weights is None else weights)
    rules: list[PartRule] = []
    while not rules or rules[-1].tests:
        rules.append(_best_leaf(table, sample, least if len(rules) + 1 < most_rules else math.inf, 0))
        sample = sample.scaled(1 - rules[-1].coverage(table.values[sample.rows]))
    return rules


def predict(rules: list[PartRule], values: Floats) -> Integers:
    """Each vector's class. One with a missing value is shared among the rules that it may meet."""
    votes, left = np.zeros((len(values), len(rules[0].counts))), np.ones(len(values))
    for rule in rules:
        taken = left * rule.coverage(values)
        votes += np.outer(taken, rule.counts / max(rule.counts.sum(), 1e-12))
        left -= taken
    return np.asarray(votes.argmax(axis=1), np.intp)


def _best_leaf(table: Vectors, sample: Subset, least: float, depth: int) -> PartRule:
    """Grow a partial tree, and give the path to its largest leaf. No tests means that the tree is a leaf."""
    here = PartRule((), sample.counts(table))
    may_split = np.count_nonzero(here.counts) > 1 and depth < _DEEPEST
    split = best_split(table, sample, least) if may_split else None
    if split is None:
        return here
    values = table.values[sample.rows, split.column]
    parts = {
        int(branch): sample.scaled(split.membership(values, int(branch))) for branch in np.flatnonzero(split.shares)
    }
    grown: dict[int, PartRule] = {}
    for branch in sorted(parts, key=lambda branch: _entropy(parts[branch].counts(table))):
        grown[branch] = _best_leaf(table, parts[branch], least, depth + 1)
        if grown[branch].tests:
            break
    else:
        if (
            pessimistic_errors(here.counts)
            <= sum(pessimistic_errors(leaf.counts) for leaf in grown.values()) + _COLLAPSE_SLACK
        ):
            return here
    largest = max(sorted(grown), key=lambda branch: round(grown[branch].counts.sum(), 6))
    return PartRule(((split, largest), *grown[largest].tests), grown[largest].counts)


def _entropy(counts: Floats) -> float:
    return round(float(information(counts) / max(counts.sum(), 1e-12)), 9)


def pessimistic_errors(counts: Floats) -> float:
    """The upper confidence limit of a leaf's errors."""
    total = float(counts.sum())
    return _upper_limit(total, total - float(counts.max())) if total else 0.0


def _upper_limit(total: float, errors: float) -> float:
    if errors < 1:  # the normal approximation fails here, so go from the exact limit for no error to that for one
        exact: float = total * (1 - CONFIDENCE ** (1 / total))
        return exact + errors * (_upper_limit(total, 1) - exact)
    if errors + 0.5 >= total:
        return max(total, errors)
    rate, square = (errors + 0.5) / total, _DEVIATIONS**2
    spread = _DEVIATIONS * math.sqrt(rate * (1 - rate) / total + square / (4 * total**2))
    return total * (rate + square / (2 * total) + spread) / (1 + square / total)
