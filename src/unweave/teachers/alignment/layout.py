"""The template behind some pages: their visible elements, grouped by the role that each plays in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from unweave.page.dom import Element, Text
from unweave.page.page import Page
from unweave.page.text import HIDDEN, tidy

STYLING = frozenset({"b", "strong", "em", "i", "u", "mark", "sup", "sub", "wbr"})
SEPARATORS = frozenset({"br", "hr"})
_NOT_CONTENT = f"{HIDDEN},head,select,textarea,svg,datalist"
_ALIKE = 0.45
_ROLES_COMPARED = 24  # bounds the work on a page whose siblings are all unlike
_DIGITS = re.compile(r"\d+")


@dataclass(eq=False, slots=True)
class Role:
    """Elements that the template makes in one place, on any page and in any record."""

    boxes: list["Box"] = field(default_factory=list)
    children: list["Role"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Leaf:
    node: Text
    text: str
    parent: "Box"
    start: int

    @property
    def end(self) -> int:
        return self.start + 1


@dataclass(eq=False, slots=True)
class Box:
    """An element that shows something. `start` and `end` bound its leaves among those of its page."""

    node: Element
    tag: str
    classes: frozenset[str]
    page: int
    parent: "Box | None"
    start: int
    end: int = 0
    parts: list["Box | Leaf"] = field(default_factory=list)
    shape: frozenset[str] = frozenset()
    """The tags and classes at and below it."""
    role: Role = field(init=False)

    @property
    def children(self) -> list["Box"]:
        return [part for part in self.parts if isinstance(part, Box)]

    def line(self) -> Iterator["Box"]:
        """This box and those around it, nearest first."""
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent


Part = Box | Leaf


class Layout:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = list(pages)
        self.leaves: list[list[Leaf]] = [[] for _ in pages]
        self._shapes: dict[frozenset[str], frozenset[str]] = {}
        self.roots = [
            self._box(page.root, number, None, set(page.root.select(_NOT_CONTENT))) for number, page in enumerate(pages)
        ]
        self.roles = [Role(self.roots)]
        for role in self.roles:  # grows as each role's children are sorted
            for box in role.boxes:
                box.role = role
            role.children = _child_roles(role)
            self.roles += role.children

    def leaves_of(self, part: Part) -> list[Leaf]:
        return [part] if isinstance(part, Leaf) else self.leaves[part.page][part.start : part.end]

    def _box(self, element: Element, page: int, parent: Box | None, left_out: set[Element]) -> Box:
        leaves = self.leaves[page]
        box = Box(element, element.tag, _classes(element.attr("class") or ""), page, parent, len(leaves))
        shape = set(_marks(box.tag, box.classes))
        if box.tag in ("td", "th") and (element.attr("rowspan") or "1") != "1":
            shape.add("rowspan")
        for node in element:
            if type(node) is Text:
                if text := tidy(node.data):
                    leaves.append(Leaf(node, text, box, len(leaves)))
                    box.parts.append(leaves[-1])
            elif type(node) is Element and node not in left_out:
                child = self._box(node, page, box, left_out)
                if child.parts or child.tag == "img" or child.tag in SEPARATORS or _is_link(child):
                    box.parts.append(child)
                    shape |= child.shape
        frozen = frozenset(shape)
        box.end, box.shape = len(leaves), self._shapes.setdefault(frozen, frozen)
        return box


def _is_link(box: Box) -> bool:
    return box.tag == "a" and bool(box.node.attr("href"))


@lru_cache(maxsize=4096)
def _classes(attribute: str) -> frozenset[str]:
    """Without their numbers, which count the records more often than they tell kinds apart."""
    return frozenset(_DIGITS.sub("", attribute).split())


@lru_cache(maxsize=4096)
def _marks(tag: str, classes: frozenset[str]) -> tuple[str, ...]:
    if tag in STYLING or tag == "br":
        return ()
    return (tag, *(f"{tag}.{name}" for name in sorted(classes)[:3]))


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if first or second else 1.0


def _child_roles(parent: Role) -> list[Role]:
    children = [child for box in parent.boxes for child in box.children]
    variants: dict[tuple[str, frozenset[str], frozenset[str]], list[Box]] = defaultdict(list)
    for child in children:
        variants[child.tag, child.classes, child.shape].append(child)
    models: dict[str, list[tuple[Box, Role]]] = defaultdict(list)
    role_of: dict[Box, Role] = {}
    for boxes in sorted(variants.values(), key=len, reverse=True):
        known = models[boxes[0].tag]
        likeness, role = max(
            ((_likeness(boxes[0], model), role) for model, role in known), key=_first, default=(0, None)
        )
        if role is None or likeness < _ALIKE:
            role = Role()
        if len(known) < _ROLES_COMPARED:
            known.append((boxes[0], role))
        role_of.update(dict.fromkeys(boxes, role))
    for child in children:
        role_of[child].boxes.append(child)
    return [role for whole in dict.fromkeys(map(role_of.__getitem__, children)) for role in _by_position(whole)]


def _first(pair: tuple[float, Role]) -> float:
    return pair[0]


def _likeness(box: Box, other: Box) -> float:
    shape = overlap(box.shape, other.shape)
    if box.tag == "body" or (box.node.attr("id") or None) == (other.node.attr("id") or ""):
        return 2.0
    if box.tag == "tr" and _width(box) != _width(other):
        return 0.0
    if box.classes == other.classes:
        return shape + (_ALIKE if box.classes else 0.1)
    return shape + 0.3 * overlap(box.classes, other.classes) - 0.1


def _width(row: Box) -> int:
    """How many cells a table row has. Under a cell that spans rows, that says nothing."""
    section = row.parent
    spanned = section is not None and "rowspan" in section.shape
    return 0 if spanned else min(3, len(row.node.select(":scope > td, :scope > th")))


def _by_position(role: Role) -> list[Role]:
    """Plain cells that every row has as many of are its columns, each with a role of its own."""
    counts = Counter(box.parent for box in role.boxes)
    if len(counts) == len(role.boxes) or role.boxes[0].tag in STYLING | SEPARATORS:
        return [role]
    rows_on_a_page = max(Counter(parent.page for parent in counts if parent).values())
    usual, rows = Counter(counts.values()).most_common(1)[0]
    regular = rows_on_a_page >= 2 and usual > 1 and rows >= 0.9 * len(counts)
    if not (regular or role.boxes[0].tag in ("td", "th")) or _are_cards(role.boxes):
        return [role]
    columns: dict[int, Role] = defaultdict(Role)
    seen: Counter[Box | None] = Counter()
    for box in role.boxes:
        columns[seen[box.parent]].boxes.append(box)
        seen[box.parent] += 1
    return list(columns.values())


def _are_cards(boxes: list[Box]) -> bool:
    """Whether these are whole records, laid out side by side."""
    return sum(box.end - box.start + ("img" in box.shape) >= 2 and len(box.shape) > 2 for box in boxes) > 0.8 * len(
        boxes
    )
