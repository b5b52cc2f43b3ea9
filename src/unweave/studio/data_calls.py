"""The front end's calls that bring knowledge in, and show the results."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from unweave.errors import InputError
from unweave.labels import FieldPath, RowPath
from unweave.studio.jobs import Job
from unweave.studio.marks import matches_on, predictions
from unweave.studio.results import Results
from unweave.studio.spots import Spot, spot_of
from unweave.studio.table import Origin, Query
from unweave.studio.table import table as query_table
from unweave.studio.workspace import Workspace
from unweave.values.conversion import NUMERIC

_FIRST_PAGES = 8
_FIRST_SECONDS = 0.02


def knowledge(space: Workspace, job: Job) -> dict[str, Any]:
    return space.explorer.summary(job)


def open_knowledge_file(space: Workspace, job: Job, batch: str, name: str) -> dict[str, Any]:
    path: Path = space.intake.stage(batch, name)
    try:
        space.explorer.open_file(path, job)
    except InputError as error:
        raise InputError(error.plain.replace(str(path), name)) from None
    finally:
        space.intake.discard(batch)
    return space.explorer.summary(job)


def open_endpoint(space: Workspace, job: Job, url: str) -> dict[str, Any]:
    space.explorer.open_endpoint(url.strip(), job)
    return space.explorer.summary(job)


def choose_knowledge(
    space: Workspace, source: str, kind: str, properties: list[str], subject: str, left_out: list[str]
) -> None:
    space.explorer.choose(source, kind, properties, subject, left_out)


def run_knowledge(space: Workspace, job: Job) -> None:
    space.explorer.run(job)


def table(space: Workspace, query: Query) -> dict[str, Any]:
    is_own = query.origin == "labels"
    with space.turn if is_own else nullcontext():  # marking a page from knowledge may wait for an endpoint
        revision, sheet = space.revision, space.sheet(query.origin)
        sheet.read(query.first)
        if is_own:
            sheet.read_first(_FIRST_PAGES, _FIRST_SECONDS)  # so that the first screen arrives whole
        answer = query_table(sheet, query, space.project.draft.pages if is_own else ())
    columns = _columns(space, sheet, answer["columns"], is_own)
    return answer | {
        "revision": revision,
        "columns": columns,
        "health": _health(sheet, columns) if query.facets else [],
        "trouble": "" if is_own else space.explorer.trouble,
    }


def _columns(space: Workspace, sheet: Results, paths: list[FieldPath], is_own: bool) -> list[dict[str, Any]]:
    slots = {slot.path: slot for slot in space.project.draft.slots if is_own}
    leaves = dict(leaf for field in sheet.fields for leaf in field.leaves())
    doubts = {name: doubt for wrapper in sheet.wrappers.values() for name, doubt in wrapper.doubts.items()}

    def column(number: int, path: FieldPath) -> dict[str, Any]:
        slot, convert = slots.get(path), leaves[path].convert
        return {
            "path": path,
            "name": _heading(path, paths),
            "colour": slot.colour if slot else number,
            "numeric": convert is not None and convert.type in NUMERIC,
            "money": convert is not None and convert.type == "money",
            "doubt": (slot and slot.problem) or doubts.get(".".join(path)) or doubts.get(path[0], ""),
        }

    return [column(number, path) for number, path in enumerate(paths)]


def _heading(path: FieldPath, paths: Iterable[FieldPath]) -> str:
    return path[-1] if all(other[:-1] == path[:-1] for other in paths) else ".".join(path)


def _health(sheet: Results, columns: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A field that is in doubt is not called healthy, however like its examples its values are."""
    by_name, lines = {".".join(column["path"]): column for column in columns}, []
    for site, report in sheet.health().items():
        for field in (field for field in report.fields if field.name in by_name):
            column, is_one_site = by_name[field.name], len(sheet.wrappers) == 1
            doubt = column["doubt"] if is_one_site else sheet.wrappers[site].doubts.get(field.name, "")
            lines.append(
                {
                    "name": column["name"] if is_one_site else f"{column['name']} on {site}",
                    "colour": column["colour"],
                    "status": "suspect" if doubt and field.status == "healthy" else field.status,
                    "fill": field.fill,
                    "evidence": [*filter(None, [doubt]), *field.evidence],
                }
            )
    return lines


def place(space: Workspace, origin: Origin, page: str, path: FieldPath, row: RowPath) -> Spot | None:
    """Where a cell's value stands on its page."""
    sheet = space.sheet(origin)
    with space.turn:
        opened = space.library.page(page)
        matches = matches_on(opened, sheet.wrappers.get(sheet.sites.get(page, "")))
        found = [entry for entry in predictions(matches) if entry[0] == path]
        in_row = [entry for entry in found if all(own == wanted for own, wanted in zip(entry[1], row))]
        return spot_of(opened, (in_row or found)[0][2]) if found else None
