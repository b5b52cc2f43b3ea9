"""`unweave score`."""

from dataclasses import asdict

import click

from unweave.api.examples import read_entries
from unweave.api.scoring import score
from unweave.cli import SOME_FAILED
from unweave.cli.options import source_options
from unweave.cli.tables import print_json, print_table
from unweave.errors import InputError
from unweave.sources.options import SourceOptions
from unweave.wrapper.field import named_fields
from unweave.wrapper.wrapper import load


@click.command("score")
@click.argument("wrapper")
@click.argument("truth")
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@click.option("--at-least", type=click.FloatRange(0, 1), default=0.0, metavar="F1", help="Exit 1 if a field is lower.")
@source_options
def command(wrapper: str, truth: str, as_json: bool, at_least: float, options: SourceOptions) -> None:
    """Compare a wrapper with true records, field by field.

    TRUTH has the form of an examples file, with every item of each list.
    """
    loaded = load(wrapper)
    entries = read_entries(truth, loaded.fields, options)
    scores = score(loaded, ((entry.read(), entry.record) for entry in entries))
    if not any(name in scores for name, _ in named_fields(loaded.fields)):
        names = ", ".join(field.name for field in loaded.fields)
        raise InputError(f"{truth} has none of the wrapper's fields. Name its columns {names}.")
    if as_json:
        print_json(
            {n: {"precision": s.precision, "recall": s.recall, "f1": s.f1} | asdict(s) for n, s in scores.items()}
        )
    else:
        rows = [
            [name, f"{s.precision:.3f}", f"{s.recall:.3f}", f"{s.f1:.3f}", str(s.expected), ", ".join(s.mistakes)]
            for name, s in scores.items()
        ]
        mean = sum(s.f1 for s in scores.values()) / len(scores)
        header = ["field", "precision", "recall", "F1", "values", "first wrong on"]
        print_table([header, *rows, ["(mean)", "", "", f"{mean:.3f}", "", ""]])
    if any(s.f1 < at_least for s in scores.values()):
        raise click.exceptions.Exit(SOME_FAILED)
