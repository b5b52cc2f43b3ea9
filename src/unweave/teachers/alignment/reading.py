"""From a record's text nodes to its data units: decorative tags merged away, and links and images added."""

from collections.abc import Iterable, Iterator, Sequence

from unweave.page.attributes import attribute_of
from unweave.page.captions.wording import own_caption
from unweave.page.page import Page
from unweave.page.rows.layout import Box, Leaf, Part
from unweave.page.rows.records import FoundRecord, run_of
from unweave.page.tables import grid_of
from unweave.page.text import BLOCKS, lines_of
from unweave.teachers.alignment.merging import merging_roles
from unweave.teachers.alignment.units import MARKS, Unit
from unweave.values.recognizers import kind_of

_DEEPEST = 100  # levels inside a record; what is deeper is one unit


class UnitReader:
    """Reads records into units. It learns from all of them together which tags only decorate."""

    def __init__(self, pages: Sequence[Page], records: Sequence[FoundRecord], query_words: Iterable[str] = ()) -> None:
        self._pages = pages
        self._decorative, self._atomic = merging_roles(records, set(query_words))

    def units(self, record: FoundRecord) -> list[Unit]:
        units = [*self._from_above(record), *self._read(record.parts, record.holder, ())]
        for before, unit in zip([None, *units], units):
            follows = before is not None and before.kind == "text" and before.text == own_caption(before.text)
            if unit.kind == "text":
                unit.caption = own_caption(unit.text) or (before.text if before and follows else "")
        return units

    def _from_above(self, record: FoundRecord) -> Iterator[Unit]:
        """A cell that spans several rows is a value of each."""
        row, section = record.parts[0], record.holder
        if isinstance(row, Box) and row.tag == "tr" and "rowspan" in section.shape:
            grid = grid_of(self._pages[record.page], row.node)
            hanging = (
                {cell for cell in grid.cells.get(row.node, []) if cell and cell.parent != row.node} if grid else ()
            )
            for cell in (cell for above in section.children for cell in above.children if cell.node in hanging):
                yield from self._read_box(cell, (row, cell))

    def _read(self, parts: list[Part], holder: Box, path: tuple[Box, ...]) -> Iterator[Unit]:
        flowing: list[Part] = []
        for part in parts:
            if isinstance(part, Leaf) or part.tag == "br" or ((path or len(parts) > 1) and self._flows(part)):
                flowing.append(part)
            else:
                yield from _text_unit(flowing, holder, path)
                flowing = []
                yield from self._read_box(part, (*path, part))
        yield from _text_unit(flowing, holder, path)

    def _flows(self, box: Box) -> bool:
        return box.role in self._decorative and box.start < box.end and BLOCKS.isdisjoint(box.shape)

    def _read_box(self, box: Box, path: tuple[Box, ...]) -> Iterator[Unit]:
        if box.tag == "img" and (source := attribute_of(box.node, "src")):
            yield Unit("image", source, box.node, box, path)
        if len(path) > _DEEPEST:
            yield from _text_unit(box.parts, box, path)
        elif box.role in self._atomic:
            yield from map(_with_decimal_point, _text_unit(box.parts, box, path))
        else:
            yield from self._read(box.parts, box, path)
        target = attribute_of(box.node, "href") if box.tag == "a" else ""
        if target and not target.lower().startswith(("#", "javascript:")):
            yield Unit("link", target, box.node, box, path)


def _with_decimal_point(unit: Unit) -> Unit:
    """Cents that are set small stand for a point that is not written."""
    last: Part = unit.box
    while isinstance(last, Box):
        last = next(part for part in reversed(last.parts) if part.start < part.end)
    cents = last.text
    if len(cents) == 2 and unit.text[-3:].isdigit() and unit.text.endswith(cents) and kind_of(unit.text) == "money":
        unit.text = f"{unit.text[:-2]}.{cents}"
    return unit


def _text_unit(parts: list[Part], holder: Box, path: tuple[Box, ...]) -> Iterator[Unit]:
    shown = [part for part in parts if part.start < part.end]
    if not shown:
        return
    whole = bool(path) and (shown[0].start, shown[-1].end) == (holder.start, holder.end)
    scope = holder.node if whole else run_of(shown)
    text = shown[0].text if len(shown) == 1 and isinstance(shown[0], Leaf) else lines_of(scope)
    if text.strip(f"{MARKS}()[].… \n"):
        yield Unit("text", text, scope, holder, path)
