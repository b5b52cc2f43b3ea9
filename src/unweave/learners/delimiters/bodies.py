"""The delimiters inside rows. Each is chosen by constraints of its own; only a run shows whether they work together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise, product
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from unweave.labels import FieldPath
from unweave.learners.delimiters import strings
from unweave.learners.delimiters.placing import Orders, Placed
from unweave.learners.delimiters.spots import SourceSpan
from unweave.wrapper.delimiters import COLUMN_GAP, Delimited, Repeat, past, skip_padding

Case = TypeVar("Case")

_LEADS = 6
_OPENS = 12
_CLOSES = 3
_INNER = 8
_VIAS = 60
_MOST_SKIPS = 16
_REACH = 600  # characters around a row in which its brackets are looked for
_TOLERATED = 0.3
_UNKNOWN = -1


class Gap(NamedTuple):
    """The scan is at `cursor`, and must next read `spot`."""

    cursor: int
    spot: SourceSpan


def fewest_failures(
    candidates: Iterable[str], cases: Sequence[Case], holds: Callable[[str, Case], bool], tolerant: bool = True
) -> str:
    """The first candidate that holds in every case, or else the one that fails in the fewest, if those are few."""
    candidates = list(candidates)
    best = next((one for one in candidates if all(holds(one, case) for case in cases)), "")
    allowed = int(_TOLERATED * len(cases)) if tolerant and not best else 0
    for candidate in candidates:
        if allowed <= 0:
            break
        failures = sum(1 for _ in islice((case for case in cases if not holds(candidate, case)), allowed + 1))
        if failures <= allowed:
            best, allowed = candidate, failures - 1
    return best


def _right_at(right: str, spot: SourceSpan) -> int:
    return spot.source.text.find(right, spot.start, next(reversed(spot.after)) + len(right))


def _reads(left: str, right: str, gap: Gap) -> bool:
    spot, text = gap.spot, gap.spot.source.text
    at = text.find(left, gap.cursor, spot.start) if gap.cursor >= 0 else -1
    if at < 0 or at + len(left) not in spot.before:
        return False
    return text.find(right, skip_padding(text, at + len(left)), spot.end) < 0


def _lead_at(left: str, spot: SourceSpan) -> int:
    """Where a left delimiter starts, if it stands right before the spot."""
    text = spot.source.text
    return next((at - len(left) for at in spot.before if text.endswith(left, 0, at)), -1)


class Level:
    """The labelled rows of one table, or of all the tables in one column. `runs` are rows that stand together."""

    def __init__(self, runs: list[list[Placed]], orders: Orders, path: FieldPath) -> None:
        self.runs, self.names = runs, orders[path]
        self.rows = [row for run in runs for row in run]
        self.inner = {
            name: Level(
                [cell for row in self.rows if isinstance(cell := row.cells.get(name), list)], orders, (*path, name)
            )
            for name in self.names
            if (*path, name) in orders
        }
        self.spots = {
            name: [cell for row in self.rows if isinstance(cell := row.cells.get(name), SourceSpan)]
            for name in self.names
            if name not in self.inner
        }
        self.rights = {
            name: fewest_failures(
                strings.rights(spots), spots, lambda right, spot: _right_at(right, spot) in spot.after
            )
            for name, spots in self.spots.items()
            if spots
        }
        self._later: list[list[Delimited | Repeat]] | None = None
        self.stuck = next((name for name in self.spots if not self.rights.get(name)), None)
        """A column that no delimiters can read."""

    def plain(self) -> Iterator[Repeat]:
        """Bodies whose rows start at the first column's left delimiter."""
        first = self.names[0]
        if self.stuck is None and first in self.spots and not self._optional(first):
            for later, left in product(self._later_parts(), self._leads(self.spots[first])):
                yield Repeat((self._value(first, left), *later))

    def bracketed(self) -> Iterator[Repeat]:
        """Bodies whose rows start at an opening string, and end at a closing one if they need it."""
        if self.stuck is not None or not self.rows or not self._later_parts():
            return
        for opener, cursors in self._opens():
            for first, later in product(self._parts(0, cursors)[:2], self._later_parts()):
                body = Repeat((first, *later), opener)
                yield body
                if any(self._recurs(opener, *pair) for run in self.runs for pair in pairwise(run)):
                    yield from (replace(body, close=close) for close in self._closes(opener))

    def _optional(self, name: str) -> bool:
        return any(name in row.absent for row in self.rows)

    def _value(self, name: str, left: str, via: tuple[str, ...] = ()) -> Delimited:
        raw = 2 * sum(spot.raw for spot in self.spots[name]) >= len(self.spots[name])
        return Delimited(left, self.rights[name], via, self._optional(name), raw)

    def _leads(self, spots: list[SourceSpan]) -> list[str]:
        """The best of each length in tags: longer ones refuse more false rows, shorter ones miss fewer true ones."""
        candidates, right = strings.lefts(spots, leading=True), self.rights[self.names[0]]

        def leads(left: str, spot: SourceSpan) -> bool:
            return _reads(left, right, Gap(_lead_at(left, spot), spot))

        best: dict[tuple[int, bool, bool], str] = {}
        for left in candidates:
            kind = (left.count("<"), strings.has_words(left), "\n" in left)
            if kind not in best and len(best) < _LEADS and all(leads(left, spot) for spot in spots):
                best[kind] = left
        return list(best.values()) or list(filter(None, [fewest_failures(candidates, spots, leads)]))

    def _later_parts(self) -> list[list[Delimited | Repeat]]:
        if self._later is None:
            choices = [self._parts(number, None) for number in range(1, len(self.names))]
            self.stuck = next((name for name, parts in zip(self.names[1:], choices) if not parts), self.stuck)
            self._later = [list(parts) for parts in islice(product(*choices), _INNER)]
        return self._later

    def _parts(self, number: int, opened: list[int] | None) -> list[Delimited | Repeat]:
        name = self.names[number]
        if name in self.inner:
            level = self.inner[name]
            bodies = [*islice(level.plain(), _INNER // 2), *islice(level.bracketed(), _INNER // 2)]
            return [replace(body, optional=True) for body in bodies]
        cursors = opened or [self._cursor(row, number) for row in self.rows]
        gaps = [
            Gap(at, spot) for row, at in zip(self.rows, cursors) if isinstance(spot := row.cells.get(name), SourceSpan)
        ]
        value = self._between(name, gaps)
        return [value] if value else []

    def _cursor(self, row: Placed, number: int) -> int:
        """Where the scan is before a column. Unknown after a gap: an empty cell is scanned, and a missing one not."""
        name = self.names[number - 1]
        cell = row.cells.get(name)
        if isinstance(cell, SourceSpan):
            return max(_right_at(self.rights[name], cell), cell.end)
        return cell[-1].last.end if cell else _UNKNOWN

    def _between(self, name: str, gaps: list[Gap]) -> Delimited | None:
        candidates, right = strings.lefts(self.spots[name]), self.rights[name]
        lacking = list(self._lacking(name))

        def holds(left: str, gap: Gap) -> bool:
            return _reads(left, right, gap if gap.cursor != _UNKNOWN else Gap(_lead_at(left, gap.spot), gap.spot))

        # A delimiter that also stands in a row without the value would take its neighbour's.
        candidates.sort(key=lambda left: any(left in stretch for stretch in lacking))
        if left := fewest_failures(candidates, gaps, holds, tolerant=False):
            return self._value(name, left)
        known = [gap for gap in gaps if gap.cursor != _UNKNOWN]
        leading = [left for left in candidates if all(_lead_at(left, gap.spot) >= 0 for gap in gaps)][:_VIAS]
        for via, moved in _detours(known) if leading else ():
            if left := fewest_failures(leading, moved, holds, tolerant=False):
                return self._value(name, left, via)
        left = fewest_failures(candidates, gaps, holds)
        return self._value(name, left) if left else None

    def _lacking(self, name: str) -> Iterator[str]:
        number = self.names.index(name)
        for row in (row for row in self.rows if name in row.absent):
            cursor = self._cursor(row, number) if number else _UNKNOWN
            yield row.first.source.text[row.first.start if cursor == _UNKNOWN else cursor : row.last.end]

    def _opens(self) -> Iterator[tuple[str, list[int]]]:
        """Strings that stand before every row, each with its last position there."""
        stretches = [
            (row.first.source.text, max(row.first.start - _REACH, before.last.end if before else 0), row.first.start)
            for run in self.runs
            for before, row in zip([None, *run], run)
        ]
        ranked = []
        for cost, _, opener in strings.landmarks(*min(stretches, key=lambda stretch: stretch[2] - stretch[1])):
            if all(text.rfind(opener, start, end) >= 0 for text, start, end in stretches):
                ranked.append((cost, opener))
                if len(ranked) > 20 * _OPENS:
                    break
        texts = list(dict.fromkeys(text for text, _, _ in stretches))
        counts = {opener: sum(text.count(opener) for text in texts) for _, opener in ranked}
        # Words that all rows share may be only what was searched for.
        rarest = sorted(ranked, key=lambda entry: (strings.may_be_data(entry[1]), counts[entry[1]], entry[0]))
        # Openers that are as frequent as each other mostly stand in the same places.
        unlike = {(counts[opener], opener[:3]): opener for _, opener in reversed(rarest)}
        chosen = [opener for _, opener in rarest if opener in unlike.values()][:_OPENS]
        for opener in chosen:
            yield opener, [text.rfind(opener, start, end) for text, start, end in stretches]

    @staticmethod
    def _recurs(opener: str, row: Placed, following: Placed) -> bool:
        return row.last.source.text.count(opener, row.last.end, following.first.start) > 1

    def _closes(self, opener: str) -> list[str]:
        """Strings that first occur after the opener's false occurrences, and before the next row's true one."""
        stretches = [
            (text := row.last.source.text, row.last.end, text.rfind(opener, row.last.end, following.first.start))
            for run in self.runs
            for row, following in pairwise(run)
        ]

        def closes(close: str, text: str, start: int, end: int) -> bool:
            at = text.find(close, start, end)
            return at >= 0 and text.find(opener, at) == end

        text, start, end = min(stretches, key=lambda stretch: stretch[2] - stretch[1])
        candidates = (close for _, _, close in strings.landmarks(text, start, min(end, start + _REACH)))
        return list(islice((one for one in candidates if all(closes(one, *stretch) for stretch in stretches)), _CLOSES))


def _detours(gaps: list[Gap]) -> Iterator[tuple[tuple[str, ...], list[Gap]]]:
    """Ways past what stands between two values without being asked for: a landmark, once or several times."""
    if not gaps:
        return
    cursor, spot = min(gaps, key=lambda gap: gap.spot.start - gap.cursor)
    landmarks = (one for _, _, one in strings.landmarks(spot.source.text, max(cursor, spot.start - _REACH), spot.start))
    common = (
        one for one in landmarks if all(gap.spot.source.text.find(one, gap.cursor, gap.spot.start) >= 0 for gap in gaps)
    )
    ways = dict.fromkeys((*islice(common, _VIAS), COLUMN_GAP), gaps)
    for times in range(1, _MOST_SKIPS + 1):
        for landmark, before in list(ways.items()):
            found = [gap.spot.source.text.find(landmark, gap.cursor, gap.spot.start) for gap in before]
            if min(found) < 0:
                del ways[landmark]
            else:
                ways[landmark] = [
                    Gap(past(gap.spot.source.text, landmark, at), gap.spot) for at, gap in zip(found, before)
                ]
                yield (landmark,) * times, ways[landmark]
