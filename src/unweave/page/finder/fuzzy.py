"""Finding the texts that are close to a known value, though they may be worded or measured another way."""

from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from unweave.page.dom import Scope
from unweave.page.finder.exact import Finder
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.targets import Target, targets, targets_within
from unweave.values.compare import NEAR, closeness, key_of, keys_of, word_keys
from unweave.values.recognizers import TEXT
from unweave.values.text import fold

_LONGEST_VALUE = 3000
_COMMONEST_WORD = 60  # a word in more of a page's texts does not help to find a value


def nearest(page: Page, value: str, least: float = 0) -> Mention | None:
    """The whole text, attribute or JSON value that is spelt most like a value, and at `least` so many percent."""
    places, keys = page.view(_whole_texts)
    best = process.extractOne(fold(value), keys, scorer=fuzz.ratio, score_cutoff=least)
    return places[best[2]] if best else None


def resembling(page: Page, value: str, kind: str, row: Scope | None = None) -> Iterator[tuple[Target, float]]:
    """The targets of a page or a row that have to do with a value of some kind, each with its closeness."""
    scored = ((target, closeness(value, target.text, kind)) for target in _comparable(page, value, kind, row))
    return ((target, score) for target, score in scored if score >= NEAR)


def _whole_texts(page: Page) -> tuple[list[Mention], list[str]]:
    outline, finder = page.view(Outline), page.view(Finder)
    extents = dict.fromkeys(map(outline.extent, page.tree.iter_elements()))
    shown = (outline.mention(start, end) for start, end in extents if 0 < end - start < _LONGEST_VALUE)
    places = [*filter(None, shown), *finder.attributes.mentions, *finder.json.mentions]
    return places, [fold(place.text[:_LONGEST_VALUE]) for place in places]


def _comparable(page: Page, value: str, kind: str, row: Scope | None) -> list[Target]:
    if kind != TEXT or row is not None:
        return targets_within(page, kind, row)
    index = page.view(_by_word)
    words = [found for word in word_keys(value) if len(found := index.get(word, [])) <= _COMMONEST_WORD]
    return list(dict.fromkeys(t for found in (*(index.get(key, []) for key in keys_of(value)), *words) for t in found))


def _by_word(page: Page) -> dict[str, list[Target]]:
    index = defaultdict(list)
    for target in targets(page, TEXT):
        for word in {key_of(target.text), *word_keys(target.text)}:
            index[word].append(target)
    return dict(index)
