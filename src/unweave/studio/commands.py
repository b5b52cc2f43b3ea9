"""The commands that do this project's work without the studio, as a nightly job would."""

import os
import shlex
from collections.abc import Iterator
from subprocess import list2cmdline

from unweave.run.crawl.links import next_links
from unweave.studio.findings import Findings
from unweave.studio.library import LOOSE_SITE, PAGES, Library, safe_name
from unweave.studio.project import WRAPPER
from unweave.studio.table import Origin
from unweave.studio.workspace import Workspace
from unweave.wrapper.wrapper import Wrapper

_SPELLED_OUT = 3
_PAGED_PAGES = 50
Command = dict[str, str]


def commands(space: Workspace, origin: Origin) -> list[Command]:
    library, sheet, found = space.library, space.sheet(origin), list[Command]()
    for site, wrapper in sheet.wrappers.items():
        names = [name for name, own in sheet.sites.items() if own == site]
        file = Findings(space.folder, site).wrapper_file if origin == "knowledge" else WRAPPER
        found += _commands(library, wrapper, file, names, site)
    return found


def _commands(library: Library, wrapper: Wrapper, file: str, names: list[str], site: str) -> Iterator[Command]:
    root, stem = library.folder.root, safe_name(site or library.folder.root.name) or "records"

    def command(purpose: str, verb: str, *arguments: str) -> Command:
        words = ["unweave", verb, str(root / file), *arguments, "-o", f"{stem}.csv"]
        text = (list2cmdline if os.name == "nt" else shlex.join)(words)
        return {"purpose": f"{site}: {purpose}" if site else purpose, "text": text}

    folder = f"{PAGES}/{site}" if site else PAGES
    beside = [name for name in names if site == LOOSE_SITE or not name.startswith(f"{folder}/")]
    saved = [str(root / name) for name in [*[folder] * (len(beside) < len(names)), *beside]]
    yield command("The same records, from the saved pages", "extract", *saved)
    urls = [library.urls[name] for name in names if name in library.urls]
    if not urls:
        return
    yield command("The same addresses, fetched anew", "extract", *_listed(library, urls, stem))
    if not any(field.columns for field in wrapper.fields) or len(wrapper.fields) > 2:
        yield command("Every page like them on the site", "crawl", urls[0], "--all-links")
    elif starts := _first_pages(library, [name for name in names if name in library.urls]):
        yield command("Every page of the list", "crawl", *starts)


def _listed(library: Library, urls: list[str], stem: str) -> list[str]:
    """A few addresses as they are, and more in a file."""
    if len(urls) <= _SPELLED_OUT:
        return urls
    library.folder.write(name := f"{stem}-addresses.txt", "".join(f"{url}\n" for url in urls).encode())
    return [str(library.folder.path(name))]


def _first_pages(library: Library, names: list[str]) -> list[str]:
    """The addresses that no other page leads on to; none if no page leads on."""
    pages = list(library.readable(names[:_PAGED_PAGES]))
    following = {link for page in pages for link in next_links(page)}
    firsts = [page.url for page in pages if page.url and page.url not in following]
    return firsts if following else []
