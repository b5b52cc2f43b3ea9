"""Telling a page of the learned kind from any other, without a parse."""

from unweave.wrapper.field import Stored


class Template(Stored, frozen=True):
    """Landmarks: pieces of source that pages of one template share."""

    frame: tuple[str, ...] = ()
    """From around the content. They tell the site from other sites."""
    content: tuple[str, ...] = ()
    """From around the values. They tell this kind of page from the site's others, and from its error page."""

    def frames(self, source: bytes) -> bool:
        return _holds(source, self.frame, (len(self.frame) + 3) // 4)

    def surrounds(self, source: bytes) -> bool:
        return _holds(source, self.content, (len(self.content) + 1) // 2)


def _holds(source: bytes, landmarks: tuple[str, ...], needed: int) -> bool:
    for landmark in landmarks:
        if needed <= 0:
            break
        needed -= landmark.encode() in source
    return needed <= 0
