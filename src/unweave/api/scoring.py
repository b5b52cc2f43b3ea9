"""Comparing a wrapper's records with true ones, field by field."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from unweave.evaluation.records import Score, compare
from unweave.examples.example import Example, items_of
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper


def score(wrapper: Wrapper, truth: Iterable[Example | tuple[Any, Mapping[str, Any]]]) -> dict[str, Score]:
    """Values are compared as examples are matched. A key that a true record leaves out is not judged.

    A field or a column that the wrapper lacks misses all of its values.
    """
    scores: dict[str, Score] = {}
    for one in truth:
        example = one if isinstance(one, Example) else Example(*one)
        page, wanted = example.page, example.record
        record = wrapper.extract(page)
        for top in (top for top in _with_lacking(wrapper.fields, [wanted]) if top.name in wanted):
            for name, counted in compare(top, wanted[top.name], record.get(top.name)).items():
                counted.mistakes = [page.name] * (counted.f1 < 1)
                scores[name] = scores.get(name, Score()) + counted
    return scores


def _with_lacking(fields: Sequence[Field], records: Sequence[Mapping[str, Any]]) -> tuple[Field, ...]:
    """The fields, and at any depth those for which only the records have values."""
    named = {field.name: field for field in fields}
    for name in dict.fromkeys(name for record in records for name in record if not name.startswith("_")):
        items = [item for record in records for item in items_of(record.get(name))]
        rows = [item for item in items if isinstance(item, Mapping)]
        if items and (name not in named or named[name].columns):
            field = named.get(name, Field(name))
            named[name] = replace(field, columns=_with_lacking(field.columns, rows))
    return tuple(named.values())
