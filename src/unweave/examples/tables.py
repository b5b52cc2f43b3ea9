"""From a table's lines to records: which columns are a page's own, which a list, and which its rows."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from unweave.errors import InputError
from unweave.examples.cells import plain_value, respell, restore_digits
from unweave.page.page import Page
from unweave.page.text import text_of
from unweave.sources.tables import Row, Table
from unweave.values.text import fold, tidy
from unweave.wrapper.field import Field, Record

ROWS = "rows"
_DEEPEST = 8
_PYTHON_LIST = re.compile(r"""\[(?:(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(?:, *|(?=\])))++\]""")


@dataclass
class _Level:
    """A record's or a row's fields by name: each the header of its column, or a level of rows."""

    parts: "dict[str, str | _Level]" = field(default_factory=dict)

    @property
    def own(self) -> list[str]:
        return [part for part in self.parts.values() if isinstance(part, str)]

    @property
    def headers(self) -> list[str]:
        return [name for part in self.parts.values() for name in ([part] if isinstance(part, str) else part.headers)]


def records_from_lines(
    table: Table, groups: list[list[Row]], fields: Sequence[Field] | None, pages: list[Page] | None
) -> list[Record]:
    """A record for each page's lines. A wrapper's `fields`, or else the `pages`, settle what the headers leave open."""
    headers = list(groups[0][0].cells) if groups else []
    known = {path: leaf for top in fields or () for path, leaf in top.leaves()}
    paths = {header: _known_path(header, known) or _written_path(header) for header in headers}
    leaves = {header: known.get(paths[header]) for header in headers}
    for header, leaf in leaves.items():
        if table.kind == "sheet" and pages and not (leaf and leaf.convert):
            respell(table, header, groups, pages)
        elif table.kind == "text" and pages and leaf and not leaf.convert:
            restore_digits(table, header, groups, pages)
    lists = {header for header in headers if _holds_lists(header, groups, leaves[header], table.kind)}
    open_headers = [h for h in headers if len(paths[h]) == 1 and paths[h] not in known and h not in lists]
    several, rows = _several_valued(open_headers, groups, pages)
    lists.update(several)
    paths |= {header: (ROWS, header) for header in rows}
    maker = _Maker(table, lists, leaves)
    level = _nest(paths, table.name)
    return [maker.record(level, lines) for lines in groups]


def _written_path(header: str) -> tuple[str, ...]:
    """`offers.price` is a column of rows, but "No. of pages" and "Rating 4.5" are names."""
    name = header.removesuffix("[]").strip() or header
    parts = name.split(".")
    is_path = len(parts) <= _DEEPEST and all(part and part == part.strip() and not part[0].isdigit() for part in parts)
    return tuple(parts) if is_path else (name,)


def _known_path(header: str, known: dict[tuple[str, ...], Field]) -> tuple[str, ...] | None:
    name = header.removesuffix("[]").strip()
    for spell in (".".join, lambda path: ".".join(path).lower(), lambda path: path[-1].lower()):
        if len(found := [path for path in known if spell(path) in (name, name.lower())]) == 1:
            return found[0]
    return None


def _holds_lists(header: str, groups: list[list[Row]], leaf: Field | None, kind: str) -> bool:
    if leaf is not None:
        return leaf.many
    if header.endswith("[]") or header.lower() == "_complete":
        return True
    cells = [cell for lines in groups for line in lines if (cell := line.cells[header]) is not None]
    if kind == "parquet":
        return any(isinstance(cell, list) for cell in cells)
    # "[1]" alone may well be a page's text.
    return any((items := _array(cell)) is not None and (len(items) != 1 or type(items[0]) is str) for cell in cells)


def _array(cell: Any) -> list[Any] | None:
    if isinstance(cell, list):
        return cell
    if not (isinstance(cell, str) and cell.startswith("[") and cell.endswith("]")):
        return None
    try:
        return msgspec.json.decode(tidy(cell), type=list[str | int | float])
    except msgspec.DecodeError:
        return _python_list(cell)


def _python_list(cell: str) -> list[Any] | None:
    """pandas saves a list as Python prints it."""
    try:
        return msgspec.convert(ast.literal_eval(cell), list[str]) if _PYTHON_LIST.fullmatch(cell) else None
    except (SyntaxError, ValueError):
        return None


def _several_valued(
    headers: list[str], groups: list[list[Row]], pages: list[Page] | None
) -> tuple[list[str], list[str]]:
    """Of plainly named columns, those that are lists and those that together are rows."""
    varying = [header for header in headers if any(len(set(map(repr, _filled(lines, header)))) > 1 for lines in groups)]
    full = [header for header in varying if all(len(_filled(lines, header)) == len(lines) for lines in groups)]
    if len(varying) < 2 or (len(full) < 2 and _are_ragged(varying, groups)):
        return varying, []
    repeated = [header for header in headers if header not in varying and _is_in_every_row(header, groups, pages)]
    return [], [header for header in headers if header in varying or header in repeated]


def _spaced(cell: Any) -> Any:
    """Cells that differ only in their kind of space hold the same value."""
    return tidy(cell) if isinstance(cell, str) else cell


def _filled(lines: list[Row], header: str) -> list[Any]:
    return [_spaced(cell) for line in lines if (cell := line.cells[header]) is not None]


def _are_ragged(headers: list[str], groups: list[list[Row]]) -> bool:
    """Lists side by side each run down from the top without a gap, and end at different lines."""
    counts = [[len(_filled(lines, header)) for header in headers] for lines in groups]
    gapless = all(
        len(_filled(lines[:count], header)) == count
        for lines, row in zip(groups, counts)
        for header, count in zip(headers, row)
    )
    return gapless and any(len(set(row)) > 1 for row in counts)


def _is_in_every_row(header: str, groups: list[list[Row]], pages: list[Page] | None) -> bool:
    """A value on each line may be the page's own or, by chance, the same in each row. The page shows which."""
    long = [(lines, page) for lines, page in zip(groups, pages or ()) if len(lines) > 1]
    return bool(long) and all(
        len(cells := _filled(lines, header)) == len(lines)
        and page.view(_shown).count(fold(str(cells[0]))) >= len(lines)
        for lines, page in long
    )


