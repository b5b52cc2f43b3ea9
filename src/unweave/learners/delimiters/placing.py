"""From labels to places in the source: which order the columns stand in, and which occurrence each value means."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from unweave.labels import FieldPath, Lesson, RowPath
from unweave.learners.delimiters.spots import Source, SourceSpan
from unweave.wrapper.field import Field

_PLACEMENTS = 8
_SETTINGS = 4
_RIVALS = 30  # of a value's occurrences, this many from each end of where it can stand
_VOTING_ROWS = 40
_OTHER_SETTING = 2000.0  # in characters of distance
_BETWEEN_ROWS = 0.02

Orders = dict[FieldPath, tuple[str, ...]]
Costs = dict[FieldPath, dict[Hashable, float]]


@dataclass
class UnplacedRow:
    """A labelled row before it is placed. The items of a list, and a single value, are rows of the one column ""."""

    values: dict[str, list[SourceSpan]] = field(default_factory=dict)
    tables: "dict[str, list[UnplacedRow]]" = field(default_factory=dict)
    absent: set[str] = field(default_factory=set)

    def rivals(self, name: str) -> list[SourceSpan]:
        """The spots that say best where a column stands."""
        return self.values[name] if name in self.values else self.tables[name][0].anchor

    @property
    def anchor(self) -> list[SourceSpan]:
        return min(map(self.rivals, [*self.values, *self.tables]), key=len)


@dataclass
class Placed:
    """A labelled row, with its columns in source order."""

    cells: "dict[str, SourceSpan | list[Placed]]"
    absent: set[str]

    @property
    def first(self) -> SourceSpan:
        cell = next(iter(self.cells.values()))
        return cell if isinstance(cell, SourceSpan) else cell[0].first

    @property
    def last(self) -> SourceSpan:
        cell = next(reversed(self.cells.values()))
        return cell if isinstance(cell, SourceSpan) else cell[-1].last


@dataclass
class Placement:
    orders: Orders
    pages: list[list[Placed]]
    """Each lesson's rows."""
    unplaced: int
    cost: float


def placements(field: Field, lessons: Sequence[Lesson]) -> list[Placement]:
    """The likeliest few readings of the labels, best first."""
    path = (field.name,)
    drafts = [_drafts(lesson, field, path, ()) for lesson in lessons]
    rows = [row for page in drafts for row in page]
    orders = list(_orders(field, rows))
    found: dict[Hashable, Placement] = {}
    for costs in _setting_costs(rows, path):
        for placement in sorted((_place(drafts, order, costs, path) for order in orders), key=_rank):
            spots = (spot.start for page in placement.pages for row in page for spot in _spots(row))
            found.setdefault((*placement.orders.values(), *spots), placement)
        orders = [min(found.values(), key=_rank).orders]
    return sorted(found.values(), key=lambda placement: placement.unplaced)[:_PLACEMENTS]


def _rank(placement: Placement) -> tuple[int, float]:
    return placement.unplaced, placement.cost


def _spots(row: Placed) -> Iterator[SourceSpan]:
    for cell in row.cells.values():
        yield from [cell] if isinstance(cell, SourceSpan) else (spot for inner in cell for spot in _spots(inner))


def _drafts(lesson: Lesson, table: Field, path: FieldPath, row: RowPath) -> list[UnplacedRow]:
    source = lesson.page.view(Source)
    if not table.columns:
        return [UnplacedRow({"": spots}) for spots in map(source.spots, lesson.facts(path, row)) if spots]
    drafts = []
    for inner in lesson.rows(path, row):
        draft = UnplacedRow()
        for column in table.columns:
            found = _drafts(lesson, column, (*path, column.name), inner)
            if ((*path, column.name), inner) in lesson.absent:
                draft.absent.add(column.name)
            elif found and column.many:
                draft.tables[column.name] = found
            elif found:
                draft.values[column.name] = found[0].values[""]
        drafts += [draft] if draft.values or draft.tables else []
    return drafts


def _orders(table: Field, rows: list[UnplacedRow]) -> Iterator[Orders]:
    """The order that nearness suggests, the examples' own, and the first with a doubtful column at either end."""
    path = (table.name,)
    voted = _voted(table, path, rows)
    choices = [voted[path], tuple(column.name for column in table.columns) or ("",)]
    for name in voted[path]:
        if any(len(row.values.get(name, ())) > 1 for row in rows[:_VOTING_ROWS]):
            others = tuple(other for other in voted[path] if other != name)
            choices += [(name, *others), (*others, name)]
    yield from (voted | {path: order} for order in list(dict.fromkeys(choices))[:_PLACEMENTS])
    if len(voted) > 1:
        yield _voted(table, path, [])


def _voted(table: Field, path: FieldPath, rows: list[UnplacedRow]) -> Orders:
    rows, precedes = rows[:_VOTING_ROWS], Counter[tuple[str, str]]()
    for row in rows:
        anchor = min(row.anchor, key=lambda spot: spot.setting[0]).start
        at = {name: _nearest(row.rivals(name), anchor) for name in [*row.values, *row.tables]}
        precedes.update(combinations(sorted(at, key=at.__getitem__), 2))
    left, order = [column.name for column in table.columns] or [""], []
    while left:
        order.append(min(left, key=lambda name: sum(precedes[one, name] > precedes[name, one] for one in left)))
        left.remove(order[-1])
    orders = {path: tuple(order)}
    for column in (column for column in table.columns if column.many):
        inner = [draft for row in rows for draft in row.tables.get(column.name, ())]
        orders |= _voted(column, (*path, column.name), inner)
    return orders


