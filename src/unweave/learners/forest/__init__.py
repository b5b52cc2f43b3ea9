"""The learner of distant supervision: a random forest for each predicate."""

from collections.abc import Iterator, Sequence
from statistics import mode

from msgspec.structs import replace

from unweave.errors import LearningError
from unweave.extras import require
from unweave.features.mentions import describe, gate_of
from unweave.labels import FieldPath, Label, Learned, Lesson
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.targets import Target, targets
from unweave.values.recognizers import TEXT, kind_of
from unweave.wrapper.field import Field
from unweave.wrapper.forest import Forest
from unweave.wrapper.rows import Rows

THRESHOLD = 0.2  # a single value has also had to beat all others on its page
LIST_THRESHOLD = 0.4
_UNLABELLED = -0.3


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page] = ()) -> Learned:
    """Without negative labels, every text that is not labelled is taken for a weak one."""
    require("sklearn", "knowledge", "The forest method")
    if not field.columns:
        return Learned((_forest(field, (field.name,), lessons),))
    from unweave.learners import selector

    positive = [Lesson(lesson.page, [label for label in lesson.labels if label.weight > 0]) for lesson in lessons]
    found = selector.learn_field(field, positive, pages).rules
    if any(column.columns for column in field.columns):
        raise LearningError(
            f"The forest method cannot learn rows inside rows, as {field.name} has. Use another method."
        )
    cells = {column.name: (_forest(column, (field.name, column.name), lessons),) for column in field.columns}
    return Learned(tuple(replace(rule, cells=cells) for rule in found if isinstance(rule, Rows)))


def _forest(field: Field, path: FieldPath, lessons: Sequence[Lesson]) -> Forest:
    from unweave.learners.forest.training import Instance, train

    labels = [[label for label in lesson.labels if label.field == path] for lesson in lessons]
    kind = field.about.get("kind") or _kind_of(labels)
    pairs = [list(_paired(lesson, own, kind, field.many or len(path) > 1)) for lesson, own in zip(lessons, labels)]
    gates = {gate_of(target) for found in pairs for target, label in found if label.weight > 0}
    if not gates:
        raise LearningError(
            f"No value of {field.name} is a text of its own on the pages, so there is nothing to train on."
        )
    subjects: dict[object, int] = {}
    instances = [
        Instance(
            describe(lesson.page, target), label.weight, subjects.setdefault((n, label.row), len(subjects)), label.fact
        )
        for n, (lesson, found) in enumerate(zip(lessons, pairs))
        for target, label in found
        if gate_of(target) in gates
    ]
    features, trees = train(instances)
    forest = Forest(tuple(sorted(gates)), features, trees, kind, LIST_THRESHOLD if field.many else THRESHOLD)
    return _narrowed(forest, field, lessons) if len(path) == 1 else forest


def _narrowed(forest: Forest, field: Field, lessons: Sequence[Lesson]) -> Forest:
    """Only the gates that the finished forest takes values from stay, which spares describing the other texts."""
    gates = {gate_of(target) for lesson in lessons for target, _ in forest.best(lesson.page, None, field.many)}
    if not gates:
        raise LearningError(f"The forest for {field.name} is sure of no value, even on the pages that it learned from.")
    return replace(forest, gates=tuple(sorted(gates)))


def _kind_of(labels: list[list[Label]]) -> str:
    return mode([kind_of(label.mention.text) for own in labels for label in own if label.weight > 0] or [TEXT])


def _paired(lesson: Lesson, labels: list[Label], kind: str, listed: bool) -> Iterator[tuple[Target, Label]]:
    found = targets(lesson.page, kind)
    by_mention = {target.mention: target for target in found}
    if all(label.mention in by_mention for label in labels) and any(label.weight < 0 for label in labels):
        yield from ((by_mention[label.mention], label) for label in labels)
        return
    range_of = lesson.page.view(Outline).range_of
    by_range = {range_of(label.mention): label for label in labels if label.mention.in_text}
    labelled = {target: by_range[target.range] for target in found if target.range in by_range}
    alike = {target.passage.place for target, label in labelled.items() if listed and label.weight > 0}
    for target in found if labelled else ():
        if target in labelled:
            yield target, labelled[target]
        elif not (target.whole and target.passage.place in alike):  # a list may be labelled only in part
            yield target, Label(target.mention, (), weight=_UNLABELLED)
