"""Finding the lists of repeated records, and ranking the main one above menus, facets and adverts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, pairwise, takewhile
from math import sqrt

from unweave.page.dom import Node, Run, Scope
from unweave.teachers.alignment.layout import SEPARATORS, STYLING, Box, Layout, Leaf, Part, Role, overlap

MOST_LISTS = 9
_LEAST_CONTENT = 300  # characters; a page with fewer may be all menu
_WIDEST_BREAK = 12  # texts, of an advert or a heading, that a list may go on after
_RUN_STARTS_TRIED = 4
_LEAST_RUNS = 2.5  # in one element, on average; fewer are the lines of one record
_RUN_GAIN = 1.1  # how much more a run of siblings must explain than its best member alone
_FRAME_TAGS = frozenset({"nav", "aside", "footer", "header", "menu", "dialog"})
_FRAME_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "menu", "menubar", "dialog"})
_FRAME_WORDS = re.compile(
    r"(?<![a-z])(nav|navbar|navigation|(sub|mega)?menus?|footer|sidebar|rail|breadcrumbs?|pagination|pager|facets?"
    r"|filters?|refinements?|dropdown|related|trending|popular|ads?|adverts?|sponsored|modal|cookies?)(?![a-z])"
)


@dataclass(eq=False, slots=True)
class Record:
    """One element, or a run of siblings."""

    page: int
    parts: list[Part]

    @property
    def start(self) -> int:
        return self.parts[0].start

    @property
    def end(self) -> int:
        return self.parts[-1].end

    @property
    def scope(self) -> Scope:
        only = self.parts[0]
        return only.node if len(self.parts) == 1 and isinstance(only, Box) else run_of(self.parts)

    @property
    def holder(self) -> Box:
        holder = self.parts[0].parent
        assert holder is not None  # the root is never a record
        return holder


def run_of(parts: list[Part]) -> Run:
    """The parts, with the white space between them."""
    nodes: list[Node] = [parts[0].node]
    while nodes[-1] != parts[-1].node and (following := nodes[-1].next_sibling) is not None:
        nodes.append(following)
    return Run(nodes)


@dataclass(eq=False)
class RecordList:
    records: list[Record]
    score: float
    fields: float
    """How many varying things most records show. A link or an image counts half."""
    in_frame: bool
    """It stands in a menu, a sidebar or the like."""
    share: float
    """Of the pages' varying text."""

    @cached_property
    def shape(self) -> frozenset[str]:
        """The tags and classes that most records have."""
        boxes = [[part for part in record.parts if isinstance(part, Box)] for record in self.records]
        marks = Counter(mark for each in boxes for mark in set().union(*(box.shape for box in each)))
        return frozenset(mark for mark, count in marks.items() if 2 * count >= len(boxes))

    def add(self, other: "RecordList") -> None:
        self.records = sorted(self.records + other.records, key=lambda record: (record.page, record.start))
        self.score += other.score
        self.share += other.share


