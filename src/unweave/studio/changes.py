"""The changes that the front end asks for. Each is made on a copy of the draft, and is one step of undo."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import msgspec
from msgspec.structs import replace

from unweave.errors import InputError
from unweave.labels import FieldPath
from unweave.methods import check_method
from unweave.studio.draft import Draft
from unweave.studio.editor import LabelEditor
from unweave.studio.library import Library
from unweave.studio.marks import marks_of, matches_on
from unweave.studio.proposals import Proposal
from unweave.studio.spots import Spot, mention_of
from unweave.wrapper.wrapper import Wrapper


@dataclass
class Bench:
    """What a change works on."""

    draft: Draft
    library: Library
    wrapper: Wrapper | None
    page: str
    proposal: Proposal | None

    @cached_property
    def editor(self) -> LabelEditor:
        return self.pen_on(self.page)

    def pen_on(self, name: str) -> LabelEditor:
        page = self.library.page(name)
        return LabelEditor(page, self.draft.on(name), matches_on(page, self.wrapper), self.draft.slots)


class Change(msgspec.Struct, tag=str.lower, forbid_unknown_fields=True):
    pass


class Add(Change):
    path: FieldPath
    many: bool = False
    spot: Spot | None = None

    def apply(self, bench: Bench) -> None:
        slot = bench.draft.add(self.path, self.many)
        if self.spot:
            bench.editor.pick(slot, mention_of(bench.editor.page, self.spot))


class Pick(Change):
    path: FieldPath
    spot: Spot

    def apply(self, bench: Bench) -> None:
        bench.editor.pick(bench.draft.slot(self.path), mention_of(bench.editor.page, self.spot))


class Type(Change):
    path: FieldPath
    text: str

    def apply(self, bench: Bench) -> None:
        bench.editor.type(bench.draft.slot(self.path), self.text)


class Judge(Change):
    verdict: Literal["accept", "reject", "erase"]
    mark: int
    text: str
    """The mark's text, which shows that its number is not out of date."""

    def apply(self, bench: Bench) -> None:
        editor = bench.editor
        if not 0 <= self.mark < len(editor.marks) or editor.marks[self.mark].text != self.text:
            raise InputError("That value has changed in the meantime. Look again, and then choose.")
        {"accept": editor.accept, "reject": editor.reject, "erase": editor.erase}[self.verdict](editor.marks[self.mark])


class Accept(Change):
    def apply(self, bench: Bench) -> None:
        bench.editor.accept_all()


class Absent(Change):
    path: FieldPath
    absent: bool

    def apply(self, bench: Bench) -> None:
        name = bench.draft.slot(self.path).path[0]
        if self.absent:
            bench.editor.deny(name)
        else:
            bench.editor.labelling.values.pop(name, None)


class Drop(Change):
    path: FieldPath

    def apply(self, bench: Bench) -> None:
        bench.draft.drop(self.path)


class Rename(Change):
    path: FieldPath
    name: str

    def apply(self, bench: Bench) -> None:
        bench.draft.rename(self.path, self.name)


class Reshape(Change):
    """Rename a field, make it a list or not, or move it into or out of rows, keeping its labels."""

    old: FieldPath
    path: FieldPath
    many: bool

    def apply(self, bench: Bench) -> None:
        draft, old = bench.draft, bench.draft.slot(self.old)
        if self.path and (self.path[:-1], self.many) == (old.path[:-1], old.many):
            return draft.rename(old.path, self.path[-1])
        pages = {name: bench.library.page(name) for name in draft.pages}
        marks = {name: marks_of(page, draft.pages[name], {}, [old.path]) for name, page in pages.items()}
        draft.drop(old.path)
        added = draft.add(self.path, self.many)
        draft.slots[draft.slots.index(added)] = slot = replace(added, colour=old.colour)
        bench.wrapper = None if old.path[0] == slot.path[0] else bench.wrapper  # its rows have the old shape
        for name, found in marks.items():
            editor = bench.pen_on(name)
            for mark in found if slot.many or len(slot.path) > 1 else reversed(found):  # of several, the first stays
                if mark.mention and mark.state == "labelled":
                    editor.pick(slot, mark.mention)
                elif mark.mention:
                    editor.labelling.reject(slot.path, mark.mention.address)
        return None


class Method(Change):
    method: str

    def apply(self, bench: Bench) -> None:
        check_method(self.method)
        bench.draft.method = self.method


class Keep(Change):
    """Take these of Discover's columns, under these names."""

    columns: list[tuple[FieldPath, str]]

    def apply(self, bench: Bench) -> None:
        if bench.proposal is None:
            raise InputError("There is no proposal to keep. Choose Discover again.")
        bench.proposal.keep(dict(self.columns), bench.draft)


class Undo(Change):
    pass


class Redo(Change):
    pass


Edit = Add | Pick | Type | Judge | Accept | Absent | Drop | Rename | Reshape | Method | Keep
