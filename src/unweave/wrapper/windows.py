"""Running a rule on windows: the few elements that its first step can match, cut from the source and parsed alone."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from stringzilla import find

from unweave.page.page import Page
from unweave.page.source import Prelude, Unsure, check_spelling, end_of, parent_of, siblings_end, starts_of
from unweave.page.window import Window
from unweave.values.text import Span
from unweave.wrapper.field import Field, Match, Rule, first_matches
from unweave.wrapper.reach import Reach, formatting_that_matters, reaches_of
from unweave.wrapper.select import Select

_ANCHOR_COST = 2500  # finding and checking one anchor takes as long as parsing so many bytes
_BYTE_COST = 3  # and a byte of a window as long as so many, with its share of the searches


class _Attempt(NamedTuple):
    """One rule of a field, on its first anchor alone or on all."""

    rule: Rule
    reaches: list[Reach] | None
    first_only: bool
    reads_shown: bool
    has_rivals: bool
    """It wants one value, and of several places those that the page sets aside come last."""
    formatting: list[bytes]


class _Run:
    """An attempt on one page."""

    __slots__ = ("anchors", "attempt", "box", "field", "has_more", "in_head", "later", "searched")

    def __init__(self, field: Field, attempt: _Attempt, later: Iterator[_Attempt], source: bytes) -> None:
        self.field, self.attempt, self.later, self.box, self.in_head = field, attempt, later, -1, False
        reaches = attempt.reaches or []
        if attempt.first_only:
            starts = starts_of(source, reaches[0].anchor)
            self.searched = start = next(starts, -1)
            self.anchors = [(start, reaches[0])] if start >= 0 else []
            self.in_head = _is_in_head(source, start)
            self.has_more = start >= 0 and not self.in_head and next(starts, -1) >= 0
        else:
            every = ((start, reach) for reach in reaches for start in starts_of(source, reach.anchor))
            self.searched, self.anchors = len(source), list(islice(every, len(source) // _ANCHOR_COST + 1))
            self.has_more = len(self.anchors) > 1
            if not self.anchors:
                check_spelling(source, len(source))

    def matches(self, window: Window) -> list[Match]:
        attempt = self.attempt
        scope = window.boxes[self.box] if attempt.first_only else None
        found = first_matches((attempt.rule,), window, scope, self.field)
        if not found:
            if not attempt.first_only and self.anchors[0][1].anchor.where == "text":  # a larger element may read so
                raise Unsure
        elif self.has_more and attempt.has_rivals and (place := found[0].mention.node) is not None:
            window.check_shown(place)
        return found


class Windows:
    """Made once for a wrapper."""

    def __init__(self, fields: Sequence[Field]) -> None:
        """Raises Unsure if some field's first rule could read anywhere."""
        self._plan = [(field, list(_attempts(field))) for field in fields]
        if any(attempts and attempts[0].reaches is None for _, attempts in self._plan):
            raise Unsure

    def matches(self, page: Page) -> dict[str, list[Match]]:
        """As `first_matches` gives them on the whole page. Raises Unsure.

        The fields share one parse. Those that find nothing there go on to their next attempts, and share another.
        """
        source, matches = page.utf8, {}
        waiting = [(field, iter(attempts)) for field, attempts in self._plan]
        while waiting:
            page.check_time()
            runs = []
            for field, attempts in waiting:
                found: list[Match] = []
                for attempt in attempts:
                    if attempt.reaches is None:
                        raise Unsure
                    if not attempt.reaches:
                        if found := first_matches((attempt.rule,), page, None, field):
                            break
                    elif (run := _Run(field, attempt, attempts, source)).anchors:
                        runs.append(run)
                        break
                matches[field.name] = found
            if runs and (window := _window(page, runs)):
                matches.update([(run.field.name, run.matches(window)) for run in runs if run.box >= 0])
            waiting = [(run.field, run.later) for run in runs if not matches[run.field.name]]
        return matches


def _attempts(field: Field) -> Iterator[_Attempt]:
    for rule in field.rules:
        reaches, formatting = reaches_of(rule), formatting_that_matters(rule)
        is_single = type(rule) is Select and not field.many
        shown = not getattr(rule, "hidden", False)
        if reaches and is_single and not getattr(rule.find[0], "index", 0):  # type: ignore[attr-defined]
            yield _Attempt(rule, reaches, True, shown, is_single and shown, formatting)
        yield _Attempt(rule, reaches, False, shown, is_single and shown, formatting)


def _is_in_head(source: bytes, start: int) -> bool:
    return source.startswith(b"<meta", start) and find(source, b"<body", 0, start) < 0 > find(source, b"<div", 0, start)


def _window(page: Page, runs: list[_Run]) -> Window | None:
    """Of all that the runs can read. Each that has a live anchor is told its first `box`."""
    source = page.utf8
    anchors = sorted([(start, reach, run) for run in runs for start, reach in run.anchors], key=itemgetter(0))
    spare = len(source) - _ANCHOR_COST * len(anchors)
    if spare < 0:  # the whole page is quicker
        raise Unsure
    check_spelling(source, max([run.searched for run in runs]))
    prelude, pieces, end = Prelude(source, anchors[-1][0]), [], 0
    for start, reach, run in anchors:
        follows = 0 < end <= start and find(source, b"<", end) == start
        if follows or prelude.is_live(start):
            start, end = _span(source, reach, start, prelude)
            pieces.append((start, end, run))
    if not pieces:
        return None
    spans, shown = list[Span](), set[int]()
    for start, end, run in sorted(pieces, key=itemgetter(0)):
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        if run.box < 0:
            run.box = len(spans)
        if run.attempt.reads_shown:
            shown.add(len(spans))
        spans.append((start, end))
    if _BYTE_COST * sum([end - start for start, end in spans]) > spare:
        raise Unsure
    prelude.check_closed({tag for run in runs for tag in run.attempt.formatting})
    window = Window(page, spans, prelude)
    window.check_covers(shown, anchors[-1][2].in_head)
    return window


def _span(source: bytes, reach: Reach, start: int, prelude: Prelude) -> Span:
    for _ in range(reach.levels):
        start = parent_of(source, start)
    end = siblings_end(source, start, reach.until, reach.siblings) if reach.siblings else end_of(source, start)
    if end < 0 or (reach.levels and not prelude.is_live(start)):
        raise Unsure
    return start, end
