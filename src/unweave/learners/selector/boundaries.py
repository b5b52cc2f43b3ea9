"""Where a table's rows may begin and end, judged by one labelled row."""

from collections.abc import Iterator
from heapq import nsmallest
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from unweave.labels import Label
from unweave.learners.selector import costs
from unweave.learners.selector.anchors import anchored, within
from unweave.learners.selector.candidates import place_cost
from unweave.learners.selector.json_paths import json_paths
from unweave.learners.selector.locators import Locator, locators, positions, selectors
from unweave.learners.selector.names import Name, Namer, tag_name
from unweave.page.dom import (
    Element,
    Node,
    Scope,
    ancestors,
    child_elements,
    holds,
    line_to,
    next_element,
    parent_of,
    previous_element,
)
from unweave.page.mention import Mention
from unweave.page.outline import Outline, anchor_node, document_order
from unweave.page.page import Page
from unweave.page.text import HEADINGS, is_hidden
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Find, Runs

_CLUSTERS = 4
_LEVELS = 6
_RUN = 1.5
_WAYS_A_ROW = 70
_WAYS_A_MARKER = 12


def row_sources(
    namer: Namer, page: Page, scope: Any, facts: list[list[Label]]
) -> Iterator[tuple[float, Select | Json]]:
    """Rules that give this row among others."""
    yield from _json_rows(namer, page, scope, facts)
    if isinstance(scope, tuple):
        return
    done: set[Any] = set()
    for base, nodes in _clusters(page, scope, facts):
        hidden = all(is_hidden(node if isinstance(node, Element) else parent_of(node) or scope) for node in nodes)
        for cost, steps in (*_whole_elements(namer, page, scope, nodes, done), *_runs(namer, page, scope, nodes, done)):
            yield base + cost, Select(find=steps, hidden=hidden)


def _json_rows(namer: Namer, page: Page, scope: Any, facts: list[list[Label]]) -> Iterator[tuple[float, Json]]:
    found = [
        [label.mention for label in labels if label.mention.path and label.mention.span is None] for labels in facts
    ]
    in_row = isinstance(scope, tuple)
    if not all(found) or not (in_row or scope == page.root):
        return
    for mention in min(found, key=len)[:_CLUSTERS]:
        skip = len(scope[1].path) if in_row else 2
        if in_row:
            start = Json()
        elif mention.element is not None:
            start = Json(find=(Find(namer.names(mention.element)[0][1]),), attribute=mention.attribute)
        else:
            start = Json(document=str(mention.path[0]))
        for depth in range(skip, len(mention.path)):
            row = Mention("", mention.node, mention.attribute, mention.path[:depth])
            for cost, path in json_paths(namer, page, row, skip):
                # A row that is a whole document has its like in other scripts.
                yield place_cost(mention) + cost, replace(start, path=path, every=bool(start.document) and not path)


def _clusters(page: Page, scope: Scope, facts: list[list[Label]]) -> list[tuple[float, list[Node]]]:
    """The tightest groups of one mention of each of the row's values. The rarest value's node comes first."""
    order, spots = page.view(document_order), []
    for labels in facts:
        placed = [(anchor_node(page, label.mention), label.mention) for label in labels[:400]]
        inside = [(node, m) for node, m in placed if node is not None and holds(scope, node)]
        spots += [inside] if inside else []
    clusters = []
    for rare in sorted(spots, key=len)[:2]:
        for node, mention in sorted(rare, key=lambda spot: place_cost(spot[1]) + (spot[1].span is not None))[:12]:
            heights = {around: height for height, around in enumerate((node, *ancestors(node)))}

            def apart(spot: tuple[Node, Mention], node: Node = node, heights: dict[Node, int] = heights) -> Any:
                shared = next(heights[around] for around in (spot[0], *ancestors(spot[0])) if around in heights)
                return shared, abs(order[spot[0]] - order[node])

            near = [min(others, key=apart)[0] for others in spots if others is not rare]
            width = max(order[n] for n in (node, *near)) - min(order[n] for n in (node, *near))
            clusters.append((width, place_cost(mention) + (mention.span is not None), [node, *near]))
    clusters.sort(key=lambda cluster: (cluster[0] + 5) * (1 + cluster[1]))
    return [(costs.SHOWN_TEXT, nodes) for _, _, nodes in clusters[:_CLUSTERS]]


