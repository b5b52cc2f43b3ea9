"""Choosing where tasks run: here, in local processes, or on a Ray cluster."""

from collections.abc import Callable, Generator, Iterable
from typing import Any

import msgspec

from unweave.errors import InputError
from unweave.run.tasks import Crashed, Result, cores

ENGINES = ("local", "ray")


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
        return self.workers or cores()

    def map(
        self, function: Callable[[Any, Any], Result], shared: Any, tasks: Iterable[Any], ahead: int = 4
    ) -> Generator[Result | Crashed, None, None]:
        """`function(shared, task)` for each task, in order, with at most `ahead` tasks a worker begun and not taken."""
        if self.name == "ray":
            from unweave.run.cluster import map_on_ray

            return map_on_ray(function, shared, tasks, self.address, self.workers, ahead)
        if self.width == 1:
            return (function(shared, task) for task in tasks)
        from unweave.run.processes import map_in_processes

        return map_in_processes(function, shared, tasks, self.width, ahead)
