"""What backs the values that a learned rule reads: entries that chance does not explain, and captions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from unweave.page.captions.wording import is_caption
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages
from unweave.page.site import Site
from unweave.teachers.dictionaries.dictionary import Dictionary
from unweave.teachers.dictionaries.evidence import names_subject
from unweave.teachers.dictionaries.hints import Hints
from unweave.teachers.dictionaries.prominence import Prominence
from unweave.values.compare import key_of, keys_of
from unweave.values.recognizers import TEXT

_ENOUGH = 2.0
_CAPTION = 0.5
_CHANCE = 0.1  # the share of a field's values that a long list on another subject may hold
_NAMED = 0.55
_IN_PART = 0.3
_ONE_WORD = 0.75
_COMMON_WORD = 0.3  # a long list of titles or names holds most everyday words


@dataclass
class Backing:
    filled: int
    """The pages with a value."""
    listed: int
    """The pages with a value that is an entry, or holds one."""
    distinct: int
    matches: float
    """The distinct values that are entries, each counted by how unlikely that is by chance."""
    captioned: bool
    """Most pages put the field's name on its value."""


def backing_of(found: Mapping[Page, Sequence[Mention]], dictionary: Dictionary, site: Site) -> Backing:
    hints, worth = Hints(dictionary.titles, site), dict[str, float]()
    filled = {page: mentions for page, mentions in found.items() if mentions}
    for page, mentions in filled.items():
        for mention in mentions:
            key, passage = key_of(mention.text), _passage_of(page, mention)
            framing = passage is not None and site.is_constant(passage) and not page.view(Prominence).dwells_on(key)
            worth[key] = min(worth.get(key, 1.0), 0.0 if framing else _worth(mention.text, dictionary))
    listed = sum(any(dictionary.touches(mention.text) for mention in mentions) for mentions in filled.values())
    named = sum(_naming(page, mentions[0], hints) > _NAMED for page, mentions in filled.items())
    return Backing(len(filled), listed, len(worth), sum(worth.values()), 2 * named > len(filled))


def beyond_chance(backings: Mapping[str, Backing], dictionaries: Mapping[str, Dictionary]) -> bool:
    """Whether the dictionaries are about what the pages are about. Typed values alone may be found by their looks."""
    if all(dictionary.kind not in (TEXT, "number") for dictionary in dictionaries.values()):
        return True
    matches = sum(_counted(backing, dictionaries[name]) for name, backing in backings.items())
    captions = sum(_has_caption(backing, dictionaries[name]) for name, backing in backings.items())
    return matches > 0 and matches + _CAPTION * captions >= _ENOUGH


def _counted(backing: Backing, dictionary: Dictionary) -> float:
    """A match counts double if it is an identifier, has its caption, is the only value, or is much of a tiny list."""
    if dictionary.kind == "number":
        return _ENOUGH * (backing.captioned and 2 * backing.listed > backing.filled)
    if not (dictionary.is_vocabulary or dictionary.tells_itself) and backing.matches < _CHANCE * backing.distinct:
        return 0.0
    sure = dictionary.tells_itself or _has_caption(backing, dictionary) or backing.distinct == 1
    return backing.matches * (2 if sure or 4 * backing.matches >= len(dictionary.entries) else 1)


def _has_caption(backing: Backing, dictionary: Dictionary) -> bool:
    """Pages on any subject have a "title" or a "name"."""
    return backing.captioned and not names_subject(dictionary.name) and (backing.distinct > 1 or backing.listed > 0)


def _worth(text: str, dictionary: Dictionary) -> float:
    """A date or an amount is worth nothing: any long list of them has it."""
    if dictionary.kind != TEXT:
        return float(dictionary.tells_itself and dictionary.touches(text))
    if is_caption(text) or (len(text) < 5 and (text.isdecimal() or not dictionary.is_vocabulary)):
        return 0.0
    if dictionary.keys.isdisjoint(keys_of(text)):
        return _IN_PART * dictionary.touches(text)
    if not (text.isascii() and text.isalpha()):
        return 1.0
    return _ONE_WORD if dictionary.is_vocabulary else _COMMON_WORD


def _passage_of(page: Page, mention: Mention) -> Passage | None:
    return page.view(Passages).at(page.view(Outline).range_of(mention)[0]) if mention.in_text else None


def _naming(page: Page, mention: Mention, hints: Hints) -> float:
    passage = _passage_of(page, mention)
    if passage is None:
        return max((hints.naming(str(step)) for step in mention.path[-1:]), default=0.0)
    before = passage.text.partition(mention.text)[0]
    return max(hints.on(page).get(passage.number, 0.0), hints.in_markup(passage), hints.inline(before))
