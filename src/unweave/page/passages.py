"""A page as a sequence of short texts, each with the kind of place that it stands in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

import msgspec

from unweave.page.dom import Element, Node, Run, Scope, Text, parent_of
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.text import BLOCKS, lines_of
from unweave.values.text import Span, fold, has_letters, tidy

LONGEST_DIVIDED = 300
"""A longer text is prose, and its clauses are not values."""
_MOST_JOINED = 8
_DIGITS = re.compile(r"\d+")
_SECTIONS = re.compile(r"[|·•;»›()\[\]]|:(?: |$)|：|(?:^| )[-–—/>](?: |$)")
_ITEMS = re.compile(r",(?!\d\d\d)|/| & | and |(?:^| )by ")


class Passage(msgspec.Struct, eq=False):
    """A text node, or an element whose inline children make one short line."""

    text: str
    scope: Scope
    element: Element
    place: str
    """The tags from the root down, with the nearest classes. A template gives a value the same one on each page."""
    start: int
    end: int
    """Its range in the outline's folded text."""
    number: int
    """The rank of its first text node."""
    hidden: bool
    edges: tuple[int, ...] = ()
    """Where, in the folded text, the text nodes of a joined line meet."""

    @property
    def joined(self) -> bool:
        return bool(self.edges)

    @property
    def tags(self) -> tuple[str, ...]:
        return _tags_of(self.place)

    def range_of(self, span: Span) -> Span:
        if span == (0, len(self.text)):
            return self.start, self.end
        start = self.start + len(fold(self.text[: span[0]]))
        return start, start + len(fold(self.text[span[0] : span[1]]))

    def mention(self, span: Span | None = None) -> Mention:
        if span is None or span == (0, len(self.text)):
            return Mention(self.text, self.scope)
        return Mention(self.text[span[0] : span[1]], self.scope, span=span)


class Passages:
    """Use it as `page.view(Passages)`."""

    def __init__(self, page: Page) -> None:
        self.outline = outline = page.view(Outline)
        self._tags: dict[Element, str] = {}
        self._places: dict[Element, str] = {}
        self.texts: list[Passage] = []
        """One for each of the outline's text nodes."""
        for number, node in enumerate(outline.texts):
            element = parent_of(node) or page.root
            scope = element if len(element) == 1 else Run([node])
            self.texts.append(self._passage(tidy(node.data), scope, element, number, number + 1))

    @cached_property
    def all(self) -> list[Passage]:
        """The texts that are not blank, then the joined lines."""
        return [passage for passage in self.texts if passage.start < passage.end] + list(self._joined())

    @cached_property
    def by_place(self) -> dict[str, list[Passage]]:
        places = defaultdict(list)
        for passage in self.all:
            places[passage.place].append(passage)
        return dict(places)

    def at(self, offset: int) -> Passage:
        """The text node that holds an offset of the folded text."""
        return self.texts[min(self.outline.piece_at(offset), len(self.texts) - 1)]

    def before(self, passage: Passage) -> str:
        """The nearest earlier text that has a word in it: often the passage's caption."""
        earlier = self.texts[max(passage.number - 3, 0) : passage.number]
        return next((other.text for other in reversed(earlier) if has_letters(other.text)), "")

    def _joined(self) -> Iterator[Passage]:
        holders = {self.outline.holder(a.start, b.end) for a, b in zip(self.texts, self.texts[1:]) if _inline(a, b)}
        ranges = sorted((self.outline.pieces(holder), n, holder) for n, holder in enumerate(filter(None, holders)))
        for (first, last), _, holder in ranges:
            if last - first <= _MOST_JOINED and self.texts[last - 1].end - self.texts[first].start < LONGEST_DIVIDED:
                text = lines_of(holder)
                if "\n" not in text:
                    yield self._passage(text, holder, holder, first, last)

    def _passage(self, text: str, scope: Scope, element: Element, first: int, last: int) -> Passage:
        start, end = self.outline.starts[first], self.outline.starts[last]
        edges = tuple(self.outline.starts[first + 1 : last])
        place = self._place(element) + "*" * bool(edges)
        return Passage(text, scope, element, place, start, end, first, start >= self.outline.visible_length, edges)

    def _place(self, element: Element) -> str:
        if element not in self._places:
            parent = parent_of(element)
            classes = [(near.attr("class") or "").partition(" ")[0] for near in (parent, element) if near is not None]
            self._places[element] = self._tags_to(element) + _DIGITS.sub("", "." + ".".join(classes))
        return self._places[element]

    def _tags_to(self, element: Element) -> str:
        if element not in self._tags:
            parent = parent_of(element)
            self._tags[element] = ("" if parent is None else self._tags_to(parent)) + "/" + element.tag
        return self._tags[element]


@lru_cache(maxsize=4096)
def _tags_of(place: str) -> tuple[str, ...]:
    return tuple(place.partition(".")[0].split("/"))


def _inline(first: Passage, second: Passage) -> bool:
    """Whether two neighbouring texts may be on one line. It only spares work: the line is checked when it is read."""
    blocks = first.element.tag in BLOCKS and second.element.tag in BLOCKS
    return first.start < first.end and first.hidden == second.hidden and (not blocks or first.element == second.element)


def core_of(text: str) -> Span:
    """The text without the separators that join it to its caption or its neighbours."""
    start = len(text) - len(text.lstrip(":,;|·• ").removeprefix("- ").removeprefix("– "))
    end = len(text.rstrip(",;|·• "))
    return (start, end) if start < end else (0, len(text))


def parts_of(text: str) -> list[Span]:
    """The whole text, its sections between strong punctuation, and the items of each section."""
    whole = core_of(text)
    if len(text) > LONGEST_DIVIDED or text.isalnum():
        return [whole]
    sections = _split(text, whole, _SECTIONS)
    items = [item for section in sections for item in _split(text, section, _ITEMS)]
    return list(dict.fromkeys([whole, *sections, *items]))


def _split(text: str, span: Span, separator: re.Pattern[str]) -> list[Span]:
    edges = [span[0], *(edge for found in separator.finditer(text, *span) for edge in found.span()), span[1]]
    spans = []
    for start, end in zip(edges[::2], edges[1::2]):
        part = text[start:end]
        if part.strip():
            spans.append((start + len(part) - len(part.lstrip()), start + len(part.rstrip())))
    return spans


def absolute_paths(page: Page) -> list[str]:
    """The XPath of each text node, as `/html[1]/body[1]/p[2]/text()[1]`. Use it as `page.view(absolute_paths)`."""
    paths: dict[Node, str] = {page.root: f"/{page.root.tag}[1]"}
    for element in page.tree.iter_elements():
        counts: Counter[str] = Counter()
        for child in element if element in paths else ():
            step = child.tag if type(child) is Element else "text()" if type(child) is Text else "node()"
            counts[step] += 1
            paths[child] = f"{paths[element]}/{step}[{counts[step]}]"
    return [paths.get(node, "") for node in page.view(Outline).texts]
