"""What the siblings of a node, and of the elements just above it, say of it.

Stored `conditions` and `forest` rules test these readings, so a change to them needs a new wrapper format.
"""

from bisect import bisect_left
from itertools import islice
from typing import NamedTuple

from unweave.page.captions.wording import COLONS, LONGEST_CAPTION
from unweave.page.dom import Element, Node, Run, Scope, Text, ancestors, first_node
from unweave.page.outline import document_order
from unweave.page.page import Page
from unweave.page.text import HEADINGS, HIDDEN, lines_of
from unweave.values.text import has_letters, tidy

BULKY = 3000
"""An element with more source text than this is no caption, and is not read."""
_LEVELS = 3  # how far above a node its caption may stand
_CAPTIONING = ",".join([*HEADINGS, "dt,th,label,legend,caption,b,strong,[class*=label i]"])
_PEERS = frozenset({*HEADINGS, "dt"})
_ITEMS = ("", "a", "li", "dd", "td")
_TOO_LONG = "\0"


class _Beside(NamedTuple):
    """What a node's siblings say of it; empty where they have no words."""

    caption: str
    before: str
    after: str


def caption_of(page: Page, node: Scope) -> str | None:
    """The nearest earlier sibling that looks like a caption, of the node or of an element close above it."""
    return _nearest(page, first_node(node), "caption")


def words_before(page: Page, node: Scope) -> str | None:
    return _nearest(page, first_node(node), "before")


def words_after(page: Page, node: Scope) -> str | None:
    return _nearest(page, node.nodes[-1] if isinstance(node, Run) else node, "after")


def heading_over(page: Page, node: Scope) -> str | None:
    """The last heading that starts before the node, if it is short."""
    order, headings = page.view(document_order), page.view(_headings)
    position = bisect_left(headings, order[first_node(node)], key=order.__getitem__)
    words = lines_of(headings[position - 1]) if position else ""
    return words if 0 < len(words) <= LONGEST_CAPTION else None


def _headings(page: Page) -> list[Element]:
    return page.root.select(",".join(HEADINGS))


def _nearest(page: Page, node: Node, side: str) -> str | None:
    known: dict[Node, _Beside] = page.memo(_Beside)
    for parent in islice(ancestors(node), _LEVELS + 1):
        if node not in known:
            known.update(_read_children(parent))
        if words := getattr(known[node], side):
            return None if words == _TOO_LONG else str(words)
        node = parent
    return None


def _read_children(parent: Element) -> dict[Node, _Beside]:
    children = list(parent)
    shown = [_lines(child) for child in children]
    following, afters = "", []
    for lines in reversed(shown):
        afters.append(following)
        following = _if_short(lines[0]) if lines else following
    found, before = {}, ""
    caption, caption_tag, outer_caption = "", "", ""
    for child, lines, after in zip(children, shown, reversed(afters)):
        tag = child.tag if type(child) is Element else ""
        own = (
            outer_caption if tag == caption_tag and tag in _PEERS else caption
        )  # one subheading is no caption for the next
        found[child] = _Beside(own, before, after)
        if lines:
            before = _if_short(lines[-1])
            if len(lines) == 1 and before != _TOO_LONG and _looks_like_caption(child, before):
                caption, caption_tag, outer_caption = before, tag, own
                if before.endswith(":") and tag not in _PEERS:  # a caption is no value of the caption before it
                    found[child] = _Beside(_TOO_LONG, found[child].before, after)
            elif len(lines) > 1 or ":" in lines[0][:LONGEST_CAPTION]:  # what has its own caption ends the one before
                caption = caption if tag in _ITEMS else _TOO_LONG
    return found


def _lines(node: Node) -> list[str]:
    """A sibling's lines; none if it shows only marks such as separators."""
    if type(node) is Text:
        shown = tidy(node.data)
    elif type(node) is not Element or node.matches(HIDDEN):
        return []
    elif len(node.text) > BULKY:
        return [_TOO_LONG, _TOO_LONG]
    else:
        shown = lines_of(node)
    return shown.split("\n") if any(map(str.isalnum, shown)) else []


def _if_short(words: str) -> str:
    return words if len(words) <= LONGEST_CAPTION else _TOO_LONG


def _looks_like_caption(node: Node, words: str) -> bool:
    if not has_letters(words):
        return False
    return words.endswith(COLONS) or (type(node) is Element and node.matches(_CAPTIONING))
