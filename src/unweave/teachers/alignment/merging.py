"""Several text nodes with one unit: which tags only decorate a text, and which spell one value in pieces."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from unweave.page.captions.wording import is_caption
from unweave.page.rows.layout import STYLING, Box, Leaf, Part, Role
from unweave.page.rows.records import FoundRecord
from unweave.page.text import BLOCKS, lines_of, text_of
from unweave.teachers.alignment.units import MARKS, PROSE
from unweave.values.recognizers import kind_of
from unweave.values.text import fold, has_digits

_HIGHLIGHT = re.compile(r"(?i)highlight|match|hilite|keyword|search-?term")
_COUNTED = re.compile(r"\(?\d[\d.,]*[KkMm]? [^\W\d_]+( [^\W\d_]+)?\)?")
_LONGEST_ATOM = 40

_Places = list[tuple[list[Part], int]]
"""Where a role's elements stand: each one's siblings, and its index among them."""


def merging_roles(records: Sequence[FoundRecord], query_words: set[str]) -> tuple[set[Role], set[Role]]:
    """The roles whose text flows into the text around them, and those whose texts are all one value."""
    places: dict[Role, _Places] = defaultdict(list)
    for parts in (parts for record in records for parts in _sibling_lists(record.parts)):
        for at, part in enumerate(parts):
            if isinstance(part, Box):
                places[part.role].append((parts, at))
    return (
        {role for role, seen in places.items() if _decorates(seen, query_words)},
        {role for role, seen in places.items() if _is_one_value([parts[at] for parts, at in seen])},
    )


def _decorates(places: _Places, query_words: set[str]) -> bool:
    """Whether an inline element mostly stands in running text, and not apart as a value or a caption."""
    boxes = [box for parts, at in places if isinstance(box := parts[at], Box) and box.start < box.end]
    if not boxes or boxes[0].tag in BLOCKS:
        return False
    if boxes[0].tag == "mark" or (any(map(_HIGHLIGHT.search, boxes[0].classes)) and _among_text(places)):
        return True
    texts = [text_of(box.node) for box in boxes]
    if boxes[0].tag in STYLING and sum(fold(text) in query_words for text in texts) > 0.5 * len(texts):
        return True
    in_title = boxes[0].node.closest("a,h1,h2,h3,h4") is not None and _among_text(places)
    if in_title and (boxes[0].tag in STYLING or (boxes[0].tag != "a" and _wanders(places, texts))):
        return True
    if sum(is_caption(text) for text in texts) > 0.5 * len(texts):
        return False
    if _stands_in_prose(places, is_constant=len(set(texts)) == 1):
        return True
    if "a" in boxes[0].shape and (boxes[0].tag in STYLING or not _among_words(places)):
        return False
    sides = [[_neighbour(parts, at, step) for parts, at in places] for step in (-1, 1)]
    running = [[word != "" and word != _usual(words) for word in words] for words in sides]
    if sum(map(any, zip(*running))) < 0.3 * len(places):
        return False
    at_one_end = any(sum(side) < 0.25 * len(places) for side in running)
    times = Counter(id(parts) for parts, _ in places).values()
    once = sum(count == 1 for count in times) > 0.8 * len(times)
    varied = len(set(map(fold, texts))) > 0.5 * len(texts)
    return not (at_one_end and once and (varied or boxes[0].tag not in STYLING))


def _sibling_lists(parts: list[Part]) -> Iterator[list[Part]]:
    waiting = [parts]
    while waiting:
        parts = waiting.pop()
        yield parts
        waiting += [part.parts for part in reversed(parts) if isinstance(part, Box)]


def _among_text(places: _Places) -> bool:
    return any(isinstance(part, Leaf) for parts, at in places for part in parts[max(at - 1, 0) : at + 2])


def _wanders(places: _Places, texts: list[str]) -> bool:
    """A highlight marks the same few words wherever they come. A badge keeps to one end."""
    sides = {step for parts, at in places for step in (-1, 1) if _neighbour(parts, at, step)}
    return len(sides) == 2 and 2 * len(set(map(fold, texts))) <= len(texts) and not has_digits(texts[0])


def _among_words(places: _Places) -> bool:
    beside = (_neighbour(parts, at, step) for parts, at in places for step in (-1, 1))
    return any(map(str.isalpha, "".join(beside)))


def _stands_in_prose(places: _Places, is_constant: bool) -> bool:
    """A "read more" at the end of a paragraph stays in it too: the whole paragraph has the steadier rule."""

    def bare(parts: list[Part]) -> int:
        return sum(len(part.text) for part in parts if isinstance(part, Leaf))

    sides = [(bare(parts[max(0, at - 20) : at]), bare(parts[at : at + 20])) for parts, at in places[:20]]
    within = (before + after > PROSE and before > 3 and (after > 3 or is_constant) for before, after in sides)
    return 2 * sum(within) > len(sides)


def _neighbour(parts: list[Part], at: int, step: int) -> str:
    """The word of bare text on one side of an element; empty at a line's end, another element or a separator."""
    if not 0 <= at + step < len(parts) or not isinstance(leaf := parts[at + step], Leaf):
        return ""
    word = leaf.text.split()[0 if step > 0 else -1]
    return "" if word[0 if step > 0 else -1] in f"{MARKS}()[]" or word in ("and", "&") else word.lower()


def _usual(words: list[str]) -> str:
    """The word that the template puts there, if there is one."""
    counts = Counter(filter(None, words))
    word, count = counts.most_common(1)[0] if counts else ("", 0)
    return word if count >= max(2, 0.2 * len(words), 0.6 * counts.total()) else ""


def _is_one_value(parts: list[Part]) -> bool:
    """Whether several text nodes spell one price, one date, or one number with its unit."""
    boxes = [part for part in parts[:12] if isinstance(part, Box) and 1 < part.end - part.start <= 5]
    if 2 * len(boxes) < len(parts[:12]) or not boxes or "a" in {c.tag for c in boxes[0].children}:
        return False
    texts = [lines_of(box.node) for box in boxes]
    whole = (len(t) <= _LONGEST_ATOM and (kind_of(t) in ("money", "date") or _COUNTED.fullmatch(t)) for t in texts)
    return sum(map(bool, whole)) >= 0.8 * len(boxes)
