"""A long text that is searched for many values."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from stringzilla import find

_SCANS = 20_000  # cost about half as much as sorting the text's positions once
_WINDOW = 10
_LAST_CHARACTER = chr(0x10FFFF)


class TextIndex:
    """It scans until an index pays, so that labelling every row of a long table is not quadratic."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._searches = 0
        # StringZilla counts bytes, so every character must take as many.
        self._codec, self._width = ("utf-8", 1) if text.isascii() else ("utf-32-le", 4)
        self._bytes = text.encode(self._codec, "surrogatepass")

    def occurrences(self, key: str) -> Iterator[int]:
        self._searches += 1
        if self._searches > _SCANS:
            yield from self._look_up(key)
            return
        wanted, start = key.encode(self._codec, "surrogatepass"), -1
        while (start := find(self._bytes, wanted, start + 1)) >= 0:
            if start % self._width == 0:
                yield start // self._width

    @cached_property
    def _windows(self) -> tuple[Any, Any]:
        """The few characters that start at each position, sorted, and those positions."""
        import numpy

        padded = (self.text + "\0" * _WINDOW).encode("utf-32-le", "surrogatepass")
        windows = numpy.ndarray(len(self.text), f"<U{_WINDOW}", padded, strides=(4,))
        positions = windows.argsort()
        return windows[positions], positions

    def _look_up(self, key: str) -> list[int]:
        """By the rarest of the key's start, middle and end."""
        (windows, positions), width = self._windows, min(len(key), _WINDOW - 1)
        pieces = {at: key[at : at + width] for at in (0, (len(key) - width) // 2, len(key) - width)}
        found = {at: slice(*windows.searchsorted([piece, piece + _LAST_CHARACTER])) for at, piece in pieces.items()}
        offset = min(found, key=lambda at: found[at].stop - found[at].start)
        starts = (positions[found[offset]] - offset).tolist()
        return sorted(start for start in starts if start >= 0 and self.text.startswith(key, start))
