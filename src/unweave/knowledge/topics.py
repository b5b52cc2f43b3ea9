"""The entities that one page may be about, with the evidence for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from unweave.knowledge.index import MOST_NAMESAKES, Index
from unweave.knowledge.model import Entity
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages, parts_of
from unweave.values.compare import key_of, keys_of
from unweave.values.text import fold

_HEADLINES = {"title": 1.0, "h1": 1.0, "h2": 0.4}
_WHOLE, _PART, _WORDS = 1.0, 0.8, 0.5
_MOST_HEADLINE_WORDS = 24
_SHORTEST_IN_PROSE = 6


@dataclass(slots=True)
class KeyPlace:
    passage: Passage
    strength: float
    """Whether the key is the whole passage, a part that punctuation sets apart, or only some of its words."""


@dataclass
class Topic:
    entity: Entity
    addressed: bool = False
    """The knowledge gives this very page as the entity's."""
    named: float = 0.0
    topicality: float = 0.0
    support: float = 0.0
    """The summed rarity of the entity's facts that the page shows."""
    share: float = 0.0
    """The share of its predicates that the page bears out."""
    identified: bool = False
    """The page shows a code or a long text that no other entity has."""
    places: set[str] = field(default_factory=set)
    """Where its name stands alone, not as one item of a list."""

    @property
    def headlined(self) -> bool:
        return self.topicality >= 0.8

    @property
    def score(self) -> float:
        return 10 * self.addressed + self.named + self.topicality + self.support


class ShownKeys:
    """The keys of some passages: a page's, or one row's."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self.seen: dict[str, list[KeyPlace]] = defaultdict(list)
        texts = []
        for passage in passages:
            texts.append(passage.text)
            for key, strength in _keys(passage).items():
                self.seen[key].append(KeyPlace(passage, strength))
        self._folded = fold("\0".join(texts))

    def shows(self, text: str, key: str) -> bool:
        return key in self.seen or (len(key) >= _SHORTEST_IN_PROSE and fold(text) in self._folded)

    def support(self, entity: Entity, index: Index) -> tuple[float, float]:
        """The connectedness of an entity to these passages, as a topic's `support` and `share`."""
        rarities = []
        for values in entity.facts.values():
            texts = [text for value in values[:20] for text in index.knowledge.spellings(value)[:5]]
            shown = [index.rarity(index.key(text)) for text in texts if self.shows(text, index.key(text))]
            rarities += [max(shown)] if shown else []
        return sum(rarities), len(rarities) / max(len(entity.facts), 1)


def _keys(passage: Passage) -> dict[str, float]:
    text, keys = passage.text, dict[str, float]()
    if _headline(passage) == 1:
        words = text.split()[:_MOST_HEADLINE_WORDS]
        runs = (words[first:last] for first in range(len(words)) for last in range(first + 2, len(words) + 1))
        keys |= {key_of(" ".join(run)): _WORDS for run in runs}
    keys |= {key: _PART for start, end in parts_of(text)[1:] for key in keys_of(text[start:end])}
    return keys | dict.fromkeys(keys_of(text), _WHOLE)


def _headline(passage: Passage) -> float:
    return max(_HEADLINES.get(tag, 0.0) for tag in passage.tags[-3:])


def topics_of(page: Page, index: Index) -> list[Topic]:
    """The likeliest first."""
    passages = page.view(Passages)
    shown_keys = ShownKeys(passages.all)
    addresses = [address for address in (page.url, page.name, _stated_address(page)) if address]
    topics = {entity: Topic(entity, addressed=True) for address in addresses for entity in index.at(address)}
    slug = key_of(unquote(" ".join(addresses)))
    for entity, key, by_name in _clues(shown_keys, index):
        topic = topics.setdefault(entity, Topic(entity))
        topic.identified |= not by_name and len(index.holding(key)) == 1 and _is_code(key)
        if by_name or not entity.names:
            _weigh(topic, shown_keys.seen[key], passages, in_address=len(key) > 3 and key in slug)
    for key, sightings in shown_keys.seen.items():
        for entity in index.by_start.get(key, [])[:MOST_NAMESAKES]:
            partial = [KeyPlace(seen.passage, _WORDS) for seen in sightings if seen.strength == _WHOLE]
            if any(_headline(seen.passage) for seen in partial):
                _weigh(topics.setdefault(entity, Topic(entity)), partial, passages, in_address=False)
    for topic in topics.values():
        topic.support, topic.share = shown_keys.support(topic.entity, index)
    return sorted(topics.values(), key=lambda topic: (-topic.score, topic.entity.id))


def _is_code(key: str) -> bool:
    return len(key) > 30 or sum(map(str.isdigit, key)) > 8


def _stated_address(page: Page) -> str | None:
    link = page.root.select_one('link[rel="canonical"]')
    return None if link is None else link.attr("href")


def _clues(shown_keys: ShownKeys, index: Index) -> Iterator[tuple[Entity, str, bool]]:
    for key in shown_keys.seen:
        yield from ((entity, key, True) for entity in index.named(key))
        yield from ((entity, key, False) for entity in index.holding(key))


def _weigh(topic: Topic, sightings: list[KeyPlace], passages: Passages, in_address: bool) -> None:
    alone = [seen for seen in sightings if len(passages.by_place[seen.passage.place]) <= 2]
    headlines: dict[bool, float] = defaultdict(float)
    for seen in alone:
        in_title = seen.passage.element.tag == "title"
        headlines[in_title] = max(headlines[in_title], _headline(seen.passage) * seen.strength)
    frequency = 0.1 * min(len({seen.passage.number for seen in sightings}) - 1, 4)
    topic.named = max(topic.named, *(seen.strength for seen in sightings))
    topic.topicality = max(topic.topicality, sum(headlines.values()) + 0.5 * in_address + frequency)
    topic.places |= {seen.passage.place for seen in alone if seen.passage.element.tag != "title"}
