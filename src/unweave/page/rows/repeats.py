"""The rows that stand around some nodes of a page."""

from collections.abc import Iterator, Sequence
from itertools import islice

from unweave.page.dom import Element, Node, Run, Scope, ancestors, holds, line_to, parent_of, run_between
from unweave.page.mention import JsonRow, Mention, RuleScope
from unweave.page.outline import anchor_node, document_order
from unweave.page.page import Page
from unweave.page.rows.layout import Layout, Role
from unweave.page.rows.records import run_of
from unweave.page.rows.runs import run_starts, runs_from


class Repeats:
    """Use it as `page.view(Repeats)`. What the page hides repeats nowhere."""

    def __init__(self, page: Page) -> None:
        self.layout = Layout([page])
        self._boxes = {box.node: box for role in self.layout.roles for box in role.boxes}
        self._runs: dict[Role, list[dict[Node, Run]]] = {}

    def peers(self, element: Element) -> list[Element]:
        """The elements that the template makes in the same place, itself included."""
        box = self._boxes.get(element)
        return [peer.node for peer in box.role.boxes] if box else [element]

    def are_peers(self, one: Element, other: Element) -> bool:
        box, other_box = self._boxes.get(one), self._boxes.get(other)
        return box is not None and other_box is not None and box.role is other_box.role

    def around(self, nodes: Sequence[Node], scope: Scope) -> Iterator[Scope]:
        """The repeated elements and runs of siblings inside a scope that hold all the nodes, innermost first."""
        lines = [{node, *ancestors(node)} for node in nodes]
        below = nodes[0]
        for element in _elements_around(nodes[0], scope, with_scope=True):
            if (box := self._boxes.get(element)) and below != element:
                runs = (found[below] for found in self._runs_in(box.role) if below in found)
                yield from (run for run in runs if not any(line.isdisjoint(run.nodes) for line in lines))
            if box and box.role.repeats and element != scope and all(element in line for line in lines):
                yield element
            below = element

    def _runs_in(self, parent: Role) -> list[dict[Node, Run]]:
        """For each way to part its children into runs, the run of each child."""
        if parent not in self._runs:
            ways = ([run_of(record.parts) for record in runs_from(role)] for role in run_starts(parent))
            self._runs[parent] = [{node: run for run in runs for node in run} for runs in ways]
        return self._runs[parent]


def possible_rows(page: Page, nodes: Sequence[Node], scope: Scope) -> list[Scope]:
    """What may be the row of a few values: what repeats around them and, since a page may list only one row, what
    holds them most tightly. Up to half may stand outside their row, in a heading or a spanning cell."""
    lines, found = [{node, *ancestors(node)} for node in nodes], list[Scope]()
    for start in nodes[:2]:
        held = {element: sum(element in line for line in lines) for element in _elements_around(start, scope)}
        most = [element for element, count in held.items() if 2 * count >= len(nodes) and element.tag != "body"]
        inside = [node for node, line in zip(nodes, lines) if most and most[0] in line]
        found += [*most[:2], *[element for element in most if held[element] == len(nodes)][:2]]
        found += islice(page.view(Repeats).around(inside or nodes, scope), 3)
    return list(dict.fromkeys([*found, siblings_holding(page, nodes)]))


def siblings_holding(page: Page, nodes: Sequence[Node]) -> Run:
    """The shortest run of siblings that holds all the nodes."""
    lines = [[node, *ancestors(node)] for node in nodes]
    parent = next((element for element in lines[0][1:] if all(element in line[1:] for line in lines)), None)
    branches = [line[line.index(parent) - 1] if parent else line[-1] for line in lines]
    branches.sort(key=page.view(document_order).__getitem__)
    return run_between(branches[0], branches[-1])


def _elements_around(node: Node, scope: Scope, with_scope: bool = False) -> list[Element]:
    start = node if isinstance(node, Element) else parent_of(node)
    if start is None or not holds(scope, node):
        return []
    inside = line_to(start, scope) if start != scope and holds(scope, start) else []
    return [*inside, scope] if with_scope and isinstance(scope, Element) else inside


def in_row(page: Page, row: RuleScope, mention: Mention) -> bool:
    if isinstance(row, JsonRow):
        return mention.node == row.at.node and mention.path[: len(row.at.path)] == row.at.path
    node = anchor_node(page, mention)
    return node is not None and holds(row, node)
