"""The pages most worth labelling next."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from unweave.learning.disagreement import disagreement
from unweave.page.page import Page
from unweave.page.responses import each_page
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
            field.name: disagreement(field, wrapper.rivals.get(field.name, []), visit, reading.matches[field.name])
            for field in wrapper.fields
        }
        # An error page or another site's would teach nothing; another design of this site would.
        if reading.fits or (wrapper.may_be_of_site(visit) and any(reading.matches.values())):
            fields = sorted((name for name in scores if scores[name]), key=lambda name: -scores[name])
            doubts += [Doubt(page, sum(scores.values()), fields)] if fields else []
    return sorted(doubts, key=lambda doubt: -doubt.score)
