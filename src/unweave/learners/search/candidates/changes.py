"""Change the example and see: a cut must still give the value when that, or the data around it, is another."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from unweave.learners.search import costs
from unweave.learners.search.candidates.names import Namer
from unweave.page.site import figures_in
from unweave.values.text import Span, has_digits, has_letters
from unweave.wrapper.cut import Cut

_REACH = 200  # characters on either side of the value in which data is changed
_NUMBER = re.compile(r"\d+(?:([.,])\d+)*")
_SEPARATOR = re.compile(r" [·•|/–-] |[,;] ")
_DIGITS = re.compile(r"\d+")


class Change(NamedTuple):
    """The example as another page might have it, and the cost of failing there."""

    cost: float
    left: str
    value: str
    right: str

    def is_cut_by(self, cut: Cut, many: bool) -> bool:
        text, span = self.left + self.value + self.right, (len(self.left), len(self.left) + len(self.value))
        return (
            span in cut.spans(text)
            if many and self.value
            else next(cut.spans(text), None) == (span if self.value else None)
        )


def changes(namer: Namer, left: str, value: str, right: str) -> list[Change]:
    def around(find: Callable[[str], list[Span]], change: Callable[[str], str], cost: float) -> Change:
        near_left, near_right = left[-_REACH:], right[:_REACH]
        text, start, end = near_left + value + near_right, len(near_left), len(near_left) + len(value)
        spans = sorted(find(text))
        return Change(
            cost,
            left[:-_REACH] + _changed(text, 0, start, spans, change),
            value,
            _changed(text, end, len(text), spans, change) + right[_REACH:],
        )

    found = [
        around(figures_in, _other_figure, costs.OWN_DATA),
        around(figures_in, _longer_figure, costs.NAME),
        # Words that stay while the examples' values differ may be the template's after all.
        around(namer.data.words_in, _other_word, costs.DATA if namer.several_examples else costs.OWN_DATA),
        *_other_values(left, value, right),
        *(_fewer_parts(left, value, right) if _NUMBER.fullmatch(value) else ()),
    ]
    return [change for change in found if change[1:] != (left, value, right)]


def _changed(text: str, start: int, end: int, spans: list[Span], change: Callable[[str], str]) -> str:
    pieces = []
    for first, last in spans:
        if start <= first and last <= end:
            pieces += [text[start:first], change(text[first:last])]
            start = last
    return "".join(pieces) + text[start:end]


def _other_word(word: str) -> str:
    return word[::-1].swapcase()


def _other_figure(figure: str) -> str:
    if has_digits(figure):
        return "".join(chr(ord(c) + (3 if int(c) < 7 else -6)) if c.isdecimal() else c for c in figure)
    return _other_word(figure) if figure.isalpha() else "¤" * len(figure)


def _longer_figure(figure: str) -> str:
    return figure[0] + figure


def _fewer_parts(left: str, value: str, right: str) -> Iterator[Change]:
    """Of "3 beds · 2 baths", either part may be missing. A change without a value must give none."""
    if (end := _SEPARATOR.search(right)) and has_letters(right[: end.start()]) and has_digits(right):
        yield Change(costs.NAME, left, "", right[end.end() :])
    if (start := _SEPARATOR.search(left)) and has_digits(left[: start.start()]) and has_letters(right):
        yield Change(costs.NAME, left[start.end() :], value, right)


def _other_values(left: str, value: str, right: str) -> Iterator[Change]:
    if value[0].isdecimal() and left.endswith("+"):  # the sign is the number's own, and gives way to a minus
        yield Change(costs.OWN_DATA, left[:-1], f"-{value}", right)
    elif value[0] in "-−+" and value[1:2].isdecimal():
        yield Change(costs.OWN_DATA, left, f"-{value[1:]}" if value[0] == "+" else value[1:], right)
    if number := _NUMBER.fullmatch(value):
        one, (group, point) = value[0], ".," if number[1] == "," else ",."
        yield Change(costs.CUT, left, f"{one}{group}{one * 3}{point}{one * 2}", right)
        if not left[-1:].strip("\n ("):
            yield Change(costs.STEP, left, f"-{value}", right)
        if not right[:1].isalpha():
            yield from (Change(costs.STEP, left, value + more, right) for more in ("K", " 204", " million"))
    elif has_digits(value):
        yield Change(costs.CUT, left, _DIGITS.sub(lambda run: _longer_figure(run[0]), value), right)
    if value[-1].isalpha():
        yield Change(costs.DETOUR, left, f"{value} 2 Xy", right)
