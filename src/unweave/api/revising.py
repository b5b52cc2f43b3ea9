"""Changing one field of a wrapper, or one column, and leaving the others' rules alone."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from unweave.api.editing import set_type
from unweave.evaluation.labels import verify
from unweave.examples.example import Example, fields_of
from unweave.labels import FieldPath, Learned, Lesson
from unweave.learners.selector.columns import learn_column
from unweave.learning.converting import add_conversions, declared_types
from unweave.learning.doubts import with_doubts, with_unreadable_values
from unweave.learning.merging import with_fields
from unweave.learning.method_choice import MethodResult
from unweave.limits import learning_clock
from unweave.page.page import Page
from unweave.teachers.examples import teach_all
from unweave.wrapper.field import Field, named_fields
from unweave.wrapper.rows import Rows
from unweave.wrapper.wrapper import Wrapper

Types = Mapping[str, str]


def misses(field: Field, examples: Sequence[Example], types: Types) -> list[tuple[FieldPath, str]]:
    """Each label that the field's rules do not give, in words."""
    return verify(field, _lessons(field, examples, types)).misses


@learning_clock()
def with_column(
    wrapper: Wrapper, path: FieldPath, examples: Sequence[Example], pages: Sequence[Page], types: Types
) -> Wrapper:
    """The wrapper with one column of a table learned inside the rows that it already finds."""
    old = _by_name(wrapper)[path[0]]
    (taught,) = fields_of(example.record for example in examples)
    column = next(column for column in taught.columns if column.name == path[1])
    table = _with_column(old, column)
    lessons = _lessons(table, examples, types)
    learned = learn_column(table, column.name, lessons, pages)
    own_types = {at: kind for at, kind in declared_types(types, [table]).items() if at[:2] == path[:2]}
    table, _ = add_conversions(replace(table, rules=learned.rules), lessons, pages, own_types)
    return _reviewed(wrapper, table, path, learned, lessons, pages)


def reviewed(
    wrapper: Wrapper, path: FieldPath, examples: Sequence[Example], pages: Sequence[Page], types: Types
) -> Wrapper:
    """The same rules, with a field's doubts judged anew now that it has these examples."""
    field = _by_name(wrapper)[path[0]]
    return _reviewed(wrapper, field, path, Learned(field.rules), _lessons(field, examples, types), pages)


def retyped(wrapper: Wrapper, path: FieldPath, type: str, pages: Sequence[Page]) -> Wrapper:
    """The same places, with a field's values read as that type, and a doubt if some on these pages cannot be."""
    field = _by_name(set_type(wrapper, path, type, pages))[path[0]]
    judged = with_unreadable_values(_undoubted(_by_name(wrapper)[path[0]], path[1:]), pages)
    if dict(named_fields([judged]))[".".join(path)].doubt:  # so its doubt is one that the earlier type gave it
        field = _undoubted(field, path[1:])
    field = with_unreadable_values(field, pages)
    return with_fields(wrapper, Wrapper([field], wrapper.templates).with_profile_of(pages).fields, pages)


def with_columns_of(wrapper: Wrapper, other: Field, pages: Sequence[Page]) -> Wrapper | None:
    """The wrapper with a table's columns added to those of its namesake. None unless their rules find rows alike."""
    table, rules = _by_name(wrapper)[other.name], []
    if len(table.rules) != len(other.rules):
        return None
    for own, added in zip(table.rules, other.rules):
        if not (isinstance(own, Rows) and isinstance(added, Rows) and own.each == added.each):
            return None
        rules.append(replace(own, cells=own.cells | added.cells))
    return with_fields(wrapper, [replace(table, columns=table.columns + other.columns, rules=tuple(rules))], pages)


def _by_name(wrapper: Wrapper) -> dict[str, Field]:
    return {field.name: field for field in wrapper.fields}


def _with_column(table: Field, column: Field) -> Field:
    return replace(table, columns=tuple(({own.name: own for own in table.columns} | {column.name: column}).values()))


def _lessons(field: Field, examples: Sequence[Example], types: Types) -> list[Lesson]:
    return teach_all(examples, [field], declared_types(types, [field]))


def _reviewed(
    wrapper: Wrapper, field: Field, path: FieldPath, learned: Learned, lessons: list[Lesson], pages: Sequence[Page]
) -> Wrapper:
    """Of a table's columns, only the one on the path gets a new doubt and profile."""
    undoubted = replace(field, doubt="", columns=tuple(replace(column, doubt="") for column in field.columns))
    doubted = with_doubts(undoubted, MethodResult("selector", undoubted, learned, lessons), pages)
    labelled = [lesson.page for lesson in lessons]
    alone = Wrapper([doubted], wrapper.templates).with_profile_of(dict.fromkeys([*labelled, *pages]))
    result = alone.fields[0]
    for column in (column for column in _by_name(wrapper)[field.name].columns if column.name != path[1]):
        result = _with_column(result, column)
    return with_fields(wrapper, [result], [*labelled, *pages])


def _undoubted(field: Field, column: FieldPath) -> Field:
    if not column:
        return replace(field, doubt="")
    inner = next(own for own in field.columns if own.name == column[0])
    return _with_column(field, _undoubted(inner, column[1:]))
