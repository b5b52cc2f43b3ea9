"""Cuts that take a value out of a longer text."""

import re
from collections.abc import Iterator
from operator import itemgetter
from typing import Literal

from unweave.learners.search import costs
from unweave.learners.search.candidates.changes import Change, changes
from unweave.learners.search.candidates.edges import (
    Edge,
    afters,
    befores,
    digit_class,
    escaped,
    patterns_after,
    patterns_before,
    wording_cost,
)
from unweave.learners.search.candidates.names import Namer
from unweave.page.captions.wording import LONGEST_CAPTION, is_caption
from unweave.values.cldr import CURRENCY_SIGNS
from unweave.values.text import Span, has_letters
from unweave.wrapper.cut import Cut

Line = int | Literal["each"] | None
PricedCut = tuple[float, Cut]

_MOST_CUTS = 10
_LONG_TEXT = 3000
_NEAR = 200
_SEPARATOR = re.compile(r"[^\w\n]+")
_SCALE = r"(?:[kKMB]\b| [mb]illion)?"
_NUMBER = re.compile(
    rf"[-−+]?(?P<before>[{CURRENCY_SIGNS}] ?)?\d+(?:[.,]\d+| \d{{3}}\b)*{_SCALE}(?P<after> ?[%{CURRENCY_SIGNS}])?"
)
_USUAL_CURRENCIES = "$€£¥"
_CODE = re.compile(r"[\d()+./: -]{5,20}")
_UNIT_WORD = re.compile(r" ?([a-zß-ÿа-я]{3,20})\b")
_MARKS = re.compile(r"(?:[^\w\s]|_){2}")
_YEAR = r"(?:19|20)\d\d"
_REMARK_OPENERS = ";(|["
_LIST_MARKS = (",", ";", "|", "/", "·", "•", "、", ">", "›", " - ", " and ", " ")


def cuts(namer: Namer, text: str, span: Span, many: bool) -> list[PricedCut]:
    """The cuts that give this span of a text, cheapest first. With `many`, those that give its neighbours too."""
    if many and len(text) > _LONG_TEXT and "\n" in text:
        # Whatever reads each line of a long listing can be found on a few of its lines.
        start, end = text.rfind("\n", 0, max(span[0] - _NEAR, 0)) + 1, text.find("\n", span[1] + _NEAR)
        if len(near := text[start : end if end >= 0 else None]) <= _LONG_TEXT:
            found = cuts(namer, near, (span[0] - start, span[1] - start), many)
            return [(cost, cut) for cost, cut in found if not isinstance(cut.line, int)]
    example = Change(0.0, text[: span[0]], text[slice(*span)], text[span[1] :])
    changed = changes(namer, *example[1:])
    kept: list[PricedCut] = []
    seen: set[Cut] = set()
    for cost, cut in sorted(_Cutter(namer, example, many).proposals(), key=itemgetter(0)):
        if len(kept) == _MOST_CUTS and cost >= kept[-1][0]:
            break
        if cut not in seen and example.is_cut_by(cut, many):
            for change in changed:
                cost += change.cost * (not change.is_cut_by(cut, many))
                if len(kept) == _MOST_CUTS and cost >= kept[-1][0]:
                    break
            kept = sorted([*kept, (cost, cut)], key=itemgetter(0))[:_MOST_CUTS]
        seen.add(cut)
    # A cut that holds the example's data is a last resort.
    return [(cost, cut) for cost, cut in kept if cost < costs.OWN_DATA] or kept


