"""A long text that is searched for many values."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

_SCANS = 3000  # cost about as much as sorting the text's positions once
_WINDOW = 10


class Haystack:
    """It scans until an index pays, so that labelling every row of a long table is not quadratic."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._searches = 0
        self._sorted: list[int] = []

    def occurrences(self, key: str) -> Iterator[int]:
        self._searches += 1
        if self._searches > _SCANS:
            yield from self._look_up(key)
            return
        start = self.text.find(key)
        while start >= 0:
            yield start
            start = self.text.find(key, start + 1)

    def _look_up(self, key: str) -> list[int]:
        text, width = self.text, min(len(key), _WINDOW)
        self._sorted = self._sorted or sorted(range(len(text)), key=lambda at: text[at : at + _WINDOW])

        def window(at: int) -> str:
            return text[at : at + width]

        ranges = []
        for offset in {0, (len(key) - width) // 2, len(key) - width}:
            piece = key[offset : offset + width]
            first, last = (search(self._sorted, piece, key=window) for search in (bisect_left, bisect_right))
            ranges.append((last - first, first, offset))
        count, first, offset = min(ranges)
        starts = (at - offset for at in self._sorted[first : first + count])
        return sorted(start for start in starts if start >= 0 and text.startswith(key, start))
