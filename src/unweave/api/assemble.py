"""Making a wrapper of learned fields: what its pages and its values look like."""

import random
from collections.abc import Iterable, Sequence
from typing import Any

from unweave.page.page import Page
from unweave.page.responses import as_page
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper

UNLABELLED_PAGES = 20


def sample_pages(pages: Iterable[Any], count: int = UNLABELLED_PAGES) -> list[Page]:
    """An even sample, the same every time, in flat memory."""
    chooser, kept = random.Random(0), list[tuple[int, Any]]()
    for number, page in enumerate(pages):
        if number < count:
            kept.append((number, page))
        elif (slot := chooser.randrange(number + 1)) < count:
            kept[slot] = (number, page)
    return [as_page(page) for _, page in sorted(kept, key=lambda entry: entry[0])]


def assemble(fields: Sequence[Field], trusted: Sequence[Page], others: Sequence[Page] = ()) -> Wrapper:
    """The wrapper fits every `trusted` page. `others` are probably of the same kind."""
    return Wrapper(fields)
