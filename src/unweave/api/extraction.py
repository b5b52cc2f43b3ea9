"""Extracting from many pages."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from unweave.errors import InputError
from unweave.files import StrPath
from unweave.run.engines import Engine
from unweave.run.shard import Batch, Job
from unweave.run.stream import stream_batches
from unweave.run.tally import Tally
from unweave.sinks.layout import Column, columns_of
from unweave.sinks.sink import open_sink
from unweave.sources.options import SourceOptions
from unweave.sources.pages import fetched, list_pages
from unweave.sources.refs import PageRef, knows_address
from unweave.wrapper.field import Record
from unweave.wrapper.wrapper import Wrapper, load

Wrappers = Wrapper | StrPath | Mapping[str, Wrapper]
_PREVIEWED = 20
_LOOKED_AHEAD = 200


def extract(
    wrapper: Wrappers,
    sources: Any,
    *,
    force: bool = False,
    keep_unfit: bool = False,
    check: bool = True,
    workers: int | None = 1,
    engine: str = "local",
    address: str | None = None,
    **options: Any,
) -> "Extraction":
    """Stream a record for each page that fits, in order.

    `wrapper` may be a file, or a folder or dict of wrappers to route among. `sources` are files, folders, globs,
    archives, URLs or pages. `workers=None` uses every core. `options` are those of `SourceOptions`, such as `headers`.
    """
    job = Job(load_wrappers(wrapper), force, keep_unfit, check)
    width = None if engine == "ray" and workers == 1 else workers
    return Extraction(job, sources, SourceOptions(**options), Engine(engine, width, address))


def load_wrappers(given: Wrappers) -> dict[str, Wrapper]:
    """A single wrapper has the name ""; those of a folder have their files' names."""
    if isinstance(given, Wrapper):
        return {"": given}
    if isinstance(given, Mapping):
        wrappers = dict(given)
    elif os.path.isdir(given):
        names = sorted(name for name in os.listdir(given) if name.endswith(".json") and not name.startswith("."))
        wrappers = {name.removesuffix(".json"): load(os.path.join(given, name)) for name in names}
    else:
        return {"": load(given)}
    if not wrappers:
        raise InputError(f"{given} holds no wrapper. Give a file that `unweave learn -o` wrote, or a folder of them.")
    return wrappers


class Extraction(Iterator[Record]):
    """An iterator of records. Pages are read as it advances, and `tally` tells what became of them so far."""

    def __init__(self, job: Job, sources: Any, options: SourceOptions, engine: Engine) -> None:
        if job.force and job.routes:
            raise InputError("Forcing needs a single wrapper: among several, the one that fits is chosen.")
        self.job, self.sources, self.options, self.engine = job, sources, options, engine
        self.tally = Tally()
        self.on_batch: Callable[[Batch], None] | None = None
        """Called as each batch of pages is done, with its own tally and all of its failures."""
        self._records: Iterator[Record] | None = None
        self._peeked: deque[Record] = deque()

    def __next__(self) -> Record:
        return self._peeked.popleft() if self._peeked else next(self._running())

    def _running(self) -> Iterator[Record]:
        if self._records is None:
            self._records = chain.from_iterable(self._chunks(list_pages(self.sources, self.options), list))
        return self._records

    def _chunks(self, refs: Iterator[PageRef], encode: Callable[[list[Record]], Any]) -> Iterator[Any]:
        self.tally = Tally()
        for batch in stream_batches(self.job, fetched(refs), encode, self.engine):
            if self.on_batch:
                self.on_batch(batch)
            self.tally.merge(batch.tally)
            yield batch.chunk
        if self.tally.nothing_read:
            raise InputError(self.tally.why_nothing())

    def columns(self, with_url: bool) -> tuple[Column, ...]:
        leading = ["_page", *["_url"] * with_url, *["_wrapper"] * self.job.routes]
        return columns_of((field for wrapper in self.job.wrappers.values() for field in wrapper.fields), leading)

    def save(self, path: StrPath | None, format: str | None = None) -> Tally:
        """Write every record to a file, in the format of its extension, or with None to standard output."""
        refs, ahead = list_pages(self.sources, self.options), []
        for ref in islice(refs, _LOOKED_AHEAD):
            ahead.append(ref)
            if knows_address(ref):
                break
        with open_sink(path, self.columns(any(map(knows_address, ahead))), format) as sink:
            for chunk in self._chunks(chain(ahead, refs), sink.encoder):
                sink.add(chunk)
        self.tally.losses += sink.losses
        return self.tally
