"""What the engines share: how a task's failure comes back."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from unweave.errors import UnweaveError

Result = TypeVar("Result")


class Crashed(msgspec.Struct):
    """In place of the result of a task whose worker died each time that it was tried."""

    task: Any


def attempt(function: Callable[[Any, Any], Any], shared: Any, task: Any) -> Any:
    """For a worker: an error that the user can mend comes back as the result, to be raised where the run began."""
    try:
        return function(shared, task)
    except (UnweaveError, OSError) as error:
        return error


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
