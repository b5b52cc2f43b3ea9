"""From what a user names to pages. Listing is apart from reading, so that a page is read only where it is needed."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from unweave.errors import InputError
from unweave.page.page import Page
from unweave.page.responses import as_page, without_login
from unweave.sources import folders
from unweave.sources.addresses import Address, fetched
from unweave.sources.bundles import Bundle, is_bundle, unbundled
from unweave.sources.lists import LIST_SUFFIXES, locate, read_list
from unweave.sources.members import find_members, split_member
from unweave.sources.options import DEFAULTS, SourceOptions
from unweave.sources.refs import STANDARD_INPUT, Failure, Held, PageRef, held, unreadable
from unweave.sources.saved import HEAD_BYTES, HTML_SUFFIXES, MHTML_SUFFIXES, FileRef, has_page_suffix, starts_as_html
from unweave.storage import is_local, is_url, open_binary, suffix_of


def read_pages(sources: Any, options: SourceOptions = DEFAULTS) -> Iterator[Page | Failure]:
    """Each page in order, or in its place why it could not be read.

    `sources` is one or many of: a file, folder, glob, archive, URL, fsspec path, "-", Page, markup or HTTP response.
    """
    return (ref.load() for ref in fetched(list_pages(sources, options)))


def list_pages(sources: Any, options: SourceOptions = DEFAULTS) -> Iterator[PageRef]:
    """A reference to each page, with its `name`, to `read()` on demand. Files and URLs are not read here."""
    return unbundled(list_inputs(sources, options), options)


def saved_page(path: str, options: SourceOptions) -> PageRef:
    if options.render and is_local(path) and path.lower().endswith(HTML_SUFFIXES):
        return Address(path, path, options)
    return FileRef(path)


def knows_address(ref: PageRef, options: SourceOptions) -> bool:
    """Whether the page, or the first pages of a bundle, come with the address at which they were found."""
    if isinstance(ref, Bundle):
        is_pipe = is_local(ref.name) and not os.path.isfile(ref.name)
        return is_pipe or any(knows_address(inner, options) for inner in islice(ref.refs(options), 20))
    if isinstance(ref, Held):
        return ref.url is not None
    return is_url(ref.name) or suffix_of(ref.name) in MHTML_SUFFIXES


def list_inputs(sources: Any, options: SourceOptions = DEFAULTS) -> Iterator[PageRef]:
    """Like `list_pages`, but each archive is left whole, as a Bundle."""
    if (
        isinstance(sources, (str, bytes, Mapping, io.IOBase))
        or not isinstance(sources, Iterable)
        or hasattr(sources, "url")
    ):
        sources = [sources]
    given = {source for source in sources if type(source) is str} if isinstance(sources, (list, tuple)) else set()
    lister = _Lister(options)
    for number, source in enumerate(sources, 1):
        if isinstance(source, os.PathLike):
            yield from lister.named(os.fspath(source))
        elif isinstance(source, io.IOBase):
            yield from lister.opened(source, number)
        elif not isinstance(source, str) or _is_markup(source):
            yield _given(source, number)
        elif not folders.is_asset(source, given.__contains__):  # as when a shell expands saved/*
            yield from lister.named(source)


def _is_markup(text: str) -> bool:
    return "<" in text and ">" in text and not is_url(text) and not os.path.exists(text)


def _given(source: Any, number: int) -> PageRef:
    if isinstance(source, PageRef):
        return source
    if isinstance(source, (str, bytes)):
        return Held(f"page {number}", source)
    try:
        page = as_page(source)
    except InputError as error:
        if not hasattr(source, "url"):
            raise
        return Failure(without_login(str(source.url)), "bad response", str(error))
    return held(page)


class _Lister:
    def __init__(self, options: SourceOptions) -> None:
        self.options = options
        self.first_url = ""

    def named(self, name: str) -> Iterator[PageRef]:
        if is_url(name):
            yield self._url(name)
        elif name == STANDARD_INPUT:
            from unweave.sources.piped import standard_input

            yield from standard_input(self.options, self._listed)
        else:
            try:
                yield from self._path(name)
            except OSError as error:
                yield unreadable(name, error)

    def opened(self, file: Any, number: int) -> Iterator[PageRef]:
        """An open file stands for its path, which tells what it holds. One in memory is a page."""
        name = getattr(file, "name", None)
        if isinstance(name, str) and os.path.isfile(name):
            yield from self.named(name)
        else:
            yield _given(file.read(), number)

    def _url(self, url: str) -> PageRef:
        options = self.options
        try:
            name = without_login(url)
        except ValueError as error:
            return Failure(url, "bad address", f"{error}.")
        if (options.headers or options.cookies) and not options.sites:
            from unweave.sources.sites import is_meant_for, site_of

            self.first_url = self.first_url or url
            if not is_meant_for(url, [self.first_url]):
                advice = f"The headers and cookies are for {site_of(self.first_url)}. Name their sites with --site."
                return Failure(name, "another site", advice)
        return Address(name, url, options)

    def _path(self, path: str) -> Iterator[PageRef]:
        files: Iterable[str | Failure] | None = None
        if not is_local(path):
            files = folders.list_remote(path)
        elif os.path.isdir(path):
            files = folders.walk(path)
        elif not os.path.exists(path):
            if split_member(path):
                yield find_members([path], self.options)[path]
                return
            files = folders.expand(path) if folders.has_wildcards(path) else None
        if files is None:
            yield from self._file(path)
        elif (first := next(found := filter(None, map(self._found, files)), None)) is None:
            yield Failure(path, "no pages", "No HTML file or archive is there. A web address starts with https://.")
        else:
            yield from chain([first], found)

    def _file(self, path: str) -> Iterator[PageRef]:
        if is_bundle(path):
            yield Bundle(path)
        elif suffix_of(path) in LIST_SUFFIXES and not _starts_as_html(path):
            yield from self._list_file(path)
        else:
            yield saved_page(path, self.options)

    def _found(self, path: str | Failure) -> PageRef | None:
        if isinstance(path, Failure):
            return path
        if has_page_suffix(path):
            return saved_page(path, self.options)
        if is_bundle(path):
            return Bundle(path, asked_for=False)
        return saved_page(path, self.options) if _starts_as_html(path) else None

    def _list_file(self, path: str) -> Iterator[PageRef]:
        try:
            names = [locate(name, path) for name in _names(read_list(path))]
        except InputError as error:
            yield Failure(path, "no pages", str(error))
            return
        if not names:
            yield Failure(path, "no pages", "It lists no URL or path.")
        members = find_members(names, self.options)
        yield from (members.get(name) or self._one(name) for name in names)

    def _listed(self, lines: Iterable[str]) -> Iterator[PageRef]:
        return map(self._one, _names(lines))

    def _one(self, name: str) -> PageRef:
        if is_url(name):
            return self._url(name)
        return Bundle(name) if is_bundle(name) else saved_page(name, self.options)


def _names(lines: Iterable[str]) -> Iterator[str]:
    return (line for line in map(str.strip, lines) if line and not line.startswith("#"))


def _starts_as_html(path: str) -> bool:
    try:
        with open_binary(path) as stream:
            return starts_as_html(stream.read(HEAD_BYTES))
    except OSError:
        return False
