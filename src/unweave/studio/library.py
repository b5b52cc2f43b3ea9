"""The project's pages: those under `pages/`, those beside it, and those that the examples name."""

import os
import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from threading import RLock

from unweave.errors import InputError
from unweave.numbering import numbered
from unweave.page.page import Page
from unweave.page.responses import without_login
from unweave.sampling import spread
from unweave.sources.folders import walk
from unweave.sources.locating import ADDRESSES
from unweave.sources.saved import FileRef, has_page_suffix
from unweave.studio.folder import Folder, Versioned

PAGES = "pages"
DATA_SUFFIXES = (".json", ".xml", ".rss", ".atom")
REMOVED = ".removed"
LOOSE_SITE = "pages"
_PARSED_PAGES = 48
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
        """Paths from the project's folder. A list only grows, so other threads may go through it."""
        self.numbers: dict[str, int] = {}
        self._sites: dict[str, list[str]] = {}
        self._at_address = {url: name for name, url in self.urls.items()}
        self._changing = RLock()
        self._parsed = lru_cache(_PARSED_PAGES)(lambda name, _version: self.read(name))
        self.include(self._saved())

    def _saved(self) -> list[str]:
        root = self.folder.root
        inner = walk(str(root / PAGES)) if self.folder.holds(PAGES) else ()
        paths = [
            path for path in inner if isinstance(path, str) and (has_page_suffix(path) or path.endswith(DATA_SUFFIXES))
        ]
        paths += filter(has_page_suffix, sorted(map(str, root.iterdir())))
        start = len(os.path.join(root, ""))
        return [
            path[start:].replace(os.sep, "/")
            for path in paths
            if os.path.isfile(path) and (not os.path.islink(path) or self.folder.holds(path))
        ]

    def include(self, names: Iterable[str]) -> None:
        with self._changing:
            for name in names:
                if name not in self.numbers and not _NOT_TEXT.search(name):
                    self.numbers[name] = len(self.names)
                    self.names.append(name)
                    self._sites.setdefault(site_name(name), []).append(name)

    def read(self, name: str) -> Page:
        page = FileRef(str(self._path(name))).load()
        if not isinstance(page, Page):
            raise InputError(f"{name}: {page.cause}. {page.detail}")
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

    def opened(self, names: Iterable[str]) -> Iterator[Page]:
        """`page` for those that are readable."""
        for name in names:
            with suppress(InputError):
                yield self.page(name)

    def _path(self, name: str) -> Path:
        if name not in self.numbers:
            raise InputError(f"{name} is not one of the project's pages. Add it first.")
        return self.folder.path(name)

    def sites(self) -> dict[str, list[str]]:
        """Each folder under `pages/` is a site."""
        return dict(self._sites)

    def others_like(self, names: Collection[str], count: int) -> list[str]:
        """A sample of these pages' sites. It hardly depends on which they are, so its pages stay parsed."""
        sites = self.sites()
        pool = [name for site in dict.fromkeys(map(site_name, names)) for name in sites.get(site, ())]
        sample = [name for name in spread(pool, count + 1) if name not in names]
        if 2 * len(sample) < count:
            sample = spread([name for name in pool if name not in names], count)
        return sample[:count]

    def at_address(self, url: str) -> str | None:
        name = self._at_address.get(without_login(url).partition("#")[0])
        return name if name in self.numbers else None

    def add(self, page: Page, site: str, stem: str) -> tuple[str, bool]:
        """Copy a page in, unless its address or its content is there. Gives its name, and whether it is new."""
        data = page.markup
        if page.kind == "json":
            data = page.utf8
        elif isinstance(data, str) or page.charset:  # the mark keeps what only the HTTP header said
            data = BOM_UTF8 + page.utf8.removeprefix(BOM_UTF8)
        with self._changing:
            known = (page.url and self.at_address(page.url)) or self._holding(data)
            name = known or self._free_name(
                "/".join(filter(None, (PAGES, safe_name(site), safe_name(stem) or "page"))), page.kind
            )
            if not known:
                self.folder.write(name, data, durable=False)
                self._by_content[_content_key(data)].append(name)
                self.urls.pop(name, None)
            if page.url:
                self._at_address[self.urls.setdefault(name, page.url)] = name
            self.include([name])
        return name, not known

    def _holding(self, data: bytes) -> str | None:
        alike = (name for name in self._by_content[_content_key(data)] if name in self.numbers)
        return next(alike, None)

    @cached_property
    def _by_content(self) -> dict[bytes, list[str]]:
        found = defaultdict(list)
        for name in self.names:
            with suppress(InputError, OSError):
                found[_content_key(self.folder.read(name) or b"")].append(name)
        return found

    def _free_name(self, start: str, suffix: str) -> str:
        """No file is ever overwritten, nor is the name of one that undo may bring back."""
        names = (f"{stem}.{suffix}" for stem in numbered(start, "-"))
        return next(
            name for name in names if not any(self.folder.path(at).exists() for at in (name, f"{REMOVED}/{name}"))
        )

    def remove(self, names: Collection[str]) -> None:
        """The files move to a hidden folder, from which `restore` fetches them."""
        if not names:
            return
        with self._changing:
            for name in names:
                self._move(name, f"{REMOVED}/{name}")
            self._list([name for name in self.names if name not in names])

    def restore(self, names: Collection[str]) -> None:
        if not names:
            return
        with self._changing:
            for name in (name for name in names if not self.folder.path(name).exists()):
                self._move(f"{REMOVED}/{name}", name)
            known = {*self.names, *names}
            self._list([*(name for name in self._saved() if name in known), *self.names, *sorted(names)])

    def _move(self, name: str, new_name: str) -> None:
        if (path := self.folder.path(name)).exists():
            self.folder.path(new_name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(self.folder.path(new_name))

    def _list(self, names: list[str]) -> None:
        """Other threads go on with the old lists until the new ones are whole."""
        names, sites = list(dict.fromkeys(names)), dict[str, list[str]]()
        for name in names:
            sites.setdefault(site_name(name), []).append(name)
        self.names, self.numbers, self._sites = names, {name: at for at, name in enumerate(names)}, sites

    def save_urls(self) -> None:
        with self._changing:
            if self.urls:
                self.folder.save(ADDRESSES, Addresses(Addresses.FORMAT, dict(self.urls)))


def _content_key(data: bytes) -> bytes:
    return sha256(data.removeprefix(BOM_UTF8)).digest()


def site_name(page: str) -> str:
    parts = page.split("/")
    return parts[1] if len(parts) > 2 else LOOSE_SITE


def safe_name(text: str) -> str:
    """One part of a path, valid on any system."""
    return re.sub(r"[^\w.-]+", "-", text)[-_LONGEST_STEM:].strip("-.")
