"""Telling a page's content from its frame of menus, facets and sidebars."""

import re
from collections import Counter
from functools import cache
from itertools import takewhile

from unweave.teachers.alignment.layout import CHOICE, Box, Layout, Leaf, Role

_LEAST_CONTENT = 300  # characters; a page with fewer may be all menu
_TEXTS_A_CHOICE = 2.5  # a facet has a caption and a count; a record that can be ticked has more
_FRAME_TAGS = frozenset({"nav", "aside", "footer", "header", "menu", "dialog"})
_FRAME_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "menu", "menubar", "dialog"})
_FRAME_WORDS = re.compile(
    r"(?<![a-z])(nav|navbar|navigation|(sub|mega)?menus?|footer|sidebar|rail|breadcrumbs?|pagination|pager|facets?"
    r"|filters?|refinements?|dropdown|related|trending|popular|ads?|adverts?|sponsored|modal|cookies?)(?![a-z])"
)


class Content:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.weights = _weights(layout)
        self._page_totals = [sum(map(self.weights.__getitem__, leaves)) for leaves in layout.leaves]
        self.total = sum(self._page_totals)
        self._is_frame = cache(self._looks_like_frame)

    def in_frame(self, box: Box) -> bool:
        """Whether it is, or stands in, a menu, a sidebar or the like."""
        return any(map(self._is_frame, takewhile(lambda each: each.tag not in ("html", "body", "main"), box.line())))

    def _looks_like_frame(self, box: Box) -> bool:
        if box.tag in _FRAME_TAGS or box.node.attr("role") in _FRAME_ROLES:
            return True
        # A wrapper of the whole page may be called "with-sidebar".
        named = _FRAME_WORDS.search(" ".join([*box.classes, box.node.attr("id") or ""]).lower())
        return "h1" not in box.shape and (named is not None or _is_facet(box)) and not self._holds_most(box)

    def _holds_most(self, box: Box) -> bool:
        weight = sum(map(self.weights.__getitem__, self._layout.leaves_of(box)))
        return weight > max(0.85 * self._page_totals[box.page], _LEAST_CONTENT)


def _is_facet(box: Box) -> bool:
    choices = sum(CHOICE in child.shape for child in box.children) if CHOICE in box.shape else 0
    return choices >= 3 and box.end - box.start <= _TEXTS_A_CHOICE * choices


def _weights(layout: Layout) -> dict[Leaf, float]:
    """Each text's length, less so the more often its role shows the same, and little if every page does."""
    times: Counter[tuple[Role, str]] = Counter()
    pages: Counter[str] = Counter()
    for leaves in layout.leaves:
        times.update((leaf.parent.role, leaf.text) for leaf in leaves)
        pages.update({leaf.text for leaf in leaves})
    everywhere = max(len(layout.pages), 2)
    weights = {
        leaf: min(len(leaf.text), 400)
        / times[leaf.parent.role, leaf.text]
        * (0.1 if pages[leaf.text] == everywhere else 1)
        for leaves in layout.leaves
        for leaf in leaves
    }
    # Menus can hold more text than all the rest of a page.
    menus = (
        box for role in layout.roles for box in role.boxes if box.tag == "nav" or box.node.attr("role") == "navigation"
    )
    for leaf in {leaf for box in menus for leaf in layout.leaves_of(box)}:
        weights[leaf] *= 0.2
    return weights
