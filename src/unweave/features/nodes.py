"""The nodes that can be described, their text, and what they inherit from the elements around them."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from unweave.page.dom import Element, Node, Run, Scope, Text, parent_of
from unweave.page.page import Page
from unweave.page.text import BLOCKS, CODE, HIDDEN, lines_of

Inherited = TypeVar("Inherited")

TEXT = "#text"
"""Text with no tag inside it, such as the value in `<b>Vendor:</b> Acme`."""
LINE = "#line"
"""What stands between two line breaks or blocks, inside an element that holds more."""


def text(page: Page, node: Scope) -> str:
    """The node's visible text, with its line ends."""
    known: dict[Scope, str] = page.memo(text)
    if node not in known:
        known[node] = lines_of(node)
    return known[node]


def inherited(
    page: Page, element: Element | None, step: Callable[[Inherited, Element], Inherited], start: Inherited
) -> Inherited:
    """`step` folded over the elements from the root down to this one, each of them once for the page."""
    known: dict[Element, Inherited] = page.memo(step)
    waiting = []
    while element is not None and element not in known:
        waiting.append(element)
        element = parent_of(element)
    value = start if element is None else known[element]
    for below in reversed(waiting):
        value = known[below] = step(value, below)
    return value


def nodes_among(scope: Scope, among: str) -> list[Scope]:
    """In page order, the scope's nodes of one sort: TEXT, LINE, or the elements that a CSS selector matches."""
    if among == TEXT:
        return [node for node in _walk(scope, CODE, only_children=True) if isinstance(node, Run)]
    if among == LINE:
        return list(_lines(scope))
    itself = [scope] if isinstance(scope, Element) and scope.matches(among) else []
    return [*itself, *scope.select(among)]


def text_nodes(page: Page, scope: Scope | None = None) -> list[Scope]:
    """In page order, the visible elements that have text directly in them, and the bare texts beside elements."""
    nodes = _walk(scope or page.root, HIDDEN, only_children=False)
    return [node for node in nodes if any(map(is_text, node))]


def is_text(node: Node) -> bool:
    return type(node) is Text and not node.data.isspace()


def _walk(scope: Scope, skip: str, only_children: bool) -> Iterator[Scope]:
    """The elements and the texts; a text that is all of its element only with `only_children`."""
    skipped = set(scope.select(skip))
    waiting: list[Node] = [scope] if isinstance(scope, Element) else list(reversed(scope.nodes))
    while waiting:
        node = waiting.pop()
        if type(node) is Element and node not in skipped:
            yield node
            if only_children or len(node) > 1 or (len(node) and type(node[0]) is Element):
                waiting += reversed(list(node))
        elif is_text(node):
            yield Run((node,))


def _lines(scope: Scope) -> Iterator[Run]:
    starts: dict[Node, Run] = {}
    holders = dict.fromkeys(parent_of(block) for block in scope.select(_BREAKS))
    for holder in holders:
        if holder is not None:
            outside = isinstance(scope, Run) and holder == scope.parent
            starts |= {line.nodes[0]: line for line in lines_in(scope if outside else holder)}
    for top in scope:
        for node in (top, *top.descendants):
            if node in starts:
                yield starts[node]


_BREAKS = ",".join(sorted(BLOCKS))


def lines_in(scope: Scope) -> Iterator[Run]:
    """The runs of a scope's children that line breaks and blocks set apart."""
    line: list[Node] = []
    for node in (*scope, None):
        if node is None or (type(node) is Element and node.tag in BLOCKS):
            if line:
                yield Run(line)
            line = []
        elif line or type(node) is Element or is_text(node):
            line.append(node)
