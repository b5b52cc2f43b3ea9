"""Whether two rows, or two items of a list, are of the same kind."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, takewhile

from unweave.page.captions.wording import is_caption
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
from unweave.page.regions import in_margin, is_named_as_margin
from unweave.page.rows.layout import overlap
from unweave.page.text import lines_of, text_of
from unweave.sampling import spread
from unweave.values.edge_rows import is_total
from unweave.values.recognizers import LONGEST_TYPED, kind_of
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
            inner = [other.node for other in judged if not self._is_edge(other.node, nodes)]
            for row in inner:
                if row not in verdicts:
                    verdicts[row] = any(self._rows_alike(model.node, row) for model in models)
            alike = sum(map(verdicts.__getitem__, inner))
        else:
            box = self._list_box([holder for mention in spread(listed, 20) if (holder := self._holder(mention))])
            columns = {_column_of(self._holder(model)) for model in models}
            is_column = len(models) > 1 and len(columns) == 1 and None not in columns
            inside = [other for other in judged if not is_column or _column_of(self._holder(other)) in columns]
            alike = sum(any(self._items_alike(model, other, box) for model in models) for other in inside)
        return alike / len(judged)

    def are_unlike_facts(self, listed: list[Mention], others: list[Mention]) -> bool:
        """Whether the others are further facts of a sheet: each under its own caption, and of various kinds."""
        captions = set(map(_caption_cell, listed))
        if not others or None in captions:
            return False
        kinds = {kind_of(mention.text[:LONGEST_TYPED]) for mention in spread(listed, _JUDGED)}
        facts = [other for other in spread(others, _JUDGED) if _caption_cell(other) not in (None, *captions)]
        return any(facts) and 3 * sum(kind_of(fact.text[:LONGEST_TYPED]) not in kinds for fact in facts) >= len(facts)

    def _rows_alike(self, model: Scope | None, other: Scope | None) -> bool:
        if model is None or other is None:
            return False
        if isinstance(model, Run) and isinstance(other, Run):
            own, others = ({member.tag for member in child_elements(run)} for run in (model, other))
            if own - others and others - own:
                return False  # a part may be missing, but not replaced
        elif isinstance(other, Element) and other in ancestors(model):
            return isinstance(model, Element) and _signature(other) == _signature(model) != model.tag
        inside = self._inside(model)
        if (shared := overlap(inside, self._inside(other))) < 0.3:
            return False
        if model.parent == other.parent:
            return True
        named = sum("." in name for name in inside)
        if self._tags(model) == self._tags(other):
            if len(inside) < 3 and self._route(model)[:2] != self._route(other)[:2]:
                return False  # so small a row is told only by what stands around it
            # Without classes, a menu's markup is much like a row's.
            return shared >= (0.9 if not named else 0.4 if self._route(model) == self._route(other) else 0.65)
        if shared == 1 and named > 1:
            return isinstance(other, Element) and not _is_marginal(other)
        return shared >= 0.8 and len(inside) > 4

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

    def _is_edge(self, row: Scope | None, listed: list[Scope]) -> bool:
        """A header that the example starts just below, or a last row that is marked and made as a total is."""
        if not isinstance(row, Element) or row.parent != listed[0].parent:
            return False
        if previous_element(row) is None:
            return row.tag == "tr" and next_element(row) in listed
        own = {name for name in _names(row) if not is_layout(name) and not is_generated(name)}
        if next_element(row) is not None or not own or any(_names(row) & _names(other) for other in listed):
            return False
        parts = self._inside(row) - {_signature(row)}
        return not any(parts <= self._inside(one) and len(parts) + 1 >= len(self._inside(one)) for one in listed)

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


def foreign_rows(rows: Sequence[Mention], listed: Sequence[Mention]) -> list[Mention]:
    """The rows at a table's ends that are no records: a total, or only links where the listed rows have more."""
    names = {name for row in listed if row.node is not None for name in _names(row.node)}
    are_links, are_totals = any(map(_is_links, listed)), any(map(_is_total, listed))

    def is_foreign(row: Mention) -> bool:
        is_menu = not are_links and _is_links(row) and row.node is not None and names.isdisjoint(_names(row.node))
        return is_menu or (not are_totals and _is_total(row))

    return list(dict.fromkeys([*takewhile(is_foreign, rows), *takewhile(is_foreign, reversed(rows))]))


def _is_total(row: Mention) -> bool:
    return row.node is not None and not row.path and is_total(lines_of(row.node))


def _is_links(row: Mention) -> bool:
    if row.node is None or row.path:
        return False
    return bool(text_of(row.node)) and not any(map(str.isalnum, text_of(row.node, skip="a")))


def _is_marginal(element: Element) -> bool:
    return in_margin(element) or any(map(is_named_as_margin, islice(ancestors(element), 4)))


def _column_of(cell: Scope | None) -> int | None:
    """Which cell of its row this is, if it is one."""
    row = parent_of(cell) if isinstance(cell, Element) and cell.tag == "td" else None
    return None if row is None else next(at for at, one in enumerate(child_elements(row)) if one == cell)


def _caption_cell(item: Mention) -> Element | None:
    """The header cell or the term that stands just before an item."""
    element = item.element if item.in_text else None
    cell = None if element is None else element.closest("td,dd") or element.select_one("td,dd")
    before = previous_element(cell) if cell else None
    return before if before is not None and (before.tag in ("th", "dt") or is_caption(text_of(before))) else None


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
