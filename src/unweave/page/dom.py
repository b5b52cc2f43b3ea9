"""The tree's node types, and runs of siblings that no element holds together."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

from turbohtml import Document, Element, Node, SelectorSyntaxError, Text, XPath, parse, parse_fragment, unescape

__all__ = ["Document", "Element", "Node", "Text", "XPath", "parse", "parse_fragment", "unescape"]


_is_element = partial(type.__instancecheck__, Element)  # no Python runs for each ancestor
_PROBE = Element("p")


class Run:
    """Neighbouring siblings taken as one: a `<dt>` with its `<dd>`, or the text between two `<br>`."""

    __slots__ = ("nodes",)

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = tuple(nodes)

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Run) and self.nodes == other.nodes

    def __hash__(self) -> int:
        return hash((self.nodes[0], self.nodes[-1]))

    @property
    def parent(self) -> Node | None:
        return self.nodes[0].parent

    def select(self, css: str) -> list[Element]:
        found = []
        for element in child_elements(self):
            if element.matches(css):
                found.append(element)
            found += element.select(css)
        return found

    def select_one(self, css: str) -> Element | None:
        for element in child_elements(self):
            found = element if element.matches(css) else element.select_one(css)
            if found is not None:
                return found
        return None


class Stack(Run):
    """The cells of one column of a table, taken as one."""

    __slots__ = ()


Scope = Element | Run


def child_elements(scope: Scope) -> list[Element]:
    return [node for node in scope if type(node) is Element]


def parent_of(node: Node | Run) -> Element | None:
    parent = node.parent
    return parent if type(parent) is Element else None


def ancestors(node: Node | Run) -> Iterator[Element]:
    """The elements around a node, nearest first."""
    around: Iterator[Any] = (node.nodes[0] if isinstance(node, Run) else node).ancestors
    return takewhile(_is_element, around)


def next_element(node: Node) -> Element | None:
    sibling = node.next_sibling
    while sibling is not None and type(sibling) is not Element:
        sibling = sibling.next_sibling
    return sibling


def previous_element(node: Node) -> Element | None:
    sibling = node.previous_sibling
    while sibling is not None and type(sibling) is not Element:
        sibling = sibling.previous_sibling
    return sibling


@lru_cache(maxsize=4096)
def check_css(*selectors: str) -> None:
    """Raise ValueError for a selector that does not parse. An empty one stands for none."""
    for css in filter(None, selectors):
        try:
            _PROBE.matches(css)
        except SelectorSyntaxError as error:
            raise ValueError(str(error)) from None


def element_of(node: Scope) -> Element | None:
    """The node itself, or the element that holds a run."""
    return node if isinstance(node, Element) else parent_of(node)


def first_node(scope: Scope) -> Node:
    return scope.nodes[0] if isinstance(scope, Run) else scope


def common_ancestor(scopes: list[Scope]) -> Element | None:
    """The smallest element that is, or holds, each of the scopes."""
    first = scopes[0]
    line = [*([first] if isinstance(first, Element) else []), *ancestors(first)]
    heights, highest = {element: height for height, element in enumerate(line)}, 0
    for scope in scopes[1:]:
        element = scope if isinstance(scope, Element) else parent_of(scope)
        while element is not None and element not in heights:
            element = parent_of(element)
        if element is None:
            return None
        highest = max(highest, heights[element])
    return line[highest] if line else None


def holds(scope: Scope, node: Node) -> bool:
    line = {node, *ancestors(node)}
    return not line.isdisjoint(scope.nodes) if isinstance(scope, Run) else scope in line


def line_to(element: Element, scope: Scope) -> list[Element]:
    """The element and its ancestors inside the scope, nearest first."""
    top = scope.parent if isinstance(scope, Run) else scope
    return [element, *takewhile(lambda parent: parent != top, ancestors(element))]


def run_between(first: Node, last: Node) -> Run:
    nodes = [first]
    while nodes[-1] != last and (following := nodes[-1].next_sibling) is not None:
        nodes.append(following)
    return Run(nodes)
