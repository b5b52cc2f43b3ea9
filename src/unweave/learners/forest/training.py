"""Training one predicate's forest, after two rounds in which each half of the pages reweights the other."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import RandomForestClassifier

from unweave.wrapper.forest import Tree

TREES = 30
ROUNDS = 2
_DEEPEST = 14
_WEAK = 0.9  # a negative that weighs less is not sure


@dataclass(slots=True)
class Instance:
    features: frozenset[str]
    weight: float
    """Negative for a negative example."""
    subject: int
    """The number of its page, or of its row."""
    fact: Hashable = None


def train(instances: Sequence[Instance]) -> tuple[tuple[str, ...], tuple[Tree, ...]]:
    """The features that the trees test, and the trees."""
    names = _frequent_features(instances)
    matrix = _matrix(instances, names)
    weights = given = np.array([instance.weight for instance in instances])
    for _ in range(ROUNDS):
        chances = _held_out_chances(matrix, weights, instances)
        weights = given if chances is None else reweighted(instances, chances)
    estimators = [estimator.tree_ for estimator in _fit(matrix, weights).estimators_]
    used = sorted({int(test) for tree in estimators for test in tree.feature if test >= 0})
    renumbered = {old: new for new, old in enumerate(used)}
    return tuple(names[old] for old in used), tuple(_as_arrays(tree, renumbered) for tree in estimators)


def _frequent_features(instances: Sequence[Instance]) -> list[str]:
    """Those of positives on several pages, and those that are common among negatives."""
    positive = Counter(name for name, _ in {(n, i.subject) for i in instances if i.weight > 0 for n in i.features})
    overall = Counter(name for name, _ in {(n, i.subject) for i in instances for n in i.features})
    subjects = len({instance.subject for instance in instances})
    least = min(max(2, subjects // 10), max(positive.values()))
    return sorted(name for name, count in overall.items() if positive[name] >= least or count >= max(0.8 * subjects, 2))


def _matrix(instances: Sequence[Instance], names: list[str]) -> Any:
    numbers = {name: number for number, name in enumerate(names)}
    rows = [sorted(numbers[name] for name in instance.features if name in numbers) for instance in instances]
    columns = np.array([number for row in rows for number in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_matrix((np.ones(len(columns), dtype=np.float32), columns, starts), shape=(len(rows), len(names)))


def _fit(matrix: Any, weights: Any) -> Any:
    kept = np.flatnonzero(weights)
    # Without bootstrapping, every tree sees each of the few positives; the choice of features varies the trees.
    forest = RandomForestClassifier(TREES, max_depth=_DEEPEST, max_features=0.2, bootstrap=False, random_state=0)
    return forest.fit(matrix[kept], weights[kept] > 0, sample_weight=abs(weights[kept]))


def _held_out_chances(matrix: Any, weights: Any, instances: Sequence[Instance]) -> Any:
    """Each instance's chance by the model of the other half; None if a half has nothing to learn from."""
    taught = sorted({instance.subject for instance in instances if instance.weight > 0})
    side_of = {subject: rank % 2 for rank, subject in enumerate(taught)}
    sides = np.array([side_of.get(instance.subject, instance.subject % 2) for instance in instances])
    chances = np.zeros(len(instances))
    for side in (0, 1):
        own, other = np.flatnonzero(sides == side), np.flatnonzero(sides != side)
        if not len(own) or not (weights[other] > 0).any() or not (weights[other] < 0).any():
            return None
        chances[own] = _fit(matrix[other], weights[other]).predict_proba(matrix[own])[:, 1]
    return chances


def reweighted(instances: Sequence[Instance], chances: Sequence[float]) -> Any:
    """A fact's weight moves to its likely mentions. An unsure negative that the other half takes for true drops out."""
    weights = np.array([instance.weight for instance in instances])
    facts = defaultdict(list)
    for number, instance in enumerate(instances):
        if instance.weight > 0:
            facts[instance.subject, instance.fact].append(number)
        elif instance.weight > -_WEAK and chances[number] > 0.5:
            weights[number] = 0.0
    for mentions in facts.values():
        shares = np.array([chances[number] for number in mentions])
        shares = shares * (shares > 0.5) if (shares > 0.5).any() else shares
        if shares.sum():
            weights[mentions] = weights[mentions].sum() * shares / shares.sum()
    return weights


def _as_arrays(tree: Any, renumbered: dict[int, int]) -> Tree:
    """scikit-learn builds depth first, so the branch for an absent feature is always the next node."""
    tests = tuple(renumbered.get(int(test), -1) for test in tree.feature)
    chances = (round(float(value[0][-1]), 3) if test < 0 else 0.0 for test, value in zip(tests, tree.value))
    return Tree(tests, tuple(max(int(node), 0) for node in tree.children_right), tuple(chances))
