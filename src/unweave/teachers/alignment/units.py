"""From a record's text nodes to its data units: decorative tags merged away, and links and images added."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from unweave.page.attributes import attribute_of
from unweave.page.dom import Scope
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.tables import grid_of
from unweave.page.text import BLOCKS, fold, lines_of, text_of
from unweave.teachers.alignment.layout import STYLING, Box, Leaf, Part, Role
from unweave.teachers.alignment.records import Record, run_of
from unweave.values.recognizers import kind_of

Kind = Literal["text", "link", "image"]

MARKS = "|·•,;:/>›»–—-"
"""What stands between values, and at their edges belongs to none."""
PROSE = 90
"""A longer text is running text."""
_ATTRIBUTES = {"text": "", "link": "href", "image": "src"}
_HIGHLIGHT = re.compile(r"(?i)highlight|match|hilite|keyword|search-?term")
_OWN_LABEL = re.compile(r"[^\W\d_][^:：\n|,;]{0,39}[:：](?=\s|$)")
_COUNTED = re.compile(r"\(?\d[\d.,]*[KkMm]? [^\W\d_]+( [^\W\d_]+)?\)?")
_LONGEST_ATOM = 40
_DEEPEST = 100  # levels inside a record; what is deeper is one unit


@dataclass(eq=False, slots=True)
class Unit:
    """One value of one record, or a piece of template text. `more` makes it the first item of a list."""

    kind: Kind
    text: str
    scope: Scope
    box: Box
    """The innermost element around it."""
    path: tuple[Box, ...]
    """From the record down to `box`."""
    span: tuple[int, int] | None = None
    label: str = ""
    """The label with a colon that it starts with or follows."""
    more: list["Unit"] = field(default_factory=list)

    @property
    def mention(self) -> Mention:
        return Mention(self.text.replace("\n", " "), self.scope, _ATTRIBUTES[self.kind], span=self.span)

    def piece(self, start: int, end: int) -> "Unit":
        """A part of its text, without the white space at its ends."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip()) + (self.span[0] if self.span else 0)
        text = text.strip()
        return self if text == self.text else replace(self, text=text, span=(start, start + len(text)), more=[])

    @property
    def as_label(self) -> str:
        """Its text, with a colon if its tag says that it is a label."""
        is_label = any(box.tag in ("th", "dt", "label") for box in self.path[-3:])
        return f"{self.text}:" if is_label and not self.text.endswith(":") else self.text

    def shared_depth(self, other: "Unit") -> int:
        """How many elements are around them both."""
        return sum(box is own for box, own in zip(self.path, other.path))

    def may_explain(self, value: "Unit") -> bool:
        """Whether it stands close enough to a value to be its label, and is no link of its own."""
        apart = self.path[self.shared_depth(value) :]
        return len(apart) <= 2 + self.text.endswith(":") and not any(box.tag in ("a", "button") for box in apart)

    def inside(self, *tags: str) -> bool:
        return any(box.tag in tags for box in self.path)


def own_label(text: str) -> str:
    found = _OWN_LABEL.match(text)
    return found[0] if found and len(found[0].split()) <= 4 else ""


