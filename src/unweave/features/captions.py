"""The words that a page puts beside a value to say what it is. The features keep the names that wrappers store."""

from unweave.features.nodes import text
from unweave.features.registry import feature
from unweave.page.captions.headers import declared_header
from unweave.page.captions.siblings import BULKY, caption_of, heading_over, words_after, words_before
from unweave.page.captions.wording import LONGEST_CAPTION
from unweave.page.dom import Element, Scope
from unweave.page.page import Page
from unweave.values.text import caption_key, has_letters


@feature("word", "label", caption_key)
def label(page: Page, node: Scope) -> str | None:
    """The nearest earlier sibling that looks like a caption, of the node or of an element close above it."""
    return caption_of(page, node)


@feature("word", "label", caption_key)
def own_label(page: Page, node: Scope) -> str | None:
    """What the node's own text starts with, up to a colon."""
    if isinstance(node, Element) and len(node.text) > BULKY:
        return None
    words, colon, _ = text(page, node)[: LONGEST_CAPTION + 1].partition("\n")[0].partition(":")
    return words + colon if colon and has_letters(words) else None


@feature("word", "label", caption_key)
def column(page: Page, node: Scope) -> str | None:
    """The header of the table column that the node stands in, unless it is that header."""
    return declared_header(page, node) or None


@feature("word", "label", caption_key)
def text_before(page: Page, node: Scope) -> str | None:
    """The words just before the node, if they are few."""
    return words_before(page, node)


@feature("word", "nearby", caption_key)
def text_after(page: Page, node: Scope) -> str | None:
    """The words just after the node, if they are few."""
    return words_after(page, node)


@feature("word", "nearby", caption_key)
def heading(page: Page, node: Scope) -> str | None:
    """The last heading that starts before the node."""
    return heading_over(page, node)
