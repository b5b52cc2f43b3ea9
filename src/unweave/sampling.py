"""Choosing a few of many, the same way every time."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """At most `count` items, evenly spaced, with the first and the last."""
    if len(items) <= count:
        return list(items)
    return [items[round(step * (len(items) - 1) / max(count - 1, 1))] for step in range(count)]


def sampled(items: Iterable[Item], count: int) -> list[Item]:
    """At most `count` items, chosen at random and in flat memory, in the order in which they came."""
    chooser, kept = random.Random(0), list[tuple[int, Item]]()
    for number, item in enumerate(items):
        if number < count:
            kept.append((number, item))
        elif (slot := chooser.randrange(number + 1)) < count:
            kept[slot] = (number, item)
    return [item for _, item in sorted(kept, key=lambda entry: entry[0])]


def mixed_order(count: int) -> list[int]:
    """The numbers below `count`, for a search that may stop early."""
    return random.Random(0).sample(range(count), count)
