"""Learning from the bare pages: the alignment teacher finds the fields and names them, and a learner makes rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from unweave.api.assemble import assemble, sample_pages
from unweave.errors import InputError, LearningError
from unweave.learners.aligned import learn_field
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.text import text_of
from unweave.teachers.alignment.details import MOST_FIELDS
from unweave.teachers.alignment.evidence import Evidence
from unweave.teachers.alignment.forms import KEYWORDS, FormField, local_schema
from unweave.teachers.alignment.lessons import ROWS, field_of, page_lessons, table_lessons
from unweave.teachers.alignment.naming import name_columns
from unweave.teachers.alignment.records import RecordList
from unweave.teachers.alignment.schema import Schema
from unweave.teachers.alignment.survey import Survey
from unweave.teachers.alignment.table import MOST_UNITS_A_RECORD, Table, align
from unweave.values.text import fold, shorten
from unweave.values.words import as_name, words_of
from unweave.wrapper.field import Field
from unweave.wrapper.rows import Rows
from unweave.wrapper.wrapper import Notice, Wrapper

MOST_PAGES = 8
"""Of more, an even sample is studied."""
_RIVAL_SCORE = 0.1  # of the chosen list's, for another to be worth a mention
_METHOD = {"method": "alignment"}

Query = str | Mapping[str, str]


class FoundList(NamedTuple):
    number: int
    """What `pick` takes."""
    rows: int
    where: str
    sample: str


def discover(
    pages: Iterable[Any],
    *,
    query: Query = "",
    pick: int | None = None,
    detail: bool = False,
    schema: Schema | None = None,
) -> Wrapper:
    """A wrapper for the pages' main list, in the field `rows`; or, for detail pages, for their varying fields.

    `query` is what was searched for: words, or the words for each field of the form. `pick` takes that one of
    `find_lists` instead, and `detail` no list at all. An integrated `schema` gives names that several sites share.
    """
    if pick is not None and detail:
        raise InputError("Ask for a list or for the fields of detail pages, not both.")
    survey = Survey(_sample(pages))
    sample, schema = survey.layout.pages, schema or Schema()
    form = _form(sample, query, schema)
    found = _picked(survey, pick) if pick is not None else survey.main if not detail and survey.has_main_list else None
    fields = _page_fields(survey, form, schema) if detail or (pick is None and survey.has_details) else []
    trusted = sample
    notices = _limit_notices(survey) if fields else []
    if found and (rows := _rows_field(sample, found, form, schema, notices)):
        trusted = sample if fields else [sample[number] for number in sorted({r.page for r in found.records})]
        fields.append(rows)
    if not fields:
        raise LearningError(_why_nothing(survey, pick, detail))
    wrapper = assemble(fields, trusted, sample)
    wrapper.notices = notices + (_other_lists(survey, found) if found else [])
    return wrapper


def find_lists(pages: Iterable[Any]) -> list[FoundList]:
    """The pages' lists of repeated records, the likeliest to be the main one first."""
    return [_described(number, found) for number, found in enumerate(Survey(_sample(pages)).lists, 1)]


def _sample(pages: Iterable[Any]) -> list[Page]:
    sample = sample_pages(pages, MOST_PAGES)
    if not sample:
        raise InputError("There is no page to look at. Give at least one.")
    return list({page.utf8: page for page in sample}.values())


def _described(number: int, found: RecordList) -> FoundList:
    first = found.records[0]
    where = " > ".join(Mention("", scope).describe() for scope in (first.holder.node, first.scope))
    return FoundList(number, len(found.records), where, shorten(text_of(first.scope), 60))


def _picked(survey: Survey, pick: int) -> RecordList | None:
    if survey.lists and not 1 <= pick <= len(survey.lists):
        raise InputError(f"There is no list {pick}. Choose one from 1 to {len(survey.lists)}; --lists shows them.")
    return survey.lists[pick - 1] if survey.lists else None


