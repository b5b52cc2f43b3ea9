"""Running a rule on windows: the few elements that its first step can match, cut from the source and parsed alone."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from stringzilla import find

from unweave.page.page import Page
from unweave.page.source import Prelude, Unsure, check_spelling, end_of, parent_of, siblings_end, starts_of
from unweave.page.window import Window
from unweave.values.text import Span
from unweave.wrapper.field import Field, Match, Rule, first_matches
from unweave.wrapper.reach import Reach, formatting_that_matters, reaches_of
from unweave.wrapper.select import Select

_MOST_WINDOWS = 300  # more are as slow as the whole page


class _Attempt(NamedTuple):
    """One rule of a field, on its first anchor alone or on all."""

    rule: Rule
    reaches: list[Reach] | None
    first_only: bool
    has_rivals: bool
    """It wants one value, and of several places those that the page sets aside come last."""
    formatting: list[bytes]


class _Run:
    """An attempt on one page."""

    __slots__ = ("attempt", "field", "has_more", "later", "spans", "starts")

    def __init__(self, field: Field, attempt: _Attempt, later: Iterator[_Attempt], source: bytes) -> None:
        self.field, self.attempt, self.later = field, attempt, later
        self.spans: list[Span] = []
        reaches = attempt.reaches or []
        if attempt.first_only:
            found = starts_of(source, reaches[0].anchor)
            self.starts = [(start, reaches[0]) for start in islice(found, 1)]
            self.has_more = (
                bool(self.starts) and not _is_in_head(source, self.starts[0][0]) and next(found, None) is not None
            )
        else:
            check_spelling(source, len(source))
            every = ((start, reach) for reach in reaches for start in starts_of(source, reach.anchor))
            self.starts = list(islice(every, _MOST_WINDOWS + 1))
            self.has_more = len(self.starts) > 1
            if len(self.starts) > _MOST_WINDOWS:
                raise Unsure

    def matches(self, window: Window) -> list[Match]:
        attempt = self.attempt
        box = window.boxes[bisect_right(window.starts, self.spans[0][0]) - 1] if attempt.first_only else None
        found = first_matches((attempt.rule,), window, box, self.field)
        if not found:
            if not attempt.first_only and self.starts[0][1].anchor.where == "text":  # a larger element may read so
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
            runs = []
            for field, attempts in waiting:
                found: list[Match] = []
                for attempt in attempts:
                    if attempt.reaches is None:
                        raise Unsure
                    if not attempt.reaches:
                        if found := first_matches((attempt.rule,), page, None, field):
                            break
                    elif (run := _Run(field, attempt, attempts, source)).starts:
                        runs.append(run)
                        break
                matches[field.name] = found
            if runs and (window := _window(page, runs)):
                matches.update([(run.field.name, run.matches(window)) for run in runs if run.spans])
            waiting = [(run.field, run.later) for run in runs if not matches[run.field.name]]
        return matches


def _attempts(field: Field) -> Iterator[_Attempt]:
    for rule in field.rules:
        reaches, formatting = reaches_of(rule), formatting_that_matters(rule)
        is_single = type(rule) is Select and not field.many
        has_rivals = is_single and not rule.hidden  # type: ignore[attr-defined]
        if reaches and is_single and not getattr(rule.find[0], "index", 0):  # type: ignore[attr-defined]
            yield _Attempt(rule, reaches, True, has_rivals, formatting)
        yield _Attempt(rule, reaches, False, has_rivals, formatting)


def _is_in_head(source: bytes, start: int) -> bool:
    return source.startswith(b"<meta", start) and find(source, b"<body", 0, start) < 0 > find(source, b"<div", 0, start)


def _window(page: Page, runs: list[_Run]) -> Window | None:
    """Of all that the runs can read. It gives each run its spans: none for anchors in comments and scripts."""
    source, last = page.utf8, max([start for run in runs for start, _ in run.starts])
    prelude = Prelude(source, last)
    check_spelling(source, last)
    for run in runs:
        run.spans = [_span(source, reach, start, prelude) for start, reach in run.starts if prelude.is_live(start)]
    if not (spans := _apart([span for run in runs for span in run.spans])):
        return None
    prelude.check_closed({tag for run in runs for tag in run.attempt.formatting})
    window = Window(page, spans, prelude)
    shown = (start for run in runs if not getattr(run.attempt.rule, "hidden", False) for start, _ in run.spans)
    window.check_covers({bisect_right(window.starts, start) - 1 for start in shown})
    return window


def _span(source: bytes, reach: Reach, start: int, prelude: Prelude) -> Span:
    for _ in range(reach.levels):
        start = parent_of(source, start)
    end = siblings_end(source, start, reach.until, reach.siblings) if reach.siblings else end_of(source, start)
    if end < 0 or (reach.levels and not prelude.is_live(start)):
        raise Unsure
    return start, end


def _apart(spans: list[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged
