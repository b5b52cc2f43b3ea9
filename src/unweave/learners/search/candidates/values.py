"""Every rule that reads a mention, with its cost."""

from collections.abc import Callable, Iterator
from functools import partial
from heapq import merge
from itertools import product, starmap
from operator import itemgetter

from msgspec.structs import replace

from unweave.learners.search import costs
from unweave.learners.search.candidates.anchors import after_sibling, anchored, by_column, by_own_text, within
from unweave.learners.search.candidates.json_paths import json_paths
from unweave.learners.search.candidates.locators import Locator, best_selectors, like_cells, locators
from unweave.learners.search.candidates.names import Namer
from unweave.learners.search.candidates.readings import LONGEST_CONTEXT, PricedReading, Readings
from unweave.page.captions.wording import is_caption
from unweave.page.dom import Element, Node, Run, Scope, Stack, ancestors, holds
from unweave.page.mention import JsonRow, Mention, RuleScope
from unweave.page.outline import Outline, anchor_node
from unweave.page.page import Page
from unweave.page.rows.repeats import in_row
from unweave.page.set_aside import is_set_aside
from unweave.page.text import BLOCKS, is_hidden
from unweave.values.shape import shape_of
from unweave.wrapper.jsonpath import Json, above
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Above, Parent, Steps

_Proposals = Iterator[tuple[float, Steps, Select | None]]
"""Cheapest first. One without a reading only says that none of the rest is cheaper, so they can wait to be made."""

_LOCATORS_A_CUT = 24
_LEVELS = 6


def least_rule_cost(mention: Mention) -> float:
    """About the least that locating and cutting out a mention can cost."""
    return costs.TIE if mention.span is None else costs.DETOUR if mention.in_text else costs.CUT + costs.NAME


