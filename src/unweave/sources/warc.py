"""The pages of a WARC file, plain or packed."""

import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, BinaryIO

from unweave import limits
from unweave.extras import require
from unweave.page.page import Page
from unweave.sources.options import SourceOptions
from unweave.sources.refs import Failure, Held, PageError, PageRef, check_size, checked_page, read_limited
from unweave.sources.saved import HEAD_BYTES, HTML_TYPES, starts_as_html
from unweave.sources.sites import check_status
from unweave.sources.unpacking import Allowance, damaged
from unweave.storage import MEMBER, is_url

if TYPE_CHECKING:
    from fastwarc.warc import WarcRecord

GZIP_START = b"\x1f\x8b\x08"
_ENCODINGS = ("chunked", "gzip", "x-gzip", "deflate", "br", "zstd")


class _Damage(OSError):
    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position


class _Encoded(Held, frozen=True):
    """A body as the server sent it. It is decoded apart from the archive, which one bad body would otherwise end."""

    encodings: tuple[str, ...] = ()

    def _read(self) -> Page:
        assert isinstance(self.markup, bytes)
        body = self.markup
        for encoding in reversed(self.encodings):
            if not starts_as_html(body[:HEAD_BYTES]):  # many writers store the decoded body under the old headers
                body = _decoded(body, encoding)
        return checked_page(body, self.name, self.url, self.charset)


def _decoded(body: bytes, encoding: str) -> bytes:
    from gzip import GzipFile

    from fastwarc import stream_io

    readers: dict[str, Any] = {
        "chunked": stream_io.ChunkedReader,
        "deflate": lambda stream: stream_io.GzipReader(stream, zlib=True),
        "br": stream_io.BrotliReader,
        "zstd": stream_io.ZstdReader,
    }
    try:
        # Python's gzip, unlike fastwarc's, objects to a body that is cut off.
        return read_limited(readers.get(encoding, lambda stream: GzipFile(fileobj=stream))(io.BytesIO(body)))
    except (OSError, EOFError, zlib.error) as error:
        raise PageError("damaged", f"Its {encoding} body does not unpack: {error}.") from None


def warc_pages(stream: BinaryIO, name: str, _: SourceOptions) -> Iterator[PageRef]:
    require("fastwarc", "warc", f"Reading {name}")
    try:
        yield from read_records(stream, name, Allowance(stream))
    except _Damage as damage:
        yield damaged(name, f"in or after the record at byte {damage.position:,}", damage.__cause__)


def read_records(stream: BinaryIO, name: str, allowance: Allowance) -> Iterator[PageRef]:
    """The pages from the stream's position on. Raises OSError at damage."""
    from fastwarc.warc import ArchiveIterator

    position = stream.tell() if stream.seekable() else 0
    try:
        for record in ArchiveIterator(stream, parse_http=False, fsspec_args=False):
            position = record.stream_pos
            allowance.spend(record.content_length)
            if ref := _page_of(record, name):
                yield ref
        _check_end(stream, position)
    except OSError as error:
        raise _Damage(position) from error


def _page_of(record: "WarcRecord", archive: str) -> PageRef | None:
    """None for a record that is no page: a request, a redirect, an image. The record is read to its end."""
    headers = record.headers
    if "Content-Length" not in headers:
        raise OSError("its header is not complete")
    url = (headers.get("WARC-Target-URI") or "").strip("<>")
    name, kind = f"{archive}{MEMBER}{url}", headers.get("WARC-Type")
    content_type, status, charset, encodings = headers.get("Content-Type"), 200, None, list[str]()
    if kind == "response" and record.is_http:
        record.parse_http(auto_decode="none", quirks_mode=True)
        http = record.http_headers
        content_type, status, charset = record.http_content_type, http.status_code or 200, record.http_charset
        stated = f"{http.get('Content-Encoding', '')},{http.get('Transfer-Encoding', '')}".lower().split(",")
        encodings = [encoding for encoding in map(str.strip, stated) if encoding in _ENCODINGS]
    elif content_type and ";" in content_type:
        from unweave.page.responses import charset_of

        charset = charset_of(content_type)
    is_page = kind in ("response", "resource") and (content_type or "text/html").lower().startswith(HTML_TYPES)
    length = record.content_length
    body = record.reader.read(length) if is_page and length <= limits.PAGE_BYTES else b""
    # fastwarc ends a record that is cut off without a word, so the length is all that shows it.
    if len(body) < length and len(body) + record.consume() < length:
        raise OSError("the record is shorter than it says")
    if not is_page or 300 <= status < 400 or url.endswith(("/robots.txt", "/favicon.ico")):
        return None
    if not content_type and not encodings and not starts_as_html(body[:HEAD_BYTES]):
        return None
    try:
        check_status(status)
        check_size(length)
    except PageError as error:
        return Failure(name, error.cause, error.detail if error.cause == "too large" else "")
    if "WARC-Truncated" in headers:
        return Failure(name, "truncated", "The crawler kept only the start of it.")
    address = url if is_url(url) else None
    return _Encoded(name, body, address, charset, tuple(encodings)) if encodings else Held(name, body, address, charset)


def _check_end(stream: BinaryIO, position: int) -> None:
    """A gzipped file that is cut off just inside a record also ends quietly, so its last part is unpacked again."""
    from gzip import GzipFile

    if not stream.seekable():
        return
    stream.seek(position)
    if stream.read(3) != GZIP_START:
        return
    stream.seek(position)
    try:
        with GzipFile(fileobj=stream) as rest, suppress(zlib.error):
            rest.seek(0, io.SEEK_END)
    except EOFError:
        raise OSError("the file ends too soon") from None
