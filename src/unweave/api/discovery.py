"""Learning from the bare pages: the alignment teacher's columns become the selector learner's rules."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from unweave.api.assemble import assemble, sample_pages
from unweave.errors import InputError, LearningError
from unweave.learners.selector import learn_field
from unweave.page.page import Page
from unweave.teachers.alignment.annotators import Evidence
from unweave.teachers.alignment.details import varying_fields
from unweave.teachers.alignment.forms import local_schema
from unweave.teachers.alignment.layout import Layout, Box
from unweave.teachers.alignment.lessons import ROWS, field_of, page_lessons, table_lessons
from unweave.teachers.alignment.naming import name_columns
from unweave.teachers.alignment.records import Finder
from unweave.teachers.alignment.schema import Schema
from unweave.teachers.alignment.table import align
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper


def discover(pages: Iterable[Any], *, query: str = "", pick: int | None = None, detail: bool = False) -> Wrapper:
    """A wrapper for the pages' main list, in the field `rows`; or, for detail pages, for their varying fields."""
    sample = sample_pages(pages, 8)
    found = Finder(Layout(sample)).lists()[0]
    table = align(sample, found.records)
    name_columns(Evidence(sample, table.columns, local_schema(sample)), Schema())
    field = Field(ROWS, columns=tuple(map(field_of, table.columns)))
    lessons = table_lessons(sample, table, len(table.records) == len(found.records))
    learned = learn_field(field, lessons, sample)
    return assemble([replace(field, rules=learned.rules)], [lesson.page for lesson in lessons], sample)
