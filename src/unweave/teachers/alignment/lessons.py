"""Aligned columns as labels, from which a learner makes rules."""

from collections.abc import Iterator, Sequence

from unweave.labels import FieldPath, Label, Lesson, RowPath
from unweave.page.page import Page
from unweave.teachers.alignment.columns import Column
from unweave.teachers.alignment.table import Table
from unweave.wrapper.field import Field

ROWS = "rows"
"""The name of the field that holds a discovered list."""


def field_of(column: Column) -> Field:
    about = {"named": ", ".join(column.named_by) or "no annotator"}
    return Field(column.name, many=column.many, about=about)


def table_lessons(pages: Sequence[Page], table: Table, complete: bool) -> list[Lesson]:
    """`complete` says that the table has every record of its pages."""
    lessons: dict[int, Lesson] = {}
    for number, record in enumerate(table.records):
        lesson = lessons.setdefault(
            record.page, Lesson(pages[record.page], [], complete={(ROWS,)} if complete else set())
        )
        if any(number in column.cells for column in table.columns):
            for column in table.columns:
                _teach(lesson, column, number, (ROWS, column.name), (number,))
    return [lesson for lesson in lessons.values() if lesson.labels]


def page_lessons(pages: Sequence[Page], columns: Sequence[Column]) -> list[Lesson]:
    """For columns whose records are whole pages."""
    lessons = [Lesson(page, []) for page in pages]
    for number, lesson in enumerate(lessons):
        for column in columns:
            _teach(lesson, column, number, (column.name,), ())
    return lessons


def _teach(lesson: Lesson, column: Column, number: int, path: FieldPath, row: RowPath) -> None:
    if number in column.cells:
        lesson.labels += _labels(column, number, path, row)
        lesson.complete.add(path)
    else:
        lesson.absent.add((path, row))


def _labels(column: Column, number: int, path: FieldPath, row: RowPath) -> Iterator[Label]:
    first = column.cells[number]
    for unit in (first, *first.more):
        yield Label(unit.mention, path, row, picked=True)
