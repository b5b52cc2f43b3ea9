"""Yebra: rules that classify nodes by their own features and their neighbours'."""

from collections.abc import Sequence

from unweave.errors import LearningError
from unweave.labels import FieldPath, Learned, Lesson
from unweave.learners.selector.names import Namer
from unweave.learners.selector.samples import Sample, Start, sample_of
from unweave.learners.selector.values import Choice, learn_values
from unweave.learners.yebra.rows import learn_rows
from unweave.learners.yebra.values import NodeSearch
from unweave.page.page import Page
from unweave.values.text import fold
from unweave.wrapper.field import Field

_FRAGILE = 10.0
_RIVALS = 6


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page]) -> Learned:
    labelled = {lesson.page.markup for lesson in lessons}
    unlabelled = [(page, page.root) for page in pages if page.markup not in labelled]
    data = {fold(text) for text in {label.mention.text for lesson in lessons for label in lesson.labels}}

    def learn(field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start]) -> Choice:
        values = [wanted.labels[0].mention.text for sample in samples for wanted in sample.wanted]
        namer = Namer(field.name, values, data, len(lessons) + len(unlabelled) > 1 or len(samples) > 1)
        if field.columns:
            return learn_rows(field, path, samples, others, namer, learn)
        return learn_values(NodeSearch(field, path, namer, others), samples)

    given = (sample_of(lesson, lesson.page.root, (field.name,), ()) for lesson in lessons)
    choice = learn(field, (field.name,), list(filter(None, given)), unlabelled)
    if not choice.rules:
        raise LearningError(
            f"The yebra method finds no rule for {field.name}: it needs each value in a node of the tree, not only "
            "in embedded JSON, and nodes of its own for each row. Check the examples, or try another method."
        )
    rivals = [(tried.rule,) for tried in choice.rivals[1 : 1 + _RIVALS]]
    return Learned(choice.rules, list(rivals), fragile=choice.cost > _FRAGILE)
