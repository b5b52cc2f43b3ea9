"""Running rules on the labels that they were learned from, so that no wrapper is silently wrong on its examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from unweave.labels import FieldPath, Lesson, RowPath
from unweave.values.text import fold, shorten
from unweave.wrapper.field import Field, Match, first_matches


@dataclass
class Verdict:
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


def verify(field: Field, lessons: Sequence[Lesson]) -> Verdict:
    verdict = Verdict()
    for lesson in lessons:
        matches = first_matches(field.rules, lesson.page, None, field)
        _verify(verdict, lesson, field, (field.name,), (), matches)
        _verify_rejections(verdict, lesson, field, (field.name,), matches)
    return verdict


def _verify(
    verdict: Verdict, lesson: Lesson, field: Field, path: FieldPath, row: RowPath, matches: list[Match]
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
    verdict: Verdict, lesson: Lesson, field: Field, path: FieldPath, row: RowPath, matches: list[Match]
) -> None:
    holders: dict[str, list[int]] = {}
    shown = list(map(_keys, matches))
    for number, keys in enumerate(shown):
        for key in keys:
            holders.setdefault(key, []).append(number)
    taken: set[int] = set()
    for labelled in lesson.rows(path, row):
        keys = {fold(labels[0].mention.text) for labels in lesson.row_facts(field, path, labelled)}
        # The rarest values find the row; the common ones would only make this quadratic.
        rarest = sorted((holders[key] for key in keys if key in holders), key=len)[:3]
        candidates = {number for numbers in rarest for number in _first_free(numbers, taken)}
        best = min(candidates, key=lambda number: (-len(keys & shown[number]), number), default=None)
        cells = {} if best is None else matches[best].cells or {}
        if best is not None:
            taken.add(best)
        for column in field.columns:
            _verify(verdict, lesson, column, (*path, column.name), labelled, cells.get(column.name, []))
    if path in lesson.complete and len(taken) < len(matches) and lesson.speaks_of(path, row):
        verdict.right[path] += len(taken)
        verdict.miss(path, lesson, f"it gives {len(matches) - len(taken)} more rows than the complete table has")


def _first_free(numbers: list[int], taken: set[int]) -> list[int]:
    while numbers and numbers[0] in taken:
        del numbers[0]
    return [number for number in numbers[:50] if number not in taken]


def _keys(match: Match) -> set[str]:
    if match.cells is None:
        return {fold(match.mention.text)}
    return {key for matches in match.cells.values() for cell in matches for key in _keys(cell)}


def _verify_rejections(verdict: Verdict, lesson: Lesson, field: Field, path: FieldPath, matches: list[Match]) -> None:
    for column in field.columns:
        cells = [cell for match in matches for cell in (match.cells or {}).get(column.name, [])]
        _verify_rejections(verdict, lesson, column, (*path, column.name), cells)
    for match in matches:
        if lesson.rejects(path, match.mention):
            verdict.miss(path, lesson, f'it gives the rejected "{shorten(match.mention.text)}"')
