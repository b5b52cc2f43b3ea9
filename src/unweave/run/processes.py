"""Local worker processes. Each has a pipe of its own, so that one can die at any moment and block no other."""

import multiprocessing
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from unweave.run.engines import Crashed, Result, attempt

TRIES = 2
_STOPS = {signal.SIGINT, signal.SIGTERM}


class _Task:
    def __init__(self, number: int, content: Any) -> None:
        self.number, self.content, self.tries = number, content, 0
        self.message = pickle.dumps(content, pickle.HIGHEST_PROTOCOL)


class _Pool:
    def __init__(self, function: Callable[[Any, Any], Any], shared: Any, width: int) -> None:
        self.function, self.shared, self.width = function, shared, width
        self.workers: dict[Connection, Any] = {}
        self.running: dict[Connection, _Task] = {}
        self.waiting: deque[_Task] = deque()
        self.results: dict[int, Any] = {}

    def dispatch(self) -> None:
        while self.waiting and len(self.running) < self.width:
            pipe = next((pipe for pipe in self.workers if pipe not in self.running), None) or self._start()
            task = self.running[pipe] = self.waiting.popleft()
            task.tries += 1
            with suppress(ConnectionError):  # a dead worker is found when its answer is awaited
                pipe.send_bytes(task.message)

    def collect(self, timeout: float | None) -> None:
        for pipe in wait(list(self.running), timeout):
            assert isinstance(pipe, Connection)
            task = self.running.pop(pipe)
            try:
                self.results[task.number] = pipe.recv()
            except (EOFError, OSError):
                self._stop(pipe)
                if task.tries < TRIES:
                    self.waiting.appendleft(task)
                else:
                    self.results[task.number] = Crashed(task.content)

    def _start(self) -> Connection:
        # A fork starts in a millisecond, but is safe only on Linux and where no other thread may hold a lock.
        forks = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        ours, theirs = multiprocessing.Pipe()
        inherited = [ours, *self.workers] if forks else []
        worker = context.Process(target=_serve, args=(theirs, inherited, self.function, self.shared), daemon=True)
        with _interrupts_held():
            worker.start()
            self.workers[ours] = worker
        theirs.close()
        return ours

    def _stop(self, pipe: Connection) -> None:
        worker = self.workers.pop(pipe)
        pipe.close()
        worker.kill()
        worker.join()

    def close(self) -> None:
        for pipe in list(self.workers):
            self._stop(pipe)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits this, so a Ctrl-C or a SIGTERM that comes while it starts prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, inherited: list[Connection], function: Callable[[Any, Any], Any], shared: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
    for other in inherited:
        other.close()  # or the pipes would stay open after the parent's death, and their workers wait for ever
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(attempt(function, shared, pipe.recv()))


def map_in_processes(
    function: Callable[[Any, Any], Result], shared: Any, tasks: Iterable[Any], width: int, ahead: int
) -> Generator[Result | Crashed, None, None]:
    pool = _Pool(function, shared, width)
    coming = (_Task(number, content) for number, content in enumerate(tasks))
    made = taken = 0
    try:
        while True:
            pool.dispatch()
            # One task is made ready while the workers are busy, so that none of them waits for the listing.
            if not pool.waiting and made - taken < ahead * width and (task := next(coming, None)):
                pool.waiting.append(task)
                made += 1
                pool.collect(0)
            elif taken in pool.results:
                result = pool.results.pop(taken)
                if isinstance(result, Exception):
                    raise result
                taken += 1
                yield result
            elif taken == made:
                return
            else:
                pool.collect(None)
    finally:
        pool.close()
