"""Walking a site breadth first, and extracting from the pages that fit."""

from collections import deque
from collections.abc import Callable, Iterator
from hashlib import blake2b

import msgspec

from unweave.page.page import Page
from unweave.page.responses import charset_of
from unweave.run.crawl.downloads import Downloads
from unweave.run.crawl.frontier import Frontier, Kind, QueuedLink
from unweave.run.crawl.links import all_links, field_links, next_links
from unweave.run.crawl.messages import DISALLOWED, LEAVES_SITE, Download, Miss
from unweave.run.crawl.route import Progress, Route
from unweave.run.crawl.sitemaps import read_sitemap
from unweave.run.shard import Job
from unweave.run.tally import Tally
from unweave.sources.refs import Failure, PageError, check_type, checked_page
from unweave.sources.sites import site_of
from unweave.wrapper.field import Record

_ASKED_AHEAD = 8


class Walk:
    def __init__(
        self, job: Job, route: Route, tally: Tally, progress: Progress, on_failure: Callable[[Failure], object] | None
    ) -> None:
        self._job, self._route, self._tally, self._progress = job, route, tally, progress
        self._on_failure = on_failure
        self._sites = set(map(site_of, route.starts))
        self._frontier = Frontier()

    def records(self, downloads: Downloads, keep: Callable[[Download], object] | None) -> Iterator[Record | None]:
        """For each link, its record or None. Answers are taken in the order asked, so timing changes nothing."""
        asked: deque[QueuedLink] = deque()
        frontier = self._frontier
        frontier.add(QueuedLink(url, "start", expected=not self._route.all_links) for url in self._route.starts)
        while True:
            while frontier.waiting and len(asked) < self._room():
                if not frontier.was_visited((link := frontier.take()).url):
                    downloads.ask(link.url)
                    asked.append(link)
            self._progress.waiting = frontier.waiting + len(asked)
            if not asked:
                return
            link = asked.popleft()
            yield self._take(link, downloads.answer(link.url), keep)

    def close(self) -> None:
        self._frontier.close()

    def _room(self) -> int:
        limit = self._route.max_pages
        return _ASKED_AHEAD if limit is None else min(_ASKED_AHEAD, limit - self._tally.pages)

    def _take(
        self, link: QueuedLink, answer: Download | Miss, keep: Callable[[Download], object] | None
    ) -> Record | None:
        if isinstance(answer, Miss):
            self._miss(link, answer)
            return None
        if not self._frontier.visit(answer.url):
            return None
        try:
            if link.kind in ("start", "sitemap") and self._read_as_sitemap(link, answer):
                return None
            check_type(answer.content_type)
            page = checked_page(answer.body, answer.url, answer.url, charset_of(answer.content_type))
        except PageError as error:
            if link.expected or link.kind == "start" or error.cause != "not HTML":
                self._miss(link, Miss(error.cause, error.detail))
            return None
        if keep:
            keep(answer)
        return self._extract(link, page)

    def _miss(self, link: QueuedLink, miss: Miss) -> None:
        if miss.cause == DISALLOWED and link.kind not in ("start", "sitemap"):
            self._progress.disallowed += 1
        elif miss.cause == LEAVES_SITE and link.kind == "other":
            self._progress.off_site += 1
        else:
            self._tally.pages += 1
            self._fail(Failure(link.url, miss.cause, miss.detail))
            self._progress.passing_failures += miss.transient

    def _fail(self, failure: Failure) -> None:
        self._tally.fail(failure)
        if self._on_failure:
            self._on_failure(failure)

    def _read_as_sitemap(self, link: QueuedLink, answer: Download) -> bool:
        listed = read_sitemap(answer.url, answer.body)
        if listed is None and link.kind == "start":
            return False
        if listed is None or (link.kind == "start" and not any(listed)):
            raise PageError("no sitemap", "It lists no page and no sitemap.")
        self._follow([QueuedLink(url, "listed", expected=False) for url in listed[0]])
        self._follow([QueuedLink(url, "sitemap") for url in listed[1]])
        return True

    def _extract(self, link: QueuedLink, page: Page) -> Record | None:
        readings = [(wrapper.read(page), paths) for wrapper, paths in self._route.link_fields]
        details = [url for reading, paths in readings for url in field_links(page, reading.matches, paths)]
        own = [wrapper.read(page) for wrapper in self._job.wrappers.values()]
        digest = _digest([reading.record for reading in own if reading.fits], details)
        self._tally.pages += 1
        if link.kind == "next" and digest and digest == link.previous:
            return None  # past its end, a list often shows its last page again, with yet another next link
        self._follow_page(link, page, details, digest)
        leads_on = details or (link.kind != "field" and any(reading.fits for reading, _ in readings))
        if not any(reading.fits for reading in own) and (leads_on or not link.expected):
            return None
        record, failure = self._job.outcome(page, self._tally)
        if failure:
            self._fail(failure)
        self._tally.records += record is not None
        return record

    def _follow_page(self, link: QueuedLink, page: Page, details: list[str], digest: bytes) -> None:
        def links(urls: list[str], kind: Kind, expected: bool, previous: bytes = b"") -> list[QueuedLink]:
            return [QueuedLink(url, kind, link.depth + 1, expected, previous) for url in urls]

        self._follow(links(details, "field", True))
        if self._route.all_links:
            self._follow(links(all_links(page), "other", False))
        # On a detail page, "next" leads to another product or to more comments, and neither was asked for.
        if self._route.next_pages and (details or link.kind != "field"):
            self._follow(links(next_links(page), "next", link.expected, digest))

    def _follow(self, links: list[QueuedLink]) -> None:
        on_site = [link for link in links if site_of(link.url) in self._sites]
        self._progress.off_site += len(links) - len(on_site)
        limit = self._route.max_depth
        if on_site and limit is not None and on_site[0].depth > limit:
            self._progress.too_deep += sum(not self._frontier.knows(link.url) for link in on_site)
        else:
            self._frontier.add(on_site)


def _digest(records: list[Record], details: list[str]) -> bytes:
    """Empty for a page with a record but no list, since two such pages may well be alike."""
    if records and not details and not any(type(value) is list for record in records for value in record.values()):
        return b""
    return blake2b(msgspec.msgpack.encode((records, details)), digest_size=16).digest()
