"""One text node with several units: cutting it at the separators and the captions that recur down its column."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from unweave.page.captions.wording import own_caption
from unweave.page.text import HEADINGS
from unweave.teachers.alignment.columns import AlignedColumn, shared
from unweave.teachers.alignment.units import MARKS, PROSE, Unit
from unweave.values.recognizers import TEXT, find, kind_of
from unweave.values.text import has_digits

_SURE_SEPARATORS = (" | ", " · ", " • ")
_DOUBTFUL_SEPARATORS = ("\n", " — ", " – ", " - ", " / ", "; ", " on ", ", ")
_DASHES = frozenset(re.escape(f" {dash} ") for dash in "—–-")
_MOST_PIECES = 12
_WEEKDAY = re.compile(r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day|\.)?")
_NEXT_CAPTION = re.compile(r"(?:[,;] |\n)(?=[^\W\d_][^:\n|,;]{0,30}: )")
_LEADING_WORDS = re.compile(r"(?:[^\W\d_]+ ){0,3}?(?:(?:[Bb]y|on|in|at|from)|[^\W\d_]+(?:ed|#)) (?:(?:by|on|in|at) )?")
_EDGES = re.compile(rf"(?:[&{MARKS}]\s)?(.*?)(?:\s[{MARKS}]|[,;|(])?", re.DOTALL)


def pieces(column: AlignedColumn) -> dict[int, list[Unit]] | None:
    """Each row's pieces, if the column is a composite."""
    if column.kind != "text" or column.many or column.value_kind not in ("", TEXT) or column.inside("a", *HEADINGS):
        return None
    captions = Counter(own_caption(text[at.end() :]) for text in column.texts for at in _NEXT_CAPTION.finditer(text))
    if max(captions.values(), default=0) >= max(2, 0.6 * len(column.cells)):
        return {row: _cut(unit, _NEXT_CAPTION) for row, unit in column.cells.items()}
    for separator in (*_SURE_SEPARATORS, *_DOUBTFUL_SEPARATORS):
        if sum(separator in text for text in column.texts) >= 0.7 * len(column.cells):
            cut = {row: _cut(unit, re.compile(re.escape(separator))) for row, unit in column.cells.items()}
            if _is_composite(list(cut.values()), separator, column):
                return cut
    return None


def _cut(unit: Unit, separator: re.Pattern[str]) -> list[Unit]:
    dates = find(unit.text, "date") if "," in separator.pattern and len(unit.text) < 2 * PROSE else []
    cuts = [at.span() for at in separator.finditer(unit.text) if not any(d.start < at.end() < d.end for d in dates)]
    if separator.pattern in _DASHES and len(unit.text) < 2 * PROSE:
        cuts = [cut for cut in cuts if not _joins_range(unit.text, *cut)]
    bounds = [(0, 0), *cuts, (len(unit.text), 0)]
    found = [unit.piece(start, end) for (_, start), (end, _) in pairwise(bounds)]
    return [replace(piece, caption=own_caption(piece.text)) for piece in found if piece.text]


def _joins_range(text: str, start: int, end: int) -> bool:
    """A dash between two prices or two dates makes one value."""
    found = (find(text, kind) for kind in ("money", "date"))
    return any(
        any(f.start < start <= f.end for f in each) and any(f.start <= end < f.end for f in each) for each in found
    )


def _is_composite(rows: list[list[Unit]], separator: str, column: AlignedColumn) -> bool:
    usual, times = Counter(map(len, rows)).most_common(1)[0]
    if not 1 < usual <= _MOST_PIECES or len(rows) < 2:
        return False
    if separator in _SURE_SEPARATORS:
        return column.length < 2 * PROSE
    if times < 0.7 * len(rows) or any(_WEEKDAY.fullmatch(row[0].text) for row in rows):
        return False
    kinds = [shared((_kind(row[at].text) for row in rows if len(row) == usual), 0.8) for at in range(usual)]
    if separator == "\n":
        return column.length < usual * PROSE / 2 and not column.inside("address")
    if {"time", "date"} <= set(kinds) and usual == 2:
        return False
    return column.length < PROSE and len(set(kinds)) > 1 and bool(set(kinds) - {"", TEXT})


def _kind(text: str) -> str:
    dates = find(text, "date") if len(text) < 45 else []
    lead = text[: dates[0].start].strip(", ") if dates else None
    return "date" if lead is not None and (not lead or kind_of(lead) == "time") else kind_of(text)


def trimmed(column: AlignedColumn) -> AlignedColumn:
    """Without the marks at its values' edges, and the caption or the words that they all start with."""
    if column.kind != "text":
        return column
    column = _mapped(column, _without_marks)
    if all(
        text[0] + text[-1] in ("()", "[]") and text.count(text[0]) == 1 and text[1:-1].strip() for text in column.texts
    ):
        column = _mapped(column, lambda unit: unit.piece(1, -1))
    if column.is_constant or column.inside(*HEADINGS):
        return column
    prefix = shared(map(own_caption, column.texts), 0.8) or shared(map(_leading_words, column.texts), 0.9)
    if not prefix or len(column.cells) < 2 or (column.inside("a") and not prefix.endswith((":", "by "))):
        return column
    cut = _mapped(
        column, lambda unit: unit.piece(len(prefix), len(unit.text)) if unit.text.startswith(prefix) else unit
    )
    cells = {row: unit for row, unit in cut.cells.items() if unit.text}
    return replace(cut, cells=cells, prefix=prefix.strip()) if cells else column


def _mapped(column: AlignedColumn, change: Callable[[Unit], Unit]) -> AlignedColumn:
    cells = {row: replace(change(unit), more=list(map(change, unit.more))) for row, unit in column.cells.items()}
    return replace(column, cells=cells)


def _without_marks(unit: Unit) -> Unit:
    found = _EDGES.fullmatch(unit.text)
    return unit.piece(*found.span(1)) if found and found[1].strip() else unit


def _leading_words(text: str) -> str:
    found = _LEADING_WORDS.match(text)
    return found[0] if found else ""


def listed(column: AlignedColumn) -> AlignedColumn:
    """Names or terms with commas between them, as many as each record has, become a list."""
    if column.kind != "text" or column.many or column.inside("a", *HEADINGS):
        return column
    cut = {row: _cut(unit, re.compile(", ")) for row, unit in column.cells.items()}
    items = [item.text for items in cut.values() for item in items]
    sizes = Counter(map(len, cut.values()))
    terms = sum(len(item.split()) <= 4 and not has_digits(item) and item[-1] != "." for item in items)
    if (len(sizes) < 3 and not (len(sizes) == 2 and _swap_places(list(cut.values())))) or terms < 0.9 * len(items):
        return column
    return replace(column, cells={row: replace(first, more=rest) for row, (first, *rest) in cut.items()})


def _swap_places(rows: list[list[Unit]]) -> bool:
    """Whether an item is first in one record and later in another, as a town's state never is."""
    return not {row[0].text for row in rows}.isdisjoint(item.text for row in rows for item in row[1:])
