"""Where a node stands in the tree."""

from collections import Counter
from typing import NamedTuple

from unweave.features.nodes import TEXT, inherited, is_text
from unweave.features.registry import feature
from unweave.page.dom import Element, Node, Scope, child_elements, element_of, first_node, parent_of
from unweave.page.page import Page


class _Place(NamedTuple):
    of_tag: int = 1
    of_tag_from_end: int = 1
    of_all: int = 1
    line: int = 1


def tag_path(page: Page, node: Scope) -> tuple[str, ...]:
    """The tags from the root down to the node."""
    return tuple(str(path(page, node)).split("/")[1:])


@feature("number", "position")
def position(page: Page, node: Scope) -> int:
    """Its place among the siblings with its tag, from 1."""
    return _place(page, node).of_tag


@feature("word", "position")
def path(page: Page, node: Scope) -> str:
    """The tags from the root down to the node, such as `/html/body/p/#text`."""
    above = inherited(page, element_of(node), _add_tag, "")
    return above if isinstance(node, Element) else f"{above}/{TEXT}"


@feature("number", "position")
def position_from_end(page: Page, node: Scope) -> int:
    """Its place among the siblings with its tag, from 1 at the end."""
    return _place(page, node).of_tag_from_end


@feature("number", "position")
def sibling_number(page: Page, node: Scope) -> int:
    """Its place among all sibling elements and texts, from 1."""
    return _place(page, node).of_all


@feature("number", "position")
def line_number(page: Page, node: Scope) -> int:
    """One more than the `<br>` among its earlier siblings."""
    return _place(page, node).line


@feature("number", "position")
def depth(page: Page, node: Scope) -> int:
    """How many elements are around it."""
    return inherited(page, parent_of(node), _add_level, 0)


@feature("number", "shape")
def child_count(page: Page, node: Scope) -> int:
    """How many elements are directly in it."""
    return len(child_elements(node))


def _add_tag(above: str, element: Element) -> str:
    return f"{above}/{element.tag}"


def _add_level(levels: int, element: Element) -> int:
    return levels + 1


def _place(page: Page, node: Scope) -> _Place:
    known: dict[Node, _Place] = page.memo(_Place)
    first, parent = first_node(node), parent_of(node)
    if first not in known and parent is not None:
        known.update(_places(parent))
    return known.get(first, _Place())


def _places(parent: Element) -> dict[Node, _Place]:
    tags = {child: child.tag if type(child) is Element else TEXT if is_text(child) else "" for child in parent}
    totals, seen, places, counted = Counter(tags.values()), Counter[str](), {}, 0
    for child, tag in tags.items():
        places[child] = _Place(seen[tag] + 1, totals[tag] - seen[tag], counted + 1, seen["br"] + 1)
        seen[tag] += 1
        counted += bool(tag)
    return places
