"""Cuts that take a value out of a longer text."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from unweave.learners.search import costs
from unweave.page.captions.wording import is_caption
from unweave.values.text import TOKEN, Span, has_digits
from unweave.wrapper.cut import Cut

_MOST_CUTS = 14
_LONG_TEXT = 3000
_ANYTHING = "(?s).*"
_WORD_THEN_SEPARATOR = re.compile(r"\w\s*[·•|—–,/>›»]\s*$|\w\s+-\s*$|::$")
_SEPARATOR = re.compile(r"[^\w\n]+")
_NUMBER = r"\d+(?:[.,]\d+)*"
_UNIT = re.compile(r"(?:(?<=\d)|(?<=\d ))(?:[a-z]{2,}|%)|[$€£¥]")
_AMOUNTS = (_NUMBER, rf"[$€£¥]\s?{_NUMBER}", rf"{_NUMBER}\s?[%€]", r"\d+[-/.:]\d+(?:[-/.:]\d+)*")
_REMARK_OPENERS = ";(|["
_LIST_MARKS = (",", ";", "|", "/", "·", "•", "、", ">", "›", " - ", " and ", " ")

Line = int | Literal["each"] | None
Edge = tuple[float, str]


def cuts(text: str, span: Span, many: bool = False, validated: bool = False) -> list[tuple[float, Cut]]:
    """The cuts that give this span of a text, cheapest first. With `many`, those that give its neighbours too.

    `validated` says that other examples will test them, so that words around the value are less of a risk.
    """
    if many and len(text) > _LONG_TEXT and "\n" in text:
        # Whatever reads each line of a long listing can be found on a few of its lines.
        start, end = text.rfind("\n", 0, max(span[0] - 200, 0)) + 1, text.find("\n", span[1] + 200)
        if len(near := text[start : end if end >= 0 else None]) <= _LONG_TEXT:
            found = cuts(near, (span[0] - start, span[1] - start), many, validated)
            return [(cost, cut) for cost, cut in found if not isinstance(cut.line, int)]
    proposed: dict[Cut, float] = {}
    for cost, cut in sorted(_proposals(text, span, many, 0.4 if validated else 1.0), key=lambda pair: pair[0]):
        proposed.setdefault(cut, cost)
    return list(islice(((cost, cut) for cut, cost in proposed.items() if _gives(cut, text, span, many)), _MOST_CUTS))


def _gives(cut: Cut, text: str, span: Span, many: bool) -> bool:
    return span in cut.spans(text) if many else next(cut.spans(text), None) == span


def _proposals(text: str, span: Span, many: bool, risk: float) -> Iterator[tuple[float, Cut]]:
    start, end = span
    value = text[start:end]
    line_start = text.rfind("\n", 0, start) + 1
    line_end = len(text) if (found := text.find("\n", end)) < 0 else found
    left, right = text[line_start:start], text[end:line_end]
    afters = _afters(left, risk) if left.strip() else [(0.0, "")]
    if is_caption(left) and len(left) <= 45 and "\n" in text:  # or "Price:" would match in "Sale Price:"
        afters += [(cost - 0.05, f"\n{after}") for cost, after in afters if after == left.rstrip()]
    befores = _befores(right, risk) if right.strip() else [(0.0, "")]
    shapes = _shapes(value)
    for line_cost, line, caption in _lines(text, span, line_start, many, risk):
        ends = befores if right.strip() or line is not None or line_end == len(text) else [(0.0, "\n")]
        if line is None and line_end == len(text) and not right.strip() and "\n" not in value:
            ends = [(0.0, "\n"), (0.1, "")] if "\n" in text else ends
        for after_cost, after in [(0.0, caption)] if caption else afters:
            cost = line_cost + after_cost + (costs.CUT if not is_caption(after) else 0.0)
            for before_cost, before in ends:
                yield cost + before_cost, Cut(line, after, before)
                if before.islower() and not any(
                    map(str.isdigit, before)
                ):  # the words must be there, which tells it from its like
                    yield cost + before_cost + 0.4, Cut(line, after, pattern=f"^(.*?){_escaped(before)}")
                if before.strip() in tuple(_REMARK_OPENERS):  # the next page may open its remark with another
                    yield (
                        cost + before_cost + costs.SHARE,
                        Cut(line, after, pattern=rf"^[^{re.escape(_REMARK_OPENERS)}\n]+"),
                    )
                if before.startswith(" ") and before.strip() and not any(map(str.isalnum, before)):
                    # The longer side is the free text, which may hold the separator itself on another page.
                    yield (
                        cost + before_cost + (-0.1 if len(value) > len(right) else 0.1),
                        Cut(line, after, before, last=True),
                    )
            for shape in shapes if right.strip() else ():
                yield (
                    cost + (0.1 if right.lstrip()[0].isalpha() else 0.3),
                    Cut(line, after, pattern=f"^\\s*([-−]?{shape})"),
                )
        for shape in shapes:
            # The more text comes before a number, the likelier another page has some other number there.
            astray = -0.3 if "{" in shape else min(2.0, 0.04 * len(left))
            yield line_cost + costs.CUT + 0.5 + astray, Cut(line, caption, pattern=shape)
            if left.endswith("(") and right.startswith(")"):
                inside = r"\d{4}" if re.fullmatch(r"(?:19|20)\d\d", value) else shape
                yield line_cost + costs.CUT, Cut(line, caption, pattern=rf"\(({inside})\)")
            if line is not None and not left.strip() and not right.strip():
                yield line_cost + costs.CUT, Cut(line, pattern=f"^{shape}$")
        for separator in _separators(left, right):
            before_it, after_it = text[line_start if line is not None else 0 : start], text[end:]
            after_it = right if line is not None else after_it
            cost = line_cost + costs.CUT + 0.6 + 1.5 * separator.isspace()
            for part, passed in ((before_it.count(separator), before_it), (-1 - after_it.count(separator), after_it)):
                # Long parts are free text, which may hold the separator itself on another page.
                yield cost + 0.1 * abs(part + 0.6) + min(1.0, 0.03 * len(passed)), Cut(line, split=separator, part=part)
        if many:
            yield from _list_cuts(left, right, line, caption, line_cost)


def _shapes(value: str) -> list[str]:
    """Patterns for a value that is made of digits and signs: an amount's, and a code's, such as a phone number's."""
    found = [shape for shape in _AMOUNTS if re.fullmatch(shape, value)][:1]
    if re.fullmatch(r"[\d()+./ -]{5,20}", value) and (not found or value.isdigit()):
        code = "".join(
            f"\\d{{{len(part)}}}" if part.isdigit() else _escaped(part) for part in re.findall(r"\d+|\D+", value)
        )
        found.append(rf"\b{code}\b" if value.isdigit() else code)
    return found


