"""Reading from a SPARQL endpoint, a page of rows at a time. Only checked addresses and numbers enter a query."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import httpx2
import pyoxigraph as ox

from unweave.errors import InputError
from unweave.knowledge.graph import MOST_TRIPLES, TYPES, Graph, too_large
from unweave.knowledge.model import Knowledge
from unweave.knowledge.rdf import Blanks, add_triple
from unweave.page.responses import without_login
from unweave.sources.refs import PageError
from unweave.sources.retries import RETRIED_STATUSES, Retrier, TransientError, retry_after
from unweave.values.text import shorten, tidy

PAGE_ROWS = 10_000
TIMEOUT_SECONDS = 60.0
RETRIES = 3
MOST_CLASSES = 1000
_BATCH = 200
_MOST_REDIRECTS = 5
_HEADERS = {"Accept": "application/sparql-results+json, application/sparql-results+xml;q=0.8", "User-Agent": "unweave"}
_NOT_NESTED = "FILTER(!isBlank(?s) || NOT EXISTS { ?owner ?link ?s })"
_ODD_BLANK = re.compile(rb'("bnode",\s*"value":\s*")nodeID://')  # Virtuoso's labels, which the parser refuses
_IS_A = f"({'|'.join(f'<{predicate}>' for predicate in TYPES)})"


class Endpoint:
    def __init__(self, url: str, timeout: float = TIMEOUT_SECONDS, page_rows: int = PAGE_ROWS) -> None:
        self._url, self._timeout, self._page_rows = url, timeout, page_rows
        self._answers, self._sorts_inside = 0, False
        self.name = without_login(url)
        self._client = httpx2.Client(headers=_HEADERS, timeout=timeout)

    def close(self) -> None:
        self._client.close()

    def classes(self) -> dict[str, int]:
        """The classes with their sizes, largest first."""
        query = f"SELECT ?c (COUNT(DISTINCT ?s) AS ?n) WHERE {{ ?s {_IS_A} ?c FILTER(isIRI(?c)) }} GROUP BY ?c"
        rows = self.select(f"{query} ORDER BY DESC(?n) ?c LIMIT {MOST_CLASSES}")
        return {row["c"].value: int(row["n"].value) for row in rows if row["c"] is not None}

    def read(self, kind: str | None, language: str | None = None, sample: int | None = None) -> Knowledge:
        """A class's members, or a sample of them, and the entities that they link to. Without a class, everything."""
        graph = Graph(self.name, language)
        members = f"?s {_IS_A} {_iri(kind)} ." if kind else ""
        if sample:
            members = f"{{ SELECT DISTINCT ?s WHERE {{ {members} }} ORDER BY ?s LIMIT {sample} }}"
        elif self.select(f"SELECT ?s WHERE {{ {members} ?s ?p ?o }} LIMIT 1 OFFSET {MOST_TRIPLES}"):
            raise too_large(self.name)
        linked = self._add(graph, members or _NOT_NESTED)
        if kind:
            waiting = sorted(iri for iri in {*linked, _iri(kind)} if iri[1:-1] not in graph.knowledge.entities)
            for first in range(0, len(waiting), _BATCH):
                self._add(graph, f"VALUES ?s {{ {' '.join(waiting[first : first + _BATCH])} }}")
        return graph.finish({})

    def _add(self, graph: Graph, subjects: str) -> set[str]:
        """Gives the addresses that the subjects link to.

        A blank node's label holds only within one answer, so its facts come in the same rows as its owner's.
        """
        linked = set()
        pattern = f"{subjects} ?s ?p ?o OPTIONAL {{ ?o ?q ?v FILTER(isBlank(?o)) }}"
        for rows in self._pages(f"SELECT DISTINCT ?s ?p ?o ?q ?v WHERE {{ {pattern} }} ORDER BY ?s ?p ?o ?q ?v"):
            self._answers += 1
            blanks = Blanks(f"a{self._answers}b")
            triples = ((row[s], row[p], row[o]) for row in rows for s, p, o in ("spo", "oqv") if row[p] is not None)
            for subject, predicate, value in dict.fromkeys(triples):
                add_triple(graph, subject, predicate, value, blanks)
            linked |= {str(row["o"]) for row in rows if isinstance(row["o"], ox.NamedNode)}
        return linked

    def _pages(self, query: str) -> Iterator[list[Any]]:
        """A server may cap a page below what was asked, so only an empty one is the last.

        A page ends with a whole subject where it can: the last one's rows are asked for again.
        """
        offset = 0
        while rows := self._page(query, offset):
            last = rows[-1]["s"]
            yield (whole := list(takewhile(lambda row: row["s"] != last, rows)) or rows)  # noqa: B023
            offset += len(whole)

    def _page(self, query: str, offset: int) -> list[Any]:
        window = f"LIMIT {self._page_rows} OFFSET {offset}"
        if not self._sorts_inside:
            try:
                return self.select(f"{query} {window}")
            except InputError as error:
                # Virtuoso, which serves DBpedia, pages far into a sorted answer only if a subquery does the sorting.
                if "SR353" not in str(error):
                    raise
                self._sorts_inside = True
        return self.select(f"SELECT * WHERE {{ {{ {query} }} }} {window}")

    def select(self, query: str) -> list[Any]:
        answer = self._post(query)
        if answer.headers.get("X-SQL-State") == "S1TAT":  # how Virtuoso marks an answer that its time limit cut short
            raise InputError(f"{self.name} ran out of time, and gave a part of its answer. Use a dump.")
        is_xml = "xml" in answer.headers.get("Content-Type", "")
        try:
            form = ox.QueryResultsFormat.XML if is_xml else ox.QueryResultsFormat.JSON
            results = ox.parse_query_results(_ODD_BLANK.sub(rb"\1", answer.content), form)
            if isinstance(results, ox.QuerySolutions):
                return list(results)
        except SyntaxError as error:
            if "sparql-results" in answer.headers.get("Content-Type", ""):
                raise InputError(f"{self.name} gave an answer that is not valid: {error.msg}. Use a dump.") from None
        raise InputError(
            f"{self.name} does not answer as a SPARQL endpoint. Give the address that takes queries, "
            "which often ends in /sparql or /query, or download the file and give its path."
        )

    def _post(self, query: str) -> httpx2.Response:
        def ask(_: str) -> httpx2.Response:
            answer = self._send(query)
            if not answer.is_success:
                said = f"{self.name} answered {answer.status_code}: {shorten(tidy(answer.text), 200)!r}."
                if answer.status_code in RETRIED_STATUSES:
                    raise TransientError("busy", said, retry_after(answer.headers.get("Retry-After")))
                raise PageError("refused", said)
            return answer

        try:
            return Retrier(RETRIES).attempt(ask, self._url)
        except PageError as error:
            raise InputError(f"{error.detail} Check that {self.name} is a SPARQL endpoint, or use a dump.") from None
        except httpx2.TimeoutException:
            raise InputError(
                f"{self.name} gave no answer in {self._timeout:g} s. Choose a smaller class, or use a dump."
            ) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise InputError(f"{self.name} cannot be reached: {error}. Check the address.") from None

    def _send(self, query: str) -> httpx2.Response:
        """Left to itself, a client follows most redirects with a GET that has lost the query."""
        for _ in range(_MOST_REDIRECTS):
            answer = self._client.post(self._url, data={"query": query})
            if answer.next_request is None:
                break
            self._url = str(answer.next_request.url)
        return answer


def _iri(text: str) -> str:
    try:
        return str(ox.NamedNode(text))
    except ValueError as error:
        raise InputError(f"The class {text!r} is not a valid address: {error}. See `unweave classes`.") from None
