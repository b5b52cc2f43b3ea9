"""The table `records` of a SQLite database. The database's other tables are left as they are."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from typing import Any

from unweave.errors import InputError
from unweave.numbering import numbered
from unweave.sinks.layout import MIXED, OutputColumn, as_text
from unweave.sinks.places import writing

TABLE_NAME = "records"
_TYPES = {
    **dict.fromkeys(("integer", "boolean"), "INTEGER"),
    **dict.fromkeys(("number", "money", "percentage", "measure"), "REAL"),
    MIXED: "",
}


@contextmanager
def writer(
    path: str, columns: Sequence[OutputColumn], losses: list[str]
) -> Iterator[Callable[[list[list[Any]]], None]]:
    types = ("TEXT" if column.many else _TYPES.get(column.type, "TEXT") for column in columns)
    declared = ", ".join(f"{_quoted(name)} {kind}" for name, kind in zip(distinct_names(columns), types))
    insert = f"INSERT INTO {TABLE_NAME} VALUES ({', '.join('?' * len(columns))})"

    def add(lines: list[list[Any]]) -> None:
        database.executemany(insert, ([as_text(cell) if type(cell) is list else cell for cell in ln] for ln in lines))

    try:
        # An existing database is changed in one transaction, which a failure or a kill undoes.
        with (
            nullcontext(path) if os.path.isfile(path) else writing(path) as target,
            closing(sqlite3.connect(os.path.abspath(target), isolation_level=None)) as database,
        ):
            database.execute("BEGIN IMMEDIATE")
            database.execute(f"DROP TABLE IF EXISTS {TABLE_NAME}")
            database.execute(f"CREATE TABLE {TABLE_NAME} ({declared})")
            yield add
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be written as a SQLite database: {error}.") from None


def distinct_names(columns: Sequence[OutputColumn]) -> list[str]:
    """SQLite takes `Name` and `name` for one column, so the later becomes `name_2`."""
    names: dict[bytes, str] = {}
    for column in columns:
        name = next(name for name in numbered(column.name) if name.encode().lower() not in names)
        names[name.encode().lower()] = name
    return list(names.values())


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
