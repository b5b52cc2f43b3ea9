"""Aligned columns as labels, from which a learner makes rules."""

from collections.abc import Iterator, Sequence

from unweave.labels import FieldPath, Label, Lesson, RowPath
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.rows.records import FoundRecord
from unweave.teachers.alignment.columns import AlignedColumn
from unweave.teachers.alignment.table import AlignedTable
from unweave.wrapper.field import Field

ROWS = "rows"
"""The name of the field that holds a discovered list."""


def field_of(column: AlignedColumn) -> Field:
    about = {"named": ", ".join(column.named_by) or "no annotator"}
    return Field(column.name, many=column.many, about=about)


def table_lessons(pages: Sequence[Page], records: Sequence[FoundRecord], table: AlignedTable) -> list[Lesson]:
    """Every record is labelled as a row, and those that were aligned have their cells labelled too."""
    aligned = {record: number for number, record in enumerate(table.records)}
    filled = {number for column in table.columns for number in column.cells}
    lessons = [Lesson(page, [], complete={(ROWS,)}) for page in pages]
    for row, record in enumerate(records):
        lesson, number = lessons[record.page], aligned.get(record)
        if number is None or number in filled:
            lesson.labels.append(Label(Mention("", record.scope), (ROWS,), (row,), picked=True))
        if number is not None and number in filled:
            for column in table.columns:
                _teach(lesson, column, number, (ROWS, column.name), (row,))
    return [lesson for lesson in lessons if lesson.labels]


def page_lessons(pages: Sequence[Page], columns: Sequence[AlignedColumn]) -> list[Lesson]:
    """For columns whose records are whole pages."""
    lessons = [Lesson(page, []) for page in pages]
    for number, lesson in enumerate(lessons):
        for column in columns:
            _teach(lesson, column, number, (column.name,), ())
    return lessons


def _teach(lesson: Lesson, column: AlignedColumn, number: int, path: FieldPath, row: RowPath) -> None:
    if number in column.cells:
        lesson.labels += _labels(column, number, path, row)
    else:
        lesson.absent.add((path, row))


def _labels(column: AlignedColumn, number: int, path: FieldPath, row: RowPath) -> Iterator[Label]:
    first = column.cells[number]
    for unit in (first, *first.more):
        yield Label(unit.mention, path, row, picked=True)
