"""A progress bar that appears on a terminal once a run has taken long enough to need one."""

import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from unweave.sources.bundles import Bundle
from unweave.sources.pages import list_inputs
from unweave.sources.refs import STANDARD_INPUT
from unweave.storage import is_local, is_url

if TYPE_CHECKING:
    from rich.progress import Progress

_APPEARS_AFTER = 0.3
_REDRAWN_EVERY = 0.1
_COUNTED_WITHIN = 1.0


class Bar:
    def __init__(self, sources: Sequence[str], wanted: bool) -> None:
        self.sources, self.done = sources, 0
        self._due = time.monotonic() + _APPEARS_AFTER if wanted and sys.stderr.isatty() else float("inf")
        self._progress: Progress | None = None

    def advance(self, pages: int) -> None:
        self.done += pages
        if time.monotonic() >= self._due:
            progress = self._progress or self._start()
            progress.update(progress.task_ids[0], completed=self.done, refresh=True)
            self._due = time.monotonic() + _REDRAWN_EVERY

    def close(self) -> None:
        if self._progress:
            self._progress.stop()
        self._progress, self._due = None, float("inf")

    def _start(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        total = _count(self.sources)
        clock = progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn()
        self._progress = progress.Progress(
            *(progress.BarColumn(), progress.MofNCompleteColumn(), "pages", clock),
            console=Console(stderr=True),
            auto_refresh=False,  # its thread would rule out forking workers
            redirect_stdout=False,
            transient=True,
        )
        self._progress.add_task("", total=total)
        self._progress.start()
        return self._progress


def _count(sources: Sequence[str]) -> int | None:
    """How many pages there are, if that can be told quickly and without using up a stream."""
    if any(
        name == STANDARD_INPUT or name.startswith("/dev/") or not (is_local(name) or is_url(name)) for name in sources
    ):
        return None
    deadline, count = time.monotonic() + _COUNTED_WITHIN, 0
    for ref in list_inputs(sources):
        if isinstance(ref, Bundle) or time.monotonic() > deadline:
            return None
        count += 1
    return count
