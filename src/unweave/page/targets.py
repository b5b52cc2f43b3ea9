"""Target objects: the stretches of a page's text that may be a value of some kind."""

from collections import defaultdict

import msgspec

from unweave.page.dom import Element, Run, Scope
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import LONGEST_DIVIDED, Passage, Passages, core_of, parts_of
from unweave.values.measures import shorthand
from unweave.values.recognizers import AMOUNTS, TEXT, find_all, is_year
from unweave.values.text import Span, has_digits


class Target(msgspec.Struct, eq=False):
    passage: Passage
    span: Span
    text: str

    @property
    def whole(self) -> bool:
        return self.span == core_of(self.passage.text)

    @property
    def range(self) -> Span:
        """In the outline's folded text."""
        return self.passage.range_of(self.span)

    @property
    def mention(self) -> Mention:
        return self.passage.mention(self.span)


def whole_of(passage: Passage) -> Target:
    start, end = core_of(passage.text)
    return Target(passage, (start, end), passage.text[start:end])


def targets(page: Page, kind: str) -> list[Target]:
    """For text, each passage and the parts that punctuation sets apart; else the recognized values of that kind."""
    known: dict[str, list[Target]] = page.memo(targets)
    if kind not in known:
        found = known[kind] = []
        for passage in page.view(Passages).all:
            spans = parts_of(passage.text) if kind == TEXT else _typed(passage.text, kind)
            found += [Target(passage, span, passage.text[span[0] : span[1]]) for span in spans]
        known[kind] = _without_repeats(found)
    return known[kind]


def targets_within(page: Page, kind: str, row: Scope | None) -> list[Target]:
    """The targets of one row, or with None of the whole page."""
    if not isinstance(row, (Element, Run)):
        return targets(page, kind) if row is None else []
    by_number: dict[str, dict[int, list[Target]]] = page.memo(targets_within)
    if kind not in by_number:
        by_number[kind] = defaultdict(list)
        for target in targets(page, kind):
            by_number[kind][target.passage.number].append(target)
    outline = page.view(Outline)
    end = outline.extent(row)[1]
    return [t for number in range(*outline.pieces(row)) for t in by_number[kind][number] if t.passage.end <= end]


def _typed(text: str, kind: str) -> list[Span]:
    if len(text) > LONGEST_DIVIDED or (kind not in ("url", "email") and not has_digits(text)):
        return []
    # An amount is taken with its unit or sign, whichever of them the known values have.
    spans = [(found.start, found.end) for found in find_all(text, AMOUNTS if kind in AMOUNTS else (kind,))]
    if kind == "measure":
        spans += [(start, end) for start, end in parts_of(text) if shorthand(text[start:end])]
    if kind == "date":
        spans = spans or [(start, end) for start, end in parts_of(text) if is_year(text[start:end])]
    return list(dict.fromkeys(spans))


def _without_repeats(found: list[Target]) -> list[Target]:
    """A joined line repeats what its text nodes hold; only what spans several of them is new."""
    return [target for target in found if not target.passage.joined or target.whole or _spans_nodes(target)]


def _spans_nodes(target: Target) -> bool:
    start, end = target.range
    return any(start < edge < end for edge in target.passage.edges)
