"""The teacher for typed examples: every mention of each value becomes a label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from unweave.errors import InputError, LearningError
from unweave.labels import FieldPath, Label, Lesson, RowPath
from unweave.page.mention import Mention, mention_at
from unweave.page.responses import as_page
from unweave.teachers.forms import Form, Missing, TypedFact, form_of, weight_of
from unweave.teachers.nearby import COMMON, RARE, Crowd
from unweave.values.conversion import Conversion
from unweave.values.text import fold
from unweave.values.wanted import Wanted
from unweave.wrapper.field import Field, Record

_MISSING_IN_FRAMES = ("nan", "NaN", "NaT", "<NA>")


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
    if isinstance(value, str):
        return not fold(value)
    return value is None or (not isinstance(value, (Mapping, list, tuple)) and str(value) in _MISSING_IN_FRAMES)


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


def teach_all(
    examples: Sequence[Example], fields: Sequence[Field], types: Mapping[FieldPath, Conversion] | None = None
) -> list[Lesson]:
    """A lesson for each example. Whether a field is converted is decided once, from all of its examples."""
    given = defaultdict(list)
    for example in examples:
        for path, value in _values(example.record, fields, ()):
            given[path].append((example.page, value))
    forms = {path: form_of(values, (types or {}).get(path)) for path, values in given.items()}
    return [_Teaching(example, forms).teach(fields) for example in examples]


def teach(example: Example, fields: Sequence[Field]) -> Lesson:
    return teach_all([example], fields)[0]


def _values(record: Mapping[str, Any], fields: Sequence[Field], table: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    for field in fields:
        path = (*table, field.name)
        for value in items_of(record.get(field.name)):
            yield from _values(value, field.columns, path) if field.columns else [(path, value)]


class _Teaching:
    def __init__(self, example: Example, forms: Mapping[FieldPath, Form]) -> None:
        self.example, self.page, self.forms = example, example.page, forms
        complete = {path for name in example.complete for path in ((name,), tuple(name.split(".")))}
        self.lesson = Lesson(example.page, [], complete=complete)
        self._found: dict[tuple[FieldPath, str], tuple[list[Mention], Wanted | None]] = {}
        self._crowds: dict[tuple[FieldPath, str], Crowd] = {}

    def teach(self, fields: Sequence[Field]) -> Lesson:
        self._label_record(self.example.record, self.example.picked, fields, (), ())
        paths = {".".join(path): path for field in fields for path, _ in field.leaves()}
        for name, addresses in self.example.rejected.items():
            if name in paths:
                self.lesson.labels += [Label(mention_at(self.page, at), paths[name], weight=-1.0) for at in addresses]
        return self.lesson

    def _label_record(
        self, record: Mapping[str, Any], picked: Any, fields: Sequence[Field], table: FieldPath, row: RowPath
    ) -> None:
        anchors = self._rarest(record, fields, table) if row else []
        for field in fields:
            if field.name not in record:
                continue
            path, given = (*table, field.name), record[field.name]
            picks = picked.get(field.name) if isinstance(picked, dict) else None
            picks = picks if isinstance(picks, list) else [picks]
            if not items_of(given):
                self.lesson.absent.add((path, row))
            for number, value in enumerate(given if isinstance(given, (list, tuple)) else [given]):
                pick = picks[number] if number < len(picks) else None
                if _is_blank(value):
                    continue
                if field.columns:
                    self._label_record(value, pick, field.columns, path, (*row, number))
                else:
                    self._label_value(value, pick, (path, row, number), anchors)

    def _label_value(
        self, value: Any, pick: Any, place: tuple[FieldPath, RowPath, int], anchors: list[Mention]
    ) -> None:
        path, row, number = place
        picked = isinstance(pick, str)
        try:
            if picked:
                mentions, wanted = self.forms[path].picked(self.page, value, mention_at(self.page, pick))
            else:
                mentions, wanted = self._find(path, value)
        except Missing as missing:
            raise LearningError(self.example.explain(f"the {'.'.join(path)} {missing}")) from None
        if anchors and len(mentions) > COMMON:
            if (key := (path, repr(value))) not in self._crowds:
                self._crowds[key] = Crowd(self.page, mentions)
            mentions = self._crowds[key].near(anchors)
        fact = TypedFact(number, wanted) if wanted else number
        for mention in mentions:
            weight = 1.0 if picked or wanted else weight_of(mention, value)
            self.lesson.labels.append(Label(mention, path, row, fact, weight, picked))

    def _find(self, path: FieldPath, value: Any) -> tuple[list[Mention], Wanted | None]:
        if (key := (path, repr(value))) not in self._found:
            self._found[key] = self.forms[path].find(self.page, value)
        return self._found[key]

    def _rarest(self, record: Mapping[str, Any], fields: Sequence[Field], table: FieldPath) -> list[Mention]:
        """The mentions of the row's value that has the fewest, if they are few enough to say where the row is."""
        found = []
        for field in (field for field in fields if not field.columns):
            for value in items_of(record.get(field.name))[:1]:
                with suppress(Missing):  # reported when the value is labelled, unless it was picked
                    found.append(self._find((*table, field.name), value)[0])
        return min((mentions for mentions in found if len(mentions) <= RARE), key=len, default=[])
