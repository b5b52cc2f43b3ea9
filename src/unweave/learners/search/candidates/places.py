"""What it costs to take a value from where a mention stands."""

from itertools import islice
from math import log

from unweave.learners.search import costs
from unweave.page.attributes import URL_ATTRIBUTES, is_absolute
from unweave.page.dom import Element, ancestors
from unweave.page.embedded import GENERAL_THINGS, LINKED
from unweave.page.mention import Mention, json_at
from unweave.page.names import family_of, name_families
from unweave.page.page import Page
from unweave.page.regions import in_margin
from unweave.page.set_aside import is_set_aside
from unweave.page.text import is_hidden

_NAMED_LEVELS = 2
_CAPTIONS = ":scope > dt, :scope > tbody > tr > th"


def place_cost(page: Page, mention: Mention) -> float:
    element = mention.element
    if mention.path or element is None:
        document = str(mention.path[0]) if mention.path else ""
        return (
            costs.SHOWN * (document in GENERAL_THINGS or document.endswith("Page"))
            if document.startswith(LINKED)
            else costs.SCRIPT
        )
    if _is_meta(element):
        is_own_link = mention.span is None and is_absolute(mention.text)  # a page states one address and one picture
        return -costs.SHARE if is_own_link else costs.META + costs.SHOWN * (element.tag == "title")
    cost = costs.HIDDEN * (is_hidden(element) or is_set_aside(page, element)) + costs.MARGIN * in_margin(element)
    if not mention.attribute:
        return cost + costs.SHOWN * (1 + is_absolute(mention.text))  # a shown address is often shortened
    steady = mention.attribute in URL_ATTRIBUTES or mention.attribute in ("content", "datetime")
    return cost + (costs.SHOWN if steady else costs.ATTRIBUTE)


def rival_costs(page: Page, mentions: list[Mention]) -> list[float]:
    """A value that is marked up along with many other facts is the subject's own, and its other mentions are echoes."""
    sizes = [(bool(mention.path), _record_size(page, mention)) for mention in mentions]
    fullest = dict(sorted(sizes))
    return [
        0.0 if _is_meta(mention.element) else costs.THIN_RECORD * (1 - log(1 + size) / log(1 + fullest[is_json]))
        for mention, (is_json, size) in zip(mentions, sizes)
    ]


def _is_meta(element: Element | None) -> bool:
    return element is not None and element.tag in ("meta", "link", "title")


def _record_size(page: Page, mention: Mention) -> int:
    """How many facts are named along with it: its JSON's keys, its table's captions, or classes like its own."""
    if mention.path:
        top = json_at(page, mention, 2)
        return len(top) if isinstance(top, dict) else 1
    if (element := mention.element) is None:
        return 1
    families, sheet = page.view(name_families), element.closest("table,dl")
    names = (
        name
        for one in (element, *islice(ancestors(element), _NAMED_LEVELS))
        for name in (one.attr("class") or "").split()
    )
    return max([1, len(sheet.select(_CAPTIONS)) if sheet else 0, *(families[family_of(name)] for name in names)])
