"""Reading attributes, and the addresses in them."""

from urllib.parse import urljoin

from unweave.page.dom import Element
from unweave.values.text import tidy

IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
URL_ATTRIBUTES = frozenset({"href", "action", "poster", "data-href", "data-url", *IMAGE_SOURCES})


def attribute_of(element: Element, name: str) -> str:
    """An attribute's text. A lazily loaded image gives its real address, wherever it keeps it."""
    value = element.attr(name) or ""
    if name in IMAGE_SOURCES and (not value or value.startswith("data:")):
        sources = (element.attr(other) for other in IMAGE_SOURCES)
        value = next((source for source in sources if source and not source.startswith("data:")), "")
    return tidy(value)


def is_absolute(url: str) -> bool:
    return url.startswith(("http://", "https://"))


def resolve(url: str, base: str) -> str:
    """The address that a link leads to; empty if it leads nowhere."""
    if is_absolute(url):
        return url
    try:
        return urljoin(base, url)
    except ValueError:
        return ""
