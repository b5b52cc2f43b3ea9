"""Corroboration: recognizers' hits bear each other out when they come in the same order, row after row.

A recognizer that finds too much offers several slots, and the one that keeps step with the others is meant. One that
misses values leaves cells unlabelled, for the learned rule to fill.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, permutations, product
from statistics import mean

from unweave.page.dom import ancestors, common_ancestor
from unweave.page.page import Page
from unweave.teachers.recognizers.hits import Hit, HitGroup

_COMBINATIONS = 200
_SLOTS = 5
_PERMUTED_COLUMNS = 4
_JUDGED_PAGES = 3
_JUDGED_HITS = 150  # of a page's, when combinations are compared
_SHARED_ROWS = 0.5

Row = dict[str, Hit]


@dataclass
class CorroboratedRows:
    slots: tuple[HitGroup, ...]
    """In the order of the columns on the page."""
    merit: float

    def rows(self, page: Page) -> list[Row]:
        return _parted(_in_order(self.slots, page, None))

    @property
    def length(self) -> float:
        """Rows on an average page."""
        return max(slot.count / len(slot.hits) for slot in self.slots)


def tables(choices: Sequence[Sequence[HitGroup]]) -> list[CorroboratedRows]:
    """The ways to take one slot for each field so that the hits make rows, likeliest first."""
    numbered = product(*(range(min(len(slots), _SLOTS)) for slots in choices))
    ranked = sorted(islice(numbered, 100 * _COMBINATIONS), key=sum)[:_COMBINATIONS]
    found = (_table([slots[number] for slots, number in zip(choices, numbers)]) for numbers in ranked)
    return sorted(filter(None, found), key=lambda table: -round(table.merit, 1))


def _table(slots: list[HitGroup]) -> CorroboratedRows | None:
    pages = [page for page, _ in Counter(page for slot in slots for page in slot.hits).most_common(_JUDGED_PAGES)]
    starts = [(page, hit.start, bool(hit.link)) for slot in slots for page in pages for hit in slot.hits.get(page, ())]
    if all(slot.is_single for slot in slots) or len(set(starts)) < len(starts):
        return None
    layouts = {order: [_in_order(order, page, _JUDGED_HITS) for page in pages] for order in _orders(slots)}
    fewest = min(sum(map(len, layout)) for layout in layouts.values())
    # Rotating the columns also makes rows, but of values that stand further apart in the tree.
    shortest = (order for order, layout in layouts.items() if sum(map(len, layout)) == fewest)
    order = max(shortest, key=lambda one: sum(map(_closeness, layouts[one])))
    if len(slots) > 1 and not _keep_step(slots, layouts[order]):
        return None
    filled = sum(len(row) for rows in layouts[order] for row in rows) / (fewest * len(slots))
    size = min(fewest / len(pages), 20) / 10
    return CorroboratedRows(order, mean(slot.merit for slot in slots) + 2 * filled + size)


def _keep_step(slots: list[HitGroup], layout: list[list[Row]]) -> bool:
    """Every slot's hits mostly share a row with another's, but for the fullest slot, which fixes the rows."""
    fullest = max(slots, key=lambda slot: slot.count)
    for slot in (slot for slot in slots if slot is not fullest):
        held = [(number, rows) for rows in layout for number, row in enumerate(rows) if slot.field in row]
        shared = [(number, rows) for number, rows in held if len(rows[number]) > 1]
        if len(shared) < max(2, _SHARED_ROWS * len(held)):
            return False
        # A value above or below a list meets only its first or its last row.
        if slot.is_single and (all(not n for n, _ in shared) or all(n == len(rows) - 1 for n, rows in shared)):
            return False
    return True


def _orders(slots: list[HitGroup]) -> Iterator[tuple[HitGroup, ...]]:
    if len(slots) <= _PERMUTED_COLUMNS:
        yield from permutations(slots)
        return
    # With many columns, the order in which they follow each hit of the fullest one, and its rotations.
    fullest = max(slots, key=lambda slot: slot.count)
    order = tuple(sorted(slots, key=lambda slot: _distance_after(fullest, slot)))
    yield from (order[turn:] + order[:turn] for turn in range(len(order)))


def _distance_after(anchor: HitGroup, slot: HitGroup) -> float:
    gaps = [
        hit.start - max(before)
        for page, hits in slot.hits.items()
        for hit in hits[:10]
        if (before := [one.start for one in anchor.hits.get(page, ())[:_JUDGED_HITS] if one.start <= hit.start])
    ]
    return sum(gaps) / len(gaps) if gaps else float("inf")


def _in_order(order: Sequence[HitGroup], page: Page, most: int | None) -> list[Row]:
    """A hit starts a new row unless its column comes after the last one's."""
    hits = ((hit, column) for column, slot in enumerate(order) for hit in slot.hits.get(page, ()))
    rows: list[Row] = []
    last = len(order)
    for hit, column in sorted(hits, key=lambda entry: (entry[0].start, entry[0].link is None))[:most]:
        if column <= last:
            rows.append({})
        rows[-1][order[column].field], last = hit, column
    return rows


def _depth(one: Hit, other: Hit) -> int:
    joint = common_ancestor([one.element, other.element])
    return sum(1 for _ in ancestors(joint)) if joint else 0


def _closeness(rows: list[Row]) -> int:
    return sum(_depth(*pair) for row in rows for pair in pairwise(row.values()))


def _parted(rows: list[Row]) -> list[Row]:
    """Leave out what only looks like one row: the start of one and the end of the next, where both have a gap."""
    depths = [min((_depth(*pair) for pair in pairwise(row.values())), default=None) for row in rows]
    widest = max(map(len, rows), default=0)
    usual = Counter(depth for row, depth in zip(rows, depths) if depth is not None and len(row) == widest)
    least = usual.most_common(1)[0][0] if usual else 0
    return [row for row, depth in zip(rows, depths) if depth is None or depth >= least]
