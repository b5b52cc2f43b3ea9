"""Combining the annotators' proposals by probability, so that each column has a name of its own."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from math import prod
from typing import NamedTuple

from unweave.page.text import text_of
from unweave.teachers.alignment.annotators import ANNOTATORS, Evidence
from unweave.teachers.alignment.columns import Column, shared
from unweave.teachers.alignment.schema import Schema
from unweave.teachers.alignment.words import as_name, singular

SUCCESS_RATES = {
    ("table header", "header"): 0.95,
    ("query", "field"): 0.8,
    ("query", "keywords"): 0.7,
    ("schema value", "values"): 0.8,
    ("frequency", "label"): 0.92,
    ("frequency", "text before"): 0.4,
    ("frequency", "text after"): 0.7,
    ("prefix and suffix", "prefix"): 0.92,
    ("prefix and suffix", "suffix"): 0.9,
    ("common knowledge", "pattern"): 0.9,
    ("common knowledge", "title"): 0.9,
    ("common knowledge", "prose"): 0.85,
    ("common knowledge", "part"): 0.7,
    ("markup", "itemprop"): 0.9,
    ("markup", "aria-label"): 0.7,
    ("markup", "json-ld"): 0.8,
    ("markup", "known class"): 0.85,
    ("markup", "outer class"): 0.7,
    ("markup", "other class"): 0.4,
}
"""How often a proposal was worth keeping, by annotator and cue. Measured by benchmarks/discovery_names.py."""
_LEAST_PROBABILITY = 0.3


class Vote(NamedTuple):
    annotator: str
    cue: str
    name: str


def votes(column: Column, evidence: Evidence) -> list[Vote]:
    if column.is_whole:
        return []
    proposed = (
        (annotator, *proposal) for annotator, propose in ANNOTATORS.items() for proposal in propose(column, evidence)
    )
    return list(dict.fromkeys(Vote(*each) for each in proposed if each[2]))


def name_columns(evidence: Evidence, schema: Schema, reserved: tuple[str, ...] = ()) -> None:
    """The surest name is given first. A column whose names are all taken gets its best with a number."""
    options = [option for column in evidence.columns for option in _options(column, evidence, schema)]
    options.sort(key=lambda option: -option[0] - 0.001 * len(option[1].cells))
    taken = set(reserved)
    for may_number in (False, True):
        for _, column, name, annotators in options:
            if not column.name and (may_number or name not in taken):
                column.name, column.named_by = _free(name, taken), annotators
    for column in evidence.columns:
        if not column.name and column.kind == "text":
            column.name = _free(
                "details" if column.is_whole else "number" if column.value_kind == "number" else "text", taken
            )
    for column in sorted((c for c in evidence.columns if not c.name), key=lambda c: _precedence(c, evidence)):
        column.name, column.named_by = _free(_address_name(column, evidence, taken), taken), ("common knowledge",)


def _options(
    column: Column, evidence: Evidence, schema: Schema
) -> Iterator[tuple[float, Column, str, tuple[str, ...]]]:
    """A name is wrong only if every annotator that proposes it is, and they err independently."""
    backers: dict[str, dict[str, float]] = defaultdict(dict)
    spelling: dict[str, str] = {}
    for annotator, cue, name in votes(column, evidence):
        name = schema.global_name(name)
        rates = backers[spelling.setdefault(singular(name), name)]
        rates[annotator] = max(rates.get(annotator, 0), SUCCESS_RATES[annotator, cue])
    for name, rates in backers.items():
        if (probability := 1 - prod(1 - rate for rate in rates.values())) >= _LEAST_PROBABILITY:
            yield probability, column, name, tuple(rates)


def _free(name: str, taken: set[str]) -> str:
    free = next(each for number in count(1) if (each := name if number == 1 else f"{name}_{number}") not in taken)
    taken.add(free)
    return free


def _precedence(column: Column, evidence: Evidence) -> tuple[bool, bool, float]:
    """The title's link is the record's, and so is the most varied image."""
    return column.kind == "image", evidence.title not in _within(column, evidence), -len(set(column.texts))


def _within(link: Column, evidence: Evidence) -> list[Column]:
    """The columns whose values stand inside this link, or inside one to the same address."""

    def stands_in(column: Column) -> bool:
        rows = [row for row in column.cells if row in link.cells]
        inside = (
            any(b.node.attr("href") == link.cells[row].box.node.attr("href") for b in column.cells[row].path)
            for row in rows
        )
        return 2 * sum(inside) > len(link.cells)

    return [c for c in evidence.columns if c.kind == "text" and stands_in(c)] if link.kind == "link" else []


def _address_name(column: Column, evidence: Evidence, taken: set[str]) -> str:
    """A link is named after its words, and an image after the link that it stands in."""
    if column.kind == "image":
        around = [c for c in evidence.columns if c.kind == "link" and c.name.endswith("_link") and _holds(c, column)]
        return around[0].name.removesuffix("link") + "image" if around and "image" in taken else "image"
    within = _within(column, evidence)
    if "link" not in taken and (evidence.title in within or len(set(column.texts)) > 0.8 * len(column.cells)):
        return "link"
    words = within[0].name if within else as_name(shared((text_of(unit.scope) for unit in column.units), 0.6))
    return f"{words}_link" if words else "link"


def _holds(link: Column, image: Column) -> bool:
    targets = set(link.texts)
    return any(box.node.attr("href") in targets for box in image.first.path)
