"""The rules that might read a value: the selector learner's candidates, and a few ways of this learner's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from unweave.learners.selector.candidates import Proposer
from unweave.learners.selector.locators import selectors
from unweave.learners.selector.names import Namer
from unweave.page.dom import Element, Run, Scope, child_elements, holds, parent_of
from unweave.page.mention import Mention, whole_text
from unweave.page.page import Page
from unweave.page.text import text_of
from unweave.sampling import spread
from unweave.values.text import fold
from unweave.wrapper.cut import Cut
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Find

_OWN_READING = 2.5
_SCREEN = 2.0
_WAYS_TO_A_PARENT = 15
_EDGE_MARKS = "|·•,;:/>›»–—&-"
_SEPARATORS = (", ", "; ", *(f" {mark} " for mark in "|·•/–—-"))
_TRIM = Cut(pattern=rf"(?s)^(?:[{_EDGE_MARKS}]\s)?(.*?)(?:\s[{_EDGE_MARKS}]|[,;|(])?$")


@dataclass(eq=False)
class Case:
    """A row or a page, with the values that were aligned in it; none for a gap."""

    page: Page
    scope: Scope
    wanted: list[Mention]

    def __post_init__(self) -> None:
        self.keys = [fold(mention.text) for mention in self.wanted]


def proposals(namer: Namer, many: bool, seed: Case) -> Iterator[tuple[float, Select]]:
    proposer = Proposer(namer, seed.page, seed.scope, many)
    for mention in spread(seed.wanted, 2):
        for cost, rule in proposer.propose(mention):
            # A pattern that only screens values would lose those of other pages that are spelled another way.
            if isinstance(rule, Select):
                cost += _SCREEN * bool(rule.cut and rule.cut.pattern and mention.span is None)
                yield cost, replace(rule, absolute=False)
    for mention in spread(seed.wanted, 2):
        yield from _from_the_end(namer, seed, mention)
        yield from _bare_text(proposer, mention)
        readings = list(_own_readings(namer, seed.page, mention))
        whole = proposer.propose(Mention(text_of(mention.node), mention.node)) if readings and mention.node else ()
        for cost, rule in whole:
            if isinstance(rule, Select) and rule.cut is None:
                yield from ((cost + _OWN_READING, replace(rule, **how)) for how in readings)


def _from_the_end(namer: Namer, seed: Case, mention: Mention) -> Iterator[tuple[float, Select]]:
    """An optional first of several look-alikes is there only if enough of them follow."""
    if isinstance(mention.node, Element) and mention.in_text and mention.span is None:
        for cost, css in namer.names(mention.node)[:2]:
            found = seed.scope.select(css)
            if 1 < len(found) < 5 and found[0] == mention.node:
                yield cost + _OWN_READING, Select(find=(Find(css, index=-len(found)),))


def _own_readings(namer: Namer, page: Page, mention: Mention) -> Iterator[dict[str, Any]]:
    """From a place's whole text to the value: without marks that some rows have; a part; with a decimal point."""
    if mention.span and next(_TRIM.spans(whole_text(page, mention)), None) == mention.span:
        yield {"cut": _TRIM}
    elif mention.span:
        yield from ({"cut": cut} for cut in _part_cuts(whole_text(page, mention), mention.span))
    elif mention.in_text and mention.node and mention.text[-3:-2] == "." and text_of(mention.node)[-3:-2] != ".":
        for cents in [inner for inner in mention.node.select("*") if text_of(inner) == mention.text[-2:]][-1:]:
            place = child_elements(parent_of(cents) or cents).index(cents) + 1
            for _, css in [*sorted(selectors(namer, cents, mention.node)), (0, f":nth-child({place})")]:
                if mention.node.select(css) == [cents]:
                    yield {"joints": ((css, "."),)}
                    return


def _bare_text(proposer: Proposer, mention: Mention) -> Iterator[tuple[float, Select]]:
    """Text that has no element of its own is its parent's without the elements; or that text's first line or word."""
    holder = mention.node.parent if isinstance(mention.node, Run) else None
    if isinstance(holder, Element) and mention.span is None and holds(proposer.scope, holder):
        for cost, steps in proposer.ways_to(holder)[:_WAYS_TO_A_PARENT]:
            for cut in (None, Cut(line=0), Cut(before=" ")):
                yield cost + 2 * _OWN_READING, Select(find=steps, skip="*", cut=cut)


def _part_cuts(text: str, span: tuple[int, int]) -> Iterator[Cut]:
    """The span as one of the parts between the separators beside it, counted from either end."""
    for separator in _SEPARATORS:
        if text.endswith(separator, 0, span[0]) or text.startswith(separator, span[1]):
            yield Cut(split=separator, part=text.count(separator, 0, span[0]))
            yield Cut(split=separator, part=-1 - text.count(separator, span[1]))
