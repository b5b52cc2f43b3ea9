"""The steps of a locator, on Parsel's tree. A place is a Parsel selector, or a run of siblings."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import Any

from parsel import Selector

from unweave.exporting.parsel_text import Run, element_of, lines
from unweave.values.text import caption_key, uncommented
from unweave.wrapper.steps import caption_parts, marks_in


def selected(element: Any) -> Any:
    return Selector(root=element, type="html")


def comments_opened(response: Any) -> Any:
    source = response.text if hasattr(response, "text") else response.get()
    return Selector(
        text=uncommented(source), type="html", base_url=getattr(response, "url", None) or response.root.base_url
    )


def distinct(places: Iterable[Any]) -> list[Any]:
    return list({place if isinstance(place, Run) else place.root: place for place in places}.values())


def one_of(places: list[Any], index: int | None) -> list[Any]:
    return places if index is None else places[index : index + 1 or None]


def inside(place: Any, css: str) -> list[Any]:
    if isinstance(place, Run):
        return [found for element in place.elements() for found in selected(element).css(css)]
    return [found for found in place.css(css) if found.root is not place.root]


def find_in(
    places: Iterable[Any], css: str, caption: str = "", index: int | None = None, exact: bool = False
) -> list[Any]:
    """What matches inside each place; with `caption`, only what reads so; with `index`, one match for each place."""
    groups = (reading(inside(place, css), caption, exact) if caption else inside(place, css) for place in places)
    return distinct(found for group in groups for found in one_of(group, index))


def reading(places: Iterable[Any], caption: str, exact: bool = False) -> list[Any]:
    """The places that read as this caption, whatever its colon and spacing and, unless `exact`, its plural."""
    word, key = caption_parts(caption)[0], caption_key(caption, exact)
    return [place for place in places if word in (shown := lines(place)) and caption_key(shown, exact) == key]


@lru_cache(maxsize=32)
def all_matches(root: Any, css: str) -> dict[Any, None]:
    return dict.fromkeys(found.root for found in selected(root).css(css))


def matches(node: Any, css: str) -> bool:
    return bool(css) and not isinstance(node, str) and node in all_matches(node.getroottree().getroot(), css)


def child(places: Iterable[Any], css: str, index: int) -> list[Any]:
    groups = (place.elements() if isinstance(place, Run) else place.root for place in places)
    return [found for group in groups for found in one_of([selected(e) for e in group if matches(e, css)], index)]


def parent(places: Iterable[Any], levels: int = 1) -> list[Any]:
    """The element so many levels up. A browser puts a <tbody> between a table and its rows, and Parsel does not."""
    found = []
    for place in places:
        below, above = element_of(place), []
        for element in below.iterancestors():
            above += [element, element] if (below.tag, element.tag) == ("tr", "table") else [element]
            below = element
        found += above[levels - 1 : levels]
    return distinct(map(selected, found))


def next_to(places: Iterable[Any], css: str) -> list[Any]:
    """The next sibling element, if it matches."""
    siblings = (next(element_of(place).itersiblings("*"), None) for place in places)
    return distinct(selected(sibling) for sibling in siblings if sibling is not None and matches(sibling, css))


def nodes_after(element: Any) -> Iterator[Any]:
    yield element.tail or ""
    for sibling in element.itersiblings():
        yield from (sibling, sibling.tail or "")


def nodes_before(element: Any) -> Iterator[Any]:
    for sibling in element.itersiblings(preceding=True):
        yield from (sibling.tail or "", sibling)
    yield element.getparent().text or ""


def following(places: Iterable[Any], until: str = "") -> list[Any]:
    """The text and elements after each place, up to one that matches `until`."""
    found, places = [], list(places)
    starts = set(map(element_of, places))
    for place in places:
        nodes = list(takewhile(lambda n: n not in starts and not matches(n, until), nodes_after(element_of(place))))
        ends_in_text = isinstance(place, Run) and isinstance(place.nodes[-1], str)
        found.append(Run(nodes[ends_in_text:] or [""], element_of(place)))
    return found


def runs(places: Iterable[Any], css: str, until: str = "", ends: bool = False) -> list[Any]:
    """Runs of siblings that each start, or with `ends` end, at a match, and stop at the next match or at `until`."""
    found = []
    for place in places:
        marks = dict.fromkeys(mark.root for mark in inside(place, css))
        within = set(place.nodes) if isinstance(place, Run) else set()
        for mark in marks:
            nodes = [mark]
            for node in nodes_before(mark) if ends else nodes_after(mark):
                if node in marks or matches(node, until) or (mark in within and node not in within):
                    break
                nodes.append(node)
            found.append(Run(nodes[::-1] if ends else nodes, mark))
    return found


@lru_cache(maxsize=1)
def page_order(root: Any) -> dict[Any, int]:
    return {element: number for number, element in enumerate(root.iter())}


def position(place: Any) -> int:
    element = next(iter(place.elements()), place.anchor) if isinstance(place, Run) else place.root
    return page_order(element.getroottree().getroot())[element]


@lru_cache(maxsize=32)
def ordered_matches(root: Any, css: str, with_text: bool) -> list[Any]:
    return [found for found in selected(root).css(css) if not with_text or lines(found)]


def above(places: Iterable[Any], css: str, carried: bool = False) -> list[Any]:
    """The nearest match that starts before each place; if `carried`, the nearest with text, inside it or before."""
    found = []
    for place in places:
        candidates = ordered_matches(element_of(place).getroottree().getroot(), css, carried)
        count = bisect_left(candidates, position(place), key=position)
        own = [one for one in inside(place, css) if lines(one)] if carried else []
        found += own[:1] or candidates[max(count - 1, 0) : count]
    return distinct(found)


def only(places: Iterable[Any], css: str) -> list[Any]:
    return [place for place in places if hasattr(place, "root") and matches(place.root, css)]


def marked(places: Iterable[Any], mark: str, levels: int = 0) -> list[Any]:
    items = ((place, parent([place], levels) if levels else [place]) for place in places)
    return [place for place, item in items if item and mark in marks_in(lines(item[0]))]


def by_xpath(places: Iterable[Any], xpath: str) -> list[Any]:
    starts = (next(map(selected, place.elements()), None) if isinstance(place, Run) else place for place in places)
    found = (found for start in starts if start is not None for found in start.xpath(xpath))
    return distinct(place for place in found if hasattr(place.root, "tag"))


def merged(*kinds: tuple[Iterable[Any], Any], most: int | None = None) -> list[str]:
    """The values of several kinds of place, each read by its own function, in page order; the `most` of each kind."""
    found: dict[tuple[int, int, str], None] = {}
    for places, read in kinds:
        values = ((position(place), *item) for place in places for item in enumerate(read([place])) if item[1].strip())
        found |= dict.fromkeys(islice(values, most))
    return [value for _, _, value in sorted(found, key=lambda entry: entry[0])]
