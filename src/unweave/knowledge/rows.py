"""List pages: each row whose subject is known stands for a page of its own."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp

from unweave.knowledge.index import Index
from unweave.knowledge.linking import Link
from unweave.knowledge.model import Knowledge
from unweave.knowledge.topics import ShownKeys
from unweave.page.dom import Scope
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages
from unweave.page.rows.repeats import Repeats
from unweave.sampling import mixed_order

_MOST_PAGES = 200


def link_rows(pages: Sequence[Page], knowledge: Knowledge, enough: int) -> list[Link]:
    """The rows of the list that bears out most of the knowledge."""
    index, by_place = knowledge.view(Index), defaultdict[str, list[Link]](list)
    for number in mixed_order(len(pages))[:_MOST_PAGES]:
        page = pages[number].copy()
        for place, links in _rows_by_place(page, index).items():
            by_place[place] += links
        if any(len(links) >= enough for links in by_place.values()):
            break
    best = max(by_place.values(), key=lambda links: sum(link.confidence for link in links), default=[])
    return best[:enough] if len({link.entity for link in best}) > 1 else []


def is_listing(rows: Sequence[Link], links: Sequence[Link]) -> bool:
    """Whether the pages are lists: rows far outnumber their seeming subjects, or those are only some of the rows."""
    listed, searched = {(row.page.markup, row.entity) for row in rows}, {row.page.markup for row in rows}
    compared = [link for link in links if link.page.markup in searched]
    among_rows = sum(not link.plain and (link.page.markup, link.entity) in listed for link in compared)
    return len({row.entity for row in rows}) > 3 * len(links) or 2 * among_rows > len(compared)


def _rows_by_place(page: Page, index: Index) -> dict[str, list[Link]]:
    passages, found = page.view(Passages), defaultdict[str, list[Link]](list)
    taken: set[tuple[str, Scope]] = set()
    for key, sightings in ShownKeys(passages.all).seen.items():
        entities = index.named(key) or [entity for entity in index.holding(key) if not entity.names]
        for passage in (seen.passage for seen in sightings if entities and seen.strength > 0.5):
            row = _row_around(page, passage)
            if row is None or (passage.place, row) in taken:
                continue
            shown_keys = ShownKeys(passages.texts[slice(*page.view(Outline).pieces(row))])
            (support, share), entity = max(
                ((shown_keys.support(e, index), e) for e in entities), key=lambda pair: pair[0]
            )
            # An entity with no name was found by one of its values, which therefore bears nothing out.
            if round(share * len(entity.facts)) > (not entity.names) or not entity.facts:
                taken.add((passage.place, row))
                found[passage.place].append(Link(page, entity, round(1 - exp(-0.7 - support), 3), row))
    return found


def _row_around(page: Page, passage: Passage) -> Scope | None:
    """The smallest repeated structure that shows a name and something more."""
    name = page.view(Outline).texts[passage.number]
    return next((row for row in page.view(Repeats).around([name], page.root) if _shows_more(page, row, passage)), None)


def _shows_more(page: Page, row: Scope, passage: Passage) -> bool:
    start, end = page.view(Outline).extent(row)
    return end - start > passage.end - passage.start or len(passage.text.split()) > 3
