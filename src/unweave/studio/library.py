"""The project's pages: those under `pages/`, those beside it, and those that the examples name."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from threading import Lock

from unweave.errors import InputError
from unweave.page.page import Page
from unweave.sources.folders import walk
from unweave.sources.saved import FileRef, has_page_suffix
from unweave.studio.folder import FORMAT, Folder, Versioned

PAGES = "pages"
ADDRESSES = "addresses.json"
LOOSE_SITE = "pages"
_PARSED_PAGES = 24
_LONGEST_STEM = 60
_NOT_TEXT = re.compile("[\ud800-\udfff]")  # bytes of a file name that the examples could not hold


class Addresses(Versioned, frozen=True):
    urls: dict[str, str] = {}
    """Where each fetched page came from."""


class Library:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.urls = dict(folder.load(ADDRESSES, Addresses).urls)
        self.names: list[str] = []
        """Paths from the project's folder. The list only grows, so other threads may go through it."""
        self.numbers: dict[str, int] = {}
        self._adding = Lock()
        self._parsed = lru_cache(_PARSED_PAGES)(lambda name, _version: self.read(name))
        self.include(self._saved())

    def _saved(self) -> list[str]:
        root = self.folder.root
        inner = walk(str(root / PAGES)) if self.folder.holds(PAGES) else ()
        paths = [*(path for path in inner if isinstance(path, str)), *sorted(map(str, root.iterdir()))]
        start = len(os.path.join(root, ""))
        return [
            path[start:].replace(os.sep, "/")
            for path in paths
            if has_page_suffix(path) and os.path.isfile(path) and (not os.path.islink(path) or self.folder.holds(path))
        ]

    def include(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.numbers and not _NOT_TEXT.search(name):
                self.numbers[name] = len(self.names)
                self.names.append(name)

    def read(self, name: str) -> Page:
        page = FileRef(str(self._path(name))).read()
        page.name, page.url = name, self.urls.get(name, page.url)
        return page

    def readable(self, names: Iterable[str]) -> Iterator[Page]:
        """The table says what is wrong with the others."""
        for name in names:
            with suppress(InputError):
                yield self.read(name)

    def page(self, name: str) -> Page:
        """The same object while the file stays the same, so that a click pays for no parse."""
        path = self._path(name)
        return self._parsed(name, (path.exists() and path.stat().st_mtime_ns, self.urls.get(name)))

    def _path(self, name: str) -> Path:
        if name not in self.numbers:
            raise InputError(f"{name} is not one of the project's pages. Add it first.")
        return self.folder.path(name)

    def sites(self) -> dict[str, list[str]]:
        """Each folder under `pages/` is a site."""
        sites: dict[str, list[str]] = {}
        for name in self.names:
            parts = name.split("/")
            sites.setdefault(parts[1] if len(parts) > 2 else LOOSE_SITE, []).append(name)
        return sites

    def add(self, page: Page, site: str, stem: str) -> bool:
        """Copy a page into the project, unless it is there already. No file is ever overwritten."""
        data = page.markup
        if isinstance(data, str) or page.charset:  # the mark keeps what only the HTTP header said
            data = BOM_UTF8 + page.utf8.removeprefix(BOM_UTF8)
        start = "/".join(filter(None, (PAGES, safe_name(site), safe_name(stem) or "page")))
        with self._adding:
            for number in count(1):
                name = f"{start}.html" if number == 1 else f"{start}-{number}.html"
                held = self.folder.read(name)
                if held is None or held == data:
                    break
            if held is None:
                self.folder.write(name, data, durable=False)
            if page.url:
                self.urls[name] = page.url
            self.include([name])
        return held is None

    def save_urls(self) -> None:
        with self._adding:
            if self.urls:
                self.folder.save(ADDRESSES, Addresses(FORMAT, dict(self.urls)))


def safe_name(text: str) -> str:
    """One part of a path, valid on any system."""
    return re.sub(r"[^\w.-]+", "-", text)[-_LONGEST_STEM:].strip("-.")
