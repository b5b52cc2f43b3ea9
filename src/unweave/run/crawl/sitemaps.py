"""Sitemaps in their usual forms: XML, an index of others, a list of addresses, any of them gzipped, and robots.txt."""

import gzip
import io
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable
from urllib.parse import urlsplit

from lxml import etree  # type: ignore[import-untyped]
from protego import Protego

from unweave.page.attributes import resolve
from unweave.run.crawl.addresses import crawlable
from unweave.sources.refs import PageError

SITEMAP_BYTES = 52_428_800  # the protocol's own limit
_GZIP = b"\x1f\x8b"
_XML_ROOT = re.compile(rb"<(?:\w{1,20}:)?(?:urlset|sitemapindex)[\s>/]")


def read_sitemap(url: str, body: bytes) -> tuple[list[str], list[str]] | None:
    """The pages and the further sitemaps that it lists; None if it is no sitemap."""
    if urlsplit(url).path == "/robots.txt":
        return [], _addresses(Protego.parse(body.decode(errors="replace")).sitemaps, url)
    body = (_unzipped(body) if body.startswith(_GZIP) else body).removeprefix(BOM_UTF8).lstrip()
    if body.startswith((b"http://", b"https://")):
        return _addresses(body.decode(errors="replace").splitlines(), url), []
    if not _XML_ROOT.search(body, 0, 2000):
        return None
    root = etree.fromstring(body, etree.XMLParser(recover=True, resolve_entities=False, no_network=True))
    if root is None:
        return None
    pages, sitemaps = (
        _addresses((loc.text or "" for loc in root.iterfind(f"{{*}}{entry}/{{*}}loc")), url)
        for entry in ("url", "sitemap")
    )
    return pages, sitemaps


def _addresses(listed: Iterable[str], base: str) -> list[str]:
    return list(filter(None, (crawlable(resolve(text.strip(), base)) for text in listed if text.strip())))


def _unzipped(body: bytes) -> bytes:
    try:
        unzipped = gzip.GzipFile(fileobj=io.BytesIO(body)).read(SITEMAP_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise PageError("damaged", f"It does not unpack: {error}.") from None
    if len(unzipped) > SITEMAP_BYTES:
        raise PageError("too large", "The limit for a sitemap is 50 MiB, unpacked.")
    return unzipped
