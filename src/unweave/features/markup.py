"""What the markup calls a node and the elements around it."""

import re

from unweave.features.nodes import TEXT, inherited
from unweave.features.registry import feature
from unweave.page.dom import Element, Scope, parent_of
from unweave.page.page import Page

_NONE: frozenset[str] = frozenset()
_NAMING = ("itemprop", "itemtype", "property", "name", "rel", "role", "type", "headers", "for", "slot")
_NAMING_DATA = ("data-test", "data-qa", "data-field", "data-label", "data-role", "data-type", "data-auto", "data-cy")
_LAYOUT = ("align", "valign", "width", "colspan", "bgcolor", "target", "style")
_BUILD_HASH = re.compile(r"__(?=[\w-]{0,5}[A-Z\d])[\w-]{5,6}(?!\S)")
_LONGEST_ATTRIBUTE = 80
_MOST_MARKS = 200  # keeps deep pages with many classes linear


@feature("word")
def tag(page: Page, node: Scope) -> str:
    """The element's tag, or `#text` for a run."""
    return node.tag if isinstance(node, Element) else TEXT


@feature("words")
def roles(page: Page, node: Scope) -> frozenset[str]:
    """The attributes that say what an element is, such as `itemprop=price`, `rel=author` or `data-testid=total`."""
    if not isinstance(node, Element):
        return _NONE
    return _stated(node, [name for name in node.attrs if name in _NAMING or name.startswith(_NAMING_DATA)])


@feature("word")
def id(page: Page, node: Scope) -> str | None:
    """The element's id."""
    return node.attr("id") or None if isinstance(node, Element) else None


@feature("words")
def classes(page: Page, node: Scope) -> frozenset[str]:
    """The element's classes. One that ends in a build's hash, `Offer_title__x8C07`, also counts as `Offer_title__*`."""
    return frozenset(_class_names(node)) if isinstance(node, Element) else _NONE


@feature("words", "context")
def ancestors(page: Page, node: Scope) -> frozenset[str]:
    """The tags, `.classes`, `#ids` and `itemprop=` names of the elements around the node."""
    return inherited(page, parent_of(node), _add_marks, _NONE)


@feature("words", "context")
def attributes(page: Page, node: Scope) -> frozenset[str]:
    """The names of the element's attributes."""
    return frozenset(node.attrs) if isinstance(node, Element) else _NONE


@feature("word", "context")
def link_folder(page: Page, node: Scope) -> str | None:
    """The first folder in the element's `href`, such as `/genre/`, or a scheme such as `tel:`."""
    address = (node.attr("href") or "").partition("?")[0] if isinstance(node, Element) else ""
    if address.startswith(("tel:", "mailto:")):
        return address.partition(":")[0] + ":"
    folders = address.split("/")[3:-1] if "//" in address[:8] else address.lstrip("./").split("/")[:-1]
    return f"/{folders[0]}/" if folders else None


@feature("words", "font")
def layout(page: Page, node: Scope) -> frozenset[str]:
    """The attributes that place or paint an element, such as `align=right`."""
    return _stated(node, [name for name in node.attrs if name in _LAYOUT]) if isinstance(node, Element) else _NONE


def _class_names(element: Element) -> list[str]:
    stated = element.attr("class") or ""
    return (f"{stated} {_BUILD_HASH.sub('__*', stated)}" if "__" in stated else stated).split()


def _stated(element: Element, names: list[str]) -> frozenset[str]:
    return frozenset(f"{name}={(element.attr(name) or '')[:_LONGEST_ATTRIBUTE]}" for name in names)


def _add_marks(marks: frozenset[str], element: Element) -> frozenset[str]:
    if element.tag in ("html", "body"):  # their classes describe the page, not a place in it
        return marks
    own = [element.tag, *(f".{name}" for name in _class_names(element))]
    own += [
        f"{sign}{value}" for name, sign in (("id", "#"), ("itemprop", "itemprop=")) if (value := element.attr(name))
    ]
    return marks.union(own) if len(marks) < _MOST_MARKS else frozenset(own)
