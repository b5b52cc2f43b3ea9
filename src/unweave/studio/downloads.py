"""Exporting the data, the facts or the wrappers."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple
from zipfile import ZipFile

from msgspec.structs import replace

from unweave.api.facts import save_facts
from unweave.errors import InputError
from unweave.sinks.layout import columns_of
from unweave.sinks.sink import open_sink
from unweave.studio.library import safe_name
from unweave.studio.results import PageResult, Results
from unweave.studio.table import Origin
from unweave.studio.workspace import Workspace

Format = Literal["csv", "xlsx", "jsonl", "sqlite", "ttl", "wrapper", "wrappers"]


class ExportedFile(NamedTuple):
    content: bytes
    notice: str = ""
    """What the file lacks."""


def export(space: Workspace, origin: Origin, format: Format) -> ExportedFile:
    sheet = space.sheet(origin)
    if not sheet.wrappers:
        raise InputError("There is nothing to export yet. Label a value first.")
    if format == "wrapper":
        return ExportedFile(next(iter(sheet.wrappers.values())).dumps())
    with TemporaryDirectory() as folder:
        path = Path(folder, f"export.{format}")
        losses = _write_wrappers(sheet, path) if format == "wrappers" else _write_data(space, sheet, path)
        return ExportedFile(path.read_bytes(), " ".join(losses))


def _write_wrappers(sheet: Results, path: Path) -> list[str]:
    with ZipFile(path, "w") as archive:
        for site, wrapper in sheet.wrappers.items():
            archive.writestr(f"{safe_name(site)}.json", wrapper.dumps())
    return []


def _write_data(space: Workspace, sheet: Results, path: Path) -> list[str]:
    sheet.wait()
    entries = sheet.entries()
    if len(entries) < len(sheet.sites):
        raise InputError("The project changed while its pages were read. Export again.")
    read = [entry for entry in entries if not entry.problem]
    left_out = f"{len(entries) - len(read):,} of {len(entries):,} pages gave no record; the table says why."
    losses = [left_out] if len(read) < len(entries) else []
    if path.suffix != ".ttl":
        return losses + _write_records(read, sheet, space.library.urls, path)
    save_facts((entry.facts for entry in read), space.explorer.knowledge(), path, space.explorer.choices.kind)
    return losses


def _write_records(entries: list[PageResult], sheet: Results, urls: dict[str, str], path: Path) -> list[str]:
    fields = [field for wrapper in sheet.wrappers.values() for field in wrapper.fields]
    with open_sink(path, columns_of(fields, ["_page", "_url"] if urls else ["_page"])) as sink:
        sink.encoder = replace(sink.encoder, folder=None)  # pages keep their paths from the project
        for entry in entries:
            address = {"_url": urls[entry.page]} if entry.page in urls else {}
            sink.write({"_page": entry.page, **address, **entry.record})
    return sink.losses
