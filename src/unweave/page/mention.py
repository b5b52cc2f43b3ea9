"""A mention is one place where a value stands. Its address finds it again in the same page."""

import re
from typing import Any

import msgspec

from unweave.errors import InputError
from unweave.page.attributes import attribute_of
from unweave.page.dom import Element, Run, Scope, parent_of
from unweave.page.embedded import LINKED, LinkedData, Path, document, inner_json, parse_json, scalar_text
from unweave.page.markup import FORMS, markup_in
from unweave.page.page import Page
from unweave.page.text import lines_of, plain_text


class Mention(msgspec.Struct, frozen=True, gc=False):
    """The place is one of:

    - `node` alone: its text;
    - `node` and `attribute`: that attribute's text, or with `path` a value of the JSON in it;
    - `path` alone: a value of embedded JSON, as the document's name, its number, and the keys into it;
    - `span` alone: characters of the page's source.

    Otherwise `span` narrows the place to a part of its text. `text` is the value as the page has it.
    """

    text: str
    node: Scope | None = None
    attribute: str = ""
    path: Path = ()
    span: tuple[int, int] | None = None

    @property
    def in_text(self) -> bool:
        return self.node is not None and not self.attribute

    @property
    def in_source(self) -> bool:
        return self.node is None and not self.path

    @property
    def is_placeless(self) -> bool:
        """A value that the page does not spell, such as true for a badge."""
        return self.in_source and self.span is None

    @property
    def element(self) -> Element | None:
        """The element that holds the mention."""
        return parent_of(self.node) if isinstance(self.node, Run) else self.node

    @property
    def address(self) -> str:
        """For example `/html/body/p[2]#4:10`, `/html/body/a/@href`, `["ld:Book",0,"name"]` or `source#90:98`."""
        element = self.element
        address = element.xpath_path() if element else "" if self.path else "source"
        if isinstance(self.node, Run) and element:
            first = list(element).index(self.node.nodes[0])
            address += f"~{first}:{first + len(self.node.nodes)}"
        if self.attribute:
            address += f"/@{self.attribute}"
        if self.path:
            address += " " * bool(element) + msgspec.json.encode(self.path).decode()
        return f"{address}#{self.span[0]}:{self.span[1]}" if self.span else address

    @property
    def place_name(self) -> str:
        """What its like on other pages is called too: `span.price`, `meta og:title`; empty outside the tree."""
        if (element := self.element) is None:
            return ""
        name = element.attr("property") or element.attr("name") if element.tag == "meta" else None
        return f"meta {name}" if name else ".".join([element.tag, *(element.attr("class") or "").split()[:1]])

    def describe(self) -> str:
        """The place in a few words."""
        if (element := self.element) is None:
            return "the JSON at " + ".".join(map(str, self.path[:1] + self.path[2:])) if self.path else "the source"
        is_named = element.tag == "meta" and (element.attr("property") or element.attr("name"))
        return f"the {self.attribute} of {self.place_name}" if self.attribute and not is_named else self.place_name


class JsonRow(msgspec.Struct, frozen=True, eq=False, gc=False):
    """An object of embedded JSON, from which columns are read as they are from an element."""

    data: Any
    at: Mention


RuleScope = Scope | JsonRow
"""Where a rule starts: the page's root, or one row."""

_ADDRESS = re.compile(
    r"(?P<element>(?:/[^/@~#\s]+)*+)(?:~(?P<first>\d{1,9}):(?P<last>\d{1,9}))?(?:/@(?P<attribute>[^\s#]+))?"
    r" ?(?P<path>\[.*\])?(?P<source>source)?(?:#(?P<start>\d{1,9}):(?P<end>\d{1,9}))?"
)
_STEP = re.compile(r"/([^/\[]+)(?:\[(\d{1,9})\])?")


def mention_at(page: Page, address: str) -> Mention:
    """The mention that an address stands for."""
    try:
        mention = _resolve(page, address)
    except (LookupError, ValueError, TypeError):
        mention = None
    if mention is None or not mention.text:
        raise InputError(f"Nothing stands at {address!r} on {page.name}. If the page changed, pick the value again.")
    return mention


def whole_text(page: Page, mention: Mention) -> str:
    """The text that a mention's span counts in."""
    if mention.path:
        return scalar_text(json_at(page, mention))
    if mention.node is None:
        return page.source
    if mention.attribute in FORMS:
        return markup_in(mention.node, mention.attribute)
    return attribute_of(mention.node, mention.attribute) if mention.attribute else lines_of(mention.node)  # type: ignore[arg-type]


def json_at(page: Page, mention: Mention, depth: int | None = None) -> Any:
    """The JSON value at a mention's path, or at the first `depth` steps of it."""
    data: Any
    if isinstance(mention.node, Element):
        data = parse_json(mention.node.attr(mention.attribute) or "")
    else:
        data = document(page, str(mention.path[0]), int(mention.path[1]))
    linked = page.view(LinkedData) if str(mention.path[0]).startswith(LINKED) else None
    for key in (None, *mention.path[2:depth]):
        data = inner_json(data if key is None else data[key])
        data = linked.follow(data) if linked and type(data) is dict else data
    return data


def _resolve(page: Page, address: str) -> Mention | None:
    parts = _ADDRESS.fullmatch(address)
    if parts is None or not (parts["element"] or parts["path"] or (parts["source"] and parts["end"])):
        return None
    node: Scope | None = _element_at(page, parts["element"]) if parts["element"] else None
    if node is not None and parts["first"]:
        node = Run(list(node)[int(parts["first"]) : int(parts["last"])])
    path = msgspec.json.decode(parts["path"], type=Path) if parts["path"] else ()
    place = Mention("", node, parts["attribute"] or "", path)
    if place.attribute and not isinstance(node, Element):
        return None
    text, span = whole_text(page, place), None
    if parts["end"]:
        span = (int(parts["start"]), int(parts["end"]))
        text = plain_text(text[slice(*span)]) if place.in_source else text[slice(*span)]
    return Mention(text.replace("\n", " ").strip(), node, place.attribute, path, span)


def _element_at(page: Page, path: str) -> Element:
    element: Any = page.tree
    for tag, number in _STEP.findall(path):
        # A tag that XPath cannot spell, such as `fb:like`, is written as `*`.
        children = [child for child in element if type(child) is Element and tag in (child.tag, "*")]
        element = children[int(number or 1) - 1]
    if not isinstance(element, Element):
        raise LookupError(path)
    return element
