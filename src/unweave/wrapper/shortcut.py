"""Parsing only the start of a page, where the page itself shows that the rest cannot change the record.

A first match is final once it is closed. A list, or the lack of a value, is final only if a word that any further match
would have to hold is nowhere in the rest of the source.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unweave.page.excerpt import Excerpt, Unsure
from unweave.page.page import Page
from unweave.page.scanning import find_in_tags
from unweave.wrapper.field import Field, Match, Rule
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.nesting import may_have_lost
from unweave.wrapper.rows import Rows
from unweave.wrapper.select import Select, Union
from unweave.wrapper.steps import Child, Find, Following, Next, Parent, Runs, Steps, caption_parts, locate

# Only selectors that look up and back can be answered before the page has ended. Each part must name its tag, because
# a stray <body> tag further on can still give the body attributes. An excerpt lacks the text of scripts and styles.
_COMPOUND = (
    r"(?!(?:html|body)[^\s,]|script|style)(?:[a-z][\w-]*|:scope)"
    r'(?:[.#][\w-]+|\[[\w-]+(?:[~^*]?="[^"\\]*")?\]|:nth-of-type\(\d+\))*'
)
_BACKWARD = re.compile(rf"{_COMPOUND}(?:(?: | > | \+ |,){_COMPOUND})*", re.ASCII)
_PARTS = re.compile(rf"({_COMPOUND})( \+ |,|)", re.ASCII)
_NAMES = re.compile(r'[.#]([\w-]+)|\[[\w-]+([~^*]?)="([^"]*)"\]', re.ASCII)
_PLAIN_WORD = re.compile(r"[\w-]{3,}", re.ASCII)
_NAME_EDGES = frozenset(b"\"' \t\r\n\f=>")
_CAPTION_SLACK = 40


class RequiredWord(NamedTuple):
    """A word that stands in the source of every match: in the tag that `compound` names, or in a caption's text."""

    word: bytes
    compound: str = ""
    whole: bool = False
    caption_length: int = 0

    def recurs(self, excerpt: Excerpt) -> bool:
        source, position = excerpt.utf8, excerpt.cut
        if self.compound and any(element.matches(self.compound) for element in excerpt.open):
            return True
        while (position := source.find(self.word, position + 1)) >= 0:
            if self._could_match(source, position):
                return True
        return False

    def _could_match(self, source: bytes, position: int) -> bool:
        end = position + len(self.word)
        if self.caption_length:
            text = source[source.rfind(b">", 0, position) + 1 : end] + source[end : source.find(b"<", end)]
            return b"&" in text or len(b"".join(text.split())) <= self.caption_length + _CAPTION_SLACK
        if self.whole and not _NAME_EDGES.issuperset(source[position - 1 : position] + source[end : end + 1]):
            return False
        start = source.rfind(b"<", 0, position)
        tag = self.compound[:2].rstrip(".#[:").encode()
        # An earlier attribute may hold markup, so a `>` ends the tag for certain only if no `=` follows it.
        closed = source.rfind(b">", start, position)
        if closed < 0 or source.find(b"=", closed, position) >= 0:
            return True
        return source[start + 1 : start + 3].lower().startswith(tag)


class Need(NamedTuple):
    """How a rule's locator starts."""

    first: Find
    clue: RequiredWord | None


class Shortcut:
    """Made once for a wrapper. `ends` are landmarks that usually come soon after its last value."""

    def __init__(self, fields: Sequence[Field], ends: Sequence[str], ends_from: int = 0) -> None:
        self._ends_from = ends_from
        self._ends = [end.encode() for end in ends]
        try:
            self._plan = [(field, [(rule, list(_needs(rule))) for rule in field.rules]) for field in fields]
        except Unsure:
            self._plan = []
        self.possible = any(needs for _, rules in self._plan for _, needs in rules)

    def matches(self, page: Page) -> dict[str, list[Match]] | None:
        """What the rules match on the whole page; None if its start does not tell."""
        source = page.utf8
        for end in self._ends if self.possible else ():
            found = find_in_tags(source, end, self._ends_from)
            if found > 0 or (self._ends_from and (found := source.find(end, 0, self._ends_from + len(end))) > 0):
                try:
                    return self._matches(Excerpt(page, source.rfind(b"<", 0, found + 1)))
                except Unsure:
                    continue
        return None

    def _matches(self, excerpt: Excerpt) -> dict[str, list[Match]]:
        matches: dict[str, list[Match]] = {}
        for field, rules in self._plan:
            found: list[Match] = []
            for rule, needs in rules:
                found = rule.matches(excerpt, None, field)
                if not found or field.many or field.columns or len(needs) > 1:
                    for first, clue in needs:
                        settled = first.index is not None and locate((first,), excerpt, excerpt.root)
                        if not settled and (clue is None or clue.recurs(excerpt)):
                            raise Unsure
                if found:
                    break
            matches[field.name] = found
        if may_have_lost(excerpt, matches):
            raise Unsure
        return matches


def _needs(rule: Rule) -> Iterator[Need]:
    """Nothing for a rule that needs no tree. Raises Unsure for one that may look ahead."""
    if isinstance(rule, Union):
        for part in rule.rules:
            yield from _needs(part)
    elif isinstance(rule, Rows):
        yield from _needs(rule.each)
        _check_cells(rule)
    elif isinstance(rule, Select) or (isinstance(rule, Json) and not rule.document):
        _check_steps(rule)
        first = rule.find[0] if rule.find else None
        first = Find(first.css) if isinstance(first, Runs) else first
        if not isinstance(first, Find) or ":scope" in first.css:
            raise Unsure
        yield Need(first, _clue(first))
    elif not isinstance(rule, Json) and getattr(rule, "needs_tree", True):
        raise Unsure


def _check_cells(rows: Rows) -> None:
    for rule in (rule for rules in rows.cells.values() for rule in rules):
        for part in rule.rules if isinstance(rule, Union) else (rule,):
            if isinstance(part, Rows):
                _check_cells(part)
            inner = part.each if isinstance(part, Rows) else part
            if not isinstance(inner, (Select, Json)):
                raise Unsure
            _check_steps(inner)


def _check_steps(rule: Select | Json) -> None:
    steps: Steps = rule.find
    selectors = [getattr(rule, "skip", ""), *(css for css, _ in getattr(rule, "joints", ()))]
    for step in steps:
        if not isinstance(step, (Find, Child, Parent, Next, Following, Runs)) or (getattr(step, "index", 0) or 0) < 0:
            raise Unsure
        selectors += [getattr(step, "css", ""), getattr(step, "until", "")]
    if not all(css in ("", "*") or _BACKWARD.fullmatch(css) for css in selectors):
        raise Unsure


def _clue(first: Find) -> RequiredWord | None:
    if first.caption and (word := max(_PLAIN_WORD.findall(caption_parts(first.caption)[0]), key=len, default="")):
        return RequiredWord(word.encode(), caption_length=len(first.caption.encode()))
    parts = _PARTS.findall(first.css)
    if any(then == "," for _, then in parts):
        return None
    clues = []
    for compound, then in parts:
        # An earlier sibling says nothing of what follows it.
        for name, test, value in _NAMES.findall(compound) if not then else ():
            word = max(_PLAIN_WORD.findall(name or value), key=len, default="")
            clues += (
                [RequiredWord(word.encode(), compound, word == (name or value) and test in ("", "~"))] if word else []
            )
    return max(clues, key=lambda clue: len(clue.word), default=None)
