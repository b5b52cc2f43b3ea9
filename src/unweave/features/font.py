"""How a node's text is set, as far as tags and inline styles tell. Style sheets are not read."""

from typing import NamedTuple

from unweave.features.nodes import inherited
from unweave.features.registry import feature
from unweave.page.dom import Element, Scope, element_of
from unweave.page.page import Page


class Font(NamedTuple):
    face: str = ""
    size: str = ""
    color: str = ""
    weight: str = ""
    style: str = ""
    decoration: str = ""


_BY_TAG: dict[str, dict[str, str]] = {
    **{tag: {"weight": "bold"} for tag in ("b", "strong", "th")},
    **{tag: {"style": "italic"} for tag in ("i", "em", "cite", "address", "var", "dfn")},
    **{tag: {"decoration": "underline"} for tag in ("u", "ins")},
    **{tag: {"decoration": "line-through"} for tag in ("s", "strike", "del")},
    **{tag: {"face": "monospace"} for tag in ("pre", "code", "tt", "kbd", "samp")},
    **{tag: {"size": "smaller"} for tag in ("small", "sub", "sup")},
    **{f"h{level}": {"size": f"h{level}", "weight": "bold"} for level in range(1, 7)},
    "big": {"size": "larger"},
    "a": {"color": "link", "decoration": "underline"},
}
_BY_PROPERTY = {
    "font-family": "face",
    "font-size": "size",
    "color": "color",
    "font-weight": "weight",
    "font-style": "style",
    "text-decoration": "decoration",
}
_PLAIN = Font()


def font_of(page: Page, node: Scope) -> Font:
    """Each property is empty where the markup leaves it at its default."""
    return inherited(page, element_of(node), _restyled, _PLAIN)


def _restyled(font: Font, element: Element) -> Font:
    changes = dict(_BY_TAG.get(element.tag, ()))
    if element.tag == "font":
        changes |= {name: value.lower() for name in ("face", "size", "color") if (value := element.attr(name))}
    for declaration in (element.attr("style") or "").lower().split(";"):
        name, _, value = declaration.partition(":")
        if name.strip() in _BY_PROPERTY:
            changes[_BY_PROPERTY[name.strip()]] = value.replace("!important", "").strip()
    return font._replace(**changes) if changes else font


@feature("flag", "font")
def bold(page: Page, node: Scope) -> bool:
    """Whether the text is bold."""
    return font_of(page, node).weight in ("bold", "bolder", "600", "700", "800", "900")


@feature("flag", "font")
def italic(page: Page, node: Scope) -> bool:
    """Whether the text is slanted."""
    return font_of(page, node).style in ("italic", "oblique")


@feature("word", "font")
def decoration(page: Page, node: Scope) -> str | None:
    """Such as `underline` or `line-through`."""
    return font_of(page, node).decoration or None


@feature("word", "font")
def font_size(page: Page, node: Scope) -> str | None:
    """As the markup states it, or the heading's tag."""
    return font_of(page, node).size or None


@feature("word", "font")
def color(page: Page, node: Scope) -> str | None:
    """As the markup states it, or `link`."""
    return font_of(page, node).color or None


@feature("word", "font")
def font_face(page: Page, node: Scope) -> str | None:
    """As the markup states it, or `monospace`."""
    return font_of(page, node).face or None
