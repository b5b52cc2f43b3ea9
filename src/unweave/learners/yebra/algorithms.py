"""Yebra's three procedures (Reina Quintero, Jiménez and Corchuelo, 2015), on a dataset of nodes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unweave.features import RELATIONS
from unweave.learners.yebra.part import PartRule, learn_part, predict
from unweave.learners.yebra.splits import Floats, Integers, Vectors
from unweave.learners.yebra.vectors import Binding, Dataset, FeatureColumn

Flags = NDArray[np.bool_]

NEIGHBOURS = 3
MOST_EXPANSIONS = 4
MOST_RULES = 10
"""A longer decision list only names its examples."""
# A parent that tells nothing may have a parent or a sibling that does, so some combinations count as relations.
_WAYS: tuple[Binding, ...] = (
    *((relation,) for relation in RELATIONS),
    *(("parent",) * levels for levels in (2, 3, 4)),
    ("parent", "left"),
)


@dataclass
class Classifier:
    """A decision list, with what it was learned from and how it classifies the whole dataset."""

    rules: list[PartRule]
    columns: list[FeatureColumn]
    bindings: list[Binding]
    training: Flags
    taken: Flags
    misclassified: Flags

    @property
    def errors(self) -> int:
        return int(self.misclassified.sum())


def yebra(dataset: Dataset, ceiling: float) -> Classifier:
    """The main procedure: learn from the nodes' own features, then bring in neighbours for as long as that gains."""
    columns = dataset.columns((), ceiling)
    best = learn_rule(dataset, columns, [()], training_set(_vectors(columns, dataset.classes), dataset.classes))
    while best.errors and len(best.bindings) <= MOST_EXPANSIONS:
        expansion = find_expansion(dataset, best, ceiling)
        if expansion is None:
            break
        best = expansion
    return best


def training_set(vectors: Floats, classes: Flags) -> Flags:
    """Every positive, and each one's nearest negatives."""
    chosen, negatives = classes.copy(), np.flatnonzero(~classes)
    scaled = vectors / np.maximum(np.ptp(vectors, axis=0), 1e-9)
    for positive in np.unique(scaled[classes], axis=0):
        distances = np.abs(scaled[negatives] - positive).sum(axis=1)
        chosen[negatives[np.argsort(distances, kind="stable")[:NEIGHBOURS]]] = True
    return chosen


def balance(classes: Flags) -> Floats:
    """How many copies of each vector make the two classes about equally large."""
    counts = np.bincount(classes, minlength=2)
    return np.asarray(np.round(counts.max() / counts[classes.astype(np.intp)]), np.float64)


def learn_rule(dataset: Dataset, columns: list[FeatureColumn], bindings: list[Binding], training: Flags) -> Classifier:
    """Learn, add the misclassified nodes to the training set, and learn again, for as long as they get fewer."""
    columns = sorted(columns, key=lambda column: column.cost)  # of equal tests, PART takes the first
    classes, vectors = dataset.classes, _vectors(columns, dataset.classes)
    sizes: Integers = np.array([0 if column.is_numeric else 2 for column in columns], np.intp)

    def classifier(training: Flags) -> Classifier:
        # Class 0 is the positive one, so that of two equal leaves the rule describes what is wanted.
        table = Vectors(vectors[training], sizes, (~classes[training]).astype(np.intp), 2)
        rules = learn_part(table, balance(classes[training]), least=1, most_rules=MOST_RULES)
        splits = 2 * sum(len(rule.tests) + 1 for rule in rules)
        dataset.effort.left -= (
            splits * (3 + np.count_nonzero(sizes == 0) + table.values.size / 3000) + vectors.size / 30_000
        )
        taken = predict(rules, vectors) == 0
        return Classifier(rules, columns, bindings, training, taken, taken != classes)

    best = classifier(training)
    while (best.misclassified & ~best.training).any() and not dataset.exhausted:
        new = classifier(best.training | best.misclassified)
        if new.errors >= best.errors:
            best.training = new.training | new.misclassified  # an expansion starts from all that has been learned
            break
        best = new
    return best


def find_expansion(dataset: Dataset, rule: Classifier, ceiling: float) -> Classifier | None:
    """The rule with one more neighbour's features that gains most; None if none gains."""
    best, most = None, 0.0
    for binding in dict.fromkeys(source + way for source in rule.bindings for way in _WAYS):
        if dataset.exhausted:
            break
        added = [] if binding in rule.bindings else dataset.columns(binding, ceiling)
        if not any(_tells_apart(column, rule, dataset.classes) for column in added):
            continue
        new = learn_rule(dataset, rule.columns + added, [*rule.bindings, binding], rule.training)
        if not new.errors:
            return new
        if (gained := gain(rule.taken, new.taken, dataset.classes)) > most:
            best, most = new, gained
    return best


def gain(before: Flags, after: Flags, classes: Flags) -> float:
    """FOIL's information gain, from the nodes that each of two rules takes."""
    kept = int((after & classes).sum())
    if not kept:
        return 0.0
    precision_before = max(float((before & classes).sum() / max(before.sum(), 1)), 1 / len(classes))
    return kept * (math.log2(kept / after.sum()) - math.log2(precision_before))


def _tells_apart(column: FeatureColumn, rule: Classifier, classes: Flags) -> bool:
    """A column that is the same for the positives and all the misclassified nodes cannot mend the rule."""
    return bool(np.ptp(column.values[classes | rule.misclassified]))


def _vectors(columns: list[FeatureColumn], classes: Flags) -> Floats:
    return np.column_stack([column.values for column in columns]) if columns else np.empty((len(classes), 0))
