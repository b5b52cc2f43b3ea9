"""Learning from examples."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from unweave.api.assemble import assemble, sample_pages
from unweave.api.converting import Types, add_conversions, declared_types
from unweave.api.methods import check_method, learner
from unweave.api.models import apply_model
from unweave.api.verify import verify
from unweave.errors import InputError, LearningError
from unweave.labels import Learned, Lesson
from unweave.page.page import Page
from unweave.teachers.examples import Example, fields_of, teach_all
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Notice, Wrapper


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
        chosen, learned = _learn_field(field, lessons, pages, method)
        rivals[field.name] = learned.rivals
        notices += [Notice(field.name, doubt) for doubt in learned.doubts] + _misses(chosen, lessons)
        converted, remarks = add_conversions(chosen, lessons, pages, types or {})
        learned_fields.append(converted)
        notices += remarks
    wrapper = assemble(learned_fields, [lesson.page for lesson in lessons], pages)
    wrapper.notices, wrapper.rivals = notices, rivals
    return wrapper


def _learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page], method: str) -> tuple[Field, Learned]:
    method = "selector" if method == "auto" else method
    learned = learner(method)(field, lessons, pages)
    return replace(field, rules=learned.rules, about=field.about | {"method": method}), learned


def _misses(field: Field, lessons: Sequence[Lesson]) -> list[Notice]:
    verdict = verify(field, lessons)
    for failed in verdict.failed:
        first = next(miss for path, miss in verdict.misses if path == failed)
        raise LearningError(
            f"The {field.about['method']} method finds no rule for {'.'.join(failed)} that gives most of its examples: "
            f"{first}. Check that the examples mean the same thing on each page, or try another method."
        )
    return [Notice(".".join(path), miss, serious=True) for path, miss in verdict.misses]
