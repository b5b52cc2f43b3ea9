"""Where a crawl is to go, and how far it has come."""

import msgspec

from unweave.labels import FieldPath
from unweave.wrapper.wrapper import Wrapper


class Route(msgspec.Struct, frozen=True):
    """Where a crawl starts, which links it follows, and how far."""

    starts: tuple[str, ...]
    link_fields: list[tuple[Wrapper, list[FieldPath]]] = []
    next_pages: bool = True
    all_links: bool = False
    max_pages: int | None = None
    max_depth: int | None = None


class Progress(msgspec.Struct):
    """What became of the pages and links that `Tally` does not count as records or failures."""

    resumed: int = 0
    """How many responses the state held at the start."""
    waiting: int = 0
    """Links that are yet to be fetched; at the end, those past the page limit."""
    too_deep: int = 0
    off_site: int = 0
    disallowed: int = 0
    passing_failures: int = 0
    """Failures that another try may mend."""

    @property
    def could_go_on(self) -> bool:
        return bool(self.waiting or self.too_deep or self.passing_failures)
