"""A table's rows against the page's own structure: merged, foreign or lost ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from unweave.labels import Lesson
from unweave.page.dom import Element, Scope
from unweave.page.page import Page
from unweave.page.regions import page_in_words
from unweave.page.rows.likeness import foreign_rows
from unweave.page.text import is_hidden, text_of
from unweave.sampling import spread
from unweave.values.text import in_quotes
from unweave.wrapper.field import Field, Match, first_matches
from unweave.wrapper.rows import Rows

_ROWS_STUDIED = 20  # on each page


class Output(NamedTuple):
    """What a field gave on one page, or a column in one row."""

    page: Page
    matches: list[Match]


def row_doubts(table: Field, outputs: Sequence[Output], lessons: Sequence[Lesson]) -> Iterator[str]:
    rule = table.rules[0] if table.rules else None
    if not isinstance(rule, Rows):
        return
    labelled = {lesson.page for lesson in lessons}
    usual = [row.mention for page, rows in outputs if page in labelled for row in spread(rows[1:-1], _ROWS_STUDIED)]
    excludes = any(":not(" in getattr(step, "css", "") for step in rule.each.find)
    is_selective = excludes or any((table.name,) in lesson.complete for lesson in lessons)
    for page, matches in outputs:
        mentions = [match.mention for match in matches if not match.mention.path]
        rows = [mention.node for mention in mentions if mention.node is not None]
        for row in spread(rows, _ROWS_STUDIED):
            if _holds_several(rule, table, page, row):
                yield f"{_in_words(row, page)} holds several records. Label each of them as a row"
        for mention in foreign_rows(mentions, usual) if usual else ():
            if mention.node is not None:
                yield f"{_in_words(mention.node, page)} may be no record. Label that page's rows, as complete"
        for row in () if is_selective else _left_out(rows):
            if all(first_matches(rule.cells.get(column.name, ()), page, row, column) for column in table.columns):
                yield f"{_in_words(row, page)} is left out, though it has every column. Label it if it is wanted"


def _holds_several(rule: Rows, table: Field, page: Page, row: Scope) -> bool:
    """Whether every column's rule finds equally many different values in the row."""
    columns = [replace(column, many=True) for column in table.columns if not column.many and not column.columns]
    found = (first_matches(rule.cells.get(column.name, ()), page, row, column) for column in columns)
    counts = (len({match.mention.text for match in matches}) for matches in found)
    return len(columns) > 1 and (first := next(counts)) > 1 and all(count == first for count in counts)


def _left_out(rows: list[Scope]) -> list[Element]:
    """The other elements of the rows' tag that follow the first row of each parent."""
    found = dict.fromkeys(row for row in rows if isinstance(row, Element))
    firsts = {row.parent: row for row in reversed(found)}.values()
    like = (one for row in firsts for one in row.next_siblings if isinstance(one, Element) and one.tag == row.tag)
    return [one for one in like if one not in found and not is_hidden(one)][:_ROWS_STUDIED]


def _in_words(row: Scope, page: Page) -> str:
    return f"the row {in_quotes(text_of(row))} on {page_in_words(page)}"
