"""A run whose records come back in input order, batch by batch, in flat memory."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from unweave.run.engines import Crashed, Engine
from unweave.run.shard import Batch, Job, extract_batch
from unweave.sources.refs import Failure, Held, PageRef
from unweave.wrapper.field import Record

FEW_PAGES = 32
"""Up to so many are done before workers could start."""
_WORTH_WORKERS = 0.1
"""Seconds of work, after which even few pages go to workers."""
_MOST_PAGES = 256
_MOST_BYTES = 2_000_000


def stream_batches(
    job: Job, refs: Iterable[PageRef], encode: Callable[[list[Record]], Any], engine: Engine
) -> Iterator[Batch]:
    batches = _batches(refs, engine.width)
    work = job, encode
    if engine.name == "local":
        # These come out at once, which also suits a slow source, such as a site or a pipe.
        deadline = time.process_time() + _WORTH_WORKERS
        for batch in islice(batches, FEW_PAGES):
            yield extract_batch(work, batch)
            if time.process_time() > deadline:
                break
        if (following := next(batches, None)) is None:
            return
        batches = chain([following], batches)
    for result in engine.map(extract_batch, work, batches):
        if isinstance(result, Crashed):
            yield from _page_by_page(work, result.task, engine)
        else:
            yield result


def _page_by_page(work: Any, refs: list[PageRef], engine: Engine) -> Iterator[Batch]:
    """Find the page that kills its worker, and keep the others."""
    for ref, result in zip(refs, engine.map(extract_batch, work, ([ref] for ref in refs))):
        if isinstance(result, Crashed):
            failure = Failure(ref.name, "crashed", "Its worker died each time, perhaps for lack of memory.")
            result = extract_batch(work, [failure])
        yield result


def _batches(refs: Iterable[PageRef], width: int) -> Iterator[list[PageRef]]:
    """They grow with the run, so that handing them over costs little and the last one keeps no core waiting long."""
    batch: list[PageRef] = []
    size = 0
    for count, ref in enumerate(refs):
        batch.append(ref)
        size += len(ref.markup) if type(ref) is Held else 0
        if count < FEW_PAGES or len(batch) >= min(_MOST_PAGES, 4 + count // (12 * width)) or size >= _MOST_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
