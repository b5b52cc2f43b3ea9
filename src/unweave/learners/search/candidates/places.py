"""What it costs to take a value from where a mention stands."""

from collections.abc import Hashable
from math import log

from unweave.labels import FieldPath, Lesson
from unweave.learners.search import costs
from unweave.page.attributes import URL_ATTRIBUTES, is_absolute
from unweave.page.dom import Element, ancestors
from unweave.page.embedded import GENERAL_THINGS, LINKED
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.regions import in_margin
from unweave.page.text import is_hidden

_MENTIONS_A_FIELD = 60
_SMALL_BOX = 300  # characters; below that, closer still means nothing


def place_cost(mention: Mention) -> float:
    element = mention.element
    if mention.path or element is None:
        document = str(mention.path[0]) if mention.path else ""
        return costs.SHOWN * (document in GENERAL_THINGS) if document.startswith(LINKED) else costs.SCRIPT
    if element.tag in ("meta", "link", "title"):
        is_own_link = mention.span is None and is_absolute(mention.text)  # a page states one address and one picture
        return -costs.SHARE if is_own_link else costs.META + costs.SHOWN * (element.tag == "title")
    cost = costs.HIDDEN * is_hidden(element) + costs.MARGIN * in_margin(element)
    if not mention.attribute:
        return cost + costs.SHOWN * (1 + is_absolute(mention.text))  # a shown address is often shortened
    steady = mention.attribute in URL_ATTRIBUTES or mention.attribute in ("content", "datetime")
    return cost + (costs.SHOWN if steady else costs.ATTRIBUTE)


def distance_costs(lesson: Lesson, path: FieldPath, mentions: list[Mention]) -> list[float]:
    """Fields that belong together sit close together: what each rival mention pays for being further than the best."""
    others: dict[FieldPath, set[Hashable]] = {}
    counted: dict[FieldPath, int] = {}
    for label in lesson.labels:
        if label.field[0] != path[0] and label.weight > 0 and label.mention.span is None:
            counted[label.field] = counted.get(label.field, 0) + 1
            if counted[label.field] <= _MENTIONS_A_FIELD:
                others.setdefault(label.field, set()).update(_surroundings(label.mention))
    outline = lesson.page.view(Outline)
    distances = [_distance(outline, mention, list(others.values())) for mention in mentions]
    nearest: dict[bool, float] = {}
    for mention, distance in zip(mentions, distances):
        if distance is not None:
            nearest[bool(mention.path)] = min(distance, nearest.get(bool(mention.path), 1.0))
    return [
        0.0 if distance is None else costs.FAR_FROM_OTHER_FIELDS * min(1.0, 2.5 * (distance - nearest[bool(m.path)]))
        for m, distance in zip(mentions, distances)
    ]


def _surroundings(mention: Mention) -> list[Hashable]:
    element = mention.element
    if element is None:
        return [mention.path[:2]]
    return [] if element.tag in ("meta", "link", "title") else [element, *ancestors(element)]


def _distance(outline: Outline, mention: Mention, others: list[set[Hashable]]) -> float | None:
    """From 0, in one small box with all the other fields, to 1, where only the page holds them together."""
    line = _surroundings(mention)
    if not line or not others:
        return None
    total = 0.0
    for around in others:
        shared = next((place for place in line if place in around), None)
        if isinstance(shared, Element):
            total += log(_SMALL_BOX + len(outline.key(shared))) / log(_SMALL_BOX + len(outline.folded))
        else:
            total += shared is None
    return total / len(others)
