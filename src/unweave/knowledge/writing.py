"""Writing facts as RDF. Each has a statement that gives its status, page and confidence.

New and known facts are also asserted. A conflicting one is only described, so that merging the file spoils nothing.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import IO, Any
from urllib.parse import quote

import pyoxigraph as ox

from unweave.knowledge.facts import Fact
from unweave.knowledge.graph import PREFIXES, STATEMENT, TYPE, XSD
from unweave.knowledge.model import Knowledge, Value
from unweave.knowledge.records import mint

FORMATS = {".nt": ox.RdfFormat.N_TRIPLES, ".ttl": ox.RdfFormat.TURTLE, ".jsonld": ox.RdfFormat.JSON_LD}
TERMS = "urn:unweave:term:"
_RDF = PREFIXES["rdf"]
_PROVENANCE = "http://www.w3.org/ns/prov#"
_OWN_PREFIXES = {"rdf": _RDF, "rdfs": PREFIXES["rdfs"], "xsd": XSD, "prov": _PROVENANCE, "unweave": TERMS}


def write_facts(records: Iterable[list[Fact]], knowledge: Knowledge, kind: str, stream: IO[bytes], suffix: str) -> None:
    """`records` holds each page's facts. New subjects get the class `kind`, if there is one."""
    prefixes = _OWN_PREFIXES | knowledge.prefixes if suffix == ".ttl" else None
    triples = (triple for facts in records for triple in dict.fromkeys(_triples(facts, knowledge, kind)))
    ox.serialize(triples, stream, FORMATS[suffix], prefixes=prefixes)


def _triples(facts: list[Fact], knowledge: Knowledge, kind: str) -> Iterator[ox.Triple]:
    for fact in facts:
        subject = _node(fact.subject)
        if kind and fact.subject not in knowledge.entities:
            yield ox.Triple(subject, _node(TYPE), _node(kind))
        if len(fact.path) == 2:
            middle, is_new = _between(fact, facts, knowledge)
            if is_new:
                yield ox.Triple(subject, _node(fact.path[0]), _node(middle))
            subject = _node(middle)
        triple = ox.Triple(subject, _node(fact.predicate), _term(fact.value))
        if fact.status != "conflicting":
            yield triple
        if fact.value.entity and fact.value.text and fact.value.entity not in knowledge.entities:
            yield from _name(fact, knowledge)
        yield from _statement(triple, fact)


def _name(fact: Fact, knowledge: Knowledge) -> Iterator[ox.Triple]:
    if fact.status != "known":
        yield ox.Triple(_node(fact.value.entity), _node(knowledge.name_predicate), _literal(fact.value.text))


def _between(fact: Fact, facts: list[Fact], knowledge: Knowledge) -> tuple[str, bool]:
    """The entity in the middle of a path of two, and whether it had to be made up."""
    entity = knowledge.entities.get(fact.subject)
    known = list(knowledge.linked(entity.facts.get(fact.path[0], []))) if entity else []
    holders = [middle.id for middle in known if fact.value in middle.facts.get(fact.path[1], [])]
    shown = [other.value.entity for other in facts if other.subject == fact.subject and other.path == fact.path[:1]]
    found = holders[:1] or list(filter(None, shown)) or [middle.id for middle in known]
    return (found[0], False) if len(found) == 1 else (mint(fact.subject, fact.path[0]), True)


def _statement(triple: ox.Triple, fact: Fact) -> Iterator[ox.Triple]:
    digest = sha256(f"{triple}\n{fact.page}".encode(errors="replace")).hexdigest()[:20]
    about: dict[str, Any] = {
        TYPE: _node(STATEMENT),
        _RDF + "subject": triple.subject,
        _RDF + "predicate": triple.predicate,
        _RDF + "object": triple.object,
        TERMS + "status": _literal(fact.status),
        TERMS + "confidence": ox.Literal(f"{fact.confidence:.3f}", datatype=_node(XSD + "decimal")),
        TERMS + "text": _literal(fact.text),
        _PROVENANCE + "wasDerivedFrom": _node(fact.page) if "://" in fact.page else _literal(fact.page),
    }
    statement = _node(f"urn:unweave:fact:{digest}")
    return (ox.Triple(statement, _node(predicate), value) for predicate, value in about.items())


def _term(value: Value) -> ox.NamedNode | ox.Literal:
    if value.entity:
        return _node(value.entity)
    if value.datatype:
        return ox.Literal(value.text, datatype=_node(value.datatype))
    return ox.Literal(value.text, language=value.language) if value.language else _literal(value.text)


def _literal(text: str) -> ox.Literal:
    return ox.Literal(text.encode(errors="replace").decode())  # a file's name may hold bytes that are not text


def _node(iri: str) -> ox.NamedNode:
    """What is not a valid address, such as a blank node's id or a link with a space, is escaped into one."""
    for spelling in (iri, quote(iri, safe="%/:?#@!$&'()*+,;=", errors="replace")):
        try:
            return ox.NamedNode(spelling)
        except ValueError:
            continue
    return ox.NamedNode("urn:unweave:node:" + quote(iri, safe="", errors="replace"))
