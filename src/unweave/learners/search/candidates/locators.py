"""Ways to an element by its own names, its ancestors' and its position."""

from collections.abc import Iterator
from operator import itemgetter

from unweave.learners.search import costs
from unweave.learners.search.candidates.names import Name, Namer, tag_name
from unweave.page.dom import Element, Run, Scope, child_elements, line_to, parent_of, previous_element
from unweave.wrapper.steps import Child, Find, Steps

Locator = tuple[float, Steps]

_ANCESTORS = 9
_LONGEST_PATH = 5
_SELECTORS = 40


def selectors(namer: Namer, element: Element, scope: Scope, own: list[Name] | None = None) -> Iterator[Name]:
    """CSS that matches the element and its like, with no position in it."""
    own = own or namer.names(element)
    yield from own
    tag, line = tag_name(element), line_to(element, scope)
    before = previous_element(element)
    if before is not None:
        cost, name = namer.names(before)[0]
        yield own[0][0] + costs.SHARE * cost + costs.NAME, f"{name} + {own[0][1]}"
    between = " > "
    for level, ancestor in enumerate(line[1 : _ANCESTORS + 1]):
        for rank, (cost, name) in enumerate(namer.names(ancestor)[:3]):
            for own_cost, own_name in own[:4] if rank == 0 else own[:2]:
                # A bare tag under a well-named parent is about as steady as that parent.
                paid = min(own_cost, cost + costs.SHARE) if own_name == tag and level < 3 else own_cost
                paid += costs.SHARE * max(cost, costs.SHARE) + costs.TIE * level
                yield paid, f"{name} {own_name}"
                if level < _LONGEST_PATH and rank < 2:
                    yield paid + costs.STEP * level + costs.PER_PLACE, f"{name}{between}{own_name}"
        between = f" > {tag_name(ancestor)}{between}"
    if isinstance(scope, Element) and scope.tag != "html" and len(line) <= _LONGEST_PATH:
        path = "".join(f"{tag_name(ancestor)} > " for ancestor in reversed(line[1:]))
        for cost, name in own[:3]:
            yield cost + costs.STEP * len(line), f":scope > {path}{name}"


def best_selectors(namer: Namer, element: Element, scope: Scope) -> list[Name]:
    """Cheapest first."""
    known = namer.selectors
    if (element, scope) not in known:
        known[element, scope] = sorted(selectors(namer, element, scope), key=itemgetter(0))
    return known[element, scope]


def like_cells(element: Element, names: list[Name]) -> list[Name]:
    """Names for a value that other rows have, or leave empty, in the same place."""
    parent = parent_of(element)
    if element.tag not in ("td", "th") or parent is None:
        return names[:3]
    return [*names[:3], (costs.TAG, f"{element.tag}:nth-child({child_elements(parent).index(element) + 1})")]


def locators(namer: Namer, element: Element, scope: Scope, many: bool) -> Iterator[Locator]:
    if element == scope:
        yield costs.SHARE, ()
        return
    yield from by_name(namer, element, scope)
    if many:
        yield from _in_one_container(namer, element, scope)
    yield from _by_position(namer, element, scope, many)


def by_name(namer: Namer, element: Element, scope: Scope) -> list[Locator]:
    return [(cost, (Find(css),)) for cost, css in best_selectors(namer, element, scope)[:_SELECTORS]]


def _in_one_container(namer: Namer, element: Element, scope: Scope) -> Iterator[Locator]:
    for level, container in enumerate(line_to(element, scope)[1:4]):
        inside = best_selectors(namer, element, container)[:3]
        for cost, css in best_selectors(namer, container, scope)[:4]:
            for extra, step in positions(css, container, scope):
                for inner_cost, inner in inside:
                    paid = in_container(cost + inner_cost) + extra + costs.TIE * level
                    yield paid, (step, Find(inner))


def in_container(names_cost: float) -> float:
    """The cost of taking one container first, and what is in it then."""
    return costs.NAME + costs.DETOUR * names_cost


def positions(css: str, element: Element, scope: Scope) -> Iterator[tuple[float, Find]]:
    """The element as the nth of a selector's matches, counted from either end."""
    found = scope.select(css)
    if element in found:
        index = found.index(element)
        yield (costs.POSITION + costs.STEP * min(index, 10) if index else 0.0), Find(css, index=index)
        if len(found) - index <= 3 and len(found) > 1:  # an optional first of several is there only if enough follow
            yield costs.POSITION + costs.STEP * (len(found) - index) + costs.TIE, Find(css, index=index - len(found))


def _by_position(namer: Namer, element: Element, scope: Scope, many: bool) -> Iterator[Locator]:
    line = line_to(element, scope)
    if not many:
        for cost, css in best_selectors(namer, element, scope)[:8]:
            yield from ((cost + extra, (step,)) for extra, step in positions(css, element, scope) if step.index)
    path, paid = "", costs.NAME
    for level, node in enumerate(line):
        same = [sibling for sibling in _siblings(node, scope) if sibling.tag == node.tag]
        numbered = len(same) > 1 and not (many and level == 0)
        index = same.index(node)
        if isinstance(scope, Run) and level == len(line) - 1:
            rest = (Find(f":scope{path}"),) if path else ()
            yield paid + costs.CUT + costs.SHARE * bool(index), (Child(tag_name(node), index), *rest)
            return
        if numbered and index == len(same) - 1:
            last = f" > {tag_name(node)}:last-of-type{path}"
            yield from _from_parent(namer, node, scope, last, paid + costs.POSITION + costs.STEP)
        paid += costs.STEP + numbered * (costs.POSITION * (1 if index else costs.SHARE) + costs.NAME * many)
        path = f" > {tag_name(node)}{f':nth-of-type({index + 1})' if numbered else ''}{path}"
        yield from _from_parent(namer, node, scope, path, paid)


def _siblings(element: Element, scope: Scope) -> list[Element]:
    parent = parent_of(element)
    if isinstance(scope, Run) and parent == scope.parent:
        return child_elements(scope)
    return child_elements(parent) if parent else [element]


def _from_parent(namer: Namer, child: Element, scope: Scope, path: str, paid: float) -> Iterator[Locator]:
    parent = parent_of(child)
    if parent == scope:
        yield paid + costs.TAG * (parent is not None and parent.tag == "html"), (Find(f":scope{path}"),)
    elif parent is not None:
        for cost, name in namer.names(parent)[:2]:
            yield paid + costs.DETOUR * cost, (Find(name + path),)
