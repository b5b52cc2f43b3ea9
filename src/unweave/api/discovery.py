"""Learning from the bare pages."""

from collections.abc import Iterable
from typing import Any

from unweave.errors import LearningError
from unweave.wrapper.wrapper import Wrapper


def discover(pages: Iterable[Any], *, query: str = "", pick: int | None = None, detail: bool = False) -> Wrapper:
    """A wrapper for the pages' main list, in the field `rows`; or, for detail pages, for their varying fields."""
    raise LearningError("Record finding is not built yet.")
