"""Plain text: its spacing, its tokens, and the key under which two spellings of it are equal."""

import re
from bisect import bisect_right
from itertools import accumulate
from unicodedata import normalize

Span = tuple[int, int]
TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
"""A run of letters, a run of digits, or one mark."""

_INVISIBLE = "\u200b\ufeff\xad"
_TYPOGRAPHY = {"'": "‘’‚′", '"': "“”„«»", "-": "‐‑‒–—−", "/": "⁄"}
_PLAIN_FORMS = [(mark, plain) for plain, marks in _TYPOGRAPHY.items() for mark in marks]

_NUMBER_GOES_ON = re.compile(r"\d[.,]\d")
_UNSPACED_SCRIPTS = "\u0e00"  # from Thai on, words are not set apart by spaces


def tidy(text: str) -> str:
    """Collapse white space, and drop the characters that take no room."""
    if text.isprintable() and "  " not in text:  # of all white space, only the plain space counts as printable
        return text.strip()
    if not text.isascii():
        for mark in _INVISIBLE:
            text = text.replace(mark, "")
    return " ".join(text.split())


def fold(text: str) -> str:
    """A key under which texts are equal whatever their spacing, quotes, dashes and letter case.

    It works character by character, so the key of a whole is its parts' keys joined.
    """
    if text.isascii():
        return "".join(text.lower().split())
    text = normalize("NFKD", text).casefold()
    for mark, plain in _PLAIN_FORMS:
        text = text.replace(mark, plain)
    for mark in _INVISIBLE:
        text = text.replace(mark, "")
    return "".join(text.split())


def shorten(text: str, width: int = 80) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def in_quotes(text: str) -> str:
    """The start of a page's text, for a message."""
    return f'"{shorten(text, 40)}"'


def is_unspaced(letter: str) -> bool:
    return letter >= _UNSPACED_SCRIPTS and letter.isalpha()


def is_boundary(text: str, at: int) -> bool:
    """Whether a value may start or end here: not inside a word or a number."""
    if at <= 0 or at >= len(text):
        return True
    left, right = text[at - 1], text[at]
    if left.isalpha() and right.isalpha():
        return is_unspaced(left) or is_unspaced(right)
    if left.isdigit() and right.isdigit():
        return False
    return not (_NUMBER_GOES_ON.match(text, at - 1) or (at > 1 and _NUMBER_GOES_ON.match(text, at - 2)))


class _FoldedLengths(dict[str, int]):
    def __missing__(self, character: str) -> int:
        length = self[character] = len(fold(character))
        return length


_folded_length = _FoldedLengths().__getitem__


def folded_offsets(text: str) -> list[int]:
    return [0, *accumulate(map(_folded_length, text))]


def unfolded_span(offsets: list[int], start: int, end: int) -> tuple[int, int] | None:
    """The characters that fold to this range; None if it starts or ends inside one."""
    first, last = bisect_right(offsets, start) - 1, bisect_right(offsets, end - 1)
    if last >= len(offsets) or offsets[first] != start or offsets[last] != end:
        return None
    return first, last


def has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def caption_key(text: str, exact: bool = False) -> str:
    """Captions are equal without their colon and plural: "Director:" and "Directors", but not "G" and "GS"."""
    key = fold(text).rstrip(":")
    return key if exact or (len(key) < 4 and text.isupper()) else key.removesuffix("(s)").removesuffix("s")
