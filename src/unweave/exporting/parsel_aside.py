"""What a page sets aside, on Parsel's tree: banners, and text that is struck out or hidden by a class."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from parsel import css2xpath

from unweave.page.set_aside import BANNERS, OTHER_MEDIA, STRUCK_OUT, hiding_classes


def shown_first(found: Iterable[Any]) -> list[Any]:
    """Of several places for one value, those that are set aside come last. A box that holds them all does not count."""
    places = list(found)
    if len(places) < 2 or not boxes_of(places[0]):
        return places
    shared = set.intersection(*map(boxes_of, places))
    return sorted(places, key=lambda place: boxes_of(place) != shared)


def boxes_of(place: Any) -> set[Any]:
    element = place.root if hasattr(place, "root") else place.anchor.getparent()
    hiding = hidden_by_sheets(element.getroottree().getroot())
    hiders = (box for box in (element, *element.iterancestors()) if not hiding.isdisjoint(class_selectors(box)))
    return {box for box in (*element.xpath(boxes_around()), *hiders) if box.tag not in ("body", "html")}


def class_selectors(element: Any) -> Iterable[str]:
    return (f".{name}" for name in element.get("class", "").split())


@lru_cache(maxsize=1)
def boxes_around() -> str:
    """The XPath of an element's banners and strikes. Before cssselect 1.6, CSS could not ignore letter case."""
    xpath = css2xpath(f"{STRUCK_OUT},{BANNERS}".replace(" i]", "]")).replace("descendant-or-self", "ancestor-or-self")
    return re.sub(r"@(?:id|class)\b", rf"translate(\g<0>, '{ascii_uppercase}', '{ascii_lowercase}')", xpath)


@lru_cache(maxsize=1)
def hidden_by_sheets(root: Any) -> set[str]:
    sheets = (
        sheet.text or ""
        for sheet in root.xpath("//style[not(parent::noscript)]")
        if not OTHER_MEDIA.search(f"media={sheet.get('media', 'all')}".encode())
    )
    return set(hiding_classes("".join(sheets).encode()))
