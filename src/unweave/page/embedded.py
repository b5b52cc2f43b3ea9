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
from unweave.page.scripts import Script, scripts, scripts_marked
from unweave.page.text import plain_text
from unweave.values.text import tidy

Path = tuple[str | int, ...]

LINKED = "ld:"
UNNAMED = "script"
GENERAL_THINGS = frozenset(
    LINKED + kind
    for kind in ("WebSite", "WebPage", "Organization", "BreadcrumbList", "Person", "ImageObject", "Article")
)
"""JSON-LD that a site puts on any page, whatever its subject."""
_LINKED_TYPE = b"ld+json"
DEEPEST = 40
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
        return plain_text(value) if "<" in value or "&" in value else tidy(value)
    if type(value) is bool:
        return str(value).lower()
    return tidy(str(value)) if type(value) is int else ""


class LinkedData:
    """The page's JSON-LD things, read only as far as they are asked for."""

    __slots__ = ("_blocks", "_by_id", "_by_type")

    def __init__(self, page: Page) -> None:
        self._blocks = scripts_marked(page.utf8, b"application/" + _LINKED_TYPE)
        self._by_type: dict[str, list[dict[str, Any]]] = {}
        self._by_id: dict[str, dict[str, Any]] = {}

    def _read_block(self) -> bool:
        """Take in the next script's things; False if there is none."""
        script = next(self._blocks, None)
        waiting = [parse_json(script[1])] if script else []
        for item in waiting:
            if type(item) is list:
                waiting += item
            elif type(item) is dict:
                stated = item.get("@type")
                for kind in stated if type(stated) is list else (stated,):
                    if type(kind) is str:
                        self._by_type.setdefault(kind, []).append(item)
                if len(item) > 2 and type(name := item.get("@id")) is str:
                    self._by_id.setdefault(name, item)
                if "@graph" in item or "mainEntity" in item:
                    waiting += item.get("@graph"), item.get("mainEntity")
        return script is not None

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (thing for kind in self.types() for thing in self._by_type[kind])

    def types(self) -> list[str]:
        while self._read_block():
            pass
        return list(self._by_type)

    def thing(self, kind: str, number: int) -> dict[str, Any] | None:
        while len(things := self._by_type.get(kind, ())) <= number:
            if not self._read_block():
                return None
        return things[number]

    def follow(self, value: dict[str, Any]) -> dict[str, Any]:
        """The thing that a bare `{"@id": ...}` refers to, or the value itself."""
        if len(value) > 2 or type(name := value.get("@id")) is not str or (len(value) == 2 and "@type" not in value):
            return value
        while name not in self._by_id and self._read_block():
            pass
        return self._by_id.get(name, value)


def document(page: Page, name: str, number: int) -> Any:
    """One of the page's documents of this name, counted from 0; None if it has no more."""
    if name.startswith(LINKED):
        return page.view(LinkedData).thing(name[len(LINKED) :], number)
    known: dict[str, list[Any]] = page.memo(document)
    if name not in known:
        holding = b"json" if name == UNNAMED else name.lstrip("#").encode()
        search = scripts_marked if name == UNNAMED or name.startswith("#") else scripts
        bodies = (body for found, body in _named_scripts(search(page.utf8, holding)) if found == name)
        known[name] = [data for data in map(parse_json, bodies) if data is not None]
    return known[name][number] if number < len(known[name]) else None


def documents(page: Page) -> Iterator[tuple[str, int, Any]]:
    """All of the page's documents, with their names and numbers."""
    scripted = dict.fromkeys(name for name, _ in _named_scripts(scripts(page.utf8)))
    for name in (*(LINKED + kind for kind in page.view(LinkedData).types()), *scripted):
        number = 0
        while (data := document(page, name, number)) is not None:
            yield name, number, data
            number += 1


def _named_scripts(found: Iterator[Script]) -> Iterator[tuple[str, bytes]]:
    for tag, body in found:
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
    if len(path) > DEEPEST:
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