def _escaped(text: str) -> str:
    return re.escape(text).replace("\\ ", " ").replace("\\-", "-")


def guards(values: list[str]) -> list[str]:
    """Patterns that pass a whole text only if it has what all these values have: a unit, or just a digit.

    They keep a rule that counts positions from giving a neighbour's value when its own is missing.
    """
    if not all(len(value) < 80 and has_digits(value) for value in values):
        return []
    units = [{unit.removesuffix("s") for unit in _UNIT.findall(value)} for value in values]
    shared = sorted(set.intersection(*units) - {""}, key=lambda unit: (-len(unit), unit)) if len(values) > 1 else []
    return [f"{_ANYTHING}{needed}.*" for needed in (*map(re.escape, shared[:2]), r"\d")]


def is_guard(cut: Cut) -> bool:
    return cut.pattern.startswith(_ANYTHING)


def _lines(text: str, span: Span, line_start: int, many: bool, risk: float) -> Iterator[tuple[float, Line, str]]:
    """Ways to the value's line: none, its number, or the caption on the line above."""
    yield 0.0, None, ""
    if "\n" not in text:
        return
    if many:
        yield -0.5, "each", ""
    number = text.count("\n", 0, line_start)
    if "\n" not in text[slice(*span)]:
        yield 0.6 * min(number, 4), number, ""
        yield 0.3 + 0.6 * min(text.count("\n", span[1]), 4), -1 - text.count("\n", span[1]), ""
    above = text[text.rfind("\n", 0, max(line_start - 1, 0)) + 1 : line_start]
    if line_start == span[0] and 1 < len(above) <= 45:
        yield (0.3 if is_caption(above) else _risk(above) * risk), None, above


