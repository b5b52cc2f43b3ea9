"""Telling a page's content from its frame of menus, facets and sidebars."""

from collections import Counter
from functools import cache
from itertools import takewhile

from unweave.page.regions import MARGINS, MENUS, is_named_as_margin
from unweave.page.rows.layout import CHOICE, Box, Layout, Leaf, Role

_LEAST_CONTENT = 300  # characters; a page with fewer may be all menu
_TEXTS_A_CHOICE = 2.5  # a facet has a caption and a count; a record that can be ticked has more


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
        if box.tag == "header" or box.node.matches(MARGINS):
            return True
        return "h1" not in box.shape and (is_named_as_margin(box.node) or _is_facet(box)) and not self._holds_most(box)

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
    menus = (box for role in layout.roles for box in role.boxes if box.node.matches(MENUS))
    for leaf in {leaf for box in menus for leaf in layout.leaves_of(box)}:
        weights[leaf] *= 0.2
    return weights
