"""The relations that lead from a node to a neighbour. Siblings and children are elements or bare texts."""

from collections.abc import Callable, Iterable

from unweave.features.nodes import is_text
from unweave.page.dom import Element, Node, Run, Scope, parent_of


def _first_of(nodes: Iterable[Node]) -> Scope | None:
    for node in nodes:
        if type(node) is Element:
            return node
        if is_text(node):
            return Run((node,))
    return None


def _left(node: Scope) -> Scope | None:
    return _first_of((node.nodes[0] if isinstance(node, Run) else node).previous_siblings)


def _right(node: Scope) -> Scope | None:
    return _first_of((node.nodes[-1] if isinstance(node, Run) else node).next_siblings)


def _last_child(node: Scope) -> Scope | None:
    return _first_of(reversed(list(node)))


RELATIONS: dict[str, Callable[[Scope], Scope | None]] = {
    "parent": parent_of,
    "left": _left,
    "right": _right,
    "first_child": _first_of,
    "last_child": _last_child,
}


def follow(node: Scope, relations: Iterable[str]) -> Scope | None:
    """The node that the relations lead to, one after another; None if one leads nowhere."""
    for relation in relations:
        reached = RELATIONS[relation](node)
        if reached is None:
            return None
        node = reached
    return node
