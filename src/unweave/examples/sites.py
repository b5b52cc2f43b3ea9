"""Finding the sites in a folder, each with its examples."""

import os
from collections.abc import Iterator

import msgspec

from unweave import storage
from unweave.errors import InputError

EXAMPLE_FILES = tuple(f"examples.{suffix}" for suffix in ("jsonl", "json", "csv", "tsv", "xlsx"))


class SiteFiles(msgspec.Struct, frozen=True):
    name: str
    examples: str | None
    folder: str | None


def sites_in(path: str) -> Iterator[SiteFiles]:
    if not storage.is_folder(path):
        folder, _, file = _absolute(path).rpartition("/")
        yield SiteFiles(
            folder.rpartition("/")[2] if file in EXAMPLE_FILES else file.rpartition(".")[0] or file, path, None
        )
    elif site := _folder_site(path):
        yield site
    else:
        inner = (f"{path}/{name}" for name in storage.names_in(path) if not name.startswith((".", "_")))
        yield from [site for name in inner if storage.is_folder(name) and (site := _folder_site(name))] or [
            SiteFiles(_absolute(path).rpartition("/")[2], None, path)
        ]


def _folder_site(path: str) -> SiteFiles | None:
    names = storage.names_in(path)
    file = next((name for name in EXAMPLE_FILES if name in names), None)
    return SiteFiles(_absolute(path).rpartition("/")[2], f"{path}/{file}", path) if file else None


def _absolute(path: str) -> str:
    return os.path.abspath(path).replace(os.sep, "/") if storage.is_local(path) else path


def check_site_names(sites: list[SiteFiles]) -> None:
    seen: set[str] = set()
    for site in sites:
        if site.name in seen:
            raise InputError(f"Two sites are named {site.name}, so one wrapper would replace the other. Rename one.")
        seen.add(site.name)
