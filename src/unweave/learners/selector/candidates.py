"""Every rule that reads a mention, with its cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urljoin

from msgspec.structs import replace

from unweave.learners.selector import costs
from unweave.learners.selector.anchors import after_sibling, anchored, by_column, by_own_text, within
from unweave.learners.selector.cuts import cuts, guards
from unweave.learners.selector.json_paths import json_paths
from unweave.learners.selector.locators import Locator, locators, selectors
from unweave.learners.selector.names import Namer
from unweave.page.attributes import URL_ATTRIBUTES, is_absolute
from unweave.page.captions.wording import is_caption
from unweave.page.dom import Element, Node, Run, Scope, ancestors, first_node, holds
from unweave.page.embedded import LINKED
from unweave.page.finder.pieces import pieces_of
from unweave.page.mention import Mention, whole_text
from unweave.page.outline import Outline, anchor_node
from unweave.page.page import Page
from unweave.page.regions import in_margin
from unweave.page.text import BLOCKS, is_hidden
from unweave.values.text import Span, fold, folded_offsets, unfolded_span
from unweave.wrapper.cut import Cut
from unweave.wrapper.field import Field
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Above, Steps

_GENERAL_THINGS = {
    "ld:WebPage": 1.5,
    "ld:WebSite": 2.0,
    "ld:ImageObject": 1.5,
    "ld:Article": 1.0,
    "ld:BlogPosting": 1.0,
}
_CUTS_A_PLACE = 10
_LOCATORS_A_CUT = 24
_LONGEST_CONTEXT = 400

Reading = tuple[float, Select]


class Candidate(NamedTuple):
    cost: float
    rule: Select | Json


def candidates(page: Page, mention: Mention, field: Field) -> list[Candidate]:
    """The rules that read this mention from the whole page, cheapest first."""
    namer = Namer(field.name, [mention.text], {fold(mention.text)}, several_pages=True)
    found = Proposer(namer, page, page.root, field.many).propose(mention)
    base = place_cost(mention)
    return sorted((Candidate(base + cost, rule) for cost, rule in found), key=lambda candidate: candidate.cost)


def place_cost(mention: Mention) -> float:
    """The cost of taking a value from where this mention stands."""
    element = mention.element
    if element is None:
        document = str(mention.path[0]) if mention.path else ""
        if not document.startswith(LINKED):
            return costs.OTHER_JSON
        return costs.LINKED_DATA + costs.GENERAL_THING * _GENERAL_THINGS.get(document, 0)
    if mention.path:
        return costs.OTHER_JSON
    if element.tag in ("meta", "link", "title"):
        whole_link = mention.span is None and is_absolute(mention.text)
        return costs.META_LINK if whole_link else costs.META_TAG + (element.tag == "title")
    cost = costs.HIDDEN * is_hidden(element) + costs.PAGE_MARGIN * in_margin(element)
    if not mention.attribute:
        return cost + costs.SHOWN_TEXT + is_absolute(mention.text)  # a shown address is often shortened
    steady = mention.attribute in URL_ATTRIBUTES or mention.attribute in ("content", "datetime")
    return cost + (costs.LINK if steady else costs.OTHER_ATTRIBUTE)


@dataclass
class Proposer:
    """Proposes rules that start from one scope: the page's root, a row, or a row of JSON."""

    namer: Namer
    page: Page
    scope: Any
    many: bool

    def __post_init__(self) -> None:
        self._ways: dict[Element, list[Locator]] = {}

    def propose(self, mention: Mention) -> Iterator[tuple[float, Select | Json]]:
        if mention.path:
            yield from self._in_json(mention)
            return
        node = anchor_node(self.page, mention)
        if node is None or isinstance(self.scope, tuple):
            return
        hidden = is_hidden(mention.node) if mention.node else False
        for cost, steps, reading in self._in_attribute(mention) if mention.attribute else self._in_text(mention, node):
            yield cost, replace(reading, find=steps, hidden=hidden)

    def ways_to(self, element: Element) -> list[Locator]:
        """Cheapest first."""
        if element not in self._ways:
            self._ways[element] = self._find_ways(element)
        return self._ways[element]

    def _find_ways(self, element: Element) -> list[Locator]:
        namer, page, scope, many = self.namer, self.page, self.scope, self.many
        found: list[Locator] = []
        starts = list(by_column(namer, page, element, scope, many))
        if holds(scope, element):
            found += locators(namer, element, scope, many)
            starts += anchored(namer, page, element, scope, many) if element != scope else ()
        else:
            outside = sorted(selectors(namer, element, page.root))[:10]
            around = 3.0 * holds(element, first_node(scope))
            found += [(cost + costs.POSITION + around, (Above(css),)) for cost, css in outside]
        for cost, steps, place in starts:
            found += [(cost + inner, steps + last) for inner, last in within(namer, element, place)]
        return sorted(found, key=lambda locator: locator[0])

    def _in_attribute(self, mention: Mention) -> Iterator[tuple[float, Steps, Select]]:
        assert mention.element is not None
        readings = [(cost, Select(attribute=mention.attribute, **how)) for cost, how in self.readings(mention)]
        ways = self.ways_to(mention.element) + by_own_text(self.namer, mention.element, self.scope)
        yield from _crossed(sorted(ways, key=lambda way: way[0]), readings)

    def _in_json(self, mention: Mention) -> Iterator[tuple[float, Json]]:
        skip = 2
        if isinstance(self.scope, tuple):
            row = self.scope[1]
            if row.node != mention.node or mention.path[: len(row.path)] != row.path:
                return
            starts, skip = [(0.0, Json())], len(row.path)
        elif mention.element is not None:
            ways = self.ways_to(mention.element)[:8]
            starts = [(0.5 * cost, Json(find=steps, attribute=mention.attribute)) for cost, steps in ways]
        else:
            first = Json(document=str(mention.path[0]))
            starts = [(0.0, first), *[(1.0, replace(first, every=True))] * self.many]
            starts = starts if self.scope == self.page.root else []
        readings = self.readings(mention)
        for path_cost, path in json_paths(self.namer, self.page, mention, skip):
            for start_cost, start in starts:
                for cost, how in readings:
                    yield path_cost + start_cost + cost, replace(start, path=path, **how)

    def readings(self, mention: Mention) -> list[tuple[float, dict[str, Any]]]:
        """How to get from an attribute's or a JSON value's text to the mention's."""
        text = whole_text(self.page, mention)
        if mention.span:
            return [(cost + 1.0, {"cut": cut}) for cost, cut in self._cuts(text, mention.span)]
        if is_absolute(mention.text):
            unknown = not self.page.base_url and text != mention.text
            return [(0.0, {"absolute": True, "base": urljoin(mention.text, "/") if unknown else ""}), (0.3, {})]
        return [(0.0, {})]

    def _cuts(self, text: str, span: Span) -> list[tuple[float, Any]]:
        found = cuts(text, span, self.many, self.namer.several_pages)
        found = [
            (cost + costs.DATA_IN_CUT * any(map(self.namer.quotes_data, (cut.after, cut.before))), cut)
            for cost, cut in found
        ]
        if "title" in self.namer.wanted:
            found = [(cost - 0.25 * cut.last, cut) for cost, cut in found]
        return sorted(found, key=lambda pair: pair[0])[:_CUTS_A_PLACE]

    def _in_text(self, mention: Mention, node: Node) -> Iterator[tuple[float, Steps, Select]]:
        outline, scope = self.page.view(Outline), self.scope
        start, end = outline.range_of(mention)
        holder = outline.holder(start, end) if start < end else None
        if holder is None:
            return
        inside, wider, blocks = holds(scope, node), 0, 0.0
        for level, element in enumerate([holder, *ancestors(holder)][:6]):
            first, last = outline.extent(element)
            wider += (first, last) != (start, end) and (level == 0 or outline.extent(element[0]) != (first, last))
            if wider > 1 + (mention.span is not None) or (level and last - first > end - start + _LONGEST_CONTEXT):
                break
            if inside and not holds(scope, element):
                break
            readings = self.read(mention, element, start, end)
            if (first, last) == (start, end):
                # The nearest block is the item; further out, it only happens to be alone in its list.
                extra = (
                    0.02 * level
                    + 0.1 * (element.tag not in BLOCKS and self.many)
                    + blocks * (1.0 if self.many else 0.1)
                )
                blocks += element.tag == "li" or 0.1 * (element.tag in BLOCKS)
            else:
                # The more text stands around a value, the more could get in a cut's way, and the slower it reads.
                extra = 0.5 * bool(level) + min(1.0, 0.01 * (last - first - (end - start)))
                readings = [(cost + _roundabout(mention, reading), reading) for cost, reading in readings]
            yield from _crossed(self.ways_to(element), readings, extra) if readings else ()
        if isinstance(scope, Run) and inside:
            readings = [
                (c + _roundabout(mention, reading), reading) for c, reading in self.read(mention, scope, start, end)
            ]
            yield from _crossed([(0.8, ())], readings)
        if inside and not isinstance(node, Element):
            starts = (
                *anchored(self.namer, self.page, node, scope, self.many),
                *after_sibling(self.namer, self.page, node, scope),
            )
            for cost, steps, place in starts:
                yield from _crossed([(cost, steps)], self.read(mention, place, start, end))

    def read(self, mention: Mention, place: Scope, start: int, end: int) -> list[Reading]:
        """Ways to get the mention's text from a place's."""
        outline, key = self.page.view(Outline), fold(mention.text)
        first, last = outline.extent(place)
        if last - first == len(key) and outline.key(place) == key:
            guarded = [Select(cut=Cut(pattern=pattern)) for pattern in guards(self.namer.values)]
            return [(0.0, Select()), *((costs.GUARD + 0.2 * rank, reading) for rank, reading in enumerate(guarded))]
        if last - first > len(key) + 4 * _LONGEST_CONTEXT and place not in (mention.node, self.scope):
            return []
        found = self._pieced(place, key) if last - first < 10 * (len(key) + _LONGEST_CONTEXT) else []
        if outline.folded[start:end] == key and first <= start and end <= last:
            reading = Select(preformatted=mention.element is not None and mention.element.closest("pre") is not None)
            text = reading.text(place)
            offsets = folded_offsets(text) if reading.preformatted else outline.lines(place)[1]
            if span := unfolded_span(offsets, start - first, end - first):
                found += [(cost, replace(reading, cut=cut)) for cost, cut in self._cuts(text, span)]
        return found

    def _pieced(self, element: Scope, key: str) -> list[Reading]:
        pieces = pieces_of(self.page.view(Outline), element, key)
        if pieces is None or len(pieces.skipped) > 8:
            return []
        joints = tuple({self.namer.names(at)[0][1]: mark for at, mark in pieces.joints.items()}.items())
        names = [self.namer.names(skipped)[0] for skipped in pieces.skipped]
        named = ",".join(dict.fromkeys(css for _, css in names))
        cost = costs.SKIP + 0.3 * sum(dict.fromkeys(cost for cost, _ in names))
        found = [(cost, Select(skip=named, joints=joints))]
        if pieces.skipped and not joints:
            found.append((costs.SKIP + 0.8, Select(skip="*")))
        return [(cost, reading) for cost, reading in found if fold(reading.text(element)) == key]


def _roundabout(mention: Mention, reading: Select) -> float:
    if mention.span is not None:
        return 0.0
    if reading.cut is None:
        return 0.75 * costs.ROUNDABOUT * bool(reading.skip)
    if reading.cut.split == " ":
        return costs.MISS  # elements that each happen to hold one word
    return 0.0 if is_caption(reading.cut.after) else costs.ROUNDABOUT


def _crossed(ways: list[Locator], readings: list[Reading], extra: float = 0.0) -> Iterator[tuple[float, Steps, Select]]:
    for rank, (reading_cost, reading) in enumerate(sorted(readings, key=lambda reading: reading[0])):
        for cost, steps in ways if rank == 0 else ways[:_LOCATORS_A_CUT]:
            yield cost + reading_cost + extra, steps, reading
