"""Values that a page shows in pieces: with other text between them, or without a mark that the reader supplies."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from unweave.page.dom import Element, Run, Scope, Text, ancestors, parent_of
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.text import compose

_JOINTS = ".,:/-"
_MOST_SKIPPED = 6
_MOST_STARTS = 300


@dataclass(frozen=True)
class Pieces:
    """How an element's text gives a value: without `skipped`, and with a mark before each of `joints`."""

    skipped: list[Element]
    joints: dict[Element, str]


def pieced_mentions(outline: Outline, key: str) -> Iterator[Mention]:
    """The elements whose text is a folded value, once parts are left out or joined."""
    starts, folded = outline.starts, outline.folded
    firsts = (n for n, (start, end) in enumerate(pairwise(starts)) if end > start and folded[start] == key[0])
    for _, first in zip(range(_MOST_STARTS), (n for n in firsts if key.startswith(folded[starts[n] : starts[n + 1]]))):
        used = _follow(outline, key, first, len(outline.texts))
        holder = outline.holder(starts[first], starts[max(used) + 1]) if used else None
        for scope in (holder, _run_in(holder, outline.texts[first], outline.texts[max(used)])) if holder else ():
            if pieces := pieces_of(outline, scope, key):
                yield Mention(compose(scope, set(pieces.skipped), pieces.joints).replace("\n", " "), scope)
                break


def _run_in(holder: Element, first: Text, last: Text) -> Run:
    """The holder's children from the one with the first text to the one with the last."""
    children = list(holder)
    start, end = (
        next(n for n, child in enumerate(children) if child in {text, *ancestors(text)}) for text in (first, last)
    )
    return Run(children[start : end + 1])


def pieces_of(outline: Outline, element: Scope, key: str) -> Pieces | None:
    """What to leave out of an element's text, and to put in, to get a folded value; None if no such way exists."""
    first, last = outline.pieces(element)
    used = next(filter(None, (_follow(outline, key, start, last) for start in range(first, min(last, first + 20)))), {})
    if not used:
        return None
    kept = {parent for number in used for parent in ancestors(outline.texts[number])}
    skipped: dict[Element, None] = {}
    for number in range(first, last):
        if number not in used and outline.starts[number] < outline.starts[number + 1]:
            outside = [parent for parent in ancestors(outline.texts[number]) if parent not in kept]
            if not outside:
                return None
            skipped[outside[-1]] = None
    joints = {_opened_by(outline, outline.texts[number], number): mark for number, mark in used.items() if mark}
    return None if None in joints else Pieces(list(skipped), {at: mark for at, mark in joints.items() if at})


def _opened_by(outline: Outline, text: Text, number: int) -> Element | None:
    parent = parent_of(text)
    return parent if parent is not None and outline.pieces(parent)[0] == number else None


def _follow(outline: Outline, key: str, first: int, last: int) -> dict[int, str]:
    """The texts from `first` on that spell the key, each with the mark that goes before it."""
    used: dict[int, str] = {}
    done = skipped = 0
    for number in range(first, last):
        piece = outline.folded[outline.starts[number] : outline.starts[number + 1]]
        mark = key[done] if used and key[done] in _JOINTS and not key.startswith(piece, done) else ""
        if piece and key.startswith(mark + piece, done):
            used[number] = mark
            done += len(mark + piece)
            if done == len(key):
                return used
        elif not used or (skipped := skipped + 1) > _MOST_SKIPPED:
            break
    return {}
