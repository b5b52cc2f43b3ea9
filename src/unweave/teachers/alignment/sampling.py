"""Choosing the records to align, of a list that has too many."""

from collections import Counter
from collections.abc import Sequence

from unweave.teachers.alignment.layout import Box
from unweave.teachers.alignment.records import Record

_ROWS_A_COLUMN = 3


def sample(records: Sequence[Record], most: int) -> list[int]:
    """Their numbers: `most` evenly spaced, and up to as many again for a table's columns that those seldom fill."""
    if len(records) <= most:
        return list(range(len(records)))
    step = len(records) / most
    # Not in step with a grid, or with rows that alternate.
    chosen = {min(len(records) - 1, int(number * step) + number % int(step)) for number in range(most)}
    filled = Counter(place for number in chosen for place in _filled_cells(records[number]))
    for number, places in enumerate(map(_filled_cells, records)):
        if len(chosen) < 2 * most and number not in chosen and any(filled[at] < _ROWS_A_COLUMN for at in places):
            chosen.add(number)
            filled.update(places)
    return sorted(chosen)


def _filled_cells(record: Record) -> list[int]:
    row = record.parts[0]
    return [cell.place for cell in row.children] if isinstance(row, Box) and row.tag == "tr" else []
