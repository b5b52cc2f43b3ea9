"""The front end's calls that bring pages and knowledge in, and show the results. They may take long."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from unweave.errors import InputError
from unweave.labels import FieldPath, RowPath
from unweave.page.attributes import is_absolute
from unweave.studio.adding import Added, add_sources, add_upload
from unweave.studio.marks import matches_on, predictions
from unweave.studio.results import Results
from unweave.studio.spots import Spot, spot_of
from unweave.studio.table import Origin, Query
from unweave.studio.table import table as query_table
from unweave.studio.workspace import Workspace

_FIRST_PAGES = 12
_FIRST_SECONDS = 0.04


def upload(space: Workspace, path: Path, name: str) -> Added:
    return add_upload(space.library, path, name)


def fetch(space: Workspace, urls: list[str]) -> None:
    for url in (url for url in urls if not is_absolute(url)):
        raise InputError(f'"{url}" is not a web address. Start it with https://.')
    space.jobs.start("pages", "Fetching pages", lambda job: add_sources(space.library, urls, job.report))


def knowledge(space: Workspace) -> dict[str, Any]:
    return space.explorer.summary()


def upload_knowledge(space: Workspace, path: Path, name: str) -> dict[str, Any]:
    space.jobs.check_idle()
    try:
        space.explorer.open_file(path)
    except InputError as error:
        raise InputError(str(error).replace(str(path), name)) from None
    return space.explorer.summary()


def open_endpoint(space: Workspace, url: str) -> dict[str, Any]:
    space.jobs.check_idle()
    space.explorer.open_endpoint(url.strip())
    return space.explorer.summary()


def run_knowledge(space: Workspace, kind: str, properties: list[str], sites: list[str]) -> None:
    if not sites:
        raise InputError("Tick at least one site.")
    space.jobs.start("knowledge", "Reading the knowledge", lambda job: space.explorer.run(kind, properties, sites, job))


def table(space: Workspace, query: Query) -> dict[str, Any]:
    revision, sheet = space.revision, space.sheet(query.origin)
    sheet.read(query.first)
    sheet.wait(_FIRST_PAGES, _FIRST_SECONDS)  # so that the first screen arrives whole
    learned = [path for wrapper in sheet.wrappers.values() for field in wrapper.fields for path, _ in field.leaves()]
    colours = {path: number for number, path in enumerate(dict.fromkeys(learned))}
    labelled: Iterable[str] = ()
    if query.origin == "labels":
        draft = space.project.draft
        colours, labelled = {slot.path: slot.colour for slot in draft.slots if slot.path in colours}, draft.pages
    return query_table(sheet, list(colours), query, set(labelled)) | {
        "revision": revision,
        "columns": [{"path": path, "name": _heading(path, colours), "colour": colours[path]} for path in colours],
        "health": _health(sheet, colours) if query.facets else [],
    }


def _heading(path: FieldPath, paths: Iterable[FieldPath]) -> str:
    return path[-1] if all(other[:-1] == path[:-1] for other in paths) else ".".join(path)


def _health(sheet: Results, colours: dict[FieldPath, int]) -> list[dict[str, Any]]:
    paths = {".".join(path): path for path in colours}
    return [
        {"name": _heading(path, colours) + (f" on {site}" if len(sheet.wrappers) > 1 else ""), "colour": colours[path]}
        | {"status": field.status, "fill": field.fill, "evidence": field.evidence}
        for site, report in sheet.health().items()
        for field in report.fields
        if (path := paths.get(field.name))
    ]


def place(space: Workspace, origin: Origin, page: str, path: FieldPath, row: RowPath) -> Spot | None:
    """Where a cell's value stands on its page."""
    sheet = space.sheet(origin)
    if page not in sheet.sites:
        return None
    with space.turn:
        opened = space.library.page(page)
        matches = matches_on(opened, sheet.wrappers[sheet.sites[page]])
        found = [entry for entry in predictions(matches) if entry[0] == path]
        in_row = [entry for entry in found if all(own == wanted for own, wanted in zip(entry[1], row))]
        return spot_of(opened, (in_row or found)[0][2]) if found else None
