"""Units that a record has any number of, such as authors or tags, gathered into lists."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from statistics import median

from unweave.teachers.alignment.units import Unit
from unweave.values.recognizers import kind_of

_ITEM_TAGS = frozenset({"a", "li", "p", "img", "dd"})
_Key = tuple[Hashable, str]


def gather_lists(rows: list[list[Unit]]) -> list[list[Unit]]:
    """Each list becomes its first item, with the others in `more`."""
    groups: dict[_Key, list[list[Unit]]] = defaultdict(list)
    for row in rows:
        in_row: dict[tuple[_Key, Hashable], list[Unit]] = defaultdict(list)
        caption = ""
        for unit in row:
            caption = unit.caption if unit.has_true_caption else caption
            in_row[(_place(unit), unit.kind), caption].append(unit)
        for (key, _), units in in_row.items():
            groups[key].append(units)
    gathered: set[Unit] = set()
    for lists in filter(_are_lists, groups.values()):
        for first, *others in lists:
            first.more = others
            gathered.update(others)
    return [[unit for unit in row if unit not in gathered] for row in rows]


def _place(unit: Unit) -> Hashable:
    """Items that state one property are of one list, though the first is styled apart."""
    stated = tuple(name for box in unit.path[1:][-2:] if (name := box.node.attr("itemprop")))
    return (stated, unit.box.tag, unit.path[-3:][0].role) if stated else unit.box.role


def _are_lists(lists: list[list[Unit]]) -> bool:
    """Whether the number of items varies, and the first is of one sort with the rest."""
    long = [units for units in lists if len(units) > 1]
    sizes = Counter(map(len, lists))
    if not long or (len(sizes) == 1 and len(long[0]) < 4):
        return False
    first, second = long[0][:2]
    item = next((box for box, other in zip(first.path, second.path) if box is not other), None)
    if item is None or not (item.classes or item.tag in _ITEM_TAGS or first.box.tag in _ITEM_TAGS):
        return False
    if first.kind != "text":
        return len(sizes) > 1
    return not _has_template_words(long) and _are_of_one_sort(long, strictly=len(sizes) == 1)


def _has_template_words(lists: list[list[Unit]]) -> bool:
    """Such as "12 lessons" beside "3 hours": each has a word that most records have once."""
    counted = [
        [unit.text.split()[-1] for unit in units if unit.text[0].isdigit() and " " in unit.text] for units in lists
    ]
    return sum(len(set(words)) > 1 for words in counted) > 0.5 * len(lists)


def _are_of_one_sort(lists: list[list[Unit]], strictly: bool) -> bool:
    same_kind = sum(kind_of(units[0].text) == kind_of(units[-1].text) for units in lists)
    firsts, lasts = ([len(units[at].text) for units in lists] for at in (0, -1))
    shorter, longer = sorted((median(firsts), median(lasts)))
    if strictly and not all(unit.inside("a") for unit in lists[0]):
        return False
    return same_kind >= 0.7 * len(lists) and longer <= 3 * shorter + 5
