"""A page as inert data, from which the front end builds its picture node by node.

A stranger's markup never reaches the browser's parser, and each node keeps the rank that it has in the learner's tree.
"""

import re
from typing import Any

from unweave.page.attributes import attribute_of, is_absolute, resolve
from unweave.page.dom import Element, Node, Text
from unweave.page.outline import document_order
from unweave.page.page import Page

_LEFT_OUT = frozenset(
    {
        *("animate", "animatemotion", "animatetransform", "applet", "audio", "base", "discard", "embed", "fencedframe"),
        *("frame", "iframe", "meta", "noembed", "noframes", "noscript", "object", "portal", "script", "set", "source"),
        *("template", "title", "track", "video"),
    }
)
_KEPT = frozenset(
    {
        *("align", "alt", "bgcolor", "border", "cellpadding", "cellspacing", "checked", "class", "clear", "color"),
        *("cols", "colspan", "dir", "face", "height", "hidden", "id", "lang", "media", "noshade", "nowrap", "open"),
        *("placeholder", "role", "rows", "rowspan", "selected", "size", "span", "start", "style", "text", "type"),
        *("valign", "value", "width"),
        *("cx", "cy", "d", "fill", "points", "r", "stroke", "stroke-width", "transform", "viewBox", "x", "y"),
    }
)
_INERT = re.compile(r"(?:data|aria)-[a-z0-9-]+")
_PLAIN_TAG = re.compile(r"[a-zA-Z][a-zA-Z0-9-]*")
_STANDARDS_MODE = re.compile(r"<!doctype\s+html\s*(?:>|[^>]*(?:xhtml|\.dtd|legacy-compat))", re.IGNORECASE)


def picture(page: Page, outside: bool) -> dict[str, Any]:
    """Each node is `[rank, parent's rank, text]` or `[rank, parent's rank, tag, attributes]`, in page order.

    Only with `outside` does it name any other address: those of the page's style sheets and images.
    """
    ranks = page.view(document_order)
    kept: dict[Node | None, int] = {page.tree: -1}
    nodes: list[list[Any]] = []
    for node, rank in ranks.items():
        parent = kept.get(node.parent)
        if parent is None:
            continue
        if type(node) is Text:
            nodes.append([rank, parent, node.data])
        elif type(node) is Element and (attributes := _attributes(page, node, outside)) is not None:
            kept[node] = rank
            nodes.append([rank, parent, _tag(node), attributes])
    return {"nodes": nodes, "quirks": not _STANDARDS_MODE.search(page.source, 0, 2000)}


def _tag(element: Element) -> str:
    if element.tag == "form":  # besides submitting, a form lets its controls' ids shadow the DOM's own properties
        return "div"
    return element.tag if _PLAIN_TAG.fullmatch(element.tag) else "span"


def _attributes(page: Page, element: Element, outside: bool) -> dict[str, str] | None:
    """None for an element that is left out, with all that it holds."""
    tag = element.tag.lower()
    if tag in _LEFT_OUT:
        return None
    kept = {name: element.attr(name) or "" for name in element.attrs if name in _KEPT or _INERT.fullmatch(name)}
    if tag == "link":
        wanted = outside and "stylesheet" in (element.attr("rel") or "").lower()
        address = _web_address(page, element, "href") if wanted else ""
        return {**kept, "rel": "stylesheet", "href": address} if address else None
    if tag == "a" and element.attr("href") is not None:
        kept |= {"href": "#", "target": "_blank"}  # it looks like a link, and the sandbox opens no window
    if tag == "img":
        own = element.attr("src") or ""
        address = _web_address(page, element, "src") if outside else ""
        if address or own.startswith("data:image/"):
            kept["src"] = address or own
    return kept


def _web_address(page: Page, element: Element, attribute: str) -> str:
    stated = attribute_of(element, attribute)
    address = resolve(stated, page.base_url or "https:") if stated else ""
    return address if is_absolute(address) and not address.startswith("https:///") else ""
