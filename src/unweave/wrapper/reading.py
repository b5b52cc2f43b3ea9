"""What a wrapper makes of one page."""

import msgspec

from unweave.wrapper.field import Match, Record


class Reading(msgspec.Struct, gc=False):
    """A page's record, with what stands behind it."""

    record: Record
    fits: bool
    matches: dict[str, list[Match]]
    unconverted: list[tuple[str, str]]
    """The fields and texts that were found but did not convert, and so are not in the record."""
