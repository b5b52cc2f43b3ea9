"""Choosing among the ways in which recognizers can label a field."""

from collections.abc import Iterator, Sequence

from unweave.errors import LearningError
from unweave.learning.method_choice import MethodResult, choose
from unweave.page.page import Page
from unweave.teachers.recognizers import RecognizedField
from unweave.values.text import shorten
from unweave.wrapper.wrapper import Notice

_CLOSE_RIVAL = 0.5


def first_consistent(
    ways: Sequence[RecognizedField], pages: Sequence[Page], method: str
) -> tuple[RecognizedField, MethodResult]:
    """The likeliest reading that some rule reproduces; failing that, the likeliest that one nearly does."""
    near, errors = [], []
    for reading in ways:
        try:
            outcome = choose(reading.field, reading.lessons, pages, method)
        except LearningError as error:
            errors.append(error)
            continue
        # A recognizer is sometimes wrong, so a stray miss is no reason to take a less likely place.
        if 10 * outcome.misses <= outcome.verdict.right.total():
            return reading, outcome
        near.append((reading, outcome))
    if not near:
        raise LearningError(f"What was recognized for {ways[0].field.name} follows no rule. {errors[0]}")
    return near[0]


def rival_notices(chosen: RecognizedField, ways: Sequence[RecognizedField]) -> Iterator[Notice]:
    for slot in chosen.slots:
        others = (
            other for way in ways for other in way.slots if other.field == slot.field and not other.overlaps(slot)
        )
        rival = next((other for other in others if other.merit > slot.merit - _CLOSE_RIVAL), None)
        if rival and (taken := slot.sample) and (left := rival.sample):
            yield Notice(
                f"{chosen.field.name}.{slot.field}" if chosen.field.columns else slot.field,
                f'took "{shorten(taken.text)}" in {taken.describe()}, though "{shorten(left.text)}" in '
                f"{left.describe()} was recognized too. If that is the one, give it as an example",
            )
