"""Finding elements in a page's source without a parse. Whatever the source leaves in doubt raises Unsure."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from stringzilla import count, find, rfind, translate, utf8_uncased_search

from unweave.page.scanning import REST_OF_TAG

VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())
RAW = (b"title", b"textarea", b"iframe", b"xmp", b"noembed", b"noframes", b"plaintext")
"""Like scripts and styles, they hold only text."""
TAG = re.compile(rb"<([a-zA-Z][^\s/>]*+)" + REST_OF_TAG.pattern)

_FOLDING = bytes(range(256)).lower().translate(bytes.maketrans(b"\t\n\f\r", b"    "))
_CLOSER = re.compile(rb"</([a-zA-Z][^\s/>]*+)")
_NAME_EDGES = b"\"' \t\r\n\f=>/"
_AS_TEXT = ((b"<script", b"</script"), (b"<style", b"</style"), (b"<!--", b"-->"))
_QUOTES = ((b'="', b'"'), (b"='", b"'"))
_ROW_HOLDERS = (b"table", b"tbody", b"thead", b"tfoot", b"tr")
_LONGEST_CAPTION = 200  # bytes
# A search that takes more steps gives up, so that no page makes windows much slower than the whole parse.
_MOST_STEPS = 1500
_MOST_OPENERS = 200
_SPELT_LETTER = re.compile(
    rb"&#(?:0*+(?:6[5-9]|[78]\d|9[05789]|1[01]\d|12[012])(?!\d)|[xX]0*+[4-7][\da-fA-F](?![\da-fA-F]))"
)
_IN_AN_ADDRESS = re.compile(rb"""href=["'][^"'<>]*(?:["'][^<>]*>[^<]*)?\Z""")  # e-mail is spelt so against robots
_LONGEST_VALUE = 50_000


class Unsure(Exception):
    """Only a parse of the whole page can tell."""


class Anchor(NamedTuple):
    """A word that the source of each wanted element has."""

    tag: bytes
    word: bytes
    where: Literal["tag", "name", "part", "text"]
    """It opens the tag, or is a whole name in the tag, a part of one, or in the text."""


def starts_of(source: bytes, anchor: Anchor) -> Iterator[int]:
    """Where each element with this anchor may start, in order, with those in comments and scripts."""
    tag, word, where = anchor
    search, size, at = utf8_uncased_search if where == "tag" else find, len(word), -1
    for _ in range(_MOST_STEPS):
        if (at := search(source, word, at + 1)) < 0:
            return
        if where == "text":
            text = source[rfind(source, b">", 0, at) + 1 : find(source, b"<", at)]
            start = _opener_before(source, tag, at) if len(text.strip()) < _LONGEST_CAPTION else -1
            if start >= 0 and not 0 <= end_of(source, start) <= at:
                yield start
        elif where == "part" or (
            source[at + size : at + size + 1] in _NAME_EDGES and (where == "tag" or source[at - 1] in _NAME_EDGES)
        ):
            start = rfind(source, b"<", 0, at + 1)
            opening = TAG.match(source, start)
            if opening is None or opening.end() <= at:
                _check_quotes(source, start)
                continue
            at = opening.end() - 1
            if opening[1].lower() == tag:
                yield start
    raise Unsure


def _opener_before(source: bytes, tag: bytes, at: int) -> int:
    while (at := rfind(source, b"<" + tag, 0, at)) >= 0 and source[at + len(tag) + 1] not in _NAME_EDGES:
        continue  # a longer name
    return int(at)


def end_of(source: bytes, start: int) -> int:
    """Just past the end tag of the element that starts here; -1 if it has none."""
    if (opening := TAG.match(source, start)) is None:
        return -1
    name, at, depth = opening[1], opening.end(), 1
    if name.lower() in VOID:
        return at
    opener, closer = b"<" + name, b"</" + name + b">"
    for _ in range(_MOST_STEPS):
        if (end := find(source, closer, at)) < 0:
            return -1
        if name != b"script" and (inner := count(source, opener, at, end)):
            depth += (
                inner if name == b"div" else sum(count(source, opener + edge, at, end) for edge in (b" ", b">", b"\n"))
            )
        at, depth = end + len(closer), depth - 1
        if not depth:
            return int(at)
    raise Unsure


def parent_of(source: bytes, start: int) -> int:
    """Where the element around the one that starts here starts."""
    depth = 0
    for _ in range(_MOST_STEPS):
        if (start := rfind(source, b"<", 0, start)) < 0:
            break
        if opening := TAG.match(source, start):
            depth += opening[1].lower() not in VOID and not opening[0].endswith(b"/>")
            if depth > 0:
                return start
        else:
            depth -= source.startswith(b"</", start)
    raise Unsure


def siblings_end(source: bytes, start: int, until: tuple[bytes, ...], most: int) -> int:
    """The end of up to `most` elements after this one, with the first of a tag in `until`, or else of them all."""
    at = end_of(source, start)
    for _ in range(_MOST_STEPS):
        if not most or at < 0 or (at := find(source, b"<", at)) < 0:
            return at
        if opening := TAG.match(source, at):
            at, most = end_of(source, at), 0 if opening[1] in until else most - 1
        elif closing := _CLOSER.match(source, at):  # any but the parent's may be a stray, which ends nothing
            is_moved = closing[1] in _ROW_HOLDERS and not source.startswith(b"<t", start)  # to before the table
            return at if source.startswith(b"<" + closing[1], parent_of(source, start)) and not is_moved else -1
        else:
            at = find(source, b"-->", at + 2) if source.startswith(b"<!--", at) else at + 1
    raise Unsure


class Prelude:
    """The source up to some place, in lower case and with plain spaces. It tells what the parser is inside there."""

    __slots__ = ("_live", "_openers", "_outside_raw", "_source", "text")

    def __init__(self, source: bytes, end: int) -> None:
        self.text: bytes = translate(source, _FOLDING, start=0, end=end)
        self._source, self._live = source, [0]
        self._outside_raw = self._openers = 0

    def is_live(self, at: int) -> bool:
        """Whether the tag that starts here counts: False in a comment, a script or a style."""
        text, place = self.text, bisect_right(self._live, at)
        if (known := self._live[place - 1]) == at:
            return True
        for opener, closer in _AS_TEXT:
            start = at
            while (start := rfind(text, opener, known, start)) >= 0 and find(text, closer, start + 2, at) < 0:
                if (opener == b"<!--" or text[start + len(opener)] in _NAME_EDGES) and self._opens_text(start):
                    return False
        before = TAG.match(self._source, rfind(text, b"<", 0, at))
        if before and before.end() > at:
            raise Unsure
        _check_quotes(self._source, at, known)
        self._live.insert(place, at)
        return True

    def _opens_text(self, start: int) -> bool:
        text, checked = self.text, self._outside_raw
        self._openers += 1
        if self._openers > _MOST_OPENERS:
            raise Unsure
        if start > checked:
            if any(
                rfind(text, b"<" + name, checked, start) > rfind(text, b"</" + name, checked, start) for name in RAW
            ):
                raise Unsure
            self._outside_raw = start
        return self.is_live(start)

    def may_be_in_paragraph(self, at: int) -> bool:
        opened = max(rfind(self.text, b"<p>", 0, at), rfind(self.text, b"<p ", 0, at))
        return bool(opened > rfind(self.text, b"</p>", 0, at))

    def tags_with(self, words: Iterable[bytes], test: re.Pattern[bytes] | None = None) -> Iterator[re.Match[bytes]]:
        """The start tags that hold one of these words, where the `test` matches too."""
        text, steps = self.text, 0
        for word in words:
            at = find(text, word)
            while at >= 0:
                if (steps := steps + 1) > _MOST_STEPS:
                    raise Unsure
                if test is None or test.match(text, at):
                    start = rfind(text, b"<", 0, at + 1)
                    if (tag := TAG.match(text, start)) and tag.end() > at:
                        yield tag
                    else:
                        _check_quotes(text, start)
                    if (at := find(text, b"<", at + 1) - 1) < 0:  # past the rest of the tag, or of a style or a text
                        break
                at = find(text, word, at + 1)

    def check_closed(self, tags: Iterable[bytes]) -> None:
        """That these formatting tags are closed. The parser would open them again inside what follows."""
        text = self.text
        for tag in tags:
            is_short = len(tag) < 3  # and so starts other tags' names too
            opened = count(text, b"<%s>" % tag) + count(text, b"<%s " % tag) if is_short else count(text, b"<" + tag)
            if opened and opened > count(text, b"</%s>" % tag):
                raise Unsure


def _check_quotes(source: bytes, at: int, known: int = 0) -> None:
    """That the `<` here is not in an attribute's value. The one at `known` is not."""
    known = at - _LONGEST_VALUE if at - _LONGEST_VALUE > known else known
    for opener, quote in _QUOTES if at > 0 else ():
        start = rfind(source, opener, known, at)
        if start >= 0 and find(source, quote, start + 2, at) < 0:
            tag = TAG.match(source, rfind(source, b"<", 0, start))
            if tag and tag.end() > start:
                raise Unsure


def check_spelling(source: bytes, end: int) -> None:
    """That no letter is spelt as a character reference, which could be part of any anchor."""
    at = -1
    while (at := find(source, b"&#", at + 1, end)) >= 0:
        if _SPELT_LETTER.match(source, at) and not _IN_AN_ADDRESS.search(source, max(at - 400, 0), at):
            raise Unsure


def check_balance(markup: bytes) -> None:
    """That no end tag in a piece of source closes an element further out."""
    for name in set(_CLOSER.findall(markup)):
        if count(markup, b"<" + name) < count(markup, b"</" + name):
            raise Unsure
