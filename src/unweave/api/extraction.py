"""Extracting from many pages."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.util import find_spec
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import msgspec

from unweave import limits, storage
from unweave.errors import InputError, UnweaveError
from unweave.files import StrPath
from unweave.printable import printable
from unweave.run.engines import Engine
from unweave.run.shard import Batch, Job
from unweave.run.stream import stream_batches
from unweave.run.summary import keep_earlier_output, problem_lines
from unweave.run.tally import Tally
from unweave.sinks.layout import OutputColumn, columns_of, lines_of, typed_cell
from unweave.sinks.sink import format_of, open_sink
from unweave.sources.bundles import Bundle
from unweave.sources.options import SourceOptions
from unweave.sources.pages import knows_address, list_inputs
from unweave.sources.refs import Failure, PageRef, unreadable
from unweave.sources.saved import FileRef
from unweave.wrapper.field import Record
from unweave.wrapper.wrapper import Wrapper, loads

if TYPE_CHECKING:
    import pandas
    import polars

    from unweave.api.facts import FactsFile
    from unweave.knowledge.loading import Source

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
    on_failure: Callable[[Failure], object] | None = None,
    workers: int | None = None,
    engine: str | None = None,
    address: str | None = None,
    **options: Any,
) -> "Extraction":
    """Stream a record for each page that fits, in order. A warning at the end tells of any that did not, or failed.

    `wrapper` may be a file, or a folder or dict of wrappers to route among. `sources` are files, folders, globs,
    archives, URLs or pages. All runs in this process, unless `workers` or an `engine` ("local", "ray") is given.
    `options` are those of `SourceOptions`, such as `headers` and `render`.
    """
    job = Job(load_wrappers(wrapper), force, keep_unfit, check)
    chosen = Engine(engine or "local", 1 if workers is None and not engine else workers, address)
    extraction = Extraction(job, sources, SourceOptions(**options), chosen)
    extraction.warns = on_failure is None
    if on_failure:
        extraction.on_batch = lambda batch: list(map(on_failure, batch.failures))
    return extraction


def load_wrappers(given: Wrappers) -> dict[str, Wrapper]:
    """A single wrapper has the name ""; those of a folder have their files' names."""
    if isinstance(given, Wrapper):
        return {"": given}
    if isinstance(given, Mapping):
        wrappers = dict(given)
    elif storage.is_folder(path := os.fspath(given)):
        names = [name for name in storage.names_in(path) if name.endswith(".json") and not name.startswith(".")]
        wrappers = {name.removesuffix(".json"): _load(f"{path.rstrip('/')}/{name}") for name in names}
    else:
        return {"": _load(path)}
    if not wrappers:
        raise InputError(f"{given} holds no wrapper. Give a file that `unweave learn -o` wrote, or a folder of them.")
    return wrappers


def _load(path: str) -> Wrapper:
    with storage.open_binary(path) as stream:
        return loads(stream.read(limits.WRAPPER_BYTES + 1), path)


def names_folder(path: StrPath | None) -> bool:
    """Whether output to this path is a folder of parts."""
    return path is not None and (os.fspath(path).endswith(("/", os.sep)) or os.path.isdir(path))


