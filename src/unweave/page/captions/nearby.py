"""Captions in reading order: those that a rule may go by to reach a value, and the texts that one introduces."""

from collections.abc import Iterator
from typing import NamedTuple

from unweave.page.captions.headers import declared_header
from unweave.page.captions.wording import LONGEST_CAPTION, is_caption
from unweave.page.dom import (
    Element,
    Node,
    Scope,
    ancestors,
    child_elements,
    line_to,
    next_element,
    parent_of,
    previous_element,
)
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages
from unweave.page.text import HEADINGS, text_of
from unweave.values.text import has_letters

_CAPTION_TAGS = frozenset({"th", "dt", "label", "legend", "caption", "summary"})
_STRESSED_TAGS = frozenset({"b", "strong", *HEADINGS[1:]})
_HEADING_REACH = 12  # texts between a heading and the first value under it
_ITEMS_REACH = 3
_MOST_INTRODUCED = 40


class Caption(NamedTuple):
    """An element that shows a few words and nothing else."""

    element: Element
    text: str
    tags: frozenset[str]
    """Its own, and those of the elements that show just the same."""
    declared: bool
    """A colon, a tag or its place in a sheet of pairs says that it is a caption."""

    @property
    def stressed(self) -> bool:
        return not self.tags.isdisjoint(_STRESSED_TAGS)


def captions_before(page: Page, target: Node, scope: Scope, many: bool) -> Iterator[tuple[Caption, int]]:
    """The text just before a node and the headings over it, each with the number of texts between."""
    outline, around, distance = page.view(Outline), {target, *ancestors(target)}, 0
    first, low = outline.pieces(target)[0], _stretch(outline, target, scope)[0]
    for number in range(first - 1, max(low, first - _HEADING_REACH) - 1, -1):
        caption = _caption_at(outline, number, around, scope)
        if caption and (distance < (_ITEMS_REACH if many else 1) or not caption.tags.isdisjoint(HEADINGS)):
            yield caption, distance
        in_header = caption is not None and "th" in caption.tags and many
        distance += any(map(str.isalnum, outline.texts[number].data)) and not in_header


def caption_after(page: Page, target: Node, scope: Scope) -> Caption | None:
    outline = page.view(Outline)
    last, high = outline.pieces(target)[1], _stretch(outline, target, scope)[1]
    return _caption_at(outline, last, {target, *ancestors(target)}, scope) if last < high else None


def _stretch(outline: Outline, target: Node, scope: Scope) -> tuple[int, int]:
    """Hidden text has its own stretch of the outline, and captions may be hidden with it."""
    low, high = outline.pieces(scope)
    return (low, high) if low <= outline.pieces(target)[0] <= high else (0, len(outline.texts))


def _caption_at(outline: Outline, number: int, around: set[Node], scope: Scope) -> Caption | None:
    element = parent_of(outline.texts[number])
    if element is None or element in around or element.tag == "title":
        return None
    if len(key := outline.key(element)) > LONGEST_CAPTION or not has_letters(key):
        return None
    words = key.rstrip(":")
    same = [e for e in line_to(element, scope)[:4] if e not in around and outline.key(e).rstrip(":") == words]
    # The outermost is the one that stands beside the value, but a plain box is slow to search for.
    chosen = next((e for e in reversed(same) if e.tag not in ("div", "td", "tr", "li") or e.attr("class")), element)
    tags = frozenset(e.tag for e in same)
    declared = is_caption(outline.key(same[-1])) or not tags.isdisjoint(_CAPTION_TAGS) or _opens_a_pair(same[-1])
    return Caption(chosen, text_of(chosen), tags, declared)


def _opens_a_pair(element: Element) -> bool:
    """Whether it is the first of two cells in one of several like boxes, as in a sheet of specifications."""

    def form(box: Element | None) -> list[tuple[str, str | None]]:
        return [(part.tag, part.attr("class")) for part in (box, *child_elements(box))] if box else []

    box = parent_of(element)
    if box is None or previous_element(element) is not None or len(own := form(box)) != 3:
        return False
    return own in (form(next_element(box)), form(previous_element(box)))


def introduced_by(page: Page, caption: Passage) -> Iterator[Passage]:
    """The first text after a caption and the like ones that follow it directly; for a header, its column too."""
    later, place = page.view(Passages).texts[caption.number + 1 : caption.number + _MOST_INTRODUCED], None
    if caption.element.closest("th,td") is not None:
        yield from (text for text in later if "td" in text.tags and declared_header(page, text.element) == caption.text)
    for text in later:
        if not text.text.strip(":,;|/·•()[]&-–— ") or text.text == "and":
            continue
        if is_caption(text.text) or (place and (text.place != place or place == caption.place)):
            return
        place = text.place
        yield text
        if text.element.tag not in ("a", "li", "span"):
            return
