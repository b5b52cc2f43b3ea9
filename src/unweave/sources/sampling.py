"""Choosing a few pages of many without reading the rest."""

import random
from collections.abc import Iterable

from unweave.sources.refs import Failure, PageRef

_FAILURES_KEPT = 1000


def sample_refs(refs: Iterable[PageRef], count: int) -> list[PageRef]:
    """An even sample in input order, the same every time, after any failures that the listing itself met."""
    chooser, kept, failures = random.Random(0), list[tuple[int, PageRef]](), list[PageRef]()
    seen = 0
    for ref in refs:
        if isinstance(ref, Failure):
            failures += [ref] if len(failures) < _FAILURES_KEPT else []
            continue
        if seen < count:
            kept.append((seen, ref))
        elif (slot := chooser.randrange(seen + 1)) < count:
            kept[slot] = (seen, ref)
        seen += 1
    return failures + [ref for _, ref in sorted(kept, key=lambda entry: entry[0])]
