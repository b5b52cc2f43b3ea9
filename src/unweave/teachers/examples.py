"""The teacher for typed examples: every mention of each value becomes a label."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from unweave.errors import InputError, ValueNotFound
from unweave.examples.example import Example, is_blank, items_of
from unweave.labels import FieldPath, Label, Lesson, RowPath
from unweave.page.mention import Mention, mention_at
from unweave.page.page import Page
from unweave.teachers.common_values import RARE, OrderedMentions, is_common
from unweave.teachers.given import GivenForm, Missing, TypedFact, form_of, implied_type, weight_of
from unweave.values.conversion import Conversion
from unweave.values.wanted import Wanted
from unweave.wrapper.field import Field, named_fields


def teach_all(
    examples: Sequence[Example], fields: Sequence[Field], types: Mapping[FieldPath, Conversion] | None = None
) -> list[Lesson]:
    """A lesson for each example. Whether a field is converted is decided once, from all of its examples."""
    forms = {path: form_of(values, (types or {}).get(path)) for path, values in given_values(examples, fields).items()}
    return [_Teaching(example, forms).teach(fields) for example in examples]


def implied_types(examples: Sequence[Example], fields: Sequence[Field]) -> dict[FieldPath, Conversion]:
    return {path: kind for path, values in given_values(examples, fields).items() if (kind := implied_type(values))}


def given_values(examples: Sequence[Example], fields: Sequence[Field]) -> dict[FieldPath, list[tuple[Page, Any]]]:
    given = defaultdict(list)
    for example in examples:
        for path, value in _values(example.record, fields, ()):
            given[path].append((example.page, value))
    return given


def _values(record: Mapping[str, Any], fields: Sequence[Field], table: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    for field in fields:
        path = (*table, field.name)
        for value in items_of(record.get(field.name)):
            yield from _values(value, field.columns, path) if field.columns else [(path, value)]


class _Teaching:
    def __init__(self, example: Example, forms: Mapping[FieldPath, GivenForm]) -> None:
        self.example, self.page, self.forms = example, example.page, forms
        complete = {path for name in example.complete for path in ((name,), tuple(name.split(".")))}
        self.lesson = Lesson(example.page, [], complete=complete)
        self._found: dict[tuple[FieldPath, str], tuple[list[Mention], Wanted | None]] = {}
        self._ordered: dict[tuple[FieldPath, str], OrderedMentions] = {}

    def teach(self, fields: Sequence[Field]) -> Lesson:
        names = [name for name, _ in named_fields(fields)]
        for name in (name for name in self.example.complete if name not in names and name not in self.example.record):
            raise InputError(
                self.example.explain(f"_complete names {name!r}, which is no field. Choose from {', '.join(names)}.")
            )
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
                if is_blank(value):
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
            error = ValueNotFound(self.example.explain(f"the {'.'.join(path)} {missing}"), missing.option)
            error.nearest = missing.nearest
            raise error from None
        if anchors and is_common(mentions, row[-1]):
            if (key := (path, repr(value))) not in self._ordered:
                self._ordered[key] = OrderedMentions(self.page, mentions)
            mentions = self._ordered[key].near(anchors)
        fact = TypedFact(number, wanted) if wanted else number
        if isinstance(value, str) and "\n" in value.strip():
            self.lesson.broken_lines.setdefault(path, []).append(value)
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
