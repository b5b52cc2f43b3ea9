"""Detail pages: each page is one record, and its fields are what varies from page to page."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from unweave.page.text import label_key
from unweave.teachers.alignment.columns import Column, shared
from unweave.teachers.alignment.layout import STYLING, Box, Layout
from unweave.teachers.alignment.records import Record
from unweave.teachers.alignment.table import refined, without_copies
from unweave.teachers.alignment.units import Reader, Unit
from unweave.teachers.alignment.words import as_name

MOST_FIELDS = 40
_LEAST_FILL = 0.5
_STEPS_COMPARED = 3
_UNITS_A_LABEL = 6

_Place = tuple[str, Hashable]
"""The label that a unit follows, and the end of its tag path."""


def varying_fields(layout: Layout, listed: set[Box], in_frame: Callable[[Box], bool]) -> list[Column]:
    """In page order. `listed` are the records of the pages' lists, whose values are about other things."""
    records = [Record(root.page, [body]) for root in layout.roots for body in root.children if body.tag == "body"]
    reader = Reader(records)
    rows = {record.page: [unit for unit in reader.units(record) if unit.kind == "text"] for record in records}
    on_pages = Counter(key for row in rows.values() for key in {label_key(unit.text) for unit in row})
    template = {key for key, pages in on_pages.items() if pages >= max(2, 0.5 * len(rows))}
    places: dict[_Place, dict[int, list[Unit]]] = defaultdict(lambda: defaultdict(list))
    labels: dict[_Place, str] = {}
    for page, row in rows.items():
        for label, unit in _labelled(row, template):
            place = (label_key(label), _steps(unit, 1 if label else _STEPS_COMPARED))
            if label or listed.isdisjoint(unit.path):
                places[place][page].append(unit)
                labels.setdefault(place, "" if label == unit.label and unit.text.startswith(label) else label)
    least = max(2, _LEAST_FILL * len(rows))
    whole = [
        column
        for place, found in places.items()
        for column in _columns(found, labels[place])
        if len(column.cells) >= least
    ]
    parts = [part for column in whole if not column.is_constant for part in refined(layout.pages, column)]
    parts = [part for part in parts if len(part.cells) >= least and not part.is_constant]
    ranked = without_copies(sorted(parts, key=lambda column: -_worth(column, listed, in_frame)))
    best = set([column for column in ranked if _worth(column, listed, in_frame) > 0][:MOST_FIELDS])
    return sorted((column for column in parts if column in best), key=_position)


def _labelled(row: list[Unit], template: set[str]) -> Iterator[tuple[str, Unit]]:
    """Each unit that is no label itself, with the label that it stands under."""
    label: Unit | None = None
    under: list[Unit] = []
    for unit in row:
        if label and under and not _goes_on(label, under, unit):
            label = None
        is_value = label is not None and label.text.endswith(":") and not under and not unit.text.endswith(":")
        if label_key(unit.text) in template and as_name(unit.text) and not is_value and _may_label(unit):
            label, under = unit, []
        elif unit.label and unit.text.startswith(unit.label):
            label = None
            yield unit.label, unit
        elif label and (under or _is_beside(label, unit)):
            under.append(unit)
            yield label.text, unit
        else:
            label = None
            yield "", unit


def _may_label(unit: Unit) -> bool:
    return unit.text.endswith(":") or not (
        unit.label and unit.text.startswith(unit.label) or unit.inside("a", "button")
    )


def _shared_depth(unit: Unit, other: Unit) -> int:
    return sum(box is own for box, own in zip(unit.path, other.path))


def _is_beside(label: Unit, unit: Unit) -> bool:
    depth = _shared_depth(label, unit)
    return len(label.path) - depth <= 2 + label.text.endswith(":") and not unit.inside("h1")


def _goes_on(label: Unit, under: list[Unit], unit: Unit) -> bool:
    """Whether a unit is more of the label's value: another item of its list, or more of the same small element."""
    if _shared_depth(under[0], unit) < _shared_depth(label, under[0]):
        return False
    if unit.box.role is under[0].box.role and unit.box is not under[0].box:
        return True
    around = unit.path[_shared_depth(under[0], unit) - 1]
    return len(under) < _UNITS_A_LABEL and around.end - around.start <= 2 * _UNITS_A_LABEL


def _steps(unit: Unit, count: int) -> Hashable:
    boxes = [box for box in unit.path if box.tag not in STYLING][-count:]
    if count == 1:
        return ()
    return tuple((box.tag, min(box.classes, default=""), box.node.attr("itemprop")) for box in boxes)


def _columns(found: dict[int, list[Unit]], label: str) -> Iterator[Column]:
    """The units of one place: a list if they are alike and their number varies, or else a column for each."""
    sizes = [len(units) for units in found.values()]
    alike = all(
        len({unit.box.role for unit in units}) == 1 and len({unit.box for unit in units}) == len(units)
        for units in found.values()
    )
    if (
        alike
        and len(set(sizes)) > 1
        and all(len({u.box.parent for u in units}) == 1 or label for units in found.values())
    ):
        for first, *others in found.values():
            first.more = others
        yield Column({page: units[0] for page, units in found.items()}, before=label)
        return
    steady = shared(map(str, sizes), 0.7) != ""
    for at in range(min(max(sizes), _UNITS_A_LABEL if steady else 1 if label or max(sizes) <= 3 else 0)):
        yield Column({page: units[at] for page, units in found.items() if at < len(units)}, before=label)


def _position(column: Column) -> tuple[float, int]:
    starts = sorted(unit.box.start for unit in column.units)
    return starts[len(starts) // 2], (column.first.span or (0,))[0]


def _worth(column: Column, listed: set[Box], in_frame: Callable[[Box], bool]) -> float:
    """Headings and labelled values first, and of the others those that most pages have."""
    first, label = column.first, column.prefix or column.before
    if column.inside("h1"):
        return 10
    in_table = first.inside("td", "dd") and bool(label)
    varied = len(set(column.texts)) / len(column.cells)
    marked = any(box.node.attr("itemprop") for box in first.path[-2:]) or column.value_kind in ("money", "phone")
    worth = 1 + 1.5 * (label.endswith(":") or in_table) + 0.3 * bool(label) + marked + 0.5 * varied
    return worth - 1.5 * (not listed.isdisjoint(first.path)) - 2 * in_frame(first.box) - 1 * column.inside("button")
