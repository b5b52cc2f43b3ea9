"""Every page's record, read in the background."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from threading import Condition, Thread
from typing import Any

from unweave.api.facts import Fact
from unweave.errors import UnweaveError
from unweave.page.page import Page
from unweave.studio.library import Library
from unweave.values.text import fold
from unweave.wrapper.field import Record
from unweave.wrapper.health import Monitor, Report
from unweave.wrapper.wrapper import Wrapper

FactsOf = Callable[[Wrapper, Page], list[Fact]]
UNFIT = "This page does not look like the ones that the rules were learned from."


@dataclass
class PageResult:
    page: str
    site: str
    record: Record = field(default_factory=dict)
    problem: str = ""
    facts: list[Fact] = field(default_factory=list)

    def facts_by_value(self) -> dict[tuple[str, str], Fact]:
        return {(fact.field, fold(fact.text)): fact for fact in self.facts}


class Results:
    """`wrappers` has each site's wrapper.

    The reader passes through `turn` before each page, so that whoever holds it has the processor to itself.
    """

    def __init__(
        self,
        library: Library,
        wrappers: Mapping[str, Wrapper],
        turn: AbstractContextManager[Any],
        facts_of: FactsOf | None = None,
    ) -> None:
        self.wrappers = wrappers
        self.sites: dict[str, str] = {}
        """Each page's site."""
        self._library, self._turn, self._facts_of = library, turn, facts_of
        self._monitors = {site: Monitor(wrapper.fields) for site, wrapper in wrappers.items()}
        self._entries: dict[str, PageResult] = {}
        self._changed = Condition()
        self._running = self._stopped = False

    def extend(self, sites: Mapping[str, str]) -> None:
        """Read these pages too, and start reading if that has not begun."""
        with self._changed:
            self.sites = self.sites | dict(sites)
            if not self._running and len(self._entries) < len(self.sites):
                self._running = True
                Thread(target=self._fill, daemon=True).start()

    def stop(self) -> None:
        self._stopped = True

    def wait(self, pages: int | None = None, seconds: float | None = None) -> None:
        """Until so many pages are read, or all."""
        with self._changed:
            self._changed.wait_for(lambda: not self._running or len(self._entries) >= (pages or float("inf")), seconds)

    def entries(self) -> list[PageResult]:
        return list(filter(None, map(self._entries.get, self.sites)))

    def health(self) -> dict[str, Report]:
        with self._changed:
            return {site: monitor.report() for site, monitor in self._monitors.items()}

    def read(self, name: str) -> None:
        """Read one page now, if it has not been read."""
        if name in self._entries or name not in self.sites:
            return
        entry, reading = PageResult(name, self.sites[name]), None
        wrapper = self.wrappers[entry.site]
        try:
            page = self._library.read(name)
            reading = wrapper.skim(page)
            entry.record, entry.problem = reading.record, "" if reading.fits else UNFIT
            entry.facts = self._facts_of(wrapper, page) if self._facts_of and reading.fits else []
        except UnweaveError as error:
            entry.problem = str(error)
        with self._changed:
            if self._entries.setdefault(name, entry) is entry and reading:
                self._monitors[entry.site].add(reading)
            self._changed.notify_all()

    def _fill(self) -> None:
        try:
            while not self._stopped and len(self._entries) < len(self.sites):
                for name in self.sites:
                    with self._turn:
                        if self._stopped:
                            return
                    self.read(name)
        finally:
            with self._changed:
                self._running = False
                self._changed.notify_all()
