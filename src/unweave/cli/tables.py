"""Small reports as aligned text."""

from collections.abc import Sequence

import click
import msgspec

from unweave.printable import printable


def print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for row in cells:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def print_json(data: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(data), indent=2))
