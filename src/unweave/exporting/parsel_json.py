"""Data, from Parsel's tree or from a reply.

A place here is a value, the JSON-LD things that it may refer to or None, and the place of the object around it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from parsel import Selector

from unweave.exporting.parsel_text import lines
from unweave.page.microdata import VALUE_ATTRIBUTES
from unweave.page.payloads import apollo, loaded, quoted_after
from unweave.page.replies import OWN_TEXT, markup_of
from unweave.values.text import SOFT_BREAK, has_markup, tidy, without_entities


def parsed(source: str) -> Any:
    """The first JSON value in the text, with its numbers as written; else None."""
    source = source.replace("<![CDATA[", "", 1)
    if source.startswith("JSON.parse("):
        source = next(quoted_after(r"\AJSON\.parse\(", source), "")
    start = re.search(r"[\[{]", source)
    return loaded(source[start.start() if start else 0 :])


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def json_ld(response: Any, kind: str) -> list[tuple[Any, Any, Any]]:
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
    return [(thing, named, None) for thing in things if kind in as_list(thing.get("@type", "Thing"))]


def json_in(sources: Iterable[str]) -> list[tuple[Any, Any, Any]]:
    return [(parsed(source), None, None) for source in sources]


def json_assigned(response: Any, name: str) -> list[tuple[Any, Any, Any]]:
    """The JSON that a script assigns to this name."""
    owner, _, last = map(re.escape, name.rpartition("."))
    assignment = re.compile(rf"(?<![\w$.])(?:{re.escape(name)}|{owner}\[.{last}.\])\s*=\s*(?=[\[{{]|JSON\.parse)")
    bodies = response.css("script::text").getall()
    return json_in(body[found.end() :] for body in bodies for found in assignment.finditer(body))


def payload(response: Any, unpack: Any, *marks: str) -> list[tuple[Any, Any, Any]]:
    """A framework's data, from the scripts that have one of its marks."""
    scripts = (script for script in response.css("script") if any(mark in script.get() for mark in marks))
    return [(data, None, None) for data in unpack([script.root.text or "" for script in scripts])]


def apollo_in(scripts: Iterable[str]) -> list[Any]:
    return apollo(parsed(script) for script in scripts)


def microdata(response: Any, kind: str) -> list[tuple[Any, Any, Any]]:
    items: dict[Any, dict[str, Any]] = {scope.root: {} for scope in response.css("[itemscope]")}
    for place in response.css("[itemscope] [itemprop]"):
        element, owner = place.root, next(one for one in place.root.iterancestors() if one in items)
        value = element.get("content") or element.get(VALUE_ATTRIBUTES.get(element.tag, "content")) or lines(place)
        for name in element.get("itemprop").split():
            items[owner].setdefault(name, []).append(items.get(element, value))
    outermost = (scope for scope in items if scope.get("itemprop") in (None, "mainEntity"))
    return [(items[one], None, None) for one in outermost if one.get("itemtype", "/Thing").strip().endswith(f"/{kind}")]


class Reply:
    """A JSON or XML response, or its text. It has the `data`, and Parsel's methods on a tree that is made of that."""

    def __init__(self, response: Any, read: Any) -> None:
        self.text, self.url = getattr(response, "text", response), getattr(response, "url", None)
        self.data = read(self.text)
        self._tree: Any = None

    def __getattr__(self, name: str) -> Any:
        if self._tree is None:
            body = markup_of(
                self.data, lambda html: "".join(Selector(text=f"<div>{html}").css("body > *").getall())[5:-6]
            )
            self._tree = Selector(text=f"<body>{body}", type="html")
        return getattr(self._tree, name)


def scalar(value: Any) -> str:
    if isinstance(value, str) and has_markup(value):
        return lines(Selector(text=f"<body>{value}", type="html"))
    if isinstance(value, str):
        return tidy(without_entities(value))
    return str(value).lower() if isinstance(value, int) else ""


def walk(places: Iterable[tuple[Any, Any, Any]], *keys: Any) -> Iterator[tuple[Any, Any, Any]]:
    """A string is a key, and passes through lists; "*" is every key; a number is a position and None each item;
    a pair is a filter."""
    key = keys[0] if keys else None
    for data, named, around in places:
        if isinstance(data, str) and data.startswith(("{", "[") if keys else '[{"'):
            data = loaded(data) or data
        if isinstance(data, dict) and named and set(data) <= {"@id", "@type"}:
            data = named.get(str(data.get("@id")), data)
        found, rest = [], keys[1:]
        if keys and key is None:
            found = data if isinstance(data, list) else []
            if not rest:
                yield from ((item, named, around) for item in found)
                continue
        elif isinstance(key, int):
            found = as_list(data)[key : key + 1 or None]
        elif isinstance(data, list):
            found, rest = data, keys
        elif not isinstance(data, dict):
            if key is None or (
                named is not None and not rest and key in ("@value", "text", "name", "url", "contentUrl")
            ):
                yield data, named, around
        elif isinstance(key, tuple) and scalar(data.get(key[0])) == key[1]:
            found = [data]
        elif key == "*" or key in data:
            found = list(data.values()) if key == "*" else [data[key]]
            around = (data, named, around)
        elif named is not None and "itemListElement" in data:
            found, rest = [data["itemListElement"]], keys
        elif key is None:
            yield data, named, around
        if found:
            yield from walk([(value, named, around) for value in found], *rest)


def first_document(documents: Iterable[tuple[Any, Any, Any]], *keys: Any) -> list[tuple[Any, Any, Any]]:
    """What the path gives in the first document in which it leads somewhere."""
    return next(filter(None, (list(walk([document], *keys)) for document in documents)), [])


def json_text(places: Iterable[tuple[Any, Any, Any]], link: bool = False, breaks: str = "") -> Iterator[str]:
    """JSON-LD may give a thing where a string is meant, and then its name or its address is taken."""
    for data, named, _ in places:
        if isinstance(data, dict) and OWN_TEXT in data:
            data = data[OWN_TEXT]
        elif isinstance(data, dict) and named is not None:
            data = next(
                (data[key] for key in (("url", "contentUrl") if link else ("@value", "text", "name")) if key in data),
                None,
            )
        is_plain = breaks and isinstance(data, str) and not has_markup(data)
        ending = SOFT_BREAK + "\n" if breaks == "paragraphs" else "\n"
        yield ending.join(map(scalar, data.strip().splitlines())) if is_plain else scalar(data)
