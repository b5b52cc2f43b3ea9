"""Running rules on the labels that they were learned from, so that no wrapper is silently wrong on its examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from unweave.evaluation.pairing import pair_rows
from unweave.labels import FieldPath, Lesson, RowPath
from unweave.values.text import fold, shorten
from unweave.wrapper.field import Field, Match, first_matches


@dataclass
class Verification:
    """How many of the labelled values the rules reproduce, by field, and each miss in words."""

    right: Counter[FieldPath] = field(default_factory=Counter)
    wrong: Counter[FieldPath] = field(default_factory=Counter)
    unwanted: int = 0
    """How many of the misses are values where an example has none."""
    misses: list[tuple[FieldPath, str]] = field(default_factory=list)

    def miss(self, path: FieldPath, lesson: Lesson, problem: str) -> None:
        self.wrong[path] += 1
        self.misses.append((path, f"on {lesson.page.name}, {problem}"))

    @property
    def failed(self) -> list[FieldPath]:
        """The fields whose rules miss most of their examples."""
        return [path for path, wrong in self.wrong.items() if wrong > self.right[path]]


def verify(field: Field, lessons: Sequence[Lesson]) -> Verification:
    verdict = Verification()
    for lesson in lessons:
        matches = first_matches(field.rules, lesson.page, None, field)
        _verify(verdict, lesson, field, (field.name,), (), matches)
        _verify_rejections(verdict, lesson, field, (field.name,), matches)
    return verdict


def _verify(
    verdict: Verification, lesson: Lesson, field: Field, path: FieldPath, row: RowPath, matches: list[Match]
) -> None:
    if (path, row) in lesson.absent:
        if matches:
            given = f'"{shorten(matches[0].mention.text)}"' if not field.columns else "rows"
            verdict.unwanted += 1
            verdict.miss(path, lesson, f"it gives {given} where the example has none")
    elif field.columns:
        _verify_rows(verdict, lesson, field, path, row, matches)
    elif facts := lesson.facts(path, row):
        left = Counter(fold(match.mention.text) for match in matches)
        for labels in facts:
            key = next((key for label in labels if left[key := fold(label.mention.text)]), None)
            if key is None:
                instead = f' and gives "{shorten(matches[0].mention.text)}"' if matches and not field.many else ""
                verdict.miss(path, lesson, f'it misses "{shorten(labels[0].mention.text)}"{instead}')
            else:
                left[key] -= 1
                verdict.right[path] += 1
        if path in lesson.complete and left.total():
            verdict.miss(path, lesson, f"it gives {left.total()} more than the complete list has")


def _verify_rows(
    verdict: Verification, lesson: Lesson, field: Field, path: FieldPath, row: RowPath, matches: list[Match]
) -> None:
    rows, taken = lesson.rows(path, row), 0
    wanted = [
        dict.fromkeys(fold(labels[0].mention.text) for labels in lesson.row_facts(field, path, at)) for at in rows
    ]
    for labelled, best in zip(rows, pair_rows(wanted, list(map(_keys, matches)))):
        cells = {} if best is None else matches[best].cells or {}
        taken += best is not None
        for column in field.columns:
            _verify(verdict, lesson, column, (*path, column.name), labelled, cells.get(column.name, []))
    if path in lesson.complete and taken < len(matches) and lesson.speaks_of(path, row):
        verdict.right[path] += taken
        verdict.miss(path, lesson, f"it gives {len(matches) - taken} more rows than the complete table has")


def _keys(match: Match) -> set[str]:
    if match.cells is None:
        return {fold(match.mention.text)}
    return {key for matches in match.cells.values() for cell in matches for key in _keys(cell)}


def _verify_rejections(
    verdict: Verification, lesson: Lesson, field: Field, path: FieldPath, matches: list[Match]
) -> None:
    for column in field.columns:
        cells = [cell for match in matches for cell in (match.cells or {}).get(column.name, [])]
        _verify_rejections(verdict, lesson, column, (*path, column.name), cells)
    for match in matches:
        if lesson.rejects(path, match.mention):
            verdict.miss(path, lesson, f'it gives the rejected "{shorten(match.mention.text)}"')
