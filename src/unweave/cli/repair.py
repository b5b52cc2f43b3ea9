"""`unweave repair`."""

from pathlib import Path
from typing import Any

import click
import msgspec

from unweave.api.examples import read_known
from unweave.api.repairing import repair
from unweave.api.summary import summarize
from unweave.cli import SOME_FAILED
from unweave.cli.options import Pages, check_apart, source_options, wrapper_output
from unweave.cli.present import json_option, say_notices
from unweave.cli.report import say
from unweave.cli.tables import print_json
from unweave.files import unused_name
from unweave.page.page import Page
from unweave.sources.options import SourceOptions
from unweave.values.text import shorten
from unweave.wrapper.field import describe_rules
from unweave.wrapper.wrapper import Wrapper, load

_MOST_PAGES = 5000
_PAGES_COMPARED = 40
_VALUES_SHOWN = 3


@click.command("repair")
@click.argument("wrapper")
@click.argument("sources", nargs=-1, required=True)
@click.option("--known", metavar="FILE", help="Records from before the change: an earlier output, or the examples.")
@wrapper_output("[default: a new file beside WRAPPER]")
@click.option("--in-place", is_flag=True, help="Replace WRAPPER.")
@json_option
@source_options
def command(
    wrapper: str,
    sources: tuple[str, ...],
    known: str | None,
    output: str | None,
    in_place: bool,
    as_json: bool,
    options: SourceOptions,
) -> None:
    """Mend a wrapper after its site has changed.

    SOURCES are pages of the site as it is now.
    """
    if output and in_place:
        raise click.UsageError("Give either -o or --in-place.")
    check_apart([*sources, *filter(None, [known])], output)
    old, reading = load(wrapper), Pages(sources, options, sample=_MOST_PAGES)
    records = read_known(known, old.fields) if known else []
    pages = list(reading)
    new = repair(old, pages, records)
    changed = new.dumps() != old.dumps()
    saved = None
    if changed or output:
        saved = wrapper if in_place else output or unused_name(Path(wrapper).with_suffix(".repaired.json"))
        new.save(saved)
    if as_json:
        print_json(summarize(new, pages, saved, reading.tally.failures, before=old))
    else:
        if changed:
            _show_changes(old, new, [page.copy() for page in pages[:_PAGES_COMPARED]])
        say_notices(new.notices, "Repaired")
        say(f"Saved {saved}." if saved else "Nothing was changed." if new.notices else "Nothing needs repair.")
    raise click.exceptions.Exit(SOME_FAILED * (reading.failed or any(notice.serious for notice in new.notices)))


def _show_changes(old: Wrapper, new: Wrapper, pages: list[Page]) -> None:
    records = [(page, old.extract(page, force=True), new.extract(page)) for page in pages]
    for before, after in zip(old.fields, new.fields):
        if before.rules == after.rules:
            say(f"{before.name}: rule kept")
            continue
        say(f"{before.name}:")
        for heading, field in (("before", before), ("after ", after)):
            for line in f"{heading}  {describe_rules(field.rules)}".replace("\n", "\n        ").split("\n"):
                say(f"  {line}")
        differing = [(page, was[before.name], now[before.name]) for page, was, now in records]
        for page, was, now in [change for change in differing if change[1] != change[2]][:_VALUES_SHOWN]:
            say(f"  {page.name}: {_brief(was)} → {_brief(now)}")
    if old.templates != new.templates:
        say(f"Pages that fit: {sum(map(old.fits, pages))} before, {sum(map(new.fits, pages))} after, of {len(pages)}.")


def _brief(value: Any) -> str:
    return "nothing" if value in (None, []) else shorten(msgspec.json.encode(value).decode(), 70)
