"""How likely a test is to fail on the site's other pages.

A few examples meet many tests by chance, so the steady tests are offered first, and the others only if those fail.
"""

import math

from unweave.features import Feature
from unweave.learners.search.candidates.names import Namer
from unweave.page.captions.wording import is_caption
from unweave.page.names import is_generated
from unweave.values.text import has_digits
from unweave.wrapper.conditions import Condition

CEILINGS = (1.6, 2.6, 3.6, 5.0, 9.0)
"""The catalogue widens in these steps."""
STRICT_TYPES = frozenset({"phone", "email", "url", "isbn"})
"""Unlike dates and prices, these are seldom written in a way that the recognizers miss."""
STEADY = CEILINGS[1]
HOLDER = 0.6
EXCLUSION = 1.8

_BY_GROUP = {"name": 1.0, "label": 0.7, "context": 1.5, "font": 2.5, "nearby": 2.4, "position": 3.0, "shape": 4.2}
_BY_FEATURE = {
    "roles": 0.8,
    "tag": 1.9,
    "text_before": 1.2,
    "attributes": 2.8,
    "link_folder": 2.0,
    "path": 3.2,
    "position_from_end": 3.3,
    "sibling_number": 3.5,
    "depth": 3.7,
    "value_type": 3.4,
    "text_after": 3.2,
}
_RELATION = {"parent": 0.3}
_OTHER_RELATION = 0.9
_STRICT_TYPE = -1.4
_THRESHOLD = 2.5
_ABSENCE = 2.4
_RECURRING_WORDS = 0.4
_UNCONFIRMED_WORDS = 2.2
_WORDS_A_CAPTION = 3


def of_test(condition: Condition, feature: Feature, namer: Namer, recurs: bool) -> float:
    """`recurs` says that the tested value was seen with the field on several pages, or in several rows."""
    cost, value = _base(feature, condition.of), condition.value
    if value is None or value is False:
        return cost + _ABSENCE
    if not isinstance(value, str):
        return cost + (0.15 * min(value - 1, 6) if feature.name.startswith("position") else 0)
    if feature.group in ("label", "nearby"):
        # The words beside a neighbour may be the value's own, and those beside a child mostly are.
        unconfirmed = any(not recurs or relation.endswith("child") for relation in condition.of)
        return math.inf if unconfirmed and not is_caption(value) else cost + _of_words(value, namer, recurs)
    if feature.name in ("classes", "id"):
        return cost + _of_name(value, feature.name == "id", namer)
    if feature.name == "ancestors":
        return cost + (_of_name(value[1:], value[0] == "#", namer) if value[0] in ".#" else 0.8 * ("=" not in value))
    if feature.name == "value_type":
        return cost + _STRICT_TYPE * (value in STRICT_TYPES) + _ABSENCE * (value == "text")
    if feature.group == "shape":
        return math.inf if namer.data.is_data(value) or not recurs else cost
    return cost + namer.affinity(value) / 2 + 3 * (is_generated(value.rpartition("=")[2]) and not recurs)


def of_threshold(feature: Feature, relations: tuple[str, ...]) -> float:
    return _base(feature, relations) + _THRESHOLD


def of_support(share: float, confirmed: bool) -> float:
    """The cost of a test that only this share of the positives meet, and, unless `confirmed`, on only one page."""
    return 0.0 if share == 1 else 1.2 + 2 * (1 - share) + 2 * (not confirmed)


def _base(feature: Feature, relations: tuple[str, ...]) -> float:
    way = sum(_RELATION.get(relation, _OTHER_RELATION) for relation in relations)
    return way + _BY_FEATURE.get(feature.name, _BY_GROUP[feature.group])


def _of_words(words: str, namer: Namer, recurs: bool) -> float:
    """Words beside a value may be another value, unless they are seen twice or have the form of a caption."""
    likeness = namer.affinity(words) / 2
    if is_caption(words) and (recurs or len(words.split()) <= _WORDS_A_CAPTION):
        return likeness
    if not likeness and namer.data.is_data(words):
        return math.inf
    if has_digits(words):
        return _RECURRING_WORDS + 2 if recurs else math.inf
    return _RECURRING_WORDS + 2 * likeness if recurs else _UNCONFIRMED_WORDS + 2 * likeness


def _of_name(name: str, is_id: bool, namer: Namer) -> float:
    """What the selector learner charges for this class or id beyond an ordinary one."""
    exact = [cost for cost, css in namer.token(name, "id" if is_id else "class") if "*=" not in css and "^=" not in css]
    return exact[0] - 1 if exact else 5.0 if is_generated(name) else math.inf
