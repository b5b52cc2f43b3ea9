"""Many sites from one seed: what each site yields teaches the next, until nothing new is learned."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from unweave.api.distant import check_noisy_method, choose_pages
from unweave.api.knowledge import learn_from_knowledge
from unweave.errors import InputError, LearningError
from unweave.knowledge.facts import Fact, Reconciler
from unweave.knowledge.linking import Progress
from unweave.knowledge.loading import Source, load_knowledge
from unweave.knowledge.merging import merged
from unweave.knowledge.model import Knowledge
from unweave.knowledge.records import RECORD, from_records
from unweave.page.page import Page
from unweave.teachers.examples import Example
from unweave.wrapper.field import Record
from unweave.wrapper.wrapper import Wrapper


@dataclass(eq=False)
class Site:
    name: str
    pages: list[Page]
    wrapper: Wrapper | None = None
    problem: str = ""
    """Why there is no wrapper."""
    round: int = 0
    """When its wrapper was learned, from 1; 0 for the labelled site."""
    records: list[tuple[Page, Record, dict[str, list[float]]]] = field(default_factory=list)
    """For each page that fits, its record and its values' confidences."""
    facts: list[list[Fact]] = field(default_factory=list)
    """For each record, marked against the seed and the sites that were learned before this one."""

    @property
    def counts(self) -> Counter[str]:
        return Counter(fact.status for facts in self.facts for fact in facts)

    def take(self, wrapper: Wrapper, knowledge: Knowledge) -> None:
        readings = ((page, wrapper.read(page.copy())) for page in self.pages)
        self.wrapper, self.problem = wrapper, ""
        self.records = [
            (page, read.record, {name: [match.confidence for match in found] for name, found in read.matches.items()})
            for page, read in readings
            if read.fits
        ]
        self.mark(knowledge)

    def mark(self, knowledge: Knowledge) -> None:
        assert self.wrapper is not None
        reconciler = Reconciler(self.wrapper.fields, knowledge)
        self.facts = [reconciler.facts(record, page.name, page.url, sure) for page, record, sure in self.records]


@dataclass
class Growth:
    sites: list[Site]
    """In the order in which they were learned, then those that could not be."""
    seed: Knowledge
    kind: str
    """The class of the sites' subjects."""
    rounds: int


def grow(
    sites: Mapping[str, Iterable[Any]],
    knowledge: Source | None = None,
    examples: Sequence[Example] = (),
    method: str = "auto",
    *,
    class_: str | None = None,
    match: str | None = None,
    language: str | None = None,
    progress: Progress | None = None,
) -> Growth:
    """Learn a wrapper for each site, given by name with its pages, from `knowledge` or from `examples` of one site."""
    check_noisy_method(method)
    if (knowledge is None) == (not examples):
        raise InputError("Growing starts from one seed. Give either a knowledge base or one site's examples.")
    waiting = [Site(name, _pages_of(name, pages, match)) for name, pages in sites.items()]
    seed = load_knowledge(knowledge, class_, language) if knowledge is not None else Knowledge(origin="the examples")
    growth = Growth([], seed, seed.kind, 0)
    if examples:
        _start_from(examples, waiting, growth)
    labelled = list(growth.sites)
    while _another_round([site for site in waiting if site not in labelled], growth, method, progress):
        pass
    if len(growth.sites) == len(labelled) and len(waiting) > len(labelled):
        raise LearningError("\n".join(f"{site.name}: {site.problem}" for site in waiting if site not in labelled))
    for number, site in enumerate(growth.sites):
        site.mark(_with_sites(growth, growth.sites[:number]))
    growth.sites += [site for site in waiting if site.wrapper is None]
    return growth


def _pages_of(name: str, pages: Iterable[Any], match: str | None) -> list[Page]:
    try:
        return choose_pages(pages, match, most=None)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _start_from(examples: Sequence[Example], sites: list[Site], growth: Growth) -> None:
    """The examples' site is the one that their wrapper fits best. If it is not among the sites, they stand alone."""
    from unweave.api.assemble import sample_pages
    from unweave.api.learning import learn

    wrapper, growth.kind = learn(examples), RECORD
    fitting = {site: sum(wrapper.fits(page.copy()) for page in sample_pages(site.pages)) for site in sites}
    own = max(fitting, key=fitting.__getitem__, default=None)
    if own is None or not fitting[own]:
        growth.seed = from_records((example.record for example in examples), "the examples")
        return
    own.take(learn(examples, [page.copy() for page in sample_pages(own.pages)]), growth.seed)
    growth.sites.append(own)


def _another_round(sites: list[Site], growth: Growth, method: str, progress: Progress | None) -> bool:
    """Whether any site gained a field. A site is never taught by its own facts, which would only confirm them."""
    growth.rounds += 1
    gained = False
    for done, site in enumerate(sites):
        if site.wrapper is not None and not site.wrapper.notices:
            continue
        if progress:
            progress(f"Round {growth.rounds}: {site.name}", done, len(sites))
        knowledge = _with_sites(growth, [other for other in growth.sites if other is not site])
        try:
            wrapper = learn_from_knowledge(site.pages, knowledge, method)
        except LearningError as error:
            site.problem = "" if site.wrapper else str(error)
            continue
        if _size(wrapper) > _size(site.wrapper):
            growth.sites += [site] * (site.wrapper is None)
            growth.kind = growth.kind or wrapper.about.get("class", "")
            site.take(wrapper, knowledge)
            site.round, gained = growth.rounds, True
    return gained


def _with_sites(growth: Growth, sites: list[Site]) -> Knowledge:
    if not sites:
        return growth.seed
    return merged(growth.seed, ([fact for facts in site.facts for fact in facts] for site in sites), growth.kind)


def _size(wrapper: Wrapper | None) -> int:
    return sum(1 for own in wrapper.fields for _ in own.leaves()) if wrapper else 0
