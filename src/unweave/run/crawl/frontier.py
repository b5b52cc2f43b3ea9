"""The links that a crawl has met, in the order met. They spill to a temporary file, so memory stays flat."""

import sqlite3
from collections.abc import Iterable
from typing import Literal

import msgspec

from unweave.run.crawl.addresses import page_key

Kind = Literal["start", "sitemap", "listed", "next", "field", "other"]


class QueuedLink(msgspec.Struct, frozen=True, array_like=True):
    url: str
    kind: Kind
    depth: int = 0
    expected: bool = True
    """The page should fit a wrapper, so it is a fault if it does not."""
    previous: bytes = b""
    """For a next page, a digest of what the page before it gave."""


class Frontier:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE links (number INTEGER PRIMARY KEY, key TEXT UNIQUE, link BLOB)")
        self._database.execute("CREATE TABLE visited (key TEXT PRIMARY KEY) WITHOUT ROWID")
        self._taken = 0
        self.waiting = 0

    def add(self, links: Iterable[QueuedLink]) -> None:
        """Those that were met before are dropped."""
        rows = ((page_key(link.url), msgspec.msgpack.encode(link)) for link in links)
        self.waiting += self._database.executemany("INSERT OR IGNORE INTO links VALUES (NULL, ?, ?)", rows).rowcount

    def take(self) -> QueuedLink:
        self._taken += 1
        self.waiting -= 1
        (packed,) = self._database.execute("SELECT link FROM links WHERE number = ?", (self._taken,)).fetchone()
        return msgspec.msgpack.decode(packed, type=QueuedLink)

    def knows(self, url: str) -> bool:
        return self._database.execute("SELECT 1 FROM links WHERE key = ?", (page_key(url),)).fetchone() is not None

    def was_visited(self, url: str) -> bool:
        return self._database.execute("SELECT 1 FROM visited WHERE key = ?", (page_key(url),)).fetchone() is not None

    def visit(self, url: str) -> bool:
        """Whether this is the page's first visit. Several links may redirect to one page."""
        return self._database.execute("INSERT OR IGNORE INTO visited VALUES (?)", (page_key(url),)).rowcount == 1

    def close(self) -> None:
        self._database.close()
