"""Small JSON files that say that a piece of work is finished."""

import json
from typing import Any, TypeVar

import msgspec

from unweave.sinks.places import writing
from unweave.storage import open_binary

Mark = TypeVar("Mark")
MARKS = "_done"
"""Their folder. Readers of data sets pass over names that start with an underscore."""


def read_mark(path: str, kind: type[Mark]) -> Mark | None:
    """None if there is none or it cannot be understood: the work is then done again."""
    try:
        with open_binary(path) as stream:
            return msgspec.convert(json.load(stream), kind)
    except (FileNotFoundError, ValueError):
        return None


def write_mark(path: str, mark: Any) -> None:
    # Python's own JSON, as it also takes the names of files that are not valid text.
    with writing(path) as scratch:
        scratch.write_text(json.dumps(msgspec.to_builtins(mark)) + "\n")
