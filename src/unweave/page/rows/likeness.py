"""Whether two rows, or two items of a list, are of the same kind."""

from functools import lru_cache
from itertools import islice

from unweave.page.dom import (
    Element,
    Run,
    Scope,
    ancestors,
    child_elements,
    common_ancestor,
    next_element,
    parent_of,
    previous_element,
)
from unweave.page.mention import Mention
from unweave.page.names import is_generated, is_layout
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.rows.layout import overlap
from unweave.sampling import spread
from unweave.values.shape import shape_distance

_JUDGED = 80


class Likeness:
    """Use it as `page.view(Likeness)`."""

    def __init__(self, page: Page) -> None:
        self._outline = page.view(Outline)
        self._routes: dict[Element, tuple[str, ...]] = {}
        self._tag_routes: dict[Scope, tuple[str, ...]] = {}
        self._verdicts: dict[tuple[Mention, ...], dict[Scope | None, bool]] = {}
        self._insides: dict[Scope, frozenset[str]] = {}

    def alike_share(self, listed: list[Mention], others: list[Mention], rows: bool) -> float:
        """The share of the other rows, or the other items of a list, that are of the listed ones' kind."""
        if not listed or not others:
            return 0.0
        judged, models = spread(others, _JUDGED), spread(listed, 6)
        nodes = [mention.node for mention in listed if mention.node is not None and not mention.path]
        if not nodes:
            routes = {_json_route(mention) for mention in listed}
            alike = sum(_json_route(other) in routes for other in judged)
        elif rows:
            verdicts = self._verdicts.setdefault(tuple(models), {})
            inner = [other.node for other in judged if not _is_edge(other.node, nodes)]
            for row in inner:
                if row not in verdicts:
                    verdicts[row] = any(self._rows_alike(model.node, row) for model in models)
            alike = sum(map(verdicts.__getitem__, inner))
        else:
            box = self._list_box([holder for mention in spread(listed, 20) if (holder := self._holder(mention))])
            alike = sum(any(self._items_alike(model, other, box) for model in models) for other in judged)
        return alike / len(judged)

    def _rows_alike(self, model: Scope | None, other: Scope | None) -> bool:
        if model is None or other is None:
            return False
        if isinstance(model, Run) and isinstance(other, Run):
            own, others = ({member.tag for member in child_elements(run)} for run in (model, other))
            if own - others and others - own:
                return False  # a part may be missing, but not replaced
        elif isinstance(other, Element) and other in list(ancestors(model)):
            return isinstance(model, Element) and _signature(other) == _signature(model) != model.tag
        shared = overlap(self._inside(model), self._inside(other))
        if model.parent == other.parent:
            return shared >= 0.3
        if self._tags(model) == self._tags(other):
            if len(self._inside(model)) < 3 and self._route(model)[:2] != self._route(other)[:2]:
                return False  # so small a row is told only by what stands around it
            # Without classes, a menu's markup is much like a row's.
            named = any("." in name for name in self._inside(model))
            return shared >= (0.9 if not named else 0.4 if self._route(model) == self._route(other) else 0.65)
        return shared >= 0.8 and len(self._inside(model)) > 4

    def _items_alike(self, listed: Mention, extra: Mention, box: Element | None) -> bool:
        model, other = self._holder(listed), self._holder(extra)
        if model is None or other is None or self._tags(model) != self._tags(other):
            return False
        if shape_distance(listed.text, extra.text) > (0.45 if extra.span else 0.95):
            return False
        if self._is_whole_line(listed) != self._is_whole_line(extra):
            return False
        own, others = _names(model), _names(other)
        if bool(own) != bool(others) or (own and not own & others):
            return False
        if self._route(model)[:1] != self._route(other)[:1] and "." in self._route(model)[0]:
            return False
        return (
            model == other or box in list(ancestors(other)) or (bool(own) and self._route(model) == self._route(other))
        )

    def _holder(self, mention: Mention) -> Scope | None:
        if mention.span is None or not mention.in_text:
            return mention.node
        start, end = self._outline.range_of(mention)
        return self._outline.holder(start, end) if start < end else mention.node

    def _is_whole_line(self, mention: Mention) -> bool:
        if mention.span is None or mention.node is None or not mention.in_text:
            return True
        text, (start, end) = self._outline.lines(mention.node)[0], mention.span
        return text[start - 1 : start] in "\n" and text[end : end + 1] in "\n"

    def _list_box(self, items: list[Scope]) -> Element | None:
        """The element that holds the listed items as a list; for a single item, the first that holds anything more."""
        box = common_ancestor(items) if items else None
        if len(items) == 1:
            extent = self._outline.extent
            return next((parent for parent in ancestors(items[0]) if extent(parent) != extent(items[0])), box)
        return box

    def _tags(self, scope: Scope) -> tuple[str, ...]:
        if scope not in self._tag_routes:
            parent = parent_of(scope)
            own = (scope.tag,) if isinstance(scope, Element) else ()
            self._tag_routes[scope] = own + (self._tags(parent) if parent else ())
        return self._tag_routes[scope]

    def _route(self, scope: Scope) -> tuple[str, ...]:
        parent = parent_of(scope)
        if parent is None:
            return ()
        if parent not in self._routes:
            self._routes[parent] = (_signature(parent), *self._route(parent))
        return self._routes[parent]

    def _inside(self, scope: Scope) -> frozenset[str]:
        if scope not in self._insides:
            tops = child_elements(scope) if isinstance(scope, Run) else [scope]
            elements = (element for top in tops for element in top.iter_elements(include_self=True))
            self._insides[scope] = frozenset(map(_signature, islice(elements, 80)))
        return self._insides[scope]


def _is_edge(row: Scope | None, listed: list[Scope]) -> bool:
    """A header that the example starts just below, or a last row with a class of its own, such as a total."""
    if not isinstance(row, Element) or row.parent != listed[0].parent:
        return False
    if previous_element(row) is None:
        return row.tag == "tr" and next_element(row) in listed
    own = {name for name in _names(row) if not is_layout(name) and not is_generated(name)}
    return next_element(row) is None and bool(own) and not any(_names(row) & _names(other) for other in listed)


def _names(scope: Scope) -> set[str]:
    return set((scope.attr("class") or "").split()) if isinstance(scope, Element) else set()


def _signature(element: Element) -> str:
    return element.tag + _first_class(element.attr("class") or "")


@lru_cache(maxsize=4096)
def _first_class(classes: str) -> str:
    first = classes.split(None, 1)
    return f".{first[0]}" if first and not is_generated(first[0]) and not is_layout(first[0]) else ""


def _json_route(mention: Mention) -> tuple[str | int, ...]:
    return (
        *mention.path[: 2 if len(mention.path) > 2 else 1],
        *(key for key in mention.path[2:] if isinstance(key, str)),
    )
