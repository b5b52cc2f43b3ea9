"""Learning from word lists."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from unweave.api.distant import Outcome, check_noisy_method, choose_pages, finish, learn_noisily, values_of
from unweave.errors import InputError, LearningError
from unweave.features.targets import targets
from unweave.files import StrPath
from unweave.knowledge.keys import key_of
from unweave.knowledge.linking import Progress, shuffled
from unweave.page.decoding import decode
from unweave.page.page import Page
from unweave.teachers.dictionaries.annotation import teach_exactly, teach_softly
from unweave.teachers.dictionaries.dictionary import Dictionary, drop_shared
from unweave.values.recognizers import TEXT
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper

DICTIONARY_BYTES = 200_000_000
_PAGES = {"auto": 40, "selector": 40, "forest": 60, "vote": 200}
MOST_SEARCHED = 2000


def learn_from_dictionaries(
    pages: Iterable[Any],
    dictionaries: Mapping[str, Iterable[str]],
    method: str = "auto",
    *,
    match: str | None = None,
    progress: Progress | None = None,
) -> Wrapper:
    """Learn a field for each dictionary: some of the values that it may have, on this site or not.

    A field without enough evidence is left out, with a notice. `match` picks pages by URL or path.
    """
    check_noisy_method(method)
    cleaned = _cleaned(dictionaries)
    chosen = choose_pages(pages, match)
    sample = _sample(chosen, cleaned, _PAGES[method])
    outcome = learn_dictionaries(sample, cleaned, [Field(name) for name in cleaned], method, progress)
    if not any(_known(field, sample, cleaned[name]) for name, field in outcome.fields.items()):
        # With no match at all, only a type tells what a text is: any heading looks like a title.
        for name in [name for name in outcome.fields if cleaned[name].kind in (TEXT, "number")]:
            del outcome.fields[name]
            outcome.left_out[name] = "No entry of any dictionary is in a steady place on the pages."
    if not outcome.fields:
        sizes = ", ".join(f"{name} ({len(dictionary.entries):,} entries)" for name, dictionary in cleaned.items())
        raise LearningError(
            f"The dictionaries and the pages do not overlap enough: {_matching(sample, cleaned)} of {len(sample):,} "
            f"sampled pages have an entry of {sizes}, in no steady place. Add entries that the pages show, or give "
            "examples." + "".join(f"\n{name}: {reason}" for name, reason in outcome.left_out.items())
        )
    return finish(outcome, sample, {})


def learn_dictionaries(
    pages: Sequence[Page],
    dictionaries: dict[str, Dictionary],
    fields: Sequence[Field],
    method: str,
    progress: Progress | None,
) -> Outcome:
    drop_shared(dictionaries)
    teach = teach_softly if method in ("auto", "selector") else teach_exactly
    outcome = learn_noisily(fields, teach(pages, dictionaries), method, progress)
    for name, field in outcome.fields.items():
        filled = sum(bool(values_of(field, page)) for page in pages)
        evidence = (
            f"found on {filled} of {len(pages)} pages, {_known(field, pages, dictionaries[name])} in the dictionary"
        )
        outcome.fields[name] = replace(field, about=field.about | {"evidence": evidence})
    return outcome


def _known(field: Field, pages: Sequence[Page], dictionary: Dictionary) -> int:
    return sum(any(dictionary.touches(text) for text in values_of(field, page)) for page in pages)


def _keys_on(page: Page) -> set[str]:
    return {key_of(target.text) for target in targets(page, TEXT)}


def _matching(pages: Sequence[Page], dictionaries: Mapping[str, Dictionary]) -> int:
    return sum(any(keys & own.keys for own in dictionaries.values()) for keys in map(_keys_on, pages))


def _cleaned(dictionaries: Mapping[str, Iterable[str]]) -> dict[str, Dictionary]:
    if not isinstance(dictionaries, Mapping) or not dictionaries:
        raise InputError('Give the dictionaries as a dict of lists, such as {"title": ["Dune", "Emma"]}.')
    cleaned = {}
    for name, entries in dictionaries.items():
        if not isinstance(name, str) or not name.strip() or name.startswith("_"):
            raise InputError(f"{name!r} cannot be a field's name. Use a word that does not start with an underscore.")
        if isinstance(entries, (str, bytes)) or not isinstance(entries, Iterable):
            raise InputError(f"The dictionary for {name} must be a list of values. Read a file with read_dictionary.")
        cleaned[name] = Dictionary(name, (str(entry) for entry in entries if entry is not None))
        if not cleaned[name].entries:
            raise InputError(f"The dictionary for {name} is empty. Give it some values, one a line.")
    return cleaned


def _sample(pages: Sequence[Page], dictionaries: Mapping[str, Dictionary], size: int) -> list[Page]:
    """Up to half are pages with a match that few others have, so that a short list teaches on a large site."""
    order = shuffled(pages)
    holders: dict[str, list[int]] = {}
    short = [dictionary for dictionary in dictionaries.values() if len(dictionary.entries) < 10 * len(pages)]
    for number in order[:MOST_SEARCHED] if short and len(pages) > size else ():
        keys = _keys_on(pages[number].copy())
        for key in sorted(key for dictionary in short for key in keys & dictionary.keys):
            holders.setdefault(key, []).append(number)
        if all(
            sum(key in dictionary.keys for key in holders) >= min(size, len(dictionary.keys)) for dictionary in short
        ):
            break
    rare = list(dict.fromkeys(number for numbers in holders.values() if len(numbers) <= 3 for number in numbers))
    return [pages[number].copy() for number in sorted(list(dict.fromkeys([*rare[: size // 2], *order]))[:size])]


def read_dictionary(path: StrPath) -> list[str]:
    """A text file's lines, or the first column of a table."""
    from unweave.knowledge.records import cells_of
    from unweave.sources.tables import SHEET_SUFFIXES, read_table

    if Path(path).suffix.lower() in (".csv", ".tsv", *SHEET_SUFFIXES):
        table = read_table(path)
        first = table.columns[0]
        return [first, *(text for row in table.rows for _, text in cells_of({"entry": row.cells[first]}))]
    with open(path, "rb") as stream:
        data = stream.read(DICTIONARY_BYTES + 1)
    if len(data) > DICTIONARY_BYTES:
        raise InputError(
            f"{path} is larger than the limit of {DICTIONARY_BYTES // 10**6} MB for a dictionary. Use a part of it."
        )
    return decode(data).splitlines()
