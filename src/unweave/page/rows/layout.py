"""The template behind some pages: their visible elements, grouped by the role that each plays in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from unweave.page.dom import Element, Text
from unweave.page.page import Page
from unweave.page.set_aside import hidden_by_style
from unweave.page.text import HIDDEN, text_of
from unweave.values.recognizers import kind_of
from unweave.values.text import tidy

STYLING = frozenset({"b", "strong", "em", "i", "u", "mark", "sup", "sub", "wbr"})
SEPARATORS = frozenset({"br", "hr"})
CHOICE = "choice"
"""In a shape, a check box or a radio button."""
_NOT_CONTENT = f"{HIDDEN},head,select,textarea,svg,datalist"
_ALIKE = 0.45
_ROLES_COMPARED = 24  # bounds the work on a page whose siblings are all unlike
_CELLS_READ = 60
_DIGITS = re.compile(r"\d+")


@dataclass(eq=False, slots=True)
class Role:
    """Elements that the template makes in one place, on any page and in any record."""

    boxes: list["Box"] = field(default_factory=list)
    children: list["Role"] = field(default_factory=list)
    repeats: bool = False
    """Some element has several children in it."""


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
    place: int = 0
    """Among its parent's elements, empty ones included."""
    width: int = 0
    """How many elements it has, empty ones included."""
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
        self.roots = [self._box(page.root, number, None, _not_content(page)) for number, page in enumerate(pages)]
        self.roles = [Role(self.roots)]
        for role in self.roles:  # grows as each role's children are sorted
            for box in role.boxes:
                box.role = role
            role.repeats = len({box.parent for box in role.boxes}) < len(role.boxes) and role is not self.roles[0]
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
                if not (text := node.data).isspace() and (text := tidy(text)):
                    leaves.append(Leaf(node, text, box, len(leaves)))
                    box.parts.append(leaves[-1])
            elif type(node) is Element and node not in left_out:
                child = self._box(node, page, box, left_out)
                child.place, box.width = box.width, box.width + 1
                if child.parts or child.tag == "img" or child.tag in SEPARATORS or _is_link(child):
                    box.parts.append(child)
                    shape |= child.shape
                elif child.tag == "input" and node.attr("type") in ("checkbox", "radio"):
                    shape.add(CHOICE)
        frozen = frozenset(shape)
        box.end, box.shape = len(leaves), self._shapes.setdefault(frozen, frozen)
        return box


def _not_content(page: Page) -> set[Element]:
    """What the page's style hides counts as content only if it is most of the page, which a script would then show."""
    left_out = set(page.root.select(_NOT_CONTENT))
    if (classes := page.view(hidden_by_style)) and (hidden := page.root.select(",".join(classes))):
        shown = len(text_of(page.root))
        left_out.update(element for element in hidden if 2 * len(text_of(element)) < shown)
    return left_out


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
    variants: dict[tuple[str, frozenset[str], frozenset[str], int], list[Box]] = defaultdict(list)
    for child in children:
        variants[child.tag, child.classes, child.shape, _width(child)].append(child)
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
    if (box.node.attr("id") or None) == (other.node.attr("id") or ""):
        return 2.0
    if _width(box) != _width(other):
        return 0.0
    if box.classes == other.classes:
        return shape + (_ALIKE if box.classes else 0.1)
    return shape + 0.3 * overlap(box.classes, other.classes) - 0.1


def _width(box: Box) -> int:
    """How many cells a table row has. Under a cell that spans rows, that says nothing."""
    counts = box.tag == "tr" and box.parent is not None and "rowspan" not in box.parent.shape
    return min(3, box.width) if counts else 0


def _by_position(role: Role) -> list[Role]:
    """Plain cells that every row has as many of are its columns, each with a role of its own."""
    counts = Counter(box.parent for box in role.boxes)
    if len(counts) == len(role.boxes) or role.boxes[0].tag in STYLING | SEPARATORS:
        return [role]
    if period := _period(role.boxes):
        return [Role([box for box in role.boxes if box.place % period == at]) for at in range(period)]
    rows_on_a_page = max(Counter(parent.page for parent in counts if parent).values())
    usual, rows = Counter(counts.values()).most_common(1)[0]
    regular = rows_on_a_page >= 2 and usual > 1 and rows >= 0.9 * len(counts)
    widths = {parent.width for parent in counts if parent}
    has_gaps = not regular and rows_on_a_page >= 4 and len(widths) == 1  # cells that are there, but empty
    if not (regular or has_gaps or role.boxes[0].tag in ("td", "th")) or _are_cards(role.boxes):
        return [role]
    columns: dict[int, Role] = defaultdict(Role)
    seen: Counter[Box | None] = Counter()
    for box in role.boxes:
        columns[box.place if has_gaps else seen[box.parent]].boxes.append(box)
        seen[box.parent] += 1
    return list(columns.values())


def _period(boxes: list[Box]) -> int:
    """How many columns a grid has whose cells are all siblings, if the types of their values tell; else 0."""
    cells = [box for box in boxes[:_CELLS_READ] if box.parent is boxes[0].parent]
    if len(cells) < 12 or cells[0].tag not in ("div", "span") or any(cell.end - cell.start != 1 for cell in cells):
        return 0
    kinds = [kind_of(tidy(cell.node.text)) for cell in cells]
    for period in range(2, len(cells) // 4 + 1):
        columns = [Counter(k for k, cell in zip(kinds, cells) if cell.place % period == at) for at in range(period)]
        if not all(columns):
            break
        usual = [column.most_common(1)[0] for column in columns]
        if sum(count for _, count in usual) >= 0.9 * len(cells) and len({kind for kind, _ in usual}) > 1:
            return period
    return 0


def _are_cards(boxes: list[Box]) -> bool:
    """Whether these are whole records, laid out side by side."""
    return sum(box.end - box.start + ("img" in box.shape) >= 2 and len(box.shape) > 2 for box in boxes) > 0.8 * len(
        boxes
    )
