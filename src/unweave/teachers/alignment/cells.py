"""Where a unit stands in a table, be it a `<table>` or elements with ARIA's roles."""

from collections.abc import Sequence

from unweave.page.dom import Element, child_elements
from unweave.page.page import Page
from unweave.page.tables import grid_of
from unweave.page.text import text_of
from unweave.teachers.alignment.columns import Column, shared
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


def header_of(pages: Sequence[Page], column: Column) -> str:
    """The header that most of its units stand under; else empty."""
    units = column.units[:_CELLS_READ]
    return shared((_header_over(pages[unit.box.page], unit) or _aria_header(unit) for unit in units), 0.6)


def _aria_header(unit: Unit) -> str:
    if len(unit.path) < 2 or unit.path[0].node.attr("role") != "row":
        return ""
    table = unit.path[0].node.closest("[role=table],[role=grid]")
    first = table.select_one("[role=columnheader]") if table is not None else None
    row = first.closest("[role=row]") if first is not None else None
    headers, at = list(child_elements(row)) if row is not None else [], unit.path[1].place
    return text_of(headers[at]) if at < len(headers) else ""


def _header_over(page: Page, unit: Unit) -> str:
    row = next((box.node for box in unit.path if box.tag == "tr"), None)
    grid = grid_of(page, row) if row is not None else None
    if grid is None or row is None:
        return ""
    line, top = grid.cells.get(row, []), next(iter(grid.cells.values()))
    at = next((line.index(box.node) for box in unit.path if box.node in line), len(line))
    if grid.header or top is line or not all(map(_is_set_as_header, top)):
        return grid.header[at] if at < len(grid.header) else ""
    return text_of(cell) if at < len(top) and (cell := top[at]) is not None else ""


def _is_set_as_header(cell: Element | None) -> bool:
    if cell is None or not (text := text_of(cell)):
        return True
    bold = cell.select_one("b,strong")
    return cell.closest("tr[class*=head i],td[class*=head i]") is not None or (
        bold is not None and text_of(bold) == text
    )
