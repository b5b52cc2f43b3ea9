"""Finding a few more pages like a fetched one, by the links on it and on the pages above it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from posixpath import splitext
from urllib.parse import parse_qs, urljoin, urlsplit

from protego import Protego

from unweave.page.page import Page
from unweave.run.crawl.links import all_links, next_links, resolved
from unweave.sources.refs import Failure, PageError
from unweave.sources.sites import site_of, user_agent
from unweave.studio.adding import Added, Intake
from unweave.studio.jobs import Job
from unweave.studio.web import Visit
from unweave.wrapper.wrapper import Wrapper

WANTED = 5
_MOST_TRIED = 12
_PAGES_ABOVE = 3
_TRAIL = '[class*="readcrumb"] a[href], [aria-label*="readcrumb"] a[href]'


class Neighbours:
    """It stays on the page's site, and keeps to its robots.txt. A page is kept only if the wrapper reads it."""

    def __init__(self, intake: Intake, page: Page, wrapper: Wrapper, visit: Visit) -> None:
        self._intake, self._wrapper, self._visit = intake, wrapper, visit
        self._address, self._pages = page.url or "", [page]

    def add(self, job: Job) -> Added:
        outcome = Added()
        for address in islice(self._candidates(), _MOST_TRIED):
            job.report(f"Looking for pages like it: {outcome.added} so far", outcome.added / WANTED)
            page = self._intake.fetch(address, self._visit, job, self._is_alike)
            if not isinstance(page, Failure):
                self._pages.append(page)
                self._intake.take(page, outcome)
                self._intake.library.save_urls()
            if outcome.added == WANTED:
                break
        return outcome

    def _is_alike(self, page: Page) -> bool:
        reading = self._wrapper.read(page)
        return reading.fits and 2 * sum(map(bool, reading.matches.values())) >= len(self._wrapper.fields)

    def _candidates(self) -> Iterator[str]:
        """It goes on with the links of each page that is kept meanwhile."""
        is_list, seen = any(field.columns for field in self._wrapper.fields), {self._address}
        following = (link for page in self._pages for link in next_links(page) if is_list)
        alike = (link for page in chain(self._pages, self._above()) for link in self._shaped_alike(page))
        for address in chain(following, alike):
            if address not in seen and not self._intake.library.at_address(address) and self._is_allowed(address):
                yield address
            seen.add(address)

    def _shaped_alike(self, page: Page) -> list[str]:
        """The links that are built as the address is, those that share most of it first."""
        own = urlsplit(self._address).path.split("/")

        def shared(link: str) -> tuple[int, int]:
            pairs = list(zip(own, urlsplit(link).path.split("/")))
            return sum(one == other for one, other in pairs), sum(_form(one) == _form(other) for one, other in pairs)

        links = (link for link in all_links(page) if _shape(link) == _shape(self._address))
        return sorted(links, key=shared, reverse=True)

    def _above(self) -> Iterator[Page]:
        """The lists that the page is probably on: those of its trail, of its address, and the home page."""
        page, path = self._pages[0], urlsplit(self._address).path
        trail = [link.attr("href") or "" for link in reversed(page.root.select(_TRAIL))]
        holding = sorted((link for link in all_links(page) if path.startswith(urlsplit(link).path)), key=len)
        addresses = resolved([*trail, *reversed(holding), "/"], page)
        for address in islice(
            (one for one in addresses if one != self._address and self._is_allowed(one)), _PAGES_ABOVE
        ):
            try:
                yield self._visit.page(address)
            except PageError:
                continue

    def _is_allowed(self, address: str) -> bool:
        return site_of(address) == site_of(self._address) and self._robots.can_fetch(address, user_agent())

    @cached_property
    def _robots(self) -> Protego:
        text = self._visit.file(urljoin(self._address, "/robots.txt")) or b""
        return Protego.parse(text.decode("utf-8-sig", "replace"))


def _shape(address: str) -> tuple[int, str, set[str]]:
    """Its depth, its ending and its parameters, without those that only track a visit."""
    parts = urlsplit(address)
    keys = {key for key in parse_qs(parts.query) if not key.startswith(("utm_", "ref", "fbclid", "gclid"))}
    ending = splitext(parts.path)[1]
    return parts.path.rstrip("/").count("/"), ending if ending[1:].isalpha() else "", keys


def _form(part: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+(?:[-_][^\W\d]+)*", "a", part))
