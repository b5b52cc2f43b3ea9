"""What the crawl and its downloading process tell each other."""

import pickle
from typing import IO, Any

import msgspec

from unweave.sources.options import SourceOptions

DISALLOWED = "disallowed by robots.txt"
LEAVES_SITE = "redirected off the site"


class DownloadSettings(msgspec.Struct, frozen=True):
    """The first message: how the downloading process is to behave."""

    starts: tuple[str, ...]
    options: SourceOptions
    delay: float
    robots: bool


class Download(msgspec.Struct, frozen=True):
    """A successful response, unpacked. `url` is where any redirects ended."""

    url: str
    headers: list[tuple[bytes, bytes]]
    body: bytes
    time: float

    @property
    def content_type(self) -> str:
        return next((value.decode("latin-1") for name, value in self.headers if name.lower() == b"content-type"), "")


class Miss(msgspec.Struct, frozen=True):
    """Why an address gave no page."""

    cause: str
    detail: str = ""
    transient: bool = False
    """Another try, later, may do better."""


class Halt(msgspec.Struct, frozen=True):
    """The crawl cannot go on for now."""

    reason: str


def send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """None once the other process is gone. Only our own two processes hold the pipe."""
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None
