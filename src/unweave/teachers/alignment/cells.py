"""Where a unit stands in a table, be it a `<table>` or elements with ARIA's roles."""

from collections.abc import Sequence

from unweave.page.captions.headers import header_over
from unweave.page.dom import Element
from unweave.page.page import Page
from unweave.page.tables import grid_of
from unweave.teachers.alignment.columns import AlignedColumn, shared
from unweave.teachers.alignment.units import Unit

_CELLS_READ = 20


def table_column(page: Page, unit: Unit) -> int | None:
    """None unless its record is a table's row."""
    if len(unit.path) < 2:
        return None
    row, cell = unit.path[:2]
    if row.tag != "tr":
        return cell.place if row.node.attr("role") == "row" else None
    grid = grid_of(page, row.node)
    cells = grid.cells.get(row.node, []) if grid else []
    return cells.index(cell.node) if cell.node in cells else None


def header_of(pages: Sequence[Page], column: AlignedColumn) -> str:
    """The header that most of its units stand under; else empty."""
    units = column.units[:_CELLS_READ]
    return shared((header_over(pages[unit.box.page], _cell(unit)) for unit in units), 0.6)


def _cell(unit: Unit) -> Element:
    """The outermost cell inside its record, since a cell may lay its value out in a table of its own."""
    return next((box for box in unit.path if box.tag in ("td", "th")), unit.box).node
