"""Bringing pages into a project, with what makes them look like their site."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit
from zipfile import BadZipFile, ZipFile

from unweave.errors import InputError
from unweave.page.links import is_absolute
from unweave.page.page import Page
from unweave.page.responses import without_login
from unweave.sources.addresses import Address, fetched
from unweave.sources.bundles import is_bundle
from unweave.sources.folders import is_asset, walk
from unweave.sources.kinds import is_page
from unweave.sources.lists import LIST_SUFFIXES, read_list
from unweave.sources.options import SourceOptions
from unweave.sources.pages import list_pages
from unweave.sources.refs import Failure, PageError
from unweave.sources.saved import HEAD_BYTES
from unweave.sources.sites import site_of
from unweave.storage import MEMBER, is_url, suffix_of
from unweave.studio.assets import Assets
from unweave.studio.jobs import Job, as_finished
from unweave.studio.library import PAGES, Library, safe_name
from unweave.studio.saved_parts import keep_saved_parts, keep_zipped_parts
from unweave.studio.web import IMPATIENT, Visit
from unweave.studio.wording import in_words

_SUFFIX = re.compile(r"\.([sx]?html?|mht(ml)?|zip|tar|tgz|warc|json|xml|rss|atom)(\.\w+)?$", re.IGNORECASE)
_SEPARATOR = re.compile(rf"[/\\{MEMBER}]")
_NAMELESS_FOLDERS = (PAGES, "html")


@dataclass
class Added:
    pages: list[str] = field(default_factory=list)
    """Their names in the project, whether they are new or not."""
    added: int = 0
    failures: dict[str, str] = field(default_factory=dict)
    """What is wrong with each file or address."""
    listed: list[str] = field(default_factory=list)
    """The addresses that a file listed. The user decides whether they are fetched."""

    def fail(self, failure: Failure) -> None:
        self.failures[failure.name] = in_words(failure)


class Intake:
    def __init__(self, library: Library) -> None:
        self.library, self.assets = library, Assets(library.folder)
        self.failures: dict[str, str] = {}
        """Of all that could not be added since the studio started, until it is dismissed or tried again."""
        self._given_sites: set[str] = set()
        self._batches: dict[str, TemporaryDirectory[str]] = {}

    def add_sources(self, sources: Sequence[str], job: Job, options: SourceOptions) -> Added:
        """Any that the command line takes."""
        own = (self.library.folder.root, self.library.folder.root / PAGES)
        outcome = Added()
        for source in (source for source in sources if not is_url(source)):
            if Path(source).resolve() not in own and not is_asset(source):  # as when a shell expands saved/*
                self._add_refs(source, _site(source), outcome, job, options)
        self._add_refs([source for source in sources if is_url(source)], "", outcome, job, options)
        self.failures |= outcome.failures
        return outcome

    def add_addresses(self, addresses: Sequence[str], job: Job) -> Added:
        outcome = Added()
        for address in addresses:
            self.failures.pop(address, None)
            if not is_absolute(address):
                outcome.failures[address] = "This is not a web address. Start it with https://."
        self._add_refs([address for address in addresses if is_absolute(address)], "", outcome, job, IMPATIENT)
        self.failures |= outcome.failures
        return outcome

    def was_given(self, address: str) -> bool:
        """Whether the user has given an address of its site since the start. A file may claim any for a page."""
        return site_of(address) in self._given_sites

    def stage(self, batch: str, name: str) -> Path:
        """Where an uploaded file waits for the rest of its batch. `name` is the browser's, with the chosen folder."""
        if batch not in self._batches:
            self._batches[batch] = TemporaryDirectory(prefix=".upload-", dir=self.library.folder.root)
        parts = [part.strip(". ") for part in re.split(r"[/\\]", re.sub(r'[\0-\x1f:*?"<>|#]', "-", name))]
        path = Path(self._batches[batch].name, *(list(filter(None, parts)) or ["upload"]))
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def discard(self, batch: str) -> None:
        if staged := self._batches.pop(batch, None):
            staged.cleanup()

    def add_batch(self, batch: str, job: Job) -> Added:
        """A list of paths among its files is never followed."""
        if batch not in self._batches:
            raise InputError("No file has arrived. Choose the files again.")
        root, outcome = os.path.join(self._batches[batch].name, ""), Added()
        try:
            tops = (path.removeprefix(root).split(os.sep)[0] for path in walk(root) if isinstance(path, str))
            for path in (root + top for top in dict.fromkeys(tops)):
                if os.path.isdir(path) or is_bundle(path) or _is_page(path):
                    self._add_refs(path, _site(path), outcome, job, IMPATIENT)
                elif listed := _listed_addresses(path):
                    outcome.listed += listed
                else:
                    outcome.failures[path] = "This is no page, archive or list of addresses."
        finally:
            self.discard(batch)
        outcome.failures = {name.removeprefix(root): why.replace(root, "") for name, why in outcome.failures.items()}
        self.failures |= outcome.failures
        return outcome

    def add_looks(self, page: Page, job: Job) -> int:
        """Fetch what a saved page needs. Gives how many files that was."""
        job.report("Fetching styles and images")
        with Visit(page.base_url, trusted=self.was_given(page.base_url)) as visit:
            return self.assets.keep(page, page.base_url, visit.file, job)

    def take(self, page: Page, outcome: Added, site: str = "") -> str:
        """Gives its name in the project."""
        if is_url(page.name):
            address = urlsplit(page.name)
            site = address.hostname or ""
            stem = unquote(f"{_SUFFIX.sub('', address.path)} {address.query}").strip("/ ") or "home"
        else:
            stem = _stem(page.name)
        name, is_new = self.library.add(page, site, stem)
        outcome.pages.append(name)
        outcome.added += is_new
        return name

    def _add_refs(self, given: str | list[str], site: str, outcome: Added, job: Job, options: SourceOptions) -> None:
        job.report("Looking for pages")
        is_stream = isinstance(given, str) and not os.path.isdir(given) and not os.path.isfile(given)
        names = [] if is_stream else [ref.name for ref in list_pages(given, options)]
        sites, addresses = _sites_of(names, str(given), site), list[Address]()
        with ExitStack() as stack:
            stack.callback(self.library.save_urls)
            archive = _opened_zip(given, stack)
            refs = list_pages(given, options)
            for number, ref in enumerate(fetched(refs) if options.render else refs):
                job.report(f"Adding pages: {outcome.added:,} so far", number / max(len(names), number + 1))
                if isinstance(ref, Address):
                    addresses.append(ref)
                elif isinstance(page := ref.load(), Failure):
                    outcome.fail(page)
                else:
                    self._keep_parts(page, self.take(page, outcome, sites.get(ref.name, site)), archive, job)
            self._fetch(addresses, outcome, job, options)

    def _keep_parts(self, page: Page, name: str, archive: ZipFile | None, job: Job) -> None:
        if archive:
            keep_zipped_parts(
                self.assets, page, name, archive, page.name.removeprefix(f"{archive.filename}{MEMBER}"), job
            )
        elif os.path.isfile(page.name):
            keep_saved_parts(self.assets, page, name, page.name, job)

    def _fetch(self, addresses: list[Address], outcome: Added, job: Job, options: SourceOptions) -> None:
        with ExitStack() as stack:
            firsts = {site_of(address.url): address.url for address in reversed(addresses)}
            self._given_sites.update(firsts)
            visits = {site: stack.enter_context(Visit(url, options)) for site, url in firsts.items()}
            urls = list(dict.fromkeys(address.url for address in addresses))
            results = as_finished(
                lambda url: self.fetch(url, visits[site_of(url)], job), urls, options.connections, job
            )
            job.report("Fetching pages")
            for number, page in enumerate(stack.enter_context(closing(results)), 1):
                if isinstance(page, Failure):
                    outcome.fail(page)
                else:
                    self.take(page, outcome)
                    self.library.save_urls()
                job.report(f"Fetched {number:,} of {len(urls):,}", number / len(urls))

    def fetch(self, url: str, visit: Visit, job: Job, wanted: Callable[[Page], bool] | None = None) -> Page | Failure:
        """The page with its looks kept. One that the project has is not fetched again, though its missing looks are."""
        try:
            known = self.library.at_address(url)
            page = self.library.read(known) if known else visit.page(url)
        except PageError as error:
            return Failure(without_login(url), error.cause, error.detail)
        except InputError as error:
            return Failure(without_login(url), "unreadable", error.plain)
        if wanted and not wanted(page):
            return Failure(page.name, "of another kind")
        with suppress(InputError):  # the page itself says why it cannot be shown
            self.assets.keep(page, page.base_url, visit.file, job)
        return page.copy()


