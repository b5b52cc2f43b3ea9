"""Choosing the test that best divides a weighted sample, by gain ratio."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

_TINY = 1e-6
_GAIN_SLACK = 1e-3
_LARGEST_LEAST_SIDE = 25


@dataclass(frozen=True)
class Vectors:
    """Vectors and their classes. A missing value is NaN; classes and nominal values are numbered from 0."""

    values: Floats
    sizes: Integers
    """For each column, how many values it has if it is nominal, or 0 if it is numeric."""
    classes: Integers
    class_count: int


class Subset(NamedTuple):
    """Some of a table's rows. A row whose tested value is missing goes down every branch, with a part of its weight."""

    rows: Integers
    weights: Floats

    def counts(self, table: Vectors) -> Floats:
        return _weighed(table.classes[self.rows], self.weights, table.class_count)

    def scaled(self, factors: Floats) -> "Subset":
        weights = self.weights * factors
        return Subset(self.rows[weights > _TINY], weights[weights > _TINY])


class Split(NamedTuple):
    column: int
    threshold: float | None
    """None for a nominal column, which has a branch for each value. Otherwise branch 0 is `<=` and branch 1 is `>`."""
    shares: Floats
    """How the known values divide among the branches."""

    def membership(self, values: Floats, branch: int) -> Floats:
        """How far each of this column's values belongs to a branch, from 0 to 1."""
        taken = values if self.threshold is None else values > self.threshold
        return np.asarray(np.where(np.isnan(values), self.shares[branch], taken == branch), np.float64)


class _Offer(NamedTuple):
    gain: float
    ratio: float
    column: int
    threshold: float | None
    sides: Floats


def best_split(table: Vectors, sample: Subset, least: float) -> Split | None:
    """The best gain ratio among the columns with at least average gain; of equals, the first column.

    At least two branches must weigh `least` or more.
    """
    numeric = (_numeric_offer(table, sample, int(column), least) for column in np.flatnonzero(table.sizes == 0))
    offers = [*_nominal_offers(table, sample, least), *filter(None, numeric)]
    average = sum(offer.gain for offer in offers) / max(len(offers), 1)
    eligible = [offer for offer in offers if offer.gain >= average - _GAIN_SLACK and offer.ratio > _TINY]
    best = max(eligible, key=lambda offer: (round(offer.ratio, 6), -offer.column), default=None)
    return best and Split(best.column, best.threshold, best.sides / best.sides.sum())


def information(counts: Floats) -> Any:
    """Entropy in bits times total weight, along the last axis."""
    return _x_log_x(counts.sum(axis=-1)) - _x_log_x(counts).sum(axis=-1)


def _x_log_x(x: Any) -> Any:
    return x * np.log2(np.maximum(x, 1e-12))


def _weighed(codes: Integers, weights: Floats, size: int) -> Floats:
    return np.bincount(codes, weights, size).astype(np.float64)


def _nominal_offers(table: Vectors, sample: Subset, least: float) -> list[_Offer]:
    columns = np.flatnonzero(table.sizes)
    if not len(columns):
        return []
    missing, total = int(table.sizes.max()), sample.weights.sum()
    shape = (len(columns), missing + 1, table.class_count)
    values = np.nan_to_num(table.values[np.ix_(sample.rows, columns)], nan=missing).astype(np.intp)
    cells = (np.arange(len(columns)) * shape[1] + values) * shape[2] + table.classes[sample.rows, None]
    counts = _weighed(cells.ravel(), np.repeat(sample.weights, len(columns)), int(np.prod(shape))).reshape(shape)
    known, sides = counts[:, :missing], counts.sum(axis=2)
    gains = (information(known.sum(axis=1)) - information(known).sum(axis=1)) / total
    ratios = gains / np.maximum(information(sides) / total, _TINY)
    usable = np.flatnonzero((sides[:, :missing] >= least - _TINY).sum(axis=1) >= 2)
    return [
        _Offer(gains[at], ratios[at], int(columns[at]), None, sides[at, : table.sizes[columns[at]]]) for at in usable
    ]


def _numeric_offer(table: Vectors, sample: Subset, column: int, least: float) -> _Offer | None:
    values = table.values[sample.rows, column]
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]  # NaN sorts last
    values, weights = values[order], sample.weights[order]
    below = np.cumsum(np.eye(table.class_count)[table.classes[sample.rows[order]]] * weights[:, None], axis=0)
    known, total, left = weights.sum(), sample.weights.sum(), np.cumsum(weights)[:-1]
    least = max(least, min(0.1 * known / table.class_count, _LARGEST_LEAST_SIDE)) - _TINY
    cuts = np.flatnonzero((values[:-1] < values[1:]) & (left >= least) & (known - left >= least))
    if not len(cuts):
        return None
    remaining = information(below[cuts]) + information(below[-1] - below[cuts])
    cut = cuts[np.argmin(remaining.round(6))]
    # Naming one cut among many costs bits, or a numeric column would always seem the best.
    gain = (information(below[-1]) - remaining.min() - np.log2(len(cuts))) / total
    if gain <= _TINY:
        return None
    sides = np.array([left[cut], known - left[cut], total - known])
    return _Offer(gain, gain * total / information(sides), column, float(values[cut : cut + 2].mean()), sides[:2])
