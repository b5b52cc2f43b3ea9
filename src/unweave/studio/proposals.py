"""Discover's proposed table. What the user keeps of it becomes ordinary labels, to be corrected like any others."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from unweave.api.discovery import discover, find_lists
from unweave.errors import InputError
from unweave.labels import FieldPath
from unweave.page.page import Page
from unweave.studio.draft import Draft
from unweave.studio.editor import cell_for, telling
from unweave.studio.labelling import Row
from unweave.studio.marks import Matches, predictions
from unweave.wrapper.field import Field

WHOLE_PAGES = -1
_SAMPLES = 3


class Proposal:
    def __init__(self, pages: Sequence[Page], pick: int) -> None:
        """`pick` is a list's number, 0 for the best guess, or WHOLE_PAGES."""
        self.pages, self.pick = pages, pick
        self.wrapper = discover(pages, pick=pick if pick > 0 else None, detail=pick == WHOLE_PAGES)
        readings = ((page, self.wrapper.read(page).matches) for page in pages)
        self._found = [(page, matches) for page, matches in readings if any(matches.values())]

    def summary(self) -> dict[str, Any]:
        samples: dict[FieldPath, list[str]] = {path: [] for f in self.wrapper.fields for path, _ in f.leaves()}
        for path, _, mention in (found for _, matches in self._found for found in predictions(matches)):
            samples[path].append(mention.text)
        tables = [field.name for field in self.wrapper.fields if field.columns]
        is_list = len(tables) == len(self.wrapper.fields)
        return {
            "pick": self.pick,
            "pages": len(self._found),
            "rows": sum(len(matches[tables[0]]) for _, matches in self._found) if is_list else 0,
            "columns": [
                {"path": path, "name": path[-1], "samples": texts[:_SAMPLES]} for path, texts in samples.items()
            ],
            "lists": [
                {"number": found.number, "rows": found.rows, "sample": found.sample} for found in find_lists(self.pages)
            ],
        }

    def keep(self, names: Mapping[FieldPath, str], draft: Draft) -> None:
        """`names` gives each kept column's new name."""
        leaves = {path: leaf for field in self.wrapper.fields for path, leaf in field.leaves() if path in names}
        if not leaves:
            raise InputError("Tick at least one column to keep.")
        names = dict(names) | {path[:1]: _free_name(draft, path[0]) for path in leaves if len(path) > 1}
        for path, leaf in leaves.items():
            draft.add(tuple(names.get(path[: depth + 1], name) for depth, name in enumerate(path)), leaf.many)
        unseen = set(leaves)
        for page, matches in self._found:
            shown = {path for path, _, _ in predictions(matches)}
            if shown & unseen:
                draft.on(page.name).values |= _labels(page, self.wrapper.fields, matches, names, ())
                unseen -= shown


def _free_name(draft: Draft, name: str) -> str:
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(name for name in names if all(slot.path[0] != name for slot in draft.slots))


def _labels(
    page: Page, fields: Sequence[Field], matches: Matches, names: Mapping[FieldPath, str], table: FieldPath
) -> Row:
    row: Row = {}
    for field in fields:
        path, found = (*table, field.name), matches.get(field.name, [])
        if field.columns:
            rows = (_labels(page, field.columns, match.cells or {}, names, path) for match in telling(found))
            if kept := [cells for cells in rows if any(cells.values())]:
                row[names.get(path, field.name)] = kept
        elif path in names:
            cells = [cell_for(page, match.mention) for match in telling(found)]
            row[names[path]] = cells if field.many else next(iter(cells), None)
    return row