def _form(pages: Sequence[Page], query: Query, schema: Schema) -> list[FormField]:
    """The site's own form, with the given query filled in, and the values that other sites offer."""
    asked = {KEYWORDS: query} if isinstance(query, str) else {as_name(name): text for name, text in query.items()}
    own = [replace(field, query=asked.pop(field.name, "") or field.query) for field in local_schema(pages)]
    given = [FormField(name, query=text) for name, text in asked.items() if name and text]
    return [*own, *given, *(FormField(concept.name, values=concept.values) for concept in schema.concepts)]


def _rows_field(
    pages: Sequence[Page], found: RecordList, form: list[FormField], schema: Schema, notices: list[Notice]
) -> Field | None:
    """What it has to leave out is added to `notices`."""
    table = align(pages, found.records, (fold(word) for field in form for word in words_of(field.query)))
    if not table.columns:
        return None
    table.columns = name_columns(Evidence(pages, table.columns, form), schema)
    field = Field(ROWS, columns=tuple(map(field_of, table.columns)), about=_METHOD)
    (rule,) = learn_field(field, table_lessons(pages, found.records, table)).rules
    assert isinstance(rule, Rows)
    columns = tuple(column for column in field.columns if column.name in rule.cells)
    notices += _losses(table, rule)
    return replace(field, columns=columns, rules=(rule,)) if columns else None


def _losses(table: Table, rule: Rows) -> Iterator[Notice]:
    if table.is_cut:
        text = f"only a record's first {MOST_UNITS_A_RECORD} values are columns. Teach more with `unweave learn`."
        yield Notice(ROWS, text)
    for column in table.columns:
        if column.name not in rule.cells and column.kind == "text" and 2 * len(column.cells) >= len(table.records):
            sample = shorten(column.first.text, 40)
            yield Notice(ROWS, f'values such as "{sample}" are left out, since no steady rule reads them.')


def _page_fields(survey: Survey, form: list[FormField], schema: Schema) -> list[Field]:
    pages, fields = survey.layout.pages, []
    columns = name_columns(Evidence(pages, survey.fields, form), schema, reserved=(ROWS,)) if survey.fields else []
    lessons = page_lessons(pages, columns)
    for field in map(field_of, columns):
        with suppress(LearningError):  # what no steady rule reads was no field of the template
            fields.append(replace(field, rules=learn_field(field, lessons).rules, about=_METHOD | field.about))
    return fields


def _limit_notices(survey: Survey) -> list[Notice]:
    text = f"Only the {MOST_FIELDS} likeliest fields are taken. Teach any other with `unweave learn`."
    return [Notice("", text)] if len(survey.fields) == MOST_FIELDS else []


def _other_lists(survey: Survey, found: RecordList) -> list[Notice]:
    numbered = ((number, each) for number, each in enumerate(survey.lists, 1) if each is not found)
    rivals = (
        _described(number, each)
        for number, each in numbered
        if not each.in_frame and each.score > _RIVAL_SCORE * found.score
    )
    return [
        Notice(ROWS, f'there is also list {each.number}, of {each.rows} rows such as "{each.sample}". --pick takes it.')
        for each in islice(rivals, 3)
    ]


def _why_nothing(survey: Survey, pick: int | None, detail: bool) -> str:
    pages = survey.layout.pages
    which = pages[0].name if len(pages) == 1 else f"{pages[0].name} and the other pages"
    if pick is not None and survey.lists:
        return f"List {pick} of {which} has nothing that varies from row to row. Pick another."
    if survey.looks_like_shell:
        return (
            f"No records were found on {which}. It looks like an empty shell that JavaScript fills. "
            "Add --render, or save the page from a browser once it has loaded."
        )
    if len(pages) > 1:
        problem = "No field varies between" if detail else "No records, and no fields that vary, were found on"
        return f"{problem} {which}. Give pages of one template, or teach the fields with `unweave learn`."
    problem = "One page does not show what varies" if detail else f"No records were found on {which}"
    others = " --lists shows its menus and minor lists." * (bool(survey.lists) and not detail)
    return f"{problem}. If it is about one thing, give several different pages of its kind.{others}"
