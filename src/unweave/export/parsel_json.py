"""Embedded JSON, from Parsel's tree. A place here is a value, with the JSON-LD things that it may refer to, or None."""

import json
import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

from parsel import Selector

from unweave.export.parsel_text import lines
from unweave.values.text import tidy


def parsed(source: str) -> Any:
    """The first JSON value in the text, with its numbers as written; else None."""
    source = source.replace("<![CDATA[", "", 1)
    start = re.search(r"[\[{]", source)
    try:
        return json.JSONDecoder(strict=False, parse_float=str).raw_decode(source, start.start() if start else 0)[0]
    except (ValueError, RecursionError):
        return None


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def json_ld(response: Any, kind: str) -> list[tuple[Any, Any]]:
    """The page's JSON-LD things of a type."""
    things, waiting = [], [parsed(body) for body in response.css('script[type*="ld+json"]::text').getall()[::-1]]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += item[::-1]
        elif isinstance(item, dict):
            things.append(item)
            waiting += [item.get("mainEntity"), item.get("@graph")]
    named = {str(thing["@id"]): thing for thing in things[::-1] if "@id" in thing and len(thing) > 2}
    return [(thing, named) for thing in things if kind in as_list(thing.get("@type"))]


def json_in(sources: Iterable[str]) -> list[tuple[Any, Any]]:
    return [(parsed(source), None) for source in sources]


def json_assigned(response: Any, name: str) -> list[tuple[Any, Any]]:
    """The JSON that a script assigns to this name."""
    assignment = re.compile(rf"(?<![\w$.]){re.escape(name)}\s*=\s*(?=[\[{{])")
    bodies = response.css("script::text").getall()
    return json_in(body[found.end() :] for body in bodies for found in assignment.finditer(body))


def scalar(value: Any) -> str:
    if isinstance(value, str) and "<" in value and ">" in value:
        return lines(Selector(text=f"<body>{value}", type="html"))
    if isinstance(value, str):
        return tidy(unescape(value))
    return str(value).lower() if isinstance(value, int) else ""


def walk(places: Iterable[tuple[Any, Any]], *keys: Any) -> Iterator[tuple[Any, Any]]:
    """A string is a key, and passes through lists; "*" is every key; a number is a position; a pair is a filter."""
    key = keys[0] if keys else None
    for data, named in places:
        if isinstance(data, dict) and named and set(data) <= {"@id", "@type"}:
            data = named.get(str(data.get("@id")), data)
        found, rest = [], keys[1:]
        if isinstance(key, int):
            found = as_list(data)[key : key + 1 or None]
        elif isinstance(data, list):
            found, rest = data, keys
        elif not isinstance(data, dict):
            if key is None or (
                named is not None and not rest and key in ("@value", "text", "name", "url", "contentUrl")
            ):
                yield data, named
        elif isinstance(key, tuple) and scalar(data.get(key[0])) == key[1]:
            found = [data]
        elif key == "*" or key in data:
            found = list(data.values()) if key == "*" else [data[key]]
        elif named is not None and "itemListElement" in data:
            found, rest = [data["itemListElement"]], keys
        elif key is None:
            yield data, named
        if found:
            yield from walk([(value, named) for value in found], *rest)


def first_document(documents: Iterable[tuple[Any, Any]], *keys: Any) -> list[tuple[Any, Any]]:
    """What the path gives in the first document in which it leads somewhere."""
    return next(filter(None, (list(walk([document], *keys)) for document in documents)), [])


def json_text(places: Iterable[tuple[Any, Any]], link: bool = False) -> Iterator[str]:
    """JSON-LD may give a thing where a string is meant, and then its name or its address is taken."""
    for data, named in places:
        if isinstance(data, dict) and named is not None:
            data = next(
                (data[key] for key in (("url", "contentUrl") if link else ("@value", "text", "name")) if key in data),
                None,
            )
        yield scalar(data)
