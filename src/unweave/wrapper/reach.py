"""How much of a page a rule can read, told from its steps alone."""

import re
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple

from unweave.page.embedded import MICRODATA
from unweave.page.scanning import FORMATTING
from unweave.page.source import Anchor
from unweave.wrapper.field import Rule
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.rows import Rows
from unweave.wrapper.select import Select, Union
from unweave.wrapper.steps import Child, Find, Following, Next, Only, Parent, Runs, Step, Steps, caption_parts

_TEST = r'[.#][\w-]+|\[[\w-]+(?:[~^*]?="[^"\\]*")?\]'
_OUTERMOST = re.compile(
    rf"(?!html|body|head\b)([a-z][\w-]*)((?:{_TEST})*)(?::not\((?:{_TEST})\)|:has\((?:> )?[\w.-]+\))*(?= |$)", re.ASCII
)
_COMBINATOR = re.compile(r" (?:([>+]) )?")
_NAMES = re.compile(r'[.#]([\w-]+)|\[([\w-]+)(?:([~^*]?)="([^"]*)")?\]', re.ASCII)
_PLAIN_WORD = re.compile(r"[\w:/.-]{3,}", re.ASCII)
_NOT_LOCAL = re.compile(r"[,~]|:(?:is|where)\(|:has\([+~]")
_ALL = 1 << 30


class Reach(NamedTuple):
    """All that a rule can read lies in the anchor's element, so many `levels` up, and so many siblings after that."""

    anchor: Anchor
    levels: int = 0
    siblings: int = 0
    until: tuple[bytes, ...] = ()


def reaches_of(rule: Rule) -> list[Reach] | None:
    """Empty for a rule that needs no tree, and None for one that needs all of it."""
    if isinstance(rule, Union):
        parts = [reaches_of(part) for part in rule.rules]
        if None in parts or any(parts) != all(parts):  # values from data and from a window have no common order
            return None
        return [reach for part in parts for reach in part or ()]
    source = rule.each if isinstance(rule, Rows) else rule
    if isinstance(source, Json) and source.document:
        return None if source.document.startswith(MICRODATA) else []
    if not isinstance(source, Select | Json):
        return None if getattr(rule, "needs_tree", True) else []
    if isinstance(rule, Rows) and isinstance(source, Select) and not _cells_stay_inside(rule):
        return None
    reach = _reach_of(source.find)
    return [reach] if reach else None


def _reach_of(steps: Steps) -> Reach | None:
    first = steps[0] if steps else None
    if not isinstance(first, Find | Runs) or getattr(first, "ends", False) or _NOT_LOCAL.search(_unquoted(first.css)):
        return None
    if (outermost := _OUTERMOST.match(first.css)) is None:
        return None
    combinators = _COMBINATOR.findall(_unquoted(first.css[outermost.end() :]))
    level, top = len(combinators) - combinators.count("+"), 0
    siblings, until = len(list(takewhile("+".__eq__, combinators))), ""
    for step in steps if isinstance(first, Runs) else steps[1:]:
        if isinstance(step, Parent):
            level -= step.levels
            top, siblings = (level, 0) if level < top else (top, siblings)
        elif isinstance(step, Next | Following | Runs) and level == top:
            until = step.until if isinstance(step, Following) and not siblings else ""
            siblings = siblings + 1 if isinstance(step, Next) else _ALL
        elif isinstance(step, Find | Child):
            level += 1
        elif not isinstance(step, Next | Following | Runs):
            return None
    caption = getattr(first, "caption", "") if not combinators else ""
    return Reach(_anchor(outermost[1], outermost[2], caption), -top, siblings, tuple(until.encode().split(b",")))


def _anchor(tag: str, tests: str, caption: str) -> Anchor:
    words = []
    for name, attribute, test, value in _NAMES.findall(tests):
        word = max(_PLAIN_WORD.findall(name or value or attribute), key=len, default="")
        is_whole = word == (name or value or attribute) and test in ("", "~")
        words += [Anchor(tag.encode(), word.encode(), "name" if is_whole else "part")] * bool(word)
    word = max(re.findall(r"[A-Za-z]{3,}", caption_parts(caption)[0]), key=len, default="")
    unnamed = Anchor(tag.encode(), *((word.encode(), "text") if word else (b"<" + tag.encode(), "tag")))
    return max(words, key=lambda anchor: len(anchor.word), default=unnamed)


def _cells_stay_inside(rows: Rows) -> bool:
    for rule in (part for rules in rows.cells.values() for one in rules for part in getattr(one, "rules", [one])):
        source = rule.each if isinstance(rule, Rows) else rule
        if not isinstance(source, Select | Json) or (isinstance(rule, Rows) and not _cells_stay_inside(rule)):
            return False
        level = 0
        for step in source.find:
            level += -step.levels if isinstance(step, Parent) else isinstance(step, Find | Child)
            is_sideways = isinstance(step, Next | Following)
            if not isinstance(step, Find | Child | Only | Parent | Next | Following | Runs) or level < is_sideways:
                return False
    return True


def formatting_that_matters(rule: Rule) -> list[bytes]:
    """The formatting tags that would change what it finds, if one were left open further up."""
    steps = list(_steps_of(rule))
    selectors = " ".join(getattr(step, "css", "") for step in steps)
    counts_levels = ">" in selectors or any(isinstance(step, Child) for step in steps)
    named = re.findall(r"(?<![\w.#-])[a-z]+(?![\w.#[-])", selectors)
    return [tag.encode() for tag in FORMATTING if counts_levels or tag in named]


def _steps_of(rule: Rule) -> Iterator[Step]:
    yield from getattr(rule, "find", ())
    inner = (rule.each, *chain(*rule.cells.values())) if isinstance(rule, Rows) else getattr(rule, "rules", ())
    for part in inner:
        yield from _steps_of(part)


def _unquoted(css: str) -> str:
    return re.sub(
        r'"[^"]*"|\([^()]*\)', lambda found: "" if found[0][0] == '"' else "(" + found[0][1:2] + ")", css
    ).replace("~=", "=")
