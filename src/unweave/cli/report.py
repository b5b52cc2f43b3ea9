"""Telling how a run went, on standard error."""

import click

from unweave.cli import SOME_FAILED
from unweave.page.text import shorten
from unweave.printable import printable
from unweave.run.tally import UNFIT, Tally


def say(line: str) -> None:
    click.echo(printable(line), err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def report_failures(tally: Tally) -> None:
    for cause, count in tally.causes.items():
        pages = counted(count, "page")
        say(f"{pages} did not fit, and gave no values:" if cause == UNFIT else f"{pages} failed ({cause}):")
        named = [failure for failure in tally.failures if failure.cause == cause]
        for failure in named:
            say(f"  {failure.name}: {failure.detail}" if failure.detail else f"  {failure.name}")
        if count > len(named):
            say(f"  and {count - len(named):,} more")


def finish(tally: Tally, output: str | None = None) -> None:
    """Report all that went wrong, and if anything did, exit with status 1."""
    if output or not tally.all_well:
        to = f" to {output}" if output else ""
        say(f"Wrote {counted(tally.records, 'record')} from {counted(tally.pages, 'page')}{to}.")
    for name, count in sorted(tally.routed.items()):
        say(f"  {name}: {counted(count, 'page')}")
    report_failures(tally)
    for field, count in tally.unconverted.items():
        page, text = tally.unconverted_samples[field]
        say(f'{field}: left out {counted(count, "value")} that did not convert, such as "{shorten(text)}" on {page}')
    for loss in tally.losses:
        say(loss)
    for wrapper, health in (broken := tally.broken()):
        say(f"The field {health.name}{f' of {wrapper}' if wrapper else ''} is broken: {'; '.join(health.evidence)}.")
    if broken:
        say("If the site has changed, `unweave repair` mends the wrapper.")
    if not tally.all_well:
        raise click.exceptions.Exit(SOME_FAILED)
