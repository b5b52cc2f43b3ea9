"""Active learning: how far the plausible rules disagree on a page, and how far its values are from the known ones."""

from typing import Any

from unweave.page.page import Page
from unweave.values.shape import shape_of
from unweave.values.text import fold
from unweave.wrapper.field import Field, Match, Rule, first_matches


def disagreement(field: Field, rivals: list[tuple[Rule, ...]], page: Page, matches: list[Match]) -> float:
    answer = _answer(matches)
    others = [_answer(first_matches(rules, page, None, field)) for rules in rivals]
    # A rival that finds something else tells more than one that finds nothing.
    score = sum(1.0 if other else 0.3 for other in others if other != answer) / (len(others) or 1)
    return score + _surprise(field, matches)


def _surprise(field: Field, matches: list[Match]) -> float:
    """How far the values are from any that the examples had."""
    profile = field.profile
    if profile is None:
        return 0.0
    if not matches:
        return 0.5 * (profile.filled == profile.seen)
    if field.columns:
        cells = [(c, (row.cells or {}).get(c.name, [])) for row in matches[:50] for c in field.columns]
        return max(_surprise(column, found) for column, found in cells)
    strange = [shape_of(match.mention.text) not in profile.shapes for match in matches[:50]]
    return 0.0 if field.convert else 0.5 * sum(strange) / len(strange)


def _answer(matches: list[Match]) -> list[Any]:
    return [
        fold(match.mention.text) if match.cells is None else [_answer(cell) for cell in match.cells.values()]
        for match in matches
    ]
