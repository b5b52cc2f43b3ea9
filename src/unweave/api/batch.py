"""Learning many sites in one run."""

import os
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from unweave import storage
from unweave.api.assemble import UNLABELLED_PAGES
from unweave.api.example_files import read_examples
from unweave.api.learning import learn
from unweave.api.methods import check_method
from unweave.errors import InputError, UnweaveError
from unweave.files import StrPath
from unweave.page.page import Page
from unweave.run.engines import Crashed, Engine
from unweave.run.marks import MARKS, read_mark, write_mark
from unweave.sinks.places import writing
from unweave.sources.options import DEFAULTS, SourceOptions
from unweave.sources.pages import list_pages
from unweave.sources.refs import sample_refs
from unweave.wrapper.wrapper import Notice

_EXAMPLES = tuple(f"examples.{suffix}" for suffix in ("jsonl", "json", "csv", "tsv", "xlsx"))
_SITES_AHEAD = 16


class Outcome(msgspec.Struct, frozen=True):
    """What became of one site."""

    site: str
    error: str = ""
    """Why it has no new wrapper."""
    notices: list[Notice] = []
    resumed: bool = False
    """An earlier run had learned it from the same examples."""
    fingerprint: str = ""


class _Site(msgspec.Struct, frozen=True):
    name: str
    examples: str | None
    folder: str | None


def learn_sites(
    sites: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    method: str = "auto",
    workers: int | None = None,
    engine: str | None = None,
    address: str | None = None,
    options: SourceOptions = DEFAULTS,
) -> list[Outcome]:
    """Write `output/NAME.json` for each site. One that fails does not stop the others.

    A site is an examples file, or a folder with one named `examples` and any more pages. A folder with no such file
    stands for the sites in it. All runs in this process, unless `workers` or an `engine` is given.
    """
    check_method(method)
    paths = [sites] if isinstance(sites, (str, os.PathLike)) else sites
    found = [site for path in paths for site in _sites(os.fspath(path).rstrip("/"))]
    _check_names(found)
    folder = os.fspath(output).rstrip("/")
    storage.make_folder(f"{folder}/{MARKS}")
    chosen = Engine(engine or "local", 1 if workers is None and not engine else workers, address)
    return [
        Outcome(result.task.name, "Its worker died each time.") if isinstance(result, Crashed) else result
        for result in chosen.map(_learn_site, (folder, method, options), found, _SITES_AHEAD)
    ]


def _sites(path: str) -> Iterator[_Site]:
    if not storage.is_folder(path):
        folder, _, file = _absolute(path).rpartition("/")
        yield _Site(folder.rpartition("/")[2] if file in _EXAMPLES else file.rpartition(".")[0] or file, path, None)
    elif site := _folder_site(path):
        yield site
    else:
        inner = (f"{path}/{name}" for name in storage.names_in(path) if not name.startswith((".", "_")))
        yield from [site for name in inner if storage.is_folder(name) and (site := _folder_site(name))] or [
            _Site(_absolute(path).rpartition("/")[2], None, path)
        ]


def _folder_site(path: str) -> _Site | None:
    names = storage.names_in(path)
    file = next((name for name in _EXAMPLES if name in names), None)
    return _Site(_absolute(path).rpartition("/")[2], f"{path}/{file}", path) if file else None


def _absolute(path: str) -> str:
    return os.path.abspath(path).replace(os.sep, "/") if storage.is_local(path) else path


def _check_names(sites: list[_Site]) -> None:
    seen: set[str] = set()
    for site in sites:
        if site.name in seen:
            raise InputError(f"Two sites are named {site.name}, so one wrapper would replace the other. Rename one.")
        seen.add(site.name)


def _learn_site(work: tuple[str, str, SourceOptions], site: _Site) -> Outcome:
    folder, method, options = work
    if site.examples is None:
        return Outcome(site.name, f"{site.folder} has no examples file. Add {' or '.join(_EXAMPLES[::2])}.")
    path, mark = f"{folder}/{site.name}.json", f"{folder}/{MARKS}/{site.name}.done"
    fingerprint = f"{method} {storage.stamp(site.examples)}"
    if (done := read_mark(mark, Outcome)) and done.fingerprint == fingerprint and storage.stamp(path):
        return replace(done, resumed=True)
    try:
        refs = sample_refs(list_pages(site.folder, options), UNLABELLED_PAGES) if site.folder else []
        pages = [page for ref in refs if isinstance(page := ref.load(), Page)]
        wrapper = learn(read_examples(site.examples, options), pages, method)
    except UnweaveError as error:
        return Outcome(site.name, str(error))
    with writing(path) as scratch:
        scratch.write_bytes(wrapper.dumps())
    write_mark(mark, outcome := Outcome(site.name, notices=wrapper.notices, fingerprint=fingerprint))
    return outcome
