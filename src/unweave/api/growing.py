"""Learning many sites from one seed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from unweave.api.learning import learn
from unweave.errors import InputError
from unweave.examples.example import Example
from unweave.knowledge.linking import Progress
from unweave.knowledge.loading import Source, load_knowledge
from unweave.knowledge.model import Knowledge
from unweave.knowledge.records import RECORD, from_records
from unweave.learning.assemble import sample_pages
from unweave.learning.distant import check_noisy_method, choose_pages
from unweave.learning.growing import GrownSite, Growth, grow_from
from unweave.page.page import Page

__all__ = ["GrownSite", "Growth", "grow"]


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
    waiting = [GrownSite(name, _pages_of(name, pages, match)) for name, pages in sites.items()]
    seed = load_knowledge(knowledge, class_, language) if knowledge is not None else Knowledge(origin="the examples")
    growth = Growth([], seed, seed.kind, 0)
    if examples:
        _start_from(examples, waiting, growth)
    grow_from(growth, waiting, method, progress)
    return growth


def _pages_of(name: str, pages: Iterable[Any], match: str | None) -> list[Page]:
    try:
        return choose_pages(pages, match, most=None)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _start_from(examples: Sequence[Example], sites: list[GrownSite], growth: Growth) -> None:
    """The examples' site is the one that their wrapper fits best. If it is not among the sites, they stand alone."""

    wrapper, growth.kind = learn(examples), RECORD
    fitting = {site: sum(wrapper.fits(page.copy()) for page in sample_pages(site.pages)) for site in sites}
    own = max(fitting, key=fitting.__getitem__, default=None)
    if own is None or not fitting[own]:
        growth.seed = from_records((example.record for example in examples), "the examples")
        return
    own.take(learn(examples, [page.copy() for page in sample_pages(own.pages)]), growth.seed)
    growth.sites.append(own)
