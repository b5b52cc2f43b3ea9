"""Changing one page's labels: pick, accept, reject, erase."""

from unweave.errors import InputError
from unweave.labels import FieldPath
from unweave.page.attributes import is_absolute
from unweave.page.finder.exact import Finder
from unweave.page.finder.fuzzy import nearest
from unweave.page.mention import Mention, mention_at
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.sampling import spread
from unweave.studio.draft import Slot
from unweave.studio.labelling import LabelledCell, Labelling, Row, as_list, cells_in
from unweave.studio.marks import Mark, Matches, marks_of, predictions
from unweave.studio.rows import KnownRow, known_rows, row_for
from unweave.studio.spots import position
from unweave.values.text import fold, shorten
from unweave.wrapper.field import Match

ACCEPTED_ITEMS = 30
ACCEPTED_ROWS = 3


class LabelEditor:
    """`matches` are the rules' predictions on the page, which show where its rows are."""

    def __init__(self, page: Page, labelling: Labelling, matches: Matches, slots: list[Slot]) -> None:
        self.page, self.labelling, self.matches = page, labelling, matches
        self.slots = {slot.path: slot for slot in slots}
        self.marks = marks_of(page, labelling, matches, list(self.slots))
        self._at = {mark.cell: mark.mention for mark in self.marks if mark.cell and mark.mention}

    def pick(self, slot: Slot, mention: Mention) -> None:
        place = self.page.view(Outline).place
        for mark in self.marks:
            if mark.path == slot.path and mark.mention and place(mark.mention) == place(mention):
                self.erase(mark)
        self._put(self.labelling.values, self.matches, slot.path, mention, slot.many)

    def type(self, slot: Slot, text: str) -> None:
        """Correct a value by its text. Outside rows, which of its mentions is meant is left to the learner."""
        finder = self.page.view(Finder)
        found = finder.find(text)
        if not found:
            near = nearest(self.page, text)
            hint = f' The nearest text is "{shorten(near.text)}".' if near else ""
            raise InputError(f'"{shorten(text)}" is not on this page.{hint}')
        if slot.many or len(slot.path) > 1:
            self.pick(slot, found[0])
        else:
            self.labelling.values[slot.path[0]] = LabelledCell(found[0].text)

    def accept(self, mark: Mark) -> None:
        if mark.mention:
            self.pick(self.slots[mark.path], mark.mention)

    def reject(self, mark: Mark) -> None:
        self.erase(mark)
        if mark.mention:
            self.labelling.reject(mark.path, mark.mention.address)

    def erase(self, mark: Mark) -> None:
        if mark.cell and mark.state == "rejected":
            self.labelling.forgive(mark.path, str(mark.cell.address))
        elif mark.cell:
            self.labelling.remove(mark.cell)

    def deny(self, name: str) -> None:
        """Say that a top-level field is not on this page."""
        plain = self.slots.get((name,))
        self.labelling.values[name] = None if plain and not plain.many else []

    def accept_all(self) -> None:
        """Every prediction is right, and so is each field's absence where there is none."""
        if not any(self.matches.values()):  # an error page must not become an example of the site
            raise InputError("Nothing was found on this page. Pick its values, or go on to the next page.")
        sound = {id(mark.mention) for mark in self.marks if mark.state == "predicted"}
        for name, found in self.matches.items():
            plain = self.slots.get((name,))
            if name in self.labelling.values and not (self.labelling.values[name] and (not plain or plain.many)):
                continue
            if not found:
                self.deny(name)
            first = {name: telling(found)}
            for path, _, mention in predictions(first):
                if id(mention) in sound:
                    self._put(self.labelling.values, first, path, mention, self.slots[path].many)

    def _put(self, row: Row, matches: Matches, path: FieldPath, mention: Mention, many: bool) -> None:
        name, column = path[0], path[1:]
        if not column:
            cell = cell_for(self.page, mention)
            self._at[cell] = mention
            row[name] = sorted([*as_list(row.get(name)), cell], key=self._position) if many else cell
            return
        rows = as_list(row.get(name))
        known = known_rows(self.page, rows, matches.get(name, []), self._at)
        chosen = row_for(self.page, known, column, mention, many or len(column) > 1) or KnownRow([])
        inner = (chosen.predicted.cells if chosen.predicted else None) or {}
        if chosen.labelled is None:
            chosen.labelled = self._anchor(chosen, column, mention)
            rows.append(chosen.labelled)
        self._put(chosen.labelled, inner, column, mention, many)
        row[name] = sorted(rows, key=lambda cells: min(map(self._position, _cells(cells)), default=(0, 0)))

    def _anchor(self, row: KnownRow, column: FieldPath, mention: Mention) -> Row:
        """A predicted row's first value is labelled along with the clicked one, to say that they go together."""
        singles = {slot.path[-1] for slot in self.slots.values() if not slot.many}
        for path, other in row.values:
            if path == column and other == mention:
                break
            if len(path) == 1 and path != column and path[0] in singles:
                cell = cell_for(self.page, other)
                self._at[cell] = other
                return {path[0]: cell}
        return {}

    def _position(self, cell: LabelledCell) -> tuple[int, int]:
        return position(self.page, self._at[cell]) if cell in self._at else (0, 0)


def telling(found: list[Match]) -> list[Match]:
    """Of a list, items from end to end. Of rows, the first, the last, and the first to have each column.

    Labels on more would teach little, and slow every later click. But where they would be half of all, all are taken:
    a learner that is given nearly all takes it that the rest are unwanted.
    """
    if not found or found[0].cells is None:
        return found if len(found) <= 2 * ACCEPTED_ITEMS else spread(found, ACCEPTED_ITEMS)
    firsts: dict[str, int] = {}
    for number, row in enumerate(found):
        firsts |= {name: number for name, inner in (row.cells or {}).items() if inner and name not in firsts}
    chosen = {*range(ACCEPTED_ROWS), len(found) - 1, *firsts.values()}
    return [
        Match(row.mention, cells={name: telling(inner) for name, inner in (row.cells or {}).items()})
        for number, row in enumerate(found)
        if number in chosen or len(found) <= 2 * len(chosen)
    ]


def _cells(row: Row) -> list[LabelledCell]:
    return [cell for _, cell in cells_in(row)]


def cell_for(page: Page, mention: Mention) -> LabelledCell:
    """A value that its place alone does not give, as when a rule leaves out a part of it, is saved as if typed."""
    address = mention.address
    same = is_absolute(mention.text) or fold(mention_at(page, address).text) == fold(mention.text)
    return LabelledCell(mention.text, address if same else None)
