"""Telling columns of data from template text, buttons, icons and copies."""

import re
from collections import Counter

from unweave.page.captions.wording import is_caption
from unweave.teachers.alignment.columns import AlignedColumn
from unweave.teachers.alignment.units import Unit
from unweave.values.text import caption_key, has_digits
from unweave.values.words import FUNCTION_WORDS

_LEAST_FILL = 0.1
_SAME = 0.9
_SPOKEN_ONLY = re.compile(r"(?i)sr-only|visually-?hidden|screen-?reader|off-?screen")
_BUTTON = re.compile(r"(?i)(?<![a-z])(?:btn|button|cta)(?![a-z])")


def is_template(column: AlignedColumn) -> bool:
    """One text all the way down, or a few texts that each introduce a value."""
    texts = {caption_key(item.text) for unit in column.units for item in (unit, *unit.more)}
    joining = sum(map(_joins, column.texts)) >= 0.8 * len(column.cells) and 2 * len(texts) <= len(column.cells)
    return column.is_constant or joining


def _joins(text: str) -> bool:
    """Whether it leads on to a value, or only stands between two."""
    return is_caption(text) or text.split()[-1].lower() in FUNCTION_WORDS or not text.strip("&*+=~/,- ")


def is_data(column: AlignedColumn, rows: int) -> bool:
    least = 2 if column.value_kind == "money" else max(2, _LEAST_FILL * rows)
    if len(column.cells) < least or is_template(column):
        return False
    if column.kind == "image":
        return 3 * len(set(column.texts)) > len(column.cells)  # a few images that serve many records are icons
    return column.kind == "link" or not _is_control(column)


def _is_control(column: AlignedColumn) -> bool:
    """The words on a button, an icon's letter, what only screen readers say, or a few captions for many links."""
    classes = " ".join(name for box in column.first.path[-2:] for name in box.classes)
    if 2 * sum(has_digits(text) for text in column.texts) > len(column.cells):
        return False
    if "icon" in classes and column.length == 1:
        return True
    captions = len(set(column.texts))
    targets = {box.node.attr("href") for unit in column.units for box in unit.path[1:] if box.tag == "a"}
    reads_as_caption = column.first.box.tag == "a" and captions <= 3 and len(targets) > 3 * captions
    on_button = _BUTTON.search(classes) is not None or column.inside("button")
    return (
        reads_as_caption
        or (on_button and 2 * captions <= len(column.cells))
        or _SPOKEN_ONLY.search(classes) is not None
    )


def without_copies(columns: list[AlignedColumn]) -> list[AlignedColumn]:
    """Of columns that say the same, the fullest stays; of two links, the one that has words."""

    def precedence(column: AlignedColumn) -> tuple[int, bool]:
        return -len(column.cells), column.kind == "link" and column.first.box.start == column.first.box.end

    kept: dict[AlignedColumn, dict[int, list[str]]] = {}
    for column in sorted(columns, key=precedence):
        values = {row: [_key(item) for item in (unit, *unit.more)] for row, unit in column.cells.items()}
        same = Counter(other for other, known in kept.items() for row in values if known.get(row) == values[row])
        if max(same.values(), default=0) < _SAME * len(values):
            kept[column] = values
    return [column for column in columns if column in kept]


def _key(unit: Unit) -> str:
    """Links to parts of one page lead to the same thing."""
    return unit.text.partition("#")[0].rstrip("/") if unit.kind == "link" else caption_key(unit.text)
