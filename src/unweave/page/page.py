"""A page is a value: its markup, and views of it that are made when first needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, Self, TypeVar

from stringzilla import contains

from unweave import limits
from unweave.errors import InputError
from unweave.page import revealing
from unweave.page.decoding import as_utf8, decode_json
from unweave.page.dom import Document, Element, parse, parse_fragment
from unweave.page.kinds import Kind, kind_of_source
from unweave.page.links import resolve
from unweave.page.payloads import unpacked_reply
from unweave.page.replies import DEEPEST_DATA, json_data, markup_of, xml_data
from unweave.page.scanning import reopened_elements

View = TypeVar("View")


UNNAMED = "the page"


class Page:
    """One page of a site. `name` is what messages and output call it: its path or URL."""

    __slots__ = (
        "_encoding",
        "_kind",
        "_root",
        "_tree",
        "_utf8",
        "_views",
        "charset",
        "deadline",
        "markup",
        "name",
        "url",
    )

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
        self._encoding = "utf-8"
        self._kind: Kind | None = None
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
            self._utf8, self._encoding = as_utf8(self.markup, self.charset)
        return self._utf8

    @property
    def encoding(self) -> str:
        """The codec that its bytes were in."""
        return self._encoding if self.utf8 else "utf-8"

    @property
    def kind(self) -> Kind:
        if self._kind is None:
            self._kind = kind_of_source(self.utf8)
        return self._kind

    @property
    def data(self) -> Any:
        """A JSON or XML page as plain data, with fractions as text; None for HTML."""
        return None if self.kind == "html" else self.view(_data)

    def as_html(self) -> "Page":
        """The page with its source taken for HTML, whatever it is."""
        page = self.copy()
        page._kind = "html"
        return page

    @property
    def source(self) -> str:
        """The source as text, with the parser's line ends, so that its offsets hold here."""
        return self.view(_source)

    @property
    def tree(self) -> Document:
        """For JSON and XML, a `<div>` for each value, with its key for a class."""
        if self._tree is None:
            self._tree = self._parse(self.utf8 if self.kind == "html" else _data_as_markup(self))
        return self._tree

    def _parse(self, source: bytes) -> Document:
        if len(source) > limits.MEGABYTE and reopened_elements(source) > limits.REOPENED_ELEMENTS:
            raise InputError(
                f"{self.name} nests so many unclosed formatting tags that its tree would pass the limit of "
                f"{limits.REOPENED_ELEMENTS:,} elements. Close or remove them, or split the page."
            )
        tree = parse(source, encoding="utf-8", positions=False, allow_declarative_shadow_roots=False)
        if any(contains(source, mark) for mark in revealing.MARKS):
            revealing.reveal(tree)
        return tree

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

    @property
    def base_url(self) -> str:
        """What relative links are resolved against; empty if the page does not know its address."""
        return self.view(base_url_of)

    def view(self, make: Callable[[Self], View]) -> View:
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


def _data(page: Page) -> Any:
    with _naming_faults(page):
        if page.kind == "xml":
            return xml_data(page.source)
        try:
            return unpacked_reply(decode_json(page.utf8))
        except ValueError:  # the slower decoder takes more, and says where the rest goes wrong
            return json_data(page.source)


def _data_as_markup(page: Page) -> bytes:
    data = page.data
    with _naming_faults(page):
        return ("<body>" + markup_of(data, lambda html: parse_fragment(html).inner_html)).encode(errors="replace")


@contextmanager
def _naming_faults(page: Page) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(
            f"{page.name} is not valid {page.kind.upper()}: {error}. Fetch it again, or mend it."
        ) from None
    except RecursionError:
        raise InputError(f"{page.name} nests deeper than the limit of {DEEPEST_DATA} levels. Flatten it.") from None


def _source(page: Page) -> str:
    text = page.utf8.decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def base_url_of(page: Page) -> str:
    if page.kind != "html":
        return page.url or ""
    own, stated = page.url or page.stated_url or "", page.root.select_one("base[href]")
    return (stated is not None and resolve(stated.attr("href") or "", own)) or own
