"""Where a table's rows may begin and end, judged by one labelled row."""

from collections.abc import Hashable, Iterator
from heapq import nsmallest
from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from unweave.labels import Label
from unweave.learners.search import costs
from unweave.learners.search.candidates.anchors import anchored, within
from unweave.learners.search.candidates.json_paths import json_paths
from unweave.learners.search.candidates.locators import (
    Locator,
    best_selectors,
    by_name,
    in_container,
    locators,
    positions,
    selectors,
)
from unweave.learners.search.candidates.names import Name, Namer, tag_name
from unweave.learners.search.candidates.places import place_cost
from unweave.learners.search.search import Candidate, Trial
from unweave.page.dom import (
    Element,
    Node,
    Run,
    Scope,
    child_elements,
    holds,
    next_element,
    parent_of,
    previous_element,
)
from unweave.page.mention import JsonRow, Mention, RuleScope
from unweave.page.page import Page
from unweave.page.rows.grouping import MentionPlace, spots_of, tightest_groups
from unweave.page.rows.inherited import column_holding, crossing
from unweave.page.rows.repeats import possible_rows
from unweave.page.text import HEADINGS, is_hidden
from unweave.values.text import tidy
from unweave.wrapper.field import Rule
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Columns, Find, Runs

_STARTS = 12
_GROUPS = 2
_JSON_PLACES = 4
_WAYS_A_ROW = 70
_WAYS_A_MARKER = 8


def row_rules(namer: Namer, page: Page, scope: RuleScope, facts: list[list[Label]], plain: bool) -> Iterator[Candidate]:
    """Rules that give this row among others. The `plain` ones only name an element, and are far quicker to make."""
    first = facts[0][0].mention
    yield from (Candidate(cost, rule, first) for cost, rule in _json_rows(namer, page, scope, facts))
    if isinstance(scope, JsonRow):
        return
    done: set[Hashable] = set()
    for group in tightest_groups(page, (fact_spots(page, scope, labels) for labels in facts), _STARTS)[:_GROUPS]:
        nodes = group.nodes
        hidden = all(is_hidden(node if isinstance(node, Element) else parent_of(node) or scope) for node in nodes)
        if (stack := column_holding(page, nodes)) and (table := child_elements(stack)[0].closest("table")):
            ways = (
                nsmallest(_WAYS_A_MARKER, locators(namer, table, scope, False), key=itemgetter(0))
                if holds(scope, table)
                else []
            )
            yield from (Candidate(costs.SHOWN + cost, Select((*steps, Columns())), first) for cost, steps in ways)
        for row in filter(None, [crossing(page, nodes), *possible_rows(page, nodes, scope)]):
            if row not in done:
                done.add(row)
                if isinstance(row, Run):
                    ways = [] if plain else list(_runs(namer, page, scope, row, nodes, done))
                else:
                    ways = nsmallest(
                        _WAYS_A_ROW, _ways_to_row(namer, page, scope, row, nodes, plain), key=itemgetter(0)
                    )
                paid = costs.SHOWN + costs.DATA * _is_list_around_row(row, nodes)
                yield from (Candidate(paid + cost, Select(steps, hidden=hidden), first) for cost, steps in ways)


def _is_list_around_row(row: Scope, nodes: list[Node]) -> bool:
    """A table or a list that has only one row on this page would merge the rows of another."""
    if not isinstance(row, Element) or row.tag not in ("table", "tbody", "ul", "ol"):
        return False
    return any(all(holds(item, node) for node in nodes) for item in row.select("tr,li")[:_WAYS_A_ROW])


def fact_spots(page: Page, scope: Scope, labels: list[Label]) -> list[MentionPlace]:
    mentions = [label.mention for label in labels if label.picked] or [label.mention for label in labels]
    return spots_of(page, scope, ((place_cost(page, m) + costs.CUT * (m.span is not None), m) for m in mentions))


def joined_with(best: Trial, others: list[Candidate]) -> Iterator[Candidate]:
    """Rows of several sorts get a selector for each."""
    for cost, rule, mention in others if (first := _bare_selector(best.rule)) else ():
        if css := _bare_selector(rule):
            yield Candidate(best.cost + costs.SHARE * cost, Select((Find(f"{first}, {css}"),)), mention)


def _bare_selector(rule: Rule) -> str:
    step = rule.find[0] if isinstance(rule, Select) and len(rule.find) == 1 and not rule.hidden else None
    return step.css if isinstance(step, Find) and step == Find(step.css) else ""


def _json_rows(namer: Namer, page: Page, scope: RuleScope, facts: list[list[Label]]) -> Iterator[tuple[float, Json]]:
    found = [
        [label.mention for label in labels if label.mention.path and label.mention.span is None] for labels in facts
    ]
    outer = scope.at if isinstance(scope, JsonRow) else None
    if not all(found) or not (outer or scope == page.root):
        return
    for mention in min(found, key=len)[:_JSON_PLACES]:
        skip = len(outer.path) if outer else 2
        if outer:
            start = Json()
        elif mention.element is not None:
            start = Json(find=(Find(namer.names(mention.element)[0][1]),), attribute=mention.attribute)
        else:
            start = Json(document=str(mention.path[0]))
        for depth in range(skip, len(mention.path)):
            row = Mention("", mention.node, mention.attribute, mention.path[:depth])
            is_list = depth > skip and type(mention.path[depth - 1]) is type(mention.path[depth]) is int
            for cost, path in json_paths(namer, page, row, skip):
                path += (None,) * is_list
                # A row that is a whole document has its like in other scripts.
                yield (
                    place_cost(page, mention) + cost,
                    replace(start, path=path, every=bool(start.document) and not path),
                )


