"""Putting the links of sitemaps and pages in the frontier."""

from collections import Counter
from hashlib import blake2b
from typing import Any, NamedTuple

from unweave.page.page import Page
from unweave.run.crawl.accounts import Accounts
from unweave.run.crawl.frontier import PAGING, Frontier, QueuedLink
from unweave.run.crawl.links import acting_links, all_links, field_links
from unweave.run.crawl.paging import counts_more, says_more
from unweave.run.crawl.politeness import LEAVES_SITE
from unweave.run.crawl.route import Route
from unweave.run.crawl.sitemaps import read_sitemap
from unweave.sources.refs import PageError
from unweave.sources.replies import Reply
from unweave.sources.sites import site_of
from unweave.wrapper.field import Record
from unweave.wrapper.reading import Reading
from unweave.wrapper.wrapper import Wrapper

NOT_WHOLE = "not whole"
_NO_WAY_ON = "The list has more, which was not reached. Name its parameter with --cursor or --page-param."
_NO_LINKS = "None of its rows has a link. If the site has changed, repair the wrapper."


class Visit(NamedTuple):
    link: QueuedLink
    reply: Reply
    page: Page
    record: Record | None
    """The main wrapper's, if it fits."""
    lists: dict[Wrapper, Reading]
    """The readings of the link wrappers that fit."""

    @property
    def tables(self) -> list[list[Any]]:
        records = [self.record or {}, *(reading.record for reading in self.lists.values())]
        return [value for record in records for value in record.values() if type(value) is list]

    @property
    def rows(self) -> int:
        return max(map(len, self.tables), default=0)

    @property
    def fits(self) -> bool:
        return self.record is not None or bool(self.lists)

    @property
    def digest(self) -> bytes:
        """Empty for a page with a record but no list, since two such pages may well be alike."""
        tables = self.tables
        return _digest((self.record, tables)) if tables or not self.fits else b""

    @property
    def first_page(self) -> str:
        return self.link.first_page or self.link.url


