"""`unweave crawl`."""

import os
import sys
from contextlib import nullcontext
from typing import Any

import click
from msgspec.structs import asdict

from unweave.api.crawling import DELAY, Crawl, crawl
from unweave.cli import SOME_FAILED
from unweave.cli.options import FAILURE_COLUMNS, change_options, check_apart, fetch_options
from unweave.cli.report import finish, say
from unweave.errors import InputError
from unweave.printable import counted
from unweave.run.crawl.route import Progress
from unweave.sinks.sink import FORMATS, open_sink
from unweave.sources.options import SourceOptions
from unweave.storage import is_local

_UNDER_WAY = ".crawl"
_FINISHED = ".crawled"


@click.command("crawl")
@click.argument("wrapper")
@click.argument("starts", nargs=-1, required=True, metavar="URL...")
@click.option("-o", "--output", metavar="FILE", help="Write the records here, in the format of its extension.")
@click.option("-f", "--format", type=click.Choice(FORMATS), help="The format, where no extension gives it.")
@click.option("--failures", metavar="FILE", help="List every page that failed or did not fit in this file.")
@click.option("--links", metavar="WRAPPER", help="A wrapper for list pages, whose links lead to the pages wanted.")
@click.option("--follow", multiple=True, metavar="FIELD", help="Follow this field. [default: the links of --links]")
@click.option("--join", is_flag=True, help="Give a record for each row of --links, with the fields of its page.")
@click.option("--next/--no-next", "next_pages", default=True, help="Follow next-page links. [default: next]")
@click.option("--page-param", metavar="NAME", help="Count this parameter up by one, until nothing is new.")
@click.option("--offset-param", metavar="NAME", help="Count this parameter up by each page's rows.")
@click.option("--cursor", metavar="NAME[=KEY]", help="Send a JSON reply's cursor, or its KEY, as this parameter.")
@click.option("--all-links", is_flag=True, help="Follow every link that stays on the site.")
@click.option("--only", multiple=True, metavar="TEXT", help="Of a sitemap's pages, take those whose address has this.")
@click.option("--skip", multiple=True, metavar="TEXT", help="Follow no link whose address has this.")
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
@click.option("--no-check", "check", flag_value=False, default=True, help="Do not watch for broken fields.")
@change_options
@fetch_options
def command(
    output: str | None,
    format: str | None,
    failures: str | None,
    state: str | None,
    ignore_robots: bool,
    options: SourceOptions,
    **how: Any,
) -> None:
    """Crawl a site and extract a record from each page that fits.

    It starts from pages or sitemaps, follows next-page links and the links of --links, and stays on the site.
    With -o, running the same command again resumes a crawl that was stopped.
    """
    check_apart([how["wrapper"], how["links"] or ""], output, failures, state, how["warc"], how["changes"])
    check_apart([how["since"] or ""], failures, state, how["warc"])
    to_file = _is_file(output)
    own_state = f"{output}{_UNDER_WAY}" if to_file and not state else None
    state = state or own_state
    with open_sink(failures, FAILURE_COLUMNS) if failures else nullcontext() as listed:
        running = crawl(
            **how,
            robots=not ignore_robots,
            state=state,
            on_failure=lambda failure: listed.write(failure.record()) if listed else None,
            **asdict(options),
        )
        if state and os.path.exists(state):
            say(f"Resuming: the pages in {state} are not fetched again. Delete it to start afresh.")
        try:
            _run(running, output, format, counting=to_file and sys.stderr.isatty())
        except InputError:
            if own_state and running.progress.has_ended and not running.tally.records:
                _put_away(own_state, running)
            raise
    _report(running.progress)
    if not (running.tally.records or how["links"] or how["all_links"]):
        say("No page fitted. To reach those that do, give --links WRAPPER, --all-links or a sitemap's URL.")
    if own_state:
        _put_away(own_state, running)
    finish(running.tally, output, how["changes"])
    if not running.tally.records:
        raise click.exceptions.Exit(SOME_FAILED)


def _is_file(path: str | None) -> bool:
    """Whether the state can lie beside this output, as it cannot beside a pipe, a device or a remote file."""
    return path is not None and path != "-" and is_local(path) and (os.path.isfile(path) or not os.path.exists(path))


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


def _report(progress: Progress) -> None:
    for count, why in (
        (progress.waiting, "past --max-pages"),
        (progress.too_deep, "past --max-depth"),
        (progress.disallowed, "that robots.txt disallows"),
        (progress.acting, 'like "log out" or "delete"'),
        (progress.off_site, "to other sites"),
    ):
        if count:
            say(f"Did not follow {counted(count, 'link')} {why}.")
    if progress.passed_over:
        say(f"Passed over {counted(progress.passed_over, 'page')} of another kind.")
    if progress.unlinked:
        say(f"Kept {counted(progress.unlinked, 'row')} with no link, and so with no page's fields.")


def _put_away(state: str, running: Crawl) -> None:
    """A finished crawl is never resumed unasked, or the next run would give the pages of this one."""
    if not os.path.exists(state):
        return
    if not running.progress.could_go_on:
        os.remove(state)
        return
    os.replace(state, kept := state.removesuffix(_UNDER_WAY) + _FINISHED)
    say(f"To raise a limit or retry the failures without fetching the rest again, add --state {kept}")
