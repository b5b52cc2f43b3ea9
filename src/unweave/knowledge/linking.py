"""Which entity each page of a site is about."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import exp

from unweave.knowledge.index import Index
from unweave.knowledge.model import Entity, Knowledge
from unweave.knowledge.topics import Topic, topics_of
from unweave.page.dom import Scope
from unweave.page.page import Page
from unweave.sampling import mixed_order

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all."""

_RUNNERS_UP = 8
_RIVAL = 0.75
_FEWEST_FOR_A_POSITION = 3


@dataclass(eq=False)
class Link:
    page: Page
    entity: Entity
    confidence: float
    row: Scope | None = None
    """The part of a list page that is about the entity."""
    plain: bool = False
    """The page's headline or its address gives the entity."""


def link_pages(
    pages: Sequence[Page], knowledge: Knowledge, enough: int | None = None, progress: Progress | None = None
) -> list[Link]:
    """A link for each page whose subject is known, in the pages' order. With `enough`, stops at about that many."""
    index, topics, convinced = knowledge.view(Index), dict[int, list[Topic]](), 0
    for done, number in enumerate(mixed_order(len(pages)), 1):
        topics[number] = found = topics_of(pages[number].copy(), index)[:_RUNNERS_UP]
        convinced += any(topic.support > 0 and _convinces(topic) for topic in found)
        if progress:
            progress("Finding subjects", done, len(pages))
        if enough and convinced >= enough:
            break
    topics = _without_template(topics)
    position = _subject_position([best for found in topics.values() if (best := _first(found, set()))])
    position = position or _steady_position(topics.values())
    chosen = {number: _first(topics[number], position) for number in sorted(topics)}
    surest = {topic.entity: topic for topic in sorted(filter(None, chosen.values()), key=lambda topic: topic.score)}
    return [
        Link(pages[number], topic.entity, _confidence(topic), plain=topic.headlined or topic.addressed)
        for number, topic in chosen.items()
        # A page that only shares some values with an entity gives way to one that is plainly about it.
        if topic and (topic.headlined or topic.addressed or topic.score >= _RIVAL * surest[topic.entity].score)
    ]


def _convinces(topic: Topic) -> bool:
    """Whether the page alone shows that this is its subject."""
    if topic.addressed or (topic.support >= 1.5 and topic.share >= 0.5):
        return True
    if not topic.entity.names:
        return topic.support >= 0.8 and topic.share >= 0.5 and bool(topic.places)
    if topic.named >= 0.8 and topic.places and topic.support >= 0.7 and topic.share >= 0.5:
        return True
    return topic.headlined or (topic.topicality >= 0.5 and topic.support >= 0.2)


def _without_template(topics: dict[int, list[Topic]]) -> dict[int, list[Topic]]:
    """An entity that wins on many pages is in the site's frame: its name, or a promotion."""
    wins = Counter((topic.entity, topic.headlined) for found in topics.values() for topic in found if _convinces(topic))
    most = max(3, 0.4 * len(topics))
    return {
        number: [topic for topic in found if topic.addressed or wins[topic.entity, topic.headlined] <= most]
        for number, found in topics.items()
    }


def _subject_position(winners: list[Topic]) -> set[str]:
    """The places where most linked pages name their subject."""
    named = [topic for topic in winners if topic.entity.names]
    counts = Counter(place for topic in named for place in topic.places)
    least = max(_FEWEST_FOR_A_POSITION, 0.6 * len(named))
    return {place for place, count in counts.items() if count >= least}


def _steady_position(pages: Iterable[list[Topic]]) -> set[str]:
    """For a site with no headline: the one place where pages name different entities, and bear out some facts."""
    named = (topic for found in pages for topic in found if topic.named == 1 and topic.entity.names and topic.share)
    counts = Counter(place for place, _ in {(place, topic.entity) for topic in named for place in topic.places})
    best = min(counts, key=lambda place: (-counts[place], place), default="")
    return {best} if counts[best] >= _FEWEST_FOR_A_POSITION else set()


def _first(topics: list[Topic], position: set[str]) -> Topic | None:
    for topic in topics:
        if not position or not topic.entity.names or topic.addressed:
            if _convinces(topic):
                return topic
        elif topic.places & position:
            if topic.named >= 0.8 or _convinces(topic):
                return topic
        elif _convinces(topic) and (topic.headlined or (topic.identified and not topic.named)):
            return topic
    return None


def _confidence(topic: Topic) -> float:
    return round(1 - exp(-(0.3 * topic.score + 0.7 * topic.support)), 3)
