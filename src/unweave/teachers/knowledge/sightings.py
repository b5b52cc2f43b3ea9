"""Finding a subject's known facts on its page or in its row."""

from collections import defaultdict
from dataclasses import dataclass

from unweave.features.targets import Target, targets, targets_within
from unweave.knowledge.keys import key_of, keys_of, words_of
from unweave.knowledge.linking import Link
from unweave.knowledge.matching import NEAR, closeness
from unweave.knowledge.model import Value
from unweave.knowledge.properties import Property
from unweave.page.page import Page
from unweave.values.recognizers import TEXT

_MOST_VALUES = 50
_MOST_SPELLINGS = 8
_COMMONEST_WORD = 60  # a word in more of a page's texts does not help to find a value


@dataclass(frozen=True, slots=True)
class Sighting:
    target: Target
    value: Value
    closeness: float


def spellings_of(link: Link, described: Property) -> list[tuple[Value, str]]:
    values = described.knowledge.objects(link.entity, described.path)[:_MOST_VALUES]
    return [(value, text) for value in values for text in described.spellings(value)[:_MOST_SPELLINGS]]


def sightings(link: Link, described: Property) -> list[Sighting]:
    """For each text and known value, the part of the text that is closest to it."""
    best: dict[tuple[object, Value], Sighting] = {}
    for value, text in spellings_of(link, described):
        for target in _candidates(link, text, described.kind):
            score, at = closeness(text, target.text, described.kind), (target.passage, value)
            if score >= NEAR and (at not in best or score > best[at].closeness):
                best[at] = Sighting(target, value, score)
    return list(best.values())


def _candidates(link: Link, text: str, kind: str) -> list[Target]:
    if kind != TEXT or link.row is not None:
        return targets_within(link.page, kind, link.row)
    index = link.page.view(_by_word)
    words = [found for word in words_of(text) if len(found := index.get(word, [])) <= _COMMONEST_WORD]
    return list(dict.fromkeys(t for found in (*(index.get(key, []) for key in keys_of(text)), *words) for t in found))


def _by_word(page: Page) -> dict[str, list[Target]]:
    index = defaultdict(list)
    for target in targets(page, TEXT):
        for word in {key_of(target.text), *words_of(target.text)}:
            index[word].append(target)
    return dict(index)
