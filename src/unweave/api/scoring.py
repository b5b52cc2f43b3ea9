"""Comparing a wrapper's records with true ones, field by field."""

from collections.abc import Iterable, Mapping
from typing import Any

from unweave.evaluation.records import Score, compare
from unweave.examples.example import Example
from unweave.page.responses import as_page
from unweave.wrapper.wrapper import Wrapper


def score(wrapper: Wrapper, truth: Iterable[Example | tuple[Any, Mapping[str, Any]]]) -> dict[str, Score]:
    """Values are compared as examples are matched. A key that a true record leaves out is not judged."""
    scores: dict[str, Score] = {}
    for one in truth:
        page, wanted = (one.page, one.record) if isinstance(one, Example) else (as_page(one[0]), one[1])
        record = wrapper.extract(page)
        for top in (top for top in wrapper.fields if top.name in wanted):
            for name, counted in compare(top, wanted[top.name], record[top.name]).items():
                counted.mistakes = [page.name] * (counted.f1 < 1)
                scores[name] = scores.get(name, Score()) + counted
    return scores
