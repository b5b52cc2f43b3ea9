"""Fetching a few pages at once while keeping their order."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from queue import SimpleQueue
from typing import Any

from unweave.sources.options import SourceOptions
from unweave.sources.refs import Address, Failure, PageError, PageRef, held
from unweave.sources.web import Client, Patience

Order = tuple[Address, Future[PageRef]]


def fetch_in_order(refs: Iterable[PageRef], options: SourceOptions) -> Iterator[PageRef]:
    """Each Address becomes its page, or a Failure. Other references pass as they are."""
    width = 1 if options.render else options.connections
    orders, patience = SimpleQueue[Order | None](), Patience(options.retries)
    client = None if options.render else Client(options)
    threads: list[threading.Thread] = []
    coming: deque[PageRef | Future[PageRef]] = deque()
    try:
        for ref in refs:
            if isinstance(ref, Address):
                coming.append(future := Future[PageRef]())
                orders.put((ref, future))
                if len(threads) < width:
                    # Daemons, so that Ctrl-C does not wait for a slow site.
                    threads.append(
                        threading.Thread(target=_serve, args=(orders, client, patience, options), daemon=True)
                    )
                    threads[-1].start()
            else:
                coming.append(ref)
            while coming and (len(coming) > 4 * width or not isinstance(coming[0], Future) or coming[0].done()):
                yield _awaited(coming.popleft())
        yield from map(_awaited, coming)
    finally:
        patience.closed.set()
        for _ in threads:
            orders.put(None)
        if client:
            client.close()
    for thread in threads:
        thread.join()


def _awaited(item: PageRef | Future[PageRef]) -> PageRef:
    return item.result() if isinstance(item, Future) else item


def _serve(
    orders: SimpleQueue[Order | None], client: Client | None, patience: Patience, options: SourceOptions
) -> None:
    if client:
        _take_orders(orders, client, patience)
        return
    from unweave.sources.rendering import Browser

    with closing(Browser(options)) as browser:  # Playwright belongs to one thread, and one with no event loop
        _take_orders(orders, browser, patience)


def _take_orders(orders: SimpleQueue[Order | None], fetcher: Any, patience: Patience) -> None:
    for address, future in iter(orders.get, None):
        try:
            future.set_result(held(patience.attempt(fetcher.fetch, address.url)))
        except PageError as error:
            future.set_result(Failure(address.name, error.cause, error.detail))
        except Exception as error:  # raised again in the thread that waits for this page
            future.set_exception(error)
