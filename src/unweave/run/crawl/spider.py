"""The downloading process: a spider that fetches the addresses which come down its pipe, and answers for each."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from threading import Thread
from typing import IO, Any
from urllib.parse import urlsplit

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.settings import default_settings

from unweave import limits
from unweave.page.responses import without_login
from unweave.run.crawl.messages import Download, DownloadSettings, Miss, receive, send
from unweave.run.crawl.middlewares import Courtesy, Credentials, StayOnSite, miss_of
from unweave.sources.refs import PageError
from unweave.sources.retries import RETRIED_STATUSES
from unweave.sources.sites import check_status, user_agent
from unweave.sources.web import MOST_REDIRECTS

# The first two no longer describe the body, and a session's cookie must not be kept in a file.
_DROPPED_HEADERS = (b"content-length", b"transfer-encoding", b"set-cookie")


def settings(download_settings: DownloadSettings) -> dict[str, Any]:
    return {
        # Among Scrapy's usual extensions are a telnet console and a remote control, which listen and run code.
        "EXTENSIONS": {path: None for path in default_settings.EXTENSIONS_BASE if not path.endswith(".AutoThrottle")},
        # These may drop a request without a word, and every request here is waited for.
        "SPIDER_MIDDLEWARES": dict.fromkeys(default_settings.SPIDER_MIDDLEWARES_BASE),
        "DOWNLOADER_MIDDLEWARES": {StayOnSite: 40, Courtesy: 110, Credentials: 700},
        "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3")),
        "COOKIES_ENABLED": False,
        "LOG_ENABLED": False,
        "USER_AGENT": user_agent(),
        "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"},
        "ROBOTSTXT_OBEY": download_settings.robots,
        "ROBOTSTXT_USER_AGENT": user_agent(),
        "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
        "AUTOTHROTTLE_ENABLED": True,
        "AUTOTHROTTLE_START_DELAY": download_settings.delay,
        "AUTOTHROTTLE_MAX_DELAY": max(60.0, download_settings.delay),
        "DOWNLOAD_DELAY": download_settings.delay,
        "DOWNLOAD_DELAY_JITTER": 0,  # jitter would undercut Crawl-delay
        "DOWNLOAD_TIMEOUT": download_settings.options.timeout,
        "DOWNLOAD_MAXSIZE": limits.PAGE_BYTES,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "TWISTED_DNS_RESOLVER": "scrapy.resolver.CachingHostnameResolver",  # the default knows no IPv6
        "RETRY_TIMES": download_settings.options.retries,
        "RETRY_HTTP_CODES": list(RETRIED_STATUSES),
        "REDIRECT_MAX_TIMES": MOST_REDIRECTS,
        "METAREFRESH_MAXDELAY": 1,  # a page that moves on only after a while has something to show first
    }


class Fetcher(Spider):
    name = "unweave"

    def __init__(self, download_settings: DownloadSettings, orders: IO[bytes], replies: IO[bytes]) -> None:
        super().__init__()
        self.download_settings, self._orders, self._replies = download_settings, orders, replies
        self._writer = ThreadPoolExecutor(1)  # a full pipe must not stop the downloads under way, which would time out

    def reply(self, message: Any) -> None:
        self._writer.submit(send, self._replies, message)

    async def start(self) -> AsyncIterator[Request]:
        urls = asyncio.Queue[str]()
        Thread(target=self._listen, args=(asyncio.get_running_loop(), urls), daemon=True).start()
        while url := await urls.get():
            # Scrapy would take this response for the host's rules, and wait for ever if it is a redirect.
            meta = {"dont_obey_robotstxt": urlsplit(url).path == "/robots.txt", "asked": url}
            try:
                request = Request(url, self._answer, errback=self._fail, meta=meta, dont_filter=True)
            except ValueError as error:
                self.reply((url, Miss("bad address", f"{error}.")))
            else:
                yield request

    def _listen(self, loop: asyncio.AbstractEventLoop, urls: asyncio.Queue[str]) -> None:
        while url := receive(self._orders):
            loop.call_soon_threadsafe(urls.put_nowait, url)
        os._exit(0)  # the crawl is over, or was killed

    def _answer(self, response: Response) -> None:
        answer: Download | Miss
        try:
            check_status(response.status)
        except PageError as error:
            detail = "Try again later, with a longer --delay." if response.status == 429 else error.detail
            answer = Miss(error.cause, detail, response.status in RETRIED_STATUSES)
        else:
            kept = [name for name in response.headers if name.lower() not in _DROPPED_HEADERS]
            headers = [(name, value) for name in kept for value in response.headers.getlist(name)]
            answer = Download(without_login(response.url).partition("#")[0], headers, response.body, time.time())
        self.reply((response.meta["asked"], answer))

    def _fail(self, failure: Any) -> None:
        self.reply((failure.request.meta["asked"], miss_of(failure.value, self.download_settings.options.timeout)))


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints stays out of the replies
    orders = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    if download_settings := receive(orders):
        process = AsyncCrawlerProcess(settings(download_settings))
        process.crawl(Fetcher, download_settings, orders, replies)
        process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
