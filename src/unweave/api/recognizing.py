"""Learning from recognizers, with no typed values."""

from collections.abc import Iterable, Mapping
from typing import Any

from unweave.errors import InputError
from unweave.learning.assemble import assemble, sample_pages
from unweave.learning.converting import add_conversions, declared_types
from unweave.learning.doubts import doubt_notices, with_doubts
from unweave.learning.recognizers import first_consistent, rival_notices
from unweave.limits import learning_clock
from unweave.methods import check_method
from unweave.page.page import Page
from unweave.teachers.recognizers import readings
from unweave.values.custom import Spec, recognizer
from unweave.wrapper.wrapper import Wrapper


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
        reading, outcome = first_consistent(ways, sample, method)
        field, remarks = add_conversions(outcome.field, outcome.lessons, sample, declared)
        fields.append(with_doubts(field, outcome, sample))
        notices += [*outcome.notices, *rival_notices(reading, ways), *remarks]
        rivals[field.name] = outcome.learned.rivals
        labelled.update(lesson.page for lesson in outcome.lessons)
    wrapper = assemble(fields, [page for page in sample if page in labelled], sample)
    wrapper.notices, wrapper.rivals = notices + doubt_notices(wrapper.fields), rivals
    return wrapper
