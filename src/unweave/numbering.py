"""Names for when the wanted one is taken."""

from collections.abc import Iterator
from itertools import count


def numbered(name: str, joint: str = "_") -> Iterator[str]:
    """`name`, `name_2`, `name_3` and so on."""
    yield name
    yield from (f"{name}{joint}{number}" for number in count(2))
