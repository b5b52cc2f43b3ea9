"""A project's labels and fields on disk: `examples.jsonl`, as the command line reads it, and `studio.json`."""

import os
from copy import deepcopy
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from unweave.errors import InputError
from unweave.examples.example import Example, fields_of
from unweave.methods import check_method
from unweave.page.decoding import decode
from unweave.page.page import Page
from unweave.sources.json_records import read_objects
from unweave.storage import is_url
from unweave.studio.draft import Draft, Slot
from unweave.studio.folder import FORMAT, Folder, Versioned
from unweave.studio.labelling import Labelling
from unweave.studio.library import Library

EXAMPLES = "examples.jsonl"
SETTINGS = "studio.json"
UNDO_STEPS = 200


class Settings(Versioned, frozen=True):
    fields: tuple[Slot, ...] = ()
    method: str = "auto"


class Project:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.library = Library(folder)
        self.past: list[Draft] = []
        self.future: list[Draft] = []
        self._on_disk = folder.read(EXAMPLES) or b""
        self.draft = self._load(self._on_disk)

    def follow_disk(self) -> bool:
        """Take in what another program has written to the examples, so that the next change does not undo it."""
        data = self.folder.read(EXAMPLES) or b""
        if data == self._on_disk:
            return False
        draft = self._load(data)
        self.past, self.future = [*self.past, self.draft], []
        self.draft, self._on_disk = draft, data
        return True

    def copy_draft(self) -> Draft:
        return deepcopy(self.draft)

    def commit(self, draft: Draft) -> None:
        before = self.draft
        self._save(draft)
        self.past, self.future = [*self.past, before][-UNDO_STEPS:], []

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def _step(self, ahead: list[Draft], behind: list[Draft]) -> None:
        if ahead:
            before = self.draft
            self._save(ahead[-1])
            ahead.pop()
            behind.append(before)

    def _save(self, draft: Draft) -> None:
        """The labels go first: the fields can be told from them, should the server die in between."""
        draft.pages = {name: labelling for name, labelling in draft.pages.items() if labelling}
        data = b"".join(msgspec.json.encode(self._line(*entry)) + b"\n" for entry in draft.pages.items())
        self.folder.write(EXAMPLES, data)
        self.draft, self._on_disk = draft, data
        self.folder.save(SETTINGS, Settings(FORMAT, tuple(draft.slots), draft.method))

    def _line(self, name: str, labelling: Labelling) -> dict[str, Any]:
        url = self.library.urls.get(name)
        return {"_page": name} | ({"_url": url} if url else {}) | labelling.line()

    def _load(self, data: bytes) -> Draft:
        settings = self.folder.load(SETTINGS, Settings)
        check_method(settings.method)
        draft, records = Draft(list(settings.fields), settings.method), []
        file = self.folder.path(EXAMPLES)
        for number, line in read_objects(decode(data), str(file)):
            origin = f"{file}, line {number}"
            name = self._page_name(line.get("_page"), origin)
            if name in draft.pages:
                raise InputError(f"{origin}: {name} has two lines. Join them into one.")
            records.append(Example(Page(""), line, origin).record)
            draft.pages[name] = Labelling.from_line(line)
            if isinstance(url := line.get("_url"), str):
                self.library.urls[name] = url
        self.library.include(draft.pages)
        for path, leaf in (leaf for field in fields_of(records) for leaf in field.leaves()):
            if any(labelling.cells(path) for labelling in draft.pages.values()):
                _adopt(draft, Slot(path, leaf.many))
        return draft

    def _page_name(self, page: Any, origin: str) -> str:
        if not isinstance(page, str) or is_url(page) or not self.folder.holds(page):
            raise InputError(
                f"{origin}: `_page` must be a file inside the project, and is {page!r}. "
                "Save the page under pages/, and give that path."
            )
        return Path(os.path.relpath(self.folder.root / page, self.folder.root)).as_posix()


def _adopt(draft: Draft, found: Slot) -> None:
    """Where the examples and the settings differ, the examples are right."""
    same = [slot for slot in draft.slots if slot.path == found.path]
    if same:
        draft.slots[draft.slots.index(same[0])] = replace(same[0], many=found.many)
    else:
        draft.slots = [slot for slot in draft.slots if not slot.clashes(found.path)]
        draft.place(found.path, found.many)
