"""Learning from recognizers, with no typed values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from unweave.api.assemble import assemble, sample_pages
from unweave.api.choosing import Outcome, choose
from unweave.api.converting import add_conversions, declared_types
from unweave.api.methods import check_method
from unweave.errors import InputError, LearningError
from unweave.limits import learning_clock
from unweave.page.page import Page
from unweave.teachers.recognizers import Reading, readings
from unweave.values.custom import Spec, recognizer
from unweave.values.text import shorten
from unweave.wrapper.wrapper import Notice, Wrapper

_CLOSE_RIVAL = 0.5


@learning_clock()
def learn_from_recognizers(
    pages: Iterable[Any],
    recognizers: Mapping[str, Spec],
    method: str = "auto",
    *,
    types: Mapping[str, str] | None = None,
) -> Wrapper:
    """Learn the fields that `recognizers` find, as in `{"price": "money", "sku": "pattern:[A-Z]{2}-[0-9]+"}`.

    Fields that repeat together become the columns of `rows`; a name such as `offers.price` asks for rows outright.
    The wrapper holds ordinary rules, so it also reads the values that a recognizer would miss.
    """
    check_method(method)
    if not isinstance(recognizers, Mapping):
        raise InputError('Give the recognizers as a dict of fields, as in {"price": "money"}.')
    finders = {str(name): recognizer(spec) for name, spec in recognizers.items()}
    sample = list({page.markup: page for page in sample_pages(pages)}.values())
    if not sample:
        raise InputError("There are no pages to learn from. Give a few pages of the site.")
    choices = readings(sample, finders)
    declared = declared_types(types, [ways[0].field for ways in choices])
    fields, notices, rivals, labelled = [], [], {}, set[Page]()
    for ways in choices:
        reading, outcome = _first_consistent(ways, sample, method)
        field, remarks = add_conversions(outcome.field, outcome.lessons, sample, declared)
        fields.append(field)
        notices += [*outcome.notices, *_rival_notices(reading, ways), *remarks]
        rivals[field.name] = outcome.learned.rivals
        labelled.update(lesson.page for lesson in outcome.lessons)
    wrapper = assemble(fields, [page for page in sample if page in labelled], sample)
    wrapper.notices, wrapper.rivals = notices, rivals
    return wrapper


def _first_consistent(ways: Sequence[Reading], pages: Sequence[Page], method: str) -> tuple[Reading, Outcome]:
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


def _rival_notices(chosen: Reading, ways: Sequence[Reading]) -> Iterator[Notice]:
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
