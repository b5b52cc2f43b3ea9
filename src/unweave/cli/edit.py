"""`unweave edit`."""

import click

from unweave.cli.options import wrapper_output
from unweave.cli.report import say
from unweave.wrapper.wrapper import load


@click.command("edit")
@click.argument("wrapper")
@click.option("--rename", "renames", multiple=True, metavar="OLD=NEW", help="Give a field or a column a new name.")
@click.option("--drop", "drops", multiple=True, metavar="NAME,...", help="Remove these.")
@click.option("--order", "orders", multiple=True, metavar="NAME,...", help="Put these first, in this order.")
@wrapper_output("Save here, and leave WRAPPER as it is.")
def command(
    wrapper: str, renames: tuple[str, ...], drops: tuple[str, ...], orders: tuple[str, ...], output: str | None
) -> None:
    """Rename, drop and reorder a wrapper's fields.

    \b
      unweave edit site.json --drop image --rename text=publisher --order title,publisher

    Fields are dropped first, then renamed, then ordered. Write a column as rows.price if its name alone could mean
    two things.
    """
    from unweave.api.editing import drop, rename, reorder

    if not (renames or drops or orders):
        raise click.UsageError("Say what to change, with --rename, --drop or --order.")
    edited = drop(load(wrapper), *_names(drops))
    for given in renames:
        old, equals, new = given.partition("=")
        if not equals:
            raise click.BadParameter(f"write it as OLD=NEW, not {given!r}.", param_hint="--rename")
        edited = rename(edited, old.strip(), new)
    edited = reorder(edited, _names(orders))
    edited.save(output or wrapper)
    names = (".".join(path) for field in edited.fields for path, _ in field.leaves())
    say(f"Saved {output or wrapper}, with {', '.join(names)}.")


def _names(given: tuple[str, ...]) -> list[str]:
    return [name.strip() for text in given for name in text.split(",") if name.strip()]
