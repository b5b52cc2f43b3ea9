"""Learning from the bare pages."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from unweave.errors import InputError
from unweave.learning.assemble import assemble, sample_pages
from unweave.learning.data_discovery import data_fields, data_lists, data_rows_field
from unweave.learning.discovery import Query, page_fields, rows_field, search_form, why_nothing
from unweave.learning.subject import subject_fields
from unweave.page.embedded import leaves, scalar_text
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.rows.records import RecordList
from unweave.page.text import text_of
from unweave.teachers.alignment.details import MOST_FIELDS
from unweave.teachers.alignment.lessons import ROWS
from unweave.teachers.alignment.schema import Schema
from unweave.teachers.alignment.survey import Survey
from unweave.values.text import shorten
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Notice, Wrapper

Listed = TypeVar("Listed")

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
    sample, schema = _sample(pages), schema or Schema()
    if sample[0].kind != "html" and (fields := _data_fields(sample, pick, detail)):
        return assemble(fields, sample)
    survey = Survey(sample)
    if (
        len(sample) == 1
        and pick is None
        and (detail or survey.is_about_one_thing)
        and len(fields := subject_fields(sample[0])) > 1
    ):
        return assemble(fields, sample)
    form = search_form(sample, query, schema)
    found = survey.main if pick is None and not detail and survey.has_main_list else None
    found = _picked(survey.lists, pick) if pick is not None and survey.lists else found
    fields = page_fields(survey, form, schema) if detail or (pick is None and survey.has_details) else []
    trusted = sample
    notices = _limit_notices(survey) if fields else []
    if found and (rows := rows_field(survey.layout, found, form, schema, notices)):
        trusted = sample if fields else [sample[number] for number in sorted({r.page for r in found.records})]
        fields.append(rows)
    if not fields:
        raise why_nothing(survey, pick, detail)
    wrapper = assemble(fields, trusted, sample)
    wrapper.notices = notices + (_other_lists(survey, found) if found else [])
    return wrapper


def find_lists(pages: Iterable[Any]) -> list[FoundList]:
    """The pages' lists of repeated records, the likeliest to be the main one first."""
    sample = _sample(pages)
    if sample[0].kind != "html" and (lists := data_lists(sample)):
        samples = (shorten(" ".join(scalar_text(value) for _, value in leaves(one.rows[0], ())), 60) for one in lists)
        return [
            FoundList(n, len(one.rows), one.rule.describe(), text)
            for n, (one, text) in enumerate(zip(lists, samples), 1)
        ]
    return [_described(number, found) for number, found in enumerate(Survey(sample).lists, 1)]


def _data_fields(pages: list[Page], pick: int | None, detail: bool) -> list[Field]:
    """Nothing for a reply that only carries markup, which is then studied as a page is."""
    lists, own = [] if detail else data_lists(pages), data_fields(pages)
    if not lists:
        return [] if not detail and pages[0].root.select_one("li,tr,article") else own
    is_record = pick is None and len(pages) > 1 and sum(not one.many for one in own) > 2 * len(lists[0].columns)
    return own if is_record else [data_rows_field(_picked(lists, pick or 1), lists)]


def are_listings(pages: Iterable[Any]) -> bool:
    """Whether the pages list many things, as search results do, and are not each about one."""
    from unweave.run.crawl.links import next_links

    sample = _sample(pages)
    if sample[0].kind != "html":
        return any(field.columns for field in _data_fields(sample, None, False))
    return Survey(sample).is_listing(any(map(next_links, sample)))


def _sample(pages: Iterable[Any]) -> list[Page]:
    sample = sample_pages(pages, MOST_PAGES)
    if not sample:
        raise InputError("There is no page to look at. Give at least one.")
    return list({page.utf8: page for page in sample}.values())


def _described(number: int, found: RecordList) -> FoundList:
    first = found.records[0]
    where = " > ".join(Mention("", scope).describe() for scope in (first.holder.node, first.scope))
    return FoundList(number, len(found.records), where, shorten(text_of(first.scope), 60))


def _picked(lists: Sequence[Listed], pick: int) -> Listed:
    if not 1 <= pick <= len(lists):
        raise InputError(f"There is no list {pick}. Choose one from 1 to {len(lists)}.", "--lists shows them.")
    return lists[pick - 1]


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