class Proposer:
    """Proposes rules that start from one scope: the page's root, or a row."""

    def __init__(self, namer: Namer, page: Page, scope: RuleScope, many: bool) -> None:
        self.namer, self.page, self.scope, self.many = namer, page, scope, many
        self.readings = Readings(namer, page, scope, many)
        self._ways: dict[Element, list[Locator]] = {}

    def propose(self, mention: Mention) -> Iterator[tuple[float, Select | Json | None]]:
        """Cheapest first, with a None wherever it pays to stop if the search has no use for costlier ones."""
        if mention.path:
            yield from sorted(self._in_json(mention), key=itemgetter(0))
        elif (node := anchor_node(self.page, mention)) and mention.node and not isinstance(self.scope, JsonRow):
            hidden = is_hidden(mention.node) or (not self.many and is_set_aside(self.page, mention.node))
            found = self._in_text if mention.in_text else self._in_attribute
            for cost, steps, reading in merge(*found(mention, node, self.scope), key=itemgetter(0)):
                yield cost, reading and replace(reading, find=steps, hidden=hidden)

    def _ways_to(self, element: Element, scope: Scope) -> list[Locator]:
        """Cheapest first."""
        if element not in self._ways:
            namer, found = self.namer, list[Locator]()
            starts = list(by_column(namer, self.page, element, scope, self.many))
            if isinstance(scope, Stack) and starts:
                pass  # what stands beside a column's cell is another record's
            elif holds(scope, element):
                found += locators(namer, element, scope, self.many)
                starts += anchored(namer, self.page, element, scope, self.many) if element != scope else ()
            elif element in (around := list(ancestors(scope))):
                found.append((costs.POSITION + costs.STEP, (Parent(around.index(element) + 1),)))
            else:
                extra = costs.POSITION
                outside = best_selectors(namer, element, self.page.root)[:10]
                found += [(cost + extra, (Above(css),)) for cost, css in outside]
                found += [(cost + extra + costs.TIE, (Above(css, True),)) for cost, css in like_cells(element, outside)]
            for cost, steps, place in starts:
                found += [(cost + inner, steps + last) for inner, last in within(namer, element, place)]
            self._ways[element] = sorted(found, key=itemgetter(0))
        return self._ways[element]

    def _in_json(self, mention: Mention) -> Iterator[tuple[float, Json]]:
        skip = 2
        if isinstance(self.scope, JsonRow):
            around = ((up, above(self.page, self.scope, up) if up else self.scope) for up in range(_LEVELS))
            up, row = next(((up, row) for up, row in around if in_row(self.page, row, mention)), (-1, self.scope))
            is_other_row = up > 0 and any(type(key) is int for key in mention.path[len(row.at.path) :])
            starts, skip = [(costs.POSITION * up, Json(up=up))] * (up >= 0 and not is_other_row), len(row.at.path)
        elif mention.element is not None:
            ways = self._ways_to(mention.element, self.scope)[:8]
            starts = [(costs.SHARE * cost, Json(find=steps, attribute=mention.attribute)) for cost, steps in ways]
        else:
            first = Json(document=str(mention.path[0]))
            starts = [(0.0, first), *[(costs.NAME, replace(first, every=True))] * self.many]
            starts = starts if self.scope == self.page.root else []
        ways_in = product(json_paths(self.namer, self.page, mention, skip), starts, self.readings.of_stored(mention))
        for (path_cost, path), (start_cost, start), (cost, read) in ways_in:
            rule = replace(start, path=path, cut=read.cut, absolute=read.absolute, base=read.base, escaped=read.escaped)
            yield path_cost + start_cost + cost, rule

    def _in_attribute(self, mention: Mention, node: Node, scope: Scope) -> Iterator[_Proposals]:
        assert isinstance(node, Element)
        ways = self._ways_to(node, scope) + by_own_text(self.namer, node, scope)
        yield _crossed(sorted(ways, key=itemgetter(0)), partial(self.readings.of_stored, mention))

    def _in_text(self, mention: Mention, node: Node, scope: Scope) -> Iterator[_Proposals]:
        def through(extra: float, element: Element, is_wider: bool) -> _Proposals:
            yield extra + costs.DETOUR * is_wider, (), None
            yield from _crossed(self._ways_to(element, scope), partial(self._read, mention, element, is_wider), extra)

        inside = holds(scope, node)
        for extra, element, is_wider in self._holders(mention):
            if inside and not holds(scope, element):
                break
            yield through(extra, element, is_wider)
        if isinstance(scope, Run) and inside:
            yield _crossed([(costs.DETOUR, ())], partial(self._read, mention, scope, True))
        if inside and not isinstance(node, Element):
            by_caption = anchored(self.namer, self.page, node, scope, self.many)
            for cost, steps, place in (*by_caption, *after_sibling(self.namer, self.page, node, scope)):
                yield _crossed([(cost, steps)], partial(self.readings.of_shown, mention, place))

    def _holders(self, mention: Mention) -> Iterator[tuple[float, Element, bool]]:
        """The elements around a mention that are worth reading, each with its cost and whether it shows more."""
        outline, wider, items = self.page.view(Outline), 0, 0
        start, end = outline.range_of(mention)
        holder = outline.holder(start, end) if start < end else None
        for level, element in enumerate([holder, *ancestors(holder)][:_LEVELS] if holder else ()):
            first, last = outline.extent(element)
            more = last - first - (end - start)
            wider += more > 0 and (level == 0 or outline.extent(element[0]) != (first, last))
            if wider > 1 + (mention.span is not None) or (level and more > LONGEST_CONTEXT):
                return
            if more:  # the more text stands around a value, the more could get in a cut's way
                yield costs.SHARE * bool(level) + min(costs.NAME, costs.PER_PLACE * more), element, True
            else:  # the nearest block is a list's item; further out, it only happens to be alone in its list
                as_item = costs.TIE * (element.tag not in BLOCKS) + costs.NAME * items if self.many else 0.0
                # A box around one amount may hold the old amount too on another page.
                per_level = costs.STEP if shape_of(mention.text) == "number" and not self.many else costs.PER_PLACE
                yield per_level * level + as_item, element, False
                items += element.tag == "li"

    def _read(self, mention: Mention, place: Scope, is_wider: bool) -> list[PricedReading]:
        readings = self.readings.of_shown(mention, place)
        return (
            [(cost + _roundabout(each), each) for cost, each in readings] if is_wider and not mention.span else readings
        )


def _roundabout(reading: Select) -> float:
    """The cost of taking out of a container what has an element of its own."""
    if reading.cut is None:
        return costs.CUT * bool(reading.skip)
    if reading.cut.split == " ":
        return costs.MISS  # elements that each happen to hold one word
    return costs.STEP if is_caption(reading.cut.after) else costs.TAG


def _crossed(ways: list[Locator], readings: Callable[[], list[PricedReading]], extra: float = 0.0) -> _Proposals:
    def with_reading(rank: int, priced: PricedReading) -> _Proposals:
        some = ways[:_LOCATORS_A_CUT] if rank else ways
        return ((extra + priced[0] + cost, steps, priced[1]) for cost, steps in some)

    if ways:
        yield extra + ways[0][0], (), None
        yield from merge(*starmap(with_reading, enumerate(sorted(readings(), key=itemgetter(0)))), key=itemgetter(0))
