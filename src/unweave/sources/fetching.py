"""Fetching pages in the background."""

from functools import cached_property
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import TYPE_CHECKING, Self

from unweave.sources.options import SourceOptions
from unweave.sources.refs import Failure, PageError, PageRef, held
from unweave.sources.retries import Retrier
from unweave.sources.web import Client

if TYPE_CHECKING:
    from unweave.sources.rendering import Browser


class Fetcher:
    """This pool's threads are daemons, unlike an executor's, so that Ctrl-C does not wait for a slow site."""

    def __init__(self, options: SourceOptions) -> None:
        self.width = 1 if options.render else options.connections  # Playwright belongs to one thread
        self._options, self._retrier = options, Retrier(options.retries)
        self._client = None if options.render else Client(options)
        self._pool = ThreadPool(self.width)

    def start(self, name: str, url: str) -> "AsyncResult[PageRef]":
        return self._pool.apply_async(self._fetch, (name, url))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, stopped: object, *_: object) -> None:
        self._retrier.closed.set()
        self._pool.apply_async(self._close)
        self._pool.close()
        if stopped is None:
            self._pool.join()

    @cached_property
    def _source(self) -> "Client | Browser":
        if self._client:
            return self._client
        from unweave.sources.rendering import Browser

        return Browser(self._options)

    def _fetch(self, name: str, url: str) -> PageRef:
        try:
            return held(self._retrier.attempt(self._source.fetch, url))
        except PageError as error:
            return Failure(name, error.cause, error.detail)

    def _close(self) -> None:
        self._source.close()
