"""`unweave batch`."""

import click

from unweave.cli import SOME_FAILED
from unweave.cli.options import engine_options, source_options
from unweave.cli.report import say
from unweave.errors import LearningError
from unweave.methods import METHODS
from unweave.printable import counted
from unweave.sources.options import SourceOptions


@click.command("batch")
@click.argument("paths", nargs=-1, required=True, metavar="SITES...")
@click.option("-o", "--output", required=True, metavar="FOLDER", help="Where the wrappers go, as NAME.json.")
@click.option("--method", type=click.Choice(METHODS), default="auto", help="The learner.")
@engine_options
@source_options
def command(
    paths: tuple[str, ...],
    output: str,
    method: str,
    workers: int | None,
    engine: str,
    address: str | None,
    options: SourceOptions,
) -> None:
    """Learn many sites at once, on all cores or a Ray cluster.

    Each of SITES is an examples file, a folder with one named examples.jsonl (or .csv, .xlsx) and more pages, or a
    folder of such folders. A second run learns only the sites that failed or whose examples have changed.
    """
    from unweave.api.batch import learn_sites

    outcomes = learn_sites(
        paths, output, method=method, workers=workers, engine=engine, address=address, options=options
    )
    serious = False
    for outcome in outcomes:
        if outcome.error:
            say(f"{outcome.site}: failed. {' '.join(outcome.error.splitlines())}")
        for notice in outcome.notices:
            serious |= notice.serious
            say(f"{outcome.site}: {notice.field}: {notice.text}")
    learned, resumed = sum(not outcome.error for outcome in outcomes), sum(outcome.resumed for outcome in outcomes)
    if not learned:
        raise LearningError("No site was learned.")
    earlier = f" ({resumed:,} in an earlier run)" if resumed else ""
    say(f"Learned {learned:,} of {counted(len(outcomes), 'site')}{earlier}. The wrappers are in {output}.")
    if serious or learned < len(outcomes):
        raise click.exceptions.Exit(SOME_FAILED)
