"""CSV and TSV, whichever delimiter the program that saved them chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from unweave import limits
from unweave.errors import InputError
from unweave.formulas import unguard

_DELIMITERS = "\t,;|"
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_LINES = 50


def read_delimited(text: str, name: str, keys: Collection[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row's number, as a spreadsheet shows it, and its cells."""
    if "\0" in text:
        raise InputError(f"{name} is not a table of text. Save it as CSV (UTF-8), xlsx or JSON Lines.")
    csv.field_size_limit(max(csv.field_size_limit(), limits.PAGE_BYTES))
    if stated := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        delimiter, text = stated[1], text[stated.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _evenness(text[:_SAMPLE_CHARACTERS], mark, keys))
    # A mark after the last line shows whether a quote was left open and swallowed the rest of the file.
    rows = list(_reader(text + "\n\0", delimiter))
    if rows.pop() != ["\0"]:
        raise InputError(
            f'{name}, row {len(rows) + 1}: a quote (") is opened and never closed. Close it, or double it.'
        )
    return ((number, [unguard(cell) for cell in cells]) for number, cells in enumerate(rows, 1))


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != " ")


def _evenness(sample: str, delimiter: str, keys: Collection[str]) -> tuple[bool, int, int]:
    """The right delimiter sets a key apart, and gives most lines the same number of cells."""
    rows = [cells for cells in islice(_reader(sample, delimiter), _SAMPLE_LINES) if cells]
    keyed = any(len(cells) > 1 and any(cell.strip().lower() in keys for cell in cells) for cells in rows)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    return keyed, count, width
