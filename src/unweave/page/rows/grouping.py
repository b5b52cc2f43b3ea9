"""Which mentions of a row's values belong together, when each value stands in several places."""

from bisect import bisect_left
from collections.abc import Iterable
from math import log
from operator import itemgetter
from typing import NamedTuple

from unweave.page.dom import Element, Node, Run, Scope, ancestors, common_ancestor, holds
from unweave.page.mention import Mention
from unweave.page.outline import Outline, anchor_node, document_order
from unweave.page.page import Page

_NEARBY = 4


class MentionPlace(NamedTuple):
    """Where a mention stands, and how unlikely a place that is for a value."""

    rank: int
    cost: float
    node: Node


class Group(NamedTuple):
    cost: float
    nodes: list[Node]
    """One for each value, the rarest value's first."""
    box: Element
    """The smallest element that holds them all."""


def spots_of(page: Page, scope: Scope, mentions: Iterable[tuple[float, Mention]]) -> list[MentionPlace]:
    """In page order, and each node once, for its cheapest mention."""
    order, spots = page.view(document_order), dict[Node, MentionPlace]()
    for cost, mention in sorted(mentions, key=itemgetter(0)):
        node = None if mention.path else anchor_node(page, mention)
        if node is not None and node not in spots and holds(scope, node):
            spots[node] = MentionPlace(order[node], cost, node)
    return sorted(spots.values())


def tightest_groups(page: Page, values: Iterable[list[MentionPlace]], count: int) -> list[Group]:
    """Up to `count` mentions of the rarest value, each with the nearest mention of each other one. The best first."""
    rarest, *others = sorted(filter(None, values), key=len) or [[]]
    starts = sorted(rarest, key=lambda spot: spot.cost)[:count]
    return sorted((_group(page, start, others) for start in starts), key=itemgetter(0))


def _group(page: Page, start: MentionPlace, others: list[list[MentionPlace]]) -> Group:
    around, near = {start.node, *ancestors(start.node)}, [start]

    def apart(spot: MentionPlace) -> tuple[float, int]:
        shared = len(around.intersection((spot.node, *ancestors(spot.node))))
        return 0.5 * spot.cost - shared, abs(spot.rank - start.rank)

    for spots in others:
        at = bisect_left(spots, (start.rank,))
        near.append(min(spots[max(0, at - _NEARBY) : at + _NEARBY], key=apart))
    nodes = [spot.node for spot in near]
    box = common_ancestor([node if isinstance(node, Element) else Run([node]) for node in nodes]) or page.root
    first, last = page.view(Outline).extent(box)
    return Group(sum(spot.cost for spot in near) / len(near) + 0.5 * log(20 + last - first) * bool(others), nodes, box)
