"""`unweave mcp`."""

import os
import signal
from pathlib import Path

import click
from msgspec.structs import replace

from unweave.cli.options import request_options
from unweave.extras import require
from unweave.sources.options import SourceOptions
from unweave.sources.sites import site_of


@click.command("mcp")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False))
@click.option("--allow-host", "hosts", multiple=True, metavar="HOST[:PORT]", help="Fetch from this private host too.")
@click.option("--allow-private", is_flag=True, help="Fetch from any address on this computer or its network.")
@request_options
def command(folder: str | None, hosts: tuple[str, ...], allow_private: bool, options: SourceOptions) -> None:
    """Serve an agent over the Model Context Protocol.

    It speaks on standard input and output. The agent reads and writes files only under FOLDER, which is the working
    folder unless it is given.
    """
    require("mcp", "mcp", "Serving agents")
    if folder is None and Path.home().resolve().is_relative_to(Path.cwd()):  # where some clients start their servers
        raise click.UsageError(f"An agent would be given all of {Path.cwd()}. Name its folder: unweave mcp FOLDER")
    if (options.headers or options.cookies) and not options.sites:
        raise click.UsageError("An agent may ask for any site. Say who gets the headers and cookies, with --site.")
    for host in (host for host in hosts if not site_of(host)):
        raise click.BadParameter(f"write it like localhost:8000, not {host!r}.", param_hint="--allow-host")
    from unweave.agents.server import server_for

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_DFL)  # an exception would wait for the thread that reads standard input
    os.chdir(folder or ".")
    server_for(replace(options, private_sites=None if allow_private else hosts)).run()
