"""Finding the mentions of an example that is given as it is wanted back: 1299.0 for "$1,299.00"."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import pairwise, product

from msgspec.structs import replace

from unweave.page.captions.wording import own_caption
from unweave.page.finder.exact import Finder
from unweave.page.mention import Mention, whole_text
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.text import lines_of
from unweave.values.amounts import find_amounts, number_readings, only_amount
from unweave.values.compare import amounts_in, means, means_in_unit
from unweave.values.conversion import NUMERIC, Conversion
from unweave.values.dates import date_readings, find_dates
from unweave.values.measures import find_measures
from unweave.values.recognizers import IN_A_WORD, find, kind_of
from unweave.values.text import Span, has_digits, tidy
from unweave.values.times import find_times
from unweave.values.wanted import Wanted, number_key

_LONGEST_ATTRIBUTE = 300
_WORDS_AROUND = 3  # with more, the text is a sentence that mentions the value
_CENTS = re.compile(r"\d\d(?!\d)")
_NEAR = 12  # characters between a date and its time

Index = dict[Hashable, dict[str, None]]


def mentions_meaning(page: Page, wanted: Wanted, declared: Conversion | None = None) -> list[Mention]:
    finder = page.view(Finder)
    if declared and declared.unit:
        parts = [part for part in page.view(_measures) if means_in_unit(part, wanted, declared)]
        found = dict.fromkeys(mention for part in parts for mention in finder.find(part))
        whole = ((with_its_words(page, mention), mention) for mention in _widest(page, found))
        return [wider if means_in_unit(wider.text, wanted, declared) else mention for wider, mention in whole]
    parts = list(page.view(_numbers if wanted.is_number else _moments).get(wanted.key, ()))
    if wanted.is_number:
        parts += page.view(_with_implied_points).get(wanted.key, ())
    found = dict.fromkeys(mention for part in parts if means(part, wanted) for mention in finder.find(part))
    found = dict.fromkeys(mention for mention in found if means(mention.text, wanted))
    # A date's time is no part of it, unless the two make up a whole text and so spare a cut.
    kept = _widest(page, (m for m in found if wanted.type != "date" or m.span is None or not find(m.text, "time")))
    return [wider if means((wider := with_its_words(page, m)).text, wanted) else m for m in kept]


def mentions_converting_to(page: Page, identifier: str, conversion: Conversion) -> list[Mention]:
    """Where an ISBN or a phone number stands in another spelling."""
    parts = dict.fromkeys(found.text for text in page.view(_texts) for found in find(text, conversion.type))
    finder = page.view(Finder)
    return [mention for part in parts if conversion.apply(part) == identifier for mention in finder.find(part)]


def whole_values(page: Page, mentions: list[Mention], type: str) -> list[Mention]:
    """Each mention of a number, date or time, grown to all of its value: "8217" to "8217 g"."""
    grown = {mention: _whole_value(page, mention, type) for mention in mentions}
    # The 5 of "5K" or "-5" is meant only if no 5 stands by itself.
    same = [wider for one, wider in grown.items() if number_readings(one.text) == number_readings(wider.text)]
    return [with_its_words(page, mention) for mention in dict.fromkeys(same or grown.values())]


def _whole_value(page: Page, mention: Mention, type: str) -> Mention:
    if mention.span is None or mention.in_source:
        return mention
    text, (start, end) = whole_text(page, mention), mention.span
    if type in NUMERIC:
        spans = [amount.span for amount in find_amounts(text)] + [span for span, _ in find_measures(text)]
    else:
        spans = [(one.start, one.end) for one in find(text, "time" if type == "time" else "date")]
    around = (span for span in spans if span[0] <= start and end <= span[1])
    return _at(mention, text, max(around, key=lambda span: span[1] - span[0], default=mention.span))


def with_its_words(page: Page, mention: Mention) -> Mention:
    """All of a short text that holds no other number, but for its caption. The conversion then reads it, and no cut.

    A cut learned from "418 views" would take 12 from "12K views".
    """
    if mention.span is None or not mention.in_text:
        return mention
    text, (start, end) = whole_text(page, mention), mention.span
    caption = len(own_caption(text[:start]))
    rest = f"{text[caption:start]} {text[end:]}"
    if has_digits(rest) or "\n" in text or len(rest.split()) > _WORDS_AROUND or IN_A_WORD.match(text, start):
        return mention
    if start and text[start - 1] in "-−–":  # the example left the sign out on purpose
        return mention
    return _at(mention, text, (len(text) - len(text[caption:].lstrip()), len(text)))


def _at(mention: Mention, text: str, span: Span) -> Mention:
    return replace(mention, text=text[slice(*span)].replace("\n", " "), span=None if span == (0, len(text)) else span)


def _widest(page: Page, mentions: Iterable[Mention]) -> list[Mention]:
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
    # A sign, scale or unit in an element of its own belongs to the number too. A currency need not.
    outline = page.view(Outline)
    telling = [outline.range_of(one) for one in kept if one.in_text and _has_more_than_currency(one.text)]
    return [one for one in kept if not (one.in_text and _is_inside(outline.range_of(one), telling))]


def _has_more_than_currency(text: str) -> bool:
    amount = only_amount(text)
    return text.startswith("+") or bool(find(text, "measure")) or bool(amount and amount.scale)


def _is_inside(span: Span, others: list[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end and (start, end) != span for start, end in others)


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


def _with_implied_points(page: Page) -> Index:
    """Prices whose cents are in an element of their own, as in 19<sup>97</sup>, spelt with their decimal mark."""
    index: Index = defaultdict(dict)
    texts = [tidy(text.data) for text in page.view(Outline).texts]
    for whole, cents in pairwise(texts):
        if whole[-1:].isdecimal() and _CENTS.match(cents):
            for part in (f"{whole}.{cents}", f"{whole},{cents}"):
                for amount in number_readings(part):
                    index[number_key(amount)][part] = None
    return index


def _moments(page: Page) -> Index:
    return _index(page, _moments_in)


def _measures(page: Page) -> list[str]:
    return list(dict.fromkeys(found.text for text in page.view(_texts) for found in find(text, "measure")))


def _numbers_in(text: str) -> Iterator[tuple[Hashable, str]]:
    """The parts of a text that are numbers, bare and with their currency or unit, under their keys."""
    parts = [text[slice(*one.span)] for one in find_amounts(text) if not IN_A_WORD.match(text, one.span[0])]
    parts += [found.text for kind in ("number", "measure") for found in find(text, kind)]
    parts += [part[1:].lstrip() for part in parts if part[0] in "-−–"]
    for part in dict.fromkeys([*parts, *(f"({part})" for part in parts if f"({part})" in text)]):
        for amount in amounts_in(part):
            yield number_key(amount), part


def _moments_in(text: str) -> Iterator[tuple[Hashable, str]]:
    """The parts of a text that are dates, times or both, under their keys, which leave out the century."""
    clocks = dict(find_times(text))
    for (start, end), clock in clocks.items():
        if clock is not None:
            yield clock.isoformat()[:5], text[start:end]
    dated = [((0, len(text)), date_readings(text))] if len(text) == 8 and text.isdecimal() else find_dates(text)
    for (start, end), dates in dated:
        parts = [text[start:end], *([text] if kind_of(text) == "date" else [])]
        near = (span for span in clocks if span[0] - end <= _NEAR and start - span[1] <= _NEAR)
        parts += [text[min(start, first) : max(end, last)] for first, last in near]
        yield from product((one.isoformat()[2:] for one in dates), parts)