class _Cutter:
    def __init__(self, namer: Namer, example: Change, many: bool) -> None:
        self.namer, self.many = namer, many
        _, self.above, self.value, self.below = example
        self.left, self.right = self.above.rpartition("\n")[2], self.below.partition("\n")[0]
        self.has_lines = "\n" in self.above or "\n" in self.value or "\n" in self.below
        # Other examples will test the words around the value, if there are any.
        self.risk = costs.SHARE if namer.several_examples else 1.0
        self.shapes = _shapes(self.value, namer.values)
        self.starts = afters(self.left, self.risk) if self.left.strip() else [(0.0, "")]
        if is_caption(self.left) and len(self.left) <= LONGEST_CAPTION and self.has_lines:
            # Or "Price:" would match in "Sale Price:".
            self.starts += [
                (cost - costs.PER_PLACE, f"\n{mark}") for cost, mark in self.starts if mark == self.left.rstrip()
            ]
        self.ends = befores(self.right, self.risk) if self.right.strip() else [(0.0, "")]

    def proposals(self) -> Iterator[PricedCut]:
        for paid, line, caption in self._lines():
            found = [*self._between(line, caption), *self._by_shape(line, caption), *self._by_forms(line, caption)]
            found += [*self._parts(line), *(self._items(line, caption) if self.many else ())]
            yield from ((paid + cost, cut) for cost, cut in found)

    def _lines(self) -> Iterator[tuple[float, Line, str]]:
        """Ways to the value's line: none, its number, or the caption on the line above."""
        yield 0.0, None, ""
        if not self.has_lines:
            return
        if self.many:
            yield -costs.SHARE, "each", ""
        above, below = self.above.count("\n"), self.below.count("\n")
        if "\n" not in self.value:
            yield costs.DETOUR * min(above, 4), above, ""
            yield costs.STEP + costs.DETOUR * min(below, 4), -1 - below, ""
        caption = self.above[:-1].rpartition("\n")[2] + "\n"
        if above and not self.left and 1 < len(caption) <= LONGEST_CAPTION:
            yield (costs.STEP if is_caption(caption) else wording_cost(caption) * self.risk), None, caption

    def _ends(self, line: Line) -> list[Edge]:
        if self.right.strip() or line is not None:
            return self.ends
        if "\n" in self.below:
            return [(0.0, "\n")]
        return [(0.0, "\n"), (costs.TIE, "")] if self.has_lines and "\n" not in self.value else self.ends

    def _between(self, line: Line, caption: str) -> Iterator[PricedCut]:
        for after_cost, after in [(0.0, caption)] if caption else self.starts:
            paid = after_cost + costs.CUT * (not is_caption(after))
            for before_cost, before in self._ends(line):
                cost = paid + before_cost
                yield cost, Cut(line, after, before)
                if before.islower():  # the words must be there, which tells the value from its like
                    yield cost + costs.SHARE, Cut(line, after, pattern=f"^(.*?){escaped(before)}")
                if before.strip() in tuple(_REMARK_OPENERS):  # the next page may open its remark with another
                    yield cost + costs.SHARE, Cut(line, after, pattern=rf"^[^{re.escape(_REMARK_OPENERS)}\n]+")
                if before.startswith(" ") and before.strip() and not any(map(str.isalnum, before)):
                    # The longer side is the free text, which may hold the separator itself on another page.
                    is_free = len(self.value) > len(self.right) or "title" in self.namer.wanted
                    yield cost + (-costs.TIE if is_free else costs.TIE), Cut(line, after, before, last=True)
            if self.right.strip():
                cost = paid + (costs.TIE if self.right.lstrip()[0].isalpha() else costs.STEP)
                yield from ((cost + extra, Cut(line, after, pattern=rf"^\s*({shape})")) for extra, shape in self.shapes)
                for extra, form in patterns_after(self.right, self.risk):
                    yield paid + costs.DETOUR + extra, Cut(line, after, pattern=f"(.+?){form}")

    def _by_shape(self, line: Line, caption: str) -> Iterator[PricedCut]:
        for extra, shape in self.shapes:
            # The more text comes before a number, the likelier another page has some other number there.
            astray = 0.0 if extra < 0 else min(costs.TAG, 4 * costs.PER_PLACE * len(self.left))
            yield costs.CUT + costs.SHARE + extra + astray, Cut(line, caption, pattern=shape)
            if word := _UNIT_WORD.match(self.right):
                yield (
                    costs.CUT + costs.STEP + extra,
                    Cut(line, caption, pattern=f"({shape}) ?{word[1].removesuffix('s')}"),
                )
            if self.left.strip() and not self.below:
                yield costs.CUT + costs.SHARE + extra, Cut(line, caption, pattern=f"({shape})$")
            if _MARKS.fullmatch(marks := self.left[-1:] + self.right[:1]):
                between = f"{escaped(marks[0])}({shape}){escaped(marks[1])}"
                yield costs.CUT + extra + costs.SHARE * (marks != "()"), Cut(line, caption, pattern=between)
            if line is not None and not self.left.strip() and not self.right.strip():
                yield costs.CUT + extra, Cut(line, pattern=f"^{shape}$")

    def _by_forms(self, line: Line, caption: str) -> Iterator[PricedCut]:
        """After figures, of which only the form is the template's."""
        ends = [(cost, escaped(mark)) for cost, mark in self.ends] + patterns_after(self.right, self.risk)
        for start_cost, start in patterns_before(self.left, self.risk):
            for end_cost, end in ends:
                pattern = f"{start}(.+?){end}" if end else f"{start}(.+)"
                yield costs.CUT + costs.DETOUR + start_cost + end_cost, Cut(line, caption, pattern=pattern)

    def _parts(self, line: Line) -> Iterator[PricedCut]:
        above, below = (self.above, self.below) if line is None else (self.left, self.right)
        before, after = re.search(r"[^\w\n]+$", self.left[-8:]), _SEPARATOR.match(self.right[:8])
        for separator in dict.fromkeys(found[0] for found in (before, after) if found):
            paid = costs.CUT + costs.DETOUR + costs.CUT * separator.isspace()
            for part, passed in ((above.count(separator), above), (-1 - below.count(separator), below)):
                # Long parts are free text, which may hold the separator itself on another page.
                cost = paid + costs.TIE * abs(part + 0.6) + min(costs.NAME, 3 * costs.PER_PLACE * len(passed))
                yield cost, Cut(line, split=separator, part=part)
            if separator.strip() and separator in self.value and not above and (ends := below.count(separator)) > 1:
                # Free text may hold the separator, and still have a fixed number of parts after it.
                yield paid + costs.STEP, Cut(line, pattern=f"^(.+)(?:{escaped(separator)}.*){{{ends}}}")
            for cost, end in self.ends if before and separator == before[0] else ():
                if (
                    has_letters(end) and not separator[-1].isspace()
                ):  # as a file's name, between the last slash and ".pdf"
                    name = f"([^{re.escape(separator[-1])}]+?){escaped(end)}"
                    yield paid + cost + costs.SHARE, Cut(line, pattern=name)

    def _items(self, line: Line, caption: str) -> Iterator[PricedCut]:
        lead = re.match(r"[^:,\n]{1,40}:", self.left)
        for after in dict.fromkeys([caption, lead[0] if lead else caption]):
            for rank, mark in enumerate(_LIST_MARKS):
                beside = self.left.rstrip().endswith(mark.strip()) or self.right.lstrip().startswith(mark.strip())
                if beside or (mark == "," and lead):
                    cost = costs.CUT * (not after) + costs.STEP + costs.TIE * rank / 2 + costs.TAG * mark.isspace()
                    yield cost, Cut(line, after, "\n" if after else "", mark)


