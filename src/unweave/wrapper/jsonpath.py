"""The rule that reads embedded JSON."""

from collections.abc import Iterator
from typing import Any

from unweave.page.dom import Element, Scope
from unweave.page.embedded import DEEPEST, LINKED, LinkedData, Path, document, parse_json, scalar_text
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
_SHORT_KEYS = _TEXT_KEYS + _LINK_KEYS
_DEEPEST_GROUP = 2
GROUP_ITEMS = "itemListElement"

Found = tuple[Any, Path]


class Json(Reader, frozen=True, tag_field="kind", tag="json"):
    """A path into a named `document`, into the JSON in an `attribute`, or with neither into the current row.

    A string is a key, and passes through lists. A number is a position in a list, `"*"` is every key, and a pair
    keeps the objects that have that key with that value.
    """

    document: str = ""
    find: Steps = ()
    attribute: str = ""
    path: tuple[Key, ...] = ()
    every: bool = False
    """Read all the documents of that name, and not only the first in which the path leads somewhere."""

    def matches(self, page: Page, scope: Any, field: Field) -> list[Match]:
        found: list[Match] = []
        for node, attribute, linked, values in self._walks(page, scope):
            for data, path in values:
                if linked and type(data) is dict:
                    data = next(
                        (data[key] for key in (_LINK_KEYS if self.absolute else _TEXT_KEYS) if key in data), None
                    )
                if text := scalar_text(data):
                    self.add_matches(found, page, Mention(text, node, attribute, path), field.many)
                    if found and not field.many:
                        return found
            if found and self.document and not self.every:
                break
        return found

    def scopes(self, page: Page, scope: Any) -> list[tuple[Any, Mention]]:
        rows = []
        for node, attribute, _, values in self._walks(page, scope):
            rows += [(data, Mention("", node, attribute, path)) for data, path in values]
            if rows and self.document and not self.every:
                break
        return [(row, row[1]) for row in rows]

    def _walks(self, page: Page, scope: Any) -> Iterator[tuple[Scope | None, str, bool, list[Found]]]:
        """For each document: the element and attribute that hold it, whether it is JSON-LD, and what the path gives."""
        if self.document:
            linked, number = page.view(LinkedData) if self.document.startswith(LINKED) else None, 0
            while (data := document(page, self.document, number)) is not None:
                yield None, "", linked is not None, _walk(data, (self.document, number), self.path, linked, [])
                number += 1
        elif isinstance(scope, tuple):
            data, row = scope
            linked = page.view(LinkedData) if row.path[0].startswith(LINKED) else None
            yield row.node, row.attribute, linked is not None, _walk(data, row.path, self.path, linked, [])
        else:
            for holder in locate(self.find, page, page.root if scope is None else scope):
                if isinstance(holder, Element) and (text := holder.attr(self.attribute)):
                    yield holder, self.attribute, False, _walk(parse_json(text), ("", 0), self.path, None, [])

    def describe(self) -> str:
        keys = "".join(
            f".{key}" if isinstance(key, str) else f"[{key}]" if isinstance(key, int) else f"[{key[0]}={key[1]}]"
            for key in self.path
        )
        if self.document.startswith(LINKED):
            where = f"{'every' if self.every else 'the'} JSON-LD {self.document[len(LINKED) :]}"
        elif self.document:
            where = f"the JSON of `{self.document}`"
        else:
            where = f"the JSON in the {self.attribute} of {describe_steps(self.find)}" if self.attribute else "the row"
        return (f"`{keys.lstrip('.')}` in {where}" if keys else where) + self.describe_reading()


def _walk(data: Any, at: Path, keys: tuple[Key, ...], linked: LinkedData | None, found: list[Found]) -> list[Found]:
    key = keys[0] if keys else None
    if type(key) is int:
        items = data if type(data) is list else [data]
        if -len(items) <= key < len(items):
            _walk(items[key], (*at, key % len(items)) if items is data else at, keys[1:], linked, found)
    elif type(data) is list:
        for index, item in enumerate(data if len(at) < DEEPEST else ()):
            _walk(item, (*at, index), keys, linked, found)
    elif type(data) is dict:
        if linked and len(data) < 3:
            data = linked.follow(data)
        if type(key) is str and key in data:
            _walk(data[key], (*at, key), keys[1:], linked, found)
        elif isinstance(key, tuple) and scalar_text(data.get(key[0])) == key[1]:
            _walk(data, at, keys[1:], linked, found)
        elif key == ANY_KEY:
            for name, value in data.items():
                _walk(value, (*at, name), keys[1:], None, found)
        elif linked and GROUP_ITEMS in data:
            if at.count(GROUP_ITEMS) < _DEEPEST_GROUP:  # references could lead in a circle
                _walk(data[GROUP_ITEMS], (*at, GROUP_ITEMS), keys, linked, found)
        elif key is None:
            found.append((data, at))
    elif key is None or (linked and len(keys) == 1 and key in _SHORT_KEYS):
        found.append((data, at))
    return found