def _whole_elements(namer: Namer, page: Page, scope: Scope, nodes: list[Node], done: set[Any]) -> Iterator[Locator]:
    start = nodes[0] if isinstance(nodes[0], Element) else parent_of(nodes[0])
    if start is None or start == scope or not holds(scope, start):
        return
    lines = [{node, *ancestors(node)} for node in nodes]
    holding = [e for e in line_to(start, scope) if 2 * sum(e in line for line in lines) >= len(lines)]
    repeated = [e for e in holding[:_LEVELS] if _has_like_sibling(e)][:2]
    for element in dict.fromkeys(
        [*holding[:2], *[e for e in holding if all(e in line for line in lines)][:2], *repeated]
    ):
        if element not in done and element.tag != "body":
            done.add(element)
            yield from nsmallest(_WAYS_A_ROW, _ways_to_row(namer, page, scope, element, nodes), key=itemgetter(0))


def _ways_to_row(namer: Namer, page: Page, scope: Scope, element: Element, nodes: list[Node]) -> Iterator[Locator]:
    yield from locators(namer, element, scope, many=True)
    marks = _content_names(namer, element, nodes) + _without_edges(element)
    yield from ((cost, (Find(css),)) for cost, css in (selectors(namer, element, scope, marks) if marks else ()))
    for cost, steps, place in anchored(namer, page, element, scope, many=True):
        yield from ((cost + 0.5 + inner, steps + last) for inner, last in within(namer, element, place) if last)


def _has_like_sibling(element: Element) -> bool:
    return any(s is not None and s.tag == element.tag for s in (next_element(element), previous_element(element)))


def _without_edges(row: Element) -> list[Name]:
    """A name for the rows between a header and a footer that have the rows' own tag."""
    parent = parent_of(row)
    like = [child for child in child_elements(parent) if child.tag == row.tag] if parent else []
    if len(like) < 3:
        return []
    middle = {name for child in like[1:-1] for name in (child.attr("class") or "").split()}
    last = [name for name in (like[-1].attr("class") or "").split() if name not in middle and name.isalpha()]
    head = ":nth-of-type(n+2)" if row.tag == "tr" and row != like[0] else ""
    foot = f":not(.{last[0]})" if last and row != like[-1] else ""
    return [(costs.OTHER_NAME, tag_name(row) + edges) for edges in dict.fromkeys((head, foot, head + foot)) if edges]


def _content_names(namer: Namer, element: Element, nodes: list[Node]) -> list[Name]:
    """Names for a row by what it holds, which sets it apart from headers, spacers and adverts."""
    cost, name = namer.names(element)[0]
    inner = [node if isinstance(node, Element) else parent_of(node) for node in nodes]
    marks = sorted({namer.names(e)[0] for e in inner if e is not None and e != element and holds(element, e)})
    return [(0.5 * (cost + mark_cost) + 1.6, f"{name}:has({mark})") for mark_cost, mark in marks[:2]]


