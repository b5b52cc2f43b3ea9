"""Converting what was read. It comes last, so that a row whose only value is 0 stays a row."""

from typing import Any

from unweave.values.converters import LONGEST_TEXT


def converted(value: Any, convert: Any, **how: Any) -> Any:
    """A text or a list of texts, without those that do not convert."""
    if isinstance(value, list):
        return [one for item in value if (one := converted(item, convert, **how)) is not None]
    return convert(value, **how) if value and len(value) <= LONGEST_TEXT else None


def converted_rows(table: list[dict[str, Any]], columns: dict[str, Any]) -> list[dict[str, Any]]:
    """Without the headings, whose only text is not of its column's type."""
    pairs = ((row, row | {name: convert(row[name]) for name, convert in columns.items()}) for row in table)
    return [
        new
        for row, new in pairs
        if len(row) == 1 or sum(map(bool, row.values())) > 1 or any(cell not in (None, []) for cell in new.values())
    ]
