"""`unweave check`."""

import click

from unweave.api.checking import summarize_check
from unweave.cli import SOME_FAILED
from unweave.cli.options import Pages, source_options
from unweave.cli.report import say
from unweave.cli.tables import print_json, print_table
from unweave.errors import InputError
from unweave.printable import counted
from unweave.sources.options import SourceOptions
from unweave.wrapper.barriers import barrier_lines
from unweave.wrapper.wrapper import load


@click.command("check")
@click.argument("wrapper")
@click.argument("sources", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--trust", is_flag=True, help="These pages' values are right: make them the wrapper's profile.")
@source_options
def command(wrapper: str, sources: tuple[str, ...], as_json: bool, trust: bool, options: SourceOptions) -> None:
    """Tell whether a wrapper's fields still work on these pages.

    The exit status is 1 if a field is broken, a page cannot be read, or most pages do not fit.
    """
    loaded, pages = load(wrapper), Pages(sources, options)
    if trust:
        trusted = loaded.with_profile_of(pages)
        if trusted.fields == loaded.fields and not any(map(loaded.fits, Pages(sources, options, sample=20))):
            raise InputError(f"None of these pages fits {wrapper}, so it is unchanged. Try `unweave repair`.")
        trusted.save(wrapper)
        say(f"Updated the profile in {wrapper}.")
        raise click.exceptions.Exit(SOME_FAILED * pages.failed)
    report = loaded.check(pages)
    summary = summarize_check(report, pages.tally.failures)
    if as_json:
        print_json(summary)
    else:
        rows = [[f.name, f.status, f"{f.fill:.0%}", "; ".join(f.evidence)] for f in report.fields]
        if report.pages > sum(report.barriers.values()):
            print_table([["field", "status", "filled", "evidence"], *rows])
        say(f"{report.fitting:,} of {counted(report.pages, 'page')} fit.")
    for line in barrier_lines(report.barriers):
        say(line)
    if report.changed:
        say("If the site has changed, `unweave repair` mends the wrapper.")
    raise click.exceptions.Exit(0 if summary["ok"] else SOME_FAILED)
