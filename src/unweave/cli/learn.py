"""`unweave learn`."""

import os
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

import click

import unweave
from unweave.api.assemble import with_types
from unweave.api.doubt import rank_pages
from unweave.api.example_files import read_examples
from unweave.api.methods import METHODS
from unweave.cli import SOME_FAILED
from unweave.cli.knowledge_options import KnowledgeOptions, knowledge_options
from unweave.cli.options import Pages, check_apart, source_options
from unweave.cli.present import present
from unweave.errors import InputError
from unweave.page.page import Page
from unweave.sources.options import SourceOptions
from unweave.teachers.examples import Example
from unweave.wrapper.field import Record
from unweave.wrapper.wrapper import Wrapper

_SAMPLED_PAGES = 60
_ASSIGNMENT = re.compile(r"([^=/\\:?]+)=(.*)", re.DOTALL)


@click.command("learn")
@click.argument("arguments", nargs=-1, metavar="[PAGES]... [FIELD=VALUE]...")
@click.option("--examples", metavar="FILE", help="Pages and their values: JSON Lines, CSV, TSV or xlsx.")
@click.option("--recognize", multiple=True, metavar="FIELD=KIND", help="Label with a recognizer: money, isbn, ...")
@knowledge_options
@click.option("--type", "types", multiple=True, metavar="FIELD=TYPE", help="Convert: date, number, money, url, ...")
@click.option("--method", type=click.Choice(METHODS), default="auto", show_default=True)
@click.option("-o", "--output", metavar="FILE", help="Where to save the wrapper.")
@source_options
def command(
    arguments: tuple[str, ...],
    examples: str | None,
    recognize: tuple[str, ...],
    known: KnowledgeOptions,
    types: tuple[str, ...],
    method: str,
    output: str | None,
    options: SourceOptions,
) -> None:
    """Learn a wrapper for a site.

    \b
      unweave learn page.html title="Dune" price='$9.99' -o site.json
      unweave learn --examples examples.jsonl pages/ -o site.json
      unweave learn --recognize price=money pages/ -o site.json
      unweave learn --knowledge catalogue.csv pages/ -o site.json

    Values on the command line are those of the first page. A repeated name makes a list, and a name such as
    offers.price makes rows. Further pages need no values, and help to tell the template from the data.
    """
    typed = [(found[1], found[2]) for text in arguments if (found := _assignment(text))]
    sources = [text for text in arguments if not _assignment(text)]
    if sum(map(bool, (typed or examples, recognize, known.given))) != 1:
        raise click.UsageError(
            'Say what to extract in one way: values such as title="Dune", --examples, --recognize, --dictionary '
            "or --knowledge."
        )
    if not sources and (typed or not examples):
        raise click.UsageError("Give the pages too: files, folders, patterns or URLs.")
    check_apart([*sources, *known.inputs, *filter(None, [examples])], output)
    wanted = _pairs(types, "--type")
    given = _examples(examples, typed, sources[0] if typed else "", options)
    reading = Pages(sources[bool(typed) :], options, None if known.given else _SAMPLED_PAGES)
    labelled = {example.page.markup: example.page for example in given}
    pages = (page for page in (reading if reading.sources else ()) if page.markup not in labelled)
    if known.given:
        wrapper, seen = known.learn(pages, method)
        wrapper = with_types(wrapper, seen, wanted)
    elif recognize:
        seen = list(pages)
        wrapper = unweave.learn_from_recognizers(seen, _pairs(recognize, "--recognize"), method, types=wanted)
    else:
        seen = list(pages)
        wrapper = unweave.learn(given, seen, method, types=wanted)
    present(wrapper, seen or list(labelled.values()), output, "" if known.given else _advice(wrapper, seen))
    raise click.exceptions.Exit(SOME_FAILED * reading.failed)


def _examples(file: str | None, typed: list[tuple[str, str]], source: str, options: SourceOptions) -> list[Example]:
    examples = read_examples(file, options) if file else []
    if typed:
        pages = list(islice(Pages([source], options), 2))
        if len(pages) != 1:
            raise InputError(f"{source} holds several pages. Name the one that has these values first.")
        examples.append(Example(pages[0], record_of(typed)))
    return examples


def _assignment(text: str) -> re.Match[str] | None:
    return None if os.path.exists(text) else _ASSIGNMENT.fullmatch(text)


def _pairs(given: Sequence[str], option: str) -> dict[str, str]:
    parts = [text.partition("=") for text in given]
    for name, _, value in parts:
        if not name or not value:
            raise click.BadParameter(f"write it as FIELD=VALUE, not {name!r}.", param_hint=option)
    return {name: value for name, _, value in parts}


def record_of(values: Sequence[tuple[str, str]]) -> Record:
    """A repeated name makes a list. In `table.column`, a column that the row already has starts the next row."""
    record: Record = {}
    for name, value in values:
        *tables, leaf = (part.strip() for part in name.split("."))
        row = record
        for depth, table in enumerate(tables, 1):
            rows = row.setdefault(table, [{}])
            if not isinstance(rows, list) or not isinstance(rows[0], dict):
                raise InputError(f"{table} is given both as a value and as rows. Use one name for each.")
            if depth == len(tables) and leaf in rows[-1]:
                rows.append({})
            row = rows[-1]
        row[leaf] = value if leaf not in row else [*_listed(row[leaf]), value]
    return record


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _advice(wrapper: Wrapper, unlabelled: Sequence[Page]) -> str:
    if not unlabelled:
        return "Give more pages of the site too, and learning will name the one most worth labelling next."
    for doubt in rank_pages(wrapper, unlabelled)[:1]:
        return f"Label next: {doubt.page.name}, where {', '.join(doubt.fields)} may be read in more than one way."
    return "No page is in doubt: the plausible rules agree on all that were tried."
