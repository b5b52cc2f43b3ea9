"""Reading knowledge from a SPARQL endpoint, by queries that never count or sort a whole large class.

Only checked addresses, escaped labels and numbers enter a query.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

import pyoxigraph as ox

from unweave.errors import InputError
from unweave.knowledge.endpoint import Endpoint, OutOfTime, Row
from unweave.knowledge.graph import BOOKKEEPING, MOST_TRIPLES, PREFIXES, TYPES, Graph, too_large
from unweave.knowledge.model import LABEL, Knowledge
from unweave.knowledge.rdf import Blanks, add_triple, is_valid

PAGE_ROWS = 10_000  # the most that DBpedia gives
MOST_MEMBERS = 200_000
MOST_CLASSES = 1000
SAMPLED_TYPES = 100_000
_BATCH = 100
_NOT_NESTED = "FILTER(!isBlank(?s) || NOT EXISTS { ?owner ?link ?s })"
_USEFUL = "FILTER(" + " && ".join(f'!STRSTARTS(STR(?p), "{start}")' for start in BOOKKEEPING) + ")"
_LANGUAGE = re.compile(r"[A-Za-z]{2,8}")


class Reader:
    def __init__(self, endpoint: Endpoint, language: str | None = None, page_rows: int = PAGE_ROWS) -> None:
        self.endpoint, self._language, self._page_rows = endpoint, language, page_rows
        self._tag = (language or "").lower().partition("-")[0]
        if language and not _LANGUAGE.fullmatch(self._tag):
            raise InputError(f"{language!r} is not a language's tag. Give one such as en or pt-BR.")
        self._answers, self._longest, self._sorts_inside = 0, 0, False

    def classes(self) -> list[str]:
        """The commonest first. Of a large graph, only those of a sample."""
        typed = f"SELECT ?s ?c WHERE {{ {_is_a('?c')} }} LIMIT {SAMPLED_TYPES}"
        query = f"SELECT ?c (COUNT(DISTINCT ?s) AS ?n) WHERE {{ {{ {typed} }} }} GROUP BY ?c ORDER BY DESC(?n) ?c"
        kinds = (row["c"] for row in self.endpoint.select(f"{query} LIMIT {MOST_CLASSES}") if "c" in row)
        return [kind.value for kind in kinds if kind.type == "uri" and is_valid(kind.value)]

    def classes_labelled(self, label: str) -> list[str]:
        """By a look-up of the exact label, which an endpoint of any size has an index for."""
        texts = dict.fromkeys((label, label.lower(), label.capitalize()))
        labels = (ox.Literal(text, language=tag) for text in texts for tag in {None, "en", "mul", self._tag or None})
        pattern = (
            f"VALUES ?l {{ {' '.join(sorted(map(str, labels)))} }} ?c <{LABEL}> ?l FILTER EXISTS {{ {_is_a('?c')} }}"
        )
        return sorted(
            row["c"].value for row in self.endpoint.select(f"SELECT DISTINCT ?c WHERE {{ {pattern} }} LIMIT 20")
        )

    def size(self, kind: str) -> int:
        """It stops counting just past the most members that can be read."""
        members = f"SELECT ?s WHERE {{ {_is_a(_iri(kind))} }} LIMIT {MOST_MEMBERS + 1}"
        rows = self.endpoint.select(f"SELECT (COUNT(DISTINCT ?s) AS ?n) WHERE {{ {{ {members} }} }}")
        return int(rows[0]["n"].value) if rows else 0

    def read(self, kind: str | None, sample: int | None = None) -> Knowledge:
        """A class's members, or a sample of them, and the entities that they link to. Without a class, everything."""
        graph = Graph(self.endpoint.name, self._language)
        if kind is None:
            if self._has_more("?s ?p ?o", MOST_TRIPLES):
                raise too_large(self.endpoint.name)
            self._add(graph, self._facts(_NOT_NESTED))
            return graph.finish({})
        members = self._members(kind, sample)
        linked = self._add_all(graph, members, "")
        if None in members:
            blank = (
                f"{{ SELECT ?s WHERE {{ {_is_a(_iri(kind))} FILTER(isBlank(?s)) }} LIMIT {sample or MOST_MEMBERS} }}"
            )
            linked |= self._add(graph, self._facts(blank))
        only_names = f"FILTER(?p IN ({', '.join(f'<{iri}>' for iri in (LABEL, *TYPES))}))"
        self._add_all(graph, linked - graph.knowledge.entities.keys(), only_names if sample else "")
        entities = graph.knowledge.entities.values()
        terms = {term for entity in entities for term in (*entity.facts, *entity.types)}
        terms = {term.replace(PREFIXES["wdt"], PREFIXES["wd"]) for term in terms}  # Wikidata labels a property there
        self._add_all(graph, terms - graph.knowledge.entities.keys(), f"FILTER(?p = <{LABEL}>)")
        return graph.finish({})

    def _has_more(self, pattern: str, count: int) -> bool:
        return bool(self.endpoint.select(f"SELECT ?s WHERE {{ {pattern} }} LIMIT 1 OFFSET {count}"))

    def _members(self, kind: str, sample: int | None) -> set[str | None]:
        """With None for any that have no address. They come in the endpoint's own order, which spares it a sort."""
        query, rows = f"SELECT ?s WHERE {{ {_is_a(_iri(kind))} }}", list[Row]()
        if not sample and self._has_more(_is_a(_iri(kind)), MOST_MEMBERS):
            raise InputError(
                f"The class {kind} has more than the limit of {MOST_MEMBERS:,} members at {self.endpoint.name}. "
                "Choose a narrower class, or export the members that you need."
            )
        while len(rows) < (sample or MOST_MEMBERS) and (page := self._page(query, len(rows), sample)):
            rows += page
        return {row["s"].value if row["s"].type == "uri" else None for row in rows}

    def _add_all(self, graph: Graph, subjects: Iterable[str | None], only: str) -> set[str]:
        iris, linked = sorted(filter(None, subjects)), set[str]()
        for iri in (iri for iri in iris if not is_valid(iri)):
            graph.skip(iri)
        iris = list(filter(is_valid, iris))
        for first in range(0, len(iris), _BATCH):
            linked |= self._add(graph, self._facts_of(iris[first : first + _BATCH], only))
        return linked

    def _facts_of(self, iris: Sequence[str], only: str) -> list[list[Row]]:
        """Half as many are asked for at a time, if the endpoint runs out of time."""
        try:
            return list(self._facts(f"VALUES ?s {{ {' '.join(map(_iri, iris))} }} {only}"))
        except OutOfTime:
            if len(iris) < 2:
                raise
        return self._facts_of(iris[: len(iris) // 2], only) + self._facts_of(iris[len(iris) // 2 :], only)

    def _facts(self, subjects: str) -> Iterator[list[Row]]:
        """Pages of rows, which end with a whole subject where they can: the last one's rows are asked for again.

        A blank node's label holds only within one answer, so its facts come in the same rows as its owner's.
        """
        tags = f'LANG(?o) = "" || LANG(?o) = "mul" || LANGMATCHES(LANG(?o), "{self._tag}")'
        filters = _USEFUL + (f" FILTER(!isLiteral(?o) || {tags})" if self._tag else "")
        pattern = f"{subjects} ?s ?p ?o {filters} OPTIONAL {{ ?o ?q ?v FILTER(isBlank(?o)) }}"
        query, offset = f"SELECT DISTINCT ?s ?p ?o ?q ?v WHERE {{ {pattern} }} ORDER BY ?s ?p ?o ?q ?v", 0
        while rows := self._page(query, offset):
            if len(rows) < self._longest:  # a server may cap its pages below what was asked, but all alike
                yield rows
                return
            last = rows[-1]["s"]
            yield (whole := list(takewhile(lambda row: row["s"] != last, rows)) or rows)  # noqa: B023
            offset += len(whole)

    def _page(self, query: str, offset: int, size: int | None = None) -> list[Row]:
        window = f"LIMIT {size or self._page_rows} OFFSET {offset}"
        try:
            rows = self.endpoint.select(
                f"SELECT * WHERE {{ {{ {query} }} }} {window}" if self._sorts_inside else f"{query} {window}"
            )
        except InputError as error:
            # Virtuoso, which serves DBpedia, pages far into a sorted answer only if a subquery does the sorting.
            if self._sorts_inside or "SR353" not in str(error):
                raise
            self._sorts_inside = True
            return self._page(query, offset, size)
        self._longest = max(self._longest, len(rows))
        return rows

    def _add(self, graph: Graph, pages: Iterable[list[Row]]) -> set[str]:
        """Gives the addresses that the subjects link to."""
        linked = set()
        for rows in pages:
            self._answers += 1
            blanks = Blanks(f"a{self._answers}b")
            triples = ((row[s], row[p].value, row[o]) for row in rows for s, p, o in ("spo", "oqv") if p in row)
            for subject, predicate, value in dict.fromkeys(triples):
                add_triple(graph, subject, predicate, value, blanks)
                linked |= (
                    {value.value} if value.type == "uri" and predicate not in TYPES and is_valid(value.value) else set()
                )
        return linked


def _is_a(kind: str) -> str:
    return " UNION ".join(f"{{ ?s <{predicate}> {kind} }}" for predicate in TYPES)


def _iri(text: str) -> str:
    try:
        return str(ox.NamedNode(text))
    except ValueError as error:
        raise InputError(f"The class {text!r} is not a valid address: {error}.", "See `unweave classes`.") from None
