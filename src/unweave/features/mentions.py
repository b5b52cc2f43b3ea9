"""A target object as a set of yes-or-no features, for the forest."""

from collections.abc import Iterator
from math import log2

from unweave.features.registry import Feature, catalogue
from unweave.page.dom import Scope
from unweave.page.page import Page
from unweave.page.passages import Passages
from unweave.page.targets import Target
from unweave.values.text import caption_key, fold, has_digits

_CONTEXT = 24
_LONGEST_REMEMBERED = 40
_GATE_TAGS = 4
_POSITIONS = ("position", "position_from_end", "line_number")


def gate_of(target: Target) -> str:
    """The last tags above a target. Only targets behind a gate that some positive had are worth describing."""
    return "/".join(target.passage.tags[-_GATE_TAGS:])


def describe(page: Page, target: Target) -> frozenset[str]:
    known: dict[Target, frozenset[str]] = page.memo(describe)
    if target not in known:
        passage = target.passage
        own = [f"place={passage.place}", f"after={caption_key(page.view(Passages).before(passage))[-_CONTEXT:]}"]
        known[target] = _of_node(page, passage.scope).union(own, _of_span(target))
    return known[target]


def _of_span(target: Target) -> Iterator[str]:
    text, (start, end) = target.passage.text, target.span
    left, right = fold(text[:start]), fold(text[end:])
    yield from (f"left={left[-1:]}", f"right={right[:1]}", f"prefix={left[-_CONTEXT:]}", f"suffix={right[:_CONTEXT]}")
    yield from (f"commas_before={left.count(',')}", f"commas_after={right.count(',')}")
    yield from (f"size={int(log2(len(target.text) + 1))}", f"digits={has_digits(target.text)}")
    yield from (f"whole={target.whole}", f"joined={target.passage.joined}", f"hidden={target.passage.hidden}")
    yield f"initial={'A' if target.text[0].isupper() else 'a' if target.text[0].isalnum() else '.'}"
    yield f"final={'a' if target.text[-1].isalnum() else target.text[-1]}"
    if len(target.text) <= _LONGEST_REMEMBERED:
        yield f"text={fold(target.text)}"


def _of_node(page: Page, node: Scope) -> frozenset[str]:
    known: dict[Scope, frozenset[str]] = page.memo(_of_node)
    if node not in known:
        known[node] = frozenset(word for feature in page.view(_features) for word in _words(feature, page, node))
    return known[node]


def _features(page: Page) -> list[Feature]:
    """Only the built-in ones, so that a forest reads the same wherever it is loaded."""
    chosen = catalogue("name", "label", "context", "font", "nearby", "position")
    built_in = [feature for feature in chosen if feature.read.__module__.startswith(f"{__package__}.")]
    return [feature for feature in built_in if feature.group != "position" or feature.name in ("path", *_POSITIONS)]


def _words(feature: Feature, page: Page, node: Scope) -> list[str]:
    value = feature.value(page, node)
    values = value if isinstance(value, frozenset) else [] if value is None else [value]
    return [f"{feature.name}={word}" for word in values]
