"""Asking a SPARQL endpoint one query at a time."""

import os
import time
from multiprocessing import TimeoutError as Overdue
from multiprocessing.pool import ThreadPool
from xml.etree import ElementTree

import httpx2
import msgspec

from unweave import limits
from unweave.errors import InputError, reason_of
from unweave.knowledge.rdf import Term
from unweave.page.responses import without_login
from unweave.sources.refs import PageError
from unweave.sources.retries import RETRIED_STATUSES, Retrier, TransientError, retry_after
from unweave.sources.sites import user_agent
from unweave.values.text import shorten, tidy

TIMEOUT_SECONDS = 60.0
RETRIES = 3
ANSWER_BYTES = 500 * limits.MEGABYTE
_MOST_REDIRECTS = 5
_ACCEPT = "application/sparql-results+json, application/sparql-results+xml;q=0.8"
_BLAZEGRAPH_TIMEOUT = b"java.util.concurrent.TimeoutException"  # Wikidata's, also after the start of an answer
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

Row = dict[str, Term]


class OutOfTime(InputError):
    """A smaller query may yet be answered."""


class _Results(msgspec.Struct):
    bindings: list[Row]


class _Answer(msgspec.Struct):
    results: _Results


class Endpoint:
    """`contact` goes into the User-Agent, where public services ask for a way to reach the user."""

    def __init__(self, url: str, contact: str | None = None, timeout: float = TIMEOUT_SECONDS) -> None:
        self._url, self._timeout, self.name = url, timeout, without_login(url)
        contact = contact or os.environ.get("UNWEAVE_CONTACT", "")
        if not (contact.isascii() and contact.isprintable()):
            raise InputError(f"The contact {contact!r} cannot be sent. Give an e-mail address or a URL in ASCII.")
        agent = f"{user_agent()} ({contact})" if contact else user_agent()
        self._client = httpx2.Client(headers={"Accept": _ACCEPT, "User-Agent": agent}, timeout=timeout)
        self._pool = ThreadPool(1)  # a client's own timeout starts again with every byte

    def close(self) -> None:
        self._client.close()
        self._pool.close()

    def select(self, query: str) -> list[Row]:
        form, body = self._post(query)
        try:
            return _from_xml(body) if "xml" in form else msgspec.json.decode(body, type=_Answer).results.bindings
        except (msgspec.DecodeError, ElementTree.ParseError, UnicodeError) as error:
            if _BLAZEGRAPH_TIMEOUT in body:
                raise self._out_of_time() from None
            if "sparql-results" in form:
                raise InputError(f"{self.name} gave an answer that is not valid: {error}. Use a dump.") from None
        raise InputError(
            f"{self.name} does not answer as a SPARQL endpoint. Give the address that takes queries, "
            "which often ends in /sparql or /query, or download the file and give its path."
        )

    def _out_of_time(self) -> OutOfTime:
        return OutOfTime(f"{self.name} ran out of time, and gave a part of its answer at most. Use a dump.")

    def _post(self, query: str) -> tuple[str, bytes]:
        def ask(_: str) -> tuple[str, bytes]:
            answer, body = self._pool.apply_async(self._send, (query,)).get(self._timeout)
            # Virtuoso, which serves DBpedia, marks by this header an answer that its time limit cut short.
            if answer.headers.get("X-SQL-State") == "S1TAT" or (answer.is_error and _BLAZEGRAPH_TIMEOUT in body):
                raise self._out_of_time()
            if not answer.is_success:
                said = (
                    f"{self.name} answered {answer.status_code}: {shorten(tidy(body.decode(errors='replace')), 200)!r}."
                )
                if answer.status_code in RETRIED_STATUSES and b"SR353" not in body:
                    raise TransientError("busy", said, retry_after(answer.headers.get("Retry-After")))
                raise PageError(f"HTTP {answer.status_code}", said)
            return answer.headers.get("Content-Type", ""), body

        try:
            return Retrier(RETRIES).attempt(ask, self._url)
        except PageError as error:
            raise InputError(
                f"{error.detail} Check that {self.name} is a SPARQL endpoint, or use a dump.",
                "It may want your e-mail address, as --contact." * (error.cause == "HTTP 403"),
            ) from None
        except (Overdue, httpx2.TimeoutException):
            raise InputError(
                f"{self.name} gave no whole answer in {self._timeout:g} s. Choose a smaller class, or use a dump."
            ) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise InputError(f"{self.name} cannot be reached: {reason_of(error)}. Check the address.") from None

    def _send(self, query: str) -> tuple[httpx2.Response, bytes]:
        """Left to itself, a client follows most redirects with a GET that has lost the query."""
        deadline = time.monotonic() + self._timeout
        for _ in range(_MOST_REDIRECTS):
            body = bytearray()
            with self._client.stream("POST", self._url, data={"query": query}) as answer:
                for piece in answer.iter_bytes():
                    body += piece
                    if time.monotonic() > deadline:
                        raise Overdue
                    if len(body) > ANSWER_BYTES:
                        raise PageError("too large", f"An answer is over {ANSWER_BYTES // limits.MEGABYTE} MB.")
            if answer.next_request is None:
                break
            self._url = str(answer.next_request.url)
        return answer, bytes(body)


def _from_xml(body: bytes) -> list[Row]:
    results = ElementTree.fromstring(body).find("{*}results")
    if results is None:
        raise ElementTree.ParseError("it has no results")
    return [{binding.get("name", ""): _term(node) for binding in row for node in binding} for row in results]


def _term(node: ElementTree.Element) -> Term:
    return Term(node.tag.rpartition("}")[2], node.text or "", node.get("datatype", ""), node.get(_LANGUAGE, ""))