class Finder:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.weights = _weights(layout)
        self._page_totals = [sum(map(self.weights.__getitem__, leaves)) for leaves in layout.leaves]
        self._is_frame = cache(self._looks_like_frame)

    def lists(self) -> list[RecordList]:
        """The best first. None overlaps a better one."""
        found = [each for role in self._layout.roles for each in self._lists_in(role)]
        taken: set[Leaf] = set()
        ranked: list[RecordList] = []
        for each in sorted(found, key=lambda each: -each.score):
            leaves = [leaf for record in each.records for leaf in self.leaves(record)]
            if sum(leaf in taken for leaf in leaves) < 0.2 * len(leaves):
                taken.update(leaves)
                if whole := next((other for other in ranked if _continues(each, other)), None):
                    whole.add(each)
                elif len(ranked) < MOST_LISTS:
                    ranked.append(each)
        return sorted(ranked, key=lambda each: -each.score)

    def leaves(self, record: Record) -> list[Leaf]:
        return [leaf for part in record.parts for leaf in self._layout.leaves_of(part)]

    def _lists_in(self, parent: Role) -> list[RecordList]:
        repeated = [role for role in parent.children if len({box.parent for box in role.boxes}) < len(role.boxes)]
        singles = [self._judge([Record(box.page, [box]) for box in role.boxes]) for role in repeated]
        found = [each for each in singles if each]
        least = _RUN_GAIN * max((each.score for each in found), default=0)
        runs = [self._judge(_runs(role)) for role in _run_starts(repeated)]
        for each in runs:
            if each and each.score > least and each.fields >= 2:
                found.append(each)
                least = _RUN_GAIN * each.score
        return found

    def _judge(self, records: list[Record]) -> RecordList | None:
        """Each field of each record earns the root of its length, so that cards beat the rows of their grid."""
        contents = {record: content for record in records if (content := self._content(record))}
        contents = _without_strangers(contents)
        records = list(contents)
        on_a_page = max(Counter(record.page for record in records).values(), default=0)
        if on_a_page < 2:
            return None
        support = Counter(role for content in contents.values() for role in content)
        score = sum(_score([contents[r] for r in same]) for _, same in groupby(records, key=lambda r: r.page))
        usual = [role for role, count in support.items() if count >= 0.5 * len(records)]
        fields = len(usual) + sum(0.5 for tag in ("a", "img") if _mostly_hold(records, tag))
        holders = Counter(record.holder for record in records)
        in_frame = 2 * sum(count for holder, count in holders.items() if self.in_frame(holder)) > len(records)
        score *= min(1, 0.3 * max(fields, 1)) * min(1, on_a_page / 4) * (0.25 if in_frame else 1)
        if not score:
            return None
        share = sum(sum(content.values()) for content in contents.values()) / sum(self._page_totals)
        return RecordList(records, score, fields, in_frame, share)

    def _content(self, record: Record) -> dict[Role, float]:
        content: dict[Role, float] = defaultdict(float)
        for leaf in self.leaves(record):
            box = leaf.parent
            if box.tag in STYLING and box.parent and len(box.parent.parts) > 1 and box not in record.parts[:2]:
                box = box.parent
            content[box.role] += self.weights[leaf]
        return content

    def in_frame(self, box: Box) -> bool:
        """Whether it is, or stands in, a menu, a sidebar or the like."""
        return any(map(self._is_frame, takewhile(lambda each: each.tag not in ("html", "body", "main"), box.line())))

    def _looks_like_frame(self, box: Box) -> bool:
        if box.tag in _FRAME_TAGS or box.node.attr("role") in _FRAME_ROLES:
            return True
        # A wrapper of the whole page may be called "with-sidebar".
        named = _FRAME_WORDS.search(" ".join([*box.classes, box.node.attr("id") or ""]).lower())
        return named is not None and "h1" not in box.shape and not self._holds_most(box)

    def _holds_most(self, box: Box) -> bool:
        weight = sum(map(self.weights.__getitem__, self._layout.leaves_of(box)))
        return weight > max(0.85 * self._page_totals[box.page], _LEAST_CONTENT)


def _continues(part: RecordList, whole: RecordList) -> bool:
    """Whether these are more of a list's records: on another page, after a break, or of another sort among them."""
    first, other = part.records[0].parts[0], whole.records[0].parts[0]
    if not (isinstance(first, Box) and isinstance(other, Box)) or first.tag != other.tag:
        return False
    if part.in_frame != whole.in_frame or min(part.fields, whole.fields) < 2 or _headers(first) != _headers(other):
        return False
    if part.records[0].holder.role is whole.records[0].holder.role and min(part.fields, whole.fields) >= 3:
        return True
    same_classes = bool(first.classes) and first.classes == other.classes
    alike = len(part.shape & whole.shape) >= 5 and overlap(part.shape, whole.shape) >= (0.3 if same_classes else 0.5)
    return alike and _gap(part, whole) <= _WIDEST_BREAK


