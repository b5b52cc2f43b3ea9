"""Finding a subject's known facts on its page or in its row."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from unweave.knowledge.index import Index
from unweave.knowledge.model import Entity, Value
from unweave.knowledge.properties import Property
from unweave.knowledge.wording import is_rewording
from unweave.page.captions.wording import LONGEST_CAPTION, own_caption
from unweave.page.dom import Scope
from unweave.page.finder.exact import Finder
from unweave.page.finder.fuzzy import resembling
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import LONGEST_DIVIDED, Passage, Passages
from unweave.page.rows.repeats import in_row
from unweave.page.targets import Target, targets, whole_of
from unweave.values.compare import SAME, key_of
from unweave.values.recognizers import TEXT

AFTER = "\n"
_MOST_SIGHTINGS = 60
_MOST_VALUES = 50
_MOST_SPELLINGS = 8
_MOST_MENTIONS = 30
_MOST_WORDS = 8
_REWORDED = 0.35


@dataclass(eq=False)
class Link:
    """A claim that a page, or one row of it, is about an entity."""

    page: Page
    entity: Entity
    confidence: float = 1.0
    row: Scope | None = None


@dataclass(frozen=True, slots=True)
class Sighting:
    target: Target
    value: Value
    closeness: float


def spellings_of(link: Link, described: Property) -> list[tuple[Value, str]]:
    values = described.knowledge.objects(link.entity, described.path)[:_MOST_VALUES]
    return [(value, text) for value in values for text in described.spellings(value)[:_MOST_SPELLINGS]]


def sightings(link: Link, described: Property) -> list[Sighting]:
    """For each text and known value, the part of the text that is closest to it."""
    best: dict[tuple[object, Value], Sighting] = {}
    for value, text in spellings_of(link, described):
        for target, score in _resembling(link, text, described.kind):
            if (at := (target.passage, value)) not in best or score > best[at].closeness:
                best[at] = Sighting(target, value, score)
    for value, target in _rewordings(link, described) if described.kind == TEXT and described.path else ():
        best.setdefault((target.passage, value), Sighting(target, value, _REWORDED))
    found = sorted(best.values(), key=lambda seen: -seen.closeness)[:_MOST_SIGHTINGS]
    return [seen for seen in found if not any(_is_looser(seen, other) for other in found)]


def _rewordings(link: Link, described: Property) -> Iterator[tuple[Value, Target]]:
    """For a category, the whole texts that are a far longer or shorter wording of the known one."""
    if described.path in described.knowledge.view(Index).identifying:
        return
    page = link.page
    for value, text in spellings_of(link, described):
        words = text.split()[:_MOST_WORDS]
        shorter = [" ".join(words[first:last]) for last in range(len(words) + 1) for first in range(last)]
        found = [target for part in shorter for target in page.view(_whole_texts).get(key_of(part), ())]
        found += [whole_of(passage) for passage in _lines_with(page, text)]
        own = (target for target in found if link.row is None or in_row(page, link.row, target.mention))
        yield from ((value, target) for target in own if is_rewording(text, target.text))


def _whole_texts(page: Page) -> dict[str, list[Target]]:
    found = defaultdict(list)
    for target in targets(page, TEXT):
        if target.whole:
            found[key_of(target.text)].append(target)
    return found


def _lines_with(page: Page, text: str) -> Iterator[Passage]:
    """Those that the template has a caption for. In any other, the words are more likely just mentioned."""
    passages = page.view(Passages)
    for mention in islice((found for found in page.view(Finder).find(text) if found.in_text), _MOST_MENTIONS):
        passage = passages.at(page.view(Outline).range_of(mention)[0])
        if len(passage.text) < LONGEST_DIVIDED and len(passages.before(passage)) <= LONGEST_CAPTION:
            yield passage


def _is_looser(seen: Sighting, other: Sighting) -> bool:
    """Whether it is only a line around a text that is closer to the same value."""
    one, inner = seen.target.passage, other.target.passage
    around = one.start <= inner.start and inner.end <= one.end
    return around and other.closeness > seen.closeness and other.value == seen.value


def slot_of(page: Page, passage: Passage) -> str:
    """A place with the words before it, which tell the like cells of a sheet apart."""
    return f"{passage.place}{AFTER}{own_caption(passage.text) or page.view(Passages).before(passage)}"


def exact_mentions(link: Link, described: Property) -> Iterator[Mention]:
    """The known values as they are spelt, also among other words, in attributes and in embedded JSON."""
    finder = link.page.view(Finder)
    for _, text in spellings_of(link, described):
        found = (mention for mention in finder.find(text) if len(text) > 3 or mention.text == text)
        own = (mention for mention in found if link.row is None or in_row(link.page, link.row, mention))
        yield from islice(own, _MOST_MENTIONS)


def places_showing(
    link: Link, described: Property, is_menu: Callable[[Page, Passage], bool] | None = None
) -> Iterator[tuple[str, float]]:
    """Each place of the template that shows a known value, with how close its text is."""
    page = link.page
    texts = [(seen.target.passage, seen.closeness) for seen in sightings(link, described)]
    for mention in exact_mentions(link, described):
        if mention.in_text:
            start, end = page.view(Outline).range_of(mention)
            passage = page.view(Passages).at(start)
            if described.kind == TEXT and len(passage.text) < LONGEST_DIVIDED + end - start:
                texts.append((passage, SAME))
        elif mention.span is None:
            keys = [] if mention.element else [step for step in mention.path if isinstance(step, str)]
            yield f"{mention.place_name} {mention.attribute} {keys}", SAME
    for passage, score in texts:
        if not (is_menu and is_menu(page, passage)):
            yield from ((passage.place, score), (slot_of(page, passage), score))


def _resembling(link: Link, text: str, kind: str) -> list[tuple[Target, float]]:
    known: dict[object, list[tuple[Target, float]]] = link.page.memo(_resembling)
    if (asked := (text, kind, link.row)) not in known:
        known[asked] = list(resembling(link.page, text, kind, link.row))
    return known[asked]