def _ways_to_row(
    namer: Namer, page: Page, scope: Scope, element: Element, nodes: list[Node], plain: bool
) -> Iterator[Locator]:
    if plain and element != scope:
        yield from by_name(namer, element, scope)
    else:
        yield from locators(namer, element, scope, many=True)
    marks = _content_names(namer, element, nodes) + _without_edges(element)
    yield from ((cost, (Find(css),)) for cost, css in (selectors(namer, element, scope, marks) if marks else ()))
    for cost, steps, place in () if plain else anchored(namer, page, element, scope, many=True):
        yield from ((cost + costs.SHARE + inner, steps + last) for inner, last in within(namer, element, place) if last)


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
    return [(costs.WEAK_NAME, tag_name(row) + edges) for edges in dict.fromkeys((head, foot, head + foot)) if edges]


def _content_names(namer: Namer, element: Element, nodes: list[Node]) -> list[Name]:
    """Names for a row by what it holds, which sets it apart from headers, spacers and adverts."""
    cost, name = namer.names(element)[0]
    inner = [node if isinstance(node, Element) else parent_of(node) for node in nodes]
    marks = sorted({namer.names(e)[0] for e in inner if e is not None and e != element and holds(element, e)})
    found = [(costs.SHARE * (cost + mark_cost) + costs.CUT, f"{name}:has({mark})") for mark_cost, mark in marks[:2]]
    # Rows with classes of their own, such as stripes, still have the same parts.
    parts = sorted(namer.names(child)[0] for child in child_elements(element)[:_WAYS_A_MARKER])
    return found + [(part_cost + costs.CUT, f"{tag_name(element)}:has(> {part})") for part_cost, part in parts[:1]]


def _runs(
    namer: Namer, page: Page, scope: Scope, run: Run, nodes: list[Node], done: set[Hashable]
) -> Iterator[Locator]:
    """Rows that are siblings with no element around them: each starts, or ends, at some marker."""
    parent, branches = parent_of(run), [node for node in run if type(node) is Element or tidy(node.text)]
    if parent is None or not branches:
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
            ways += [(cost + costs.SHARE * name_cost, steps, name) for name_cost, name in names[:2]]
        for cost, css in best_selectors(namer, parent, scope)[:4] if holds(scope, parent) and parent != scope else ():
            for position, step in positions(css, parent, scope):
                ways += [(in_container(cost + c) + position, (step,), name) for c, name in names[:2]]
        ways = nsmallest(_WAYS_A_MARKER, ways, key=itemgetter(0))
        for name in _rhythm(marker, branches):  # costly, but all that bare siblings have
            ways += [(cost, (), css) for cost, css in nsmallest(4, selectors(namer, marker, scope, [name]))]
        higher = HEADINGS[: HEADINGS.index(marker.tag)] if marker.tag in HEADINGS else HEADINGS
        for rank, until in enumerate((",".join([*higher, "hr"]), "", "br")):
            yield from (
                (costs.CUT + extra + costs.STEP * rank + cost, (*steps, Runs(css, until, ends)))
                for cost, steps, css in ways
            )


def _own_names(namer: Namer, marker: Element, branches: list[Node]) -> list[Name]:
    """The marker's best names among those that the rest of its row does not have."""
    rest = [branch for branch in branches if isinstance(branch, Element) and branch != marker]
    classes = (name for token in (marker.attr("class") or "").split() for name in namer.token(token, "class"))
    names = dict.fromkeys([*namer.names(marker), *((cost, tag_name(marker) + css) for cost, css in classes)])
    return [name for name in names if not any(other.matches(name[1]) for other in rest)][:3] or namer.names(marker)[:3]


def _markers(branches: list[Node]) -> Iterator[tuple[Element, bool, float]]:
    """A row's last part is likelier to be missing than its first, which would merge it with the next."""
    for edge, step, ends in ((branches[0], previous_element, False), (branches[-1], next_element, True)):
        marker = edge if isinstance(edge, Element) else step(edge)
        for distance in range(3):
            if marker is None:
                break
            yield marker, ends, costs.SHARE * distance + costs.CUT * (ends and marker.tag not in ("br", "hr"))
            marker = step(marker)


def _rhythm(marker: Element, branches: list[Node]) -> list[Name]:
    """Every second or third sibling, for rows of bare `<tr>`s."""
    parent = parent_of(marker)
    like = [child for child in child_elements(parent) if child.tag == marker.tag] if parent else []
    least = sum(isinstance(branch, Element) and branch.tag == marker.tag for branch in branches)
    periods = (least, least + 1) if least > 1 else ()
    return [
        (costs.POSITION + costs.CUT, f"{tag_name(marker)}:nth-of-type({n}n+{like.index(marker) % n + 1})")
        for n in periods
    ]
