"""Starting from knowledge: the opened knowledge base, the choices made in it, and what it has taught for each site."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar

from msgspec.structs import replace

from unweave.api.facts import page_facts
from unweave.api.knowledge import ClassSummary, Knowledge, Progress, learn_from_knowledge, list_classes, load_knowledge
from unweave.errors import InputError, UnweaveError
from unweave.page.links import is_absolute
from unweave.page.page import Page
from unweave.page.responses import without_login
from unweave.studio.findings import Finding, Findings, facts_on, findings_of, turtle_of
from unweave.studio.folder import Versioned
from unweave.studio.jobs import Job
from unweave.studio.library import Library
from unweave.studio.results import Results
from unweave.studio.wording import in_words
from unweave.wrapper.field import Stored

SETTINGS = "knowledge.json"
SHOWN_CLASSES = 100
SHOWN_PROPERTIES = 100


class SiteOutcome(Stored, frozen=True):
    site: str
    fields: tuple[str, ...] = ()
    """Those of its saved wrapper, which a later run that fails leaves in place."""
    problem: str = ""
    notices: tuple[str, ...] = ()
    subject: str = ""
    source: str = ""
    kind: str = ""
    """The knowledge and the class that its wrapper was learned from."""


class Choices(Versioned, frozen=True):
    FORMAT: ClassVar[int] = 2
    source: str = ""
    """A file in the project, or an endpoint."""
    kind: str = ""
    properties: tuple[str, ...] = ()
    subject: str = ""
    """A table's column of names; empty for the one that the pages bear out."""
    left_out: tuple[str, ...] = ()
    """The sites that are not ticked."""
    outcomes: tuple[SiteOutcome, ...] = ()
    classes: tuple[dict[str, Any], ...] = ()
    """As the graph shows them, so that it needs no endpoint."""
    columns: tuple[str, ...] = ()
    """Of a table."""


