"""The selector learner under noisy labels: the readable rule whose values the labels support most, across pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from unweave.errors import LearningError
from unweave.labels import Learned, Lesson
from unweave.learners.noisy.judge import Sheet
from unweave.learners.noisy.lists import best_list
from unweave.learners.noisy.search import Trial, best_trial
from unweave.page.page import Page
from unweave.wrapper.field import Field, Rule

ENOUGH_SUPPORT = 0.095
_WORTH_A_LIST = 0.02


@dataclass
class Choice:
    field: Field
    """With its rules."""
    support: float
    """The mean weight of the labels on its values, less if it finds few."""


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page] = ()) -> Learned:
    """A label's weight, from 0 to 1, is the evidence for its mention. Any number of labels may be wrong."""
    return Learned(choose(field, lessons, settle_many=False).field.rules)


def choose(field: Field, lessons: Sequence[Lesson], settle_many: bool = True) -> Choice:
    """With `settle_many`, the field becomes a list if the pages show several values, whatever it was."""
    if field.columns:
        raise LearningError(f"{field.name} has rows, which cannot be learned from noisy labels.")
    sheets, one = [Sheet(lesson, field.name) for lesson in lessons], replace(field, many=False)
    single = best_trial(one, sheets)
    support = single.quality * (len(single.found) / len(sheets)) ** 0.4 if single else 0.0
    if single is None or support < ENOUGH_SUPPORT or len(single.found) < min(2, len(sheets)):
        raise LearningError(f"No place on the pages shows {field.name} often enough.")
    if field.many or settle_many:
        listed = best_list(replace(field, many=True), sheets, single)
        if listed and (listed[1] > _WORTH_A_LIST or (field.many and (listed[1] > -_WORTH_A_LIST or not settle_many))):
            return Choice(replace(field, many=True, rules=(listed[0].rule,)), support)
    rules = (single.candidate.rule, *_second_place(one, sheets, single))
    return Choice(replace(field, many=field.many and not settle_many, rules=rules), support)


def _second_place(field: Field, sheets: Sequence[Sheet], first: Trial) -> list[Rule]:
    """A rule for the pages where the first finds nothing, if the labels there are about as good."""
    rest = [sheet for sheet in sheets if sheet not in first.found]
    if sum(any(label.weight >= 0.7 * first.quality for label in sheet.labels) for sheet in rest) < 2:
        return []
    second = best_trial(field, rest)
    convincing = second and len(second.found) >= 2 and second.quality >= 0.7 * first.quality
    return [second.candidate.rule] if second and convincing else []
