"""What a learned field gives on the pages and rows that are not labelled, against what its examples are like."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from unweave.labels import FieldPath, Lesson
from unweave.learning.method_choice import MethodResult
from unweave.learning.row_doubts import Output, row_doubts
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.regions import page_in_words
from unweave.sampling import spread
from unweave.values.shape import shape_of
from unweave.values.text import in_quotes
from unweave.wrapper.field import Field, first_matches, named_fields
from unweave.wrapper.wrapper import Notice

_MANY = 1 / 3  # of the pages or the values
_SHORTEST_GAP = 3  # letters; less is a bullet or a number
_STUDIED = 200


def with_doubts(field: Field, learned: MethodResult, pages: Sequence[Page]) -> Field:
    """The field with the gravest doubt about it, and about each column."""
    lessons = [lesson for lesson in learned.lessons if lesson.speaks_of((field.name,))]
    site = {page.markup: page for page in (*pages, *(lesson.page for lesson in (*learned.lessons, *lessons)))}
    known = learned.learned.doubts | {path: f"{miss}. Check that example" for path, miss in learned.verdict.misses}
    return _Review(lessons, known).doubted(field, (field.name,), _outputs(field, list(site.values())))


def with_unreadable_values(field: Field, pages: Sequence[Page]) -> Field:
    """The field with a doubt wherever its conversion, or a column's, fails on these pages."""
    return _Review((), {}).doubted(field, (field.name,), _outputs(field, pages))


def doubt_notices(fields: Sequence[Field]) -> list[Notice]:
    return [Notice(name, field.doubt) for name, field in named_fields(fields) if field.doubt]


def _outputs(field: Field, pages: Sequence[Page]) -> list[Output]:
    return [Output(page, first_matches(field.rules, page, None, field)) for page in pages]


class _Review:
    def __init__(self, lessons: Sequence[Lesson], known: dict[FieldPath, str]) -> None:
        self.lessons, self.known = lessons, known
        self.labelled = {lesson.page for lesson in lessons}

    def doubted(self, field: Field, path: FieldPath, outputs: list[Output]) -> Field:
        rows = spread([(page, row.cells) for page, matches in outputs for row in matches if row.cells], _STUDIED)
        columns = []
        for column in field.columns:
            cells = [Output(page, row.get(column.name, [])) for page, row in rows]
            columns.append(self.doubted(column, (*path, column.name), cells))
        doubt = next(self._doubts(field, path, outputs), self.known.get(path, field.doubt))
        return replace(field, columns=tuple(columns), doubt=doubt)

    def _doubts(self, field: Field, path: FieldPath, outputs: list[Output]) -> Iterator[str]:
        yield from _unreadable(field, outputs)
        if not self.lessons:
            return
        is_column = len(path) > 1
        others = outputs if is_column else [one for one in outputs if one.page not in self.labelled]
        yield from self._emptiness(path, others)
        if not field.columns and not field.convert:
            yield from self._odd_values(path, others)
        if field.columns and not is_column:
            yield from row_doubts(field, outputs, self.lessons)
        elif field.many and not is_column:
            yield from self._gaps(outputs)

    def _emptiness(self, path: FieldPath, others: list[Output]) -> Iterator[str]:
        empty = [page for page, matches in others if not matches]
        is_optional = any(absent == path for lesson in self.lessons for absent, _ in lesson.absent)
        share, where = (1 - _MANY, "rows") if len(path) > 1 else (_MANY, "other pages")
        if not is_optional and len(empty) > share * len(others):
            yield (
                f"it is empty on {len(empty)} of {len(others)} {where}, as on {page_in_words(empty[0])}. "
                "Label its value there, or its absence"
            )

    def _odd_values(self, path: FieldPath, others: list[Output]) -> Iterator[str]:
        labels = (label for lesson in self.lessons for label in lesson.labels if label.field == path)
        shapes = {shape_of(label.mention.text) for label in labels if label.weight > 0}
        values = _texts(others)
        odd = [(page, text) for page, text in values if shape_of(text) not in {*shapes, "mixed"}]
        if "mixed" not in shapes and len(odd) > _MANY * len(values):
            page, text = odd[0]
            yield f"it gives {in_quotes(text)} on {page_in_words(page)}, which is unlike its examples. Label that one"

    def _gaps(self, outputs: list[Output]) -> Iterator[str]:
        """Whether headings or notes among a list's items belong to it, only an example that has some can say."""
        if not any(_between_items(one) for one in outputs if one.page in self.labelled):
            for one in outputs:
                if text := _between_items(one):
                    yield f"it leaves out {in_quotes(text)} among its items on {page_in_words(one.page)}. Label that"


def _texts(outputs: list[Output]) -> list[tuple[Page, str]]:
    return [(page, match.mention.text) for page, matches in outputs for match in spread(matches, _STUDIED)]


def _unreadable(field: Field, outputs: list[Output]) -> Iterator[str]:
    if convert := field.convert:
        for page, text in _texts(outputs):
            if convert.apply(text) is None:
                problem = f"{in_quotes(text)} on {page_in_words(page)} cannot be read {convert.describe()}"
                yield f"{problem}, and is left out. Label it"


def _between_items(output: Output) -> str:
    if not all(match.mention.in_text for match in output.matches):
        return ""
    outline = output.page.view(Outline)
    for (_, end), (start, _) in pairwise(outline.range_of(match.mention) for match in output.matches):
        has_words = sum(map(str.isalpha, outline.folded[end:start])) > _SHORTEST_GAP
        if has_words and (left_out := outline.mention(end, start)):
            return left_out.text
    return ""
