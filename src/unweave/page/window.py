"""Pieces of a page's source parsed alone, and the proof that nothing further out changes what they hold."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from itertools import islice

from stringzilla import contains

from unweave.page import revealing
from unweave.page.dom import Document, Element, Scope, element_of, parse
from unweave.page.page import Page, base_url_of
from unweave.page.set_aside import is_set_aside, set_aside_words
from unweave.page.source import RAW, VOID, Anchor, Prelude, Unsure, check_balance, end_of, starts_of
from unweave.page.text import BLOCKS
from unweave.values.text import Span

_TABLE_PART = re.compile(rb"<(?:caption|col|colgroup|thead|tbody|tfoot|tr|(t[dh]))[\s>]", re.IGNORECASE)
_INLINE = re.compile(rb"<(?:span|a|b|strong|i|em|label)[\s>]", re.IGNORECASE)
_BLOCK = re.compile(rb"<(?:div|p|ul|table|h\d)[\s>]", re.IGNORECASE)
_ADDRESS_TAGS = (
    Anchor(b"base", b"<base", "tag"),
    Anchor(b"link", b"canonical", "name"),
    Anchor(b"meta", b"og:url", "name"),
)
# Elements whose content is parsed by other rules, and what hides an element. The words are searched for first.
_OTHER_RULES = (*RAW, b"template", b"noscript", b"select", b"rp")
_HEAD_WORDS = (b"<te", b"<no", b"<title")
_COVER_WORDS = (
    *_HEAD_WORDS,
    b"<iframe",
    b"<select",
    b"<xmp",
    b"<pl",
    b"<rp",
    b"hidden",
    b"isplay:none",
    b"isplay: none",
)
_COVER = re.compile(
    rb"""<(?:%s)[ />]|(?<=[ "'/])hidden(?![^"=<>]*+")[ =/>]|(?<=visibility:)h|(?<=visibility: )h|isplay"""
    % b"|".join(_OTHER_RULES)
)
_NO_COVERS = VOID | {b"body", b"html", b"svg", b"path"}  # a hidden body does not count, and a picture holds no page
_SPOILERS = (b"<!--", b"<script", b"<table", b"<te", b"<object", b"<select", b'="<', b"='<", b'>">', b">'>")
_HAS_PARTS = re.compile(rb"<(?!img |link |/|iframe )")


class Window(Page):
    """A page whose tree has only some of its elements. Each span of the source is parsed in a box of its own."""

    __slots__ = ("_prelude", "_spans", "boxes", "starts")

    def __init__(self, page: Page, spans: Sequence[Span], prelude: Prelude) -> None:
        self.markup, self.url, self.charset, self.name = page.markup, page.url, page.charset, page.name
        self._utf8, self._encoding, self._kind, self.deadline = page.utf8, page.encoding, "html", page.deadline
        self._views, self._prelude, self._spans = {}, prelude, spans
        self.starts = [start for start, _ in spans]
        markup = b"".join([self._boxed(start, end) for start, end in spans])
        check_balance(markup)
        if contains(markup, b"<template") or contains(markup, revealing.MASKED):  # the page's own tree reveals more
            raise Unsure
        self._tree, self.boxes = _parse_boxes(markup, len(spans))
        self._root = self._tree.root

    def _boxed(self, start: int, end: int) -> bytes:
        markup = self.utf8[start:end]
        if _INLINE.match(markup) and _BLOCK.search(markup) and self._prelude.may_be_in_paragraph(start):
            raise Unsure  # the block would end the paragraph, and the element with it
        return _boxed(markup)

    @property
    def base_url(self) -> str:
        return self.view(_base_url)

    def check_covers(self, shown: Container[int], in_head: bool = False) -> None:
        """That no element further out has a box parsed by other rules, or hides one whose number is in `shown`."""
        prelude, text, closed = self._prelude, self._prelude.text, []
        for tag in prelude.tags_with(_HEAD_WORDS if in_head else _COVER_WORDS, _COVER):
            start, is_hider = tag.start(), tag[1] not in _OTHER_RULES
            following = bisect_right(self.starts, start)
            if following == len(self.starts) or (following and start < self._spans[following - 1][1]):
                continue  # it is after all the boxes, or in one
            if is_hider and tag[1] in _NO_COVERS:
                continue
            if (end := end_of(text, start)) < 0 or end > self.starts[following]:
                covered = range(following, len(self.starts) if end < 0 else bisect_left(self.starts, end))
                if (not is_hider or any(box in shown for box in covered)) and prelude.is_live(start):
                    raise Unsure
            elif _may_stay_open(tag[1], text[tag.end() : end]) and prelude.is_live(start):
                closed.append(_boxed(text[start:end]))
        if closed:
            _parse_boxes(b"".join(closed), len(closed))

    def check_shown(self, place: Scope) -> None:
        """That the page does not set this place aside, for then another would be read before it."""
        element = element_of(place)
        box = element.closest("x-in") if element else None
        if box is None or is_set_aside(self, place):
            raise Unsure
        start = self.starts[self.boxes.index(box)]
        for tag, end in self.view(Window._perhaps_aside):
            if tag.start() < start and not 0 <= end <= start and self._prelude.is_live(tag.start()):
                alone = _parse(_boxed(self.utf8[tag.start() : tag.end()])).select("x-in *")
                if any(is_set_aside(self, one) for one in alone):
                    raise Unsure

    def _perhaps_aside(self) -> list[tuple[re.Match[bytes], int]]:
        """The start tags that could set their content aside, each with its element's end."""
        tags = (tag for tag in self._prelude.tags_with(set_aside_words(self)) if tag[1] not in _NO_COVERS)
        return [(tag, end_of(self._prelude.text, tag.start())) for tag in tags]


def _may_stay_open(name: bytes, content: bytes) -> bool:
    """Whether what an element holds could spoil what seems to be its end tag. A block's ends all but a few."""
    if name.decode(errors="replace") in BLOCKS:
        return any(contains(content, mark) for mark in _SPOILERS)
    return _HAS_PARTS.search(content) is not None


def _boxed(markup: bytes) -> bytes:
    if part := _TABLE_PART.match(markup):
        markup = b"<table>" + b"<tr>" * bool(part[1]) + markup + b"</table>"
    return b"<x-in>" + markup + b"<x-end></x-end></x-in>"


def _parse(markup: bytes) -> Document:
    return parse(b"<!doctype html><body>" + markup, encoding="utf-8", positions=False)


def _parse_boxes(markup: bytes, number: int) -> tuple[Document, list[Element]]:
    tree = _parse(markup)
    boxes = tree.select("body>x-in:has(>x-end)")
    if len(boxes) != number:  # some element was still open at a box's end
        raise Unsure
    return tree, boxes


def _base_url(window: Page) -> str:
    source = window.utf8
    starts = sorted(start for anchor in _ADDRESS_TAGS for start in islice(starts_of(source, anchor), 3))
    prelude = Prelude(source, max(starts, default=0))
    spans = [(start, end_of(source, start)) for start in starts if prelude.is_live(start)]
    tags = Window(window, spans, prelude)
    tags.check_covers(())
    return base_url_of(tags)
