"""List pages: each row whose subject is known stands for a page of its own."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from math import exp

from unweave.knowledge.index import Index
from unweave.knowledge.linking import Link
from unweave.knowledge.model import Knowledge
from unweave.knowledge.topics import Glance
from unweave.page.dom import Element, Node, Run, Scope, ancestors, child_elements, parent_of
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages
from unweave.sampling import mixed_order

_MOST_PAGES = 200
_LONGEST_RUN = 12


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
    for key, sightings in Glance(passages.all).seen.items():
        entities = index.named(key) or [entity for entity in index.holding(key) if not entity.names]
        for passage in (seen.passage for seen in sightings if entities and seen.strength > 0.5):
            row = _row_around(page, passage)
            if row is None or (passage.place, row) in taken:
                continue
            glance = Glance(passages.texts[slice(*page.view(Outline).pieces(row))])
            (support, share), entity = max(((glance.support(e, index), e) for e in entities), key=lambda pair: pair[0])
            # An entity with no name was found by one of its values, which therefore bears nothing out.
            if round(share * len(entity.facts)) > (not entity.names) or not entity.facts:
                taken.add((passage.place, row))
                found[passage.place].append(Link(page, entity, round(1 - exp(-0.7 - support), 3), row))
    return found


def _row_around(page: Page, passage: Passage) -> Scope | None:
    """The largest element around a name that has like siblings, each with a text in the name's place."""
    places = page.view(_places_below)
    for element in (passage.element, *ancestors(passage.element)):
        parent = parent_of(element)
        if parent is None or element.tag in ("td", "th"):
            continue
        if places[parent].get(passage.place, 0) > 1 and _shows_more(
            page, row := _run_from(element, passage, places), passage
        ):
            return row
    return None


def _shows_more(page: Page, row: Scope, passage: Passage) -> bool:
    start, end = page.view(Outline).extent(row)
    return end - start > passage.end - passage.start or len(passage.text.split()) > 3


def _run_from(element: Element, passage: Passage, places: dict[Element, dict[str, int]]) -> Scope:
    """The element with the siblings that follow it, up to the next row."""
    nodes: list[Node] = [element]
    for sibling in islice(element.next_siblings, _LONGEST_RUN):
        if type(sibling) is Element and passage.place in places.get(sibling, ()):
            break
        nodes.append(sibling)
    return Run(nodes) if len(child_elements(Run(nodes))) > 1 else element


def _places_below(page: Page) -> dict[Element, dict[str, int]]:
    """For each element and place, how many of its children hold a text in that place."""
    below: dict[Element, dict[str, int]] = defaultdict(dict)
    for passage in page.view(Passages).all:
        for element in (passage.element, *ancestors(passage.element)):
            counts = below[element]
            counts[passage.place] = counts.get(passage.place, 0) + 1
            if counts[passage.place] > 1:
                break
    return below
