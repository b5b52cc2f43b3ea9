"""Searching a page's source without a parse."""

import re

REST_OF_TAG = re.compile(rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>""")

_FORMATTING = re.compile(rb"</?(?:b|big|code|em|font|i|s|small|strike|strong|tt|u)(?:[\s/][^<>]*+)?>", re.IGNORECASE)
_REPEATS_KEPT = 3  # of equal formatting tags, by the HTML standard
_DEEPEST = 512  # the parser flattens what is nested deeper
_STRIDE = 6000
_LONGEST_TAG = 1000
_LOOK_BACK = 20_000


def find_in_tags(source: bytes, needle: bytes, start: int = 0) -> int:
    """Like `source.find`, for a needle that stands in a tag.

    Much of a page is inline styles and data with no tag in it, and one byte is found many times as fast as a word.
    """
    stride = _STRIDE
    while start >= 0:
        found = source.find(needle, start, start + stride + _LONGEST_TAG)
        if found >= 0:
            return found
        reached = start + stride
        start = source.find(b"<", reached)
        if start < 0:
            return source.find(needle, reached)
        stride = stride + _STRIDE if start - reached < _LONGEST_TAG else _LONGEST_TAG
        start = reached if start - reached < _LONGEST_TAG else start
    return -1


def is_inert(source: bytes, position: int) -> bool:
    """Whether markup here is only text: in a comment or a text area that opens not far before it."""
    comment = source.rfind(b"<!--", max(position - _LOOK_BACK, 0), position)
    if comment >= 0 and source.find(b"-->", comment + 2) > position:
        return True
    area = source.rfind(b"<textarea", max(position - _LONGEST_TAG, 0), position)
    return area >= 0 and source.find(b"</textarea", area) > position


def reopened_elements(source: bytes) -> int:
    """At most how many elements the parser will make up: it opens unclosed formatting tags again in each block."""
    tags = _FORMATTING.findall(source)
    opening = [tag for tag in tags if not tag.startswith(b"</")]
    unclosed = min(2 * len(opening) - len(tags), _REPEATS_KEPT * len(set(opening)), _DEEPEST)
    return unclosed * source.count(b"<")
