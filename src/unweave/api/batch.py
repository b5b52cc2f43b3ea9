"""Learning many sites in one run."""

import os
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from unweave import storage
from unweave.api.examples import read_examples
from unweave.api.learning import learn
from unweave.errors import UnweaveError
from unweave.examples.sites import EXAMPLE_FILES, SiteFiles, check_site_names, sites_in
from unweave.files import StrPath
from unweave.learning.assemble import UNLABELLED_PAGES
from unweave.methods import check_method
from unweave.page.page import Page
from unweave.run.engines import Engine
from unweave.run.marks import MARKS, read_mark, write_mark
from unweave.run.tasks import Crashed
from unweave.sinks.places import writing
from unweave.sources.options import DEFAULTS, SourceOptions
from unweave.sources.pages import list_pages
from unweave.sources.refs import sample_refs
from unweave.wrapper.wrapper import Notice

_SITES_AHEAD = 16


class SiteResult(msgspec.Struct, frozen=True):
    """What became of one site."""

    site: str
    error: str = ""
    """Why it has no new wrapper."""
    notices: list[Notice] = []
    resumed: bool = False
    """An earlier run had learned it from the same examples."""
    fingerprint: str = ""


def learn_sites(
    sites: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    method: str = "auto",
    workers: int | None = None,
    engine: str | None = None,
    address: str | None = None,
    options: SourceOptions = DEFAULTS,
) -> list[SiteResult]:
    """Write `output/NAME.json` for each site. One that fails does not stop the others.

    A site is an examples file, or a folder with one named `examples` and any more pages. A folder with no such file
    stands for the sites in it. All runs in this process, unless `workers` or an `engine` is given.
    """
    check_method(method)
    paths = [sites] if isinstance(sites, (str, os.PathLike)) else sites
    found = [site for path in paths for site in sites_in(os.fspath(path).rstrip("/"))]
    check_site_names(found)
    folder = os.fspath(output).rstrip("/")
    storage.make_folder(f"{folder}/{MARKS}")
    chosen = Engine(engine or "local", 1 if workers is None and not engine else workers, address)
    return [
        SiteResult(result.task.name, "Its worker died each time.") if isinstance(result, Crashed) else result
        for result in chosen.map(_learn_site, (folder, method, options), found, _SITES_AHEAD)
    ]


def _learn_site(work: tuple[str, str, SourceOptions], site: SiteFiles) -> SiteResult:
    folder, method, options = work
    if site.examples is None:
        return SiteResult(site.name, f"{site.folder} has no examples file. Add {' or '.join(EXAMPLE_FILES[::2])}.")
    path, mark = f"{folder}/{site.name}.json", f"{folder}/{MARKS}/{site.name}.done"
    fingerprint = f"{method} {storage.stamp(site.examples)}"
    if (done := read_mark(mark, SiteResult)) and done.fingerprint == fingerprint and storage.stamp(path):
        return replace(done, resumed=True)
    try:
        refs = sample_refs(list_pages(site.folder, options), UNLABELLED_PAGES) if site.folder else []
        pages = [page for ref in refs if isinstance(page := ref.load(), Page)]
        wrapper = learn(read_examples(site.examples, options), pages, method)
    except UnweaveError as error:
        return SiteResult(site.name, str(error))
    with writing(path) as scratch:
        scratch.write_bytes(wrapper.dumps())
    write_mark(mark, outcome := SiteResult(site.name, notices=wrapper.notices, fingerprint=fingerprint))
    return outcome
