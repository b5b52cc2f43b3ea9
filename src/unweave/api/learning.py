"""Learning from examples."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from unweave.api.amending import check_columns_kept, kept_types, with_lists_kept
from unweave.errors import InputError
from unweave.examples.example import Example, fields_of
from unweave.learning.assemble import sample_pages
from unweave.learning.converting import add_conversions, declared_types
from unweave.learning.doubts import doubt_notices, with_unreadable_values
from unweave.learning.lessons import learn_lessons
from unweave.learning.merging import merged_into as merged_into
from unweave.learning.models import apply_model
from unweave.limits import learning_clock
from unweave.methods import check_method
from unweave.page.page import Page
from unweave.teachers.examples import implied_types, teach_all
from unweave.wrapper.field import named_fields
from unweave.wrapper.wrapper import Wrapper


@learning_clock()
def learn(
    examples: Iterable[Example],
    pages: Iterable[Any] = (),
    method: str = "auto",
    *,
    types: Mapping[str, str] | None = None,
    model: Any = None,
    into: Wrapper | None = None,
) -> Wrapper:
    """Learn a wrapper from examples. `pages` are more of the site, unlabelled.

    `types` asks for conversions, as in `{"price": "money", "offers.date": "date"}`. `model` is a Pydantic model or a
    dataclass that gives the fields' order, shapes and types. With `into`, the result also has that wrapper's other
    fields, with their rules as they are, and a field that is taught again keeps its type and stays a list.
    """
    check_method(method)
    examples = [examples] if isinstance(examples, Example) else list(examples)
    for other in (example for example in examples if not isinstance(example, Example)):
        raise InputError(f"An example is an unweave.Example(page, values), not {type(other).__name__}.")
    if into is not None:
        examples = with_lists_kept(into, examples)
    fields = fields_of(example.record for example in examples)
    if not fields:
        raise InputError("There is nothing to learn from. Give at least one example with a value.")
    fields, modelled = (fields, {}) if model is None else apply_model(model, fields)
    kept = {} if into is None else kept_types(into, examples)
    declared = declared_types(kept, fields) | implied_types(examples, fields)
    declared |= declared_types({**modelled, **(types or {})}, fields)
    wrapper = learn_lessons(fields, teach_all(examples, fields, declared), sample_pages(pages), method, declared)
    if into is None:
        return wrapper
    wrapper = merged_into(into, wrapper, [example.page for example in examples])
    check_columns_kept(into, wrapper)
    return wrapper


def with_types(wrapper: Wrapper, pages: Sequence[Page], types: Mapping[str, str]) -> Wrapper:
    """The wrapper with these conversions, fitted to what it reads on the pages."""
    left_out = {notice.field for notice in wrapper.notices} - {name for name, _ in named_fields(wrapper.fields)}
    declared = declared_types({name: kind for name, kind in types.items() if name not in left_out}, wrapper.fields)
    if not declared:
        return wrapper
    converted = [add_conversions(field, (), pages, declared) for field in wrapper.fields]
    typed = Wrapper(
        (with_unreadable_values(field, pages) for field, _ in converted), wrapper.templates, wrapper.about
    ).with_profile_of(pages)
    typed.notices = wrapper.notices + [notice for _, notices in converted for notice in notices]
    typed.notices += [notice for notice in doubt_notices(typed.fields) if notice not in typed.notices]
    typed.rivals = wrapper.rivals
    return typed
