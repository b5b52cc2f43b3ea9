"""A page laid out for learning: its folded text in one string, and where each node stands in it."""

from bisect import bisect_right
from collections.abc import Hashable
from functools import cached_property
from itertools import accumulate

from unweave.limits import check_learning_time
from unweave.page.dom import Element, Node, Run, Scope, Text, ancestors
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.text import CODE, HIDDEN, lines_of
from unweave.values.text import fold, folded_offsets, unfolded_span


def document_order(page: Page) -> dict[Node, int]:
    """Each node's rank in the page. Use it as `page.view(document_order)`."""
    return {node: rank for rank, node in enumerate(page.tree.descendants)}


def folded_title(page: Page) -> str:
    title = page.root.select_one("head > title")
    return fold(title.text) if title else ""


class Outline:
    """Use it as `page.view(Outline)`.

    The visible text comes first, then each hidden part's, so that every element's own visible text is one stretch.
    """

    def __init__(self, page: Page) -> None:
        check_learning_time()
        self.texts: list[Text] = []
        self._pieces: dict[Node, tuple[int, int]] = {}
        self._hidden = {element for element in page.root.select(HIDDEN) if element.tag != "body"}
        self._code = set(page.root.select(CODE))
        self._waiting = [page.root]
        self._visit(self._waiting.pop())
        visible = len(self.texts)
        for element in self._waiting:  # grows as hidden parts are met inside hidden parts
            self._visit(element)
        folded = fold("\0".join([text.data for text in self.texts])).split("\0") if self.texts else []
        self.starts = [0, *accumulate(map(len, folded))]
        self.folded = "".join(folded)
        self.visible_length = self.starts[visible]
        self._lines: dict[Scope, tuple[str, list[int]]] = {}

    def _visit(self, element: Element) -> None:
        texts = self.texts
        first = len(texts)
        for node in element:
            if type(node) is Text:
                if not node.data.isspace():
                    texts.append(node)
            elif type(node) is Element and node not in self._code:
                if node in self._hidden:
                    self._waiting.append(node)
                else:
                    self._visit(node)
        self._pieces[element] = (first, len(texts))

    @cached_property
    def _numbers(self) -> dict[Node, int]:
        return {text: number for number, text in enumerate(self.texts)}

    def pieces(self, scope: Scope | Node) -> tuple[int, int]:
        """The range of `texts` that a scope shows."""
        if isinstance(scope, Run):
            ranges = [self.pieces(node) for node in scope if node not in self._hidden]
            ranges = [(first, last) for first, last in ranges if first < last]
            return (ranges[0][0], ranges[-1][1]) if ranges else (0, 0)
        if type(scope) is Text and scope in self._numbers:
            return self._numbers[scope], self._numbers[scope] + 1
        return self._pieces.get(scope, (0, 0))

    def extent(self, scope: Scope | Node) -> tuple[int, int]:
        """The range of `folded` that a scope shows."""
        first, last = self.pieces(scope)
        return self.starts[first], self.starts[last]

    def key(self, scope: Scope | Node) -> str:
        """A scope's folded text."""
        start, end = self.extent(scope)
        return self.folded[start:end]

    def piece_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def holder(self, start: int, end: int) -> Element | None:
        """The smallest element that shows all of this range."""
        for element in ancestors(self.texts[self.piece_at(start)]):
            first, last = self.extent(element)
            if first <= start and end <= last:
                return element
        return None

    def lines(self, scope: Scope) -> tuple[str, list[int]]:
        """A scope's text, and each character's offset in its folded form."""
        if scope not in self._lines:
            text = lines_of(scope)
            self._lines[scope] = (text, folded_offsets(text))
        return self._lines[scope]

    def mention(self, start: int, end: int, scope: Scope | None = None) -> Mention | None:
        """The mention of a range of `folded`, in `scope` or else in the smallest element that shows it."""
        scope = scope or self.holder(start, end)
        if scope is None:
            return None
        first, last = self.extent(scope)
        if (first, last) == (start, end):
            return Mention(lines_of(scope).replace("\n", " "), scope)
        text, offsets = self.lines(scope)
        span = unfolded_span(offsets, start - first, end - first)
        return Mention(text[slice(*span)].replace("\n", " "), scope, span=span) if span else None

    def range_of(self, mention: Mention) -> tuple[int, int]:
        """The range of `folded` that a mention in the page's text covers."""
        assert mention.node is not None
        first, last = self.extent(mention.node)
        if mention.span is None:
            return first, last
        offsets = self.lines(mention.node)[1]
        start, end = (offsets[min(at, len(offsets) - 1)] for at in mention.span)
        return first + start, first + end

    def place(self, mention: Mention) -> Hashable:
        """Equal for two mentions of one place, though one names an element and the other a span of its parent."""
        if mention.in_text:
            return self.range_of(mention)
        return mention.node, mention.attribute, mention.path, mention.span


def anchor_node(page: Page, mention: Mention) -> Node | None:
    """The node at which a mention starts: its element, or for a part of a text, the text node."""
    if not mention.in_text or (isinstance(mention.node, Element) and mention.span is None):
        return mention.element
    outline = page.view(Outline)
    return outline.texts[min(outline.piece_at(outline.range_of(mention)[0]), len(outline.texts) - 1)]
