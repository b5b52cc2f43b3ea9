"""A table that was proposed with no labels. What the user keeps of it becomes the project's rules as it stands."""

from collections.abc import Mapping, Sequence
from typing import Any

from unweave.api import editing, revising
from unweave.api.learning import merged_into
from unweave.errors import InputError
from unweave.labels import FieldPath
from unweave.numbering import numbered
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.sampling import spread
from unweave.studio.draft import Draft, narrowed
from unweave.studio.editor import LabelEditor
from unweave.studio.marks import Matches, matches_on, predictions
from unweave.studio.rows import is_among
from unweave.studio.types import type_of
from unweave.wrapper.wrapper import Wrapper

_SAMPLES = 3
_COMPARED_ROWS = 7


class Proposal:
    def __init__(self, wrapper: Wrapper, pages: Sequence[Page]) -> None:
        self.wrapper = wrapper
        self.leaves = dict(leaf for field in wrapper.fields for leaf in field.leaves())
        self._found = {page: matches for page in pages if any((matches := wrapper.read(page).matches).values())}

    def summary(self, draft: Draft) -> dict[str, Any]:
        own = self._places(self._found)
        known = self._places({page: matches_on(page, draft.wrapper) for page in self._found})
        kept_as = {tuple(places): path[-1] for path, places in known.items()}
        texts: dict[FieldPath, list[str]] = {path: [] for path in self.leaves}
        for path, _, mention in (found for matches in self._found.values() for found in predictions(matches)):
            texts[path].append(mention.text)
        tables = [field.name for field in self.wrapper.fields if field.columns]
        is_list = len(tables) == len(self.wrapper.fields)
        return {
            "pages": len(self._found),
            "rows": sum(len(matches[tables[0]]) for matches in self._found.values()) if is_list else 0,
            "columns": [
                {"path": path, "name": free_name(draft, path), "samples": texts[path][:_SAMPLES]}
                | {"keptAs": kept_as.get(tuple(own.get(path, ())), ""), "doubt": leaf.doubt}
                for path, leaf in self.leaves.items()
            ],
        }

    def keep(self, names: Mapping[FieldPath, str], draft: Draft) -> None:
        """`names` gives each kept column's new name."""
        names = {path: names[path] for path in self.leaves if path in names}
        if not names:
            raise InputError("Tick at least one column to keep.")
        homes = {path[0]: self._home(path[0], draft) for path in names if len(path) > 1}
        targets = {path: (homes[path[0]], *path[1:-1], name) if path[1:] else (name,) for path, name in names.items()}
        for path, target in targets.items():
            draft.add(target, self.leaves[path].many, type_of(self.leaves[path].convert))
        self.give_rules(targets, draft)

    def give_rules(self, targets: Mapping[FieldPath, FieldPath], draft: Draft) -> None:
        """`targets` has, for each proposed column, the project's field that is to get its rule."""
        grown = {target[0] for target in targets.values()} & {path[0] for path in draft.leaves()}
        if new := {path: target for path, target in targets.items() if target[0] not in grown}:
            draft.wrapper = merged_into(draft.wrapper, self._renamed(new), list(self._found), any_site=True)
            _adopt(draft, list(new.values()))
        for home in grown:
            self._add_columns({path: target for path, target in targets.items() if target[0] == home}, draft)

    def _home(self, table: str, draft: Draft) -> str:
        """The project's table whose rows these are too, or else a name for a new one."""
        page, found = next(((page, found) for page, found in self._found.items() if found[table]), (None, {}))
        for name, rows in matches_on(page, draft.wrapper).items() if page else ():
            firsts = [next(row.mentions()) for row in spread(found[table], _COMPARED_ROWS)]
            if page and rows and rows[0].cells and 2 * sum(is_among(page, rows, one) for one in firsts) > len(firsts):
                return name
        return free_name(draft, (table,))

    def _add_columns(self, targets: Mapping[FieldPath, FieldPath], draft: Draft) -> None:
        """Where the two tables do not find their rows alike, the columns' values become labels."""
        assert draft.wrapper is not None
        added = self._renamed(targets)
        if wrapper := revising.with_columns_of(draft.wrapper, added.fields[0], list(self._found)):
            draft.wrapper = wrapper
            return _adopt(draft, list(targets.values()))
        unseen = set(targets.values())
        for page in self._found:
            found = [entry for entry in predictions(matches_on(page, added)) if entry[0] in unseen]
            editor = LabelEditor.of(page, draft.on(page.name), draft.wrapper, draft.slots)
            editor.pick_some(found)
            unseen -= {path for path, _, _ in found}
        return None

    def _renamed(self, targets: Mapping[FieldPath, FieldPath]) -> Wrapper:
        """Only these columns, under their new names. They go by way of spare names, so that two can swap."""
        wrapper = narrowed(self.wrapper, list(targets))
        assert wrapper is not None
        moves = {path: target[-1] for path, target in targets.items()} | {p[:1]: t[0] for p, t in targets.items()}
        for depth in sorted({len(path) for path in moves}, reverse=True):
            level = [(path, f"spare {number}.") for number, path in enumerate(moves) if len(path) == depth]
            level = [(path, spare) for path, spare in level if moves[path] != path[-1]]
            for path, spare in level:
                wrapper = editing.rename(wrapper, path, spare)
            for path, spare in level:
                wrapper = editing.rename(wrapper, (*path[:-1], spare), moves[path])
        return wrapper

    @staticmethod
    def _places(found: Mapping[Page, Matches]) -> dict[FieldPath, list[object]]:
        places: dict[FieldPath, list[object]] = {}
        for page, matches in found.items():
            for path, _, mention in predictions(matches):
                places.setdefault(path, []).append((page, page.view(Outline).place(mention)))
        return places


def free_name(draft: Draft, path: FieldPath) -> str:
    """The path's last name, with a number if a field at that depth has it."""
    taken = {slot.path[len(path) - 1] for slot in draft.slots if len(slot.path) >= len(path)}
    return next(name for name in numbered(path[-1]) if name not in taken)


def _adopt(draft: Draft, paths: list[FieldPath]) -> None:
    for path in paths:
        draft.settle(path, adopted=True, problem="")
