"""The teacher for repair: a record that was right before the site changed labels its page as it is now."""

from collections.abc import Mapping, Sequence
from typing import Any

from unweave.examples.example import as_text, items_of
from unweave.page.finder.exact import Finder
from unweave.page.finder.fuzzy import nearest
from unweave.page.page import Page
from unweave.teachers.given import GivenForm, Missing
from unweave.values.text import fold
from unweave.wrapper.field import Field

_EDITED = 80  # how alike a text must be, in percent, to pass for a known value after an edit
_SHORTEST_EDITED = 12
_ROWS = 20


def recalled(page: Page, field: Field, value: Any, lenient: bool = False) -> Any:
    """As much of a known value as the page still has, as an example's value; None if too little is left.

    With `lenient`, a text that is nearly the known one takes its place.
    """
    items = items_of(value)
    if field.columns:
        rows = [_recalled_row(page, field, row, lenient) for row in items if isinstance(row, Mapping)]
        kept = [row for row in rows if 2 * len(row) > min(len(field.columns), 3)]
    else:
        kept = [found for item in items if (found := _on_page(page, field, item, lenient)) is not None]
    if not kept or (not field.columns and 3 * len(kept) < len(items)):
        return None
    return kept if field.many or field.columns else kept[0]


def lost_columns(table: Field, pages: Sequence[tuple[Page, Any]]) -> list[Field]:
    """The columns whose known values are mostly no longer on their pages. Each page comes with its known rows."""
    rows = [(page, row) for page, value in pages for row in items_of(value)[:_ROWS] if isinstance(row, Mapping)]
    lost = []
    for column in table.columns:
        cells = [(page, row[column.name]) for page, row in rows if items_of(row.get(column.name))]
        if 2 * sum(recalled(page, column, cell) is not None for page, cell in cells) <= len(cells):
            lost.append(column)
    return lost


def _recalled_row(page: Page, table: Field, row: Mapping[str, Any], lenient: bool) -> dict[str, Any]:
    cells = {column.name: recalled(page, column, row.get(column.name), lenient) for column in table.columns}
    return {name: value for name, value in cells.items() if value is not None}


def _on_page(page: Page, field: Field, value: Any, lenient: bool) -> Any:
    finder, text = page.view(Finder), as_text(value)
    if field.convert is not None or not isinstance(value, str):
        try:
            GivenForm(converted=True, declared=field.convert).find(page, value)
        except Missing:
            return value if finder.find(text) else None
        return value
    if finder.find(text):
        return value
    if lenient and len(text) >= _SHORTEST_EDITED and (near := nearest(page, text, _EDITED)):
        return near.text if fold(near.text) else None
    return None
