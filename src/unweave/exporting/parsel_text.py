"""Reading and cutting values, on Parsel's tree."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, urljoin

from unweave.page.attributes import IMAGE_SOURCES, one_source
from unweave.page.text import BLOCKS, CODE
from unweave.values.text import as_paragraphs, tidy, unmasked_email
from unweave.wrapper.cut import Cut

UNSEEN = {*CODE.split(","), "noscript", "rp"}


class Run:
    """Neighbouring texts and elements taken as one. `anchor` is an element among them, or the one before them."""

    def __init__(self, nodes: list[Any], anchor: Any) -> None:
        self.nodes, self.anchor = nodes, anchor

    def elements(self) -> list[Any]:
        return [node for node in self.nodes if isinstance(getattr(node, "tag", None), str)]


def element_of(place: Any) -> Any:
    return [place.anchor, *place.elements()][-1] if isinstance(place, Run) else place.root


def is_unseen(element: Any) -> bool:
    style = element.get("style", "").lower().replace(": ", ":")
    if "shadowrootmode" in element.attrib:
        return False
    if element.tag in ("title", "desc") and next(element.iterancestors("svg"), None) is not None:
        return True
    return (
        element.tag in UNSEEN or "hidden" in element.attrib or "display:none" in style or "visibility:hidden" in style
    )


def visible(places: Iterable[Any]) -> Iterator[Any]:
    for place in places:
        element = place.root if hasattr(place, "root") else place.anchor.getparent()
        if not any(is_unseen(one) for one in (element, *element.iterancestors()) if one.tag not in ("body", "html")):
            yield place


def contents(element: Any) -> list[Any]:
    if "data-cfemail" in element.attrib:
        return [unmasked_email(element.get("data-cfemail"))]
    return [element.text or "", *(node for child in element for node in (child, child.tail or ""))]


def lines(place: Any, edits: dict[Any, str | None] | None = None, preformatted: bool = False) -> str:
    """The text as a person sees it, with a newline where a block ends. `edits` drop an element, or put text first."""
    pieces, waiting = [], (contents(place.root) if hasattr(place, "root") else place.nodes)[::-1]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node.replace("\n", "\0") if preformatted else node)
        elif isinstance(node.tag, str) and not is_unseen(node) and (joint := (edits or {}).get(node, "")) is not None:
            edge = "\0" if node.tag in BLOCKS else ""
            waiting += [edge, *contents(node)[::-1], edge, joint]
    return "\n".join(filter(None, map(tidy, "".join(pieces).split("\0"))))


def text(places: Iterable[Any], hidden: bool = False, preformatted: bool = False) -> Iterator[str]:
    return (lines(place, None, preformatted) for place in (places if hidden else visible(places)))


def attribute(places: Iterable[Any], name: str, hidden: bool = False) -> Iterator[str]:
    for place in places if hidden else visible(places):
        value, masked, code = place.attrib.get(name, "").partition("/cdn-cgi/l/email-protection#")
        yield f"mailto:{unmasked_email(code)}" if masked else tidy(value)


def sized_image(places: Iterable[Any], size: str, hidden: bool = False) -> Iterator[str]:
    for place in places if hidden else visible(places):
        yield one_source(place.attrib.get("data-srcset") or place.attrib.get("srcset", ""), size)


def image(places: Iterable[Any], name: str, hidden: bool = False) -> Iterator[str]:
    """An image's real address, wherever a lazily loaded one keeps it."""
    for place in places if hidden else visible(places):
        sources = (place.attrib.get(other, "") for other in (name, *IMAGE_SOURCES))
        yield tidy(next((source for source in sources if source and not source.startswith("data:")), ""))


def cut(texts: Iterable[str], **how: Any) -> Iterator[str]:
    return (whole[start:end] for whole in texts for start, end in Cut(**how).spans(whole))


def every(texts: Iterable[str], breaks: str = "") -> list[str]:
    values = [value.strip() for value in texts if value.strip()]
    if breaks:
        return list(map(as_paragraphs, values)) if breaks == "paragraphs" else values
    return [value.replace("\n", " ") for value in values]


def first(texts: Iterable[str], breaks: str = "") -> str | None:
    return next((value for text in texts for value in every([text], breaks)), None)


def markup(places: Iterable[Any], outer: bool = False) -> Iterator[str]:
    for place in visible(places):
        yield place.get() if outer else place.get().partition(">")[2].rpartition("<")[0]


def absolute(links: Iterable[str], response: Any, site: str = "", escaped: bool = False) -> list[str]:
    """Full addresses. `site` serves for a page that does not know its own."""
    base = getattr(response, "url", None) or response.root.base_url or ""
    if not base.startswith(("http://", "https://")):
        base = response.css(
            'link[rel="canonical"][href^="http"]::attr(href), meta[property="og:url"][content^="http"]::attr(content)'
        ).get("")
    base = joined(response.xpath("/descendant::base[@href][1]/@href").get("").strip(), base) or site
    return [joined(link, base, escaped) for link in every(links)]


def joined(link: str, base: str, escaped: bool = False) -> str:
    if link.startswith(("http://", "https://")) or not base:
        return link
    try:
        address = urljoin(base, link.replace("\\", "/"))
    except ValueError:
        return ""
    return quote(address, safe="%/:?#[]@!$&'()*+,;=|") if escaped else address
