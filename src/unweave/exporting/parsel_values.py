"""Converting what was read. It comes last, so that a row whose only value is 0 stays a row."""

from collections.abc import Iterable, Iterator
from typing import Any

from unweave.exporting.parsel_places import inside
from unweave.exporting.parsel_text import lines, visible
from unweave.values.booleans import wording_of
from unweave.values.converters import LONGEST_TEXT
from unweave.values.dates import completed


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


def flag(texts: list[str], words: dict[str, bool], other: bool | None, missing: bool | None) -> list[str]:
    """What the first known wording means; or else what any `other` means, or that there is none."""
    value = next((words[key] for key in map(wording_of, texts) if key in words), other if texts else missing)
    return texts[:1] if value is None else [str(value).lower()]


def icon_count(boxes: Iterable[Any], css: str = "", mark: str = "", half: str = "") -> Iterator[str]:
    for box in visible(boxes):
        halves = {found.root for found in inside(box, half)} if half else set()
        whole = len({found.root for found in inside(box, css)} - halves) if css else lines(box).count(mark)
        yield f"{whole + len(halves) / 2:g}"


def with_ending(dates: list[str], endings: list[str]) -> list[str]:
    return [completed(one, "".join(endings[:1])) for one in dates]


def having(table: list[dict[str, Any]], *required: str) -> list[dict[str, Any]]:
    return [row for row in table if all(row[name] not in (None, []) for name in required)]
