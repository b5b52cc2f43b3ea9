"""Reading examples and truth from the files in which people keep them. Output has the same form."""

import os
from collections.abc import Sequence
from typing import Any

import msgspec

from unweave.errors import InputError
from unweave.examples.tables import records_from_lines
from unweave.page.page import Page
from unweave.sources.bundles import is_bundle
from unweave.sources.lists import locate, page_column
from unweave.sources.members import find_members
from unweave.sources.options import SourceOptions
from unweave.sources.pages import list_pages, saved_page
from unweave.sources.refs import Failure, PageRef
from unweave.sources.tables import Row, Table
from unweave.storage import MEMBER, is_url
from unweave.values.text import shorten
from unweave.wrapper.field import Field, Record


class Entry(msgspec.Struct):
    """What a file says of one page."""

    page: PageRef
    record: Record
    """Without `_page` and `_url`."""
    url: str | None
    origin: str
    """The file and its row, for messages."""

    def read(self) -> Page:
        page = self.page.load()
        if isinstance(page, Failure):
            hint = " A relative path starts from this file's folder." if page.cause == "not found" else ""
            raise InputError(f"{self.origin}: {page}{hint}")
        page.url = self.url or page.url
        return page


def records_of(
    table: Table, groups: list[list[Row]], fields: Sequence[Field] | None, pages: list[Page] | None = None
) -> list[Record]:
    if table.kind == "json":
        return [rows[0].cells for rows in groups]
    return records_from_lines(table, groups, fields, pages)


def entries_of(table: Table, options: SourceOptions) -> tuple[list[Entry], list[list[Row]]]:
    """Each page's entry, with no record yet, and its rows."""
    if not table.rows:
        raise InputError(f"{table.name} has no examples. Give a page and the values that you want from it.")
    column = page_column(table.columns)
    if column is None:
        found = shorten(", ".join(table.columns))
        raise InputError(
            f"{table.name} does not say which page each line is about: it has only {found}. "
            "Add `_page` (or `page`, `url` or `file`), with the page's path or URL."
        )
    groups = page_groups(table, column)
    refs = _refs([name for name, _, _ in groups], options)
    entries = [Entry(refs[name], {}, url, table.where(rows[0])) for name, url, rows in groups]
    return entries, [rows for _, _, rows in groups]


def page_groups(table: Table, column: str) -> list[tuple[str, str | None, list[Row]]]:
    """Each page's name, address and rows. In a table, a row that names no page goes on with the one above."""
    url_column = next((name for name in table.columns if name.lower() == "_url"), "_url")
    groups: dict[Any, tuple[str, str | None, list[Row]]] = {}
    key = None
    for row in table.rows:
        name, url = row.cells.pop(column, None), row.cells.pop(url_column, None)
        row.cells.pop("_wrapper", None)
        if name is not None or key is None or table.kind == "json":
            if not isinstance(name, str) or not name.strip() or "\0" in name:
                raise InputError(f"{table.where(row)}: `{column}` must be the page's path or URL.")
            if url and not (isinstance(url, str) and is_url(url)):
                raise InputError(f"{table.where(row)}: `_url` must be a web address, such as https://example.com/a.")
            key = len(groups) if table.kind == "json" else name
            if key not in groups:
                groups[key] = locate(name.strip(), table.name), url or None, []
        groups[key][2].append(row)
    return list(groups.values())


def _refs(names: list[str], options: SourceOptions) -> dict[str, PageRef]:
    refs = find_members(names, options)
    urls = [name for name in names if is_url(name)]
    refs |= zip(urls, list_pages(urls, options))
    for name in names:
        if name not in refs:
            refs[name] = _one_page(name, options)
    return refs


def _one_page(name: str, options: SourceOptions) -> PageRef:
    if is_bundle(name) or os.path.isdir(name):
        return Failure(name, "not one page", f"Name a file, or a page in an archive as crawl.zip{MEMBER}page.html.")
    return saved_page(name, options)
