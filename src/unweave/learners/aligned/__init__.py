"""The learner for aligned labels, which are many, exactly placed, and now and then wrong.

It chooses among the selector learner's candidates. Where that one adds rules until every label is reproduced, this
one takes the rule that most labels agree with, and so mends the alignment's slips.
"""

from collections.abc import Sequence

from unweave.errors import LearningError
from unweave.labels import FieldPath, Learned, Lesson, RowPath
from unweave.learners.aligned.columns import Case, learn_column
from unweave.learners.aligned.rows import learn_row_source
from unweave.learners.selector.names import Namer
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.text import fold
from unweave.wrapper.field import Field, Rule
from unweave.wrapper.rows import Rows

_MOSTLY_FILLED = 0.3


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
    cells: dict[str, tuple[Rule, ...]] = {}
    fill: dict[str, float] = {}
    for column in field.columns:
        cases = [
            Case(lesson.page, scope, _mentions(lesson, (*path, column.name), row)) for lesson, row, scope in taught
        ]
        if rules := learn_column(column, cases):
            cells[column.name] = rules
            shown = [case for case in cases if case.wanted and case.wanted[0].in_text]
            fill[column.name] = len(shown) / len(cases)
    return Rows(source, cells, tuple(name for name, share in fill.items() if share >= _MOSTLY_FILLED))


def _mentions(lesson: Lesson, path: FieldPath, row: RowPath) -> list[Mention]:
    return [labels[0].mention for labels in lesson.facts(path, row)]
