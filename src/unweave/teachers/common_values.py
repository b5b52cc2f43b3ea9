"""Keeping a long table's labels linear: a value that stands in every row is labelled only near its own."""

from bisect import bisect_left
from collections.abc import Sequence

from unweave.page.dom import first_node
from unweave.page.mention import Mention
from unweave.page.outline import document_order
from unweave.page.page import Page

RARE = 20
"""A value with at most this many can say where its row is."""
_EACH_SIDE = 8
_COMMON = 200


def is_common(mentions: Sequence[Mention], row: int) -> bool:
    """Whether a value is narrowed. The rows of an ordinary table keep more, which show where else it stands."""
    return len(mentions) > (_COMMON if row < _COMMON else RARE)


class OrderedMentions:
    """The many mentions of one value, in page order."""

    def __init__(self, page: Page, mentions: Sequence[Mention]) -> None:
        self._order = page.view(document_order)
        self._mentions = sorted(mentions, key=self._position)
        self._positions = [self._position(mention) for mention in self._mentions]

    def near(self, anchors: Sequence[Mention]) -> list[Mention]:
        middles = (bisect_left(self._positions, self._position(anchor)) for anchor in anchors)
        numbers = {number for middle in middles for number in range(max(0, middle - _EACH_SIDE), middle + _EACH_SIDE)}
        return [self._mentions[number] for number in sorted(numbers) if number < len(self._mentions)]

    def _position(self, mention: Mention) -> tuple[int, list[str], int]:
        rank = -1 if mention.node is None else self._order[first_node(mention.node)]
        return rank, [str(step).zfill(9) for step in mention.path], mention.span[0] if mention.span else 0
