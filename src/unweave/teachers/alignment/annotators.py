"""The annotators. Each looks at a column in one way, and proposes names for it or abstains."""

import re
from collections.abc import Callable

from unweave.page.captions.wording import is_caption
from unweave.teachers.alignment.cells import header_of
from unweave.teachers.alignment.columns import AlignedColumn, shared
from unweave.teachers.alignment.common_knowledge import common_knowledge, pattern_name
from unweave.teachers.alignment.evidence import AnnotatorInput, Proposals
from unweave.teachers.alignment.forms import KEYWORDS
from unweave.teachers.alignment.markup import markup
from unweave.teachers.alignment.units import PROSE
from unweave.values.text import fold
from unweave.values.words import FUNCTION_WORDS, as_name, words_of

_COUNTED = re.compile(r"\(?[\d.,]+[KkMm]?\+? ((?:[^\W\d_]+ ?){1,2})\)?")
_NUMBERED = re.compile(r"([^\W\d_]{3,})\.? ?#?\d[\w.-]*")


def table_header(column: AlignedColumn, evidence: AnnotatorInput) -> Proposals:
    if column.kind == "text":
        yield "header", as_name(header_of(evidence.pages, column))


def query(column: AlignedColumn, evidence: AnnotatorInput) -> Proposals:
    """A form field names the column that holds its query most often. Keywords are mostly found in titles."""
    for field in evidence.form:
        terms = set(words_of(field.query)) - FUNCTION_WORDS
        rivals = [c for c in evidence.columns if c.kind == "text" and c.length < PROSE and c.value_kind != "url"]
        if terms and column in rivals and _hits(column, terms) >= 0.5 * len(column.cells):
            if column is not max(rivals, key=lambda rival: _hits(rival, terms)):
                continue
            if field.name != KEYWORDS:
                yield "field" if field.controls else "given", field.name
            elif not column.many:
                yield "keywords", "title"


def _hits(column: AlignedColumn, terms: set[str]) -> int:
    return sum(any(not terms.isdisjoint(words_of(item.text)) for item in (unit, *unit.more)) for unit in column.units)


def schema_value(column: AlignedColumn, evidence: AnnotatorInput) -> Proposals:
    texts = [fold(text) for text in column.texts if not text.isdigit() or len(text) == 4]
    for field in evidence.form if column is not evidence.title else ():
        offered = {fold(re.sub(r"\(\d[\d,]*\)$", "", value)) for value in field.values}
        if field.name != KEYWORDS and sum(text in offered for text in texts) >= 0.5 * len(column.cells):
            yield "values", field.name


def frequency(column: AlignedColumn, evidence: AnnotatorInput) -> Proposals:
    """Text that every record has is the caption of what follows, or the unit of a number before it."""
    if column.kind == "text":
        words = words_of(column.before)
        reads_as_caption = is_caption(column.before) or words[-1:] in (["by"], ["in"])
        yield "label" if reads_as_caption else "text before", _caption_name(column.before)
        if column.value_kind == "number":
            yield "text after", _caption_name(column.after)


def affix(column: AlignedColumn, evidence: AnnotatorInput) -> Proposals:
    if column.kind == "text":
        yield "prefix", _caption_name(column.prefix)
        if column.value_kind != "date":
            yield "prefix", shared((_word_in(_NUMBERED, text) for text in column.texts), 0.8)
        suffixes = [_word_in(_COUNTED, text) for text in column.texts]
        if suffix := shared((word.removesuffix("s") for word in suffixes), 0.7):
            plural = max(word for word in suffixes if word.removesuffix("s") == suffix)
            yield "suffix", "" if pattern_name(column) or len(plural) < 2 else plural


def _word_in(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.fullmatch(text)
    return as_name(found[1]) if found else ""


def _caption_name(caption: str) -> str:
    words = as_name(caption).split("_")
    if words[-1] == "by" and words[0] in ("by", "written", "posted", "submitted", "created"):
        return "author"
    if words[-1] in ("more", "all"):  # "Read more:" invites, and names nothing
        return ""
    if words[-1] == "in":
        return "category"
    while words and words[-1] in FUNCTION_WORDS - {"by"}:
        words.pop()
    return "_".join(words)


Annotator = Callable[[AlignedColumn, AnnotatorInput], Proposals]
ANNOTATORS: dict[str, Annotator] = {
    "table header": table_header,
    "query": query,
    "schema value": schema_value,
    "frequency": frequency,
    "prefix and suffix": affix,
    "common knowledge": common_knowledge,
    "markup": markup,
}
