"""JSON that a page carries in its scripts.

A document has a name that finds it again on the site's other pages: `ld:Product` for the JSON-LD things of a type,
`#__NEXT_DATA__` for a script with that id, `script` for JSON scripts without one, and `window.state` for the value
that a script assigns to that name.
"""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from unweave.page.page import Page
from unweave.page.scripts import scripts
from unweave.page.text import plain_text, tidy

Path = tuple[str | int, ...]

LINKED = "ld:"
UNNAMED = "script"
_LINKED_TYPE = b"ld+json"
_DEEPEST = 40
_SCRIPT_ID = re.compile(rb"""\sid\s*=\s*["']?([^"'\s>]+)""")
_ASSIGNMENT = re.compile(rb"(?<![\w$.])([A-Za-z_$][\w$.]{2,60}+)\s*+=\s*+(?=\{\s*[\"'\w]|\[\s*\{)")
_ASSIGNMENTS_A_SCRIPT = 8  # a script with more is a program, not data
_decode = msgspec.json.Decoder(float_hook=str).decode  # 18.50 keeps its zero


def parse_json(text: bytes | str) -> Any:
    """The first JSON value in the text, also if it is wrapped in CDATA or written as JavaScript; else None."""
    try:
        return _decode(text)
    except (ValueError, RecursionError):
        import chompjs

    try:
        dirty = text.decode(errors="replace") if isinstance(text, bytes) else text
        options = {"strict": False, "parse_float": str}
        return chompjs.parse_js_object(dirty.replace("<![CDATA[", "", 1), loader_kwargs=options)
    except (ValueError, RecursionError):
        return None


def scalar_text(value: Any) -> str:
    """What a JSON string or number shows as; empty for anything else."""
    if type(value) is str:
        return plain_text(value)
    if type(value) is bool:
        return str(value).lower()
    return tidy(str(value)) if type(value) is int else ""


class LinkedData:
    """The page's JSON-LD things, read only as far as they are asked for."""

    def __init__(self, page: Page) -> None:
        self._blocks = (body for tag, body in scripts(page, _LINKED_TYPE) if _LINKED_TYPE in tag)
        self._things: list[dict[str, Any]] = []

    def __iter__(self) -> Iterator[dict[str, Any]]:
        done = 0
        while True:
            while done < len(self._things):
                yield self._things[done]
                done += 1
            block = next(self._blocks, None)
            if block is None:
                return
            self._things += _things_in(parse_json(block))

    def follow(self, value: dict[str, Any]) -> dict[str, Any]:
        """The thing that a bare `{"@id": ...}` refers to, or the value itself."""
        if len(value) > 2 or "@id" not in value or (len(value) == 2 and "@type" not in value):
            return value
        return next((thing for thing in self if thing.get("@id") == value["@id"] and len(thing) > 2), value)


def _things_in(data: Any) -> list[dict[str, Any]]:
    things, waiting = [], [data]
    while waiting:
        item = waiting.pop()
        if type(item) is list:
            waiting += reversed(item)
        elif type(item) is dict:
            things.append(item)
            waiting += [item.get("mainEntity"), item.get("@graph")]
    return things


def types_of(thing: dict[str, Any]) -> list[str]:
    stated = thing.get("@type")
    return [name for name in (stated if type(stated) is list else [stated]) if type(name) is str]


def documents(page: Page, name: str) -> Iterator[Any]:
    """The page's documents of this name, in page order."""
    if name.startswith(LINKED):
        kind = name[len(LINKED) :]
        return (thing for thing in page.view(LinkedData) if kind in types_of(thing))
    known = page.view(_script_documents)
    if name not in known:
        holding = b"json" if name == UNNAMED else name.lstrip("#").encode()
        bodies = (body for found, body in _named_scripts(page, holding) if found == name)
        known[name] = [data for data in map(parse_json, bodies) if data is not None]
    return iter(known[name])


def document_names(page: Page) -> list[str]:
    linked = [LINKED + kind for thing in page.view(LinkedData) for kind in types_of(thing)[:1]]
    return list(dict.fromkeys([*linked, *(name for name, _ in _named_scripts(page, b""))]))


def _script_documents(page: Page) -> dict[str, list[Any]]:
    return {}


def _named_scripts(page: Page, holding: bytes) -> Iterator[tuple[str, bytes]]:
    for tag, body in scripts(page, holding):
        if _LINKED_TYPE in tag:
            continue
        if b"json" in tag:
            named = _SCRIPT_ID.search(tag)
            yield (f"#{named[1].decode(errors='replace')}" if named else UNNAMED), body
        else:
            for _, assigned in zip(range(_ASSIGNMENTS_A_SCRIPT), _ASSIGNMENT.finditer(body)):
                yield assigned[1].decode(), body[assigned.end() :]


def leaves(data: Any, path: Path, linked: LinkedData | None = None, hops: int = 1) -> Iterator[tuple[Path, Any]]:
    """Every string and number in a document with its path, following references `hops` deep."""
    if len(path) > _DEEPEST:
        return
    if type(data) is dict:
        target = linked.follow(data) if linked and hops else data
        for key, value in target.items():
            yield from leaves(value, (*path, key), linked, hops - (target is not data))
    elif type(data) is list:
        for index, value in enumerate(data):
            yield from leaves(value, (*path, index), linked, hops)
    elif data is not None:
        yield path, data