class Explorer:
    def __init__(self, library: Library, turn: AbstractContextManager[Any]) -> None:
        self.library, self.folder, self._turn = library, library.folder, turn
        choices = self.folder.load(SETTINGS, Choices)
        stamp = {"source": choices.source, "kind": choices.kind}  # in format 1, all outcomes are of these
        outcomes = (outcome if outcome.source else replace(outcome, **stamp) for outcome in choices.outcomes)
        self.choices = replace(choices, format=Choices.FORMAT, outcomes=tuple(outcomes))
        self.trouble = ""
        """Why some of the results are not marked."""
        self._logins: dict[str, str] = {}
        self._loaded: dict[tuple[str, str], Knowledge] = {}
        self._sheet: Results | None = None
        self._saving = Lock()

    def open_file(self, path: Path, job: Job) -> None:
        """The file moves into the project once it has proved readable."""
        job.report(f"Reading {path.name}")
        knowledge, name = load_knowledge(path), f"knowledge/{path.name}"
        knowledge.origin = path.name
        classes = _classes_of(knowledge, path.name, job)
        self.folder.path(name).parent.mkdir(exist_ok=True)
        path.replace(self.folder.path(name))
        self._loaded = {(name, ""): knowledge}
        self._open(name, classes, _columns_of(knowledge))

    def open_endpoint(self, url: str, job: Job) -> None:
        """A login in its address is kept only until the studio stops."""
        if not is_absolute(url):
            raise InputError(f'"{url}" is not an endpoint. Give an address that starts with https://.')
        job.report("Asking the endpoint for its classes")
        name = without_login(url)
        classes = _classes_of(url, name, job)
        self._logins[name], self._loaded = url, {}
        self._open(name, classes)

    def _open(self, name: str, classes: tuple[dict[str, Any], ...], columns: tuple[str, ...] = ()) -> None:
        """Opening the same knowledge again keeps the choices."""
        fresh = {} if name == self.choices.source else {"kind": "", "properties": ()}
        self._update(source=name, classes=classes, columns=columns, subject="", **fresh)
        if self.trouble:
            self._forget()

    def choose(self, source: str, kind: str, properties: Sequence[str], subject: str, left_out: Sequence[str]) -> None:
        if source != self.choices.source:
            raise InputError("Other knowledge has been opened since, perhaps in another tab. Reload to see it.")
        if subject != self.choices.subject:  # the other columns are then its properties
            named = load_knowledge(self.knowledge(source, ""), subject=subject or None)
            self._update(classes=_classes_of(named, source, Job()))
        self._update(kind=kind, properties=tuple(properties), subject=subject, left_out=tuple(left_out))

    def _update(self, **changes: Any) -> None:
        with self._saving:
            choices = replace(self.choices, **changes)
            self.folder.save(SETTINGS, choices)
            self.choices = choices

    def knowledge(self, source: str, kind: str) -> Knowledge:
        if (source, kind) not in self._loaded:
            opened = self._loaded.get((source, "")) or self._where(source)
            self._loaded[source, kind] = load_knowledge(opened, kind or None)
        return self._loaded[source, kind]

    def _where(self, source: str) -> str | Path:
        return self._logins.get(source, source) if is_absolute(source) else self.folder.path(source)

    def summary(self, job: Job) -> dict[str, Any]:
        source = self.choices.source
        name = source.removeprefix("knowledge/")
        if source and not self.choices.classes:
            job.report(f"Reading {name}")
            try:
                self._update(classes=_classes_of(self._where(source), name, job))
            except (UnweaveError, OSError) as error:
                return {"source": source, "problem": in_words(error)}
        chosen = {"kind": self.choices.kind, "properties": self.choices.properties, "leftOut": self.choices.left_out}
        table = {"columns": self.choices.columns, "subject": self.choices.subject}
        return {"source": source, "name": name, "classes": self.choices.classes} | chosen | table

    def run(self, job: Job) -> None:
        """Each site's results are replaced only once its new ones exist."""
        choices = self.choices
        sites = {site: names for site, names in self.library.sites().items() if site not in choices.left_out}
        if not choices.source or not sites:
            raise InputError("Tick at least one site." if choices.source else "Open a file or an endpoint first.")
        job.report("Reading the knowledge")
        knowledge = self.knowledge(choices.source, choices.kind)
        for number, (site, names) in enumerate(sites.items()):

            def progress(stage: str, done: int, total: int, site: str = site, number: int = number) -> None:
                job.report(f"{site}: {stage}", (number + done / max(total, done, 1)) / len(sites))

            outcome = self._learn(site, list(names), knowledge, choices, progress)
            self._update(outcomes=tuple((self._outcomes() | {site: outcome}).values()))
            self._forget()

    def _learn(
        self, site: str, names: list[str], knowledge: Knowledge, choices: Choices, progress: Progress
    ) -> SiteOutcome:
        progress("reading the pages", 0, 1)
        try:
            pages = self.library.readable(names)
            wrapper = learn_from_knowledge(
                pages, knowledge, properties=choices.properties, subject=choices.subject or None, progress=progress
            )
        except UnweaveError as error:
            return replace(self._outcomes().get(site, SiteOutcome(site)), problem=in_words(error))
        facts = {}
        for number, name in enumerate(names):
            progress("marking the facts", number, len(names))
            facts[name] = facts_on(self.library, name, wrapper, knowledge)
        Findings(self.folder, site).save(wrapper, facts, turtle_of(facts.values(), knowledge, choices.kind))
        fields = tuple(path[-1] for field in wrapper.fields for path, _ in field.leaves())
        notices = [f"{notice.field}: {notice.text}" if notice.field else notice.text for notice in wrapper.notices]
        subject = wrapper.about.get("subject column", "")
        return SiteOutcome(site, fields, "", tuple(notices), subject, choices.source, choices.kind)

    def _outcomes(self) -> dict[str, SiteOutcome]:
        return {outcome.site: outcome for outcome in self.choices.outcomes}

    @property
    def learned(self) -> dict[str, SiteOutcome]:
        """The sites that have results and pages."""
        sites = self.library.sites()
        return {site: outcome for site, outcome in self._outcomes().items() if outcome.fields and site in sites}

    def sheet(self) -> Results:
        if self._sheet is None:
            saved = {site: Findings(self.folder, site) for site in self.learned}
            wrappers = {site: findings.wrapper for site, findings in saved.items()}
            fields = [field for wrapper in wrappers.values() for field in wrapper.fields]
            self._sheet = Results(self.library, wrappers, self._turn, fields, partial(self._findings, saved))
        pages = self.library.sites()
        self._sheet.cover({name: site for site in self._sheet.wrappers for name in pages.get(site, [])})
        return self._sheet

    def _findings(self, saved: dict[str, Findings], site: str, page: Page) -> list[Finding]:
        """The saved ones. Only a page that the run did not see needs the knowledge again."""
        if (findings := saved[site].pages.get(page.name)) is not None:
            return findings
        if not self.trouble:
            outcome = self._outcomes()[site]
            try:
                return findings_of(page_facts(saved[site].wrapper, page, self.knowledge(outcome.source, outcome.kind)))
            except (UnweaveError, OSError) as error:
                self.trouble = f"Some pages are not marked, as the knowledge cannot be read. {in_words(error)}"
        return []

    def turtle(self) -> bytes:
        """Every site's facts."""
        parts = []
        for site, outcome in self.learned.items():
            saved, names = Findings(self.folder, site), self.library.sites()[site]
            if saved.pages.keys() == set(names) and saved.turtle:
                parts.append(saved.turtle)
            else:
                knowledge = self.knowledge(outcome.source, outcome.kind)
                facts = (facts_on(self.library, name, saved.wrapper, knowledge) for name in names)
                parts.append(turtle_of(facts, knowledge, outcome.kind))
        return b"\n".join(parts)

    def _forget(self) -> None:
        if self._sheet:
            self._sheet.stop()
        self._sheet, self.trouble = None, ""


def _classes_of(source: str | Path | Knowledge, name: str, job: Job) -> tuple[dict[str, Any], ...]:
    classes = list_classes(source)
    job.check()
    if not classes:
        raise InputError(f"{name} has no classes to choose from. Open knowledge that has some.")
    return tuple(map(_class_summary, classes[:SHOWN_CLASSES]))


def _class_summary(found: ClassSummary) -> dict[str, Any]:
    properties = [
        {"iri": own.iri, "name": own.name, "count": own.count, "samples": own.samples, "leadsTo": own.links_to}
        for own in found.properties[:SHOWN_PROPERTIES]
    ]
    about = {"iri": found.iri, "name": found.title if found.iri else "Entries", "samples": found.samples}
    return about | {
        "count": found.count,
        "isLarger": found.is_larger,
        "sampled": found.sampled,
        "properties": properties,
    }


def _columns_of(knowledge: Knowledge) -> tuple[str, ...]:
    return tuple(filter(None, [knowledge.catalogue.subject, *knowledge.titles.values()])) if knowledge.catalogue else ()
