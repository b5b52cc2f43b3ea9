"""Rows, table columns and edited text, on Parsel's tree."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from unweave.export.parsel_places import distinct, inside, selected
from unweave.export.parsel_text import lines, visible
from unweave.values.text import caption_key


def rows(places: Iterable[Any], read: Any, needs: Iterable[str] = (), hidden: bool = False) -> list[dict[str, Any]]:
    """A row for each place that has one of the columns it `needs`. A row and its copy inside it count once."""
    found: list[tuple[Any, dict[str, Any]]] = []
    for place in places if hidden else visible(places):
        row, element = read(place), getattr(place, "root", None)
        if not any(row[name] for name in needs or row):
            continue
        nested = found and element is not None and found[-1][0] in element.iterancestors()
        if not (nested and all(not value or value == found[-1][1][name] for name, value in row.items())):
            found.append((element, row))
    return [row for _, row in found]


def edited_text(
    places: Iterable[Any],
    skip: str = "",
    joints: Iterable[tuple[str, str]] = (),
    hidden: bool = False,
    preformatted: bool = False,
) -> Iterator[str]:
    """The text without what `skip` matches, and with each joint's text put before what its selector matches."""
    for place in places if hidden else visible(places):
        edits: dict[Any, str | None] = {found.root: joint for css, joint in joints for found in inside(place, css)}
        edits |= {found.root: None for found in (inside(place, skip) if skip else ())}
        yield lines(place, edits, preformatted)


def span_of(cell: Any, name: str) -> int:
    stated = cell.get(name, "").strip()
    return int(stated[:5]) if stated.isascii() and stated.isdigit() else 1


@lru_cache(maxsize=8)
def grid(table: Any) -> tuple[dict[Any, dict[int, Any]], dict[str, int]]:
    """Each row's cells by column, with rowspan and colspan expanded, and each header's column."""
    all_rows = table.xpath("tr | */tr")
    cells: dict[Any, dict[int, Any]] = {row: {} for row in all_rows}
    for number, row in enumerate(all_rows):
        start = 0
        for cell in row.xpath("td | th"):
            while start in cells[row]:
                start += 1
            end = min(start + (span_of(cell, "colspan") or 1), 1000)
            for covered in all_rows[number : number + (span_of(cell, "rowspan") or len(all_rows))]:
                if covered.getparent() is row.getparent():
                    cells[covered].update(dict.fromkeys(range(start, end), cell))
    header: dict[int, Any] = {}
    for row, line in cells.items():
        if row.getparent().tag != "thead" and any(c.tag != "th" and lines(selected(c)) for c in line.values()):
            break
        if len(set(line.values())) > 1:
            header, cells[row] = line, {}
    cells = {row: line for row, line in cells.items() if len(line) < 2 or len(set(line.values())) > 1}
    named = [(lines(selected(header[index])), index) for index in sorted(header, reverse=True)]
    return cells, {caption_key(name, exact): index for exact in (False, True) for name, index in named}


def column(places: Iterable[Any], which: int | str) -> list[Any]:
    """Each table row's cell, by its header or its position."""
    found = []
    for row in (
        element for place in places for element in ([place.root] if hasattr(place, "root") else place.elements()[:1])
    ):
        for table in row.xpath("ancestor::table[1]"):
            cells, headers = grid(table)
            keys = (caption_key(which, True), caption_key(which)) if isinstance(which, str) else ()
            index = next((headers[key] for key in keys if key in headers), -1) if isinstance(which, str) else which
            found.append(cells.get(row, {}).get(index))
    return distinct(selected(cell) for cell in found if cell is not None)
