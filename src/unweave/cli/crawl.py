"""`unweave crawl`."""

import os
import sys
from typing import Any

import click
from msgspec.structs import asdict

from unweave.api.crawling import DELAY, Crawl, crawl
from unweave.cli import SOME_FAILED
from unweave.cli.options import fetch_options
from unweave.cli.report import counted, finish, say
from unweave.sinks.sink import FORMATS
from unweave.sources.options import SourceOptions
from unweave.storage import is_local

_UNDER_WAY = ".crawl"
_FINISHED = ".crawled"


@click.command("crawl")
@click.argument("wrapper")
@click.argument("starts", nargs=-1, required=True, metavar="URL...")
@click.option("-o", "--output", metavar="FILE", help="Write the records here, in the format of its extension.")
@click.option("--format", type=click.Choice(FORMATS), help="The format, whatever the extension.")
@click.option("--links", metavar="WRAPPER", help="A wrapper for list pages, whose links lead to the pages wanted.")
@click.option("--follow", multiple=True, metavar="FIELD", help="Follow this field. [default: the links of --links]")
@click.option("--next/--no-next", "next_pages", default=True, help="Follow next-page links. [default: next]")
@click.option("--all-links", is_flag=True, help="Follow every link that stays on the site.")
@click.option("--max-pages", type=click.IntRange(1), metavar="N", help="Stop after so many pages.")
@click.option("--max-depth", type=click.IntRange(0), metavar="N", help="Go at most so many links from a start.")
@click.option(
    "--delay",
    type=click.FloatRange(0, 86400),
    default=DELAY,
    metavar="SECONDS",
    help=f"The least time between two requests. [default: {DELAY:g}]",
)
@click.option("--ignore-robots", is_flag=True, help="Do not read robots.txt.")
@click.option("--state", metavar="FILE", help="Keep the responses here, and fetch none that it already has.")
@click.option("--warc", metavar="FILE.warc.gz", help="Keep the pages as a WARC.")
@click.option("--check/--no-check", default=True, help="Name the fields that look broken. [default: check]")
@fetch_options
def command(
    output: str | None, format: str | None, state: str | None, ignore_robots: bool, options: SourceOptions, **how: Any
) -> None:
    """Crawl a site and extract a record from each page that fits.

    It starts from pages or sitemaps, follows next-page links and the links of --links, and stays on the site.
    With -o, running the same command again resumes a crawl that was stopped.
    """
    to_file = output not in (None, "-") and is_local(output or "") and not _is_device(output or "")
    own_state = f"{output}{_UNDER_WAY}" if to_file and not state else None
    running = crawl(**how, robots=not ignore_robots, state=state or own_state, **asdict(options))
    if os.path.exists(resumed := state or own_state or ""):
        say(f"Resuming: the pages in {resumed} are not fetched again. Delete it to start afresh.")
    _run(running, output, format, counting=to_file and sys.stderr.isatty())
    _report(running)
    if own_state and os.path.exists(own_state):
        _put_away(own_state, running)
    finish(running.tally, output)
    if not running.tally.records:
        raise click.exceptions.Exit(SOME_FAILED)


def _is_device(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _run(running: Crawl, output: str | None, format: str | None, counting: bool) -> None:
    def count() -> None:
        pages, records = counted(running.tally.pages, "page"), counted(running.tally.records, "record")
        click.echo(f"\r{pages}, {records}, {running.progress.waiting:,} to go\x1b[K", nl=False, err=True)

    running.on_page = count if counting else None
    try:
        running.save(output, format)
    finally:
        if counting:
            click.echo("\r\x1b[K", nl=False, err=True)


def _report(running: Crawl) -> None:
    progress = running.progress
    for count, why in (
        (progress.waiting, "past --max-pages"),
        (progress.too_deep, "past --max-depth"),
        (progress.disallowed, "that robots.txt disallows"),
        (progress.off_site, "to other sites"),
    ):
        if count:
            say(f"Did not follow {counted(count, 'link')} {why}.")
    if not running.tally.records:
        say("No page fitted. To reach those that do, give --links WRAPPER, --all-links or a sitemap's URL.")


def _put_away(state: str, running: Crawl) -> None:
    """A finished crawl is never resumed unasked, or the next run would give the pages of this one."""
    if not running.progress.could_go_on:
        os.remove(state)
        return
    os.replace(state, kept := state.removesuffix(_UNDER_WAY) + _FINISHED)
    say(f"To raise a limit or retry the failures without fetching the rest again, add --state {kept}")
