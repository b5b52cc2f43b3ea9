"""Choosing where tasks run: here, in local processes, or on a Ray cluster."""

import os
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

import msgspec

from unweave.errors import InputError, UnweaveError

Result = TypeVar("Result")
ENGINES = ("local", "ray")


class Crashed(msgspec.Struct):
    """In place of the result of a task whose worker died each time that it was tried."""

    task: Any


def attempt(function: Callable[[Any, Any], Any], shared: Any, task: Any) -> Any:
    """For a worker: an error that the user can mend comes back as the result, to be raised where the run began."""
    try:
        return function(shared, task)
    except (UnweaveError, OSError) as error:
        return error


class Engine(msgspec.Struct, frozen=True):
    name: str = "local"
    workers: int | None = None
    """By default, one for each core. With one local worker, tasks run in this process."""
    address: str | None = None
    """A Ray cluster's. By default RAY_ADDRESS, or else a cluster is started for the run."""

    def __post_init__(self) -> None:
        if self.name not in ENGINES:
            raise InputError(f"There is no engine {self.name!r}. Choose one of {', '.join(ENGINES)}.")
        if self.workers is not None and self.workers < 1:
            raise InputError("The number of workers must be 1 or more.")
        if self.address and self.name != "ray":
            raise InputError("An address is for a Ray cluster. Add --engine ray.")

    @property
    def width(self) -> int:
        if self.workers:
            return self.workers
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    def map(
        self, function: Callable[[Any, Any], Result], shared: Any, tasks: Iterable[Any], ahead: int = 4
    ) -> Generator[Result | Crashed, None, None]:
        """`function(shared, task)` for each task, in order, with at most `ahead` tasks a worker begun and not taken."""
        if self.name == "ray":
            from unweave.run.cluster import map_on_ray

            return map_on_ray(function, shared, tasks, self, ahead)
        if self.width == 1:
            return (function(shared, task) for task in tasks)
        from unweave.run.processes import map_in_processes

        return map_in_processes(function, shared, tasks, self.width, ahead)
