"""Patterns from users and wrappers run on RE2, whose time is linear in the text, so none can hang."""

from functools import lru_cache
from typing import Any


@lru_cache(maxsize=512)
def compile_pattern(pattern: str) -> Any:
    """Raises ValueError for a pattern that RE2 does not take, such as one with a back-reference."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise ValueError(f"the pattern {pattern!r} is not valid RE2: {reason}") from None
