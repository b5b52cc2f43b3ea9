"""Finding the lists of repeated records, and ranking the main one above menus, facets and adverts."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby, pairwise
from math import sqrt

from unweave.page.regions import is_named_as_margin
from unweave.page.rows.content import Content
from unweave.page.rows.layout import STYLING, Box, Layout, Leaf, Role, overlap
from unweave.page.rows.records import FoundRecord, RecordList
from unweave.page.rows.runs import run_starts, runs_from
from unweave.page.tables import is_plain_header, table_headers

MOST_LISTS = 9
_WIDEST_BREAK = 12  # texts, of an advert or a heading, that a list may go on after
_RUN_GAIN = 1.1  # how much more a run of siblings must explain than its best member alone
_GROUPINGS_TRIED = 3
_HEADING_TEXTS = 2
_IN_FRAME = 0.25  # what is left of a list's score


class ListFinder:
    def __init__(self, layout: Layout, content: Content) -> None:
        self._layout, self._page_content = layout, content

    def lists(self) -> list[RecordList]:
        """The best first. None overlaps a better one."""
        found = [each for role in self._layout.roles for each in self._lists_in(role)]
        taken: set[Leaf] = set()
        ranked: list[RecordList] = []
        for each in sorted(found, key=lambda each: -each.score):
            each = self._inside_groups(each, found) if len(ranked) < _GROUPINGS_TRIED else each
            leaves = [leaf for record in each.records for leaf in self._leaves(record)]
            if sum(leaf in taken for leaf in leaves) < 0.2 * len(leaves):
                taken.update(leaves)
                if whole := next((other for other in ranked if _continues(each, other)), None):
                    whole.add(each)
                elif len(ranked) < MOST_LISTS:
                    ranked.append(each)
        return sorted(ranked, key=lambda each: -each.score)

    def _inside_groups(self, outer: RecordList, found: list[RecordList]) -> RecordList:
        """The list itself; or, if its records are only a heading and other records, the list of those."""
        for inner in (one for one in found if len(one.records) > len(outer.records) and one.fields >= 2):
            listed = {leaf for record in inner.records for leaf in self._leaves(record)}
            groups = [self._leaves(record) for record in outer.records]
            if sum(self._is_group(leaves, listed) for leaves in groups) >= 0.9 * len(groups):
                return self._inside_groups(replace(inner, score=max(inner.score, outer.score)), found)
        return outer

    def _is_group(self, leaves: list[Leaf], listed: set[Leaf]) -> bool:
        """The template's own words, such as a table's header, may stand anywhere."""
        first = next((leaf.start for leaf in leaves if leaf in listed), None)
        own = [
            leaf for leaf in leaves if leaf not in listed and self._page_content.weights[leaf] > 0.4 * len(leaf.text)
        ]
        return first is not None and len(own) <= _HEADING_TEXTS and all(leaf.start < first for leaf in own)

    def _leaves(self, record: FoundRecord) -> list[Leaf]:
        return [leaf for part in record.parts for leaf in self._layout.leaves_of(part)]

    def _lists_in(self, parent: Role) -> list[RecordList]:
        repeated = [role for role in parent.children if role.repeats]
        singles = [self._judge([FoundRecord(box.page, [box]) for box in role.boxes]) for role in repeated]
        found = [each for each in singles if each]
        least = _RUN_GAIN * max((each.score for each in found), default=0)
        runs = [self._judge(runs_from(role)) for role in run_starts(parent)]
        for each in runs:
            if each and each.score > least and each.fields >= 2:
                found.append(each)
                least = _RUN_GAIN * each.score
        return found

    def _judge(self, records: list[FoundRecord]) -> RecordList | None:
        """Each field of each record earns the root of its length, so that cards beat the rows of their grid."""
        contents = {
            record: content for record in records if not _is_header(record) and (content := self._content(record))
        }
        contents = _without_side_lists(_without_headings(_without_strangers(contents)))
        records = list(contents)
        on_a_page = max(Counter(record.page for record in records).values(), default=0)
        if on_a_page < 2:
            return None
        support = Counter(role for content in contents.values() for role in content)
        score = sum(_score([contents[r] for r in same]) for _, same in groupby(records, key=lambda r: r.page))
        usual = [role for role, count in support.items() if count >= 0.5 * len(records)]
        fields = len(usual) + sum(0.5 for tag in ("a", "img") if _mostly_hold(records, tag))
        holders = Counter(record.holder for record in records)
        framed = 2 * sum(count for holder, count in holders.items() if self._page_content.in_frame(holder))
        is_menu = all(map(self._is_link_group, records))
        in_frame, fields = is_menu or framed > len(records), 1 if is_menu else fields
        score *= min(1, 0.3 * max(fields, 1)) * min(1, on_a_page / 4) * (_IN_FRAME if in_frame else 1)
        if not score:
            return None
        share = sum(sum(content.values()) for content in contents.values()) / self._page_content.total
        return RecordList(records, score, fields, in_frame, share)

    def _content(self, record: FoundRecord) -> dict[Role, float]:
        content: dict[Role, float] = defaultdict(float)
        for leaf in self._leaves(record):
            box = leaf.parent
            if box.tag in STYLING and box.parent and len(box.parent.parts) > 1 and box not in record.parts[:2]:
                box = box.parent
            content[box.role] += self._page_content.weights[leaf]
        return content

    def _is_link_group(self, record: FoundRecord) -> bool:
        """Links of one sort, under a heading at most: a column of a footer or a menu, whatever it is called."""
        leaves = self._leaves(record)
        links = {leaf.parent for leaf in leaves if leaf.parent.tag == "a"}
        is_plain = not _mostly_hold([record], "img") and not _mostly_hold([record], "td")
        return len(links) >= max(3, len(leaves) - 1) and len({link.classes for link in links}) <= 2 and is_plain


def _continues(part: RecordList, whole: RecordList) -> bool:
    """Whether these are more of a list's records: on another page, after a break, or of another sort among them."""
    first, other = part.records[0].parts[0], whole.records[0].parts[0]
    if not (isinstance(first, Box) and isinstance(other, Box)) or first.tag != other.tag:
        return False
    if (
        part.in_frame != whole.in_frame
        or min(part.fields, whole.fields) < 2
        or table_headers(first.node) != table_headers(other.node)
    ):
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


