"""The words in names: of classes, JSON keys, labels and fields."""

import re
from functools import lru_cache

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_SYNONYMS = (
    {"title", "name", "headline", "heading"},
    {"author", "byline", "creator", "writer"},
    {"description", "summary", "excerpt", "abstract"},
    {"image", "img", "photo", "picture", "thumbnail"},
    {"step", "instruction", "direction", "method"},
    {"price", "cost", "amount"},
    {"phone", "tel", "telephone"},
)


@lru_cache(maxsize=8192)
def words_of(text: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") for word in WORD.findall(text))


@lru_cache(maxsize=256)
def field_words(name: str) -> frozenset[str]:
    """The words under which a page might know a field of this name."""
    words = frozenset(word for word in words_of(name) if len(word) > 2)
    return words.union(*(group for group in _SYNONYMS if group & words))
