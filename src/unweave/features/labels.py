"""The words that a page puts beside a value to say what it is."""

from bisect import bisect_left
from itertools import islice
from typing import NamedTuple

from unweave.features.nodes import TEXT, element_of, memo, text
from unweave.features.registry import feature
from unweave.page.dom import Element, Node, Run, Scope, Text, ancestors, parent_of
from unweave.page.outline import document_order, first_node
from unweave.page.page import Page
from unweave.page.tables import grid_of
from unweave.page.text import HIDDEN, label_key, text_of, tidy

LONGEST_LABEL = 40
_LEVELS = 3  # how far above a node its label may stand
_BULKY = 3000  # an element with more source text than this is no label, and is not read
_HEADINGS = "h1,h2,h3,h4,h5,h6"
_LABELLING = f"{_HEADINGS},dt,th,label,legend,caption,b,strong,[class*=label i]"
_PEERS = frozenset({*_HEADINGS.split(","), "dt"})
_ITEMS = (TEXT, "a", "li", "dd", "td")
_TOO_LONG = "\0"


class _Beside(NamedTuple):
    """What a node's siblings say of it; empty where they have no words."""

    label: str
    before: str
    after: str


@feature("word", "label", label_key)
def label(page: Page, node: Scope) -> str | None:
    """The nearest earlier sibling that looks like a label, of the node or of an element close above it."""
    return _nearest(page, first_node(node), "label")


@feature("word", "label", label_key)
def own_label(page: Page, node: Scope) -> str | None:
    """What the node's own text starts with, up to a colon."""
    if isinstance(node, Element) and len(node.text) > _BULKY:
        return None
    words, colon, _ = text(page, node)[: LONGEST_LABEL + 1].partition("\n")[0].partition(":")
    return words + colon if colon and _has_letters(words) else None


@feature("word", "label", label_key)
def column(page: Page, node: Scope) -> str | None:
    """The header of the table column that the node stands in, unless it is that header."""
    element = element_of(node)
    cell = element.closest("td,th") if element else None
    row = parent_of(cell) if cell else None
    grid = grid_of(page, row) if row else None
    if grid is None or row is None or cell not in (cells := grid.cells.get(row, [])[: len(grid.header)]):
        return None
    header = grid.header[cells.index(cell)]
    return header if header and cell is not None and text_of(cell) != header else None


@feature("word", "label", label_key)
def text_before(page: Page, node: Scope) -> str | None:
    """The words just before the node, if they are few."""
    return _nearest(page, first_node(node), "before")


@feature("word", "nearby", label_key)
def text_after(page: Page, node: Scope) -> str | None:
    """The words just after the node, if they are few."""
    return _nearest(page, node.nodes[-1] if isinstance(node, Run) else node, "after")


@feature("word", "nearby", label_key)
def heading(page: Page, node: Scope) -> str | None:
    """The last heading that starts before the node."""
    order, headings = page.view(document_order), page.view(_headings)
    position = bisect_left(headings, order[first_node(node)], key=order.__getitem__)
    words = text(page, headings[position - 1]) if position else ""
    return words if 0 < len(words) <= LONGEST_LABEL else None


def _headings(page: Page) -> list[Element]:
    return page.root.select(_HEADINGS)


def _nearest(page: Page, node: Node, side: str) -> str | None:
    known: dict[Node, _Beside] = memo(page, _Beside)
    for parent in islice(ancestors(node), _LEVELS + 1):
        if node not in known:
            known.update(_read_children(page, parent))
        if words := getattr(known[node], side):
            return None if words == _TOO_LONG else str(words)
        node = parent
    return None


def _read_children(page: Page, parent: Element) -> dict[Node, _Beside]:
    children = list(parent)
    shown = [_lines(page, child) for child in children]
    following, afters = "", []
    for lines in reversed(shown):
        afters.append(following)
        following = _if_short(lines[0]) if lines else following
    found, before = {}, ""
    label, label_tag, outer_label = "", "", ""
    for child, lines, after in zip(children, shown, reversed(afters)):
        tag = child.tag if type(child) is Element else TEXT
        own = outer_label if tag == label_tag and tag in _PEERS else label  # one subheading is no label for the next
        found[child] = _Beside(own, before, after)
        if lines:
            before = _if_short(lines[-1])
            if len(lines) == 1 and before != _TOO_LONG and _looks_like_label(child, before):
                label, label_tag, outer_label = before, tag, own
                if before.endswith(":") and tag not in _PEERS:  # a label is no value of the label before it
                    found[child] = _Beside(_TOO_LONG, found[child].before, after)
            elif len(lines) > 1 or ":" in lines[0][:LONGEST_LABEL]:  # what has its own label ends the one before
                label = label if tag in _ITEMS else _TOO_LONG
    return found


def _lines(page: Page, node: Node) -> list[str]:
    """A sibling's lines; none if it shows only marks such as separators."""
    if type(node) is Text:
        shown = tidy(node.data)
    elif type(node) is not Element or node.matches(HIDDEN):
        return []
    elif len(node.text) > _BULKY:
        return [_TOO_LONG, _TOO_LONG]
    else:
        shown = text(page, node)
    return shown.split("\n") if any(map(str.isalnum, shown)) else []


def _if_short(words: str) -> str:
    return words if len(words) <= LONGEST_LABEL else _TOO_LONG


def _looks_like_label(node: Node, words: str) -> bool:
    if not _has_letters(words):
        return False
    return words.endswith((":", "：")) or (type(node) is Element and node.matches(_LABELLING))


def _has_letters(words: str) -> bool:
    return any(map(str.isalpha, words))
