"""What a wrapper makes of one page."""

import msgspec

from unweave.page.page import Page
from unweave.wrapper.field import Match, Record


class Reading(msgspec.Struct, gc=False):
    """A page's record, with what stands behind it."""

    page: Page
    record: Record
    fits: bool
    matches: dict[str, list[Match]]
    unconverted: list[tuple[str, str]]
    """The dotted names of fields, with the texts that were found but did not convert, and so are not in the record."""
