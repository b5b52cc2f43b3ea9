"""The teacher of last resort for repair: what looks like a field's values, and stands under its name."""

from collections.abc import Container, Iterator, Sequence
from math import log2
from typing import Any

from unweave.features.nodes import text_nodes
from unweave.page.captions.siblings import caption_of, heading_over, words_before
from unweave.page.captions.wording import own_caption
from unweave.page.dom import Element, Scope, ancestors, parent_of
from unweave.page.finder.exact import Finder
from unweave.page.mention import Mention
from unweave.page.outline import folded_title
from unweave.page.page import Page
from unweave.page.regions import in_margin
from unweave.page.text import lines_of, text_of
from unweave.values.recognizers import kind_of
from unweave.values.shape import shape_of
from unweave.values.text import fold
from unweave.values.words import field_stems, stems_of
from unweave.wrapper.field import Field, Rule
from unweave.wrapper.places import is_struck
from unweave.wrapper.profile import Profile, fingerprint
from unweave.wrapper.select import quoted_texts

_CONVINCING = 2.0


class LookAlikes:
    """What is left to go by: the field's name, the captions that its old rule used, and its profile."""

    def __init__(self, field: Field, old_rules: Sequence[Rule]) -> None:
        self.field, self.profile = field, field.profile or Profile()
        captions = " ".join(text for rule in old_rules for text in quoted_texts(rule))
        self._own_words = stems_of(field.name) | {word for word in stems_of(captions) if len(word) > 2}
        self._words = field_stems(field.name) | self._own_words

    def mentions(self, page: Page, row: Scope | None, taken: Container[Mention]) -> list[Mention]:
        """The likeliest value on the page or in the row, or for a list its items; none if nothing convinces."""
        groups: dict[Any, list[tuple[float, Mention]]] = {}
        for mention, named, kin in self._places(page, row):
            if mention not in taken and self._may_stand(mention) and (looks := self._looks(mention.text)) is not None:
                groups.setdefault(kin if self.field.many else mention, []).append((named + looks, mention))
        best = max(groups.values(), key=self._score, default=[])
        enough = _CONVINCING if row is None else _CONVINCING - 1
        return [mention for _, mention in best] if best and self._score(best) >= enough else []

    def _may_stand(self, mention: Mention) -> bool:
        return "struck" in self.profile.places or not is_struck(mention)

    def _score(self, group: list[tuple[float, Mention]]) -> float:
        usual = self.profile.items / (self.profile.filled or 1)
        return sum(score for score, _ in group) / len(group) - 0.4 * abs(log2(len(group) / (usual or 1)))

    def _looks(self, text: str) -> float | None:
        """How much a text is like the field's values; None if it cannot be one."""
        profile, convert = self.profile, self.field.convert
        value = convert.apply(text) if convert else text
        if value is None or not text or (stems_of(text) and stems_of(text) <= self._words):
            return None
        if fingerprint(value) in profile.checksums:
            # A known value may be the page's own, or another page's in a box of suggestions.
            return 3.0 if self.field.many else 1.5
        if convert:
            return 1.0
        kind, apart = (
            kind_of(text) if len(text) < 50 else "text",
            abs(log2((len(text) + 4) / (profile.mean_length + 4))),
        )
        if shape_of(text) not in profile.shapes or kind not in profile.types or apart > 2.2:
            return None
        return 1.0 - 0.4 * apart + 0.5 * (kind != "text" or shape_of(text) == "link")

    def _named(self, name: str | None, weight: float) -> float:
        words = stems_of(name or "")
        if not words & self._words:
            return 0.0
        return weight * (1.0 if words & self._own_words else 0.8) * (1.0 if len(words) <= 3 else 0.7)

    def _places(self, page: Page, row: Scope | None) -> Iterator[tuple[Mention, float, Any]]:
        """Each possible value, how well it is named, and what it shares with the other items of its list."""
        for node in text_nodes(page, row):
            element = node if isinstance(node, Element) else parent_of(node)
            if element is not None and not in_margin(element):
                yield self._shown(page, node, element)
        finder = page.view(Finder)
        for mention in finder.json.mentions if row is None else ():
            keys = [key for key in mention.path[2:] if isinstance(key, str)]
            yield mention, self._named(" ".join(keys[:1]), 2.4) - 0.2 * len(keys), (*mention.path[:2], *keys)
        for element in (row or page.root).select("meta[content]" if row is None else "a[href],img[src]"):
            attribute = {"meta": "content", "a": "href", "img": "src"}[element.tag]
            named = self._named(element.attr("property") or element.attr("name") or element.tag, 1.7)
            yield Mention(element.attr(attribute) or "", element, attribute), named, element.tag

    def _shown(self, page: Page, node: Scope, element: Element) -> tuple[Mention, float, Any]:
        item = (element.closest("li") if self.field.many else None) or element
        line = [item, *ancestors(item)][:4]
        names = [" ".join(filter(None, map(e.attr, ("itemprop", "class", "id")))) for e in line]
        named = max(
            self._named(caption_of(page, node), 2.2),
            self._named(words_before(page, node), 1.8),
            self._named(heading_over(page, node), 1.6 if self.field.many else 0.8),
            self._named("title" if item.tag == "h1" else "", 2.2),
            *(self._named(name, 2.0 - (0.15 if self.field.many else 0.4) * level) for level, name in enumerate(names)),
        )
        named += "title" in self._words and item.tag in ("h1", "h2") and fold(text_of(item)) in page.view(folded_title)
        place = item if item != element else node
        mention = Mention(text_of(place), place)
        if item == element and self._named(own := own_caption(text := lines_of(node)), 1.0):
            start = len(text) - len(text[len(own) :].lstrip())
            mention, named = Mention(text[start:].replace("\n", " "), node, span=(start, len(text))), 2.4
        return mention, named, (tuple(e.tag for e in line), names[0], heading_over(page, node) if not names[0] else "")
