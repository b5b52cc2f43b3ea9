"""The search over WIEN's classes, simplest first: LR, HLRT, OCLR, HOCLRT, or N-LR and N-HLRT for nested rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from msgspec.structs import replace

from unweave.labels import FieldPath
from unweave.learners.delimiters.bodies import Level
from unweave.learners.delimiters.judging import FoundRows, LabelledSource, Misses, count_values, judge
from unweave.learners.delimiters.margins import Listing, heads, last_starts, tails
from unweave.learners.delimiters.placing import Orders
from unweave.learners.delimiters.strings import may_be_data
from unweave.wrapper.delimiters import Delimited, Delimiters, Repeat, ScannedRow

BODIES = 48
"""Tried in each class."""
ROWS_SCANNED = 400_000
"""In one search, or thirty times the labelled values if that is more."""
_FALSE_STARTS = 60
_MARGINS = 2


@dataclass
class Attempt:
    rule: Delimiters
    score: Misses

    @property
    def rank(self) -> tuple[int, int]:
        score = self.score
        return 2 * score.strays + score.odd - score.alike, self.guesswork

    def beats(self, other: "Attempt") -> bool:
        """Reproducing the labels comes before anything else."""
        return (self.score.missed, self.rank) < (other.score.missed, other.rank)

    @property
    def found(self) -> int:
        return sum(map(len, self.score.true_rows))

    @property
    def guesswork(self) -> int:
        """How many of the strings outside the rows' values may be data rather than template."""
        return sum(map(may_be_data, (self.rule.head, self.rule.tail, self.rule.body.open)))


class Budget:
    def __init__(self, values: int) -> None:
        self.left = max(ROWS_SCANNED, 30 * values)


@dataclass
class DelimiterSearch:
    sheets: list[LabelledSource]
    orders: Orders
    path: FieldPath
    many: bool
    budget: Budget

    def __post_init__(self) -> None:
        self.level = Level([sheet.rows for sheet in self.sheets if sheet.rows], self.orders, self.path)
        self.values = sum(count_values(sheet.rows) for sheet in self.sheets)

    def best(self, everything: bool) -> Attempt | None:
        """The best rule of the simplest class that has a faultless one; failing that, the best of all."""
        best = None
        for attempts in self._classes(everything or not self.many):
            for attempt in attempts:
                best = attempt if best is None or attempt.beats(best) else best
            if best and not best.score.faults:
                break
        return best and self._with_last_row_fenced(best, everything)

    def _with_last_row_fenced(self, attempt: Attempt, everything: bool) -> Attempt:
        """No next row stops the last one from taking a value that it lacks from further down. A tail does."""
        rule = attempt.rule
        starts = [part.start for part in rule.body.parts if isinstance(part, Delimited) and part.optional]
        pages = [(sheet.source.text, rows) for sheet, rows in zip(self.sheets, attempt.score.true_rows)]
        if rule.tail or not any(rows and text.find(one, rows[-1].end) >= 0 for text, rows in pages for one in starts):
            return attempt
        tries = (self._try(replace(rule, tail=tail), everything) for tail in islice(tails(starts, pages), _MARGINS))
        return next((fenced for fenced in tries if not attempt.beats(fenced)), attempt)

    def _classes(self, everything: bool) -> Iterator[Iterable[Attempt]]:
        for bodies in (self.level.plain, self.level.bracketed):
            bare = [attempt for body in islice(bodies(), BODIES) for attempt in self._bare(body, everything)]
            yield bare
            yield (found for attempt in bare for found in self._fenced(attempt, everything))

    def _bare(self, body: Repeat, everything: bool) -> Iterator[Attempt]:
        """Bounded rows are safer, but cannot be had if the string that starts a row also stands inside one."""
        for bounded in (True, False):
            if self.budget.left > 0:
                attempt = self._try(Delimiters(body, bounded=bounded), everything)
                yield attempt
                if not attempt.score.faults:
                    return

    def _try(self, rule: Delimiters, everything: bool, cursors: list[int] | None = None) -> Attempt:
        found = [
            self._scan(rule, sheet, cursor) for sheet, cursor in zip(self.sheets, cursors or [0] * len(self.sheets))
        ]
        runs = [FoundRows(sheet, rows, sheet.rows) for sheet, rows in zip(self.sheets, found)]
        return Attempt(rule, judge(rule.body, runs, self.orders, self.path, everything))

    def _scan(self, rule: Delimiters, sheet: LabelledSource, cursor: int) -> list[ScannedRow]:
        rows = list(islice(rule.scan(sheet.source.text, cursor), None if self.many else 1))
        self.budget.left -= len(rows) + len(sheet.source.text) // 2000
        return rows

    def _fenced(self, bare: Attempt, everything: bool) -> Iterator[Attempt]:
        """The rule with the head and the tail that it needs."""
        if not bare.score.faults or self.budget.left <= 0:
            return
        rule, texts = bare.rule, [sheet.source.text for sheet in self.sheets]
        aligned = bare
        if bare.score.missed:
            aligned = self._try(rule, everything, [self._entry(rule, sheet) for sheet in self.sheets])
        if 2 * aligned.score.missed >= self.values:
            return
        pages: list[Listing] = list(zip(texts, aligned.score.true_rows))
        above = any(_first_start(rule, text) < (rows[0].start if rows else len(text)) for text, rows in pages)
        below = self.many and any(rows and _last_end(rule, text, rows[0].start) > rows[-1].end for text, rows in pages)
        head_choices = list(islice(heads(rule.body, pages), _MARGINS)) if above else []
        tail_choices = list(islice(tails(last_starts(rule.body), pages), _MARGINS)) if below else []
        for head, tail in product(head_choices or [""], tail_choices or [""]):
            if head or tail:
                attempt = self._try(replace(rule, head=head, tail=tail), everything)
                yield attempt
                if not attempt.score.faults:
                    return

    def _entry(self, rule: Delimiters, sheet: LabelledSource) -> int:
        """Where to start so that the scan is in step at the first labelled row: false starts may put it out."""
        if not sheet.rows:
            return len(sheet.source.text)
        text, first, start = sheet.source.text, sheet.rows[0].first, rule.body.start
        entry = at = max(0, text.rfind(start, 0, first.start))
        for _ in range(_FALSE_STARTS if self.many and not rule.bounded else 0):
            if (at := text.rfind(start, 0, at)) < 0:
                break
            if [row.start for row in islice(rule.scan(text, at), 2)] == [at, entry]:
                entry = at
        return 0 if rule.bounded and self.many else entry


def _first_start(rule: Delimiters, text: str) -> int:
    return next((row.start for row in rule.scan(text)), len(text))


def _last_end(rule: Delimiters, text: str, cursor: int) -> int:
    return max((row.end for row in rule.scan(text, cursor)), default=0)
