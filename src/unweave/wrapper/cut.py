"""Cutting a value out of a longer text."""

import re
from collections.abc import Iterator
from typing import Literal

from unweave.values.patterns import compile_pattern
from unweave.values.text import Span
from unweave.wrapper.field import Stored

_NOT_ZERO = "(?s).*[1-9].*"
_DIGIT_ABOVE_ZERO = re.compile("[1-9]")


class Cut(Stored, frozen=True):
    """The parts apply in this order, each to what the one before it left. A newline stands for the end of a line."""

    line: int | Literal["each"] | None = None
    """Counted from 0, or from -1 at the end."""
    after: str = ""
    """Must be there, or there is no value. With a newline first, it must start a line."""
    before: str = ""
    """If it is not there, the value runs to the end."""
    split: str = ""
    part: int | None = None
    """Which of the split parts; all of them if None."""
    pattern: str = ""
    """RE2. The value is the first group of the first match, or the whole match."""
    last: bool = False
    """The value ends at the last `before`, and not at the first."""

    def __post_init__(self) -> None:
        if self.pattern not in ("", _NOT_ZERO):
            compile_pattern(self.pattern)

    def spans(self, text: str) -> Iterator[Span]:
        whole = (0, len(text))
        lines = [whole] if self.line is None else _parts(text, whole, "\n", None if self.line == "each" else self.line)
        for start, end in lines:
            if self.after.startswith("\n") and text.startswith(self.after[1:], start, end):
                start += len(self.after) - 1
            elif self.after:
                start = text.find(self.after, start, end)
                if start < 0:
                    continue
                start += len(self.after)
            if self.before:
                word = self.before.lstrip(" ")
                if word[:1].isalpha() and word != self.before and text.startswith(word, start, end):
                    continue  # the words that follow the value, and no value
                stop = text.rfind(self.before, start, end) if self.last else text.find(self.before, start, end)
                end = end if stop < 0 else stop
            for span in _parts(text, (start, end), self.split, self.part) if self.split else [(start, end)]:
                first, last = _trimmed(text, self._search(text, span) if self.pattern else span)
                if first < last:
                    yield first, last

    def _search(self, text: str, span: Span) -> Span:
        if self.pattern == _NOT_ZERO:  # most prices have it, and RE2 is slow to call
            return span if _DIGIT_ABOVE_ZERO.search(text, *span) else (0, 0)
        pattern = compile_pattern(self.pattern)
        found = pattern.search(text[span[0] : span[1]])
        start, end = found.span(min(pattern.groups, 1)) if found else (0, 0)
        return span[0] + start, span[0] + end

    def describe(self) -> str:
        if self == NOT_ZERO:
            return "unless it is zero"
        words = []
        if self.line is not None:
            words.append("each line" if self.line == "each" else f"{ordinal(self.line)} line")
        if self.after:
            words.append(
                f"after {quoted(self.after.removeprefix(chr(10)))}"
                + " at the start of a line" * (self.after[0] == "\n")
            )
        if self.before:
            which = "the last " * self.last
            words.append("to the end of the line" if self.before == "\n" else f"before {which}{quoted(self.before)}")
        if self.split:
            which = "each part" if self.part is None else f"{ordinal(self.part)} part"
            words.append(f"{which} between {quoted(self.split)}")
        if self.pattern:
            words.append(f"matching /{self.pattern}/")
        return ", ".join(words)


NOT_ZERO = Cut(pattern=_NOT_ZERO)


def _parts(text: str, span: Span, separator: str, which: int | None) -> list[Span]:
    start, found = span[0], []
    for part in text[span[0] : span[1]].split(separator):
        found.append((start, start + len(part)))
        start += len(part) + len(separator)
    return found if which is None else [found[which]] if -len(found) <= which < len(found) else []


def _trimmed(text: str, span: Span) -> Span:
    start, end = span
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def quoted(text: str) -> str:
    return '"' + text.replace("\n", "\\n") + '"'


def ordinal(index: int) -> str:
    """A position counted from 0, or from -1 at the end, in words."""
    if index < 0:
        return "the last" if index == -1 else f"{ordinal(-index - 1)} last"
    number = index + 1
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"the {number}{suffix}"
