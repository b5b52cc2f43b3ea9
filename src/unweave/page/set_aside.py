"""What a page holds but does not put before its reader: text that it hides or strikes out, and banners over it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from unweave.page.dom import Element, Scope, first_node, parent_of
from unweave.page.page import Page

STRUCK_OUT = "del,s,strike"
_BANNERS = (
    'dialog,[role$="dialog"],[aria-modal="true"],[id^="cookie" i],[class^="cookie" i],'
    '[class*=" cookie" i],[id*="consent" i],[class*="consent" i],[id*="gdpr" i],[class*="gdpr" i]'
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
_BRACE = re.compile(r"([{}])")
_SHOWING = re.compile(r"(?<![-\w])(?:display|visibility)\s*:\s*([a-z]+)", re.IGNORECASE)
_CLASS = re.compile(r"\.-?[A-Za-z_][\w-]*", re.ASCII)


def is_set_aside(page: Page, place: Scope) -> bool:
    element = place if isinstance(place, Element) else parent_of(first_node(place))
    box = element.closest(page.view(_selector)) if element else None
    return box is not None and box.tag not in ("body", "html")


def shown_first(page: Page, places: Sequence[Scope]) -> Sequence[Scope]:
    """Of several places for one value, those that are set aside come last."""
    if len(places) < 2 or not is_set_aside(page, places[0]):
        return places
    return sorted(places, key=lambda place: is_set_aside(page, place))


def _selector(page: Page) -> str:
    sheets = page.root.select('style:is(:not([media]),[media="all"],[media="screen"]):not(noscript *)')
    return ",".join([STRUCK_OUT, _BANNERS, *_hiding_classes("".join(sheet.text for sheet in sheets))])


@lru_cache(maxsize=16)
def _hiding_classes(sheet: str) -> list[str]:
    """The classes that a rule of their own hides, and that no other rule may show again."""
    hiding, showing, depth = set[str](), set[str](), 0
    pieces = _BRACE.split(_COMMENT.sub("", sheet))
    for at in range(1, len(pieces), 2):
        depth = max(0, depth + (1 if pieces[at] == "{" else -1))
        if pieces[at] == "}" and at > 2 and pieces[at - 2] == "{" and (ways := _SHOWING.findall(pieces[at - 1])):
            selectors = pieces[at - 3].rpartition(";")[2]
            if ways[-1].lower() not in ("none", "hidden"):
                showing.update(_CLASS.findall(selectors))
            elif depth == 0:
                hiding.update(filter(_CLASS.fullmatch, map(str.strip, selectors.split(","))))
    return sorted(hiding - showing)
