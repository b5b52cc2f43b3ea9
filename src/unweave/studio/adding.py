"""Bringing pages into a project, from any source that the command line takes."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from unweave.errors import InputError
from unweave.page.page import Page
from unweave.sources.bundles import is_bundle
from unweave.sources.options import DEFAULTS, SourceOptions
from unweave.sources.pages import read_pages, saved_page
from unweave.sources.refs import Failure
from unweave.storage import is_url
from unweave.studio.library import PAGES, Library

_SUFFIX = re.compile(r"\.([sx]?html?|mht(ml)?|zip|tar|tgz|warc)(\.\w+)?$", re.IGNORECASE)
_NAMELESS_FOLDERS = (PAGES, "html")
_SHOWN_FAILURES = 3


@dataclass
class Added:
    added: int = 0
    failures: list[str] = field(default_factory=list)

    def take(self, library: Library, page: Page | Failure, site: str) -> None:
        if isinstance(page, Failure):
            self.failures.append(str(page))
        elif is_url(page.name):
            address = urlsplit(page.name)
            stem = unquote(f"{_SUFFIX.sub('', address.path)} {address.query}").strip("/ ") or "home"
            self.added += library.add(page, address.hostname or "", stem)
        else:
            self.added += library.add(page, site, _stem(page.name))

    def raise_failures(self) -> None:
        if self.failures:
            more = len(self.failures) - _SHOWN_FAILURES
            lines = [*self.failures[:_SHOWN_FAILURES], *[f"And {more} more."] * (more > 0)]
            raise InputError("\n".join(["Some pages could not be added.", *lines]))


def add_sources(
    library: Library, sources: Sequence[str], report: Callable[[str], None], options: SourceOptions = DEFAULTS
) -> None:
    outcome = Added()
    own = (library.folder.root, library.folder.root / PAGES)
    folders = [source for source in sources if os.path.isdir(source) and Path(source).resolve() not in own]
    others = [source for source in sources if not os.path.isdir(source)]
    try:
        for site, given in [*((_site(folder), [folder]) for folder in folders), ("", others)]:
            for page in read_pages(given, options):
                if not (os.path.isfile(page.name) and _is_included(library, page.name)):
                    outcome.take(library, page, site)
                report(f"Adding pages: {outcome.added:,} so far")
    finally:
        library.save_urls()
    outcome.raise_failures()


def add_upload(library: Library, path: Path, name: str) -> Added:
    """`name` is the browser's, which starts with the chosen folder. A list of paths is never followed."""
    outcome, folders = Added(), name.split("/")[:-1]
    site = next((folder for folder in reversed(folders[:2]) if folder not in _NAMELESS_FOLDERS), "")
    if is_bundle(str(path)):
        pages, site = read_pages(path), _stem(name)
    else:
        pages = iter([saved_page(str(path), DEFAULTS).load()])
    for page in pages:
        outcome.take(library, page, site)
    library.save_urls()
    outcome.failures = [failure.replace(str(path), name) for failure in outcome.failures]
    return outcome


def _is_included(library: Library, path: str) -> bool:
    return Path(os.path.relpath(os.path.realpath(path), library.folder.root)).as_posix() in library.numbers


def _site(folder: str) -> str:
    path = Path(folder).resolve()
    return (path.parent if path.name in _NAMELESS_FOLDERS else path).name


def _stem(name: str) -> str:
    return _SUFFIX.sub("", re.split(r"[/\\!]", name)[-1])
