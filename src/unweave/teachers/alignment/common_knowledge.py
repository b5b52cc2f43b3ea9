"""The annotator that knows what prices, dates, titles and the like look like."""

import re

from unweave.features.font import font_of
from unweave.teachers.alignment.columns import AlignedColumn, shared
from unweave.teachers.alignment.evidence import UNITS_READ, AnnotatorInput, Proposals
from unweave.teachers.alignment.units import PROSE
from unweave.teachers.alignment.vocabulary import FORMER
from unweave.values.recognizers import TEXT, find
from unweave.values.text import has_digits
from unweave.values.words import words_of

_NAMED_KINDS = {"money": "price", "date": "date", "email": "email", "phone": "phone", "url": "url", "isbn": "isbn"}
_LONGEST_MATCHED = 200
_PATTERNS = {
    "date": r"(?i)(?:\w+ ){1,5}ago|yesterday",
    "year": r"\(?(?:1[5-9]|20)\d\d\)?",
    "duration": r"(?i)\d?\d:\d\d(?::\d\d)?|(?:[\d.]+ ?(?:h|hrs?|hours?|m|mins?|minutes?)\b ?){1,2}",
    "size": r"(?i)[\d.,]+ ?(?:[kmgt]i?b|bytes)\b.{0,25}",
    "rating": r"(?i)[1-5][.,]\d\d?(?: ?(?:/|out of) ?(?:5|10).*| .{0,5}(?:rating|stars).*)?|[★☆]+",
    "discount": r"(?i)[-−]\d\d? ?%|\d\d? ?% off",
    "price_range": r"[$€£¥]{1,5}",
    "rank": r"#\d{1,4}|\d{1,4}\.",
    "pages": r"(?i)(?:pp?\.|pages) ?\d+(?:[-–]\d+)?",
    "volume": r"(?i)(?:.{0,20}, )?vol(?:\.|ume) ?\d.*",
    "location": r"[A-Z][\w .'-]+, [A-Z]{2}(?: \d{5})?",
    "address": r"(?is)\d[\w-]* .*\b(?:st|street|ave|avenue|rd|road|blvd|dr|drive|lane|way)\b.*",
    "url": r"(?:https?://|www\.)\S.*|[a-z0-9.-]+\.[a-z]{2,6}(?:/.*| › .*)",
    "availability": r"(?i).{0,20}\b(?:in stock|out of stock|sold out|(?:un)?available)\b\D{0,20}",
    "shipping": r"(?i).{0,20}\b(?:shipping|delivery|ships)\b.{0,30}",
    "level": r"(?i)(?:beginner|intermediate|advanced|expert|all)(?: levels?)?",
    "format": r"(?i)(?:mass market )?paperback|hard(?:cover|back)|e-?book|audiobook|pdf|docx?|pptx?|xlsx?|dvd|vinyl",
    "type": r"(?i)(?:[a-z]+ ){0,2}(?:article|video|news|feature|blog|post|book|review|gallery|podcast|report)s?",
}
_PERSON = re.compile(
    r"(?:(?:Mrs?|Ms|Dr)\.? )?[A-Z][a-zà-ÿ]+(?: [A-Z]\.){0,2} [A-Z][A-Za-zà-ÿ'-]+(?:,? (?:[A-Z]h?\.){2,3})*"
)
_SENTENCE = re.compile(r"(?s)(?=.* [a-z]+ )(?:\S+\s){4}.+")
_COMPILED = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}


def common_knowledge(column: AlignedColumn, evidence: AnnotatorInput) -> Proposals:
    if column.kind != "text":
        return
    if column.value_kind == "money" and _is_former_price(column, evidence):
        yield "pattern", "old_price"
    elif name := _NAMED_KINDS.get(column.value_kind) or pattern_name(column):
        yield "pattern", name
    elif evidence.is_title(column):
        yield "title", "title"
    elif column.length > 0.7 * PROSE and not column.is_piece:
        yield "prose", "description"
    elif name := shared(map(_kind_within, column.texts[:UNITS_READ]), 0.6):
        yield "part", name
    elif _mostly(column, _PERSON):
        yield "person", "author"
    elif _mostly(column, _SENTENCE) and len(set(column.texts)) > 0.8 * len(column.cells):
        yield "sentences", "description"
    elif column.value_kind == TEXT and column.length < 30 and 2 * len(set(column.texts)) <= len(column.cells):
        seldom = 2 * len(column.cells) < max(len(other.cells) for other in evidence.columns)
        several = 2 * sum(bool(unit.more) for unit in column.units) > len(column.cells)
        if not has_digits(column.first.text):
            yield "few values", "tags" if several else "label" if seldom else "category"


def _mostly(column: AlignedColumn, pattern: re.Pattern[str]) -> bool:
    texts = list(dict.fromkeys(column.texts))[:UNITS_READ]
    return len(texts) > 4 and sum(bool(pattern.fullmatch(text[:_LONGEST_MATCHED])) for text in texts) >= 0.7 * len(
        texts
    )


def pattern_name(column: AlignedColumn) -> str:
    def name(text: str) -> str:
        return next((name for name, pattern in _COMPILED.items() if pattern.fullmatch(text)), "")

    return shared((name(text) if len(text) < _LONGEST_MATCHED else "" for text in column.texts[:UNITS_READ]), 0.6)


def _kind_within(text: str) -> str:
    for kind in ("date", "money"):
        if 3 * sum(len(found.text) for found in find(text[:PROSE], kind)) >= len(text):
            return _NAMED_KINDS[kind]
    return "date" if text.endswith(" ago") else ""


def _is_former_price(column: AlignedColumn, evidence: AnnotatorInput) -> bool:
    box = column.first.box
    struck = "line-through" in box.classes or "line-through" in font_of(evidence.pages[box.page], box.node).decoration
    marked = not FORMER.isdisjoint(words_of(" ".join(box.classes)))
    return (struck or marked) and sum(other.value_kind == "money" for other in evidence.columns) > 1