def _gap(part: RecordList, whole: RecordList) -> int:
    """How many texts stand between two lists, on the page where they are closest; none if they share no page."""
    marks = sorted((r.page, r.start, r.end, each is part) for each in (part, whole) for r in each.records)
    gaps = (
        after[1] - before[2] for before, after in pairwise(marks) if before[0] == after[0] and before[3] != after[3]
    )
    return min(gaps, default=0)


def _headers(box: Box) -> list[str]:
    table = box.node.closest("table") if box.tag == "tr" else None
    return [cell.text for cell in table.select(":scope > * > tr:first-child > th")] if table is not None else []


def _weights(layout: Layout) -> dict[Leaf, float]:
    """Each text's length, less so the more often its role shows the same, and little if every page does."""
    times: Counter[tuple[Role, str]] = Counter()
    pages: Counter[str] = Counter()
    for leaves in layout.leaves:
        times.update((leaf.parent.role, leaf.text) for leaf in leaves)
        pages.update({leaf.text for leaf in leaves})
    everywhere = max(len(layout.pages), 2)
    weights = {
        leaf: min(len(leaf.text), 400)
        / times[leaf.parent.role, leaf.text]
        * (0.1 if pages[leaf.text] == everywhere else 1)
        for leaves in layout.leaves
        for leaf in leaves
    }
    # Menus can hold more text than all the rest of a page.
    menus = (
        box for role in layout.roles for box in role.boxes if box.tag == "nav" or box.node.attr("role") == "navigation"
    )
    for leaf in {leaf for box in menus for leaf in layout.leaves_of(box)}:
        weights[leaf] *= 0.2
    return weights


def _score(contents: list[dict[Role, float]]) -> float:
    """Of one page's records. A field counts as far as the others have it too."""
    support = Counter(role for content in contents for role in content)
    earned = sum(sqrt(weight) * (support[role] - 1) for content in contents for role, weight in content.items())
    return earned / max(1, len(contents) - 1)


def _mostly_hold(records: list[Record], tag: str) -> bool:
    holding = (any(isinstance(part, Box) and tag in part.shape for part in record.parts) for record in records)
    return sum(holding) >= 0.5 * len(records)


def _without_strangers(contents: dict[Record, dict[Role, float]]) -> dict[Record, dict[Role, float]]:
    """Leave out what shares a record's tag but not its fields: a header, a pager, an advert."""
    support = Counter(role for content in contents.values() for role in content)
    least = max(2, 0.15 * len(contents))
    return {record: content for record, content in contents.items() if any(support[role] >= least for role in content)}


def _run_starts(repeated: list[Role]) -> list[Role]:
    most = max((len(role.boxes) for role in repeated), default=0)
    return [role for role in repeated if len(role.boxes) >= 0.2 * most][:_RUN_STARTS_TRIED]


def _runs(start: Role) -> list[Record]:
    """The runs of siblings that each open with this role, or that it separates."""
    runs = []
    for holder, _ in groupby(start.boxes, key=lambda box: box.parent):
        assert holder is not None
        runs += [Record(holder.page, parts) for parts in _cut_at(holder.parts, start)]
    if len(runs) < _LEAST_RUNS * len({run.holder for run in runs}):
        return []
    usual = Counter(role for run in runs for role in set(map(_role_of, run.parts)))
    for run in runs:
        # The last run would take in whatever follows the list, and any run an advert.
        odd = (at for at, part in enumerate(run.parts) if at and usual[_role_of(part)] < max(2, 0.2 * len(runs)))
        del run.parts[next(odd, len(run.parts)) :]
    return runs if sum(len(run.parts) > 1 for run in runs) > 0.5 * len(runs) else []


def _cut_at(parts: list[Part], mark: Role) -> Iterator[list[Part]]:
    separates = mark.boxes[0].tag in SEPARATORS
    run: list[Part] | None = [] if separates else None
    for part in parts:
        if _role_of(part) is mark:
            if run:
                yield run
            run = [] if separates else [part]
        elif run is not None:
            run.append(part)
    if run:
        yield run


def _role_of(part: Part) -> Role | None:
    return part.role if isinstance(part, Box) else None
