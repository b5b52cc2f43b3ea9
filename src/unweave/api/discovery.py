"""Learning from the bare pages."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from unweave.errors import InputError, LearningError
from unweave.learning.assemble import assemble, sample_pages
from unweave.learning.discovery import Query, page_fields, rows_field, search_form, why_nothing
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.rows.records import RecordList
from unweave.page.text import text_of
from unweave.teachers.alignment.details import MOST_FIELDS
from unweave.teachers.alignment.lessons import ROWS
from unweave.teachers.alignment.schema import Schema
from unweave.teachers.alignment.survey import Survey
from unweave.values.text import shorten
from unweave.wrapper.wrapper import Notice, Wrapper

MOST_PAGES = 8
"""Of more, an even sample is studied."""
_RIVAL_SCORE = 0.1  # of the chosen list's, for another to be worth a mention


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
    form = search_form(sample, query, schema)
    found = _picked(survey, pick) if pick is not None else survey.main if not detail and survey.has_main_list else None
    fields = page_fields(survey, form, schema) if detail or (pick is None and survey.has_details) else []
    trusted = sample
    notices = _limit_notices(survey) if fields else []
    if found and (rows := rows_field(sample, found, form, schema, notices)):
        trusted = sample if fields else [sample[number] for number in sorted({r.page for r in found.records})]
        fields.append(rows)
    if not fields:
        raise LearningError(why_nothing(survey, pick, detail))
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
