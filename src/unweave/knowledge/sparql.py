"""Reading from a SPARQL endpoint, a page of rows at a time. Only checked addresses and numbers enter a query."""

import time
from collections.abc import Iterator
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx2
import pyoxigraph as ox

from unweave.errors import InputError
from unweave.knowledge.graph import MOST_TRIPLES, TYPES, Graph, too_large
from unweave.knowledge.model import Knowledge
from unweave.knowledge.rdf import id_of, value_of
from unweave.page.responses import without_login
from unweave.page.text import shorten, tidy

PAGE_ROWS = 10_000
TIMEOUT_SECONDS = 60.0
LONGEST_WAIT_SECONDS = 120.0
ATTEMPTS = 4
MOST_CLASSES = 1000
_BATCH = 200
_TRANSIENT = (429, 502, 503, 504)
_HEADERS = {"Accept": "application/sparql-results+json", "User-Agent": "unweave"}
_IS_A = f"({'|'.join(f'<{predicate}>' for predicate in TYPES)})"


class Endpoint:
    def __init__(self, url: str, timeout: float = TIMEOUT_SECONDS, page_rows: int = PAGE_ROWS) -> None:
        self._url, self._timeout, self._page_rows = url, timeout, page_rows
        self.name = without_login(url)
        self._client = httpx2.Client(headers=_HEADERS, timeout=timeout, follow_redirects=True)

    def close(self) -> None:
        self._client.close()

    def classes(self) -> dict[str, int]:
        """The classes with their sizes, largest first."""
        query = f"SELECT ?c (COUNT(DISTINCT ?s) AS ?n) WHERE {{ ?s {_IS_A} ?c FILTER(isIRI(?c)) }} GROUP BY ?c"
        rows = self.select(f"{query} ORDER BY DESC(?n) ?c LIMIT {MOST_CLASSES}")
        return {row["c"].value: int(row["n"].value) for row in rows if row["c"] is not None}

    def read(self, kind: str | None, language: str | None = None, sample: int | None = None) -> Knowledge:
        """A class's members, or a sample of them, and the entities that they link to. Without a class, everything."""
        graph, blanks = Graph(self.name, language), dict[str, str]()
        members = f"?s {_IS_A} {_iri(kind)} ." if kind else ""
        if sample:
            members = f"{{ SELECT DISTINCT ?s WHERE {{ {members} }} ORDER BY ?s LIMIT {sample} }}"
        elif self.select(f"SELECT ?s WHERE {{ {members} ?s ?p ?o }} LIMIT 1 OFFSET {MOST_TRIPLES}"):
            raise too_large(self.name)
        linked = {str(term) for term in self._add(graph, members, blanks) if isinstance(term, ox.NamedNode)}
        if kind:
            self._add(graph, f"{members.replace('?s', '?m')} ?m ?link ?s FILTER(isBlank(?s))", blanks)
            linked |= {_iri(kind)}
            waiting = sorted(iri for iri in linked if iri[1:-1] not in graph.knowledge.entities)
            for first in range(0, len(waiting), _BATCH):
                self._add(graph, f"VALUES ?s {{ {' '.join(waiting[first : first + _BATCH])} }}", blanks)
        return graph.finish({})

    def _add(self, graph: Graph, subjects: str, blanks: dict[str, str]) -> set[Any]:
        objects = set()
        for row in self._pages(f"SELECT DISTINCT ?s ?p ?o WHERE {{ {subjects} ?s ?p ?o }} ORDER BY ?s ?p ?o"):
            if not isinstance(row["o"], ox.Triple):
                graph.add(id_of(row["s"], blanks), row["p"].value, value_of(row["o"], blanks))
                objects.add(row["o"])
        return objects

    def _pages(self, query: str) -> Iterator[Any]:
        """A server may cap a page below what was asked, so only an empty one is the last."""
        offset = 0
        while rows := self.select(f"{query} LIMIT {self._page_rows} OFFSET {offset}"):
            yield from rows
            offset += len(rows)

    def select(self, query: str) -> list[Any]:
        answer = self._post(query)
        try:
            results = ox.parse_query_results(answer.content, ox.QueryResultsFormat.JSON)
            if isinstance(results, ox.QuerySolutions):
                return list(results)
        except SyntaxError:
            pass
        raise InputError(
            f"{self.name} does not answer as a SPARQL endpoint. Give the address that takes queries, "
            "which often ends in /sparql or /query, or download the file and give its path."
        )

    def _post(self, query: str) -> httpx2.Response:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                answer = self._client.post(self._url, data={"query": query})
            except httpx2.TimeoutException:
                raise InputError(
                    f"{self.name} gave no answer in {self._timeout:g} s. Choose a smaller class, or use a dump."
                ) from None
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                raise InputError(f"{self.name} cannot be reached: {error}. Check the address.") from None
            if answer.is_success:
                return answer
            if answer.status_code not in _TRANSIENT or attempt == ATTEMPTS:
                break
            wait = _wait(answer.headers.get("Retry-After", ""), attempt)
            if wait > LONGEST_WAIT_SECONDS:
                raise InputError(f"{self.name} asks for a wait of {wait:.0f} s. Try again then, or use a dump.")
            time.sleep(wait)
        raise InputError(
            f"{self.name} answered {answer.status_code}: {shorten(tidy(answer.text), 200)!r}. "
            "Check that it is a SPARQL endpoint, or try again later."
        )


def _iri(text: str) -> str:
    try:
        return str(ox.NamedNode(text))
    except ValueError as error:
        raise InputError(f"The class {text!r} is not a valid address: {error}. See `unweave classes`.") from None


def _wait(retry_after: str, attempt: int) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return max(mktime_tz(date) - time.time(), 0.0) if date else 2.0 ** (attempt - 1)
