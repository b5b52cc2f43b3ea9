"""Undoing what a format did to a table's values: a spreadsheet's numbers and dates, and CSV's lack of types."""

import re
from collections import Counter
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from unweave.errors import InputError
from unweave.examples.example import as_text
from unweave.page.finder.exact import Finder
from unweave.page.finder.typed import mentions_meaning
from unweave.page.page import Page
from unweave.sources.tables import Row, Table
from unweave.values.compare import means
from unweave.values.conversion import NUMERIC
from unweave.values.recognizers import find
from unweave.values.shape import outline_of
from unweave.values.wanted import wanted_value
from unweave.wrapper.field import Field

_DIGITS = re.compile(r"\d(?:[.,\s]\d{3}(?!\d)|\d)*")
_REFORMATTED = re.compile(r"(?P<plain>\d+\.0+|\d(\.\d+)?[Ee]\+\d\d)|\d{1,3}([,.]\d{3})+", re.ASCII)


def respell(table: Table, header: str, groups: list[list[Row]], pages: list[Page]) -> None:
    """Put the page's text back where a spreadsheet made 7.5 of "$7.50", or a date of "March 11, 2018".

    A page may spell a value in several ways. The way that most of the column's values share is the one that was typed.
    """
    cells = [(line, page) for lines, page in zip(groups, pages) for line in lines if line.cells[header] is not None]
    changed = [(line, page) for line, page in cells if not isinstance(line.cells[header], str)]
    if table.is_typed and len(changed) == len(cells):
        return
    choices = [_spellings(line.cells[header], page, table.formats.get(header)) for line, page in changed]
    shared = Counter(shape for spellings in choices for shape in set(map(_shape, spellings)))
    shared.update(_shape(cell) for line, _ in cells if isinstance(cell := line.cells[header], str))
    for (line, _), spellings in zip(changed, choices):
        line.cells[header] = max(spellings, key=lambda text: shared[_shape(text)], default=line.cells[header])


def _spellings(cell: Any, page: Page, format: str | None) -> list[str]:
    """The likeliest first."""
    wanted, plain = wanted_value(cell), as_text(cell)
    if wanted is None:
        return [plain]
    mentions = sorted(mentions_meaning(page, wanted), key=lambda mention: bool(mention.attribute or mention.path))
    texts = list(dict.fromkeys(mention.text for mention in mentions))
    if not wanted.is_number:
        if not texts and wanted.type == "date" and plain[8:10] == "01":  # June 2010 became the first of June
            return _spellings(plain[:7], page, format)
        return texts
    signed = [found.text for text in texts for found in find(text, format)] if format else []
    bare = [found.text for text in texts for found in find(text, "number")]
    as_it_is = [plain] if page.view(Finder).find(plain) else []
    return [text for text in signed if means(text, wanted)] or [text for text in as_it_is + bare if means(text, wanted)]


def _shape(text: str) -> str:
    """Whether a number has groups depends on its size, and not on how it was typed."""
    return outline_of(_DIGITS.sub("0", text.lower()))


def has_reformatted(table: Table) -> bool:
    cells = (cell for row in table.rows for cell in row.cells.values() if cell)
    return table.kind == "text" and any(map(_REFORMATTED.fullmatch, cells))


def restore_digits(table: Table, header: str, groups: list[list[Row]], pages: list[Page]) -> None:
    """Put the page's "1418" back where pandas or a spreadsheet saved it as 1418.0, 1.418E+03 or 1,418."""
    for lines, page in zip(groups, pages):
        for line in lines:
            found = _REFORMATTED.fullmatch(cell := line.cells[header] or "")
            if not found or page.view(Finder).find(cell):
                continue
            digits = f"{Decimal(cell).normalize():f}" if found["plain"] else re.sub("[,.]", "", cell)
            if page.view(Finder).find(digits):
                line.cells[header] = digits
            elif "+" in cell:
                raise InputError(
                    f'{table.where(line)}: "{cell}" in the column "{header}" is not on its page. A spreadsheet may '
                    "have rounded it: format the column as text, and enter it again."
                )


def plain_value(cell: Any, field: Field | None) -> Any:
    """A cell as a record has it: for a known field, of that field's type."""
    if isinstance(cell, (date, time)):
        is_day = isinstance(cell, datetime) and field is not None and field.convert and field.convert.type == "date"
        return cell.isoformat()[: 10 if is_day else None]
    if field is None:
        return cell
    if field.convert is None or field.convert.type not in NUMERIC:
        return as_text(cell)
    wanted = wanted_value(cell)
    if wanted is None or isinstance(wanted.value, str):
        return cell
    return int(wanted.value) if field.convert.type == "integer" and wanted.value % 1 == 0 else wanted.value
