"""A project's draft on disk: `examples.jsonl` and `wrapper.json`, as the command line reads them, and `studio.json`."""

import os
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import msgspec

from unweave.errors import InputError
from unweave.examples.example import Example, fields_of
from unweave.methods import check_method
from unweave.page.decoding import decode
from unweave.page.page import Page
from unweave.sources.json_records import read_objects
from unweave.storage import is_url
from unweave.studio.draft import Draft, Slot
from unweave.studio.folder import Folder, Versioned
from unweave.studio.labelling import Labelling
from unweave.studio.library import Library
from unweave.studio.types import type_of
from unweave.wrapper.wrapper import loads

EXAMPLES = "examples.jsonl"
WRAPPER = "wrapper.json"
SETTINGS = "studio.json"
UNDO_STEPS = 200


class Settings(Versioned, frozen=True):
    FORMAT: ClassVar[int] = 2
    fields: tuple[Slot, ...] = ()
    method: str = "auto"


class Step(NamedTuple):
    """A draft, with the change that parts it from its neighbour."""

    draft: Draft
    words: str
    page: str = ""
    """Where the change was made."""


class Project:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.library = Library(folder)
        self.past: list[Step] = []
        self.future: list[Step] = []
        self._on_disk = self._read()
        self.draft = self._load(self._on_disk)

    def follow_disk(self) -> bool:
        """Take in what another program has written, so that the next change does not undo it."""
        files = self._read()
        if files == self._on_disk:
            return False
        draft = self._load(files)
        draft.removed = self.draft.removed
        self.past, self.future = [*self.past, Step(self.draft, "another program's changes")], []
        self.draft, self._on_disk = draft, files
        return True

    def commit(self, draft: Draft, words: str, page: str) -> None:
        step = Step(self.draft, words, page)
        self.save(draft)
        self.past, self.future = [*self.past, step][-UNDO_STEPS:], []

    def undo(self) -> Step:
        return self._step(self.past, self.future, "undo")

    def redo(self) -> Step:
        return self._step(self.future, self.past, "redo")

    def _step(self, ahead: list[Step], behind: list[Step], verb: str) -> Step:
        if not ahead:
            raise InputError(f"There is nothing to {verb}.")
        before = self.draft
        self.save(ahead[-1].draft)
        behind.append(ahead[-1]._replace(draft=before))
        return ahead.pop()

    def save(self, draft: Draft) -> None:
        """The settings go last: the fields can be told from the other two, should the server die in between."""
        draft.pages = {name: labelling for name, labelling in draft.pages.items() if labelling}
        self.library.restore(self.draft.removed - draft.removed)
        examples = b"".join(msgspec.json.encode(self._line(*entry)) + b"\n" for entry in draft.pages.items())
        for name, data in ((EXAMPLES, examples), (WRAPPER, draft.wrapper.dumps() if draft.wrapper else b"")):
            if data == self._on_disk[name]:
                continue
            if data or name == EXAMPLES:
                self.folder.write(name, data)
            else:
                self.folder.path(name).unlink(missing_ok=True)
            self._on_disk[name] = data
        self.library.remove(draft.removed - self.draft.removed)
        self.draft = draft
        self.folder.save(SETTINGS, Settings(Settings.FORMAT, tuple(draft.slots), draft.method))

    def _read(self) -> dict[str, bytes]:
        return {name: self.folder.read(name) or b"" for name in (EXAMPLES, WRAPPER)}

    def _line(self, name: str, labelling: Labelling) -> dict[str, Any]:
        url = self.library.urls.get(name)
        return {"_page": name} | ({"_url": url} if url else {}) | labelling.line()

    def _load(self, files: dict[str, bytes]) -> Draft:
        settings = self.folder.load(SETTINGS, Settings)
        check_method(settings.method)
        draft = Draft(list(settings.fields), settings.method)
        self._load_examples(draft, files[EXAMPLES])
        if files[WRAPPER]:
            self._load_rules(draft, files[WRAPPER])
        return draft

    def _load_examples(self, draft: Draft, data: bytes) -> None:
        file, records = self.folder.path(EXAMPLES), []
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
            if draft.labels(path):
                _make_room(draft, Slot(path, leaf.many))

    def _load_rules(self, draft: Draft, data: bytes) -> None:
        """A rule that the settings know nothing of, as in format 1, is adopted."""
        try:
            draft.wrapper = loads(data, str(self.folder.path(WRAPPER)))
        except InputError as error:
            raise InputError(f"{error.plain} If you delete it, the labelled fields are learned again.") from None
        for path, leaf in draft.leaves().items():
            rivals = [slot for slot in draft.slots if slot.clashes(path)]
            if not rivals:
                draft.place(path, leaf.many)
            elif (rivals[0].path, rivals[0].many) != (path, leaf.many):
                draft.drop_rule(path)
                continue
            if not draft.slot(path).taught:
                draft.update(path, adopted=True, type=type_of(leaf.convert))

    def _page_name(self, page: Any, origin: str) -> str:
        if not isinstance(page, str) or is_url(page) or not self.folder.holds(page):
            raise InputError(
                f"{origin}: `_page` must be a file inside the project, and is {page!r}. "
                "Save the page under pages/, and give that path."
            )
        return Path(os.path.relpath(self.folder.root / page, self.folder.root)).as_posix()


def _make_room(draft: Draft, found: Slot) -> None:
    """Where the examples and the settings differ, the examples are right."""
    if any(slot.path == found.path for slot in draft.slots):
        draft.update(found.path, many=found.many)
    else:
        draft.slots = [slot for slot in draft.slots if not slot.clashes(found.path)]
        draft.place(found.path, found.many)
