"""`unweave learn`."""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import click

import unweave
from unweave.api.amending import check_columns_kept, kept_types, with_lists_kept
from unweave.api.examples import read_examples
from unweave.api.learning import merged_into, with_types
from unweave.api.summary import Summary, summarize
from unweave.cli import SOME_FAILED
from unweave.cli.knowledge_options import KnowledgeOptions, knowledge_options
from unweave.cli.options import Pages, check_apart, field_pairs, source_options, wrapper_output
from unweave.cli.present import json_option, present, print_summary
from unweave.cli.typed import Values, lost_dollar, record_of, split_arguments
from unweave.errors import InputError, LearningError, ValueNotFound
from unweave.examples.example import Example
from unweave.methods import METHODS
from unweave.page.page import Page
from unweave.sources.options import SourceOptions

_SAMPLED_PAGES = 60


@click.command("learn")
@click.argument("arguments", nargs=-1, metavar="[PAGES]... [FIELD=VALUE]...")
@click.option("--examples", metavar="FILE", help="Pages and their values: JSON Lines, CSV, TSV or xlsx.")
@click.option(
    "--fields",
    metavar="NAMES",
    help="Find these with no examples: title,price=money,authors=list; or a JSON Schema file.",
)
@click.option("--recognize", multiple=True, metavar="FIELD=KIND", help="Label with a recognizer: money, isbn, ...")
@knowledge_options
@click.option("--type", "types", multiple=True, metavar="FIELD=TYPE", help="Convert: date, number, money, url, ...")
@click.option("--method", type=click.Choice(METHODS), default="auto", show_default=True)
@click.option("--into", metavar="WRAPPER", help="Add these fields to a wrapper, or replace them there.")
@wrapper_output()
@json_option
@source_options
def command(
    arguments: tuple[str, ...],
    examples: str | None,
    fields: str | None,
    recognize: tuple[str, ...],
    known: KnowledgeOptions,
    types: tuple[str, ...],
    method: str,
    into: str | None,
    output: str | None,
    as_json: bool,
    options: SourceOptions,
) -> None:
    """Learn a wrapper for a site.

    \b
      unweave learn pages/ --fields title,price=money -o site.json
      unweave learn page.html title="Dune" price='$9.99' -o site.json
      unweave learn --examples examples.jsonl pages/ -o site.json
      unweave learn --recognize price=money pages/ -o site.json
      unweave learn --knowledge catalogue.csv pages/ -o site.json

    Values on the command line are those of the first page. A repeated name makes a list, and a name such as
    offers.price makes rows. Further pages need no values, and help to tell the template from the data.
    """
    typed, sources = split_arguments(arguments)
    _check_one_way(sum(map(bool, (typed or examples or fields, recognize, known.given))), sources)
    if not sources and (typed or not examples):
        raise click.UsageError("Give the pages too: files, folders, patterns or URLs.")
    check_apart([*sources, *known.inputs, *filter(None, [examples])], output)
    old = unweave.load(into) if into else None
    wanted = dict(field_pairs(types, "--type", "price=money"))
    given = _examples(examples, typed, sources[0] if typed else "", options)
    if old:
        given = with_lists_kept(old, given)
        wanted = kept_types(old, given) | wanted
    reading = Pages(sources[bool(typed) :], options, None if known.given else _SAMPLED_PAGES)
    labelled = {example.page.markup: example.page for example in given}
    pages = (page for page in (reading if reading.sources else ()) if page.markup not in labelled)
    if known.given:
        wrapper, seen = known.learn(pages, method, options.headers)
        wrapper = with_types(wrapper, seen, wanted)
    elif fields:
        seen = list(pages)
        wrapper = with_types(
            unweave.learn_from_fields(seen, _asked(fields), given), [*labelled.values(), *seen], wanted
        )
    elif recognize:
        seen = list(pages)
        kinds = dict(field_pairs(recognize, "--recognize", "price=money"))
        wrapper = unweave.learn_from_recognizers(seen, kinds, method, types=wanted)
    else:
        seen = list(pages)
        try:
            wrapper = unweave.learn(given, seen, method, types=wanted)
        except ValueNotFound as error:
            if lost_dollar(typed, error.nearest):
                raise LearningError(
                    f"{error}\nThe shell may have taken its $. Put the value in single quotes."
                ) from None
            raise
    if old:
        wrapper, output = merged_into(old, wrapper, list(labelled.values()) or seen[:1]), output or into
        check_columns_kept(old, wrapper)
    if output:
        wrapper.save(output)
    advised = not (known.given or fields)
    tried = list({page.markup: page for page in (*seen, *labelled.values())}.values())
    summary = summarize(wrapper, tried, output, reading.tally.failures, unlabelled=seen if advised else (), before=old)
    if as_json:
        print_summary(wrapper, summary)
    else:
        present(wrapper, summary, _advice(summary, seen) if advised else "")
    raise click.exceptions.Exit(0 if summary.ok else SOME_FAILED)


def _check_one_way(ways: int, sources: Sequence[str]) -> None:
    if ways == 1:
        return
    tables = [name for name in sources if name.lower().endswith((".jsonl", ".csv", ".tsv", ".xlsx"))]
    hint = f" If {tables[0]} holds examples, put --examples before it." if tables and not ways else ""
    raise click.UsageError(
        'Say what to extract in one way: --fields, values such as title="Dune", --examples, --recognize, --dictionary '
        f"or --knowledge.{hint} To find records with no examples, run `unweave discover`."
    )


def _asked(fields: str) -> Any:
    if not fields.lower().endswith(".json"):
        return fields
    try:
        return json.loads(Path(fields).read_bytes())
    except ValueError as error:
        raise InputError(f"{fields} is not valid JSON: {error}. Give a JSON Schema, or the fields' names.") from None


def _examples(file: str | None, typed: Values, source: str, options: SourceOptions) -> list[Example]:
    examples = read_examples(file, options) if file else []
    if typed:
        pages = list(islice(Pages([source], options), 2))
        if len(pages) != 1:
            raise InputError(f"{source} holds several pages. Name the one that has these values first.")
        examples.append(Example(pages[0], record_of(typed)))
    return examples


def _advice(summary: Summary, unlabelled: Sequence[Page]) -> str:
    if not unlabelled:
        return "Give more pages of the site too, and learning will name the one most worth labelling next."
    if doubtful := summary.label_next:
        return f"Label next: {doubtful.page}, where {', '.join(doubtful.fields)} may be read in more than one way."
    return "No page is in doubt: the plausible rules agree on all that were tried."
