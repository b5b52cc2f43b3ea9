"""The work that undo steps through: the fields, the method and every page's labels."""

from dataclasses import dataclass, field
from itertools import count

from msgspec.structs import replace

from unweave.errors import InputError
from unweave.labels import FieldPath
from unweave.studio.labelling import Labelling
from unweave.values.text import tidy
from unweave.wrapper.field import Stored

LONGEST_NAME = 80
DEEPEST_ROWS = 5


class Slot(Stored, frozen=True):
    """A field as the user named it, which may have no label yet. All of its path but the last name is its rows."""

    path: FieldPath
    many: bool = False
    colour: int = 0

    def __post_init__(self) -> None:
        if not self.path:
            raise ValueError("a field needs a name")

    def clashes(self, path: FieldPath) -> bool:
        return all(own == other for own, other in zip(self.path, path))


@dataclass
class Draft:
    slots: list[Slot] = field(default_factory=list)
    method: str = "auto"
    pages: dict[str, Labelling] = field(default_factory=dict)

    def slot(self, path: FieldPath) -> Slot:
        for slot in self.slots:
            if slot.path == path:
                return slot
        raise _no_such(path)

    def on(self, page: str) -> Labelling:
        return self.pages.setdefault(page, Labelling())

    def add(self, path: FieldPath, many: bool) -> Slot:
        self._check_free(path)
        return self.place(path, many)

    def place(self, path: FieldPath, many: bool) -> Slot:
        """A column goes beside the other columns of its rows, and each field gets the first free colour."""
        used = {slot.colour for slot in self.slots}
        slot = Slot(path, many, next(colour for colour in count() if colour not in used))
        kin = [number for number, other in enumerate(self.slots) if other.path[0] == path[0]]
        self.slots.insert(kin[-1] + 1 if kin else len(self.slots), slot)
        return slot

    def drop(self, path: FieldPath) -> Slot:
        slot = self.slot(path)
        self.slots.remove(slot)
        for labelling in self.pages.values():
            labelling.drop(path)
            if len(path) > 1 and not any(other.path[0] == path[0] for other in self.slots):
                labelling.drop(path[:1])
        return slot

    def rename(self, path: FieldPath, name: str) -> None:
        """Rename a field, or a group of rows."""
        if not path or not any(slot.path[: len(path)] == path for slot in self.slots):
            raise _no_such(path)
        renamed = (*path[:-1], name)
        if renamed == path:
            return
        self._check_free(renamed)
        self.slots = [
            replace(slot, path=renamed + slot.path[len(path) :]) if slot.path[: len(path)] == path else slot
            for slot in self.slots
        ]
        for labelling in self.pages.values():
            labelling.rename(path, name)

    def _check_free(self, path: FieldPath) -> None:
        if not 0 < len(path) <= DEEPEST_ROWS + 1:
            raise InputError(f"A field needs a name, and rows nest at most {DEEPEST_ROWS} deep.")
        for name in path:
            if not name or name != tidy(name) or len(name) > LONGEST_NAME or name[0] == "_" or "." in name:
                raise InputError(
                    f'"{name[:LONGEST_NAME]}" cannot be a name. Use up to {LONGEST_NAME} characters, '
                    "with no full stop and no underscore at the start."
                )
        for slot in (slot for slot in self.slots if slot.clashes(path)):
            raise InputError(f'The name "{min(slot.path, path, key=len)[-1]}" is taken. Choose another.')


def _no_such(path: FieldPath) -> InputError:
    return InputError(f"There is no field {'.'.join(path)}. Reload the studio to see the current fields.")
