"""Running tasks on a Ray cluster: the user's own, or one that is started for the run and talks to no one."""

import os
import signal
import socket
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from threading import current_thread, main_thread
from typing import Any
from unittest.mock import patch

from unweave.errors import InputError, UnweaveError
from unweave.extras import require
from unweave.run.tasks import Crashed, Result, attempt, cores

RETRIES = 3
PRIVATE_NODE: dict[str, Any] = {
    "include_dashboard": False,
    "num_gpus": 0,
    "resources": {"TPU": 0},  # or, on finding one, Ray asks the cloud's metadata service about it
    "object_store_memory": 200_000_000,
}
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_CONNECT_WITHIN = 10


@contextmanager
def kept_private() -> Iterator[None]:
    """Ray nodes that start in this block listen on loopback only, and report nothing."""
    # Ray's name for the second setting is historical: off, it keeps to loopback on any system.
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        patch.dict(os.environ, settings),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and reporting off, this server asks three clouds' metadata services where it is.
        # No setting stops that, and tasks do not need it.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextmanager
def _connection(address: str | None, cpus: int) -> Iterator[None]:
    import ray

    address = address or os.environ.get("RAY_ADDRESS") or "local"
    settings: dict[str, Any] = {"logging_level": "ERROR", "log_to_driver": False}
    with ExitStack() as stack:
        if address == "local":
            settings |= PRIVATE_NODE | {"num_cpus": cpus}
            # A token for this run alone keeps other users out, and saves Ray from leaving one in the home folder.
            stack.enter_context(patch.dict(os.environ, RAY_AUTH_TOKEN=os.urandom(32).hex()))
        if address == "local" or address.startswith(_LOOPBACK):
            stack.enter_context(kept_private())
        stack.enter_context(patch("ray._private.worker.print_to_stdstream", _tell))
        stack.callback(ray.shutdown)  # it ends only what this call to init started
        try:
            _knock(address)
            with _signals_kept(postponed=address == "local"):
                ray.init(address, **settings)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"The Ray cluster at {address} cannot be used: {error}. Check --address.") from None
        yield


@contextmanager
def _signals_kept(postponed: bool) -> Iterator[None]:
    """Ray would answer SIGTERM with a native stack trace, and a node that is stopped half started leaves processes."""
    if current_thread() is not main_thread():
        yield
        return
    handlers = {stop: signal.getsignal(stop) or signal.SIG_DFL for stop in (signal.SIGINT, signal.SIGTERM)}
    received: list[int] = []

    def note(number: int, _frame: object) -> None:
        if received:  # asked twice
            raise KeyboardInterrupt
        received.append(number)

    for stop in handlers if postponed else ():
        signal.signal(stop, note)
    try:
        with patch("ray._private.utils.set_sigterm_handler"):
            yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in received:
            signal.raise_signal(number)


def _tell(notice: dict[str, Any], ignore_prefix: bool) -> None:
    """Ray would print its notice of a dead worker on standard output, among the records."""
    for line in notice["lines"]:
        print(f"Ray: {line.partition('. ')[0]}.", file=sys.stderr)


def _knock(address: str) -> None:
    """Ray would go on trying a dead address for minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if host:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_WITHIN).close()


def _call(function: Callable[[Any, Any], Any], shared: Any, task: Any, folder: str) -> Any:
    with suppress(OSError):  # on a node that does not share it, only fsspec paths and URLs can work
        os.chdir(folder)
    return attempt(function, shared, task)


def map_on_ray(
    function: Callable[[Any, Any], Result],
    shared: Any,
    tasks: Iterable[Any],
    address: str | None,
    workers: int | None,
    ahead: int,
) -> Generator[Result | Crashed, None, None]:
    require("ray", "ray", "--engine ray")
    import ray

    is_borrowed = ray.is_initialized()
    with nullcontext() if is_borrowed else _connection(address, workers or cores()):
        call, stored = ray.remote(max_retries=RETRIES)(_call), ray.put(shared)
        begun: deque[tuple[Any, Any]] = deque()
        try:
            for number, task in enumerate(tasks):
                if number % 64 == 0:  # a cluster may grow
                    most = workers or ahead * max(1, int(ray.cluster_resources().get("CPU", 1)))
                begun.append((task, call.remote(function, stored, task, os.getcwd())))
                while len(begun) >= most:
                    yield _result(*begun[0])
                    begun.popleft()
            while begun:
                yield _result(*begun[0])
                begun.popleft()
        finally:
            for _, future in begun if is_borrowed else ():  # closing our own connection ends its tasks
                ray.cancel(future)


def _result(task: Any, future: Any) -> Any:
    import ray
    from ray import exceptions

    try:
        result = ray.get(future)
    except (exceptions.WorkerCrashedError, exceptions.OutOfMemoryError, exceptions.NodeDiedError):
        return Crashed(task)
    except exceptions.RayError as error:
        reason = str(error).strip().splitlines()[-1]
        raise UnweaveError(f"Ray failed: {reason}. Every node needs this version of unweave.") from error
    if isinstance(result, Exception):
        raise result
    return result