def _runs(namer: Namer, page: Page, scope: Scope, nodes: list[Node], done: set[Any]) -> Iterator[Locator]:
    """Rows that are siblings with no element around them: each starts, or ends, at some marker."""
    lines: list[list[Node]] = [[node, *ancestors(node)] for node in nodes]
    shared = [node for node in lines[0][1:] if all(node in line[1:] for line in lines)]
    parent = shared[0] if shared else None
    if not isinstance(parent, Element):
        return
    order = page.view(document_order)
    branches = sorted({line[line.index(parent) - 1] for line in lines}, key=order.__getitem__)
    if not _rows_share(page, parent, branches):
        return
    for marker, ends, extra in _markers(branches):
        if (marker, ends) in done or not holds(scope, marker) or marker == scope:
            continue
        done.add((marker, ends))
        names = [*_own_names(namer, marker, branches), *_content_names(namer, marker, nodes)]
        ways: list[tuple[float, tuple[Any, ...], str]] = [
            (c, (), css) for c, css in selectors(namer, marker, scope, names)
        ]
        for cost, steps, _ in anchored(namer, page, marker, scope, many=True):
            ways += [(cost + 0.5 * name_cost, steps, name) for name_cost, name in names[:2]]
        for cost, css in (
            sorted(selectors(namer, parent, scope))[:4] if holds(scope, parent) and parent != scope else ()
        ):
            for position, step in positions(css, parent, scope):
                ways += [(costs.FIRST_CONTAINER + position + 0.7 * (cost + c), (step,), name) for c, name in names[:2]]
        ways = nsmallest(_WAYS_A_MARKER, ways, key=itemgetter(0))
        for name in _rhythm(marker, branches):  # costly, but all that bare siblings have
            ways += [(cost, (), css) for cost, css in nsmallest(4, selectors(namer, marker, scope, [name]))]
        higher = HEADINGS[: HEADINGS.index(marker.tag)] if marker.tag in HEADINGS else HEADINGS
        for until_cost, until in ((0.0, ",".join([*higher, "hr"])), (0.3, ""), (0.4, "br")):
            yield from (
                (_RUN + extra + until_cost + cost, (*steps, Runs(css, until, ends))) for cost, steps, css in ways
            )


def _own_names(namer: Namer, marker: Element, branches: list[Node]) -> list[Name]:
    """The marker's best names among those that the rest of its row does not have."""
    rest = [branch for branch in branches if isinstance(branch, Element) and branch != marker]
    classes = (name for token in (marker.attr("class") or "").split() for name in namer.token(token, "class"))
    names = dict.fromkeys([*namer.names(marker), *((cost, tag_name(marker) + css) for cost, css in classes)])
    return [name for name in names if not any(other.matches(name[1]) for other in rest)][:3] or namer.names(marker)[:3]


def _rows_share(page: Page, parent: Element, branches: list[Node]) -> bool:
    """Whether the parent could hold more rows than this one."""
    outline = page.view(Outline)
    first = next((node for node in branches if isinstance(node, Element)), None)
    others = [child for child in child_elements(parent) if child not in branches]
    if first is None:
        return bool(others)
    return (
        any(child.tag in (first.tag, "br") for child in others)
        or not _has_like_sibling(parent)
        or not outline.key(parent)
    )


def _markers(branches: list[Node]) -> Iterator[tuple[Element, bool, float]]:
    for edge, step, ends in ((branches[0], previous_element, False), (branches[-1], next_element, True)):
        marker = edge if isinstance(edge, Element) else step(edge)
        for distance in range(3):
            if marker is None:
                break
            yield (
                marker,
                ends,
                0.4 * distance + (0.0 if marker.tag in ("br", "hr") else 0.3 * ends + 0.8 * (marker.tag == "img")),
            )
            marker = step(marker)


def _rhythm(marker: Element, branches: list[Node]) -> list[Name]:
    """Every second or third sibling, for rows of bare `<tr>`s."""
    parent = parent_of(marker)
    like = [child for child in child_elements(parent) if child.tag == marker.tag] if parent else []
    least = sum(isinstance(branch, Element) and branch.tag == marker.tag for branch in branches)
    periods = (least, least + 1) if least > 1 else ()
    return [
        (costs.POSITION + 1.5, f"{tag_name(marker)}:nth-of-type({n}n+{like.index(marker) % n + 1})") for n in periods
    ]
