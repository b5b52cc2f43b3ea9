"""Finding the mentions of an example that is given as it is wanted back: 1299.0 for "$1,299.00"."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import product

from unweave.page.finder.exact import Finder
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.text import lines_of
from unweave.values.compare import amounts_in, means, means_in_unit
from unweave.values.conversion import Conversion
from unweave.values.dates import TIME, date_readings, find_dates, read_time
from unweave.values.recognizers import find, find_all, kind_of
from unweave.values.text import tidy
from unweave.values.wanted import Wanted, number_key

_LONGEST_ATTRIBUTE = 300
_NEAR = 12  # characters between a date and its time

Index = dict[Hashable, dict[str, None]]


def mentions_meaning(page: Page, wanted: Wanted, declared: Conversion | None = None) -> list[Mention]:
    finder = page.view(Finder)
    if declared and declared.unit:
        parts = [part for part in page.view(_measures) if means_in_unit(part, wanted, declared)]
        return [mention for part in parts for mention in finder.find(part)]
    parts = list(page.view(_numbers if wanted.is_number else _moments).get(wanted.key, ()))
    if isinstance(wanted.value, float):
        parts.append(f"{wanted.value:.2f}")  # its point may be only implied, as in 19<sup>97</sup>
    found = dict.fromkeys(mention for part in parts if means(part, wanted) for mention in finder.find(part))
    found = dict.fromkeys(mention for mention in found if means(mention.text, wanted))
    # A date's time is no part of it, unless the two make up a whole text and so spare a cut.
    return _widest(m for m in found if wanted.type != "date" or m.span is None or not find(m.text, "time"))


def mentions_converting_to(page: Page, identifier: str, conversion: Conversion) -> list[Mention]:
    """Where an ISBN or a phone number stands in another spelling."""
    parts = dict.fromkeys(found.text for text in page.view(_texts) for found in find(text, conversion.type))
    finder = page.view(Finder)
    return [mention for part in parts if conversion.apply(part) == identifier for mention in finder.find(part)]


def _widest(mentions: Iterable[Mention]) -> list[Mention]:
    """Of "30" and "30 mins" in one place, only the second, whose unit the conversion must see."""
    places = defaultdict(list)
    for mention in mentions:
        places[mention.node, mention.attribute, mention.path].append(mention)
    kept = []
    for rivals in places.values():
        if whole := [mention for mention in rivals if mention.span is None]:
            kept += whole
            continue
        reach = -1
        for mention in sorted(rivals, key=lambda one: (one.span[0], -one.span[1]) if one.span else ()):
            if mention.span and mention.span[1] > reach:
                kept.append(mention)
                reach = mention.span[1]
    return kept


def _texts(page: Page) -> list[str]:
    finder = page.view(Finder)
    shown = [*lines_of(page.root).split("\n"), *(tidy(text.data) for text in finder.outline.texts)]
    stored = (mention.text for mention in (*finder.attributes.mentions, *finder.json.mentions))
    texts = dict.fromkeys([*shown, *(text for text in stored if len(text) <= _LONGEST_ATTRIBUTE)])
    return [text for text in texts if any(map(str.isdecimal, text))]


def _index(page: Page, parts_in: Callable[[str], Iterator[tuple[Hashable, str]]]) -> Index:
    index: Index = defaultdict(dict)
    for text in page.view(_texts):
        for key, part in parts_in(text):
            index[key][part] = None
    return index


def _numbers(page: Page) -> Index:
    return _index(page, _numbers_in)


def _moments(page: Page) -> Index:
    return _index(page, _moments_in)


def _measures(page: Page) -> list[str]:
    return list(dict.fromkeys(found.text for text in page.view(_texts) for found in find(text, "measure")))


def _numbers_in(text: str) -> Iterator[tuple[Hashable, str]]:
    """The parts of a text that are numbers, bare and with their currency or unit, under their keys."""
    parts = [found.text for found in (*find(text, "number"), *find_all(text, ("money", "percentage", "measure")))]
    parts += [part[1:] for part in parts if part[0] in "-−"]
    for part in (*parts, *(f"({part})" for part in parts if f"({part})" in text)):
        for amount in amounts_in(part):
            yield number_key(amount), part


def _moments_in(text: str) -> Iterator[tuple[Hashable, str]]:
    """The parts of a text that are dates, times or both, under their keys, which leave out the century."""
    clocks = {found.span(): read_time(found[0]) for found in TIME.finditer(text)}
    for (start, end), clock in clocks.items():
        if clock is not None:
            yield clock.isoformat()[:5], text[start:end]
    dated = [((0, len(text)), date_readings(text))] if len(text) == 8 and text.isdecimal() else find_dates(text)
    for (start, end), dates in dated:
        parts = [text[start:end], *([text] if kind_of(text) == "date" else [])]
        for found in TIME.finditer(text, max(0, start - 3 * _NEAR), end + 3 * _NEAR):
            if found.start() - end <= _NEAR and start - found.end() <= _NEAR:
                parts.append(text[min(start, found.start()) : max(end, found.end())])
        yield from product((one.isoformat()[2:] for one in dates), parts)
