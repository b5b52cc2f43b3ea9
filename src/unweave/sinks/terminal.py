"""Records as a table on a terminal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from unweave.printable import printable
from unweave.sinks.layout import OutputColumn, flatten
from unweave.wrapper.field import Record

SHOWN_LINES = 200
_NARROWEST_COLUMN = 16
_GAP = 3


def print_records(records: Sequence[Record], console: Console | None = None) -> None:
    """One table, or where the terminal is too narrow for that, each record by itself."""
    console = console or Console()
    if len(records) > 1 and _least_width(records) <= console.width:
        console.print(_grid(records))
        return
    for record in records:
        sheet = Table.grid(padding=(0, 2))
        sheet.add_column(style="bold", overflow="fold")
        sheet.add_column(overflow="fold")
        for name, value in record.items():
            is_table = isinstance(value, list) and value and isinstance(value[0], dict)
            sheet.add_row(_text(name), _grid(value) if is_table else _text(value))
        console.print(sheet, "")


def _least_width(records: Sequence[Record]) -> int:
    """That of a table in which no heading is broken, and long values are still readable."""
    lines = [line for record in records for line in flatten(record)]
    longest = {name: max(len(str(line.get(name) or "")) for line in lines) for name in _names(lines)}
    return sum(max(len(name), min(length, _NARROWEST_COLUMN)) + _GAP for name, length in longest.items()) - _GAP


def _names(lines: list[Record]) -> list[str]:
    names = {name: None for line in lines for name in line}
    tables = {name[:at] for name in names for at, letter in enumerate(name) if letter == "."}
    return [name for name in names if name not in tables]


def _grid(records: Sequence[Record]) -> Table:
    names = _names([line for record in records for line in flatten(record)])
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in names:
        table.add_column(_text(name), overflow="fold")
    for record in records:
        for number, line in enumerate(flatten(record)):
            table.add_row(*(_text(None if number and name in record else line.get(name)) for name in names))
    return table


def _text(value: Any) -> Text:
    items = value if isinstance(value, list) else [] if value is None else [value]
    return Text("\n".join(printable(str(item)) for item in items))


@contextmanager
def writer(path: None, columns: Sequence[OutputColumn], losses: list[str]) -> Iterator[Callable[[list[Record]], None]]:
    shown: list[Record] = []
    lines = left_out = 0

    def add(records: list[Record]) -> None:
        nonlocal lines, left_out
        for record in records:
            if lines < SHOWN_LINES:
                shown.append(record)
                lines += sum(1 for _ in flatten(record))
            else:
                left_out += 1

    yield add
    print_records(shown)
    if left_out:
        Console(stderr=True).print(f"{left_out:,} more are not shown. For all of them, add -o records.csv", style="dim")
