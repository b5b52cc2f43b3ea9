"""Yebra: rules that classify nodes by their own features and their neighbours'."""

from collections.abc import Sequence

from unweave.errors import LearningError
from unweave.labels import FieldPath, Learned, Lesson
from unweave.learners.search.candidates.names import Namer
from unweave.learners.search.fields import FieldSearch
from unweave.learners.search.losses.exact import ExactLoss
from unweave.learners.search.samples import Sample, Start
from unweave.learners.search.samples import sample_of as sample_of
from unweave.learners.search.values import Choice
from unweave.learners.yebra.rows import learn_rows
from unweave.learners.yebra.values import NodeSearch
from unweave.page.page import Page
from unweave.values.text import fold as fold
from unweave.wrapper.field import Field

_FRAGILE = 10.0
_RIVALS = 6


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page]) -> Learned:
    choice = FieldSearch(lessons, pages, _learn_values, learn_rows).learn(field)
    if not choice.rules:
        raise LearningError(
            f"The yebra method finds no rule for {field.name}: it needs each value in a node of the tree, not only "
            "in embedded JSON, and nodes of its own for each row. Check the examples, or try another method."
        )
    rivals = [(tried.rule,) for tried in choice.rivals[1 : 1 + _RIVALS]]
    return Learned(choice.rules, list(rivals), fragile=choice.cost > _FRAGILE)


def _learn_values(
    field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start], namer: Namer
) -> Choice:
    return NodeSearch(ExactLoss(field, path, namer, others)).learn(samples)
