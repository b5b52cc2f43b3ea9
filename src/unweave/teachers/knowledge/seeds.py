"""Seed paths: the ways from a subject to an object that a site shows often enough to be learned."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from unweave.knowledge.linking import Link
from unweave.knowledge.model import Knowledge, Path
from unweave.knowledge.properties import Property, property_of
from unweave.teachers.knowledge.sightings import Sighting, sightings
from unweave.values.compare import SAME

MOST_PATHS = 300
_FREQUENT = 0.1
_FREQUENT_THROUGH_ANOTHER = 0.4  # two steps reach so many values that some are on any page by chance
_NOISY = 0.2
SHOWN = 0.35
_AGREED = 0.5
_STRANGERS = 3


@dataclass(eq=False)
class Seed:
    described: Property
    seen: dict[Link, list[Sighting]] = field(default_factory=dict)
    """For each subject that has a value, its sightings."""

    @property
    def path(self) -> Path:
        return self.described.path

    def shown_by(self, link: Link, least: float = SHOWN) -> set[object]:
        return {sighting.value for sighting in self.seen.get(link, ()) if sighting.closeness >= least}

    @property
    def frequent(self) -> bool:
        direct = len(self.path) < 2
        found = sum(bool(self.shown_by(link, SHOWN if direct else SAME)) for link in self.seen)
        return found >= max(
            min(2, len(self.seen)), (_FREQUENT if direct else _FREQUENT_THROUGH_ANOTHER) * len(self.seen), 1
        )

    @property
    def functional(self) -> bool:
        """As observed: the site shows one value for nearly every subject, whatever the knowledge holds."""
        counts = Counter(len(self.shown_by(link, SAME)) for link in self.seen)
        several = sum(pages for values, pages in counts.items() if values > 1)
        return not self.path or several <= (0.08 if self.described.functional else 0.03) * len(self.seen)


def find_seeds(links: Sequence[Link], knowledge: Knowledge, paths: Sequence[Path]) -> list[Seed]:
    seeds = [Seed(property_of(knowledge, path)) for path in paths]
    for seed in seeds:
        seed.seen = {
            link: sightings(link, seed.described) for link in links if knowledge.objects(link.entity, seed.path)
        }
    return seeds


def paths_of(links: Sequence[Link], knowledge: Knowledge) -> list[Path]:
    """The subject's name, its class's predicates in the knowledge's order, and the commonest paths of two."""
    kinds = {kind for link in links for kind in link.entity.types}
    peers = [entity for entity in knowledge.subjects if not kinds.isdisjoint(entity.types)] or knowledge.subjects
    own = knowledge.paths(link.entity for link in links)
    direct = Counter(predicate for entity in peers for predicate in entity.facts)
    common = [(predicate,) for predicate, count in direct.items() if own[(predicate,)] or count >= 0.05 * len(peers)]
    kept = set(sorted(common, key=lambda path: -own[path])[:MOST_PATHS])
    longer = [path for path, _ in own.most_common() if len(path) == 2][:MOST_PATHS]
    name: list[Path] = [()] if any(link.entity.names for link in links) else []
    return [*name, *(path for path in common if path in kept), *longer]


def frequent_seeds(seeds: Sequence[Seed], elsewhere: Collection[Path]) -> list[Seed]:
    """`elsewhere` has the paths that other sites of the subject area show; one sighting here is enough for those."""
    return [s for s in seeds if s.frequent or (s.path in elsewhere and any(map(s.shown_by, s.seen)))]


def borne_out(links: Sequence[Link], seeds: Sequence[Seed]) -> bool:
    """Whether pages show more of their own subject's facts than of a stranger's, in one predicate or over all."""
    chooser, total = random.Random(0), 0.0
    for seed in seeds:
        own = sum(bool(seed.shown_by(link, _AGREED)) for link in seed.seen)
        if not own:
            continue
        knowledge = seed.described.knowledge
        holders = [entity for entity in knowledge.subjects if knowledge.objects(entity, seed.path)]
        swapped = [
            Link(link.page, entity, 0) for link in seed.seen for entity in chooser.choices(holders, k=_STRANGERS)
        ]
        shown = (sightings(link, seed.described) for link in swapped)
        excess = own - sum(any(s.closeness >= _AGREED for s in found) for found in shown) / _STRANGERS
        total += excess
        if excess >= max(2, 0.4 * len(seed.seen)) or total >= max(2, 0.75 * len(links)):
            return True
    return False


def without_noisy(links: Sequence[Link], seeds: Sequence[Seed]) -> list[Link]:
    """A page that shows next to none of its subject's facts is probably about a namesake."""
    facts = [seed for seed in seeds if seed.path and seed.frequent]

    def noisy(link: Link) -> bool:
        shown = [bool(seed.shown_by(link)) for seed in facts if link in seed.seen]
        return len(shown) >= 2 and sum(shown) <= _NOISY * len(shown)

    return [link for link in links if not noisy(link)] or list(links)
