"""Ways to a value from the words beside it: its caption, the heading over it, or its column's header."""

from collections.abc import Iterator

from unweave.learners.search import costs
from unweave.learners.search.candidates.locators import Locator, best_selectors
from unweave.learners.search.candidates.names import Namer, tag_name
from unweave.page.captions.nearby import Caption, caption_after, captions_before
from unweave.page.captions.wording import LONGEST_CAPTION, is_caption
from unweave.page.dom import (
    Element,
    Node,
    Run,
    Scope,
    Stack,
    ancestors,
    line_to,
    next_element,
    parent_of,
    previous_element,
)
from unweave.page.finder.exact import Finder
from unweave.page.page import Page
from unweave.page.site import figures_in
from unweave.page.tables import Grid, grid_at, grid_of
from unweave.page.text import HEADINGS, text_of
from unweave.values.text import caption_key
from unweave.values.words import stems_of
from unweave.wrapper.steps import Column, Find, Following, Header, Next, Parent, Steps


def caption_cost(namer: Namer, text: str, declared: bool = False, stressed: bool = False) -> float:
    """How likely a text is to belong to the template, and not to this page's data."""
    if namer.wanted & stems_of(text):
        cost = costs.NAME + costs.DETOUR * costs.NAMED_LIKE_FIELD
    elif declared or is_caption(text):
        cost = costs.NAME
    elif stressed or namer.several_examples:
        cost = costs.PART_OF_A_NAME if namer.several_examples and stressed else costs.TAG
    else:
        cost = costs.CHANCE_NAME
    doubt = costs.DATA * namer.data.is_data(text) + costs.DETOUR * max(0, len(text.split()) - 2)
    doubt += costs.OWN_DATA * bool(figures_in(text))
    return cost + doubt * (costs.SHARE if namer.several_examples else 1)


def anchored(namer: Namer, page: Page, target: Node, scope: Scope, many: bool) -> Iterator[tuple[float, Steps, Scope]]:
    """Steps from a caption to a place that holds the target, with that place."""
    for caption, distance in captions_before(page, target, scope, many):
        for cost, steps, place in _from_caption(namer, page, caption, target, scope, many):
            yield cost + costs.SHARE * min(distance, 3), steps, place
    if after := caption_after(page, target, scope):
        for cost, steps, place in _from_caption(namer, page, after, target, scope, many, before=False):
            yield cost + costs.POSITION, steps, place


def _from_caption(
    namer: Namer,
    page: Page,
    caption: Caption,
    target: Node,
    scope: Scope,
    many: bool,
    before: bool = True,
) -> Iterator[tuple[float, Steps, Scope]]:
    element, text = caption.element, caption.text
    line: list[Node] = [target, *ancestors(target)]
    climb = [element, *ancestors(element)]
    up = next((level for level, node in enumerate(climb) if node in line), 0)
    if namer.data.is_value(text) or not 0 < up <= 4 or (up > len(line_to(element, scope))):
        return
    beside, branch = climb[up - 1], line[line.index(climb[up]) - 1]
    name_cost, name = namer.names(element)[0]
    cost = caption_cost(namer, text, caption.declared, caption.stressed) + costs.TIE * up
    cost += costs.DATA * (not is_caption(text) and _is_item(beside, branch, bool(namer.affinity(text))))
    find = Find(
        name if name_cost < costs.TAG and "#" not in name else tag_name(element), text, exact=_has_twin(page, text)
    )
    start: Steps = (find, Parent(up - 1)) if up > 1 else (find,)
    if climb[up] != scope and not (isinstance(scope, Run) and climb[up] == scope.parent):
        yield cost + costs.DETOUR, (find, Parent(up)), climb[up]
    if not before:
        return
    if isinstance(branch, Element) and next_element(beside) == branch:
        # On another page, a list may go on in a second group, or be more than one element.
        yield (
            cost + costs.PART_OF_A_NAME * (many and beside.tag not in ("td", "th")),
            (*start, Next(tag_name(branch))),
            branch,
        )
    for extra, until in _section_ends(namer, beside):
        step = Following(until)
        for run in step.apply(page, beside):
            if branch in run:
                yield cost + extra, (*start, step), run


def _is_item(element: Element, target: Node, is_named: bool) -> bool:
    """Whether a would-be caption is just one of several like things, as the target is."""
    neighbours = (previous_element(element), next_element(element))
    if is_named or neighbours[1] != target:
        return False
    return {one and (one.tag, one.attr("class")) for one in neighbours} == {(element.tag, element.attr("class"))}


def _has_twin(page: Page, caption: str) -> bool:
    """Whether the page also has the caption's plural or singular, which then names something else."""
    exact, key = caption_key(caption, exact=True), caption_key(caption)
    twin = key + "s" if exact == key else key
    return any(found.span is None for end in ("", ":") for found in page.view(Finder).in_text(twin + end) if key)


