"""Learning from examples."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from unweave.api.assemble import assemble, sample_pages
from unweave.api.choosing import choose
from unweave.api.converting import Types, add_conversions, declared_types
from unweave.api.methods import check_method
from unweave.api.models import apply_model
from unweave.errors import InputError, LearningError
from unweave.labels import Lesson
from unweave.limits import learning_clock
from unweave.page.page import Page
from unweave.teachers.examples import Example, fields_of, teach_all
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper


@learning_clock()
def learn(
    examples: Iterable[Example],
    pages: Iterable[Any] = (),
    method: str = "auto",
    *,
    types: Mapping[str, str] | None = None,
    model: Any = None,
) -> Wrapper:
    """Learn a wrapper from examples. `pages` are more of the site, unlabelled.

    `types` asks for conversions, as in `{"price": "money", "offers.date": "date"}`. `model` is a Pydantic model or a
    dataclass that gives the fields' order, shapes and types.
    """
    check_method(method)
    examples = [examples] if isinstance(examples, Example) else list(examples)
    for other in (example for example in examples if not isinstance(example, Example)):
        raise InputError(f"An example is an unweave.Example(page, values), not {type(other).__name__}.")
    fields = fields_of(example.record for example in examples)
    if not fields:
        raise InputError("There is nothing to learn from. Give at least one example with a value.")
    fields, modelled = (fields, {}) if model is None else apply_model(model, fields)
    declared = declared_types({**modelled, **(types or {})}, fields)
    return learn_lessons(fields, teach_all(examples, fields, declared), sample_pages(pages), method, declared)


@learning_clock()
def learn_lessons(
    fields: Sequence[Field],
    lessons: Sequence[Lesson],
    pages: Sequence[Page] = (),
    method: str = "auto",
    types: Types | None = None,
) -> Wrapper:
    """Learn from labels that can be trusted. A rule that misses some gets a serious notice, and most, an error."""
    check_method(method)
    taught = {label.field for lesson in lessons for label in lesson.labels if label.weight > 0}
    for path in (path for field in fields for path, _ in field.leaves() if path not in taught):
        raise LearningError(f"No example has a value for {'.'.join(path)}. Add a page that has one, or drop the field.")
    learned_fields, notices, rivals = [], [], {}
    for field in fields:
        outcome = choose(field, lessons, pages, method)
        converted, remarks = add_conversions(outcome.field, lessons, pages, types or {})
        learned_fields.append(converted)
        rivals[field.name] = outcome.learned.rivals
        notices += outcome.notices + remarks
    wrapper = assemble(learned_fields, [lesson.page for lesson in lessons], pages)
    wrapper.notices, wrapper.rivals = notices, rivals
    return wrapper
