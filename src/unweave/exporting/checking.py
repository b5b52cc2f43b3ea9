"""Running exported code in Parsel beside the wrapper, since the two build different trees from faulty markup."""

from collections.abc import Callable
from itertools import zip_longest
from types import SimpleNamespace
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from unweave import extras
from unweave.exporting.code import FUNCTION, Code, Path, is_exported, literal
from unweave.page.page import Page
from unweave.values.text import shorten
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper

Status = Literal["same", "unchecked", "unconverted", "differs", "left out"]


class FieldCheck(msgspec.Struct, frozen=True):
    """How one field, or one column of rows by its dotted name, fares in Parsel."""

    name: str
    status: Status
    detail: str = ""


class _Tally(msgspec.Struct):
    filled: int = 0
    unconverted: int = 0
    differing: set[int] = set()
    example: str = ""


class ExportComparison:
    def __init__(self, wrapper: Wrapper, code: Code) -> None:
        self._wrapper, self._code = wrapper, code
        self._functions: dict[str | None, Callable[[Any], dict[str, Any]]] = {}
        self._tallies = {path: _Tally() for field in wrapper.fields for path, _ in field.leaves()}
        self.checked = 0
        self.misfits: list[str] = []

    def add(self, page: Page) -> None:
        extras.require("parsel", "export", "Checking the export")
        from cssselect import SelectorError
        from parsel import Selector

        reading = self._wrapper.read(page)
        if not reading.fits:
            self.misfits.append(page.name)
            return
        self.checked += 1
        selector: Any = SimpleNamespace(text=page.source, url=page.url)
        if reading.page.kind == "html":
            selector = Selector(text=page.source, type="html", base_url=page.url)
        record = {}
        for field in self._wrapper.fields:
            texts = _unconverted(field).value(reading.matches.get(field.name, []), [])
            try:
                got = record[field.name] = self._function(field.name)(selector)[field.name]
            except (SelectorError, ValueError, SyntaxError, RecursionError) as error:
                for path, _ in field.leaves():
                    self._note(path, f"Parsel refuses it: {literal(shorten(str(error)))}")
                continue
            for path, leaf in field.leaves():
                columns = (_column(value, path[1:]) for value in (reading.record[field.name], texts, got))
                self._compare(page, path, leaf, *columns)
        if record.keys() == reading.record.keys() and self._function(None)(selector) != record:
            for path in self._tallies:
                self._note(path, f"On {page.name}, the code finds that the page does not fit")

    def _function(self, name: str | None) -> Callable[[Any], dict[str, Any]]:
        """One for each field, so that a selector which Parsel refuses fails no other; for None, the whole."""
        if name not in self._functions:
            namespace: dict[str, Any] = {}
            exec(self._code.source(only=name), namespace)  # our own code, in which the wrapper's text is only literals
            self._functions[name] = namespace[FUNCTION]
        return self._functions[name]

    def _compare(self, page: Page, path: Path, field: Field, value: Any, text: Any, got: Any) -> None:
        tally = self._tallies[path]
        tally.filled += _is_filled(text)
        if got == value:
            return
        if got == text and not (field.convert and is_exported(field.convert)):
            tally.unconverted += 1
        else:
            self._note(path, f"On {page.name}, {_difference(value, got)}")

    def _note(self, path: Path, example: str) -> None:
        tally = self._tallies[path]
        tally.differing.add(self.checked)
        tally.example = tally.example or example

    def results(self) -> list[FieldCheck]:
        leaves = (leaf for field in self._wrapper.fields for leaf in field.leaves())
        return [FieldCheck(".".join(path), *self._verdict(path, leaf)) for path, leaf in leaves]

    def _verdict(self, path: Path, field: Field) -> tuple[Status, str]:
        tally = self._tallies[path]
        for table, reason in self._code.left_out.items():
            if path[: len(table)] == table:
                return "left out", f"It stays empty: {reason}."
        if tally.differing:
            return "differs", f"It differs on {len(tally.differing)} of {self.checked} pages. {tally.example}."
        if field.convert and not is_exported(field.convert) and (tally.unconverted or not tally.filled):
            return "unconverted", f"The code gives the page's text, which the wrapper reads {field.convert.describe()}."
        if not tally.filled:
            return "unchecked", "No page that was checked has a value for it."
        return "same", ""


def _unconverted(field: Field) -> Field:
    return replace(field, convert=None, columns=tuple(map(_unconverted, field.columns)))


def _column(value: Any, path: Path) -> Any:
    return [_column(row[path[0]], path[1:]) for row in value] if path else value


def _is_filled(value: Any) -> bool:
    return any(map(_is_filled, value)) if isinstance(value, list) else value is not None


def _difference(wanted: Any, got: Any) -> str:
    if isinstance(wanted, list):
        if len(wanted) != len(got):
            return f"Parsel gives {len(got)} items and the wrapper {len(wanted)}"
        return _difference(*next(pair for pair in zip(wanted, got) if pair[0] != pair[1]))
    if not (isinstance(wanted, str) and isinstance(got, str)):
        return f"Parsel gives {_shown(got)} and the wrapper {_shown(wanted)}"
    parting = next(number for number, (a, b) in enumerate(zip_longest(wanted, got)) if a != b)
    start = max(0, parting - 30)
    return f"Parsel gives {_shown(got, start)} and the wrapper {_shown(wanted, start)}"


def _shown(value: Any, start: int = 0) -> str:
    return "nothing" if value is None else literal("…" * bool(start) + shorten(str(value)[start:]))
