"""What makes a text a caption by itself."""

import re

from unweave.values.text import has_letters

COLONS = (":", "：")
LONGEST_CAPTION = 40
_OWN_CAPTION = re.compile(r"[^\W\d_][^:：\n|,;]{0,39}(?::(?=\s|$)|：|(?<=[\u2e80-\ud7af]):)")
_SECTION_MARK = re.compile(r"[\n|·•;]")


def is_caption(text: str) -> bool:
    """Whether it is words that end in a colon."""
    return text.rstrip().endswith(COLONS) and not text.endswith("::") and has_letters(text)


def own_caption(text: str) -> str:
    """The caption that a text starts with, as "Price:" in "Price: $5"; else empty."""
    found = _OWN_CAPTION.match(text)
    return found[0] if found else ""


def words_leading_to(before: str) -> str:
    """Of the text before a value, the part that may be about it: what follows the last separator."""
    return _SECTION_MARK.split(before.rstrip())[-1].strip()
