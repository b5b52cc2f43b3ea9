"""An open project, with what has been learned from it."""

from threading import RLock

from unweave.files import StrPath
from unweave.studio.changes import Bench, Edit, Redo, Undo
from unweave.studio.explorer import Explorer
from unweave.studio.folder import Folder
from unweave.studio.jobs import Jobs
from unweave.studio.project import EXAMPLES, Project
from unweave.studio.proposals import Proposal
from unweave.studio.relearning import Relearned, relearn
from unweave.studio.results import Results
from unweave.studio.table import Origin

WRAPPER = "wrapper.json"


class Workspace:
    """Hold `turn` while using the draft, the outcome or a cached page. Background reading waits for it too."""

    def __init__(self, path: StrPath) -> None:
        self.folder = Folder(path)
        self.project = Project(self.folder)
        self.library = self.project.library
        self.turn = RLock()
        self.jobs = Jobs()
        self.explorer = Explorer(self.library, self.turn)
        self.proposal: Proposal | None = None
        self.revision = 0
        self._outcome: Relearned | None = None
        self._sheet: Results | None = None

    @property
    def outcome(self) -> Relearned:
        if self._outcome is None:
            self._outcome = Relearned()  # should a learner crash, the project still opens and the change can be undone
            self._outcome = relearn(self.project.draft, self.library)
            if self._outcome.wrapper and self._written(WRAPPER) < self._written(EXAMPLES):
                self._save_wrapper()
        return self._outcome

    def follow_disk(self) -> None:
        if self.project.follow_disk():
            self._forget()

    def edit(self, page: str, change: Edit | Undo | Redo) -> None:
        """The change is on disk before learning starts."""
        self.follow_disk()
        if isinstance(change, Undo):
            self.project.undo()
        elif isinstance(change, Redo):
            self.project.redo()
        else:
            bench = Bench(self.project.copy_draft(), self.library, self.outcome.wrapper, page, self.proposal)
            change.apply(bench)
            self.project.commit(bench.draft)
        self._forget()
        self._save_wrapper()

    def sheet(self, origin: Origin) -> Results:
        if origin == "knowledge":
            return self.explorer.sheet()
        with self.turn:
            wrapper = self.outcome.wrapper
            self._sheet = self._sheet or Results(self.library, {"": wrapper} if wrapper else {}, self.turn)
            self._sheet.extend(dict.fromkeys(self.library.names if wrapper else (), ""))
            return self._sheet

    def _written(self, name: str) -> int:
        path = self.folder.path(name)
        return path.stat().st_mtime_ns if path.exists() else 0

    def _forget(self) -> None:
        if self._sheet:
            self._sheet.stop()
        self._outcome = self._sheet = None
        self.revision += 1

    def _save_wrapper(self) -> None:
        if wrapper := self.outcome.wrapper:
            self.folder.write(WRAPPER, wrapper.dumps(), durable=False)
        else:
            self.folder.path(WRAPPER).unlink(missing_ok=True)
