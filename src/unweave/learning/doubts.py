"""What a learned field gives on the pages and rows that are not labelled, against what its examples are like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from unweave.labels import FieldPath, Lesson
from unweave.learning.choosing import MethodResult
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.sampling import spread
from unweave.values.shape import shape_of
from unweave.values.text import shorten
from unweave.wrapper.field import Field, Match, first_matches, named_fields
from unweave.wrapper.rows import Rows
from unweave.wrapper.wrapper import Notice

_MANY = 1 / 3  # of the pages or the values
_SHORTEST_GAP = 3  # characters; less is a bullet or a number
_QUOTED = 40
_ROWS_STUDIED = 200


@dataclass
class _Output:
    """What a field gave on one page, or a column in one row."""

    page: Page
    matches: list[Match]


def with_doubts(field: Field, learned: MethodResult, pages: Sequence[Page]) -> Field:
    """The field with the gravest doubt about it, and about each column."""
    lessons = [lesson for lesson in learned.lessons if lesson.speaks_of((field.name,))]
    site = {page.markup: page for page in (*pages, *(lesson.page for lesson in (*learned.lessons, *lessons)))}
    outputs = [_Output(page, first_matches(field.rules, page, None, field)) for page in site.values()]
    known = learned.learned.doubts | {path: f"{miss}. Check that example" for path, miss in learned.verdict.misses}
    return _Review(lessons, known).doubted(field, (field.name,), outputs)


def with_unreadable_values(field: Field, pages: Sequence[Page]) -> Field:
    """The field with a doubt wherever its conversion, or a column's, fails on these pages."""
    outputs = [_Output(page, first_matches(field.rules, page, None, field)) for page in pages]
    return _Review((), {}).doubted(field, (field.name,), outputs)


def doubt_notices(fields: Sequence[Field]) -> list[Notice]:
    return [Notice(name, field.doubt) for name, field in named_fields(fields) if field.doubt]


class _Review:
    def __init__(self, lessons: Sequence[Lesson], known: dict[FieldPath, str]) -> None:
        self.lessons, self.known = lessons, known
        self.labelled = {lesson.page for lesson in lessons}

    def doubted(self, field: Field, path: FieldPath, outputs: list[_Output]) -> Field:
        rows = spread([(one.page, row.cells) for one in outputs for row in one.matches if row.cells], _ROWS_STUDIED)
        columns = tuple(
            self.doubted(
                column, (*path, column.name), [_Output(page, cells.get(column.name, [])) for page, cells in rows]
            )
            for column in field.columns
        )
        return replace(
            field, columns=columns, doubt=next(self._doubts(field, path, outputs), self.known.get(path, field.doubt))
        )

    def _doubts(self, field: Field, path: FieldPath, outputs: list[_Output]) -> Iterator[str]:
        values = [(one.page, match.mention.text) for one in outputs for match in spread(one.matches, _ROWS_STUDIED)]
        for page, text in values if (convert := field.convert) else ():
            if convert and convert.apply(text) is None:
                yield f"{_quoted(text)} on {page.name} cannot be read {convert.describe()}, and is left out. Label it"
        if not self.lessons:
            return
        is_column = len(path) > 1
        others = outputs if is_column else [one for one in outputs if one.page not in self.labelled]
        empty = [one for one in others if not one.matches]
        is_optional = any(absent == path for lesson in self.lessons for absent, _ in lesson.absent)
        if not is_optional and len(empty) > (1 - _MANY if is_column else _MANY) * len(others):
            where = "rows" if is_column else "other pages"
            yield (
                f"it is empty on {len(empty)} of {len(others)} {where}. Label one of them, on {empty[0].page.name}, "
                "with its value or as having none"
            )
        if not field.columns and not field.convert:
            yield from self._odd_values(path, others)
        if not is_column and (crowded := _merged_row(field, outputs)):
            yield f"a row on {crowded.name} holds several records. Label each of them as a row"
        if field.many and not field.columns and not is_column:
            yield from self._gaps(outputs)

    def _odd_values(self, path: FieldPath, others: list[_Output]) -> Iterator[str]:
        values = [(one.page, match.mention.text) for one in others for match in spread(one.matches, _ROWS_STUDIED)]
        labels = (label for lesson in self.lessons for label in lesson.labels if label.field == path)
        shapes = {shape_of(label.mention.text) for label in labels if label.weight > 0}
        odd = [
            (page, text) for page, text in values if "mixed" not in shapes and shape_of(text) not in {*shapes, "mixed"}
        ]
        if len(odd) > _MANY * len(values):
            yield f"it gives {_quoted(odd[0][1])} on {odd[0][0].name}, which is unlike its examples. Label that one"

    def _gaps(self, outputs: list[_Output]) -> Iterator[str]:
        """Whether headings or notes among a list's items belong to it, only an example that has some can say."""
        if not any(_between_items(one) for one in outputs if one.page in self.labelled):
            for one in outputs:
                if text := _between_items(one):
                    yield f"on {one.page.name} it leaves out {_quoted(text)} among its items. Label that page"


def _merged_row(table: Field, outputs: list[_Output]) -> Page | None:
    """A page with a row in which every column's rule finds equally many different values."""
    rule = table.rules[0] if table.rules else None
    columns = [replace(column, many=True) for column in table.columns if not column.many and not column.columns]
    if not isinstance(rule, Rows) or len(columns) < 2:
        return None
    for page, row in spread([(one.page, row.mention) for one in outputs for row in one.matches], _ROWS_STUDIED // 4):
        found = (first_matches(rule.cells.get(column.name, ()), page, row.node, column) for column in columns)
        counts = (len({match.mention.text for match in matches}) for matches in found)
        if row.node is not None and not row.path and (first := next(counts)) > 1 and all(n == first for n in counts):
            return page
    return None


def _between_items(output: _Output) -> str:
    if not all(match.mention.in_text for match in output.matches):
        return ""
    outline = output.page.view(Outline)
    for (_, end), (start, _) in pairwise(outline.range_of(match.mention) for match in output.matches):
        if sum(map(str.isalpha, outline.folded[end:start])) > _SHORTEST_GAP and (
            left_out := outline.mention(end, start)
        ):
            return left_out.text
    return ""


def _quoted(text: str) -> str:
    return f'"{shorten(text, _QUOTED)}"'
