"""Starting from knowledge: the opened knowledge base, and the wrapper that it taught for each site."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Lock
from typing import Any

from msgspec.structs import replace

from unweave.api.facts import Fact, page_facts
from unweave.api.knowledge import ClassSummary, Knowledge, learn_from_knowledge, list_classes, load_knowledge
from unweave.errors import InputError, UnweaveError
from unweave.page.attributes import is_absolute
from unweave.page.page import Page
from unweave.page.responses import without_login
from unweave.studio.folder import FORMAT, Versioned
from unweave.studio.jobs import BackgroundJob
from unweave.studio.library import Library, safe_name
from unweave.studio.results import Results
from unweave.wrapper.field import Stored
from unweave.wrapper.wrapper import Wrapper, load

SETTINGS = "knowledge.json"
SHOWN_CLASSES = 100
SHOWN_PROPERTIES = 100


class SiteOutcome(Stored, frozen=True):
    site: str
    fields: tuple[str, ...] = ()
    problem: str = ""


class Choices(Versioned, frozen=True):
    source: str = ""
    """A file in the project, or an endpoint."""
    kind: str = ""
    properties: tuple[str, ...] = ()
    outcomes: tuple[SiteOutcome, ...] = ()


class Explorer:
    def __init__(self, library: Library, turn: AbstractContextManager[Any]) -> None:
        self.library, self.folder, self._turn = library, library.folder, turn
        self.choices = self.folder.load(SETTINGS, Choices)
        self._source: str | Knowledge | None = None
        self._classes: list[ClassSummary] | None = None
        self._knowledge: Knowledge | None = None
        self._sheet: Results | None = None
        self._loading = Lock()

    def open_file(self, path: Path) -> None:
        """The file moves into the project once it has proved readable."""
        knowledge = load_knowledge(path)
        target = self.folder.path(f"knowledge/{path.name}")
        target.parent.mkdir(exist_ok=True)
        path.replace(target)
        knowledge.origin = path.name
        self._open(f"knowledge/{path.name}", knowledge)

    def open_endpoint(self, url: str) -> None:
        if not is_absolute(url):
            raise InputError(f'"{url}" is not an endpoint. Give an address that starts with https://.')
        self._open(without_login(url), url)

    def _open(self, name: str, source: str | Knowledge) -> None:
        classes = list_classes(source)
        if not classes:
            raise InputError(f"{name} has no classes to choose from. Open knowledge that has some.")
        self._source, self._classes = source, classes
        self._choose(Choices(FORMAT, name))

    def _choose(self, choices: Choices) -> None:
        self.folder.save(SETTINGS, choices)
        if self._sheet:
            self._sheet.stop()
        self.choices, self._knowledge, self._sheet = choices, None, None

    def _opened(self) -> str | Knowledge:
        if self._source is None:
            name = self.choices.source
            if not name:
                raise InputError("No knowledge base is open. Open a file or an endpoint first.")
            self._source = name if is_absolute(name) else load_knowledge(self.folder.path(name))
        return self._source

    def knowledge(self) -> Knowledge:
        """Of the chosen class."""
        with self._loading:
            if self._knowledge is None:
                self._knowledge = load_knowledge(self._opened(), self.choices.kind or None)
            return self._knowledge

    def summary(self) -> dict[str, Any]:
        if not self.choices.source:
            return {}
        try:
            classes = self._classes = self._classes or list_classes(self._opened())
        except (UnweaveError, OSError) as error:
            return {"problem": str(error)}
        return {
            "name": self.choices.source.removeprefix("knowledge/"),
            "kind": self.choices.kind,
            "properties": self.choices.properties,
            "classes": [_class_summary(found) for found in classes[:SHOWN_CLASSES]],
        }

    def run(self, kind: str, properties: Sequence[str], sites: Sequence[str], job: BackgroundJob) -> None:
        self._choose(replace(self.choices, kind=kind, properties=tuple(properties), outcomes=()))
        knowledge, pages, outcomes = self.knowledge(), self.library.sites(), []
        for number, site in enumerate(sites):

            def progress(stage: str, done: int, total: int, site: str = site, number: int = number) -> None:
                job.report(f"{site}: {stage}", (number + done / max(total, done, 1)) / len(sites))

            outcomes.append(self._learn(site, pages.get(site, []), knowledge, progress))
        self._choose(replace(self.choices, outcomes=tuple(outcomes)))
        self._knowledge = knowledge

    def _learn(
        self, site: str, names: list[str], knowledge: Knowledge, progress: Callable[[str, int, int], None]
    ) -> SiteOutcome:
        progress("reading the pages", 0, 1)
        try:
            pages = self.library.readable(names)
            wrapper = learn_from_knowledge(pages, knowledge, properties=self.choices.properties, progress=progress)
        except UnweaveError as error:
            return SiteOutcome(site, problem=str(error))
        self.folder.write(_wrapper_file(site), wrapper.dumps())
        return SiteOutcome(site, tuple(path[-1] for field in wrapper.fields for path, _ in field.leaves()))

    @property
    def learned_sites(self) -> list[str]:
        return [outcome.site for outcome in self.choices.outcomes if outcome.fields]

    def sheet(self) -> Results:
        if self._sheet is None:
            wrappers = {site: load(self.folder.path(_wrapper_file(site))) for site in self.learned_sites}
            knowledge = self.knowledge() if wrappers else Knowledge()

            def facts_of(wrapper: Wrapper, page: Page) -> list[Fact]:
                return page_facts(wrapper, page, knowledge)

            self._sheet = Results(self.library, wrappers, self._turn, facts_of)
        pages = self.library.sites()
        self._sheet.extend({name: site for site in self._sheet.wrappers for name in pages.get(site, [])})
        return self._sheet


def _wrapper_file(site: str) -> str:
    return f"sites/{safe_name(site) or 'site'}.json"


def _class_summary(found: ClassSummary) -> dict[str, Any]:
    properties = [
        {"iri": own.iri, "name": own.name, "count": own.count, "samples": own.samples, "leadsTo": own.links_to}
        for own in found.properties[:SHOWN_PROPERTIES]
    ]
    name = found.title if found.iri else "Entries"
    return {"iri": found.iri, "name": name, "count": found.count, "samples": found.samples, "properties": properties}