def _is_header(record: FoundRecord) -> bool:
    first = record.parts[0]
    return isinstance(first, Box) and (
        is_plain_header(first.node) or any(cell.node.attr("role") == "columnheader" for cell in first.children[:2])
    )


def _score(contents: list[dict[Role, float]]) -> float:
    """Of one page's records. A field counts as far as the others have it too."""
    support = Counter(role for content in contents for role in content)
    earned = sum(sqrt(weight) * (support[role] - 1) for content in contents for role, weight in content.items())
    return earned / max(1, len(contents) - 1)


def _mostly_hold(records: list[FoundRecord], tag: str) -> bool:
    holding = (any(isinstance(part, Box) and tag in part.shape for part in record.parts) for record in records)
    return sum(holding) >= 0.5 * len(records)


def _without_strangers(contents: dict[FoundRecord, dict[Role, float]]) -> dict[FoundRecord, dict[Role, float]]:
    """Leave out what shares a record's tag but not its fields: a header, a pager, an advert."""
    support = Counter(role for content in contents.values() for role in content)
    # Where most records share several fields, one that has none of them is something else, however many there are.
    has_core = sum(count >= 0.7 * len(contents) for count in support.values()) >= 2
    least = max(2, (0.5 if has_core else 0.15) * len(contents))
    return {record: content for record, content in contents.items() if any(support[role] >= least for role in content)}


def _without_headings(contents: dict[FoundRecord, dict[Role, float]]) -> dict[FoundRecord, dict[Role, float]]:
    """Leave out the single texts that lead the list and part it, if no fuller record has their like."""
    records = list(contents)
    fuller = {role for record in records if record.end - record.start > 1 for role in contents[record]}
    single = {record for record in records if record.end - record.start == 1 and fuller.isdisjoint(contents[record])}
    are_headings = not single.isdisjoint(records[:2]) and 2 * len(single) <= len(records)
    return {one: content for one, content in contents.items() if one not in single} if are_headings else contents


def _without_side_lists(contents: dict[FoundRecord, dict[Role, float]]) -> dict[FoundRecord, dict[Role, float]]:
    """Where one box has most of the records, leave out those in a box that is named as a margin, such as `related`."""
    if len(holders := {record.holder for record in contents}) < 2:
        return contents
    aside = {holder for holder in holders if is_named_as_margin(holder.node)}
    kept = {record: content for record, content in contents.items() if record.holder not in aside}
    return kept if 2 * len(kept) > len(contents) else contents
