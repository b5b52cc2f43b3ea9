"""Crawling a site and extracting from the pages that fit."""

import os
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Any
from urllib.parse import urlsplit

from unweave import extras
from unweave.api.extraction import Wrappers, load_wrappers
from unweave.errors import InputError
from unweave.files import StrPath
from unweave.page.responses import without_login
from unweave.printable import printable
from unweave.run.crawl.messages import DownloadSettings
from unweave.run.crawl.route import Progress, Route
from unweave.run.shard import Job
from unweave.run.summary import keep_earlier_output, problem_lines
from unweave.run.tally import Tally
from unweave.sinks.layout import columns_of
from unweave.sinks.sink import open_sink
from unweave.sources.options import SourceOptions
from unweave.sources.refs import Failure
from unweave.sources.sites import site_of
from unweave.wrapper.field import Record

DELAY = 0.25


def crawl(
    wrapper: Wrappers,
    starts: str | Iterable[str],
    *,
    links: Wrappers | None = None,
    follow: str | Iterable[str] = (),
    next_pages: bool = True,
    all_links: bool = False,
    max_pages: int | None = None,
    max_depth: int | None = None,
    delay: float = DELAY,
    robots: bool = True,
    state: StrPath | None = None,
    warc: StrPath | None = None,
    check: bool = True,
    on_failure: Callable[[Failure], object] | None = None,
    **options: Any,
) -> "Crawl":
    """Stream a record for each page that fits, starting from pages or sitemaps and staying on their sites.

    `links` is a wrapper for list pages, whose link fields lead to the pages wanted. `follow` names those fields, of
    `links` or else of `wrapper`. With `state`, a file, the same call resumes a crawl that was stopped.
    Each page that fails or does not fit goes to `on_failure`; without that, a warning at the end tells of them.
    `options` are those of `SourceOptions` for HTTP, such as `headers`.
    """
    extras.require("scrapy", "crawl", "Crawling")
    from unweave.run.crawl.links import link_fields

    if delay < 0 or (max_pages is not None and max_pages < 1) or (max_depth is not None and max_depth < 0):
        raise InputError("The page limit must be 1 or more, and the depth limit and the delay 0 or more.")
    job, urls = Job(load_wrappers(wrapper), check=check), _start_urls(_listed(starts))
    names = _listed(follow)
    leaders = load_wrappers(links) if links is not None else job.wrappers if names else {}
    fields = link_fields(list(leaders.values()), names) if leaders else []
    route = Route(urls, fields, next_pages, all_links, max_pages, max_depth)
    download_settings = DownloadSettings(urls, _for_crawling(SourceOptions(**options), urls), delay, robots)
    return Crawl(job, route, download_settings, state, warc, on_failure)


def _listed(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _start_urls(given: list[str]) -> tuple[str, ...]:
    from unweave.run.crawl.addresses import crawlable

    if not given:
        raise InputError("A crawl needs a page or a sitemap to start from. Give its URL.")
    for url in given:
        if not crawlable(url):
            raise InputError(f"A crawl cannot start from {url}. Give a web address, such as https://shop.example/.")
        if without_login(url) != url:
            raise InputError(f"Take the login out of {without_login(url)}, and give it in an Authorization header.")
    return tuple(map(crawlable, given))


def _for_crawling(options: SourceOptions, starts: tuple[str, ...]) -> SourceOptions:
    if options.render or options.wait_for:
        raise InputError("A crawl does not run JavaScript. Give the pages' URLs to `extract`, with rendering.")
    if options.proxy and not (site_of(options.proxy) and urlsplit(options.proxy).scheme in ("http", "https")):
        raise InputError("The proxy is not one that a crawl can use. Write it as http://host:port.")
    if (options.headers or options.cookies) and not options.sites and len(set(map(site_of, starts))) > 1:
        raise InputError("The crawl starts on several sites. Name those that get the headers and cookies with --site.")
    return options


class Crawl(Iterator[Record]):
    """An iterator of records. The site is crawled as it advances; `tally` and `progress` tell how it went so far."""

    def __init__(
        self,
        job: Job,
        route: Route,
        download_settings: DownloadSettings,
        state: StrPath | None,
        warc: StrPath | None,
        on_failure: Callable[[Failure], object] | None,
    ) -> None:
        self._job, self._route, self._download_settings, self._state, self._warc = (
            job,
            route,
            download_settings,
            state,
            warc,
        )
        self._on_failure = on_failure
        self.tally, self.progress = Tally(), Progress()
        self.on_page: Callable[[], None] | None = None
        """Called as each link is done with."""
        self._records: Generator[Record, None, None] | None = None

    def __next__(self) -> Record:
        if self._records is None:
            self._records = self._run()
        return next(self._records)

    def close(self) -> None:
        """Stop a crawl that was not run to its end."""
        if self._records is not None:
            self._records.close()

    def save(self, path: StrPath | None, format: str | None = None) -> Tally:
        """Write every record to a file, in the format of its extension, or with None to standard output."""
        self.close()
        fields = (field for wrapper in self._job.wrappers.values() for field in wrapper.fields)
        columns = columns_of(fields, ["_page", *["_wrapper"] * self._job.routes])
        with open_sink(path, columns, format) as sink, closing(self._run()) as records:
            for record in records:
                sink.write(record)
                if path in (None, "-"):
                    sink.flush()  # a crawl is slow, and whoever reads the pipe should not wait for a full chunk
            keep_earlier_output(self.tally, path)
        self.tally.losses += sink.losses
        return self.tally

    def _run(self) -> Generator[Record, None, None]:
        from unweave.run.crawl.archive import open_archive
        from unweave.run.crawl.downloads import Downloads
        from unweave.run.crawl.state import open_state
        from unweave.run.crawl.walk import Walk

        with ExitStack() as stack:
            keep = stack.enter_context(open_archive(os.fspath(self._warc))) if self._warc else None
            state = stack.enter_context(open_state(self._state)) if self._state else None
            downloads = stack.enter_context(closing(Downloads(self._download_settings, state)))
            self.tally, self.progress = Tally(), Progress(resumed=len(state or ()))
            walk = stack.enter_context(
                closing(Walk(self._job, self._route, self.tally, self.progress, self._on_failure))
            )
            for record in walk.records(downloads, keep):
                if self.on_page:
                    self.on_page()
                if record is not None:
                    yield record
            if self.tally.nothing_read:
                raise InputError(self.tally.why_nothing())
        if self._on_failure is None and not self.tally.all_well:
            warnings.warn("\n".join(map(printable, problem_lines(self.tally))), stacklevel=3)
