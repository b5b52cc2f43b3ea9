"""What the readers of archives share: a bound on what one may unpack to, and how damage is told."""

import math
import os
from typing import BinaryIO

from unweave import limits
from unweave.sources.refs import Failure, PageError

FREELY_UNPACKED = 1000 * limits.MEGABYTE
MOST_EXPANSION = 200
"""Beyond the free amount, an archive may unpack to this many times its size."""


class Allowance:
    def __init__(self, stream: BinaryIO, free: int | None = None) -> None:
        self.left = math.inf
        if stream.seekable():
            position, size = stream.tell(), stream.seek(0, os.SEEK_END)
            self.left = (FREELY_UNPACKED if free is None else free) + MOST_EXPANSION * size
            stream.seek(position)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise PageError(
                "too large", f"It unpacks to over {MOST_EXPANSION} times its size. If you trust it, unpack it first."
            )


def damaged(archive: str, place: str, reason: object) -> Failure:
    detail = f"It is cut off or corrupt {place} ({str(reason).rstrip('.')}). Nothing after that was read."
    return Failure(archive, "damaged", detail)
