import numpy as np
import pytest

from unweave import Page
from unweave.learners.search.candidates.names import Namer
from unweave.learners.yebra.algorithms import balance, gain, learn_rule, training_set, yebra
from unweave.learners.yebra.fragility import STEADY
from unweave.learners.yebra.vectors import Case, Dataset, Effort
from unweave.page.site import OwnData


def dataset(markup, effort=None):
    """Each `<i>` is a case, and a positive one if it reads "yes"."""
    page = Page(markup)
    cases = [Case(page, node, node.text == "yes", page) for node in page.root.select("i")]
    return Dataset(cases, Namer("field", [], OwnData([]), True), effort or Effort())


NEEDS_A_NEIGHBOUR = '<p><img class="star"><i>yes</i></p><p><img class="dot"><i>no</i></p>' * 3


def test_the_training_set_has_each_positives_three_nearest_negatives():
    vectors = np.arange(20.0)[:, None]
    classes = np.isin(np.arange(20), [0, 19])
    assert np.flatnonzero(training_set(vectors, classes)).tolist() == [0, 1, 2, 3, 16, 17, 18, 19]


def test_balancing_copies_the_smaller_class():
    assert balance(np.array([True, True] + [False] * 6)).tolist() == [3, 3, 1, 1, 1, 1, 1, 1]


def test_gain_is_foils():
    classes = np.arange(16) < 2
    assert gain(np.arange(16) < 16, np.arange(16) < 4, classes) == pytest.approx(2 * (np.log2(2 / 4) - np.log2(2 / 16)))
    assert gain(np.arange(16) < 16, np.arange(16) > 4, classes) == 0


def test_misclassified_nodes_join_the_training_set():
    data = dataset('<i class="red big">yes</i>' * 2 + '<i class="red">no</i>' * 4 + '<i class="big">no</i>')
    rule = learn_rule(data, data.columns((), STEADY), [()], np.arange(7) < 5)
    assert rule.errors == 0
    assert rule.training.tolist() == [True] * 5 + [False, True]


def test_a_perfect_rule_is_not_expanded():
    rule = yebra(dataset('<p class="one"><i class="red">yes</i></p><p><i>no</i></p>' * 3), STEADY)
    assert (rule.errors, rule.bindings) == (0, [()])


def test_a_rule_is_expanded_along_the_relation_that_gains():
    rule = yebra(dataset(NEEDS_A_NEIGHBOUR), STEADY)
    assert (rule.errors, rule.bindings) == (0, [(), ("left",)])


def test_expansions_go_on_until_the_rule_is_perfect():
    rows = [
        f'<p><img class="{left}"><i>{"yes" if (left, right) == ("star", "moon") else "no"}</i><img class="{right}"></p>'
        for left in ("star", "dot")
        for right in ("moon", "sun")
    ]
    rule = yebra(dataset("".join(rows) * 3), STEADY)
    assert (rule.errors, set(rule.bindings)) == (0, {(), ("left",), ("right",)})


def test_nothing_is_expanded_once_the_work_is_spent():
    effort = Effort()
    data = dataset(NEEDS_A_NEIGHBOUR, effort)
    effort.left = 0
    assert yebra(data, STEADY).bindings == [()]
