"""A table's cells by column, with rowspan and colspan expanded."""

from unweave.page.dom import Element, child_elements, parent_of
from unweave.page.page import Page
from unweave.page.text import text_of
from unweave.values.text import caption_key

_WIDEST = 1000  # browsers cap colspan there; no real table is wider


class Grid:
    def __init__(self, table: Element) -> None:
        self.cells: dict[Element, list[Element | None]] = {}
        for section in child_elements(table):
            self._add([row for row in child_elements(section) if row.tag == "tr"])
        self._header_rows: set[Element] = set()
        self.header = self._header()
        named = [(index, name) for index, name in reversed(list(enumerate(self.header))) if name]
        self._columns = {caption_key(name): index for index, name in named}
        self._exact = {caption_key(name, exact=True): index for index, name in named}

    def cell(self, row: Element, column: int | str) -> Element | None:
        """The cell that covers this row in a column, given by position or by its header.

        Header rows have none, nor has a row that is one cell across the table.
        """
        index = self._index(column) if isinstance(column, str) else column
        cells = self.cells.get(row, []) if row not in self._header_rows else []
        is_heading = len(cells) > 1 and cells[0] is cells[-1]
        return cells[index] if 0 <= index < len(cells) and not is_heading else None

    def _index(self, header: str) -> int:
        found = self._exact.get(caption_key(header, exact=True))
        return self._columns.get(caption_key(header), -1) if found is None else found

    def _add(self, rows: list[Element]) -> None:
        hanging: dict[int, tuple[Element, int]] = {}  # column -> a cell from above, and the row that it ends before
        for number, row in enumerate(rows):
            hanging = {column: held for column, held in hanging.items() if held[1] > number}
            line: list[Element | None] = [None] * (max(hanging, default=-1) + 1)
            for column, (cell, _) in hanging.items():
                line[column] = cell
            column = 0
            for cell in child_elements(row):
                if cell.tag not in ("td", "th"):
                    continue
                while column in hanging:
                    column += 1
                width, height = _span(cell, "colspan") or 1, _span(cell, "rowspan") or len(rows)
                end = min(column + width, _WIDEST)
                line += [None] * (end - len(line))
                for covered in range(column, end):
                    line[covered] = cell
                    if height > 1:
                        hanging[covered] = (cell, number + height)
                column += width
            self.cells[row] = line

    def _header(self) -> list[str]:
        header: list[Element | None] = []
        for row, line in self.cells.items():
            section = parent_of(row)
            in_head = section is not None and section.tag == "thead"
            if not in_head and not all(cell is None or cell.tag == "th" or not text_of(cell) for cell in line):
                break
            if len(set(line)) > 1:
                header = line
                self._header_rows.add(row)
        return [text_of(cell) if cell else "" for cell in header]


def grid_of(page: Page, row: Element) -> Grid | None:
    """The grid of the table that a `<tr>` belongs to."""
    table = row.closest("table")
    if table is None:
        return None
    grids: dict[Element, Grid] = page.memo(grid_of)
    if table not in grids:
        grids[table] = Grid(table)
    return grids[table]


def _span(cell: Element, name: str) -> int:
    stated = (cell.attr(name) or "").strip()
    return int(stated[:5]) if stated.isascii() and stated.isdigit() else 1
