"""Candidate delimiters, and how likely each is to hold on other pages. A lower cost is likelier.

Candidates begin and end between tokens. One that ends inside a word or a number would be common to the examples
only by chance.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from unweave.learners.delimiters.spots import SourceSpan
from unweave.page.captions.wording import COLONS
from unweave.page.page import Page
from unweave.page.site import OwnData, figures_in

_TOKEN = re.compile(r"<[/!]?[A-Za-z][A-Za-z\d]*|&#?\w{1,10};|[^\W_]+|.", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>?|^[^<>]*>")
_ENTITY = re.compile(r"&#?\w+;")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SERIAL = re.compile(r"(?<![#\w])\d{4}")
_PLAIN_TAG = re.compile(r"</?\w+>")
_HIGHLIGHTS = re.compile(r"</(b|em|strong|mark)> <\1\b", re.IGNORECASE)
_LANDMARK_START = re.compile(r"<[/!]?[A-Za-z-]|(?<![\w&#</])[^\W\d_]|[|;\t\n\[\]{}*]")
_LONGEST_LEFT = 90
_LONGEST_RIGHT = 40
_LONGEST_LANDMARK = 60
_SAMPLES = 3
_DIGITS = 4.0
_IN_A_VALUE = 2.0


def _boundaries(text: str, start: int, end: int) -> list[int]:
    return [token.end() for token in _TOKEN.finditer(text, max(0, start), end)]


def _samples(spots: Sequence[SourceSpan]) -> list[SourceSpan]:
    return list(dict.fromkeys(spots[(len(spots) - 1) * step // (_SAMPLES - 1)] for step in range(_SAMPLES)))


def _edges(slack: dict[int, int]) -> dict[int, int]:
    """Of each run of white space in the slack, only its ends and their neighbours."""
    return {at: tags for at, tags in slack.items() if at - 2 not in slack or at + 2 not in slack}


def shown(string: str) -> str:
    """What a string has outside tags."""
    return _ENTITY.sub(" ", _TAG.sub(" ", string))


def has_words(string: str) -> bool:
    return _WORD.search(shown(string)) is not None


def holds_caption(string: str) -> bool:
    return any(colon in shown(string) for colon in COLONS) and has_words(string)


def may_be_data(string: str) -> bool:
    """Emphasis that ends and starts again marks the words that were searched for."""
    return holds_number(string) or (has_words(string) and not holds_caption(string)) or bool(_HIGHLIGHTS.search(string))


def _ranked(costs: Iterator[tuple[float, str]], page: Page) -> list[str]:
    """Strings with the page's own figures or words in them are a last resort."""
    ranked = dict.fromkeys(string for _, string in sorted(costs))
    return sorted(ranked, key=lambda string: holds_data(string, page))


def holds_data(string: str, page: Page) -> bool:
    return holds_number(string) or bool(page.view(_own_data).words_in(shown(string)))


def _own_data(page: Page) -> OwnData:
    return OwnData((), [page])


def rights(spots: Sequence[SourceSpan]) -> list[str]:
    def costs() -> Iterator[tuple[float, str]]:
        for spot in _samples(spots):
            text = spot.source.text
            for at, tags in _edges(spot.after).items():
                for end in {at + 1, *_boundaries(text, at, at + _LONGEST_RIGHT)[:-1]} if at < len(text) else ():
                    yield tags + _right_cost(text[at:end], spot.raw), text[at:end]

    return _ranked(costs(), spots[0].source.page)


def _right_cost(string: str, raw: bool) -> float:
    """The best runs to the end of the next tag's name: a lone comma may turn up inside a later value."""
    cost = len(string) / 40
    if raw and string in ('"', "'", ">", " "):
        return cost
    if re.search(r"<[/!]?\w", string):
        unfinished = 0.0 if string.endswith(">") else 0.2 if re.search(r"<\w+\s$", string) else 0.5
        return cost + unfinished + 0.7 * (string.count("<") - 1) + 0.3 * string[0].isspace()
    if string == "\n":
        return cost + 0.9
    if string == "  " or has_words(string):
        return cost + 1.2
    return cost + (1.5 if len(string) > 1 and string.strip() else 2.5)


def lefts(spots: Sequence[SourceSpan], leading: bool = False) -> list[str]:
    """A `leading` delimiter alone tells where rows start, so it should say more than one that follows a value."""

    def costs() -> Iterator[tuple[float, str]]:
        for spot in _samples(spots):
            text = spot.source.text
            for at, tags in _edges(spot.before).items():
                window = _boundaries(text, at - _LONGEST_LEFT, at)
                for start in {*window[:-1], *([0] if at <= _LONGEST_LEFT else [])} if at else ():
                    crossing = (tags - 1 if tags else 2) if spot.opens_inside else tags
                    yield crossing + _left_cost(text[start:at], spot.raw, leading), text[start:at]

    return _ranked(costs(), spots[0].source.page)


def _left_cost(string: str, raw: bool, leading: bool) -> float:
    tags = string.count("<")
    in_tag = ">" in string.partition("<")[0] or (raw and not tags)
    cost = len(string) / 50 + 0.2 * string[-1].isspace() * bool(tags)
    if in_tag:
        cost += 2.0 if string.startswith(('">', "'>")) else 2.3 if string[0] in "> \"'" else 2.0 + _IN_A_VALUE
    elif string.isspace():
        cost += 0.0 if leading and string[0] == "\n" else 3.0 - 0.5 * (string in ("  ", "\t", "\n"))
    elif not (string[0] == "<" or _WORD.match(string) or (string[0] == "\n" and not tags)):
        cost += 1.0
    if not leading:
        return cost + 0.5 * max(tags - 1, 0) - 0.8 * holds_caption(string)
    return cost + {0: 1.0, 1: 0.8, 2: 0.0, 3: 0.2}.get(tags, tags / 3) - holds_caption(string)


def landmarks(text: str, start: int, end: int) -> list[tuple[float, int, str]]:
    """Strings in a stretch that may mark a place: tags, labels and rules. Each comes with its cost and offset."""
    found: dict[str, tuple[float, int, str]] = {}
    for first in _LANDMARK_START.finditer(text, start, end):
        at = first.start()
        opened = text.rfind("<", max(0, at - 500), at)
        if opened > text.rfind(">", max(0, at - 500), at) and text[at] != "<" and text[opened + 1] not in "! ":
            continue
        for last in _boundaries(text, at, min(end, at + _LONGEST_LANDMARK))[:16]:
            string = text[at:last]
            if string not in found and (string[-1] != " " or string.count("<") > string.count(">")):
                found[string] = (_landmark_cost(string), at, string)
    return sorted(found.values())


def _landmark_cost(string: str) -> float:
    cost = len(string) / 50 + _DIGITS * holds_number(string) + 0.3 * max(string.count("<") - 1, 0)
    if string[0] == "<":
        return cost + (0.0 if string[-1] in '>"' else 0.5) + 0.3 * bool(_PLAIN_TAG.fullmatch(string))
    words = len(_WORD.findall(shown(string)))
    if string.endswith(COLONS):
        return cost
    return cost + (0.6 if words > 1 else 1.5 if words else 1.0 if len(string.strip()) > 3 else 2.0)


@lru_cache(maxsize=4096)
def holds_number(string: str) -> bool:
    """Numbers between tags are counters and data, and so are long ones inside tags."""
    return bool(figures_in(shown(string))) or _SERIAL.search(string) is not None
