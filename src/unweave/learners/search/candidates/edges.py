"""The marks that may tell where a value starts and where it ends, each with its cost."""

import re

from unweave.learners.search import costs
from unweave.page.captions.wording import is_caption
from unweave.page.site import figures_in
from unweave.values.text import TOKEN, has_digits

Edge = tuple[float, str]

_REACH = 60
_TOKENS_BEFORE, _TOKENS_AFTER, _CHUNKS = 6, 3, 3
_WORD_THEN_SEPARATOR = re.compile(r"\w\s*[·•|—–,/>›»]\s*$|\w\s+-\s*$|::$")
_JOINTS = frozenset("/-:")
_CHUNK = re.compile(r"\S+")


def afters(left: str, risk: float) -> list[Edge]:
    """The last few tokens before the value, or all of its line so far."""
    starts = [token.start() for token in TOKEN.finditer(left, max(0, len(left) - _REACH))]
    edges = []
    for start in dict.fromkeys([*starts[-_TOKENS_BEFORE:], *starts[:1]]):
        mark = left[start:]
        whole = not left[:start].strip() or not left[:start].rstrip()[-1].isalnum()
        if is_caption(mark):  # a whole caption is safer than its last word: "List price:" and "Our price:"
            edges.append((costs.STEP * (not whole) + costs.SHARE * risk * max(0, len(mark.split()) - 3), mark.rstrip()))
            continue
        cost = wording_cost(mark) * risk * (
            costs.SHARE if not left[:start].strip() or (whole and mark.islower()) else 1.0
        ) + costs.STEP * (not whole)
        if not any(map(str.isalnum, mark)):
            cost += min(costs.CUT, 6 * costs.PER_PLACE * start)  # a mere sign may come earlier on another page
        elif _WORD_THEN_SEPARATOR.search(mark):
            cost += costs.TAG  # what stands before a separator is another value, not this one's caption
        edges.append((cost, mark if mark.rstrip()[-1].isalnum() else mark.rstrip()))
    return edges


def befores(right: str, risk: float) -> list[Edge]:
    """The first few tokens after the value."""
    ends = [token.end() for token in TOKEN.finditer(right[:_REACH])][:_TOKENS_AFTER]
    # A word takes its space along, or " a" would also end a value at " apple".
    marks = [right[: end + (right[end - 1].isalpha() and right[end : end + 1] == " ")] for end in ends]
    edges = [(wording_cost(mark) * risk, mark) for mark in marks]
    if ends and right[ends[0] : ends[0] + 1] == " " and not right[: ends[0]].strip().isalnum():
        edges.append((-costs.PER_PLACE, right[: ends[0] + 1]))  # " - " does not end "Jean-Paul", nor ", " end "1,000"
    return [*edges, *([(costs.CUT + costs.STEP, " ")] if right.startswith(" ") else [])]


def wording_cost(mark: str) -> float:
    """Any word beside a value may be data, and a capitalized one more likely."""
    return sum(
        (costs.DETOUR if token[0].isupper() else costs.STEP) if token.isalpha() else 2 * costs.PER_PLACE
        for token in TOKEN.findall(mark)
    )


def patterns_before(left: str, risk: float) -> list[Edge]:
    """Where figures stand just before the value: their form."""
    marks = [left[chunk.start() :] for chunk in _CHUNK.finditer(left, max(0, len(left) - _REACH))][-_CHUNKS:]
    paid = costs.TAG * bool(_WORD_THEN_SEPARATOR.search(left[-_REACH:]))
    return [(paid + wording_cost(mark) * risk, form) for mark in marks if (form := _form_of(mark))]


def patterns_after(right: str, risk: float) -> list[Edge]:
    marks = [right[: chunk.end()] for chunk in _CHUNK.finditer(right, 0, _REACH)][:_CHUNKS]
    return [(wording_cost(mark) * risk, form) for mark in marks if (form := _form_of(mark))]


def _form_of(text: str) -> str:
    """A pattern for the text with any other figures in it. Empty if it has none."""
    pieces, at = [], 0
    for start, end in figures_in(text):
        if not has_digits(figure := text[start:end]):
            general = r"\S+"
        elif not _JOINTS.isdisjoint(text[max(0, start - 1) : end + 1]) and figure.isdecimal():
            general = f"{digit_class(figure)}+"
        else:
            general = f"{digit_class(figure)}[{digit_class(figure).strip('[]')}.,]*"
        pieces += [escaped(text[at:start]), general]
        at = end
    return "".join(pieces) + escaped(text[at:]) if pieces else ""


def digit_class(text: str) -> str:
    """RE2 takes only the Latin digits for `\\d`."""
    digit = next(c for c in text if c.isdecimal())
    zero = ord(digit) - int(digit)
    return r"\d" if digit.isascii() else f"[{chr(zero)}-{chr(zero + 9)}]"


def escaped(text: str) -> str:
    return re.escape(text).replace("\\ ", " ").replace("\\-", "-")