def _section_ends(namer: Namer, caption: Element) -> list[tuple[float, str]]:
    if caption.tag in HEADINGS:
        return [
            (costs.STEP, ",".join(HEADINGS[: HEADINGS.index(caption.tag) + 1])),
            (2 * costs.STEP, ",".join(HEADINGS)),
        ]
    cost, name = namer.names(caption)[0]
    like = name if cost < costs.TAG else tag_name(caption)
    return [(costs.STEP + costs.TIE * rank, until) for rank, until in enumerate((f"{like},br", like, "br"))]


def after_sibling(namer: Namer, page: Page, text: Node, scope: Scope) -> Iterator[tuple[float, Steps, Scope]]:
    """Steps to bare text from the element just before it, whatever that says: an icon, or a row's title."""
    before = previous_element(text)
    if (
        before is None
        or before.tag == "br"
        or (isinstance(scope, Run) and before.parent == scope.parent and before not in scope)
    ):
        return
    # In a run of siblings, a step with no limit would go on through all the rows below.
    for rank, until in enumerate((f"br,{tag_name(before)}", "*", tag_name(before) if isinstance(scope, Run) else "")):
        for run in Following(until).apply(page, before):
            for cost, css in best_selectors(namer, before, scope)[:4]:
                yield cost + costs.DETOUR + costs.STEP * rank, (Find(css), Following(until)), run


def by_own_text(namer: Namer, element: Element, scope: Scope) -> list[Locator]:
    """A link by what it says: "Next", "Website"."""
    text = text_of(element) if element.tag in ("a", "button") and element != scope else ""
    if not 0 < len(text) <= LONGEST_CAPTION:
        return []
    return [(caption_cost(namer, text) + costs.SHARE, (Find(element.tag, caption=text),))]


def within(namer: Namer, element: Element, place: Scope) -> list[Locator]:
    """The last steps, from a place that a caption led to."""
    if element == place:
        return [(0.0, ())]
    return [(costs.SHARE * cost, (Find(css),)) for cost, css in best_selectors(namer, element, place)[:6]]


def by_column(
    namer: Namer, page: Page, element: Element, scope: Scope, many: bool
) -> Iterator[tuple[float, Steps, Scope]]:
    """Steps to the table cell that holds the element, by its column."""
    cell = element.closest("td,th")
    if cell is not None and (grid := grid_at(page, cell)):
        if isinstance(scope, Stack):
            yield from _in_stack(namer, grid, scope, cell)
            return
        for of in ("column", "row") if isinstance(scope, Element) and scope.tag == "td" else ():
            if cell in (headers := grid.headers(scope, of)):  # type: ignore[arg-type]
                yield costs.NAME, (Header(of, headers.index(cell)),), cell
    own_row = scope.nodes[0] if isinstance(scope, Run) else scope
    in_row = isinstance(own_row, Element) and own_row.tag == "tr"
    row = own_row if in_row else parent_of(cell) if cell else None
    grid = grid_of(page, row) if isinstance(row, Element) else None
    if grid is None or not isinstance(row, Element):
        return
    line = grid.cells.get(row, [])
    cell = next((cell for cell in (element, *ancestors(element)) if cell in line), None)
    if cell is None:
        return
    index = line.index(cell)
    header = grid.header[index] if index < len(grid.header) else ""
    if in_row:
        if header and (over := grid.upper_header[index]):
            cost = costs.NAME + costs.STEP + costs.DATA * bool(figures_in(over))
            yield cost - costs.TIE + costs.SHARE * namer.affinity(header), (Column(header, over),), cell
        if header:
            cost = costs.NAME + costs.STEP + costs.POSITION * (grid.header.count(header) > 1)
            yield cost + costs.SHARE * namer.affinity(header), (Column(header),), cell
        yield costs.POSITION + costs.STEP, (Column(index),), cell
    elif header:
        yield from _under_header(namer, row, header, cell, many)


def _in_stack(namer: Namer, grid: Grid, stack: Stack, cell: Element) -> Iterator[tuple[float, Steps, Scope]]:
    if cell in stack.nodes:
        for header in filter(None, map(text_of, grid.headers(cell, "row")[-1:])):
            yield costs.NAME + costs.SHARE * namer.affinity(header), (Column(header),), cell
        yield (
            costs.POSITION if cell != stack.nodes[0] else costs.NAME + costs.STEP,
            (Column(stack.nodes.index(cell)),),
            cell,
        )


def _under_header(
    namer: Namer, row: Element, header: str, cell: Element, many: bool
) -> Iterator[tuple[float, Steps, Scope]]:
    table = row.closest("table")
    body = ":scope > tbody > tr:has(> td)"
    rows = table.select(body) if table else []
    if row in rows:
        pick = Find(body) if many else Find(body, index=rows.index(row))
        cost = caption_cost(namer, header, declared=True) + costs.DETOUR + costs.POSITION * bool(pick.index)
        yield cost, (Find("thead td,th", caption=header), Parent(3), pick, Column(header)), cell
