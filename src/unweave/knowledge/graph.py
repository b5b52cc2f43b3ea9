"""Triples become entities: names, aliases and types as DBpedia, Wikidata and schema.org write them."""

from collections import Counter
from sys import intern
from urllib.parse import unquote

from unweave.errors import InputError
from unweave.knowledge.model import LABEL, Entity, Knowledge, Value
from unweave.printable import counted
from unweave.values.text import shorten

MOST_TRIPLES = 5_000_000

TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
TYPES = (TYPE, "http://www.wikidata.org/prop/direct/P31")
STATEMENT = "http://www.w3.org/1999/02/22-rdf-syntax-ns#Statement"
XSD = "http://www.w3.org/2001/XMLSchema#"
PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": XSD,
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dct": "http://purl.org/dc/terms/",
    "dbo": "http://dbpedia.org/ontology/",
    "dbp": "http://dbpedia.org/property/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "schema": "https://schema.org/",
}


def _expanded(*names: str) -> list[str]:
    full = [PREFIXES[prefix] + local for prefix, local in (name.split(":") for name in names)]
    return full + [iri.replace("https:", "http:") for iri in full if iri.startswith("https:")]


_NAMES = frozenset(
    _expanded("rdfs:label", "skos:prefLabel", "schema:name", "foaf:name", "dbp:name", "dct:title", "dc:title")
)
_ALIASES = frozenset(_expanded("skos:altLabel", "skos:hiddenLabel", "schema:alternateName", "dbo:alias", "foaf:nick"))
_PAGES = frozenset(
    _expanded("schema:url", "schema:sameAs", "schema:mainEntityOfPage", "foaf:page", "foaf:isPrimaryTopicOf")
)
REDIRECT = PREFIXES["dbo"] + "wikiPageRedirects"
BOOKKEEPING = (
    PREFIXES["dbo"] + "wikiPage",
    PREFIXES["dbp"] + "wikiPage",
    "http://www.w3.org/2002/07/owl#",
    "http://www.wikidata.org/prop/P",  # the statements that `wdt:` sums up
    "http://www.wikidata.org/prop/direct-normalized/",
    "http://wikiba.se/ontology#",
)
"""The starts of the predicates that say nothing that a page would show."""


def local_name(iri: str) -> str:
    """The last part of an address: `author` for `https://schema.org/author`."""
    tail = iri.rstrip("/#").replace("#", "/").rpartition("/")[2]
    return unquote(tail.rpartition(":")[2] if tail == iri else tail)


class Graph:
    """Collects triples. `language` keeps only the texts in that language, or in none."""

    def __init__(self, origin: str, language: str | None = None) -> None:
        self.knowledge = Knowledge(origin=origin)
        self._language = language.lower() if language else None
        self._names: dict[str, list[tuple[int, str]]] = {}
        self._name_predicates: Counter[str] = Counter()
        self._redirects: list[tuple[str, str]] = []
        self._count = 0
        self._skipped: list[str] = []

    def skip(self, iri: str) -> None:
        """Count a triple that has an invalid address."""
        self._skipped.append(iri)

    def add(self, subject: str, predicate: str, value: Value) -> None:
        self._count += 1
        if self._count > MOST_TRIPLES:
            raise too_large(self.knowledge.origin)
        language = value.language.partition("-")[0]
        if self._language and language not in ("", "mul", self._language.partition("-")[0]):
            return
        entity = self.knowledge.entities.get(subject)
        if entity is None:
            entity = self.knowledge.entities[subject] = Entity(subject)
        if predicate in TYPES:
            entity.types.append(intern(value.entity or value.text))
        elif not value.entity and (predicate in _NAMES or predicate in _ALIASES):
            rank = 2 * (predicate in _ALIASES) + (language not in ("", "en", "mul"))
            self._names.setdefault(subject, []).append((rank, value.text))
            self._name_predicates[predicate] += predicate in _NAMES
        elif predicate == REDIRECT:
            self._redirects.append((subject, value.entity))
        elif not predicate.startswith(BOOKKEEPING):
            entity.facts.setdefault(intern(predicate), []).append(value)
            if predicate in _PAGES:
                entity.urls.append(value.entity or value.text)

    def finish(self, prefixes: dict[str, str]) -> Knowledge:
        knowledge = self.knowledge
        # These tell of facts and not of things. Our own facts have one each.
        for subject in [subject for subject, entity in knowledge.entities.items() if STATEMENT in entity.types]:
            del knowledge.entities[subject]
        for source, target in self._redirects:
            names = [name for _, name in self._names.pop(source, [])] or [spelled(source)]
            self._names.setdefault(target, [(1, spelled(target))]).extend((4, name) for name in names)
        for subject, entity in knowledge.entities.items():
            ranked = sorted(self._names.get(subject, ()), key=lambda entry: entry[0])
            entity.names = list(dict.fromkeys(name for _, name in ranked if name.strip()))
            if not entity.names and spelled(subject) != subject:
                entity.names = [spelled(subject)]
            for predicate, values in entity.facts.items():
                if len(values) > 1:
                    entity.facts[predicate] = list(dict.fromkeys(values))
        used = +self._name_predicates
        knowledge.name_predicate = used.most_common(1)[0][0] if used else LABEL
        knowledge.prefixes = {name: iri for name, iri in prefixes.items() if name}
        if self._skipped:
            count, example = counted(len(self._skipped), "triple"), shorten(self._skipped[0])
            knowledge.notes.append(f"{knowledge.origin}: skipped {count} with an invalid address, such as {example!r}.")
        return knowledge


def link_to(iri: str) -> Value:
    """An object that is an address. Its text stands in if the entity turns out to have no name."""
    return Value("" if iri.startswith("_:") else spelled(iri), iri)


def spelled(iri: str) -> str:
    """DBpedia's addresses spell their entities' names; any other stays as it is."""
    return unquote(iri.partition("/resource/")[2]).replace("_", " ") if "dbpedia.org/resource/" in iri else iri


def too_large(origin: str) -> InputError:
    return InputError(
        f"{origin} has more than the limit of {MOST_TRIPLES:,} triples. "
        "Export one class alone, or serve it from a SPARQL endpoint.",
        "There, choose a class with --class.",
    )
