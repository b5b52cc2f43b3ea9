"""From a survey of the bare pages to fields: the alignment teacher finds and names them, and a learner makes rules."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from unweave.errors import LearningError
from unweave.learners.selector.aligned import learn_field
from unweave.page.page import Page
from unweave.page.rows.layout import Layout
from unweave.page.rows.records import RecordList
from unweave.teachers.alignment.evidence import AnnotatorInput
from unweave.teachers.alignment.forms import KEYWORDS, FormField, local_schema
from unweave.teachers.alignment.headings import heading_column
from unweave.teachers.alignment.lessons import ROWS, field_of, page_lessons, table_lessons
from unweave.teachers.alignment.naming import name_columns
from unweave.teachers.alignment.schema import Schema
from unweave.teachers.alignment.survey import Survey
from unweave.teachers.alignment.table import MOST_UNITS_A_RECORD, AlignedTable, align
from unweave.values.text import fold, shorten
from unweave.values.words import as_name, words_of
from unweave.wrapper.field import Field, first_matches
from unweave.wrapper.rows import Rows
from unweave.wrapper.wrapper import Notice

_METHOD = {"method": "alignment"}
_TEMPLATE_WORD = 0.2  # of the rows; a caption is on many, though not on all
Query = str | Mapping[str, str]


def search_form(pages: Sequence[Page], query: Query, schema: Schema) -> list[FormField]:
    """The site's own form, with the given query filled in, and the values that other sites offer."""
    asked = {KEYWORDS: query} if isinstance(query, str) else {as_name(name): text for name, text in query.items()}
    own = [replace(field, query=asked.pop(field.name, "") or field.query) for field in local_schema(pages)]
    given = [FormField(name, query=text) for name, text in asked.items() if name and text]
    return [*own, *given, *(FormField(concept.name, values=concept.values) for concept in schema.concepts)]


def rows_field(
    layout: Layout, found: RecordList, form: list[FormField], schema: Schema, notices: list[Notice]
) -> Field | None:
    """What it has to leave out is added to `notices`."""
    pages = layout.pages
    table = align(pages, found.records, (fold(word) for field in form for word in words_of(field.query)))
    if not table.columns:
        return None
    table.columns = name_columns(AnnotatorInput(pages, table.columns, form), schema)
    if heading := heading_column(layout, found, table.records):
        heading.name = next(
            name
            for name in (heading.name, "heading", "group_heading")
            if all(one.name != name for one in table.columns)
        )
        table.columns.insert(0, heading)
    field = Field(ROWS, columns=tuple(map(field_of, table.columns)), about=_METHOD)
    rules = [
        rule for rule in learn_field(field, table_lessons(pages, found.records, table)).rules if type(rule) is Rows
    ]
    read = {name for rule in rules for name, cell in rule.cells.items() if cell}
    notices += _losses(table, read)
    read -= _repeated_wholes(pages, replace(field, rules=tuple(rules)), table)
    kept = tuple(
        replace(rule, cells={name: cell for name, cell in rule.cells.items() if name in read and cell})
        for rule in rules
    )
    return replace(field, columns=tuple(c for c in field.columns if c.name in read), rules=kept) if read else None


def _repeated_wholes(pages: Sequence[Page], field: Field, table: AlignedTable) -> set[str]:
    """The columns that keep a line whole though its pieces' columns, and the template's words, make up all of it."""
    wholes = {column.name for column in table.columns if column.is_whole and not column.is_block}
    rows = [row.cells or {} for page in pages if wholes for row in first_matches(field.rules, page, None, field)]

    def loses_nothing(whole: str) -> bool:
        left_over = []
        for cells in (cells for cells in rows if cells[whole]):
            text = " ".join(match.mention.text for match in cells[whole])
            pieces = (match.mention.text for name in cells.keys() - wholes for match in cells[name])
            left_over.append(set(words_of(text)).difference(*map(words_of, pieces)))
        counts = Counter(word for words in left_over for word in words)
        return all(count > 1 and count >= _TEMPLATE_WORD * len(left_over) for count in counts.values())

    return set(filter(loses_nothing, wholes))


def _losses(table: AlignedTable, read: set[str]) -> Iterator[Notice]:
    if table.is_cut:
        text = f"only a record's first {MOST_UNITS_A_RECORD} values are columns. Teach more with `unweave learn`."
        yield Notice(ROWS, text)
    for column in table.columns:
        if column.name not in read and column.kind == "text" and 2 * len(column.cells) >= len(table.records):
            sample = shorten(column.first.text, 40)
            yield Notice(ROWS, f'values such as "{sample}" are left out, since no steady rule reads them.')


def page_fields(survey: Survey, form: list[FormField], schema: Schema) -> list[Field]:
    pages, fields = survey.layout.pages, []
    columns = (
        name_columns(AnnotatorInput(pages, survey.fields, form), schema, reserved=(ROWS,)) if survey.fields else []
    )
    lessons = page_lessons(pages, columns)
    for field in map(field_of, columns):
        with suppress(LearningError):  # what no steady rule reads was no field of the template
            fields.append(replace(field, rules=learn_field(field, lessons).rules, about=_METHOD | field.about))
    return fields


def why_nothing(survey: Survey, pick: int | None, detail: bool) -> LearningError:
    pages = survey.layout.pages
    which = pages[0].name if len(pages) == 1 else f"{pages[0].name} and the other pages"
    if pick is not None and survey.lists:
        return LearningError(f"List {pick} of {which} has nothing that varies from row to row. Pick another.")
    if survey.looks_like_shell:
        return LearningError(
            f"No records were found on {which}. It looks like an empty shell that JavaScript fills. "
            "Save the page from a browser once it has loaded.",
            "Or add --render.",
        )
    if len(pages) > 1:
        problem = "No field varies between" if detail else "No records, and no fields that vary, were found on"
        return LearningError(
            f"{problem} {which}. Give pages of one template.", "Or teach the fields with `unweave learn`."
        )
    problem = "One page does not show what varies" if detail else f"No records were found on {which}"
    others = "--lists shows its menus and minor lists." * (bool(survey.lists) and not detail)
    return LearningError(f"{problem}. If it is about one thing, give several different pages of its kind.", others)
