"""The integrated schema: several sites' form fields, matched so that one concept has one name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import msgspec
from rapidfuzz.fuzz import ratio

from unweave.teachers.alignment.forms import FormField, distinct
from unweave.values.text import fold
from unweave.values.words import stem
from unweave.wrapper.field import check_name

_MATCH = 0.5
_NUMERIC = frozenset({"number", "range"})


class Concept(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    sites: dict[str, str] = {}
    """What each site calls it."""
    type: str = "text"
    unit: str = ""
    values: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_name(self.name)


class Schema(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    concepts: tuple[Concept, ...] = ()

    def global_name(self, name: str) -> str:
        """The concept's name for what some site calls `name`; the name itself if no site does."""
        key = stem(name)
        known = (c.name for c in self.concepts if key in map(stem, [c.name, *c.sites.values()]))
        return next(known, name)


def integrate(local: Mapping[str, Sequence[FormField]]) -> Schema:
    """Join the surest pairs first, and never two fields of one site."""
    fields = [(site, field) for site, fields in local.items() for field in fields]
    values = [frozenset(fold(value) for value in field.values if not value.isdigit()) for _, field in fields]
    pairs = (
        (_match(fields[a][1], fields[b][1], values[a], values[b]), a, b)
        for a, b in combinations(range(len(fields)), 2)
        if fields[a][0] != fields[b][0]
    )
    clusters = [{site: number} for number, (site, _) in enumerate(fields)]
    for _, a, b in sorted((pair for pair in pairs if pair[0] >= _MATCH), key=lambda pair: -pair[0]):
        if clusters[a].keys().isdisjoint(clusters[b]):
            joined = clusters[a] | clusters[b]
            for number in joined.values():
                clusters[number] = joined
    members = dict.fromkeys(tuple(sorted(cluster.values())) for cluster in clusters)
    return Schema(tuple(_concept(dict(fields[number] for number in numbers)) for numbers in members))


def _match(field: FormField, other: FormField, values: frozenset[str], other_values: frozenset[str]) -> float:
    """Over 1 for the same name or shared values. Below that, a like name needs a like type or unit beside it."""
    if stem(field.name) == stem(other.name):
        return 3
    shared = len(values & other_values - {"yes", "no", "other"})
    if shared >= 2 and (share := shared / min(len(values), len(other_values))) >= 0.4:
        return 1 + share
    words, other_words = (set(map(stem, each.name.split("_"))) for each in (field, other))
    likeness = 0.4 * (words < other_words or other_words < words or ratio(field.name, other.name) >= 80)
    same_type = field.type == other.type or {field.type, other.type} <= _NUMERIC
    same_unit = bool(field.unit) and fold(field.unit) == fold(other.unit)
    return likeness + 0.15 * same_type + 0.35 * same_unit


def _concept(fields: dict[str, FormField]) -> Concept:
    """Most sites' name wins, and then the most general one, which has the fewest words."""
    votes = Counter(field.name for field in fields.values())
    return Concept(
        min(votes, key=lambda name: (-votes[name], name.count("_"))),
        {site: field.name for site, field in fields.items()},
        Counter(field.type for field in fields.values()).most_common(1)[0][0],
        next((field.unit for field in fields.values() if field.unit), ""),
        distinct(*(field.values for field in fields.values())),
    )
