"""Records that have no element of their own: runs of siblings."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from unweave.page.rows.layout import SEPARATORS, Box, Part, Role
from unweave.page.rows.records import FoundRecord

_RUN_STARTS_TRIED = 4
_LEAST_RUNS = 2.5  # in one element, on average; fewer are the lines of one record


def run_starts(parent: Role) -> list[Role]:
    repeated = [role for role in parent.children if role.repeats]
    most = max((len(role.boxes) for role in repeated), default=0)
    return [role for role in repeated if len(role.boxes) >= 0.2 * most][:_RUN_STARTS_TRIED]


def runs_from(start: Role) -> list[FoundRecord]:
    """The runs of siblings that each open with this role, or that it separates."""
    runs = []
    for holder, _ in groupby(start.boxes, key=lambda box: box.parent):
        assert holder is not None
        runs += [FoundRecord(holder.page, parts) for parts in _cut_at(holder.parts, start)]
    if len(runs) < _LEAST_RUNS * len({run.holder for run in runs}):
        return []
    usual = Counter(role for run in runs for role in set(map(_role_of, run.parts)))
    for run in runs:
        # The last run would take in whatever follows the list, and any run an advert.
        odd = (at for at, part in enumerate(run.parts) if at and usual[_role_of(part)] < max(2, 0.2 * len(runs)))
        del run.parts[next(odd, len(run.parts)) :]
    return runs if sum(len(run.parts) > 1 for run in runs) > 0.5 * len(runs) else []


def _cut_at(parts: list[Part], mark: Role) -> Iterator[list[Part]]:
    separates = mark.boxes[0].tag in SEPARATORS
    run: list[Part] | None = [] if separates else None
    for part in parts:
        if _role_of(part) is mark:
            if run:
                yield run
            run = [] if separates else [part]
        elif run is not None:
            run.append(part)
    if run:
        yield run


def _role_of(part: Part) -> Role | None:
    return part.role if isinstance(part, Box) else None
