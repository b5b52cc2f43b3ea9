"""Finding a subject's known facts on its page or in its row."""

from dataclasses import dataclass

from unweave.knowledge.linking import Link
from unweave.knowledge.model import Value
from unweave.knowledge.properties import Property
from unweave.page.finder.fuzzy import resembling
from unweave.page.targets import Target

_MOST_VALUES = 50
_MOST_SPELLINGS = 8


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
        for target, score in resembling(link.page, text, described.kind, link.row):
            if (at := (target.passage, value)) not in best or score > best[at].closeness:
                best[at] = Sighting(target, value, score)
    return list(best.values())
