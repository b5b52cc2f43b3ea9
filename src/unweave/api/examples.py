"""Reading examples, truth and earlier output from files."""

import os
from collections.abc import Sequence

from msgspec.structs import replace

from unweave.errors import InputError
from unweave.examples.cells import has_reformatted
from unweave.examples.example import Example
from unweave.examples.files import Entry, entries_of, page_groups, records_of
from unweave.files import StrPath
from unweave.sinks.reading import read_output
from unweave.sources.lists import PAGE_COLUMNS, locate, page_column
from unweave.sources.options import DEFAULTS, SourceOptions
from unweave.sources.tables import read_table
from unweave.storage import is_folder, suffix_of
from unweave.wrapper.field import Field, Record


def read_examples(path: StrPath, options: SourceOptions = DEFAULTS) -> list[Example]:
    """From JSON Lines, JSON, CSV, TSV, xlsx or Parquet. Each example's page is read, or fetched with `options`."""
    table = read_table(path, PAGE_COLUMNS)
    entries, groups = entries_of(table, options)
    pages = [entry.read() for entry in entries]
    records = records_of(table, groups, None, pages)
    return [Example(page, record, entry.origin) for entry, page, record in zip(entries, pages, records)]


def read_entries(
    path: StrPath, fields: Sequence[Field] | None = None, options: SourceOptions = DEFAULTS
) -> list[Entry]:
    """Like `read_examples`, with pages read on demand. A wrapper's `fields` say which columns are lists and rows."""
    table = read_table(path, PAGE_COLUMNS)
    entries, groups = entries_of(table, options)
    pages = [entry.read() for entry in entries] if table.kind == "sheet" or has_reformatted(table) else None
    return [replace(entry, record=record) for entry, record in zip(entries, records_of(table, groups, fields, pages))]


def read_known(path: str, fields: Sequence[Field]) -> list[Record]:
    """Like `read_records`, and also from the outputs that nobody edits by hand: SQLite, and a folder of parts."""
    if not (is_folder(path) or suffix_of(path) in (".sqlite", ".db")):
        return read_records(path, fields)
    records, beside = list(read_output(path, fields)), os.path.join(path, "") if is_folder(path) else path
    if not records:
        raise InputError(f"{path} holds no records. Give the output of an earlier run.")
    for record in (record for record in records if isinstance(record.get("_page"), str)):
        record["_page"] = locate(record["_page"], beside)
    return records


def read_records(path: StrPath, fields: Sequence[Field] | None = None) -> list[Record]:
    """The records of an earlier output, with `_page` as a path from the working folder if the file has one."""
    table = read_table(path, PAGE_COLUMNS)
    column = page_column(table.columns)
    if column is None:
        return records_of(table, [[row] for row in table.rows], fields)
    groups = page_groups(table, column)
    return [
        {"_page": name} | ({"_url": url} if url else {}) | record
        for (name, url, _), record in zip(groups, records_of(table, [rows for _, _, rows in groups], fields))
    ]
