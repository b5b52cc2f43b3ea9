"""What Scrapy's own components leave undone: staying on the site, the user's secrets, and the site's wishes on pace."""

import time
from collections import defaultdict
from typing import Any, Protocol, Self, cast
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DecompressionError,
    DownloadCancelledError,
    DownloadTimeoutError,
    IgnoreRequest,
)
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.robotstxt import RobotParser

from unweave import limits
from unweave.page.responses import without_login
from unweave.run.crawl.messages import DISALLOWED, LEAVES_SITE, DownloadSettings, Halt, Miss
from unweave.sources.retries import FIRST_PAUSE, LONGEST_WAIT, RETRIED_STATUSES, retry_after
from unweave.sources.sites import site_of, user_agent
from unweave.sources.web import MOST_REDIRECTS, private_headers

_SLOWEST = 30.0
_RECOVERY = 0.8
_IGNORE_ROBOTS = "If the site's owner allows it, give --ignore-robots."


class Refused(IgnoreRequest):
    def __init__(self, miss: Miss) -> None:
        super().__init__(miss.cause)
        self.miss = miss


def miss_of(error: BaseException, timeout: float) -> Miss:
    """What an error of Scrapy's means to the user."""
    text = str(error)
    if isinstance(error, Refused):
        return error.miss
    if isinstance(error, DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in text:
        return Miss("too large", f"The limit for one page is {limits.PAGE_BYTES // limits.MEGABYTE} MB, unpacked.")
    if isinstance(error, IgnoreRequest) and "robots.txt" in text:
        return Miss(DISALLOWED, _IGNORE_ROBOTS)
    if isinstance(error, IgnoreRequest) and "max redirections" in text:
        return Miss("redirect loop", f"It redirects more than {MOST_REDIRECTS} times. It may need a cookie.")
    if isinstance(error, DownloadTimeoutError):
        return Miss("timed out", f"It took over {timeout:g} s. Try a longer --timeout.", transient=True)
    if isinstance(error, (DecompressionError, IgnoreRequest)):
        return Miss("damaged", "The answer does not unpack.")
    if isinstance(error, CannotResolveHostError):
        return Miss("connection failed", "The host's name is not known.", transient=True)
    if "certificate" in text.lower() or "VerificationError" in text:
        return Miss("connection failed", "The site's certificate is not valid.")
    return Miss("connection failed", f"{text.rstrip('.') or type(error).__name__}.", transient=True)


class _Spider(Protocol):
    download_settings: DownloadSettings

    def reply(self, message: Any) -> None: ...


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.spider = cast(_Spider, crawler.spider)
        self.download_settings = self.spider.download_settings
        self.starts = {site_of(url): url for url in reversed(self.download_settings.starts)}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class StayOnSite(_Middleware):
    """Scrapy's own test lets through other ports, every subdomain, and any request that skips its duplicate filter."""

    def process_request(self, request: Request) -> None:
        if site_of(request.url) not in self.starts:
            advice = f"It leads to {without_login(request.url)}. To crawl that site too, give a start URL on it."
            raise Refused(Miss(LEAVES_SITE, advice))


class Credentials(_Middleware):
    """Sets the user's headers, cookies and proxy anew on every request, since a redirect copies the last one's.

    It keeps the site's cookies too. Scrapy's middleware for that downloads the public suffix list, which a jar for each
    site makes needless.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.jars: defaultdict[str, CookieJar] = defaultdict(CookieJar)

    def process_request(self, request: Request) -> None:
        options, site = self.download_settings.options, site_of(request.url)
        for name in ("Cookie", *options.headers):
            request.headers.pop(name, None)
        self.jars[site].add_cookie_header(request)
        own = (request.headers.get("Cookie") or b"").decode(errors="replace")
        for name, value in private_headers(request.url, self.starts[site], options, own).items():
            request.headers[name] = value
        request.headers.setdefault("User-Agent", user_agent())
        if options.proxy:
            request.meta["proxy"] = options.proxy

    def process_response(self, request: Request, response: Response) -> Response:
        self.jars[site_of(request.url)].extract_cookies(response, request)
        return response


class Courtesy(_Middleware):
    """Obeys Crawl-delay and Retry-After, which Scrapy ignores, and crawls no site whose robots.txt cannot be had.

    AutoThrottle sets a host's delay from its latency. Its handler is connected first, so this one has the last word.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.crawl_delays: dict[str, float] = {}
        self.slowdowns: defaultdict[str, float] = defaultdict(float)
        self.closed: dict[str, Miss] = {}
        crawler.signals.connect(self._read_robots, signals.robots_parsed)
        crawler.signals.connect(self._slow_down, signals.request_reached_downloader)
        crawler.signals.connect(self._heed, signals.response_downloaded)

    def process_request(self, request: Request) -> None:
        if miss := self.closed.get(urlsplit(request.url).netloc):
            raise Refused(miss)

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get("is_robotstxt_request") and (response.status >= 500 or response.status == 429):
            detail = f"Its robots.txt gave HTTP {response.status}, which forbids crawling for now. {_IGNORE_ROBOTS}"
            self._close(request, Miss("robots.txt unavailable", detail, transient=True))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if request.meta.get("is_robotstxt_request"):
            miss = miss_of(exception, self.download_settings.options.timeout)
            if miss.cause == LEAVES_SITE:
                miss = Miss("robots.txt unavailable", f"{miss.detail} {_IGNORE_ROBOTS}")
            if miss.cause != "redirect loop":  # RFC 9309 takes that as there being no rules
                self._close(request, miss)

    def _close(self, robots: Request, miss: Miss) -> None:
        self.closed[urlsplit(robots.meta.get("redirect_urls", [robots.url])[0]).netloc] = miss

    def _read_robots(self, robotparser: RobotParser, request: Request) -> None:
        delay = robotparser.crawl_delay(user_agent()) or 0.0
        if delay > max(LONGEST_WAIT, self.download_settings.delay):
            detail = f"Its robots.txt asks for {delay:g} s between requests. To go that slowly, give --delay {delay:g}."
            self._close(request, Miss("asked to wait", detail))
        else:
            self.crawl_delays[site_of(request.url)] = delay

    def _slow_down(self, request: Request) -> Any:
        site, slot = site_of(request.url), self.crawler.engine.downloader.slots[request.meta["download_slot"]]
        slot.delay = max(slot.delay, self.crawl_delays.get(site, 0.0), self.slowdowns[site])
        return slot

    def _heed(self, response: Response, request: Request) -> None:
        site, slowdown = site_of(request.url), self.slowdowns[site_of(request.url)]
        overloaded = response.status in (429, 503)
        self.slowdowns[site] = min(max(2 * slowdown, FIRST_PAUSE), _SLOWEST) if overloaded else slowdown * _RECOVERY
        slot = self._slow_down(request)
        wait = retry_after((response.headers.get("Retry-After") or b"").decode("latin-1"))
        if wait and response.status in RETRIED_STATUSES:
            slot.delay = max(slot.delay, FIRST_PAUSE)
            # The delay counts from here, for every request.
            slot.lastseen = time.monotonic() + min(wait, 2 * LONGEST_WAIT)
            if wait > LONGEST_WAIT:
                self.spider.reply(Halt(f"{site} wants no request for the next {wait:,.0f} s."))
