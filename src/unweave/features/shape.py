"""What a node's text looks like."""

from collections.abc import Callable

from unweave.features.nodes import text
from unweave.features.registry import feature
from unweave.page.dom import Scope
from unweave.page.page import Page
from unweave.values.recognizers import kind_of
from unweave.values.shape import outline_of
from unweave.values.text import TOKEN

_SAMPLE = 400  # the start of a long text shows its make-up well enough


@feature("word", "shape")
def value_type(page: Page, node: Scope) -> str:
    """What the whole text is recognized as, such as `money`, `date` or `number`; else `text`."""
    return kind_of(_sample(page, node))


@feature("word", "shape")
def outline(page: Page, node: Scope) -> str | None:
    """The first tokens with `9` for a number, `A` for capitalized words and `a` for others: `$9.9`, `A9,9`."""
    return outline_of(text(page, node)) or None


@feature("word", "shape")
def first_token(page: Page, node: Scope) -> str | None:
    """The first word or mark in lower case, or `9` for a number."""
    return _token(TOKEN.findall(_sample(page, node))[:1])


@feature("word", "shape")
def last_token(page: Page, node: Scope) -> str | None:
    """The last word or mark in lower case, or `9` for a number."""
    return _token(TOKEN.findall(text(page, node)[-_SAMPLE:])[-1:])


@feature("number", "shape")
def length(page: Page, node: Scope) -> int:
    """How many characters the text has."""
    return len(text(page, node))


@feature("number", "shape")
def word_count(page: Page, node: Scope) -> int:
    """How many words it has."""
    return len(text(page, node).split())


@feature("number", "shape")
def letter_share(page: Page, node: Scope) -> float:
    """The share of letters among its characters, from 0 to 1."""
    return _share(page, node, str.isalpha)


@feature("number", "shape")
def digit_share(page: Page, node: Scope) -> float:
    """The share of digits."""
    return _share(page, node, str.isdigit)


@feature("number", "shape")
def capital_share(page: Page, node: Scope) -> float:
    """The share of capital letters."""
    return _share(page, node, str.isupper)


@feature("number", "shape")
def punctuation_share(page: Page, node: Scope) -> float:
    """The share of marks and signs."""
    return _share(page, node, lambda character: not (character.isalnum() or character.isspace()))


def _sample(page: Page, node: Scope) -> str:
    return text(page, node)[:_SAMPLE]


def _token(tokens: list[str]) -> str | None:
    return next(("9" if token.isdigit() else token.lower() for token in tokens), None)


def _share(page: Page, node: Scope, test: Callable[[str], bool]) -> float:
    sample = _sample(page, node)
    return round(sum(map(test, sample)) / len(sample), 2) if sample else 0.0
