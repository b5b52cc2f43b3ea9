"""What annotators may look at besides a column: the pages, the other columns and the search form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from unweave.page.embedded import LINKED, documents, leaves, scalar_text
from unweave.page.page import Page
from unweave.page.rows.layout import Box
from unweave.page.text import HEADINGS
from unweave.teachers.alignment.columns import AlignedColumn
from unweave.teachers.alignment.forms import FormField
from unweave.teachers.alignment.units import PROSE, Unit
from unweave.values.recognizers import TEXT
from unweave.values.text import fold
from unweave.values.words import words_of

Proposals = Iterator[tuple[str, str]]
"""Each cue that an annotator went by, with the name that it suggests; the name is empty if there is none."""

UNITS_READ = 20
_TITLE_WORDS = frozenset({"title", "name", "headline"})


@dataclass
class AnnotatorInput:
    pages: Sequence[Page]
    columns: Sequence[AlignedColumn]
    form: Sequence[FormField]

    @cached_property
    def linked_keys(self) -> dict[str, str]:
        """The key under which JSON-LD has each text; for a `name`, the key of the thing that it names."""
        keys: dict[str, str] = {}
        for thing in (data for page in self.pages for name, _, data in documents(page) if name.startswith(LINKED)):
            for path, value in leaves(thing, ()):
                named = [key for key in path if isinstance(key, str) and key not in ("itemListElement", "item")]
                if named and not named[-1].startswith("@"):
                    keys.setdefault(fold(scalar_text(value)), named[-2 if named[-1] == "name" and named[1:] else -1])
        return keys

    @cached_property
    def title(self) -> AlignedColumn | None:
        """The column that heads its records: varied, well filled, and a heading or a link."""
        plain = [
            c for c in self.columns if c.kind == "text" and c.value_kind in (TEXT, "") and not (c.many or c.prefix)
        ]
        plain = [column for column in plain if not column.before.lower().endswith((":", "by"))]
        best = max(plain, key=lambda column: round(self._prominence(column), 1), default=None)
        return best if best and self._prominence(best) >= 0.8 else None

    def is_title(self, column: AlignedColumn) -> bool:
        """Records of another sort have their titles in a column of their own."""
        if column is self.title or self.title is None:
            return column is self.title
        stands_out = column.inside("a", *HEADINGS) and len(set(column.texts)) > 0.8 * len(column.cells)
        return stands_out and self.title.cells.keys().isdisjoint(column.cells)

    def own_boxes(self, unit: Unit) -> list[Box]:
        """The elements around a unit that hold no other column's, innermost first."""
        return [box for box in reversed(unit.path[1:] or unit.path) if self._columns_in[box] == 1][:3]

    @cached_property
    def _columns_in(self) -> Counter[Box]:
        texts = (column for column in self.columns if column.kind == "text" and not column.is_whole)
        return Counter(box for column in texts for unit in column.units for box in unit.path)

    @cached_property
    def _page_titles(self) -> list[str]:
        return [fold("".join(title.text for title in page.root.select("head > title"))) for page in self.pages]

    def _prominence(self, column: AlignedColumn) -> float:
        heading = next((2 - 0.1 * level for level, tag in enumerate(HEADINGS) if column.inside(tag)), 0)
        titles_page = sum(fold(unit.text) in self._page_titles[unit.box.page] for unit in column.units)
        classes = " ".join(name for box in self.own_boxes(column.first) for name in box.classes)
        marked = not _TITLE_WORDS.isdisjoint(words_of(classes))
        stress = heading + column.inside("a") + marked + 0.5 * column.inside("b", "strong")
        stress += 3 * titles_page / len(column.cells) + min(column.length, 25) / 25
        varied = len(set(column.texts)) / max(len(other.cells) for other in self.columns)
        return varied * stress * (0.5 if column.length > 1.5 * PROSE or column.is_whole else 1)
