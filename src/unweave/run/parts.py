"""A run that writes a folder of parts, one for each shard, and marks those that are finished so that it can resume."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from unweave import storage
from unweave.errors import InputError
from unweave.run.engines import Engine
from unweave.run.marks import MARKS, read_mark, write_mark
from unweave.run.shard import Batch, Job, extract_shard
from unweave.run.tally import UNFIT, Tally
from unweave.run.tasks import Crashed
from unweave.sinks.layout import OutputColumn
from unweave.sinks.sink import open_sink
from unweave.sources.addresses import Address, fetched
from unweave.sources.bundles import Bundle, unbundled
from unweave.sources.options import SourceOptions
from unweave.sources.refs import Failure, Held, PageRef
from unweave.wrapper.health import Counts, Monitor

SHARD_PAGES = 1000
COMPLETE = "_SUCCESS"
_SHARD_BYTES = 50_000_000
_SHARDS_AHEAD = 16
_PART = re.compile(r"\.?part-\d{5,}\.")
_LASTING = (UNFIT, "empty", "not HTML", "too large", "damaged", "truncated", "no pages", "HTTP 404", "HTTP 410")


class Plan(msgspec.Struct, frozen=True):
    job: Job
    options: SourceOptions
    folder: str
    format: str
    columns: tuple[OutputColumn, ...]

    def part(self, number: int) -> str:
        return f"part-{number:05}.{self.format}"


class _Mark(msgspec.Struct):
    fingerprint: str
    tally: Tally
    failures: list[Failure]
    health: dict[str, Counts]


def write_parts(plan: Plan, inputs: Iterable[PageRef], engine: Engine, size: int = SHARD_PAGES) -> Iterator[Batch]:
    """Each shard's result, in order. When they are all there, the folder holds this run's parts and no others."""
    _prepare(plan.folder)
    parts, is_complete = set(), True
    shards = enumerate(_shards(inputs, size))
    for number, result in enumerate(engine.map(write_part, plan, shards, _SHARDS_AHEAD)):
        parts.add(plan.part(number))
        if isinstance(result, Crashed):
            is_complete = False
            yield _crashed(result.task[1])
        else:
            yield result
    _remove_leftovers(plan.folder, parts)
    if is_complete:
        write_mark(f"{plan.folder}/{COMPLETE}", {"shards": len(parts)})


def write_part(plan: Plan, shard: tuple[int, list[PageRef]]) -> Batch:
    """The part appears whole or not at all, and its mark after it. So a shard can be run twice with no harm."""
    number, inputs = shard
    part, mark_path = f"{plan.folder}/{plan.part(number)}", f"{plan.folder}/{MARKS}/{plan.part(number)}.done"
    fingerprint = _fingerprint(plan, inputs)
    mark = read_mark(mark_path, _Mark)
    if mark and mark.fingerprint == fingerprint and (storage.stamp(part) or not mark.tally.records):
        return _resumed(mark, plan.job)
    storage.remove(mark_path)
    tally, failures = Tally(), list[Failure]()
    with open_sink(part, plan.columns, plan.format) as sink:
        for record in extract_shard(plan.job, fetched(unbundled(inputs, plan.options)), tally, failures.append):
            sink.write(record)
    tally.losses += sink.losses
    if not tally.records:
        storage.remove(part)  # some readers of a folder stumble on an empty file
    if not any(map(_may_pass, failures)):
        health = {name: monitor.counts() for name, monitor in tally.monitors.items()}
        write_mark(mark_path, _Mark(fingerprint, replace(tally, monitors={}), failures, health))
    return Batch(None, tally, failures)


def _resumed(mark: _Mark, job: Job) -> Batch:
    """The shard's result as it was, so that the report is that of an unbroken run."""
    monitors = {name: Monitor(job.wrappers[name].fields) for name in mark.health}
    for name, monitor in monitors.items():
        monitor.add_counts(mark.health[name])
    return Batch(None, replace(mark.tally, resumed=mark.tally.pages, monitors=monitors), mark.failures)


def _may_pass(failure: Failure) -> bool:
    """A shard that met a dead network or disk is not finished. An error page stored in an archive stays one."""
    is_stored = failure.cause.startswith("HTTP") and not storage.is_url(failure.name)
    return failure.cause not in _LASTING and not is_stored


def _shards(inputs: Iterable[PageRef], size: int) -> Iterator[list[PageRef]]:
    """An archive is a shard by itself."""
    shard: list[PageRef] = []
    held = 0
    for ref in inputs:
        if shard and (len(shard) >= size or held >= _SHARD_BYTES or Bundle in (type(ref), type(shard[-1]))):
            yield shard
            shard, held = [], 0
        shard.append(ref)
        held += len(ref.markup) if isinstance(ref, Held) else 0
    if shard:
        yield shard


def _fingerprint(plan: Plan, inputs: list[PageRef]) -> str:
    """Of all that decides a part, so that a mark does not hold for another wrapper or for changed files."""
    job, options = plan.job, plan.options
    wrappers = {name: wrapper.dumps() for name, wrapper in job.wrappers.items()}
    settings = job.force, job.keep_unfit, job.check, options.render, options.wait_for, options.html_column
    digest = hashlib.sha256(repr((wrappers, settings)).encode())
    for ref in inputs:
        is_file = not isinstance(ref, (Held, Failure)) and not (isinstance(ref, Address) and storage.is_url(ref.name))
        content = ref.markup if isinstance(ref, Held) else storage.stamp(ref.name) if is_file else None
        digest.update(ascii((ref.name, content)).encode())
    return digest.hexdigest()


def _crashed(inputs: list[PageRef]) -> Batch:
    failures = [
        Failure(ref.name, "crashed", "Its shard's worker died each time. Run again to retry.") for ref in inputs
    ]
    tally = Tally(pages=len(failures))
    for failure in failures:
        tally.fail(failure)
    return Batch(None, tally, failures)


def _prepare(folder: str) -> None:
    names = storage.names_in(folder)
    if MARKS not in names and any(map(_PART.match, names)):
        raise InputError(f"{folder} holds parts that unweave did not write, and they would be lost. Name a new folder.")
    storage.make_folder(f"{folder}/{MARKS}")
    write_mark(f"{folder}/{MARKS}/started", {})  # an object store has no empty folders
    storage.remove(f"{folder}/{COMPLETE}")


def _remove_leftovers(folder: str, parts: set[str]) -> None:
    """What a killed run had begun, and what an earlier run of more shards or another format had written."""
    for place in (f"{folder}/{MARKS}", folder):
        for name in storage.names_in(place):
            if _PART.match(name) and name.removesuffix(".done") not in parts:
                with suppress(OSError):
                    storage.remove(f"{place}/{name}")
