"""`unweave export`."""

import click

from unweave.api.exporting import Export, export
from unweave.cli import SOME_FAILED
from unweave.cli.options import Pages, check_apart, source_options
from unweave.cli.report import say
from unweave.files import replacing
from unweave.printable import counted
from unweave.sources.options import SourceOptions
from unweave.wrapper.wrapper import load


@click.command("export")
@click.argument("wrapper")
@click.argument("sources", nargs=-1)
@click.option("-o", "--output", metavar="FILE.py", help="Write the code here, not to standard output.")
@source_options
def command(wrapper: str, sources: tuple[str, ...], output: str | None, options: SourceOptions) -> None:
    """Print a wrapper as Python for a Scrapy spider.

    The code has each field's CSS or XPath and its cut, and needs only Parsel. Parsel's tree differs from a browser's,
    so the code is run beside the wrapper on the pages in SOURCES, and each field that differs is named.
    """
    check_apart([wrapper, *sources], output)
    pages = Pages(sources, options)
    exported = export(load(wrapper), pages)
    if output and output != "-":
        with replacing(output) as scratch:
            scratch.write_bytes(exported.code.encode())
    else:
        click.echo(exported.code.encode(), nl=False)
    _report(exported)
    if exported.warnings or exported.misfits or pages.failed:
        raise click.exceptions.Exit(SOME_FAILED)


def _report(exported: Export) -> None:
    for field in exported.fields:
        if field in exported.warnings or (exported.checked and field.detail):
            say(f"{field.name}: {field.detail}")
    if exported.misfits:
        say(f"{counted(len(exported.misfits), 'page')} did not fit and went unchecked, such as {exported.misfits[0]}")
    if exported.checked:
        same = sum(field.status == "same" for field in exported.fields)
        fields, pages = counted(len(exported.fields), "field"), counted(exported.checked, "page")
        say(f"In Parsel, {same} of {fields} gave the wrapper's values on {pages}.")
    else:
        say("The code was not checked in Parsel. To check it, name some of the site's pages after the wrapper.")
