"""Whether a row that nobody labelled is one more of the labelled kind, or something else between like delimiters."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Indel

from unweave.learners.delimiters.spots import Source
from unweave.sampling import spread
from unweave.values.recognizers import TEXT, kind_of
from unweave.wrapper.delimiters import Delimited, Repeat, ScannedRow, read

Skeleton = tuple[str, ...]

_CONTAINERS = frozenset(
    name
    for tag in ("table", "ul", "ol", "dl", "pre", "form", "hr", "select", "nav", "aside", "footer", "section", "main")
    for name in (tag, f"/{tag}")
) | {f"h{level}" for level in range(1, 7)}
_BLOCKS = _CONTAINERS | {"tr", "td", "li", "dt", "dd", "div"}
_EMPHASIS = {"/a", "/b", "/i", "/u", "/em", "/strong", "/span", "/p"}
_ALIKE = 0.6
_MOST_TAGS = 200
_MOST_KNOWN = 30


def skeleton(source: Source, start: int, end: int) -> Skeleton:
    """The names of the tags in a stretch, or its line ends if it has none."""
    first, last = source.tag_before(start) + 1, source.tag_before(end)
    if first > last:
        lines = source.text[start:end].split("\n")
        return tuple("line" if line.strip() else "blank" for line in lines[1:-1][:_MOST_TAGS])
    return tuple(
        source.tag_name(number).partition(".")[0] for number in range(first, min(last + 1, first + _MOST_TAGS))
    )


def extent(row: ScannedRow) -> tuple[int, int]:
    """From the start of a row's first value to the end of its last."""
    spans = list(_spans(row))
    return spans[0][0], spans[-1][1]


def _spans(row: ScannedRow) -> Iterator[tuple[int, int]]:
    for part in filter(None, row.parts):
        yield part if isinstance(part, tuple) else (extent(part[0])[0], extent(part[-1])[1])


def _frame(source: Source, row: ScannedRow) -> Skeleton:
    return tuple(name for one, other in pairwise(_spans(row)) for name in skeleton(source, one[1], other[0]))


def _gap(source: Source, row: ScannedRow, following: ScannedRow) -> Skeleton:
    return skeleton(source, extent(row)[1], extent(following)[0])


def _near(one: Skeleton, known: Sequence[Skeleton]) -> bool:
    return one in known or any(Indel.normalized_similarity(one, other) >= _ALIKE for other in known)


class SourceLikeness:
    """What the labelled rows of one table look like. `runs` give the rows found together, and which are labelled."""

    def __init__(self, repeat: Repeat, runs: Sequence[tuple[Source, list[ScannedRow], set[int]]]) -> None:
        self.repeat = repeat
        labelled = [(source, rows[number]) for source, rows, numbers in runs for number in sorted(numbers)]
        labelled = spread(labelled, _MOST_KNOWN)
        self.frames = list({_frame(source, row) for source, row in labelled})
        self.gaps = self._gaps(runs)
        self.kinds: list[set[str]] = [set() for _ in repeat.parts]
        self.inside: list[set[str]] = [set() for _ in repeat.parts]
        self.longest = [0 for _ in repeat.parts]
        for source, row in labelled:
            for number, kind, tags, length in self._values(source, row):
                self.kinds[number].add(kind)
                self.inside[number] |= tags
                self.longest[number] = max(self.longest[number], length)

    @staticmethod
    def _gaps(runs: Sequence[tuple[Source, list[ScannedRow], set[int]]]) -> list[Skeleton]:
        """What stands between labelled neighbours; if there are none, the least that stands beside a labelled row."""
        between, beside = set[Skeleton](), set[Skeleton]()
        for source, rows, numbers in runs:
            for number in sorted({one for labelled in numbers for one in (labelled - 1, labelled)}):
                if 0 <= number < len(rows) - 1:
                    gap = _gap(source, rows[number], rows[number + 1])
                    (between if {number, number + 1} <= numbers else beside).add(gap)
        return sorted(between)[:_MOST_KNOWN] or sorted(beside, key=lambda gap: (len(gap), gap))[:1]

    def _values(self, source: Source, row: ScannedRow) -> Iterator[tuple[int, str, frozenset[str], int]]:
        for number, (part, span) in enumerate(zip(self.repeat.parts, row.parts)):
            if isinstance(part, Delimited) and isinstance(span, tuple):
                text = read(source.text[span[0] : min(span[1], span[0] + 500)], part.raw)
                kind = "numeric" if kind_of(text) not in (TEXT, "url", "email") else TEXT
                yield number, kind if text else "", _BLOCKS.intersection(skeleton(source, *span)), span[1] - span[0]

    def alike(self, source: Source, row: ScannedRow) -> bool:
        odd_kinds = 0
        for number, kind, tags, length in self._values(source, row):
            if tags - self.inside[number] or length > 20 * self.longest[number] + 300:
                return False
            odd_kinds += bool(kind) and kind != "numeric" and self.kinds[number] == {"numeric"}
        numeric = sum(kinds == {"numeric"} for kinds in self.kinds)
        return not (odd_kinds and odd_kinds == numeric) and _near(_frame(source, row), self.frames)

    def adjoin(self, source: Source, row: ScannedRow, following: ScannedRow) -> bool:
        """Whether two rows stand in one list, with no heading, rule or element's end between them that others lack."""
        gap = _gap(source, row, following)
        seen = {name for known in self.gaps for name in known}
        left = {name for name in gap if name.startswith("/") and name[1:] not in gap} - _EMPHASIS
        if (left | _CONTAINERS.intersection(gap)) - seen:
            return False
        return _near(gap, self.gaps) or (bool(seen - {"line", "blank"}) and len(gap) <= 3 * max(map(len, self.gaps)))
