"""A page is a value: its markup, and views of it that are made when first needed."""

from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar

from turbohtml.detect import detect

from unweave import limits
from unweave.errors import InputError
from unweave.page.dom import Document, Element, Scope, parse
from unweave.page.scanning import reopened_elements

View = TypeVar("View")


UNNAMED = "the page"


class Page:
    """One page of a site. `name` is what messages and output call it: its path or URL."""

    __slots__ = ("_root", "_tree", "_utf8", "_views", "charset", "deadline", "markup", "name", "url")

    def __init__(
        self, markup: bytes | str, url: str | None = None, charset: str | None = None, *, name: str | None = None
    ) -> None:
        self.name = name or url or UNNAMED
        if not isinstance(markup, (bytes, str)):
            raise InputError(f"A page is made from bytes or text, not {type(markup).__name__}. Read the file first.")
        if len(markup) > limits.PAGE_BYTES:
            raise InputError(
                f"{self.name} is larger than the limit of {limits.PAGE_BYTES // limits.MEGABYTE} MB for one page. "
                "Split it into several pages."
            )
        self.markup = markup
        self.url = url
        self.charset = charset
        self._utf8: bytes | None = None
        self._tree: Document | None = None
        self._root: Element | None = None
        self.deadline = 0.0
        self._views: dict[Any, Any] = {}

    def __repr__(self) -> str:
        return f"<Page {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.markup, self.url, self.charset, self.name)

    @property
    def utf8(self) -> bytes:
        """The source in UTF-8, for searching without a parse."""
        if self._utf8 is None:
            self._utf8 = _as_utf8(self.markup, self.charset)
        return self._utf8

    @property
    def source(self) -> str:
        """The source as text, with the parser's line ends, so that its offsets hold here."""
        return self.view(_source)

    @property
    def tree(self) -> Document:
        if self._tree is None:
            self._tree = self._parse(self.utf8)
        return self._tree

    def _parse(self, source: bytes) -> Document:
        if len(source) > limits.MEGABYTE and reopened_elements(source) > limits.REOPENED_ELEMENTS:
            raise InputError(
                f"{self.name} nests so many unclosed formatting tags that its tree would pass the limit of "
                f"{limits.REOPENED_ELEMENTS:,} elements. Close or remove them, or split the page."
            )
        return parse(source, encoding="utf-8", positions=False)

    def check_time(self) -> None:
        """Rules call it in their loops, so that none can keep a page for ever."""
        if self.deadline and monotonic() > self.deadline:
            raise InputError(
                f"The rules have passed their limit of {limits.PAGE_SECONDS} s on {self.name}. "
                "Simplify any that were written by hand, or split the page."
            )

    @property
    def root(self) -> Element:
        if self._root is None:
            self._root = self.tree.root
            assert self._root is not None  # the parser supplies <html> for any input
        return self._root

    @property
    def is_parsed(self) -> bool:
        return self._tree is not None

    @property
    def stated_url(self) -> str | None:
        """The address that the page gives for itself."""
        stated = self.root.select_one('link[rel="canonical"][href^="http"], meta[property="og:url"][content^="http"]')
        return (stated.attr("href") or stated.attr("content")) if stated else None

    def vouch(self, places: Sequence[Scope]) -> None:
        """Locators show each place that they pass, so that a part of a page can object if one is not complete."""

    @property
    def base_url(self) -> str:
        """What relative links are resolved against; empty if the page does not know its address."""
        return self.view(_base_url)

    def view(self, make: Callable[["Page"], View]) -> View:
        """`make(page)`, computed once for this page."""
        try:
            made: View = self._views[make]
        except KeyError:
            made = self._views[make] = make(self)
        return made

    def memo(self, owner: object) -> dict[Any, Any]:
        """A dict in which `owner` may keep results for as long as the page lives."""
        kept: dict[Any, Any] = self._views.setdefault((Page.memo, owner), {})
        return kept

    def copy(self) -> "Page":
        """The same page without its tree and views, which take many times the memory of its markup."""
        return _restore(self.markup, self.url, self.charset, self.name)


def _restore(markup: bytes | str, url: str | None, charset: str | None, name: str) -> Page:
    return Page(markup, url, charset, name=name)


def _as_utf8(markup: bytes | str, charset: str | None) -> bytes:
    if isinstance(markup, str):
        return markup.removeprefix("\ufeff").encode(errors="replace")
    found = detect(markup)
    codec = found.codec
    if charset and not found.bom:
        with suppress(LookupError):  # a browser takes an unknown label as none
            codec = f"whatwg-{parse(b'', encoding=charset).encoding}".lower()
    if codec in (None, "whatwg-utf-8", "whatwg-utf-8-sig"):
        return markup
    return markup.decode(str(codec)).encode().removeprefix(BOM_UTF8)


def _source(page: Page) -> str:
    text = page.utf8.decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _base_url(page: Page) -> str:
    return page.tree.base_url(page.url or page.stated_url or "")
