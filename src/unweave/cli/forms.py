"""`unweave forms`."""

import sys
from typing import TYPE_CHECKING

import click

from unweave.cli import SOME_FAILED
from unweave.cli.options import Pages, check_apart, source_options
from unweave.cli.report import say
from unweave.errors import InputError
from unweave.sources.options import SourceOptions

if TYPE_CHECKING:
    from unweave.api.forms import FormField

_SAMPLED_PAGES = 20
_SHOWN_VALUES = 4


@click.command("forms")
@click.argument("sources", nargs=-1, required=True, metavar="SITE...")
@click.option("-o", "--output", metavar="FILE", help="Where to save the integrated schema.")
@source_options
def command(sources: tuple[str, ...], output: str | None, options: SourceOptions) -> None:
    """Read sites' search forms, and match their fields.

    \b
      unweave forms shop-a/search.html shop-b/ -o books.json
      unweave discover results.html --schema books.json

    Each SITE is a page, a URL or a folder of one site's pages. With the integrated schema, discover gives one
    concept one name on every site.
    """
    from unweave.api.forms import dump_schema, integrate_forms, read_form, save_schema

    check_apart(list(sources), output)
    sites = {source: Pages([source], options, _SAMPLED_PAGES) for source in sources}
    forms = {site: read_form(pages) for site, pages in sites.items()}
    if not any(forms.values()):
        raise InputError(f"No search form was found on {', '.join(sites)}. Give the pages that have the forms.")
    schema = integrate_forms(forms)
    for site, fields in forms.items():
        say(site)
        for line in map(_described, fields) if fields else ["no search form"]:
            say(f"  {line}")
    if len(forms) > 1:
        say("Integrated")
        for concept in schema.concepts:
            say(f"  {concept.name}: {', '.join(f'{name} on {site}' for site, name in concept.sites.items())}")
    if output:
        save_schema(schema, output)
        say(f"Saved {output}.")
    elif not sys.stdout.isatty():
        sys.stdout.buffer.write(dump_schema(schema))
    raise click.exceptions.Exit(SOME_FAILED * (not all(forms.values()) or any(p.failed for p in sites.values())))


def _described(field: "FormField") -> str:
    more = len(field.values) - _SHOWN_VALUES
    remarks = [
        f"{field.type} in {field.unit}" if field.unit else field.type,
        ", ".join(field.values[:_SHOWN_VALUES]) + (f" and {more} more" if more > 0 else ""),
        f'filled in with "{field.query}"' if field.query else "",
    ]
    return f"{field.name}: {'; '.join(filter(None, remarks))}"
