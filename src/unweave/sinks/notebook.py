"""Records as an HTML table, for a notebook."""

from collections.abc import Sequence
from html import escape
from itertools import islice
from typing import Any

from unweave.sinks.layout import OutputColumn, flatten
from unweave.values.text import shorten
from unweave.wrapper.field import Record

SHOWN_LINES = 60


def html_table(records: Sequence[Record], columns: Sequence[OutputColumn], has_more: bool) -> str:
    lines = list(islice((line for record in records for line in flatten(record)), SHOWN_LINES + 1))
    head = "".join(f"<th>{escape(column.name)}</th>" for column in columns)
    body = "".join(
        "<tr>" + "".join(f"<td>{_cell(line.get(column.name))}</td>" for column in columns) + "</tr>"
        for line in lines[:SHOWN_LINES]
    )
    note = "<p>These are the first records; more follow.</p>" if has_more or len(lines) > SHOWN_LINES else ""
    # The classes keep Jupyter from setting the text between two prices as mathematics.
    start = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{start}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{note}"


def _cell(value: Any) -> str:
    items = value if isinstance(value, list) else [] if value is None else [value]
    return "<br>".join(escape(shorten(str(item), 200)) for item in items)
