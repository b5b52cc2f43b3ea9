"""What a table's cell stands for."""

from typing import Any

from unweave.page.page import Page
from unweave.sources.tables import Row, Table
from unweave.wrapper.field import Field


def cell_value(cell: Any, header: str, table: Table, row: Row, page: Page | None, field: Field | None) -> Any:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
