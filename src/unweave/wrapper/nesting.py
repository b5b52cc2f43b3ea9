"""Whether the parser's limit on nesting may have cost a record some of its values."""

from collections.abc import Mapping
from functools import cache

from unweave.page.dom import XPath
from unweave.page.page import Page
from unweave.page.scanning import DEEPEST
from unweave.wrapper.field import Match

_UNUSUAL = 48  # few pages are as deep, and the test for that is quicker
_NEAR_LIMIT = DEEPEST - _UNUSUAL


def may_have_lost(page: Page, matches: Mapping[str, list[Match]]) -> bool:
    """Past the limit, elements are left empty. So a missing value may be there, and a list that nears it may go on."""
    if not page.is_parsed or not any(map(_is_open_ended, matches.values())):
        return False
    return all(_at_depth(depth)(page.tree) for depth in (_UNUSUAL, DEEPEST))


def _is_open_ended(found: list[Match]) -> bool:
    element = found[-1].mention.element if found else None
    return not found or (element is not None and len(tuple(element.ancestors)) > _NEAR_LIMIT)


@cache
def _at_depth(depth: int) -> XPath:
    return XPath("/*" * depth)
