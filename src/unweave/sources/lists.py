"""Files that name pages: a list with one to a line, or a table with a column of them."""

import os

from unweave.errors import InputError
from unweave.storage import MEMBER, is_local, is_url, open_binary, suffix_of

PAGE_COLUMNS = ("_page", "page", "url", "file")
LIST_SUFFIXES = (".txt", ".urls", ".csv", ".tsv", ".xlsx")


def read_list(path: str) -> list[str]:
    if suffix_of(path) not in (".txt", ".urls"):
        return _read_column(path)
    from unweave.page.decoding import decode

    with open_binary(path) as stream:
        return decode(stream.read()).splitlines()


def page_column(columns: list[str]) -> str | None:
    return next((column for key in PAGE_COLUMNS for column in columns if column.strip().lower() == key), None)


def _read_column(path: str) -> list[str]:
    """The page column, or else the only one of URLs. A page with several lines, as in output, is named once."""
    from unweave.sources.tables import read_table

    table = read_table(path, PAGE_COLUMNS)
    cells = {name: [str(cell) for row in table.rows if (cell := row.cells[name])] for name in table.columns}
    if column := page_column(table.columns):
        return list(dict.fromkeys(cells[column]))
    # A table with no header has its first URL in the header's place.
    columns = [[name] * is_url(name) + texts for name, texts in cells.items()]
    links = [texts for texts in columns if texts and all(map(is_url, texts))]
    if len(links) != 1:
        raise InputError("Name the column of paths or URLs `url`.")
    return list(dict.fromkeys(links[0]))


def locate(name: str, file: str) -> str:
    """A relative path starts from the file that names it. One that the shell wrote starts from the working folder."""
    if not is_local(name) or os.path.isabs(name):
        return name
    if not is_local(file):
        return f"{file.rpartition('/')[0]}/{name}"
    archive, mark, member = name.partition(MEMBER)
    for path, inside in ((name, ""), (archive, mark + member)):
        for spelling in (path, path.replace("\\", "/")):
            for folder in (os.path.dirname(file), os.path.realpath(os.path.dirname(file)), ""):
                if spelling and os.path.exists(found := os.path.normpath(os.path.join(folder, spelling))):
                    return found + inside
    return os.path.join(os.path.dirname(file), name)
