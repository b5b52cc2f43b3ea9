"""A head and a tail: the strings that fence the rows off from what looks like them above and below."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from unweave.learners.delimiters import strings
from unweave.wrapper.delimiters import Repeat, ScannedRow

_REACH = 2500
_PER_CHARACTER = 1 / 400  # the nearer the rows, the less can come between on another page

Listing = tuple[str, list[ScannedRow]]
"""A page's text and its true rows."""


def heads(body: Repeat, pages: Sequence[Listing]) -> Iterator[str]:
    """Strings whose first occurrence ends after every false start, and before the first true row."""
    stretches = [(text, text.rfind(body.start, 0, rows[0].start), rows[0].start) for text, rows in pages if rows]
    empty = [text for text, rows in pages if not rows]

    def holds(head: str) -> bool:
        if not all((at := text.find(head, 0, end)) >= 0 and at + len(head) > false for text, false, end in stretches):
            return False
        return all((at := text.find(head)) < 0 or text.find(body.start, at + len(head)) < 0 for text in empty)

    text, false, end = min(stretches, key=lambda stretch: stretch[2] - stretch[1])
    landmarks = strings.landmarks(text, max(0, false - 60, end - _REACH), end)
    ranked = sorted((cost + _PER_CHARACTER * (end - at), head) for cost, at, head in landmarks)
    valid = list(islice(filter(holds, (head for _, head in ranked)), 20))
    # A head that is unique on the page is unlikely to turn up any earlier on another.
    return iter(sorted(valid, key=lambda head: (strings.holds_number(head), text.count(head) > 1)))


def tails(starts: list[str], pages: Sequence[Listing]) -> Iterator[str]:
    """Strings that come after the last true row before any false start does, and never between true rows."""
    stretches = [(text, rows, _next_start(text, starts, rows[-1].end)) for text, rows in pages if rows]

    def holds(tail: str) -> bool:
        for text, rows, false in stretches:
            if false < len(text) and text.find(tail, rows[-1].end, false + len(tail)) < 0:
                return False
        pairs = ((text, *pair) for text, rows, _ in stretches for pair in pairwise(rows))
        return all(text.find(tail, row.end, following.start + len(tail)) < 0 for text, row, following in pairs)

    def among_rows(tail: str) -> bool:
        return any(text.find(tail, rows[0].start, rows[-1].end) >= 0 for text, rows, _ in stretches)

    text, rows, false = min(stretches, key=lambda one: (one[2] == len(one[0]), one[2] - one[1][-1].end))
    end = rows[-1].end
    landmarks = strings.landmarks(text, end, min(false + 60, end + _REACH))
    ranked = sorted(
        (cost + _PER_CHARACTER * (at - end) - 0.5 * tail.startswith("</"), tail) for cost, at, tail in landmarks
    )
    valid = list(islice(filter(holds, (tail for _, tail in ranked)), 20))
    return iter(sorted(valid, key=lambda tail: (strings.holds_number(tail), among_rows(tail))))


def last_starts(body: Repeat) -> list[str]:
    """What the scan looks for after a row: the next row, or one more of the rows that end this one."""
    last = body.parts[-1]
    return [body.start, *(last_starts(last) if isinstance(last, Repeat) else ())]


def _next_start(text: str, starts: list[str], cursor: int) -> int:
    return min(at if (at := text.find(start, cursor)) >= 0 else len(text) for start in starts)
