"""`unweave extract`."""

import click

from unweave.api.extraction import Extraction, load_wrappers
from unweave.cli.options import source_options
from unweave.cli.report import finish
from unweave.run.engines import Engine
from unweave.run.shard import Job
from unweave.sources.options import SourceOptions


@click.command("extract")
@click.argument("wrapper")
@click.argument("sources", nargs=-1, required=True)
@click.option("-o", "--output")
@source_options
def command(wrapper: str, sources: tuple[str, ...], output: str | None, options: SourceOptions) -> None:
    """Extract a record from each page."""
    finish(Extraction(Job(load_wrappers(wrapper)), sources, options, Engine()).save(output), output)
