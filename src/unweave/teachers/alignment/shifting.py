"""Clustering-based shifting: the units of each concept end up in one column."""

from collections.abc import Sequence

import numpy as np

from unweave.teachers.alignment.similarity import Matrix

ALIKE = 0.6
_CLEARLY_BETTER = 0.08
_LOOK_AHEAD = 3

Group = dict[int, int]
"""Each row's unit, by their numbers."""


def shift(similarity: Matrix, lengths: Sequence[int], alike: float = ALIKE) -> list[Group]:
    """Take the first unplaced unit of each row, and cluster those. The cluster least like what comes later is the
    next column, and the others shift right. Units are numbered row after row; `lengths` are the rows'."""
    ends = np.cumsum(lengths).tolist()
    heads = {row: end - length for row, (end, length) in enumerate(zip(ends, lengths)) if length}
    columns: list[Group] = []
    while heads:
        clusters = _clusters(similarity, heads, ends, alike)
        if len(clusters) > 1:
            clusters.sort(key=lambda cluster: _awaited(similarity, cluster, heads, ends, alike))
        columns.append(clusters[0])
        for row in clusters[0]:
            heads[row] += 1
            if heads[row] == ends[row]:
                del heads[row]
    return _joined(similarity, columns, alike)


def _clusters(similarity: Matrix, heads: Group, ends: list[int], alike: float) -> list[Group]:
    clusters, left = [], dict(heads)
    while left:
        units = np.fromiter(left.values(), np.intp)
        among = similarity[units][:, units]
        np.fill_diagonal(among, 1)
        centre = int(np.where(among >= alike, among, 0).sum(axis=1).argmax())
        # The closer half of its like stand for the concept, lest look-alikes blur it.
        like = among[centre] >= alike
        core = units[among[centre] >= np.median(among[centre][like])]
        fit = similarity[core].mean(axis=0).tolist()
        cluster = {
            row: unit
            for row, unit in left.items()
            if unit == units[centre]
            or alike <= fit[unit] >= max(fit[unit : min(ends[row], unit + _LOOK_AHEAD + 1)]) - _CLEARLY_BETTER
        }
        clusters.append(cluster)
        left = {row: unit for row, unit in left.items() if row not in cluster}
    return clusters


def _awaited(similarity: Matrix, cluster: Group, heads: Group, ends: list[int], alike: float) -> float:
    """How much the other rows have of this concept further on."""
    fit = similarity[list(cluster.values())].mean(axis=0).tolist()
    later = (max(fit[head + 1 : ends[row]], default=0) for row, head in heads.items() if row not in cluster)
    return float(sum(best for best in later if best >= alike))


def _joined(similarity: Matrix, columns: list[Group], alike: float) -> list[Group]:
    """Records that order their fields differently leave one concept in two columns, which no row has both of."""
    kept: dict[int, Group] = {}
    for place, column in sorted(enumerate(columns), key=lambda entry: -len(entry[1])):
        fit = similarity[list(column.values())].mean(axis=0)
        free = [(float(fit[list(o.values())].mean()), at) for at, o in kept.items() if o.keys().isdisjoint(column)]
        likeness, at = max(free, default=(0.0, 0))
        if likeness >= alike:
            kept[at] |= column
        else:
            kept[place] = column
    return [dict(sorted(kept[place].items())) for place in sorted(kept)]
