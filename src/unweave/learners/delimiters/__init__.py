"""The delimiter learner (WIEN): strings of the source that stand before and after each value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from unweave.errors import LearningError
from unweave.labels import FieldPath, Learned, Lesson
from unweave.learners.delimiters.judging import LabelledSource
from unweave.learners.delimiters.placing import Orders, Placement, placements
from unweave.learners.delimiters.search import Attempt, Budget, DelimiterSearch
from unweave.learners.delimiters.spots import Source
from unweave.learners.delimiters.strings import holds_data, holds_number, may_be_data
from unweave.page.page import Page
from unweave.wrapper.delimiters import Cell, Delimited, Repeat
from unweave.wrapper.field import Field

_FEW_UNLABELLED = 0.2
_MANY_ROWS = 10


class _Result(NamedTuple):
    attempt: Attempt
    placement: Placement
    search: DelimiterSearch

    @property
    def rank(self) -> tuple[int, int, tuple[int, int]]:
        return self.placement.unplaced, self.attempt.score.missed, self.attempt.rank


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page]) -> Learned:
    lessons = [lesson for lesson in lessons if lesson.speaks_of((field.name,))]
    best, stuck = None, None
    budget = Budget(sum(len(lesson.labels) for lesson in lessons))
    for placement in placements(field, lessons):
        search = DelimiterSearch(
            list(_sheets(field, lessons, placement)), placement.orders, (field.name,), field.many, budget
        )
        attempt = _best_attempt(search) if search.values else None
        stuck = stuck or search.level.stuck
        if attempt and (best is None or _Result(attempt, placement, search).rank < best.rank):
            best = _Result(attempt, placement, search)
        if budget.left <= 0 or (best and not best.attempt.score.faults):
            break
    if best is None or best.attempt.score.missed + best.attempt.score.strays > best.search.values / 2:
        raise LearningError(
            f"The delimiters method cannot express {field.name}{f'.{stuck}' if stuck else ''}: no fixed strings set "
            "its values apart from the rest of the source. Try another method."
        )
    return _learned(field, lessons, best)


def _sheets(field: Field, lessons: Sequence[Lesson], placement: Placement) -> Iterator[LabelledSource]:
    for lesson, rows in zip(lessons, placement.pages):
        source = lesson.page.view(Source)
        rejected = (source.spot_of(label.mention) for path, _ in field.leaves() for label in lesson.rejected(path))
        if rows or ((field.name,), ()) in lesson.absent:
            yield LabelledSource(source, rows, lesson.complete, list(filter(None, rejected)))


def _best_attempt(search: DelimiterSearch) -> Attempt | None:
    """If several pages are labelled all but a row or two, and a rule gives exactly the labels, that rule is meant."""
    attempt = search.best(everything=False)
    labelled = [len(sheet.rows) for sheet in search.sheets if sheet.rows]
    if attempt and len(labelled) > 1 and 0 < attempt.score.alike <= _FEW_UNLABELLED * search.values:
        exact = search.best(everything=True)
        if exact and not exact.score.faults and not holds_number(exact.rule.head + exact.rule.tail):
            return exact
    return attempt


def _learned(field: Field, lessons: Sequence[Lesson], best: _Result) -> Learned:
    path, orders, (rule, score) = (field.name,), best.placement.orders, (best.attempt.rule, best.attempt.score)
    links = _relative_links(lessons, field)
    base = urlsplit(next(iter(links.values()), ""))
    body = _resolving(rule.body, orders, path, set(links))
    site = f"{base.scheme}://{base.netloc}/" if links else ""
    rule = replace(rule, body=body, cells=_cells(orders, path), base=site)
    extra = score.strays + score.odd
    doubts: dict[FieldPath, str] = {}
    by_chance = _fits_by_chance(best.attempt)
    # Only a second value can show that the words beside the first are the template's.
    quoting = (
        holds_data(one, lessons[0].page) or (best.search.values == 1 and may_be_data(one)) for one in _strings(body)
    )
    if by_chance or (len(lessons) == 1 and any(quoting)):
        doubts[path] = "its delimiters may be the examples' data rather than the template. Label another page"
    if extra:
        doubts[path] = f"its delimiters also match {extra} places that are not like the examples. Label a whole page"
    return Learned((rule,), doubts=doubts, fragile=bool(score.faults) or by_chance)


def _strings(repeat: Repeat) -> Iterator[str]:
    for part in repeat.parts:
        yield from (part.left, part.right) if isinstance(part, Delimited) else _strings(part)


def _fits_by_chance(attempt: Attempt) -> bool:
    """Among so many strings, some fence off a few values by luck. Those are words and numbers, not markup."""
    rule = attempt.rule
    bare_spaces = any(isinstance(part, Delimited) and part.right == " " for part in rule.body.parts)
    return attempt.guesswork + bare_spaces + holds_number(rule.head + rule.tail) > 1 + (attempt.found >= _MANY_ROWS)


def _relative_links(lessons: Sequence[Lesson], field: Field) -> dict[FieldPath, str]:
    """The columns that were given as full addresses but are relative in the source, each with one such address."""
    return {
        label.field: label.mention.text
        for lesson in lessons
        for label in lesson.labels
        if label.field[0] == field.name and lesson.page.view(Source).spelling(label.mention) != label.mention.text
    }


def _resolving(repeat: Repeat, orders: Orders, path: FieldPath, links: set[FieldPath]) -> Repeat:
    parts = [
        replace(part, absolute=((*path, name) if name else path) in links)
        if isinstance(part, Delimited)
        else _resolving(part, orders, (*path, name), links)
        for name, part in zip(orders[path], repeat.parts)
    ]
    return replace(repeat, parts=tuple(parts))


def _cells(orders: Orders, path: FieldPath) -> dict[str, Cell]:
    return {name: Cell(part, _cells(orders, (*path, name))) for part, name in enumerate(orders.get(path, ())) if name}
