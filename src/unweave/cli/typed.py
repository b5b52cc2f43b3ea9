"""Example values typed on the command line, and what a shell may have done to them."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from unweave.errors import InputError
from unweave.wrapper.field import Record

Values = list[tuple[str, str]]

_ASSIGNMENT = re.compile(r"([^=/\\:?]+)=(.*)", re.DOTALL)
_WORD = re.compile(r"[^/\\*?\[]*")


def split_arguments(arguments: Sequence[str]) -> tuple[Values, list[str]]:
    """The FIELD=VALUE pairs, and the sources."""
    parsed = [(text, None if os.path.exists(text) else _ASSIGNMENT.fullmatch(text)) for text in arguments]
    if "=" in arguments:
        raise InputError('Write a value with no spaces around its =, as in title="Dune".')
    for (_, pair), (text, next_pair) in pairwise(parsed):
        if pair and not next_pair and text != "-" and _WORD.fullmatch(text) and not os.path.exists(text):
            whole = f"{pair[2]} {text}".strip()
            raise InputError(f"{text} is not a file. If it is part of a value, add quotes: {pair[1]}='{whole}'")
    return [(pair[1], pair[2]) for _, pair in parsed if pair], [text for text, pair in parsed if not pair]


def lost_dollar(values: Values, nearest: str) -> bool:
    """Whether a value that is not on the page looks like what a shell leaves of "$8.15"."""
    return any(value and re.fullmatch(rf"\$\d{re.escape(value)}", nearest) for _, value in values)


def record_of(values: Values) -> Record:
    """A repeated name makes a list. In `table.column`, a column that the row already has starts the next row."""
    record: Record = {}
    for name, value in values:
        *tables, leaf = (part.strip() for part in name.split("."))
        row = record
        for depth, table in enumerate(tables, 1):
            rows = row.setdefault(table, [{}])
            if not isinstance(rows, list) or not isinstance(rows[0], dict):
                raise InputError(f"{table} is given both as a value and as rows. Use one name for each.")
            if depth == len(tables) and leaf in rows[-1]:
                rows.append({})
            row = rows[-1]
        row[leaf] = value if leaf not in row else [*_listed(row[leaf]), value]
    return record


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