def _shown(page: Page) -> str:
    return fold(text_of(page.root, skip="head"))


def _nest(paths: dict[str, tuple[str, ...]], file: str) -> _Level:
    top = _Level()
    for header, path in paths.items():
        level: str | _Level = top
        for name in path[:-1]:
            level = level.parts.setdefault(name, _Level()) if isinstance(level, _Level) else level
        if isinstance(level, str) or path[-1] in level.parts:
            raise InputError(f'{file}: the column "{header}" clashes with another of that name. Rename one.')
        level.parts[path[-1].lower() if header.startswith("_") else path[-1]] = header
    return top


@dataclass
class _Maker:
    table: Table
    lists: set[str]
    leaves: dict[str, Field | None]

    def record(self, level: _Level, lines: list[Row]) -> Record:
        return {
            name: self._value(part, lines)
            if isinstance(part, str)
            else [self.record(part, row) for row in self._rows(part, lines)]
            for name, part in level.parts.items()
        }

    def _value(self, header: str, lines: list[Row]) -> Any:
        filled = [(line, cell) for line in lines if (cell := line.cells[header]) is not None]
        if all(_spaced(cell) == _spaced(filled[0][1]) for _, cell in filled):
            filled = filled[:1]  # a page's own value is repeated beside each of its rows
        if header in self.lists:
            filled = [(line, item) for line, cell in filled for item in self._items(header, line, cell)]
        elif len(filled) > 1:
            raise InputError(
                f'{self.table.where(filled[-1][0])}: this page has several values for "{header}", which holds one. '
                "Make them the same."
            )
        values = [plain_value(cell, self.leaves[header]) for _, cell in filled]
        return values if header in self.lists else values[0] if values else None

    def _rows(self, level: _Level, lines: list[Row]) -> list[list[Row]]:
        """A row is one line, unless it has rows of its own: then it goes on while its cells repeat or are empty."""
        own, headers = level.own, level.headers
        rows: list[list[Row]] = []
        for line in lines:
            cells = [line.cells[header] for header in own]
            if all(line.cells[header] is None for header in headers):
                continue
            is_blank = all(cell is None for cell in cells)
            if rows and len(own) < len(headers) and (is_blank or cells == [rows[-1][0].cells[h] for h in own]):
                rows[-1].append(line)
            else:
                rows.append([line])
        return rows

    def _items(self, header: str, line: Row, cell: Any) -> list[Any]:
        if (items := _array(cell)) is not None:
            return items
        if not isinstance(cell, str):
            return [cell]
        if cell.startswith(('["', "[“", "['")) and cell.endswith("]"):
            raise InputError(
                f'{self.table.where(line)}: the list in "{header}" cannot be read. Write it as ["one", "two"], with '
                "straight double quotes, or put an item on each line."
            )
        return [text for text in map(str.strip, cell.splitlines()) if text]
