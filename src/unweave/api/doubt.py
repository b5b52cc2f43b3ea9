"""Active learning: the pages on which the plausible rules disagree are the ones most worth labelling."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from unweave.page.page import Page
from unweave.page.responses import each_page
from unweave.values.shape import shape_of
from unweave.values.text import fold
from unweave.wrapper.field import Field, Match, Rule, first_matches
from unweave.wrapper.wrapper import Wrapper


@dataclass(frozen=True)
class Doubt:
    page: Page
    score: float
    fields: list[str]
    """The fields that are in doubt on it, most doubtful first."""


def rank_pages(wrapper: Wrapper, pages: Iterable[Any]) -> list[Doubt]:
    """The pages in doubt, most doubtful first.

    The rival rules come from learning and are not saved, so a loaded wrapper ranks by its profile alone.
    """
    doubts = []
    for page in each_page(pages):
        visit = page.copy()  # the caller's page does not keep a tree
        reading = wrapper.read(visit, force=True)
        scores = {
            field.name: _doubt(field, wrapper.rivals.get(field.name, []), visit, reading.matches[field.name])
            for field in wrapper.fields
        }
        # An error page or another site's would teach nothing; another design of this site would.
        if reading.fits or (wrapper.may_be_of_site(visit) and any(reading.matches.values())):
            fields = sorted((name for name in scores if scores[name]), key=lambda name: -scores[name])
            doubts += [Doubt(page, sum(scores.values()), fields)] if fields else []
    return sorted(doubts, key=lambda doubt: -doubt.score)


def _doubt(field: Field, rivals: list[tuple[Rule, ...]], page: Page, matches: list[Match]) -> float:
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
