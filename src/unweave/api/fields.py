"""Learning from the names of the fields."""

from collections.abc import Iterable
from typing import Any

from unweave.api.discovery import are_listings
from unweave.errors import InputError, LearningError
from unweave.examples.example import Example, fields_of
from unweave.learning.assemble import sample_pages
from unweave.learning.converting import declared_types
from unweave.learning.lessons import learn_one, wrapper_of
from unweave.learning.named import NamedLearning
from unweave.learning.requests import requested
from unweave.limits import learning_clock
from unweave.page.page import Page
from unweave.teachers.examples import implied_types, teach_all
from unweave.wrapper.wrapper import Notice, Wrapper

__all__ = ["learn_from_fields", "requested"]


@learning_clock()
def learn_from_fields(pages: Iterable[Any], fields: Any, examples: Iterable[Example] = ()) -> Wrapper:
    """A wrapper for these fields, found on the pages by their names and types.

    `fields` is like `{"title": "text", "authors": ["text"], "offers": [{"price": "money"}]}`, or is a list of names,
    a Pydantic model, a dataclass or a JSON Schema. A field that `examples` have is learned from those. One that is not
    found is left out and named in `notices`; it is an error only if none is found.
    """
    wanted, types = requested(fields)
    examples = list(examples)
    sample = list({page.markup: page for page in (*(one.page for one in examples), *sample_pages(pages))}.values())
    if not sample:
        raise InputError("There is no page to look at. Give at least one.")
    given = {field.name: field for field in fields_of(one.record for one in examples)}
    wanted = tuple(({field.name: field for field in wanted} | given).values())
    paths = {".".join(path) for field in wanted for path, _ in field.leaves()}
    declared = declared_types({name: kind for name, kind in types.items() if name in paths}, wanted)
    declared = implied_types(examples, list(given.values())) | declared
    lessons, naming = teach_all(examples, list(given.values()), declared), NamedLearning(sample, declared)
    tried = (
        learn_one(one, lessons, sample, "auto", declared) if one.name in given else naming.learn(one) for one in wanted
    )
    if not (learned := list(filter(None, tried))):
        reasons = "\n".join(f"{notice.field}: {notice.text}." for notice in naming.left_out)
        raise LearningError(f"None of the fields was found on {sample[0].name}.\n{reasons}")
    wrapper = wrapper_of(learned, list(dict.fromkeys(one.page for one in examples) | naming.labelled), sample)
    wrapper.notices += naming.left_out + _hint_at_rows(wrapper, sample)
    return wrapper


def _hint_at_rows(wrapper: Wrapper, pages: list[Page]) -> list[Notice]:
    """On a page of results, plain names find one item's values, and in doubt."""
    is_flat = not any(field.many for field in wrapper.fields)
    if not (is_flat and 2 * len(wrapper.doubts) > len(wrapper.fields) and are_listings(pages)):
        return []
    columns = ", ".join(f"rows.{field.name}" for field in wrapper.fields)
    return [Notice("", f"These pages seem to list several things. For a row of each, ask for {columns}.")]
