"""Where a crawl is to go, and how far it has come."""

import re

import msgspec

from unweave.run.crawl.joining import Join
from unweave.run.crawl.links import LinkFields
from unweave.run.crawl.paging import Paging
from unweave.wrapper.wrapper import Wrapper


class Route(msgspec.Struct, frozen=True, kw_only=True):
    """Where a crawl starts, which links it follows, how far and how fast."""

    starts: tuple[str, ...]
    link_fields: dict[Wrapper, LinkFields]
    join: Join | None
    paging: Paging
    next_pages: bool
    all_links: bool
    only: list[re.Pattern[str]]
    skip: list[re.Pattern[str]]
    max_pages: int | None
    max_depth: int | None
    delay: float
    robots: bool
    loads: int
    """How many times at most a rendered list is made to show more rows."""
    is_signed_in: bool

    def leaves_out(self, url: str, is_listed: bool) -> bool:
        is_unwanted = is_listed and bool(self.only) and not any(pattern.search(url) for pattern in self.only)
        return is_unwanted or any(pattern.search(url) for pattern in self.skip)


class Progress(msgspec.Struct):
    """What became of the pages and links that `Tally` does not count as records or failures."""

    resumed: int = 0
    """How many responses the state held at the start."""
    waiting: int = 0
    """Links that are yet to be fetched; at the end, those past the page limit."""
    too_deep: int = 0
    off_site: int = 0
    disallowed: int = 0
    acting: int = 0
    """Links such as "log out" and "delete", which a crawl with a login leaves alone."""
    passed_over: int = 0
    """Pages that did not fit, and are taken to be of another kind."""
    unlinked: int = 0
    """Joined rows that have no link."""
    passing_failures: int = 0
    """Failures that another try may mend."""
    broken_off: int = 0
    """Lists and sitemaps that were not read to their end."""
    has_ended: bool = False

    @property
    def could_go_on(self) -> bool:
        return bool(self.waiting or self.too_deep or self.passing_failures)

    @property
    def reached_all(self) -> bool:
        return not (self.waiting or self.too_deep or self.broken_off)