class Follower:
    def __init__(self, route: Route, frontier: Frontier, accounts: Accounts) -> None:
        self._route, self._frontier, self._accounts = route, frontier, accounts
        self._sites = set(map(site_of, route.starts))

    def follow_sitemap(self, link: QueuedLink, reply: Reply) -> bool:
        """Gives whether the reply is a sitemap. Raises PageError if it should be one, and is not or is of no use."""
        sitemap = read_sitemap(reply.url, reply.body)
        if sitemap is None and link.kind == "start":
            if site_of(reply.url) not in self._sites:
                raise PageError(LEAVES_SITE, f"It leads to {reply.url}, which is no sitemap.")
            return False
        if sitemap is None or (link.kind == "start" and not (sitemap.pages or sitemap.sitemaps)):
            raise PageError("no sitemap", "It lists no page and no sitemap.")
        self._queue([QueuedLink(url, "listed", expected=bool(self._route.only)) for url in sitemap.pages])
        self._queue([QueuedLink(url, "sitemap") for url in sitemap.sitemaps])
        if not sitemap.is_whole:
            raise PageError(NOT_WHOLE, "The sitemap is cut off, so pages may be missing.")
        if link.kind == "start" and sitemap.pages and not any(site_of(url) in self._sites for url in sitemap.pages):
            advice = f"Its pages are on {site_of(sitemap.pages[0])}. To crawl them, give a start URL on that site too."
            raise PageError("another site", advice)
        return True

    def repeats(self, visit: Visit) -> bool:
        """Past its end, a list often shows its last page again, or its first, with yet another next link."""
        link = visit.link
        if link.kind not in PAGING or (self._route.all_links and not visit.fits):
            return False
        is_stale = link.kind != "next" and any(visit.tables) and not self._has_new_rows(visit)
        is_empty = link.kind == "counted" and visit.fits and not any(visit.tables)
        if not (is_stale or is_empty or (link.previous and visit.digest == link.previous)):
            return False
        is_second = is_stale and link.depth == 1
        if says_more(visit.page) or (is_second and (link.kind == "cursor" or counts_more(visit.page, visit.rows))):
            raise PageError(NOT_WHOLE, _NO_WAY_ON)  # the site has ignored the parameter
        return True

    def _has_new_rows(self, visit: Visit) -> bool:
        rows = (row for table in visit.tables for row in table)
        return self._frontier.is_new(f"row {_digest((visit.first_page, row)).hex()}" for row in rows)

    def follow_page(self, visit: Visit) -> str:
        """Gives why the page's list is not whole, or nothing."""
        link, route = visit.link, self._route
        links = [found for wrapper in visit.lists for found in self._field_links(visit, wrapper)]
        has_links = any(found.url for found in links)
        self._queue(links)
        # On a detail page, "next" leads to another product or to more comments, and neither was asked for.
        has_rows = any(type(row) is dict for table in visit.tables for row in table[:1])
        is_detail = link.kind == "field" or (link.kind == "listed" and visit.record is not None and not has_rows)
        can_go_on = self._follow_paging(visit) if has_links or not is_detail else True
        if route.all_links:
            self._follow_all(visit)
        if not has_links and not is_detail and self._has_link_rows(visit):
            return _NO_LINKS
        return (visit.reply.shortfall or ("" if can_go_on else _NO_WAY_ON)) if visit.fits else ""

    def _follow_all(self, visit: Visit) -> None:
        acting, links = acting_links(visit.page) if self._route.is_signed_in else set(), []
        for url in all_links(visit.page):
            if url not in acting:
                links.append(QueuedLink(url, "other", visit.link.depth + 1, False))
            elif self._frontier.is_new([f"acts {url}"]):
                self._accounts.progress.acting += 1
                self._accounts.pass_over(url)
        self._queue(links)

    def _has_link_rows(self, visit: Visit) -> bool:
        fields = self._route.link_fields
        return any(
            reading.matches.get(path[0]) for by, reading in visit.lists.items() for path in fields[by] if path[1:]
        )

    def _follow_paging(self, visit: Visit) -> bool:
        """False if the page says that there is more, and no way to it is found."""
        link, rows = visit.link, visit.rows
        may_count = link.kind in ("start", "counted", "field")
        found = self._route.paging.next_pages(visit.page, visit.reply.header(b"link"), rows, may_count)
        if not self._route.next_pages:
            self._accounts.progress.broken_off += bool(found)
            return True
        if any(kind != "next" for _, kind in found):
            self._has_new_rows(visit)
        how = link.depth + 1, link.expected or visit.fits, visit.first_page, visit.digest
        self._queue([QueuedLink(url, kind, *how) for url, kind in found])
        return bool(found) or not (says_more(visit.page) or (link.kind == "start" and counts_more(visit.page, rows)))

    def _field_links(self, visit: Visit, wrapper: Wrapper) -> list[QueuedLink]:
        join, reading, depth = self._route.join, visit.lists[wrapper], visit.link.depth + 1
        links, met, fields = [], Counter[bytes](), dict(self._route.link_fields[wrapper])
        for row, url in join.rows(wrapper, reading, fields.pop(join.links[wrapper])) if join else ():
            # A row that comes again on a later page is the same row: lists shift while they are read.
            met[digest := _digest((row, url))] += 1
            key = f"{digest.hex()} {met[digest]}"
            links.append(QueuedLink(url, "row", depth, row={"_page": visit.reply.url} | row, key=key))
        return links + [QueuedLink(url, "field", depth) for url in field_links(visit.page, reading.matches, fields)]

    def _queue(self, links: list[QueuedLink]) -> None:
        progress, limit, kept = self._accounts.progress, self._route.max_depth, []
        for link in links:
            if self._route.leaves_out(link.url, link.kind == "listed"):
                progress.broken_off += link.kind in ("sitemap", *PAGING)
                self._accounts.pass_over(link.url)
            elif link.kind not in ("row", "sitemap") and site_of(link.url) not in self._sites:
                progress.off_site += 1
                progress.broken_off += link.kind in PAGING
            elif limit is not None and link.depth > limit:
                progress.too_deep += not self._frontier.knows(link.url)
            else:
                kept.append(link)
        self._frontier.add(kept)


def _digest(value: Any) -> bytes:
    return blake2b(ascii(value).encode(), digest_size=16).digest()
