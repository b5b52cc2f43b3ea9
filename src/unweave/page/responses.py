"""Taking a page in whatever form the caller has it. The HTTP libraries are told by their attributes, not imported."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urlsplit

from unweave import limits
from unweave.errors import InputError
from unweave.page.page import Page

_ADDRESS = re.compile(r"https?://\S+|\S+\.html?")


def as_page(page: Any) -> Page:
    """A Page as it is; markup, a file's Path, or a response of Scrapy, httpx or requests, as a Page.

    Raises InputError for a response whose status is not one of success, since its body is not the page asked for.
    """
    if isinstance(page, Page):
        return page
    if isinstance(page, bytes):
        return Page(page)
    if isinstance(page, os.PathLike):
        with open(page, "rb") as file:
            return Page(file.read(limits.PAGE_BYTES + 1), name=os.fsdecode(page))
    if isinstance(page, str) and "<" not in page and (_ADDRESS.fullmatch(page) or os.path.isfile(page)):
        raise InputError(
            f"{page!r} names a page, and is not its markup. Pass pathlib.Path({page!r}) or an HTTP response; "
            "unweave.extract(wrapper, sources) reads paths and URLs."
        )
    if hasattr(page, "status_code"):
        return _from_client(page)
    if hasattr(page, "status") and isinstance(getattr(page, "body", None), bytes):
        return _from_scrapy(page)
    return Page(page)


def each_page(pages: Iterable[Any]) -> Iterator[Page]:
    """`as_page` for each. A single page counts as one, and not as its characters."""
    single = isinstance(pages, (str, bytes, Page, os.PathLike)) or hasattr(pages, "headers")
    if isinstance(pages, (str, os.PathLike)) and os.path.isdir(pages):
        raise InputError(
            f"{os.fsdecode(pages)} is a folder. Pass its pages, as in pathlib.Path(folder).glob('*.html')."
        )
    return map(as_page, [pages] if single else pages)


def charset_of(content_type: str | bytes | None) -> str | None:
    """The charset that a Content-Type header states."""
    from email.message import Message

    message = Message()
    message["Content-Type"] = content_type.decode("latin-1") if isinstance(content_type, bytes) else content_type or ""
    return message.get_content_charset() or None


def without_login(url: str) -> str:
    """The address without a user name and password, which must not reach a wrapper or a record."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl() if "@" in parts.netloc else url


def _from_client(response: Any) -> Page:
    try:
        url = without_login(str(response.url or "")) or None
    except RuntimeError:  # an httpx response that was made by hand has no request, and so no address
        url = None
    _check_status(response.status_code, url)
    try:
        body = response.content
    except RuntimeError:
        raise InputError(
            f"The body of {url or 'the response'} is a stream that is unread or used up. Read the response first."
        ) from None
    # Not `response.encoding`: requests says Latin-1 and httpx UTF-8 where the server said nothing and the page did.
    return Page(body or b"", url, charset_of(response.headers.get("Content-Type")))


def _from_scrapy(response: Any) -> Page:
    url = without_login(str(response.url))
    _check_status(response.status, url)
    if getattr(response, "_encoding", None):  # made from text, as by a browser plug-in, so the header may not hold
        return Page(response.text, url)
    return Page(response.body, url, charset_of(response.headers.get("Content-Type")))


def _check_status(status: int | None, url: str | None) -> None:
    if status is None or 200 <= status < 300:
        return
    remedy = "Let the client follow redirects." if 300 <= status < 400 else "Skip it, or fetch it again."
    raise InputError(f"{url or 'The server'} answered with HTTP status {status}, so this is not the page. {remedy}")
