"""Turning labels, class names and keys into field names."""

import re

_WORD = re.compile(r"[^\W_]+")
_CAMEL_JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_MOST_WORDS = 4
_LONGEST_LABEL = 40


def words_of(text: str) -> list[str]:
    """
    >>> words_of("datePublished"), words_of("Model #:")
    (['date', 'published'], ['model'])
    """
    return _WORD.findall(_CAMEL_JOINT.sub(" ", text).lower())


def as_name(label: str) -> str:
    """A label as a field's name; empty if it is a sentence or has no letter."""
    words = words_of(label.replace("(s)", "s"))
    fits = len(words) <= _MOST_WORDS and len(label) <= _LONGEST_LABEL and any(map(str.isalpha, "".join(words)))
    return "_".join(words) if fits else ""


def check_name(name: str) -> None:
    """Names with an underscore first are kept for `_page` and its like."""
    if not name.strip() or name.startswith("_") or not name.isprintable():
        raise ValueError(f"{name!r} cannot name a field. Use printable text that does not start with an underscore")


def singular(name: str) -> str:
    return name[:-3] + "y" if name.endswith("ies") else name.removesuffix("s")