def _shapes(value: str, known: list[str]) -> list[Edge]:
    """Patterns for a value of digits and signs. One that few other texts fit costs less than nothing."""
    if number := _NUMBER.fullmatch(value):
        return _number_shapes(value, number, known)
    if _CODE.fullmatch(value) and any(map(str.isdecimal, value)):
        return [(-costs.STEP, re.sub(r"\d+", lambda digits: f"{digit_class(digits[0])}+", escaped(value)))]
    return []


def _number_shapes(value: str, number: re.Match[str], known: list[str]) -> list[Edge]:
    """The first takes a number whole, and the second serves where that would take its neighbour along."""
    digit, marks = digit_class(value), (number["before"] or "") + (number["after"] or "")
    mark = "%" if "%" in marks else f"[{''.join(dict.fromkeys(_USUAL_CURRENCIES + marks.replace(' ', '')))}]"
    before, after = (f"{mark} ?" if number["before"] else ""), (f" ?{mark}" if number["after"] else "")
    sign = r"(?:\B[-−+])?" if value[0] == "+" else r"(?:\B[-−])?"
    found = [
        (0.0, rf"{sign}{before}{digit}+(?:[.,]{digit}+| {digit}{{3}}\b)*{_SCALE}{after}"),
        (costs.TIE, rf"{before}{digit}+(?:[.,]{digit}+)*{after}"),
    ]
    if re.fullmatch(_YEAR, value):
        found.append((-costs.TAG, rf"\b{_YEAR}\b"))
    elif value.isdecimal() and len(set(known)) > 1 and set(map(len, known)) == {len(value)}:
        found.append((-costs.TAG, rf"\b{digit}{{{len(value)}}}\b"))
    return found
