"""The rule that reads embedded JSON."""

from collections.abc import Iterator
from typing import Any

from unweave.page.dom import Element
from unweave.page.embedded import LINKED, LinkedData, documents, parse_json, scalar_text
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.wrapper.field import Field, Match
from unweave.wrapper.select import Reader
from unweave.wrapper.steps import Steps, describe_steps, locate

Key = str | int | tuple[str, str]
ANY_KEY = "*"
# JSON-LD may give a thing as a bare string, or a string as a thing, and sites do both from page to page.
_TEXT_KEYS = ("@value", "text", "name")
_LINK_KEYS = ("url", "contentUrl")
GROUP_ITEMS = "itemListElement"

Found = tuple[Any, Mention]


class Json(Reader, frozen=True, tag_field="kind", tag="json"):
    """A path into a named `document`, into the JSON in an `attribute`, or with neither into the current row.

    A string is a key, and passes through lists. A number is a position in a list, `"*"` is every key, and a pair
    keeps the objects that have that key with that value.
    """

    document: str = ""
    find: Steps = ()
    attribute: str = ""
    path: tuple[Key, ...] = ()

    def matches(self, page: Page, scope: Any, field: Field) -> list[Match]:
        found: list[Match] = []
        for data, place in self.walk(page, scope):
            if type(data) is dict and str(place.path[0]).startswith(LINKED):
                data = next((data[key] for key in (_LINK_KEYS if self.absolute else _TEXT_KEYS) if key in data), None)
            if text := scalar_text(data):
                self.add_matches(found, page, Mention(text, place.node, place.attribute, place.path), field.many)
                if found and not field.many:
                    break
        return found

    def scopes(self, page: Page, scope: Any) -> list[tuple[Any, Mention]]:
        return [(found, found[1]) for found in self.walk(page, scope)]

    def walk(self, page: Page, scope: Any) -> Iterator[Found]:
        for data, start in self._starts(page, scope):
            linked = page.view(LinkedData) if str(start.path[0]).startswith(LINKED) else None
            for value, path in _walk(data, start.path, self.path, linked):
                yield value, Mention("", start.node, start.attribute, path)

    def _starts(self, page: Page, scope: Any) -> Iterator[Found]:
        if self.document:
            for number, data in enumerate(documents(page, self.document)):
                yield data, Mention("", path=(self.document, number))
        elif isinstance(scope, tuple):
            yield scope
        else:
            for holder in locate(self.find, page, page.root if scope is None else scope):
                if isinstance(holder, Element) and (text := holder.attr(self.attribute)):
                    yield parse_json(text), Mention("", holder, self.attribute, ("", 0))

    def describe(self) -> str:
        keys = "".join(
            f".{key}" if isinstance(key, str) else f"[{key}]" if isinstance(key, int) else f"[{key[0]}={key[1]}]"
            for key in self.path
        )
        if self.document.startswith(LINKED):
            where = f"the JSON-LD {self.document[len(LINKED) :]}"
        elif self.document:
            where = f"the JSON of `{self.document}`"
        else:
            where = f"the JSON in the {self.attribute} of {describe_steps(self.find)}" if self.attribute else "the row"
        return (f"`{keys.lstrip('.')}` in {where}" if keys else where) + self.describe_reading()


def _walk(
    data: Any, at: tuple[Any, ...], keys: tuple[Key, ...], linked: LinkedData | None
) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    key = keys[0] if keys else None
    if type(key) is int:
        items = data if type(data) is list else [data]
        if -len(items) <= key < len(items):
            here = (*at, key % len(items)) if items is data else at
            yield from _walk(items[key], here, keys[1:], linked)
    elif type(data) is list:
        for index, item in enumerate(data):
            yield from _walk(item, (*at, index), keys, linked)
    elif type(data) is dict:
        if linked:
            data = linked.follow(data)
        if isinstance(key, tuple) and scalar_text(data.get(key[0])) == key[1]:
            yield from _walk(data, at, keys[1:], linked)
        elif key == ANY_KEY:
            for name, value in data.items():
                yield from _walk(value, (*at, name), keys[1:], linked)
        elif key in data:
            yield from _walk(data[key], (*at, key), keys[1:], linked)
        elif linked and GROUP_ITEMS in data:
            yield from _walk(data[GROUP_ITEMS], (*at, GROUP_ITEMS), keys, linked)
        elif key is None:
            yield data, at
    elif key is None or (linked and len(keys) == 1 and key in _TEXT_KEYS + _LINK_KEYS):
        yield data, at
