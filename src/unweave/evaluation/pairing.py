"""Pairing true rows with found ones, so that a value in the wrong row is wrong."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import islice

_RAREST = 3
_HOLDERS_TRIED = 50


def pair_rows(wanted: Iterable[Collection[Hashable]], found: Sequence[Collection[Hashable]]) -> Iterator[int | None]:
    """For each true row, the number of the found row that shares most of its values. None serves twice."""
    holders: dict[Hashable, dict[int, None]] = defaultdict(dict)
    for number, row in enumerate(found):
        for value in row:
            holders[value][number] = None
    for row in wanted:
        # The rarest values find the row; the common ones would only make this quadratic.
        rarest = nsmallest(_RAREST, (holders[value] for value in row if holders.get(value)), key=len)
        near = {number for numbers in rarest for number in islice(numbers, _HOLDERS_TRIED)}
        best = min(near, key=lambda number: (-sum(value in found[number] for value in row), number), default=None)
        if best is not None:
            for value in found[best]:
                del holders[value][best]
        yield best
