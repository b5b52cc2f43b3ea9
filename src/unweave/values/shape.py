"""What a value looks like: its class, which one example tells, and the outline of its tokens."""

import re
from functools import lru_cache
from math import log2

from unweave.values.numbers import DIGIT
from unweave.values.text import TOKEN

_LETTER = re.compile(r"[^\W\d_]")
_HEAD = 60
_OUTLINED = 400
_SIGNS = 8


@lru_cache(maxsize=4096)
def _shape_of_start(head: str) -> str:
    digits, letters = len(DIGIT.findall(head)), len(_LETTER.findall(head))
    if not digits:
        return "words" if letters else "marks"
    return "number" if digits > letters else "mixed" if 5 * digits > letters else "words"


def shape_of(text: str) -> str:
    """One of `link`, `number` (mostly digits), `mixed`, `words` and `marks`."""
    if text.startswith(("http://", "https://", "/", "./", "../")):
        return "link"
    return _shape_of_start(text[:_HEAD])


def shape_distance(text: str, other: str) -> float:
    """From 0, alike, to 1."""
    shapes = {shape_of(text), shape_of(other)}
    apart = 0.0 if len(shapes) == 1 else 0.3 if "mixed" in shapes and "link" not in shapes else 1.0
    return min(1.0, apart + 0.25 * abs(log2((len(text) + 4) / (len(other) + 4))))


def outline_of(text: str) -> str:
    """The first tokens with `9` for a number, `A` for capitalized words and `a` for others: `$9.9`, `A9,9`."""
    signs = ""
    for token in TOKEN.findall(text[:_OUTLINED]):
        sign = "9" if token.isdigit() else "A" if token[0].isupper() else "a" if token.isalpha() else token
        if not (sign.isalpha() and signs[-1:].isalpha()):
            signs += sign
        if len(signs) == _SIGNS:
            break
    return signs
