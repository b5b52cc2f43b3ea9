"""A column of aligned units, and what the template says around it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from unweave.page.site import is_constant
from unweave.teachers.alignment.units import Kind, Unit
from unweave.values.recognizers import kind_of
from unweave.values.text import caption_key


@dataclass(eq=False)
class AlignedColumn:
    cells: dict[int, Unit]
    """By the number of the record."""
    before: str = ""
    """The constant unit that comes just before it."""
    after: str = ""
    prefix: str = ""
    """The words that its units started with."""
    is_piece: bool = False
    is_whole: bool = False
    """It is a composite, kept beside its pieces."""
    is_block: bool = False
    """That composite is an element of captioned values."""
    name: str = ""
    named_by: tuple[str, ...] = ()

    @property
    def units(self) -> list[Unit]:
        return list(self.cells.values())

    @property
    def first(self) -> Unit:
        return next(iter(self.cells.values()))

    @property
    def kind(self) -> Kind:
        return self.first.kind

    @property
    def many(self) -> bool:
        return any(unit.more for unit in self.cells.values())

    @property
    def texts(self) -> list[str]:
        return [unit.text for unit in self.cells.values()]

    @property
    def length(self) -> float:
        return median(map(len, self.texts))

    @property
    def value_kind(self) -> str:
        """What recognizers take most of its values for."""
        return shared(map(kind_of, self.texts), 0.6)

    @property
    def is_constant(self) -> bool:
        """One text all the way down, but for a plural."""
        values = [tuple(caption_key(item.text) for item in (unit, *unit.more)) for unit in self.units]
        return len(values) == 1 or is_constant(values)

    def inside(self, *tags: str) -> bool:
        return 2 * sum(unit.inside(*tags) for unit in self.units) > len(self.cells)


def shared(texts: Iterable[str], share: float) -> str:
    """The text that at least this share of them are; else empty."""
    counts = Counter(texts)
    text, count = counts.most_common(1)[0] if counts else ("", 0)
    return text if count >= share * counts.total() else ""
