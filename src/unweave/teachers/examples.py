"""The teacher for typed examples: every mention of each value becomes a label."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from unweave.errors import InputError, LearningError
from unweave.labels import FieldPath, Label, Lesson, RowPath
from unweave.page.mention import Mention, mention_at
from unweave.page.responses import as_page
from unweave.page.search import Finder
from unweave.page.text import fold, shorten
from unweave.wrapper.field import Field, Record


class Example:
    """A page and the values that are wanted from it.

    Keys that start with an underscore are not fields. `_complete` names the lists that have no more items than given.
    `_picked` has the record's own shape, with mentions' addresses for values. `_rejected` maps a field's dotted name
    to addresses. `origin` says where the example was written, for messages.
    """

    def __init__(self, page: Any, record: Mapping[str, Any], origin: str = "") -> None:
        if not isinstance(record, Mapping):
            raise InputError(f"An example's values are a dict of fields, not {type(record).__name__}.")
        self.page = as_page(page)
        self.origin = origin
        self.record: Record = {str(name): value for name, value in record.items() if not str(name).startswith("_")}
        complete = record.get("_complete") or []
        self.complete = [complete] if isinstance(complete, str) else complete
        self.picked = record.get("_picked") or {}
        self.rejected = record.get("_rejected") or {}
        if not _is_texts(self.complete):
            raise InputError(self.explain("_complete must be a list of field names."))
        if not isinstance(self.rejected, dict) or not all(map(_is_texts, self.rejected.values())):
            raise InputError(self.explain("_rejected must map each field's name to a list of addresses."))

    def explain(self, problem: str) -> str:
        return f"{self.origin}: {problem}" if self.origin else problem[0].upper() + problem[1:]

    def __repr__(self) -> str:
        return f"Example({self.page!r}, {self.record!r})"


def _is_texts(value: Any) -> bool:
    return isinstance(value, (list, tuple)) and all(isinstance(item, str) for item in value)


def items_of(value: Any) -> list[Any]:
    """A field's values, whether it has one, several or none."""
    return [item for item in (value if isinstance(value, (list, tuple)) else [value]) if not _is_blank(item)]


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not fold(value))


def fields_of(records: Iterable[Mapping[str, Any]], path: FieldPath = ()) -> tuple[Field, ...]:
    """The fields that the records show, in their order, without rules."""
    values: dict[str, list[Any]] = {}
    for record in records:
        for name, value in record.items():
            values.setdefault(name, []).append(value)
    return tuple(_field(name, given, (*path, name)) for name, given in values.items())


def _field(name: str, given: list[Any], path: FieldPath) -> Field:
    items = [item for value in given for item in items_of(value)]
    rows = [item for item in items if isinstance(item, Mapping)]
    if any(isinstance(value, Mapping) for value in given) or any(isinstance(item, (list, tuple)) for item in items):
        raise InputError(
            f"The field {'.'.join(path)} must be a value, a list of values or a list of rows. "
            'Write rows as [{"column": "value"}].'
        )
    if rows and len(rows) < len(items):
        raise InputError(f"The field {'.'.join(path)} has both rows and plain values. Give it one form throughout.")
    return Field(name, any(isinstance(value, (list, tuple)) for value in given), fields_of(rows, path))


def teach(example: Example, fields: Sequence[Field]) -> Lesson:
    lesson = Lesson(example.page, [], complete={tuple(name.split(".")) for name in example.complete})
    lesson.complete |= {(name,) for name in example.complete}
    _label_record(example, lesson, example.record, example.picked, fields, (), ())
    paths = {".".join(path): path for field in fields for path, _ in field.leaves()}
    for name, addresses in example.rejected.items():
        if name in paths:
            lesson.labels += [Label(mention_at(example.page, at), paths[name], weight=-1.0) for at in addresses]
    return lesson


def _label_record(
    example: Example,
    lesson: Lesson,
    record: Mapping[str, Any],
    picked: Any,
    fields: Sequence[Field],
    table: FieldPath,
    row: RowPath,
) -> None:
    for field in fields:
        if field.name not in record:
            continue
        path, given = (*table, field.name), record[field.name]
        picks = picked.get(field.name) if isinstance(picked, dict) else None
        picks = picks if isinstance(picks, list) else [picks]
        if not items_of(given):
            lesson.absent.add((path, row))
        for number, value in enumerate(given if isinstance(given, (list, tuple)) else [given]):
            pick = picks[number] if number < len(picks) else None
            if _is_blank(value):
                continue
            if field.columns:
                _label_record(example, lesson, value, pick, field.columns, path, (*row, number))
            elif isinstance(pick, str):
                lesson.labels.append(Label(mention_at(example.page, pick), path, row, number, picked=True))
            else:
                lesson.labels += [Label(mention, path, row, number) for mention in _mentions(example, path, value)]


def _mentions(example: Example, path: FieldPath, value: Any) -> list[Mention]:
    finder = example.page.view(Finder)
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if found := finder.find(text):
        return found
    problem = example.explain(f'the {".".join(path)} "{shorten(text)}" is not on {example.page.name}.')
    nearest = finder.nearest(text)
    hint = f'The nearest text there is "{shorten(nearest.text)}" (in {nearest.describe()}). ' if nearest else ""
    raise LearningError(f"{problem}\n{hint}Correct the example, or leave the value empty if the page has none.")
