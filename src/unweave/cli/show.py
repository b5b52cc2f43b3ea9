"""`unweave show`."""

import click

from unweave.cli.present import explain
from unweave.printable import printable
from unweave.wrapper.wrapper import load


@click.command("show")
@click.argument("wrapper")
def command(wrapper: str) -> None:
    """Explain a wrapper in words."""
    for line in explain(load(wrapper)):
        click.echo(printable(line))
