import numpy as np
import pytest

from unweave.learners.yebra.part import learn_part, pessimistic_errors, predict
from unweave.learners.yebra.splits import Subset, Vectors, best_split

NAN = float("nan")


def table(rows, sizes):
    cells = np.array(rows, float)
    return Vectors(cells[:, :-1], np.array(sizes), cells[:, -1].astype(np.intp), int(cells[:, -1].max()) + 1)


def split_of(data):
    return best_split(data, Subset(np.arange(len(data.classes)), np.ones(len(data.classes))), 2)


def test_it_learns_a_concept_of_nominal_and_numeric_columns():
    random = np.random.default_rng(0)
    values = np.column_stack([random.integers(0, 3, 900), random.random(900), random.random(900)])
    classes = np.where(values[:, 0] == 2, 2, values[:, 1] > 0.6)
    rules = learn_part(table(np.column_stack([values, classes])[:600], [3, 0, 0]))
    assert np.mean(predict(rules, values[600:]) == classes[600:]) > 0.98
    assert all(split.column != 2 for rule in rules for split, _ in rule.tests)
    assert rules[-1].tests == ()


def test_gain_ratio_prefers_two_branches_to_many_with_the_same_gain():
    assert split_of(table([[row // 2, row // 6, row // 6] for row in range(12)], [6, 2])).column == 1


def test_a_numeric_column_pays_for_its_cut_points():
    assert split_of(table([[row, row // 6, row // 6] for row in range(12)], [0, 2])).column == 1


def test_a_threshold_lies_between_the_classes():
    assert split_of(table([[value, value > 5] for value in (1, 2, 3, 4, 8, 9, 10, 11)], [0])).threshold == 6


def test_a_split_that_hardly_helps_is_pruned():
    rows = [[0, 0]] * 9 + [[0, 1]] + [[1, 0]] * 7 + [[1, 1]] * 3
    assert [rule.tests for rule in learn_part(table(rows, [2]))] == [()]


def test_a_missing_value_goes_down_both_branches():
    rules = learn_part(table([[0, 0]] * 12 + [[1, 1]] * 4 + [[NAN, 0]] * 4, [2]))
    assert [rule.counts.tolist() for rule in rules] == [[15, 0], [1, 4]]
    assert predict(rules, np.array([[0], [1], [NAN]])).tolist() == [0, 1, 0]


def test_a_weight_counts_as_copies():
    rows = [[0, 0], [1, 1], [1, 0], [2, 1]]
    weighted = learn_part(table(rows, [3]), np.array([5.0, 6, 1, 3]))
    copied = learn_part(table(np.repeat(rows, [5, 6, 1, 3], axis=0), [3]))
    assert [rule.counts.tolist() for rule in weighted] == [rule.counts.tolist() for rule in copied]


def test_the_number_of_rules_can_be_bounded():
    rows = [[row // 10, row // 10] for row in range(80)]
    assert len(learn_part(table(rows, [8]))) == 8
    assert len(learn_part(table(rows, [8]), most_rules=3)) == 3


def test_a_leaf_without_errors_gets_the_exact_binomial_limit():
    rate = pessimistic_errors(np.array([6.0, 0])) / 6
    assert (1 - rate) ** 6 == pytest.approx(0.25)
