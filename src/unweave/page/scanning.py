"""Searching a page's source without a parse."""

import re

from stringzilla import find, rfind

REST_OF_TAG = re.compile(rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>""")

FORMATTING = ("a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
"""The parser opens these again in each later block, if they are left open."""
# Links do not pile up.
_FORMATTING = re.compile(rf"</?(?:{'|'.join(FORMATTING[1:])})(?:[\s/][^<>]*+)?>".encode(), re.IGNORECASE)
_REPEATS_KEPT = 3  # of equal formatting tags, by the HTML standard
DEEPEST = 512  # the parser flattens what is nested deeper
_LONGEST_TAG = 1000
_LOOK_BACK = 20_000


def is_inert(source: bytes, position: int) -> bool:
    """Whether markup here is only text: in a comment or a text area that opens not far before it."""
    for opener, closer, reach in ((b"<!--", b"-->", _LOOK_BACK), (b"<textarea", b"</textarea", _LONGEST_TAG)):
        start = rfind(source, opener, max(position - reach, 0), position)
        if start >= 0 and find(source, closer, start + 2) > position and not is_quoted(source, start):
            return True
    return False


def is_quoted(source: bytes, position: int) -> bool:
    """Whether this is inside a script, a style or an attribute's value, where a `<` opens nothing."""
    for name in (b"script", b"style"):
        start = rfind(source, b"<" + name, 0, position)
        if start >= 0 and find(source, b"</" + name, start, position) < 0:
            return True
    start = source.rfind(b"<", 0, position)
    tag = REST_OF_TAG.match(source, start) if start >= 0 and source[start + 1 : start + 2].isalpha() else None
    return tag is not None and tag.end() > position


def reopened_elements(source: bytes) -> int:
    """At most how many elements the parser will make up: it opens unclosed formatting tags again in each block."""
    tags = _FORMATTING.findall(source)
    opening = [tag for tag in tags if not tag.startswith(b"</")]
    unclosed = min(2 * len(opening) - len(tags), _REPEATS_KEPT * len(set(opening)), DEEPEST)
    return unclosed * source.count(b"<")
