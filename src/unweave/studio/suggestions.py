"""What the studio offers: values that a recognizer knows, and a name and a shape for a new field."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from unweave.labels import FieldPath
from unweave.numbering import numbered
from unweave.page.captions.headers import header_over
from unweave.page.captions.siblings import caption_of, words_before
from unweave.page.captions.wording import is_caption, words_leading_to
from unweave.page.dom import ancestors
from unweave.page.mention import Mention, whole_text
from unweave.page.names import LAYOUT_WORDS
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.regions import in_margin
from unweave.page.rows.repeats import Repeats
from unweave.studio.marks import Matches
from unweave.studio.rows import is_among
from unweave.studio.spots import spot_of
from unweave.values.recognizers import KINDS, TEXT, find_all, kind_of
from unweave.values.text import fold
from unweave.values.words import as_name

MOST_SUGGESTIONS = 500
FIRST_ROWS = "items"
_FEWEST_ROWS = 5
# Bare numbers and postal codes would light up half of any page.
_KINDS = tuple(kind for kind in KINDS if kind not in ("number", "postal_code"))
_KIND_NAMES = {"money": "price", "url": "link"}
_ATTRIBUTE_NAMES = {"href": "link", "src": "image"}
_NAMELESS_KEYS = ("", "item", "text", "value")
_PLAIN_CLASS = re.compile(r"(?:[a-z]+[-_]+)*([a-z]{3,14})")


def suggestions(page: Page) -> list[dict[str, Any]]:
    found = islice(_recognized(page), MOST_SUGGESTIONS)
    return [{"kind": _KIND_NAMES.get(kind, kind), "spot": spot_of(page, mention)} for kind, mention in found]


def _recognized(page: Page) -> Iterator[tuple[str, Mention]]:
    outline = page.view(Outline)
    body = page.root.select_one("body") or page.root
    text, offsets = outline.lines(body)
    first, line_start = outline.extent(body)[0], 0
    for line in text.split("\n"):
        for found in find_all(line, _KINDS):
            start, end = (first + offsets[line_start + at] for at in (found.start, found.end))
            if mention := outline.mention(start, end):
                yield found.kind, mention
        line_start += len(line) + 1


def rows_for(page: Page, mention: Mention, matches: Matches) -> FieldPath:
    """The rows that a new field probably is a column of; empty if it stands once on the page."""
    tables = {name: rows for name, rows in matches.items() if rows and rows[0].cells is not None}
    caption = fold(_caption_of(page, mention))
    for name, rows in tables.items():
        follows_a_value = bool(caption) and any(fold(value.text) == caption for row in rows for value in row.mentions())
        if follows_a_value or is_among(page, rows, mention):
            return (name,)
    if (matches and not tables) or mention.element is None or in_margin(mention.element) or caption:
        return ()
    alike = page.view(Repeats).peers(mention.element)
    fewest = _FEWEST_ROWS if page.kind == "html" else 2  # data repeats only what is a list
    return (next(iter(tables), FIRST_ROWS),) if len(alike) >= fewest else ()


def _caption_of(page: Page, mention: Mention) -> str:
    """The words just before a value, if they look like its caption."""
    element = mention.element
    if element is None or not mention.in_text:
        return ""
    before = whole_text(page, mention)[: mention.span[0]] if mention.span else words_before(page, element)
    before = words_leading_to(before or "")
    cell = element.closest("td, dd")
    heads_cell = cell is not None and fold(caption_of(page, cell) or "") == fold(before)
    return before if is_caption(before) or heads_cell else ""


def name_for(page: Page, mention: Mention, taken: Collection[str]) -> str:
    words = next(filter(None, map(as_name, _name_ideas(page, mention))))
    return next(name for name in numbered(words) if name not in taken)


def _name_ideas(page: Page, mention: Mention) -> Iterator[str]:
    element = mention.element
    if mention.path:
        yield next((key for key in reversed(mention.path) if isinstance(key, str)), "")
    elif element is not None and page.kind != "html" and not mention.attribute:
        keys = (holder.attr("class") or "" for holder in (element, *ancestors(element)))
        yield next((key for key in keys if key not in _NAMELESS_KEYS), "")
    elif element is not None and mention.attribute:
        yield (element.attr("property") or element.attr("name") or "").rpartition(":")[2]
        yield _ATTRIBUTE_NAMES.get(mention.attribute, mention.attribute.removeprefix("data-"))
    elif element is not None:
        yield _caption_of(page, mention)
        yield header_over(page, element)
        yield "title" if element.closest("h1, h2, h3, h4") is not None else element.attr("itemprop") or ""
    if (kind := kind_of(mention.text)) not in (TEXT, "number"):
        yield _KIND_NAMES.get(kind, kind)
    for holder in [element, *islice(ancestors(element), 1)] if element is not None else ():
        plain = filter(None, map(_PLAIN_CLASS.fullmatch, (holder.attr("class") or "").split()[:2]))
        yield from (name[1] for name in plain if name[1] not in LAYOUT_WORDS)
    yield "value"
