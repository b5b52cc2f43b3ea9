"""Paths into embedded JSON that carry over to other pages."""

from collections.abc import Iterator

from unweave.learners.search import costs
from unweave.learners.search.candidates.names import Namer
from unweave.page.embedded import LINKED, scalar_text
from unweave.page.mention import Mention, json_at
from unweave.page.names import is_generated
from unweave.page.page import Page
from unweave.page.replies import OWN_TEXT
from unweave.wrapper.jsonpath import ANY_KEY, GROUP_ITEMS, Key

_NAMING_KEYS = ("name", "label", "key", "title", "propertyID", "type", "@type", "__typename")


def json_paths(namer: Namer, page: Page, mention: Mention, skip: int = 2) -> Iterator[tuple[float, tuple[Key, ...]]]:
    """Paths to the mention from `skip` steps down: through every list, or by a name or a position in one of them."""
    steps = list(enumerate(mention.path))[skip:]
    linked = str(mention.path[0]).startswith(LINKED)
    keys: dict[int, Key] = {
        depth: ANY_KEY if is_generated(key) or (namer.data.is_data(key) and not namer.affinity(key)) else key
        for depth, key in steps
        if isinstance(key, str) and key != OWN_TEXT and not (linked and key == GROUP_ITEMS)
    }
    names = " ".join(key for key in list(keys.values())[-2:] if isinstance(key, str))
    cost = costs.DETOUR + costs.STEP * (1 + linked) * (len(keys) - 1) + namer.affinity(names)
    cost += costs.NAME * list(keys.values()).count(ANY_KEY)
    yield cost, tuple(keys.values())
    lists = [(depth, key) for depth, key in steps if isinstance(key, int)]
    for depth, index in lists:
        item, items = json_at(page, mention, depth + 1), json_at(page, mention, depth)
        size = len(items)
        yield cost + costs.POSITION, _with(keys, {depth: index})
        yield cost + costs.POSITION + costs.STEP * (size - index - 1) - costs.TIE, _with(keys, {depth: index - size})
        for key in _NAMING_KEYS if isinstance(item, dict) else ():
            name = scalar_text(item.get(key))
            sets_apart = (
                any(not isinstance(other, dict) or other.get(key) != item[key] for other in items) if name else False
            )
            if sets_apart and not namer.data.is_data(name):
                yield cost + costs.DETOUR + namer.affinity(name), _with(keys, {depth: (key, name)})
    if len(lists) > 1:
        yield cost + costs.POSITION * len(lists), _with(keys, dict(lists))
    if ANY_KEY in keys.values():
        yield cost + costs.CHANCE_NAME, tuple(key for _, key in steps if isinstance(key, str))


def _with(keys: dict[int, Key], more: dict[int, Key]) -> tuple[Key, ...]:
    return tuple(key for _, key in sorted((keys | more).items()))