def _list_cuts(left: str, right: str, line: Line, caption: str, paid: float) -> Iterator[tuple[float, Cut]]:
    lead = re.match(r"[^:,\n]{1,40}:", left)
    for after in dict.fromkeys([caption, lead[0] if lead else caption]):
        for rank, mark in enumerate(_LIST_MARKS):
            beside = left.rstrip().endswith(mark.strip()) or right.lstrip().startswith(mark.strip())
            if not beside and not (mark == "," and lead):
                continue
            cost = paid + (0.0 if after else costs.CUT) + 0.3 + 0.05 * rank + 2 * mark.isspace()
            yield cost, Cut(line, after, "\n" if after else "", mark)


def _afters(left: str, risk: float) -> list[Edge]:
    """What may mark the value's start: the last few tokens before it, or all of its line so far."""
    starts = [token.start() for token in TOKEN.finditer(left, max(0, len(left) - 60))]
    edges = []
    for start in dict.fromkeys([*starts[-6:], *starts[:1]]):
        mark = left[start:]
        whole = not left[:start].strip() or not (left[:start].rstrip()[-1].isalnum() or left[start - 1] in "-'")
        if is_caption(mark):  # a whole caption is safer than its last word: "List price:" and "Our price:"
            edges.append((0.2 * (not whole) + 0.4 * risk * max(0, len(mark.split()) - 3), mark.rstrip()))
        else:
            cost = _risk(mark) * risk * (0.4 if whole else 1.0) + 0.3 * (not whole)
            if not any(map(str.isalnum, mark)):
                cost += min(1.5, 0.06 * start)
            elif _WORD_THEN_SEPARATOR.search(mark):
                cost += 2.0  # what stands before a separator is another value, not this one's caption
            edges.append((cost, mark if mark.rstrip()[-1].isalnum() or mark.strip() in "-–/" else mark.rstrip()))
    return edges


def _befores(right: str, risk: float) -> list[Edge]:
    ends = [token.end() for token in TOKEN.finditer(right[:60])][:3]
    # A short word takes its space along, or " a" would also end a value at " apple".
    marks = [right[: end + (end < 4 and right[end - 1].isalpha() and right[end : end + 1] == " ")] for end in ends]
    edges = [(_risk(mark) * risk, mark) for mark in marks]
    if ends and right[ends[0] : ends[0] + 1] == " " and not right[: ends[0]].strip().isalnum():
        edges.append((-0.05, right[: ends[0] + 1]))  # " - " does not end "Jean-Paul", nor ", " end "1,000"
    return [*edges, *([(1.8, " ")] if right.startswith(" ") else [])]


def _risk(context: str) -> float:
    """Words beside a value may be data themselves, and numbers nearly always are."""
    return sum(
        costs.DATA
        if token.isdigit()
        else 0.2
        if token in "$€£¥"
        else 0.3 + 0.4 * token.istitle()
        if token.isalpha()
        else 0.02
        for token in TOKEN.findall(context)
    )


def _separators(left: str, right: str) -> list[str]:
    before = re.search(r"[^\w\n]+$", left[-8:])
    after = _SEPARATOR.match(right[:8])
    return list(dict.fromkeys(found[0] for found in (before, after) if found))