class Reader:
    """Reads records into units. It learns from all of them together which tags only decorate."""

    def __init__(self, pages: Sequence[Page], records: Sequence[Record], query_words: Iterable[str] = ()) -> None:
        self._pages = pages
        self._query_words = set(query_words)
        places: dict[Role, list[tuple[list[Part], int]]] = defaultdict(list)
        for parts in (parts for record in records for parts in _sibling_lists(record.parts)):
            for at, part in enumerate(parts):
                if isinstance(part, Box):
                    places[part.role].append((parts, at))
        self._decorative = {role for role, seen in places.items() if self._decorates(seen)}
        self._atomic = {role for role, seen in places.items() if _is_one_value([parts[at] for parts, at in seen])}

    def units(self, record: Record) -> list[Unit]:
        units = [*self._from_above(record), *self._read(record.parts, record.holder, ())]
        for before, unit in zip([None, *units], units):
            follows = before is not None and before.kind == "text" and before.text == own_label(before.text)
            if unit.kind == "text":
                unit.label = own_label(unit.text) or (before.text if before and follows else "")
        return units

    def _from_above(self, record: Record) -> Iterator[Unit]:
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

    def _decorates(self, places: list[tuple[list[Part], int]]) -> bool:
        """Whether an inline element mostly stands in running text, and not apart as a value or a label."""
        boxes = [box for parts, at in places if isinstance(box := parts[at], Box) and box.start < box.end]
        if not boxes or boxes[0].tag in BLOCKS:
            return False
        if boxes[0].tag == "mark" or (any(map(_HIGHLIGHT.search, boxes[0].classes)) and _among_text(places)):
            return True
        texts = [text_of(box.node) for box in boxes]
        if boxes[0].tag in STYLING and sum(fold(text) in self._query_words for text in texts) > 0.5 * len(texts):
            return True
        if boxes[0].tag in STYLING and boxes[0].node.closest("a,h1,h2,h3,h4") is not None and _among_text(places):
            return True
        if sum(text.endswith(":") for text in texts) > 0.5 * len(texts):
            return False
        if _stands_in_prose(places, is_constant=len(set(texts)) == 1):
            return True
        if "a" in boxes[0].shape and boxes[0].tag in STYLING:
            return False
        sides = [[_neighbour(parts, at, step) for parts, at in places] for step in (-1, 1)]
        running = [[word != "" and word != _usual(words) for word in words] for words in sides]
        if sum(map(any, zip(*running))) < 0.3 * len(places):
            return False
        at_one_end = any(sum(side) < 0.25 * len(places) for side in running)
        times = Counter(id(parts) for parts, _ in places).values()
        once = sum(count == 1 for count in times) > 0.8 * len(times)
        varied = len(set(map(fold, texts))) > 0.5 * len(texts)
        return not (at_one_end and once and (varied or boxes[0].tag not in STYLING))


def _sibling_lists(parts: list[Part]) -> Iterator[list[Part]]:
    waiting = [parts]
    while waiting:
        parts = waiting.pop()
        yield parts
        waiting += [part.parts for part in reversed(parts) if isinstance(part, Box)]


def _among_text(places: list[tuple[list[Part], int]]) -> bool:
    return any(isinstance(part, Leaf) for parts, at in places for part in parts[max(at - 1, 0) : at + 2])


def _stands_in_prose(places: list[tuple[list[Part], int]], is_constant: bool) -> bool:
    """A "read more" at the end of a paragraph stays in it too: the whole paragraph has the steadier rule."""

    def bare(parts: list[Part]) -> int:
        return sum(len(part.text) for part in parts if isinstance(part, Leaf))

    sides = [(bare(parts[max(0, at - 20) : at]), bare(parts[at : at + 20])) for parts, at in places[:20]]
    within = (before + after > PROSE and before > 3 and (after > 3 or is_constant) for before, after in sides)
    return 2 * sum(within) > len(sides)


def _neighbour(parts: list[Part], at: int, step: int) -> str:
    """The word of bare text on one side of an element; empty at a line's end, another element or a separator."""
    if not 0 <= at + step < len(parts) or not isinstance(leaf := parts[at + step], Leaf):
        return ""
    word = leaf.text.split()[0 if step > 0 else -1]
    return "" if word[0 if step > 0 else -1] in f"{MARKS}()[]" or word in ("and", "&") else word.lower()


def _usual(words: list[str]) -> str:
    """The word that the template puts there, if there is one."""
    counts = Counter(filter(None, words))
    word, count = counts.most_common(1)[0] if counts else ("", 0)
    return word if count >= max(2, 0.2 * len(words), 0.6 * counts.total()) else ""


def _is_one_value(parts: list[Part]) -> bool:
    """Whether several text nodes spell one price, one date, or one number with its unit."""
    boxes = [part for part in parts[:12] if isinstance(part, Box) and 1 < part.end - part.start <= 5]
    if 2 * len(boxes) < len(parts[:12]) or not boxes or "a" in {c.tag for c in boxes[0].children}:
        return False
    texts = [lines_of(box.node) for box in boxes]
    whole = (len(t) <= _LONGEST_ATOM and (kind_of(t) in ("money", "date") or _COUNTED.fullmatch(t)) for t in texts)
    return sum(map(bool, whole)) >= 0.8 * len(boxes)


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