def _opened_zip(given: str | list[str], stack: ExitStack) -> ZipFile | None:
    with suppress(BadZipFile, OSError):
        if isinstance(given, str) and given.lower().endswith(".zip"):
            return stack.enter_context(ZipFile(given))
    return None


def _is_page(path: str) -> bool:
    with open(path, "rb") as stream:
        return is_page(path, stream.read(HEAD_BYTES), SourceOptions(kinds=("json", "xml")))


def _listed_addresses(path: str) -> list[str]:
    with suppress(InputError):
        return list(filter(is_absolute, map(str.strip, read_list(path)))) if suffix_of(path) in LIST_SUFFIXES else []
    return []


def _sites_of(names: Iterable[str], source: str, site: str) -> dict[str, str]:
    """The folders at which a source's pages part are its sites, unless they hold a single page each."""
    inner = {name: name.removeprefix(source) for name in names if name.startswith(source) and not is_url(name)}
    folders = {name: list(filter(safe_name, _SEPARATOR.split(rest)[:-1])) for name, rest in inner.items()}
    shared = [same[0] for same in takewhile(lambda level: len(set(level)) == 1, zip(*folders.values()))]
    site = next((folder for folder in reversed(shared) if folder not in _NAMELESS_FOLDERS), site)
    own = {name: next(iter(parts[len(shared) :]), "") for name, parts in folders.items()}
    sizes = Counter(own.values())
    is_nameless = len(sizes) > 2 and max(sizes.values()) == 1
    return {
        name: site if is_nameless or folder in ("", *_NAMELESS_FOLDERS) else _stem(folder)
        for name, folder in own.items()
    }


def _site(source: str) -> str:
    """A folder or an archive names a site, and a single page none."""
    if not os.path.isdir(source):
        return _stem(source) if is_bundle(source) else ""
    path = Path(source).resolve()
    name = (path.parent if path.name in _NAMELESS_FOLDERS else path).name
    return "" if name.startswith(".") else name


def _stem(name: str) -> str:
    return _SUFFIX.sub("", _SEPARATOR.split(name)[-1])
