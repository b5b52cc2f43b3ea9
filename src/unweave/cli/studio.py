"""`unweave studio`: label pages in the browser."""

import os
import webbrowser
from contextlib import suppress
from threading import Thread

import click

from unweave.cli.options import source_options
from unweave.errors import InputError
from unweave.extras import require
from unweave.sources.folders import has_wildcards
from unweave.sources.options import SourceOptions
from unweave.storage import is_local

DEFAULT_PROJECT = "unweave-project"


@click.command("studio")
@click.argument("project", default=DEFAULT_PROJECT)
@click.argument("pages", nargs=-1)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@source_options
def command(project: str, pages: tuple[str, ...], port: int, no_browser: bool, options: SourceOptions) -> None:
    """Point at values in a browser, and watch the table fill.

    PROJECT is a folder, made if it is not there, that keeps the pages, examples.jsonl and wrapper.json.
    PAGES are files, folders, archives or URLs to copy into it.
    """
    for module in ("starlette", "uvicorn", "protego"):
        require(module, "studio", "The studio")
    from unweave.studio.server import Server
    from unweave.studio.workspace import Workspace

    if os.path.isfile(project) or not is_local(project):
        project, pages = DEFAULT_PROJECT, (project, *pages)
    for page in (page for page in pages if is_local(page) and not has_wildcards(page) and not os.path.exists(page)):
        raise InputError(f"There is no {page}. Check the path; a web address starts with https://.")
    space = Workspace(project)
    server = Server(space, port)
    if pages:
        space.add_in_background(pages, options)
    click.echo(f"The studio has {project} open. Every change is saved at once; Ctrl-C stops it.", err=True)
    click.echo(server.address)
    if not no_browser:
        Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
