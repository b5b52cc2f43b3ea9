"""A run whose records come back in input order, batch by batch, in flat memory."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from unweave.extras import require
from unweave.run.engines import Engine
from unweave.run.shard import Batch, Job, extract_batch
from unweave.run.tally import Tally
from unweave.run.tasks import Crashed
from unweave.sources.addresses import fetched
from unweave.sources.bundles import Bundle, unbundled
from unweave.sources.options import SourceOptions
from unweave.sources.refs import Failure, Held, PageError, PageRef
from unweave.storage import is_local, suffix_of
from unweave.wrapper.field import Record
from unweave.wrapper.health import Monitor

if TYPE_CHECKING:
    from unweave.sources.warc_slices import Slice

FEW_PAGES = 32
"""Up to so many are done before workers that were asked for could start."""
LARGE_WARC = 8_000_000
_WORTH_WORKERS = 0.1
"""Seconds of work, after which pages go to workers. A shorter run would end before they had started."""
_MOST_PAGES = 512
_MOST_BYTES = 2_000_000

Work = tuple[Job, Callable[[list[Record]], Any]]


def stream_batches(work: Work, inputs: Iterable[PageRef], options: SourceOptions, engine: Engine) -> Iterator[Batch]:
    """`work` is the job, and what makes a chunk of a batch's records."""
    has_workers = engine.name == "local" and engine.width > 1
    for is_sliced, group in groupby(inputs, lambda ref: has_workers and type(ref) is Bundle and _is_large_warc(ref)):
        if is_sliced:
            for bundle in group:
                yield from _by_slices(work, bundle.name, options, engine)
        else:
            yield from _by_pages(work, fetched(unbundled(group, options)), engine)


def _by_pages(work: Work, refs: Iterable[PageRef], engine: Engine) -> Iterator[Batch]:
    batches = _batches(refs, engine.width)
    if engine.name == "local":
        monitors: dict[str, Monitor] = {}  # shared, as summing up a monitor for each small batch would cost more
        deadline, done = time.process_time() + _WORTH_WORKERS, 0
        for batch in islice(batches, FEW_PAGES if (engine.workers or 1) > 1 else None):
            yield (first := extract_batch(work, batch, monitors))
            done += first.tally.records
            if engine.width > 1 and time.process_time() > deadline:
                break
        yield Batch(work[1]([]), Tally(monitors=monitors), [])
        if (following := next(batches, None)) is None:
            return
        batches, work = chain([following], batches), (replace(work[0], after=done), work[1])
    for result in engine.map(extract_batch, work, batches):
        if isinstance(result, Crashed):
            yield from _page_by_page(work, result.task, engine)
        else:
            yield result


def _page_by_page(work: Work, refs: list[PageRef], engine: Engine) -> Iterator[Batch]:
    """Find the page that kills its worker, and keep the others."""
    for result in engine.map(extract_batch, work, ([ref] for ref in refs)):
        if isinstance(result, Crashed):
            failure = Failure(result.task[0].name, "crashed", "Its worker died each time, perhaps for lack of memory.")
            result = extract_batch(work, [failure])
        yield result


def _batches(refs: Iterable[PageRef], width: int) -> Iterator[list[PageRef]]:
    """The first pages go one by one, so that a slow source shows results at once.

    Then batches grow with the run: handing them over costs little, and the last one keeps no core waiting long.
    """
    batch: list[PageRef] = []
    size, most = 0, 1
    for count, ref in enumerate(refs, 1):
        batch.append(ref)
        if isinstance(ref, Held):
            size += len(ref.markup)
        if len(batch) >= most or size >= _MOST_BYTES:
            yield batch
            batch, size, most = [], 0, 1 if count < FEW_PAGES else min(_MOST_PAGES, 4 + count // (8 * width))
    if batch:
        yield batch


def _is_large_warc(ref: PageRef) -> bool:
    with suppress(OSError):
        return suffix_of(ref.name) == ".warc" and is_local(ref.name) and os.path.getsize(ref.name) >= LARGE_WARC
    return False


def _by_slices(work: Work, path: str, options: SourceOptions, engine: Engine) -> Iterator[Batch]:
    """From the first slice that is not whole, the file is read straight through, which tells a bad cut from damage."""
    require("fastwarc", "warc", f"Reading {path}")
    from unweave.sources.warc_slices import slices

    done = pages = 0
    with closing(engine.map(_extract_slice, work, slices(path, options))) as results:
        for result in results:
            if result is None or isinstance(result, Crashed):
                break
            done, batch = result
            pages += batch.tally.pages
            yield batch
    yield from _by_pages(work, Bundle(path, asked_for=not pages, start=done if pages else 0).refs(options), engine)


def _extract_slice(work: Work, piece: "Slice") -> tuple[int, Batch] | None:
    job = replace(work[0], after=_MOST_PAGES) if piece.start else work[0]
    try:
        return piece.end, extract_batch((job, work[1]), piece.refs())
    except (OSError, PageError):
        return None
