"""How alike two data units are, in five ways."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cdist

from unweave.features.font import font_of
from unweave.page.page import Page
from unweave.page.rows.layout import STYLING, Box, overlap
from unweave.teachers.alignment.cells import table_column
from unweave.teachers.alignment.units import Unit
from unweave.values.recognizers import TEXT, kind_of
from unweave.values.shape import outline_of
from unweave.values.text import TOKEN, caption_key

Matrix = NDArray[np.float32]

_TERM = re.compile(r"[^\W\d_]+")
_CHARACTERS_READ = 120
_TYPES_READ = 6
_CLASH = 0.2


class Similarities(NamedTuple):
    """The weights of the five, or a matrix of each."""

    content: Any
    style: Any
    data_type: Any
    tag_path: Any
    adjacency: Any


WEIGHTS = Similarities(content=0.1, style=0.3, data_type=0.2, tag_path=0.3, adjacency=0.1)
"""Fitted by benchmarks/discovery_fit.py."""
PIECE_WEIGHTS = Similarities(content=0.2, style=0.0, data_type=0.7, tag_path=0.0, adjacency=0.1)
"""The pieces of one text node share their style and their path."""


def similarity(pages: Sequence[Page], rows: Sequence[Sequence[Unit]], weights: Similarities) -> Matrix:
    """Between every two units, numbered row after row."""
    units = [unit for row in rows for unit in row]
    five = similarities(pages, rows)
    total = np.zeros((len(units), len(units)), np.float32)
    for weight, matrix in zip(weights, five):
        total += weight * matrix
    # Where a record sets two units alike, their looks prove little, and their types must tell them apart.
    twins = _have_twins(rows)
    total -= (weights.style + weights.tag_path) / 2 * np.outer(twins, twins) * (1 - five.data_type)
    total -= _CLASH * _clashes(units)
    captions = _numbers([caption_key(unit.caption) for unit in units])
    may_caption = np.array([unit.has_true_caption for unit in units])
    recurs = (np.bincount(captions)[captions] >= max(2, 0.08 * len(rows))) & may_caption
    # A caption of the template says outright what a value is.
    total += 0.2 * np.outer(recurs, recurs) * np.where(captions[:, None] == captions, 1, -5)
    # Units in different columns of a table are never one concept.
    places = _numbers([(unit.kind, table_column(pages[unit.box.page], unit)) for unit in units])
    return np.where(places[:, None] == places, total, 0).astype(np.float32)


def similarities(pages: Sequence[Page], rows: Sequence[Sequence[Unit]]) -> Similarities:
    units = [unit for row in rows for unit in row]
    content = _cosines([set(_TERM.findall(unit.text[:_CHARACTERS_READ].lower())) for unit in units])
    fonts = _pairwise([font_of(pages[unit.box.page], unit.box.node) for unit in units], _share_equal)
    style = 0.3 * fonts + 0.7 * _pairwise([_styling(unit) for unit in units], overlap)
    data_type = _sequences([data_types(unit.text) for unit in units], LCSseq.normalized_similarity)
    tag_path = _sequences([tuple(box.tag for box in _steps(unit)) for unit in units], Levenshtein.normalized_similarity)
    own = np.asarray((content + style + data_type + tag_path) / 4, np.float32)
    return Similarities(content, style, data_type, tag_path, _adjacency(own, [len(row) for row in rows]))


def data_types(text: str) -> tuple[str, ...]:
    """The type of the whole text, or else of its first tokens, with repeats taken as one."""
    if (kind := kind_of(text)) != TEXT:
        return (kind,)
    if len(TOKEN.findall(text[:_CHARACTERS_READ])) > 2 * _TYPES_READ:
        return ("a", "prose")
    signs = (sign if sign.isalnum() else "." for sign in outline_of(text.lower()))
    return tuple(sign for sign, _ in groupby(signs))[:_TYPES_READ]


def _steps(unit: Unit) -> list[Box]:
    """The record's own classes tell its state, not its fields', so one element alone is left out."""
    return [box for box in unit.path[1:] or unit.path if box.tag not in STYLING or box is unit.box]


def _styling(unit: Unit) -> frozenset[str]:
    """Style sheets are not read; the classes that they go by stand in for them."""
    named = [box for box in _steps(unit) if box.classes or box.node.attr("itemprop")][-2:]
    marks = {name for box in named for name in (*box.classes, box.node.attr("itemprop") or "") if name}
    return frozenset({*marks, f"<{unit.box.tag}>"})


def _have_twins(rows: Sequence[Sequence[Unit]]) -> NDArray[np.bool_]:
    counts = [Counter((unit.kind, unit.box.role) for unit in row if not unit.inside("tr")) for row in rows]
    doubled = Counter(place for count in counts for place, times in count.items() if times > 1)
    return np.array([doubled[unit.kind, unit.box.role] > 1 for row in rows for unit in row])


def _clashes(units: Sequence[Unit]) -> Matrix:
    """A price is no date and no plain number, however alike they are set. Any of them may give way to words."""
    kinds = [
        kind_of(unit.text.strip("()")) if unit.kind == "text" and not unit.inside("tr") else TEXT for unit in units
    ]
    return _pairwise(
        kinds, lambda kind, other: kind != other and "money" in (kind, other) and TEXT not in (kind, other)
    )


def _share_equal(font: tuple[str, ...], other: tuple[str, ...]) -> float:
    return sum(mine == theirs for mine, theirs in zip(font, other)) / len(font)


def _numbers(keys: Sequence[Hashable]) -> NDArray[np.intp]:
    known: dict[Hashable, int] = {}
    return np.array([known.setdefault(key, len(known)) for key in keys], np.intp)


def _spread_out(distinct: Any, keys: Sequence[Hashable]) -> Matrix:
    numbers = _numbers(keys)
    return np.asarray(distinct, np.float32)[numbers][:, numbers]


def _pairwise(keys: Sequence[Any], compare: Callable[[Any, Any], float]) -> Matrix:
    distinct = list(dict.fromkeys(keys))
    return _spread_out([[compare(key, other) for other in distinct] for key in distinct], keys)


def _sequences(keys: Sequence[tuple[str, ...]], scorer: Any) -> Matrix:
    distinct = list(dict.fromkeys(keys))
    return _spread_out(cdist(distinct, distinct, scorer=scorer), keys)


def _cosines(terms: list[set[str]]) -> Matrix:
    holders: dict[str, list[int]] = {}
    for number, held in enumerate(terms):
        for term in held or ("",):
            holders.setdefault(term, []).append(number)
    shared = np.zeros((len(terms), len(terms)), np.float32)
    for numbers in holders.values():
        if len(numbers) > 1:
            shared[np.ix_(numbers, numbers)] += 1
    lengths = np.sqrt(np.array([len(held) or 1 for held in terms], np.float32))
    return np.asarray(shared / np.outer(lengths, lengths), np.float32)


def _adjacency(own: Matrix, lengths: list[int]) -> Matrix:
    """The likeness of the units before two units, and of those after. A record's edges are like each other."""
    edge = len(own)
    padded = np.pad(own, (0, 1))
    padded[edge, edge] = 1
    before, after = np.arange(edge) - 1, np.arange(edge) + 1
    ends = np.cumsum([length for length in lengths if length])
    before[[0, *ends[:-1]]], after[ends - 1] = edge, edge
    return (padded[before][:, before] + padded[after][:, after]) / np.float32(2)
