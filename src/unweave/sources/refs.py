"""References to pages, which are cheap to list and to send to a worker, and why one could not be read."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import msgspec

from unweave import limits
from unweave.errors import InputError
from unweave.page.page import Page
from unweave.printable import printable
from unweave.sampling import sampled

_PIECE = 1 << 18

STANDARD_INPUT = "-"
_NO_PAGE = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\x1f\x8b", b"WARC/1.")
_FAILURES_KEPT = 1000


class PageError(InputError):
    """One page cannot be read. `cause` is a few words by which such pages are counted."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(f"{cause}. {detail}".rstrip())
        self.cause, self.detail = cause, detail


class PageRef(msgspec.Struct, frozen=True):
    """A page that has been found but not read."""

    name: str

    def load(self) -> "Page | Failure":
        """The page, or why it cannot be had."""
        try:
            return self._read()
        except PageError as error:
            return Failure(self.name, error.cause, error.detail)
        except OSError as error:
            return unreadable(self.name, error)

    def read(self) -> Page:
        """The page. Raises InputError if it cannot be had."""
        page = self.load()
        if isinstance(page, Failure):
            raise InputError(str(page))
        return page

    def _read(self) -> Page:
        raise NotImplementedError


class Failure(PageRef, frozen=True):
    """A page that gave no record. It stands in the page's place, so that one bad page never stops a run."""

    cause: str
    detail: str = ""

    def __str__(self) -> str:
        return printable(f"{self.name}: {self.cause}. {self.detail}".rstrip())

    def record(self) -> dict[str, str]:
        return {"_page": spelled(self.name), "cause": self.cause, "detail": spelled(self.detail)}

    def load(self) -> "Failure":
        return self


class Held(PageRef, frozen=True):
    """A page from a stream, which cannot be gone back to, and so is kept in memory."""

    markup: bytes | str
    url: str | None = None
    charset: str | None = None

    def _read(self) -> Page:
        return checked_page(self.markup, self.name, self.url, self.charset)


def held(page: Page | Failure) -> Held | Failure:
    return page if isinstance(page, Failure) else Held(page.name, page.markup, page.url, page.charset)


def spelled(name: str) -> str:
    """A file's name may hold bytes that are not text, which no output format takes."""
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()


def unreadable(name: str, error: OSError) -> Failure:
    if isinstance(error, FileNotFoundError):
        return Failure(name, "not found", "Check the path; a web address starts with https://.")
    return Failure(name, "unreadable", f"{error.strerror or error}.")


def checked_page(markup: bytes | str, name: str, url: str | None = None, charset: str | None = None) -> Page:
    check_size(len(markup))
    if not markup or markup.isspace():
        raise PageError("empty", "Save or fetch it again.")
    if isinstance(markup, bytes) and markup.startswith(_NO_PAGE):
        raise PageError("not HTML", "It is a document, an image or an archive. To read an archive, save it as a file.")
    return Page(markup, url, charset, name=name)


def check_size(size: int) -> None:
    if size > limits.PAGE_BYTES:
        limit = limits.PAGE_BYTES // limits.MEGABYTE
        raise PageError("too large", f"The limit for one page is {limit} MB, unpacked. Split it into several pages.")


def check_type(content_type: str | None) -> None:
    """Servers label pages carelessly, so only what is plainly something else is refused."""
    kind = (content_type or "").partition(";")[0].strip().lower()
    if kind.startswith(("image/", "audio/", "video/", "font/")) or kind.endswith(("/pdf", "/zip", "/css")):
        raise PageError("not HTML", f"It is {kind}.")


def read_limited(stream: BinaryIO) -> bytes:
    """All of a stream that may unpack to any size, given up as soon as it passes the limit for a page."""
    pieces, size = [], 0
    while piece := stream.read(_PIECE):
        pieces.append(piece)
        check_size(size := size + len(piece))
    return b"".join(pieces)


def sample_refs(refs: Iterable[PageRef], count: int) -> list[PageRef]:
    """A sample in input order, after any failures that the listing itself met."""
    failures: list[PageRef] = []

    def listed() -> Iterator[PageRef]:
        for ref in refs:
            if not isinstance(ref, Failure):
                yield ref
            elif len(failures) < _FAILURES_KEPT:
                failures.append(ref)

    chosen = sampled(listed(), count)
    return failures + chosen
