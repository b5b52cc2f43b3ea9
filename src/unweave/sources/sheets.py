"""The cells of a spreadsheet."""

import io
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from unweave.errors import InputError


def read_sheets(data: bytes, name: str) -> list[list[tuple[int, list[Any]]]]:
    """For each visible sheet, each row's number and cells."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            list(enumerate(book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False), 1))
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except CalamineError as error:
        raise InputError(f"{name} cannot be read as a spreadsheet: {error}. Save it again as xlsx or CSV.") from None
