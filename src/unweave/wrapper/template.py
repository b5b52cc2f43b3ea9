"""Telling a page of the learned kind from any other, without a parse."""

import re
from collections.abc import Mapping, Sized

from unweave.page.scanning import find_in_tags
from unweave.wrapper.field import Stored

_HEADLINE = re.compile(rb"<(?:title|h1)\b[^<>]{0,300}>\s*([^<]{0,120})<", re.IGNORECASE)
_REFUSAL = re.compile(
    rb"(?:^|[|:-]\s)\W*(?:oops\W*|sorry\W*)?(?:(?:error\W*)?[45]\d\d\W*)?"
    rb"(?:(?:page |product |file )?not found|access denied|forbidden|just a moment|attention required|are you a robot"
    rb"|too many requests|service unavailable|bad gateway"
    rb"|internal server error|error 404|404 error)\W*(?:$|[|:-]\s|\()",
    re.IGNORECASE,
)


class Template(Stored, frozen=True):
    """What the pages of one design share. Landmarks are pieces of their source."""

    site: str = ""
    """The site's own host, which by itself shows that a page is the site's."""
    frame: tuple[str, ...] = ()
    """Landmarks from around the content, which tell the site from other sites. A page needs a quarter of them."""
    content: tuple[str, ...] = ()
    """Landmarks from around the values, which tell this kind of page from the site's others. It needs half."""
    telling: tuple[str, ...] = ()
    """Fields whose rules would hardly match by chance. A page that has most of them needs no content landmarks."""
    ends: tuple[str, ...] = ()
    """Landmarks that come soon after the last value. They only make extraction faster."""
    ends_from: int = 0
    """The byte from which to look for them first."""

    def frames(self, source: bytes) -> bool:
        if self.site and find_in_tags(source, self.site.encode()) >= 0:
            return True
        return _holds(source, self.frame, (len(self.frame) + 3) // 4)

    def is_filled(self, source: bytes, matches: Mapping[str, Sized]) -> bool:
        told = sum(map(bool, map(matches.get, self.telling)))
        if told > 1 and 2 * told > len(self.telling):
            return True
        filled = sum(map(bool, matches.values()))
        if len(self.content) < 3 and 2 * filled < len(matches):
            return False
        # A page that has every landmark and nothing to read is an empty result list.
        needed = (len(self.content) + 1) // 2 if filled else len(self.content)
        if told and (told == len(self.telling) or 2 * filled > len(matches)):
            needed = len(self.content) // 4
        return _holds(source, self.content, needed) and not is_refusal(source)


def is_refusal(source: bytes) -> bool:
    """Whether the page's title or first heading says that it is an error or a block page."""
    headlines = zip(range(2), _HEADLINE.finditer(source))
    return any(_REFUSAL.search(found[1].strip()) for _, found in headlines)


def _holds(source: bytes, landmarks: tuple[str, ...], needed: int) -> bool:
    for landmark in landmarks:
        if needed <= 0:
            break
        needed -= find_in_tags(source, landmark.encode()) >= 0
    return needed <= 0