def _nearest(spots: list[SourceSpan], offset: int) -> int:
    at = bisect_left(spots, offset, key=_start)
    near = spots[max(0, at - 3) : at + 3]
    return min(near, key=lambda spot: abs(spot.start - offset) + 200 * spot.setting[0]).start


def _start(spot: SourceSpan) -> int:
    return spot.start


def _facts(rows: list[UnplacedRow], path: FieldPath) -> Iterator[tuple[FieldPath, list[SourceSpan]]]:
    for row in rows:
        yield from (((*path, name), spots) for name, spots in row.values.items())
        for name, inner in row.tables.items():
            yield from _facts(inner, (*path, name))


def _setting_costs(rows: list[UnplacedRow], path: FieldPath) -> Iterator[Costs]:
    """A column's values should stand in the setting that most of them can. Later rounds favour its close rivals."""
    counts: dict[FieldPath, Counter[tuple[int, Hashable]]] = defaultdict(Counter)
    settings: dict[int, list[tuple[int, Hashable]]] = {}
    for column, spots in _facts(rows, path):
        if id(spots) not in settings:
            settings[id(spots)] = list(dict.fromkeys(spot.setting for spot in spots))
        counts[column].update(settings[id(spots)])
    for turn in range(_SETTINGS):
        costs: Costs = {}
        changed = not turn
        for column, count in counts.items():
            most = max(count.values())
            tied = sorted((setting for setting in count if count[setting] == most), key=lambda setting: setting[0])
            costs[column] = {one: _OTHER_SETTING * (2 - n / most) + 100 * one[0] for one, n in count.items()}
            costs[column][tied[turn % len(tied)]] = 0.0
            changed |= turn < len(tied)
        if changed:
            yield costs


@dataclass
class _Step:
    spots: list[SourceSpan]
    costs: dict[Hashable, float]
    weight: float
    """What each character since the value before it costs."""


def _steps(rows: list[UnplacedRow], orders: Orders, costs: Costs, path: FieldPath) -> Iterator[_Step]:
    for row in rows:
        steps = []
        for name in orders[path]:
            if name in row.values:
                steps.append(_Step(row.values[name], costs[(*path, name)], 1.0))
            elif name in row.tables:
                steps += _steps(row.tables[name], orders, costs, (*path, name))
        steps[0].weight = _BETWEEN_ROWS
        yield from steps


def _placed(rows: list[UnplacedRow], orders: Orders, path: FieldPath, spots: Iterator[SourceSpan]) -> list[Placed]:
    def cell(row: UnplacedRow, name: str) -> SourceSpan | list[Placed]:
        return next(spots) if name in row.values else _placed(row.tables[name], orders, (*path, name), spots)

    return [
        Placed({name: cell(row, name) for name in orders[path] if name in row.values or name in row.tables}, row.absent)
        for row in rows
    ]


def _place(drafts: list[list[UnplacedRow]], orders: Orders, costs: Costs, path: FieldPath) -> Placement:
    placement = Placement(orders, [], 0, 0.0)
    for rows in drafts:
        together = [(rows, cheapest_path(list(_steps(rows, orders, costs, path))))] if rows else []
        if together and together[0][1] is None:  # the rows were not typed in the page's order
            together = [([row], cheapest_path(list(_steps([row], orders, costs, path)))) for row in rows]
        placed = []
        for some, best in together:
            placement.unplaced += best is None
            if best is not None:
                placement.cost += best[0]
                placed += _placed(some, orders, path, iter(best[1]))
        placement.pages.append(sorted(placed, key=lambda row: row.first.start))
    return placement


def cheapest_path(steps: list[_Step]) -> tuple[float, list[SourceSpan]] | None:
    """One spot for each step, each after the one before, at the least cost (Viterbi)."""
    columns = _feasible([step.spots for step in steps])
    if columns is None:
        return None
    totals = [steps[0].costs[spot.setting] + 1e-6 * spot.start for spot in columns[0]]
    trail: list[list[int]] = []
    for step, earlier, spots in zip(steps[1:], columns, columns[1:]):
        best, chosen, reached = float("inf"), 0, 0
        trail.append([])
        following = []
        for spot in spots:
            while reached < len(earlier) and earlier[reached].end <= spot.start:
                if (total := totals[reached] - step.weight * earlier[reached].end) < best:
                    best, chosen = total, reached
                reached += 1
            following.append(best + step.weight * spot.start + step.costs[spot.setting])
            trail[-1].append(chosen)
        totals = following
    numbers = [totals.index(min(totals))]
    for choices in reversed(trail):
        numbers.append(choices[numbers[-1]])
    return min(totals), [spots[number] for spots, number in zip(columns, reversed(numbers))]


def _feasible(rivals: list[list[SourceSpan]]) -> list[list[SourceSpan]] | None:
    """Each step's spots from the earliest that it can take to the latest."""
    firsts, cursor = [], 0
    for spots in rivals:
        firsts.append(bisect_left(spots, cursor, key=_start))
        if firsts[-1] == len(spots):
            return None
        cursor = spots[firsts[-1]].end
    columns, cursor = [], len(rivals[0][0].source.text)
    for spots, first in zip(reversed(rivals), reversed(firsts)):
        last = max(bisect_left(spots, cursor, key=_start), first + 1)
        few = last - first <= 2 * _RIVALS
        columns.append(spots[first:last] if few else spots[first : first + _RIVALS] + spots[last - _RIVALS : last])
        cursor = spots[last - 1].start
    return columns[::-1]
