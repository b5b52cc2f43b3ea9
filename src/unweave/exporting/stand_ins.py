"""What pasted code takes in place of the names that need the package's files or its dependencies."""

import re
from functools import lru_cache
from html import unescape as unescape
from types import SimpleNamespace
from typing import Any

from unweave.values.months import ENGLISH

Page = Match = SimpleNamespace
find = bytes.find


def rfind(source: bytes, mark: str, start: int, end: int) -> int:
    return source.rfind(mark.encode(), start, end)


class Stored(SimpleNamespace):
    def __init_subclass__(cls, frozen: bool) -> None:
        """Takes the keyword of the class that it stands for."""


@lru_cache(maxsize=512)
def compile_pattern(pattern: str) -> Any:
    """On the wrapper's own engine, where no pattern can hang; or else on Python's, if that can mean the same."""
    try:
        import re2
    except ImportError:
        if re.search(r"\[:|\{,|\\[pPQCz]|\\x\{|\(\?[a-z-]*[imU]", pattern):
            raise ImportError(f"The pattern {pattern!r} needs RE2: pip install google-re2") from None
        # Python's $ would also match before a last newline.
        pieces = re.findall(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|.", pattern, re.DOTALL)
        return re.compile("".join(r"\Z" if piece == "$" else piece for piece in pieces), re.ASCII)
    return re2.compile(pattern)


def month_numbers(word: str) -> list[int]:
    """Only English: a conversion brings the months of its own language."""
    return [ENGLISH[word.lower()]] if word.lower() in ENGLISH else []
