"""The learner for aligned labels, which are many, exactly placed, and now and then wrong.

It chooses among the selector learner's candidates. Where that one adds rules until every label is reproduced, this
one takes the rule that most labels agree with, and so mends the alignment's slips.
"""

from collections import Counter
from collections.abc import Sequence

from unweave.errors import LearningError
from unweave.labels import FieldPath, Learned, Lesson, RowPath
from unweave.learners.aligned.columns import learn_column
from unweave.learners.aligned.proposals import Case
from unweave.learners.aligned.rows import learn_row_source
from unweave.learners.selector.names import Namer
from unweave.page.captions.wording import caption_key
from unweave.page.dom import Scope
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.sampling import spread
from unweave.values.text import fold
from unweave.wrapper.field import Field, Rule, first_matches
from unweave.wrapper.rows import Rows
from unweave.wrapper.select import Select

_MOSTLY_FILLED = 0.3
_PLACES_TRIED = 200

_Place = tuple[Page, Scope]


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page] = ()) -> Learned:
    """Each row must have a label of its own, on the table's path. A column that no rule reads is left without one."""
    path = (field.name,)
    if field.columns:
        return Learned((_learn_rows(field, lessons),))
    cases = [Case(lesson.page, lesson.page.root, _mentions(lesson, path, ())) for lesson in lessons]
    rules = learn_column(field, cases)
    if not rules:
        raise LearningError(f"No rule reads {field.name} on most of the pages. Teach it with `unweave learn`.")
    return Learned(rules)


def _learn_rows(field: Field, lessons: Sequence[Lesson]) -> Rows:
    path = (field.name,)
    texts = [label.mention.text for lesson in lessons for label in lesson.labels if label.field != path]
    namer = Namer(field.name, texts, set(map(fold, texts)), several_pages=True)
    source, scopes = learn_row_source(namer, lessons, path)
    first = (*path, field.columns[0].name)
    taught = [(lesson, row, scope) for (lesson, row), scope in scopes.items() if lesson.speaks_of(first, row)]
    data = frozenset(key for key, count in Counter(map(caption_key, texts)).items() if 2 * count < len(taught))
    strays = _strays(source, lessons, set(scopes.values()))
    # A few are enough for a rule that leaves them empty to be the better one.
    empty = [Case(page, scope, []) for page, scope in strays[: len(taught) // 10]]
    cells: dict[str, tuple[Rule, ...]] = {}
    usual: list[Field] = []
    for column in field.columns:
        cases = [Case(each.page, scope, _mentions(each, (*path, column.name), row)) for each, row, scope in taught]
        if rules := learn_column(column, cases + empty, data) or (empty and learn_column(column, cases, data)):
            cells[column.name] = rules
            if sum(case.wanted[0].in_text for case in cases if case.wanted) >= _MOSTLY_FILLED * len(cases):
                usual.append(column)
    rows = [(lesson.page, scope) for (lesson, _), scope in scopes.items()]
    return Rows(source, cells, _needs(usual, cells, rows, strays))


def _strays(source: Select, lessons: Sequence[Lesson], rows: set[Scope]) -> list[_Place]:
    """Some of what the rule for the rows gives besides them."""
    found = [(lesson.page, scope) for lesson in lessons for scope, _ in source.scopes(lesson.page, None)]
    return spread([place for place in found if place[1] not in rows], _PLACES_TRIED)


def _needs(
    columns: list[Field], cells: dict[str, tuple[Rule, ...]], rows: list[_Place], strays: list[_Place]
) -> tuple[str, ...]:
    """The columns that prove a row. One that the rule's strays have too proves nothing, if the others are enough."""

    def has(column: Field, place: _Place) -> bool:
        return bool(first_matches(cells[column.name], *place, column))

    telling = [column for column in columns if not any(has(column, stray) for stray in strays)]
    are_enough = all(any(has(column, row) for column in telling) for row in spread(rows, _PLACES_TRIED))
    return tuple(column.name for column in (telling if are_enough else columns))


def _mentions(lesson: Lesson, path: FieldPath, row: RowPath) -> list[Mention]:
    return [labels[0].mention for labels in lesson.facts(path, row)]
