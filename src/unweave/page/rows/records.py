"""A record on a page, and a list of them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from unweave.page.dom import Run, Scope, run_between
from unweave.page.rows.layout import Box, Part


@dataclass(eq=False, slots=True)
class FoundRecord:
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
    return run_between(parts[0].node, parts[-1].node)


@dataclass(eq=False)
class RecordList:
    records: list[FoundRecord]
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
