"""JSON objects as people keep them: one to a line, spread over several lines, or in an array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from unweave.errors import InputError

DEEPEST = 40
_BETWEEN = re.compile(r"(?:[\s,\ufeff]+|(?:#|//)[^\n]*)*+")


def read_objects(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with the line on which it starts."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_object, parse_constant=lambda _: None)
    at, line, counted, in_array = 0, 1, 0, False
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]  # it matches anywhere
        line, counted = line + text.count("\n", counted, at), at
        if text[at] == "[]"[in_array]:
            at, in_array = at + 1, not in_array
            continue
        try:
            value, at = decoder.raw_decode(text, at)
            _check(value, DEEPEST)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {min(error.lineno, text.rstrip().count(chr(10)) + 1)}: this is not valid JSON "
                f'({error.msg}, column {error.colno}). Write an object to a line, such as {{"title": "Dune"}}.'
            ) from None
        except (ValueError, RecursionError) as error:
            problem = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise InputError(f"{name}, line {line}: {problem}. Correct that line.") from None
        if not isinstance(value, dict):
            raise InputError(f'{name}, line {line}: this is not a JSON object. Write one such as {{"title": "Dune"}}.')
        yield line, value
    if in_array:
        raise InputError(f"{name} ends before its closing ]. It may have been cut off.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    made = dict(pairs)
    if len(made) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {key!r} is given twice; several values go in a [list]")
            seen.add(key)
    return made


def _check(value: Any, depth: int) -> None:
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise ValueError("a \\u escape stands for half of a character")
    elif isinstance(value, (dict, list)):
        if not depth:
            raise RecursionError
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            _check(item, depth - 1)
