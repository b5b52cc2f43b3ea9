"""Running a rule on the examples. The constraints on single delimiters admit wrong rules, so only a run decides."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from unweave.labels import FieldPath
from unweave.learners.delimiters.likeness import SourceLikeness, extent
from unweave.learners.delimiters.placing import Orders, Placed
from unweave.learners.delimiters.spots import Source, SourceSpan
from unweave.wrapper.delimiters import Repeat, ScannedRow, read

_ODD_ROWS_IN_A_LIST = 2


@dataclass
class LabelledSource:
    """What the examples say about one page."""

    source: Source
    rows: list[Placed]
    complete: set[FieldPath]
    rejected: list[SourceSpan]


class FoundRows(NamedTuple):
    """The rows that a rule finds in one place, and the labelled ones there. With none labelled, there must be none."""

    sheet: LabelledSource
    found: list[ScannedRow]
    labelled: list[Placed]


@dataclass
class Misses:
    missed: int = 0
    """Labelled values that are not reproduced."""
    strays: int = 0
    """Rows before or after the true ones, which a head or a tail can remove."""
    odd: int = 0
    """Rows among the true ones that are not like them."""
    alike: int = 0
    """Unlabelled rows of the labelled kind."""
    true_rows: list[list[ScannedRow]] = field(default_factory=list)
    """For each page."""

    @property
    def faults(self) -> int:
        return self.missed + self.strays + self.odd


def count_values(rows: Sequence[Placed]) -> int:
    return sum(1 if isinstance(cell, SourceSpan) else count_values(cell) for row in rows for cell in row.cells.values())


def judge(repeat: Repeat, runs: Sequence[FoundRows], orders: Orders, path: FieldPath, everything: bool) -> Misses:
    """With `everything`, the labels are taken to be all the rows there are."""
    score = Misses()
    pairs = [_paired(run, score) for run in runs]
    _judge_cells(repeat, runs, pairs, orders, path, everything, score)
    likeness = None
    for run, paired in zip(runs, pairs):
        first, last = (min(paired), max(paired)) if paired else (0, -1)
        odd = last + 1 - first - len(paired)
        if paired and len(paired) < len(run.found) and not (everything or path in run.sheet.complete):
            likeness = likeness or SourceLikeness(
                repeat, [(r.sheet.source, r.found, set(p)) for r, p in zip(runs, pairs)]
            )
            first, last, odd = _true_range(likeness, run, set(paired))
            score.alike += last + 1 - first - len(paired) - odd
        true_rows = run.found[first : last + 1]
        score.odd += odd + _rejected(run.sheet.rejected, true_rows) * (len(path) == 1)
        score.strays += len(run.found) - len(true_rows)
        score.true_rows.append(true_rows)
    return score


def _paired(run: FoundRows, score: Misses) -> dict[int, Placed]:
    """Each labelled row under the number of the found row that covers its first value."""
    starts = [extent(row)[0] for row in run.found]
    paired = {}
    for row in run.labelled:
        number = bisect_right(starts, row.first.start) - 1
        if number < 0 or number in paired or extent(run.found[number])[1] < row.first.end:
            score.missed += count_values([row])
        else:
            paired[number] = row
    return paired


def _judge_cells(
    repeat: Repeat,
    runs: Sequence[FoundRows],
    pairs: list[dict[int, Placed]],
    orders: Orders,
    path: FieldPath,
    everything: bool,
    score: Misses,
) -> None:
    for number, (name, part) in enumerate(zip(orders[path], repeat.parts)):
        cells = [
            (run.sheet, run.found[at].parts[number], row.cells.get(name))
            for run, paired in zip(runs, pairs)
            for at, row in paired.items()
            if name in row.cells or name in row.absent
        ]
        if isinstance(part, Repeat):
            inner_runs = [FoundRows(sheet, _rows(found), _rows(wanted)) for sheet, found, wanted in cells]
            inner = judge(part, inner_runs, orders, (*path, name), everything)
            score.missed += inner.missed
            score.alike += inner.alike
            score.odd += inner.odd
            score.strays += inner.strays
            for run, true_rows in zip(inner_runs, inner.true_rows):
                if true_rows:
                    run.found[:] = true_rows  # so that the row around them ends where its true ones do
        else:
            score.missed += sum(not _gives(sheet, found, wanted) for sheet, found, wanted in cells)


def _rows(cell: object) -> list:  # type: ignore[type-arg]
    return cell if isinstance(cell, list) else []


def _gives(sheet: LabelledSource, found: object, wanted: object) -> bool:
    if not isinstance(found, tuple):
        return wanted is None
    if isinstance(wanted, SourceSpan):
        return found[0] in wanted.before and found[1] in wanted.after
    return not read(sheet.source.text[found[0] : found[1]], raw=False)


def _rejected(spots: list[SourceSpan], rows: list[ScannedRow]) -> int:
    if not spots:
        return 0
    spans = [part for row in rows for part in row.parts if isinstance(part, tuple)]
    return sum(any(start in spot.before and end in spot.after for start, end in spans) for spot in spots)


def _true_range(likeness: SourceLikeness, run: FoundRows, labelled: set[int]) -> tuple[int, int, int]:
    """The first and last of the rows that are labelled or go on from them, and how many odd ones stand between."""
    source, rows, rejected = run.sheet.source, run.found, run.sheet.rejected
    alike = [
        n in labelled or (likeness.alike(source, row) and not _rejected(rejected, [row])) for n, row in enumerate(rows)
    ]

    def adjoin(one: int, other: int) -> bool:
        return likeness.adjoin(source, rows[min(one, other)], rows[max(one, other)])

    def starts_a_group(at: int, step: int) -> bool:
        following = at + step
        return 0 <= following < len(rows) and alike[at] and alike[following] and adjoin(at, following)

    def reach(edge: int, step: int) -> int:
        at, start = edge + step, edge
        while 0 <= at < len(rows) and abs(at - edge) <= _ODD_ROWS_IN_A_LIST + 1:
            # Labels that stop short of their list's end are a sample, and so say nothing against a further group.
            sampled = edge != start and len(likeness.repeat.parts) > 1
            if not (adjoin(at - step, at) or (sampled and starts_a_group(at, step))):
                break
            edge = at if alike[at] else edge
            at += step
        return edge

    first, last = reach(min(labelled), -1), reach(max(labelled), 1)
    return first, last, alike[first : last + 1].count(False)
