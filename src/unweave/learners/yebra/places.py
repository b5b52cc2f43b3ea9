"""Nodes that could be classified for a mention, and how alike two of them are."""

from unweave.features import LINE, TEXT, feature_named, follow
from unweave.features.nodes import lines_in
from unweave.learners.search.candidates.names import tag_name
from unweave.learners.yebra.vectors import value_of
from unweave.page.dom import Element, Node, Run, Scope, ancestors, child_elements, first_node, holds, parent_of
from unweave.page.mention import Mention
from unweave.page.outline import Outline, anchor_node
from unweave.page.page import Page
from unweave.page.text import BLOCKS

Place = tuple[str, Scope]
"""A node, after the sort of nodes that it is classified among."""

_LEVELS = 5
_LONGEST_CONTEXT = 400
_RESEMBLANCE = (
    ((), "path", 1.5),
    ((), "ancestors", 2.0),
    ((), "classes", 1.0),
    ((), "roles", 1.0),
    ((), "label", 1.0),
    ((), "id", 0.3),
    ((), "position", 0.3),
    (("parent",), "position", 0.2),
    (("parent", "parent"), "position", 0.1),
)


def places_of(page: Page, scope: Scope, mention: Mention) -> list[Place]:
    """The nodes in a scope from which a mention can be read, innermost first."""
    anchor = None if mention.path else anchor_node(page, mention)
    if anchor is None or not holds(scope, anchor):
        return []
    if mention.attribute:
        return [place_at(anchor)]
    outline = page.view(Outline)
    start, end = outline.range_of(mention)
    holder = outline.holder(start, end) if start < end else None
    if holder is None:
        return []
    around = [holder, *ancestors(holder)][:_LEVELS]
    found = [place_at(outline.texts[outline.piece_at(start)])]
    below = next(node for node in line_down(outline.texts[outline.piece_at(start)]) if node.parent == holder)
    for child, element in zip([below, *around], around):
        if line := line_around(page, element, child):
            found.append((LINE, line))
        found.append(place_at(element))
    extents = {place: outline.extent(place[1]) for place in found if holds(scope, first_node(place[1]))}
    covering = {place: last - first for place, (first, last) in extents.items() if first <= start and end <= last}
    sizes = sorted(set(covering.values()))
    widest = max([size for size in sizes[:3] if size <= end - start + _LONGEST_CONTEXT] or sizes[:1], default=0)
    return [place for place, size in covering.items() if size <= widest]


def is_only_child(place: Place) -> bool:
    """Whether this is a text that its element stands for just as well."""
    parent = parent_of(place[1])
    return place[0] == TEXT and parent is not None and len(parent) == 1


def place_at(node: Node) -> Place:
    return (tag_name(node), node) if isinstance(node, Element) else (TEXT, Run((node,)))


def line_around(page: Page, parent: Element, child: Node) -> Run | None:
    """The line of `parent` that holds a child, if the parent is more than that line."""
    known: dict[Element, dict[Node, Run]] = page.memo(line_around)
    if parent not in known:
        broken = any(element.tag in BLOCKS for element in child_elements(parent))
        known[parent] = {node: line for line in lines_in(parent) for node in line} if broken else {}
    return known[parent].get(child)


def distance(page: Page, node: Scope, other_page: Page, other: Scope) -> float:
    """From 0, for nodes that play the same part in their pages or rows, to about 7."""
    total = 0.0
    for relations, name, weight in _RESEMBLANCE:
        feature = feature_named(name)
        one, two = (
            value_of(page, follow(node, relations), feature),
            value_of(other_page, follow(other, relations), feature),
        )
        if one != two:
            both = isinstance(one, frozenset) and isinstance(two, frozenset)
            total += weight * (len(one ^ two) / len(one | two) if both else 1)  # type: ignore[operator]
    return total


def line_down(node: Node) -> list[Node]:
    """The nodes from the root down to this one."""
    return [node, *ancestors(node)][::-1]
