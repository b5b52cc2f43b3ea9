"""The annotators. Each looks at a column in one way, and proposes names for it or abstains."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from unweave.features.font import font_of
from unweave.page.dom import Element
from unweave.page.embedded import LinkedData, leaves, scalar_text
from unweave.page.page import Page
from unweave.page.tables import grid_of
from unweave.page.text import fold, text_of
from unweave.teachers.alignment.columns import HEADINGS, Column, shared
from unweave.teachers.alignment.forms import KEYWORDS, FormField
from unweave.teachers.alignment.layout import Box
from unweave.teachers.alignment.units import PROSE, Unit
from unweave.teachers.alignment.vocabulary import FIELD_WORDS, FORMER, FUNCTION_WORDS, LAYOUT_WORDS
from unweave.teachers.alignment.words import as_name, words_of
from unweave.values.recognizers import find

Proposal = tuple[str, str]
"""The cue that an annotator went by, and the name."""

_UNITS_READ = 20
_NAMED_KINDS = {"money": "price", "date": "date", "email": "email", "phone": "phone", "url": "url", "isbn": "isbn"}
_PATTERNS = {
    "date": re.compile(r"(?i)(?:\w+ ){1,5}ago|yesterday|today"),
    "year": re.compile(r"\(?(?:1[5-9]|20)\d\d\)?"),
    "duration": re.compile(r"(?i)\d?\d:\d\d(?::\d\d)?|(?:[\d.]+ ?(?:h|hrs?|hours?|m|mins?|minutes?)\b ?){1,2}"),
    "size": re.compile(r"(?i)[\d.,]+ ?(?:[kmgt]i?b|bytes)\b.{0,25}"),
    "rating": re.compile(r"[1-5][.,]\d\d?(?: ?(?:/|out of) ?(?:5|10).*)?|[★☆]+"),
    "discount": re.compile(r"(?i)[-−]\d\d? ?%|\d\d? ?% off"),
    "price_range": re.compile(r"[$€£¥]{1,5}"),
    "rank": re.compile(r"#\d{1,4}|\d{1,4}\."),
    "pages": re.compile(r"(?i)(?:pp?\.|pages) ?\d+(?:[-–]\d+)?"),
    "location": re.compile(r"[A-Z][\w .'-]+, [A-Z]{2}(?: \d{5})?"),
    "address": re.compile(r"(?is)\d+[\w-]* .*\b(?:st|street|ave|avenue|rd|road|blvd|dr|drive|lane|way)\b.*"),
    "url": re.compile(r"(?:https?://|www\.)\S.*|[a-z0-9.-]+\.[a-z]{2,6}(?:/.*| › .*)"),
}
_COUNTED = re.compile(r"\(?[\d.,]+[KkMm]?\+? ((?:[^\W\d_]+ ?){1,2})\)?")
_NUMBERED = re.compile(r"([^\W\d_]{3,})\.? ?#?\d[\w.-]*")


@dataclass
class Evidence:
    """All that annotators may look at, besides the column."""

    pages: Sequence[Page]
    columns: Sequence[Column]
    form: Sequence[FormField]

    @cached_property
    def linked_keys(self) -> dict[str, str]:
        """The key under which JSON-LD has each text; for a `name`, the key of the thing that it names."""
        keys: dict[str, str] = {}
        for thing in (thing for page in self.pages for thing in page.view(LinkedData)):
            for path, value in leaves(thing, ()):
                named = [key for key in path if isinstance(key, str) and key not in ("itemListElement", "item")]
                if named and not named[-1].startswith("@"):
                    keys.setdefault(fold(scalar_text(value)), named[-2 if named[-1] == "name" and named[1:] else -1])
        return keys

    @cached_property
    def title(self) -> Column | None:
        """The column that heads its records: varied, well filled, and a heading or a link."""
        fullest = max(len(column.cells) for column in self.columns)

        def prominence(column: Column) -> float:
            heading = next((2 - 0.1 * level for level, tag in enumerate(HEADINGS) if column.inside(tag)), 0)
            marked = any(name in ("title", "name") for _, name in _class_names(column))
            varied = len(set(column.texts)) / len(column.cells) * len(column.cells) / fullest
            stressed = heading + column.inside("a") + marked + 0.5 * column.inside("b", "strong")
            return varied * (stressed + min(column.length, 25) / 25) * (0.5 if column.length > 1.5 * PROSE else 1)

        plain = [c for c in self.columns if c.kind == "text" and c.value_kind == "text" and not (c.many or c.prefix)]
        best = max((c for c in plain if not _pattern_name(c)), key=lambda c: round(prominence(c), 1), default=None)
        return best if best and prominence(best) >= 0.8 else None


def table_header(column: Column, evidence: Evidence) -> Iterator[Proposal]:
    if column.kind == "text":
        headers = (_header_over(evidence.pages[unit.box.page], unit) for unit in column.units[:_UNITS_READ])
        yield "header", as_name(shared(headers, 0.6))


def _header_over(page: Page, unit: Unit) -> str:
    row = next((box.node for box in unit.path if box.tag == "tr"), None)
    grid = grid_of(page, row) if row is not None else None
    if grid is None or row is None:
        return ""
    line, top = grid.cells.get(row, []), next(iter(grid.cells.values()))
    at = next((line.index(box.node) for box in unit.path if box.node in line), len(line))
    if grid.header or top is line or not all(map(_is_set_as_header, top)):
        return grid.header[at] if at < len(grid.header) else ""
    return text_of(cell) if at < len(top) and (cell := top[at]) is not None else ""


def _is_set_as_header(cell: Element | None) -> bool:
    if cell is None or not (text := text_of(cell)):
        return True
    bold = cell.select_one("b,strong")
    return cell.closest("tr[class*=head i],td[class*=head i]") is not None or (
        bold is not None and text_of(bold) == text
    )


def query(column: Column, evidence: Evidence) -> Iterator[Proposal]:
    """A form field names the column that holds its query most often. Keywords are mostly found in titles."""
    for field in evidence.form:
        terms = set(words_of(field.query)) - FUNCTION_WORDS
        rivals = [c for c in evidence.columns if c.kind == "text" and c.length < PROSE and c.value_kind != "url"]
        if terms and column in rivals and _hits(column, terms) >= 0.5 * len(column.cells):
            best = max(rivals, key=lambda rival: _hits(rival, terms))
            if best is column:
                yield ("keywords", "title") if field.name == KEYWORDS else ("field", field.name)


def _hits(column: Column, terms: set[str]) -> int:
    return sum(any(not terms.isdisjoint(words_of(item.text)) for item in (unit, *unit.more)) for unit in column.units)


def schema_value(column: Column, evidence: Evidence) -> Iterator[Proposal]:
    texts = [fold(text) for text in column.texts if not text.isdigit() or len(text) == 4]
    for field in evidence.form:
        offered = {fold(re.sub(r"\(\d[\d,]*\)$", "", value)) for value in field.values}
        if field.name != KEYWORDS and sum(text in offered for text in texts) >= 0.5 * len(column.cells):
            yield "values", field.name


def frequency(column: Column, evidence: Evidence) -> Iterator[Proposal]:
    """Text that every record has is the label of what follows, or the unit of a number before it."""
    if column.kind == "text":
        words = words_of(column.before)
        is_label = column.before.endswith(":") or words[-1:] in (["by"], ["in"])
        yield "label" if is_label else "text before", _label_name(column.before)
        if column.value_kind == "number":
            yield "text after", _label_name(column.after)


def affix(column: Column, evidence: Evidence) -> Iterator[Proposal]:
    if column.kind == "text":
        yield "prefix", _label_name(column.prefix)
        yield "prefix", shared((_word_in(_NUMBERED, text) for text in column.texts), 0.8)
        suffixes = [_word_in(_COUNTED, text) for text in column.texts]
        if suffix := shared((word.removesuffix("s") for word in suffixes), 0.7):
            plural = max(word for word in suffixes if word.removesuffix("s") == suffix)
            yield "suffix", "" if _pattern_name(column) else plural


def _word_in(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.fullmatch(text)
    return as_name(found[1]) if found else ""


def _label_name(label: str) -> str:
    words = as_name(label).split("_")
    if words[-1] == "by" and words[0] in ("by", "written", "posted", "submitted", "created"):
        return "author"
    if words[-1] == "in":
        return "category"
    while words and words[-1] in FUNCTION_WORDS - {"by"}:
        words.pop()
    return "_".join(words)


def common_knowledge(column: Column, evidence: Evidence) -> Iterator[Proposal]:
    if column.kind != "text":
        return
    if column.value_kind == "money" and _is_former_price(column, evidence):
        yield "pattern", "old_price"
    elif name := _NAMED_KINDS.get(column.value_kind) or _pattern_name(column):
        yield "pattern", name
    elif column is evidence.title:
        yield "title", "title"
    elif column.length > 0.7 * PROSE and not column.is_piece:
        yield "prose", "description"
    else:
        yield "part", shared(map(_kind_within, column.texts[:_UNITS_READ]), 0.6)


def _pattern_name(column: Column) -> str:
    texts = column.texts[:_UNITS_READ]
    names = (next((name for name, p in _PATTERNS.items() if len(t) < 200 and p.fullmatch(t)), "") for t in texts)
    return shared(names, 0.6)


def _kind_within(text: str) -> str:
    for kind in ("date", "money"):
        if 3 * sum(len(found.text) for found in find(text[:PROSE], kind)) >= len(text):
            return _NAMED_KINDS[kind]
    return "date" if text.endswith(" ago") else ""


def _is_former_price(column: Column, evidence: Evidence) -> bool:
    box = column.first.box
    struck = "line-through" in font_of(evidence.pages[box.page], box.node).decoration
    marked = not FORMER.isdisjoint(words_of(" ".join(box.classes)))
    return (struck or marked) and sum(other.value_kind == "money" for other in evidence.columns) > 1


def markup(column: Column, evidence: Evidence) -> Iterator[Proposal]:
    if column.kind != "text":
        return
    units = column.units[:_UNITS_READ]
    for cue, attributes in (("itemprop", ("itemprop", "property")), ("aria-label", ("aria-label", "data-label"))):
        yield cue, _key_name(shared((_stated(column, unit, attributes) for unit in units), 0.7))
    yield "json-ld", _key_name(shared((evidence.linked_keys.get(fold(unit.text), "") for unit in units), 0.5))
    yield from _class_names(column)


def _own_boxes(column: Column, unit: Unit) -> list[Box]:
    """The elements that show little but this value, innermost first."""
    size = sum(item.box.end - item.box.start + 1 for item in (unit, *unit.more))
    around = reversed(unit.path[1:] or unit.path)
    return [box for box in around if box.end - box.start <= size + 1][:3]


def _stated(column: Column, unit: Unit, attributes: tuple[str, ...]) -> str:
    stated = [value for box in _own_boxes(column, unit) for name in attributes if (value := box.node.attr(name))]
    telling = [value for value in stated if value not in ("name", "url")] or [v for v in stated if v == "name"]
    return telling[0].rpartition(":")[2] or telling[0] if telling else ""


def _key_name(key: str) -> str:
    name = as_name(key)
    return FIELD_WORDS.get(name, name) if name not in ("url", "text") else ""


def _class_names(column: Column) -> Iterator[Proposal]:
    """The innermost class that has a well-known field word; failing that, the last word of the value's own class."""
    units = column.units[:_UNITS_READ]
    counts = Counter((level, name) for unit in units for level, name in _hooks(column, unit))
    usual = sorted(key for key, count in counts.items() if 2 * count > len(units))
    words = [(level, _telling_words(name)) for level, name in usual]
    known = [(level, FIELD_WORDS[each[-1]]) for level, each in words if each and each[-1] in FIELD_WORDS]
    if specific := [entry for entry in known if entry[1] != "name"] or known:
        yield "known class" if specific[0][0] == 0 and not column.is_piece else "outer class", specific[0][1]
    elif other := next((each for level, each in words if each and len(each[-1]) > 3 and level < 2), None):
        yield "other class", "_".join(other[-2:])


def _hooks(column: Column, unit: Unit) -> set[tuple[int, str]]:
    hooks = set()
    for level, box in enumerate(_own_boxes(column, unit)):
        tested = box.node.attr("data-testid") or box.node.attr("data-test") or box.node.attr("id") or ""
        hooks |= {(level, name) for name in (*box.classes, tested) if name}
    return hooks


def _telling_words(name: str) -> list[str]:
    words = [word for word in words_of(name) if word.isalpha() and word not in LAYOUT_WORDS | FUNCTION_WORDS]
    while len(words) > 1 and words[-1] in ("count", "number", "num", "name") and words[-2] in FIELD_WORDS:
        words.pop()
    return words


Annotator = Callable[[Column, Evidence], Iterator[Proposal]]
ANNOTATORS: dict[str, Annotator] = {
    "table header": table_header,
    "query": query,
    "schema value": schema_value,
    "frequency": frequency,
    "prefix and suffix": affix,
    "common knowledge": common_knowledge,
    "markup": markup,
}
