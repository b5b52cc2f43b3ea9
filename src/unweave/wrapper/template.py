"""Telling a page of the learned kind from any other, without a parse."""

from collections.abc import Iterable, Iterator, Mapping

from stringzilla import find, rfind

from unweave.page.kinds import Kind
from unweave.page.page import Page
from unweave.wrapper.barriers import Headlines, headlines_of, is_titled_by
from unweave.wrapper.field import Match, Stored

_BEFORE_HEADING = 20_000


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
    ends_from: int = 0
    """The first release wrote these two. They are not used."""
    heading: tuple[str, ...] = ()
    """Landmarks of the first `h1` and the boxes around it, which a page has however few of its optional parts."""
    kind: Kind = "html"
    windows: bool = False
    """Learning saw windows give what the whole tree does."""

    def frames(self, page: Page) -> bool:
        if page.kind != self.kind:
            return False
        source = page.utf8
        if self.site and find(source, self.site.encode()) >= 0:
            return True
        return _holds(source, self.frame, (len(self.frame) + 3) // 4)

    def is_filled(self, source: bytes, matches: Mapping[str, list[Match]]) -> bool:
        """Whether a page with the site's frame has this template's content, given what the rules found on it."""
        if self.kind != "html":  # with the rules' keys and nothing in them, it is an empty list
            return any(matches.values()) or (bool(self.content) and _holds(source, self.content, len(self.content)))
        told, filled = sum(map(bool, map(matches.get, self.telling))), sum(map(bool, matches.values()))
        mostly_told = told > 1 and 2 * told > len(self.telling)
        if mostly_told and is_titled_by(source, self._names(matches)):
            return True  # the usual case, which is spared the search for the heading
        headlines, marks = headlines_of(source), len(self.content)
        headed = self._headed(source, headlines)
        if headlines.error:
            return self._is_named_as_error(source, headlines, headed, told, filled == len(matches))
        # Without the heading, a value or two may be those of a promotion.
        promoted = headed is False and filled < len(matches)
        if mostly_told and (told > 2 or not promoted):
            return True
        if promoted:
            return filled > 0 and _holds(source, self.content, marks // 2 + 1 if marks else 0)
        if told and (headed or told == len(self.telling) or 2 * filled > len(matches)):
            return (marks > 2 or 2 * filled >= len(matches)) and _holds(source, self.content, marks // 4)
        if marks < 3 and 2 * filled < len(matches):
            return False
        # A page that has every landmark and nothing to read is an empty result list.
        return _holds(source, self.content, (marks + 1) // 2 if filled else marks)

    def _names(self, matches: Mapping[str, list[Match]]) -> Iterator[str]:
        """The values that may name the page's subject, and are not just read from its title."""
        for name, found in matches.items():
            if found and (name in self.telling or ((element := found[0].mention.element) and element.tag == "h1")):
                yield found[0].mention.text

    def _headed(self, source: bytes, headlines: Headlines) -> bool | None:
        """Whether the page's heading stands as this template's does. None if that is not known, or only in part."""
        found = len(marks_before_heading(self.heading, source, headlines))
        return bool(found) if self.heading and found in (0, len(self.heading)) else None

    def _is_named_as_error(
        self, source: bytes, headlines: Headlines, headed: bool | None, told: int, complete: bool
    ) -> bool:
        """Whether words of an error are only the name of the page's subject. The plainer, the more that takes."""
        if self.heading and not headed:
            return False
        if headlines.error == "plain":
            return complete and len(self.content) > 2 and _holds(source, self.content, len(self.content))
        return bool(told or (complete and headed)) and _holds(source, self.content, (len(self.content) + 1) // 2)


def marks_before_heading(marks: Iterable[str], source: bytes, headlines: Headlines) -> list[str]:
    """Those that stand in the tag of the first `h1`, or shortly before it."""
    start, end = max(headlines.heading_end - _BEFORE_HEADING, 0), headlines.heading_end
    return [mark for mark in marks if rfind(source, mark, start, end) >= 0]


def _holds(source: bytes, landmarks: tuple[str, ...], needed: int) -> bool:
    for landmark in landmarks:
        if needed <= 0:
            break
        needed -= find(source, landmark.encode()) >= 0
    return needed <= 0
