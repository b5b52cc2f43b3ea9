"""Finding values in the source text, with no tree: as text that runs across tags, or as they stand in the markup."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from unweave.page.dom import unescape
from unweave.page.page import Page
from unweave.values.text import Span, fold, folded_offsets, is_boundary

MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)"
    r"""|</?[a-z!?](?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+(?:>|\Z)""",
    re.IGNORECASE | re.DOTALL,
)
CLOSED_ENTITY = re.compile(r"&(?:#\d{1,8}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,31});")
_ENTITY = re.compile(CLOSED_ENTITY.pattern + "?")
_CHUNK = 2000


class Occurrence(NamedTuple):
    start: int
    end: int
    raw: bool
    """It is in the markup itself, not in the text that the markup shows."""


class SourceIndex:
    """Use it as `page.view(SourceIndex)`. Offsets count in `page.source`."""

    def __init__(self, page: Page) -> None:
        self.source = page.source
        self.tags = [found.span() for found in MARKUP.finditer(self.source)]
        self._starts = [start for start, _ in self.tags]
        self._found: dict[str, list[Occurrence]] = {}

    def tag_before(self, offset: int) -> int:
        """The number of the last tag that starts before an offset; -1 if there is none."""
        return bisect_right(self._starts, offset - 1) - 1

    def find(self, value: str) -> list[Occurrence]:
        """Every occurrence in source order, whatever its spacing, entities, quotes, dashes and letter case."""
        key = fold(value)
        if key not in self._found:
            spans = dict.fromkeys(self._raw.find(key), True) | dict.fromkeys(self._shown.find(key), False)
            self._found[key] = sorted(
                Occurrence(start, end, raw)
                for (start, end), raw in spans.items()
                if is_boundary(self.source, start) and is_boundary(self.source, end)
            )
        return self._found[key]

    @cached_property
    def _shown(self) -> "_Folded":
        ends = [0, *(end for _, end in self.tags)]
        return _Folded(self.source, zip(ends, [*self._starts, len(self.source)]), _ENTITY)

    @cached_property
    def _raw(self) -> "_Folded":
        return _Folded(self.source, [(0, len(self.source))], CLOSED_ENTITY)


class _Folded:
    """Stretches of the source, decoded and folded into one string, with the way back."""

    def __init__(self, source: str, stretches: Iterable[Span], entity: re.Pattern[str]) -> None:
        self._pieces = [piece for stretch in stretches for piece in _pieces(source, stretch, entity)]
        folded = [fold(text) for _, _, text in self._pieces]
        self._starts = [0, *accumulate(map(len, folded))]
        self._folded = "".join(folded)
        self._offsets: dict[int, list[int]] = {}

    def find(self, key: str) -> Iterator[Span]:
        at = self._folded.find(key) if key else -1
        while at >= 0:
            first, last = self._character(at), self._character(at + len(key) - 1)
            if first[2] == at and last[3] == at + len(key):
                yield first[0], last[1]
            at = self._folded.find(key, at + 1)

    def _character(self, offset: int) -> tuple[int, int, int, int]:
        """The character or entity at an offset of the folded string: its span in the source, then in that string."""
        number = bisect_right(self._starts, offset) - 1
        (start, end, text), base = self._pieces[number], self._starts[number]
        if len(text) != end - start:
            return start, end, base, self._starts[number + 1]
        if number not in self._offsets:
            self._offsets[number] = folded_offsets(text)
        offsets = self._offsets[number]
        at = bisect_right(offsets, offset - base) - 1
        return start + at, start + at + 1, base + offsets[at], base + offsets[at + 1]


def _pieces(source: str, stretch: Span, entity: re.Pattern[str]) -> Iterator[tuple[int, int, str]]:
    start, end = stretch
    for found in entity.finditer(source, start, end):
        text = unescape(found[0])
        if len(text) <= 2 and text != found[0]:
            yield from _chunks(source, start, found.start())
            yield found.start(), found.end(), text
            start = found.end()
    yield from _chunks(source, start, end)


def _chunks(source: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    for first in range(start, end, _CHUNK):
        last = min(first + _CHUNK, end)
        yield first, last, source[first:last]
