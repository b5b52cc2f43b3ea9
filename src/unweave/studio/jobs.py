"""Long work in the background, with its progress."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Thread

from unweave.errors import InputError, UnweaveError

_FIRST_WAIT = 0.3


@dataclass
class BackgroundJob:
    number: int
    kind: str
    words: str
    share: float = 0.0
    running: bool = True
    problem: str = ""

    def report(self, words: str, share: float = 0.0) -> None:
        self.words, self.share = words, share
        time.sleep(0)  # lets a waiting request have the interpreter


class Jobs:
    """One runs at a time."""

    def __init__(self) -> None:
        self.latest: BackgroundJob | None = None

    def check_idle(self) -> None:
        if self.latest and self.latest.running:
            raise InputError(f"The studio is busy ({self.latest.words}). Try again when that is done.")

    def start(self, kind: str, words: str, work: Callable[[BackgroundJob], None]) -> None:
        """Returns after a moment, by when a short job is done."""
        self.check_idle()
        self.latest = job = BackgroundJob(self.latest.number + 1 if self.latest else 1, kind, words)
        thread = Thread(target=_run, args=(job, work), daemon=True)
        thread.start()
        thread.join(_FIRST_WAIT)


def _run(job: BackgroundJob, work: Callable[[BackgroundJob], None]) -> None:
    problem = "That failed unexpectedly. The terminal has the details."
    try:
        work(job)
        problem = ""
    except (UnweaveError, OSError) as error:
        problem = str(error)
    finally:
        job.problem, job.running = problem, False
