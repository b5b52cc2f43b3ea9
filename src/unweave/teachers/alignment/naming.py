"""Combining the annotators' proposals by probability, so that each column has a name of its own."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from unweave.numbering import numbered
from unweave.page.text import text_of
from unweave.teachers.alignment.annotators import ANNOTATORS
from unweave.teachers.alignment.columns import AlignedColumn, shared
from unweave.teachers.alignment.evidence import AnnotatorInput
from unweave.teachers.alignment.schema import Schema
from unweave.values.words import as_name, stem

SUCCESS_RATES = {
    ("table header", "header"): 0.99,  # 0 of 0
    ("query", "given"): 0.95,  # 0 of 0
    ("query", "field"): 0.61,  # 0 of 2
    ("query", "keywords"): 0.86,  # 6 of 6
    ("schema value", "values"): 0.75,  # 4 of 5
    ("frequency", "label"): 0.98,  # 9 of 9
    ("frequency", "text before"): 0.50,  # 1 of 4
    ("frequency", "text after"): 0.75,  # 1 of 1
    ("prefix and suffix", "prefix"): 0.99,  # 12 of 12
    ("prefix and suffix", "suffix"): 0.81,  # 3 of 3
    ("common knowledge", "pattern"): 0.95,  # 46 of 47
    ("common knowledge", "title"): 0.96,  # 34 of 34
    ("common knowledge", "prose"): 0.95,  # 23 of 23
    ("common knowledge", "part"): 0.79,  # 2 of 2
    ("common knowledge", "person"): 0.77,  # 6 of 6
    ("common knowledge", "sentences"): 0.70,  # 0 of 0
    ("common knowledge", "few values"): 0.44,  # 10 of 26
    ("markup", "tag"): 0.85,  # 5 of 5
    ("markup", "link path"): 0.81,  # 3 of 3
    ("markup", "itemprop"): 0.88,  # 8 of 9
    ("markup", "aria-label"): 0.70,  # 0 of 0
    ("markup", "json-ld"): 0.80,  # 0 of 0
    ("markup", "known class"): 0.86,  # 50 of 57
    ("markup", "outer class"): 0.88,  # 22 of 24
    ("markup", "other class"): 0.21,  # 4 of 31
}
"""How often a proposal is worth keeping, by annotator and cue. From benchmarks/discovery_fit.py, with its counts."""
_LEAST_PROBABILITY = 0.3
_LEAST_NUMBERED = 0.4
_LEAST_FILL_UNNAMED = 0.2
_NUMBERED = 0.55  # what a name is still worth if another column has it, so that it needs a number


class Vote(NamedTuple):
    annotator: str
    cue: str
    name: str


def votes(column: AlignedColumn, evidence: AnnotatorInput) -> list[Vote]:
    if column.is_whole:
        return []
    proposed = (
        (annotator, *proposal) for annotator, propose in ANNOTATORS.items() for proposal in propose(column, evidence)
    )
    return list(dict.fromkeys(Vote(*each) for each in proposed if each[2]))


def name_columns(evidence: AnnotatorInput, schema: Schema, reserved: tuple[str, ...] = ()) -> list[AlignedColumn]:
    """The surest name is given first. Columns that want one name, and that no record has both of, become one."""
    plain = [(*option, False) for column in evidence.columns for option in _options(column, evidence, schema)]
    options = plain + [(_NUMBERED * probability, column, name, by, True) for probability, column, name, by, _ in plain]
    fullest = max(len(column.cells) for column in evidence.columns)
    options.sort(key=lambda option: -option[0] - 0.1 * len(option[1].cells) / fullest)
    names = _Names(dict.fromkeys(reserved))
    for probability, column, name, annotators, may_number in options:
        if not column.name and ((may_number and probability > _LEAST_NUMBERED) or names.is_open(name, column)):
            names.give(column, name, annotators)
    for column in evidence.columns:
        # What few records have and nothing explains is a scrap of some other text.
        if not column.name and column.kind == "text" and len(column.cells) >= _LEAST_FILL_UNNAMED * fullest:
            names.give(
                column, "details" if column.is_whole else "number" if column.value_kind == "number" else "text", ()
            )
    for column in sorted((c for c in evidence.columns if c.kind != "text"), key=lambda c: _precedence(c, evidence)):
        if name := _address_name(column, evidence, names):
            names.give(column, name, ("common knowledge",))
    return [column for column in evidence.columns if names.holders.get(column.name) is column]


@dataclass
class _Names:
    holders: dict[str, AlignedColumn | None]

    def is_open(self, name: str, column: AlignedColumn) -> bool:
        holder = self.holders.get(name)
        return name not in self.holders or (holder is not None and holder.cells.keys().isdisjoint(column.cells))

    def give(self, column: AlignedColumn, name: str, annotators: tuple[str, ...]) -> None:
        if annotators and self.is_open(name, column) and (holder := self.holders.get(name)):
            holder.cells = dict(sorted((holder.cells | column.cells).items()))
        else:
            name = next(each for each in numbered(name) if each not in self.holders)
            self.holders[name] = column
        column.name, column.named_by = name, annotators


def _options(
    column: AlignedColumn, evidence: AnnotatorInput, schema: Schema
) -> Iterator[tuple[float, AlignedColumn, str, tuple[str, ...]]]:
    """A name is wrong only if every annotator that proposes it is, and they err independently."""
    backers: dict[str, dict[str, float]] = defaultdict(dict)
    spelling: dict[str, str] = {}
    for annotator, cue, name in votes(column, evidence):
        name = schema.global_name(name)
        rates = backers[spelling.setdefault(stem(name), name)]
        rates[annotator] = max(rates.get(annotator, 0), SUCCESS_RATES[annotator, cue])
    for name, rates in backers.items():
        if (probability := 1 - prod(1 - rate for rate in rates.values())) >= _LEAST_PROBABILITY:
            yield probability, column, name, tuple(rates)


def _precedence(column: AlignedColumn, evidence: AnnotatorInput) -> tuple[bool, bool, float]:
    """The title's link is the record's, and so is the most varied image."""
    return column.kind == "image", not _leads(_within(column, evidence)), -len(set(column.texts))


def _within(link: AlignedColumn, evidence: AnnotatorInput) -> list[AlignedColumn]:
    """The columns whose values stand inside this link, or inside one to the same address."""

    def stands_in(column: AlignedColumn) -> bool:
        rows = [row for row in column.cells if row in link.cells]
        inside = (
            any(b.node.attr("href") == link.cells[row].box.node.attr("href") for b in column.cells[row].path)
            for row in rows
        )
        return 2 * sum(inside) > len(link.cells)

    return [c for c in evidence.columns if c.kind == "text" and c.name and stands_in(c)] if link.kind == "link" else []


def _address_name(column: AlignedColumn, evidence: AnnotatorInput, names: _Names) -> str:
    """A link is named after its words, and an image after its link. A further one with neither is left out."""
    if column.kind == "image":
        around = [c for c in evidence.columns if c.kind == "link" and c.name.endswith("_link") and _holds(c, column)]
        if around and "image" in names.holders:
            return around[0].name.removesuffix("link") + "image"
        return "image" if names.is_open("image", column) or _is_varied(column) else ""
    within = _within(column, evidence)
    if names.is_open("link", column) and (_leads(within) or ("link" not in names.holders and _is_varied(column))):
        return "link"
    words = within[0].name if within else as_name(shared((text_of(unit.scope) for unit in column.units), 0.6))
    return f"{words}_link" if words else ""


def _leads(within: list[AlignedColumn]) -> bool:
    return any(column.name in ("title", "name") for column in within)


def _is_varied(column: AlignedColumn) -> bool:
    return len(set(column.texts)) > 0.8 * len(column.cells)


def _holds(link: AlignedColumn, image: AlignedColumn) -> bool:
    targets = set(link.texts)
    return any(box.node.attr("href") in targets for box in image.first.path)
