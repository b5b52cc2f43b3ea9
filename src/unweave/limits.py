"""The stated limits. Input past one is refused, with a message that says what to do."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from time import thread_time

from unweave.errors import InputError, UnweaveError

MEGABYTE = 1_000_000
PAGE_BYTES = 50 * MEGABYTE
WRAPPER_BYTES = 20 * MEGABYTE
REOPENED_ELEMENTS = 50_000_000
PAGE_SECONDS = 60
LEARNING_SECONDS = 600
_OBJECTS_BETWEEN_COLLECTIONS = 500_000
_SETTING = "UNWEAVE_LEARNING_SECONDS"

_learning: ContextVar[tuple[float, float] | None] = ContextVar("learning", default=None)
_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


class Cancelled(Exception):
    """No UnweaveError, so that nothing takes it for a fault of the input and goes on."""


class OutOfTime(UnweaveError):
    """No LearningError, which would only make `auto` try the next method."""


@contextmanager
def learning_clock() -> Iterator[None]:
    """Inside, `check_learning_time` raises once the processor time for learning is used up."""
    try:
        seconds = float(os.environ.get(_SETTING, LEARNING_SECONDS))
    except ValueError:
        raise InputError(f"{_SETTING} must be a number of seconds, not {os.environ[_SETTING]!r}.") from None
    token = _learning.set(_learning.get() or (thread_time() + seconds, seconds))
    try:
        with _seldom_collecting():
            yield
    finally:
        _learning.reset(token)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Learning keeps most of what it makes, and searching that for garbage grows faster than the job."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def cancelled_by(event: Event) -> Iterator[None]:
    """Inside, `check_learning_time` raises Cancelled once another thread has set the event."""
    token = _cancelled.set(event)
    try:
        yield
    finally:
        _cancelled.reset(token)


def check_learning_time() -> None:
    if (event := _cancelled.get()) and event.is_set():
        raise Cancelled
    if (clock := _learning.get()) and thread_time() > clock[0]:
        raise OutOfTime(
            f"Learning has passed its limit of {clock[1]:g} s. Give fewer or smaller example pages (three rows teach a "
            "table).",
            f"Or allow more time with {_SETTING}.",
        )
