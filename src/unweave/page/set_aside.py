"""What a page holds but does not put before its reader: text that it hides or strikes out, and banners over it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from stringzilla import find

from unweave.page.dom import Element, Node, Scope, ancestors, common_ancestor, element_of
from unweave.page.page import Page
from unweave.page.scanning import is_inert, is_quoted

STRUCK_OUT = 'del,s,strike,[style*="line-through"]'
BANNERS = (
    'dialog,[role$="dialog"],[aria-modal="true"],[id^="cookie" i],[class^="cookie" i],'
    '[class*=" cookie" i],[id*="consent" i],[class*="consent" i],[id*="gdpr" i],[class*="gdpr" i]'
)
_WORDS = (
    b"<del",
    b"<s>",
    b"<s ",
    b"<strike",
    b"line-through",
    b"dialog",
    b"aria-modal",
    b"cookie",
    b"consent",
    b"gdpr",
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
OTHER_MEDIA = re.compile(rb"""media=(?!["']?(?:all|screen)(?:["']|$))""")
_NOSCRIPT_REACH = 80
_BRACE = re.compile(r"([{}])")
_SHOWING = re.compile(r"(?<![-\w])(?:display|visibility)\s*:\s*([a-z]+)", re.IGNORECASE)
_CLASS = re.compile(r"\.-?[A-Za-z_][\w-]*", re.ASCII)


def is_set_aside(page: Page, place: Scope) -> bool:
    return _box_of(page, place) is not None


def shown_first(page: Page, places: Sequence[Scope]) -> Sequence[Scope]:
    """Of several places for one value, those that are set aside come last. A box that holds them all does not count."""
    if len(places) < 2 or all(_stand_alike(places[0], other) for other in places) or not is_set_aside(page, places[0]):
        return places
    top = common_ancestor(list(places))
    shared = {None, top, *(ancestors(top) if top else ())}
    return sorted(places, key=lambda place: _box_of(page, place) not in shared)


def set_aside_words(page: Page) -> list[bytes]:
    """In lower case. The start tag of whatever sets its content aside has one of them."""
    return [*_WORDS, *(name[1:].lower().encode() for name in page.view(hidden_by_style))]


def _box_of(page: Page, place: Scope) -> Element | None:
    element = element_of(place)
    box = element.closest(page.view(_selector)) if element else None
    return None if box is None or box.tag in ("body", "html") else box


def _stand_alike(one: Scope | Node | None, other: Scope | Node | None) -> bool:
    """Whether nothing could set one aside and not the other. That spares most pages the reading of their styles."""
    while one != other:
        if type(one) is not Element or type(other) is not Element or one.tag != other.tag:
            return False
        for name in ("class", "id", "role", "style", "aria-modal"):
            if one.attr(name) != other.attr(name):
                return False
        one, other = one.parent, other.parent
    return True


def _selector(page: Page) -> str:
    return ",".join([STRUCK_OUT, BANNERS, *page.view(hidden_by_style)])


def hidden_by_style(page: Page) -> list[str]:
    """The sheets are taken from the source, since a window's tree lacks them."""
    source, sheets, end = page.utf8, [], 0
    while (start := find(source, b"<style", end)) >= 0 and (end := find(source, b"</style", start)) >= 0:
        tag, _, sheet = source[start:end].partition(b">")
        is_for_no_scripts = source[max(0, start - _NOSCRIPT_REACH) : start].rstrip().endswith(b"<noscript>")
        if not (is_for_no_scripts or OTHER_MEDIA.search(tag) or is_inert(source, start) or is_quoted(source, start)):
            sheets.append(sheet)
    return hiding_classes(b"".join(sheets))


@lru_cache(maxsize=16)
def hiding_classes(sheet: bytes) -> list[str]:
    """The classes that a rule of their own hides, and that no other rule may show again."""
    hiding, showing, depth = set[str](), set[str](), 0
    pieces = _BRACE.split(_COMMENT.sub("", sheet.decode(errors="replace")))
    for at in range(1, len(pieces), 2):
        depth = max(0, depth + (1 if pieces[at] == "{" else -1))
        if pieces[at] == "}" and at > 2 and pieces[at - 2] == "{" and (ways := _SHOWING.findall(pieces[at - 1])):
            selectors = pieces[at - 3].rpartition(";")[2]
            if ways[-1].lower() not in ("none", "hidden"):
                showing.update(_CLASS.findall(selectors))
            elif depth == 0:
                hiding.update(filter(_CLASS.fullmatch, map(str.strip, selectors.split(","))))
    return sorted(hiding - showing)
