"""Choosing whether extraction may read from windows: only if they give what the whole tree does."""

from collections.abc import Sequence
from contextlib import suppress

from unweave.page.page import Page
from unweave.page.source import Unsure
from unweave.wrapper.field import Field, first_matches
from unweave.wrapper.windows import Windows

_PAGES = 4


def windows_suit(fields: Sequence[Field], pages: Sequence[Page]) -> bool:
    """Whether they serve half of these pages or more, and differ from the whole tree on none."""
    served = 0
    for page in pages[:_PAGES]:
        with suppress(Unsure):
            found = Windows(fields).matches(page)
            if any(
                one.value(found[one.name], []) != one.value(first_matches(one.rules, page, None, one), [])
                for one in fields
            ):
                return False
            served += 1
    return 2 * served >= len(pages[:_PAGES]) > 0
