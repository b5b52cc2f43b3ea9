"""One function handles one shard of pages. Every engine calls it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from unweave.errors import InputError
from unweave.page.page import Page
from unweave.run.tally import UNFIT, Tally
from unweave.sources.refs import Failure, PageError, PageRef, spelled
from unweave.wrapper.field import Field, Record
from unweave.wrapper.health import Monitor
from unweave.wrapper.reading import Reading
from unweave.wrapper.wrapper import Wrapper

_UNREADABLE = (InputError, RecursionError, MemoryError)
_NO_MEMORY = "It needs more memory than there is."


class Job(msgspec.Struct, frozen=True):
    """What to do with each page."""

    wrappers: dict[str, Wrapper]
    """One wrapper under the name "", or several by name, among which each page is routed."""
    force: bool = False
    keep_unfit: bool = False
    check: bool = True
    confidences: bool = False
    """Add each field's confidences to the record, under `_confidences`."""
    after: int = 0
    """About how many pages of the run came before. The health check looks less closely at later ones."""

    @property
    def routes(self) -> bool:
        return "" not in self.wrappers

    @property
    def fields(self) -> list[Field]:
        return [field for wrapper in self.wrappers.values() for field in wrapper.fields]

    def outcome(self, page: Page, tally: Tally) -> tuple[Record | None, Failure | None]:
        """The page's record with its `_page`, and what went wrong. The caller counts the page and the failure."""
        try:
            name, reading = self.read(page)
        except _UNREADABLE as error:
            return None, Failure(page.name, "unreadable", str(error) or _NO_MEMORY)
        return self.outcome_of(name, reading, tally)

    def outcome_of(self, name: str, reading: Reading, tally: Tally) -> tuple[Record | None, Failure | None]:
        """Like `outcome`, for a page that the wrapper of this name has read."""
        page = reading.page
        failure = None if reading.fits or self.force else Failure(page.name, UNFIT, _address(page))
        if reading.fits or not self.routes:
            self.watch(name, self.wrappers[name], reading, tally)
        if failure and not self.keep_unfit:
            return None, failure
        record: Record = {"_page": spelled(page.name)}
        if page.url and page.url != page.name:
            record["_url"] = page.url
        if self.routes and failure:
            return record, failure
        if self.routes:
            record["_wrapper"] = name
            tally.routed[name] = tally.routed.get(name, 0) + 1
        if reading.unconverted:
            tally.note_unconverted(page.name, reading.unconverted)
        if self.confidences:
            record["_confidences"] = {
                key: [m.confidence for m in found] for key, found in reading.in_tree().matches.items()
            }
        record.update(reading.record)
        return record, failure

    def read(self, page: Page) -> tuple[str, Reading]:
        """The name of the wrapper that suits the page best, and its reading."""
        if not self.routes:
            return "", self.wrappers[""].skim(page, self.force)
        readings = ((name, wrapper.skim(page)) for name, wrapper in self.wrappers.items())
        return max(readings, key=lambda named: _fitness(named[1]))

    def watch(self, name: str, wrapper: Wrapper, reading: Reading, tally: Tally) -> None:
        if self.check:
            if name not in tally.monitors:
                tally.monitors[name] = Monitor(wrapper.fields, after=self.after)
            tally.monitors[name].add(reading)


@contextmanager
def failing_alone() -> Iterator[None]:
    """Inside, what a page's own content makes go wrong is a PageError."""
    try:
        yield
    except PageError:
        raise
    except _UNREADABLE as error:
        raise PageError("unreadable", str(error) or _NO_MEMORY) from None


def _fitness(reading: Reading) -> tuple[bool, float, int]:
    """Of wrappers that fit, as a site's list and detail pages may, the one that finds most of its fields."""
    filled = sum(map(bool, reading.matches.values()))
    return reading.fits, filled / max(1, len(reading.record)), filled


def _address(page: Page) -> str:
    return page.url if page.url and not page.name.endswith(page.url) else ""


def extract_shard(
    job: Job, refs: Iterable[PageRef], tally: Tally, on_failure: Callable[[Failure], object] | None = None
) -> Iterator[Record]:
    """The records of some pages, in order. `tally` is kept up to date."""
    for ref in refs:
        tally.pages += 1
        page = ref.load()
        record, failure = (None, page) if isinstance(page, Failure) else job.outcome(page, tally)
        if failure:
            tally.fail(failure)
            if on_failure:
                on_failure(failure)
        if record:
            tally.records += 1
            yield record


class Batch(msgspec.Struct):
    """A small shard's result, as a worker hands it back."""

    chunk: Any
    tally: Tally
    failures: list[Failure]


def extract_batch(
    work: tuple[Job, Callable[[list[Record]], Any]], refs: Iterable[PageRef], monitors: dict[str, Monitor] | None = None
) -> Batch:
    """With `monitors`, health is watched in those, and is left out of the batch's tally."""
    job, encode = work
    tally, failures = Tally(monitors={} if monitors is None else monitors), list[Failure]()
    chunk = encode(list(extract_shard(job, refs, tally, failures.append)))
    return Batch(chunk, tally if monitors is None else replace(tally, monitors={}), failures)
