"""Teaching a field that a wrapper already has, so that its records keep their form."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any

from unweave.errors import InputError
from unweave.examples.example import Example, fields_of, items_of
from unweave.wrapper.field import Field, Record
from unweave.wrapper.wrapper import Wrapper


def with_lists_kept(old: Wrapper, examples: Iterable[Example]) -> list[Example]:
    """The examples, with a list for each lone value whose field is one in `old`."""
    copies = list(map(copy, examples))
    for example in copies:
        example.record = _with_lists(old.fields, example.record)
    return copies


def _with_lists(fields: Sequence[Field], record: Mapping[str, Any]) -> Record:
    kept = dict(record)
    for field in (field for field in fields if field.many and field.name in record):
        items = items_of(record[field.name])
        kept[field.name] = [_with_lists(field.columns, item) if isinstance(item, Mapping) else item for item in items]
    return kept


def kept_types(old: Wrapper, examples: Iterable[Example]) -> dict[str, str]:
    """The types that `old` has for the examples' fields, as `learn` takes them."""
    taught = _leaves(fields_of(example.record for example in examples))
    conversions = {name: field.convert for name, field in _leaves(old.fields).items() if name in taught}
    return {name: f"{one.type}:{one.unit}".rstrip(":") for name, one in conversions.items() if one}


def check_columns_kept(old: Wrapper, new: Wrapper) -> None:
    """Rows are learned as a whole, so a column that was not taught again would be lost with its rule."""
    kept = _leaves(new.fields)
    for table in (field for field in old.fields if field.columns):
        if lost := [name for name in _leaves([table]) if name not in kept]:
            raise InputError(
                f"{table.name} is learned as a whole, and would lose {', '.join(lost)}. "
                "Give every column that it should have, or first remove those with `unweave edit --drop`."
            )


def _leaves(fields: Sequence[Field]) -> dict[str, Field]:
    return {".".join(path): leaf for field in fields for path, leaf in field.leaves()}