class Extraction(Iterator[Record]):
    """An iterator of records. Pages are read as it advances, and `tally` tells what became of them so far.

    `save`, `to_pandas` and `to_polars` each run over all the sources.
    """

    def __init__(self, job: Job, sources: Any, options: SourceOptions, engine: Engine) -> None:
        if job.force and job.routes:
            raise InputError("Forcing needs a single wrapper: among several, the one that fits is chosen.")
        self.job, self.sources, self.options, self.engine = job, sources, options, engine
        self.tally = Tally()
        self.warns = False
        self.on_batch: Callable[[Batch], object] | None = None
        """Called as each batch of pages is done, with its own tally and all of its failures."""
        self.on_end: Callable[[], object] | None = None
        """Called after the last batch, before the output is closed or shown."""
        self._records: Iterator[Record] | None = None
        self._peeked: deque[Record] = deque()
        self._has_started = self._has_given = False

    def __next__(self) -> Record:
        self._has_given = True
        return self._peeked.popleft() if self._peeked else next(self._running())

    def __repr__(self) -> str:
        return f"<Extraction: {self.tally.records:,} records from {self.tally.pages:,} pages so far>"

    def _repr_html_(self) -> str:
        """The next records, which are kept for whoever iterates."""
        from unweave.sinks.notebook import html_table

        self._peeked += islice(self._running(), _PREVIEWED + 1 - len(self._peeked))
        shown = list(self._peeked)[:_PREVIEWED]
        return html_table(shown, self._columns(any("_url" in r for r in shown)), len(self._peeked) > _PREVIEWED)

    def save(self, path: StrPath | None, format: str | None = None, shard_size: int | None = None) -> Tally:
        """Write every record: to a file by its extension, to standard output (None), or as parts to a `folder/`."""
        if path is not None and names_folder(path):
            self._save_parts(os.fspath(path), format or "jsonl", shard_size)
            return self.tally
        if shard_size:
            raise InputError("A shard size is for a folder of parts. End the output's name with a /.")
        inputs, with_url = _looked_into(list_inputs(self._sources(), self.options), self.options)
        with open_sink(path, self._columns(with_url), format) as sink:
            for chunk in self._chunks(stream_batches((self.job, sink.encoder), inputs, self.options, self.engine)):
                sink.add(chunk)
            keep_earlier_output(self.tally, path)
        self.tally.losses += sink.losses
        if self.warns and sink.losses:
            warnings.warn("\n".join(sink.losses), stacklevel=2)
        return self.tally

    def save_facts(self, knowledge: "Source", path: StrPath | None) -> "FactsFile":
        """Write one wrapper's records as facts, each marked new, known or conflicting."""
        from unweave.api.facts import facts_file

        self.job = msgspec.structs.replace(self.job, confidences=True)
        with facts_file(self.job.wrappers[""], knowledge, path) as facts:
            for record in self._run():
                page, url, confidences = record.pop("_page"), record.pop("_url", None), record.pop("_confidences")
                facts.add(record, page, url, confidences)
        return facts

    def to_pandas(self) -> "pandas.DataFrame":
        """A line for each row, with its page's fields; dates as dates."""
        _require("pandas")
        import pandas

        return pandas.DataFrame(self._table())

    def to_polars(self) -> "polars.DataFrame":
        """A line for each row, with its page's fields; dates as dates."""
        _require("polars")
        import polars

        return polars.DataFrame(self._table())

    def _table(self) -> dict[str, list[Any]]:
        records = list(self._run() if self._has_given else self)
        columns = self._columns(any("_url" in record for record in records))
        lines = lines_of(records, columns)
        return {column.name: [typed_cell(line[at], column) for line in lines] for at, column in enumerate(columns)}

    def _save_parts(self, path: str, format: str, shard_size: int | None) -> None:
        from unweave.run.parts import SHARD_PAGES, Plan, write_parts

        folder = path.rstrip("/" + os.sep) or path
        plan = Plan(self.job, self.options, folder, format_of(f"{folder}/part", format), self._columns(True))
        inside = os.path.join(os.path.abspath(folder), "part-")
        inputs = (ref for ref in list_inputs(self._sources(), self.options) if not _starts(ref.name, inside))
        deque(self._chunks(write_parts(plan, _unless_all_failed(inputs), self.engine, shard_size or SHARD_PAGES)), 0)

    def _sources(self) -> Any:
        if self._has_started and isinstance(self.sources, Iterator):
            raise InputError("These pages came from an iterator, which is used up. Give a list, or extract anew.")
        self._has_started = True
        return self.sources

    def _running(self) -> Iterator[Record]:
        self._records = self._records or self._run()
        return self._records

    def _run(self) -> Iterator[Record]:
        inputs = list_inputs(self._sources(), self.options)
        return chain.from_iterable(self._chunks(stream_batches((self.job, list), inputs, self.options, self.engine)))

    def _chunks(self, batches: Iterator[Batch]) -> Iterator[Any]:
        tally = self.tally = Tally()
        for batch in batches:
            if self.on_batch:
                self.on_batch(batch)
            tally.merge(batch.tally)
            yield batch.chunk
        if self.on_end:
            self.on_end()
        if tally.nothing_read:
            raise InputError(tally.why_nothing())
        if self.warns and not tally.all_well:
            warnings.warn("\n".join(map(printable, problem_lines(tally))), stacklevel=3)

    def _columns(self, with_url: bool) -> tuple[OutputColumn, ...]:
        leading = ["_page", *["_url"] * with_url, *["_wrapper"] * self.job.routes]
        return columns_of((field for wrapper in self.job.wrappers.values() for field in wrapper.fields), leading)


def _looked_into(inputs: Iterator[PageRef], options: SourceOptions) -> tuple[Iterator[PageRef], bool]:
    """The same inputs, and whether a table of their records needs a column for `_url`."""
    ahead = []
    for ref in islice(inputs, _LOOKED_AHEAD):
        ahead.append(ref)
        if knows_address(ref, options):
            return chain(ahead, inputs), True
    return chain(ahead, inputs), False


def _starts(name: str, prefix: str) -> bool:
    return "part-" in name and os.path.abspath(name).startswith(prefix)


def _unless_all_failed(inputs: Iterator[PageRef]) -> Iterable[PageRef]:
    """A mistyped source must not empty the folder of an earlier run."""
    tally, ahead = Tally(), list[PageRef]()
    for ref in inputs:
        ahead.append(ref)
        if isinstance(ref, (FileRef, Bundle)) and not storage.stamp(ref.name):
            ref = unreadable(ref.name, FileNotFoundError())
        if not isinstance(ref, Failure):
            return chain(ahead, inputs)
        tally.pages += 1
        tally.fail(ref)
    raise InputError(tally.why_nothing() if ahead else "There are no pages to extract from.")


def _require(library: str) -> None:
    if find_spec(library) is None:
        raise UnweaveError(f"to_{library} needs {library}, which is not installed. Run: pip install {library}")
