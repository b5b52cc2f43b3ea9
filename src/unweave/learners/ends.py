"""Learning where a site's pages have shown all their values, so that extraction can stop parsing there."""

from collections.abc import Iterator, Sequence
from itertools import islice

from unweave.page.dom import Element, Node, Run
from unweave.page.names import is_generated
from unweave.page.outline import document_order
from unweave.page.page import Page
from unweave.wrapper.field import Field, Match, first_matches
from unweave.wrapper.shortcut import Shortcut

_PAGES = 6
_TRIED = 12
_ENDS = 2
_EARLIER = 0.8
_TOO_LATE = 0.9


def learn_ends(fields: Sequence[Field], pages: Sequence[Page]) -> tuple[str, ...]:
    """The earliest landmarks at which the short cut works on the most pages."""
    if not pages or not Shortcut(fields, ()).possible:
        return ()
    pages, chosen = pages[:_PAGES], list[tuple[int, int, str]]()
    for mark in _marks_after_values(fields, pages[0]):
        shortcut = Shortcut(fields, [mark])
        if shortcut.matches(pages[0]) is not None:
            chosen.append((sum(shortcut.matches(page) is None for page in pages[1:]), len(chosen), mark))
            if sum(not misses for misses, _, _ in chosen) == _ENDS:
                break
    return tuple(mark for _, _, mark in sorted(chosen)[:_ENDS])


def search_start(ends: Sequence[str], pages: Sequence[Page]) -> int:
    """A little before the earliest that a landmark was seen."""
    found = [at for page in pages[:_PAGES] for end in ends if (at := page.utf8.find(end.encode())) >= 0]
    return int(_EARLIER * min(found, default=0))


def _marks_after_values(fields: Sequence[Field], page: Page) -> Iterator[str]:
    """Attributes that first occur after the last value, at ever greater distances from it."""
    order, source = page.view(document_order), page.utf8
    nodes = [node for field in fields for node in _nodes(first_matches(field.rules, page, None, field))]
    last = max(nodes, key=order.__getitem__, default=None)
    if last is None or order[last] > _TOO_LATE * len(order):
        return
    firsts: dict[str, int] = {}
    for element in page.root.select("body,[property],[id],[class],[name],[rel]"):
        firsts.setdefault(_mark(element), order[element])
    fresh = (mark for mark, first in firsts.items() if mark and first > order[last])
    reached = 0
    for number in range(_TRIED):
        for mark in islice(fresh, number * number // 2, None):
            position = source.find(mark.encode())
            if reached < position < _TOO_LATE * len(source):
                reached = position
                yield mark
                break


def _nodes(matches: list[Match]) -> Iterator[Node]:
    for match in matches[-1:]:
        if (node := match.mention.node) is not None:
            yield node.nodes[-1] if isinstance(node, Run) else node


def _mark(element: Element) -> str:
    if element.tag == "body":
        return "<body"
    for name in ("property", "id", "class", "name", "rel"):
        value = element.attr(name) or ""
        if 3 < len(value) < 60 and not is_generated(value.replace(" ", "-")):
            return f'{name}="{value}"'
    return ""
