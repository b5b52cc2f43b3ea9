"""Repairing a wrapper."""

from collections.abc import Iterable, Mapping
from typing import Any

from unweave.errors import InputError
from unweave.limits import learning_clock
from unweave.page.responses import each_page
from unweave.upkeep.repair import Repair
from unweave.wrapper.barriers import barrier_of
from unweave.wrapper.wrapper import Wrapper


@learning_clock()
def repair(wrapper: Wrapper, pages: Iterable[Any], known: Iterable[Mapping[str, Any]] = ()) -> Wrapper:
    """A new wrapper for the site as these pages show it. `known` are records that were right before it changed.

    Its `notices` say what was done to each field; a serious one names a field that is still broken.
    """
    site = [page for page in each_page(pages) if not barrier_of(page.utf8) or wrapper.fits(page.copy())]
    if not site:
        raise InputError(
            "There is no page to repair on, or only error and login pages. Give pages of the site as it is now."
        )
    return Repair(wrapper, site, list(known)).run()
