"""A wrapper: the fields, their rules, and what fitting pages look like."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Any

import msgspec

from unweave import limits
from unweave.errors import InputError
from unweave.files import StrPath, replacing
from unweave.page.kinds import Kind
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.responses import as_page, each_page
from unweave.page.scanning import DEEPEST
from unweave.page.source import Unsure
from unweave.wrapper import file
from unweave.wrapper.barriers import barrier_of
from unweave.wrapper.columnwise import PlainTable, is_plain_table
from unweave.wrapper.field import Field, Match, Record, Rule, describe_rules, first_matches, named_fields
from unweave.wrapper.nesting import may_have_lost
from unweave.wrapper.reading import Reading
from unweave.wrapper.template import Template
from unweave.wrapper.windows import Windows
from unweave.wrapper.wordless import speaks_of_nothing

if TYPE_CHECKING:
    from unweave.wrapper.health import Report


class Notice(msgspec.Struct, frozen=True):
    """Something that learning wants the user to know. A serious one means that some example is not reproduced."""

    field: str
    text: str
    serious: bool = False


class Wrapper:
    def __init__(
        self, fields: Iterable[Field], templates: Iterable[Template] = (), about: dict[str, str] | None = None
    ) -> None:
        self.fields = tuple(fields)
        self.templates = tuple(templates)
        self.about = about or {}
        self.no_evidence = {field.name for field in self.fields if field.broken or speaks_of_nothing(field.rules)}
        # What learning had to say; neither is saved.
        self.notices: list[Notice] = []
        self.rivals: dict[str, list[tuple[Rule, ...]]] = {}

    @property
    def doubts(self) -> dict[str, str]:
        """The fields and columns to check, by dotted name, each with the reason."""
        return {name: field.doubt for name, field in named_fields(self.fields) if field.doubt}

    def extract(self, page: Any, force: bool = False) -> Record:
        """The page's record. If the page does not fit, every field is empty, unless `force`."""
        return self.skim(page, force).record

    def fits(self, page: Any) -> bool:
        """Whether this is a page of the kind that the wrapper was learned on."""
        return self._skim(as_page(page)).fits

    def may_be_of_site(self, page: Page) -> bool:
        """Whether a page has the site's frame and is no error or login page, whatever is in it."""
        return any(template.frames(page) for template in self.templates) and not barrier_of(page.utf8)

    def read(self, page: Any, force: bool = False) -> Reading:
        """The record with its matches, whose mentions are places in the page's own tree."""
        return self._read(as_page(page), force, None)

    def skim(self, page: Any, force: bool = False) -> Reading:
        """The same record as `read` gives, parsing no more of the page than it needs.

        Unless `force`, it refuses a page that is nested too deeply for the record to be trusted.
        """
        reading = self._skim(page := as_page(page), force)
        if not force and may_have_lost(page, reading.matches):
            raise InputError(
                f"{page.name} nests its elements deeper than the limit of {DEEPEST}, so values may be lost. "
                "Close its unclosed tags, or force the extraction to get those that are left."
            )
        return reading

    def _skim(self, page: Page, force: bool = False) -> Reading:
        if self._tables and page.kind == "json":
            with suppress(Unsure):
                return self._read_tables(page)
        return self._read(page, force, None if page.is_parsed or page.kind != "html" else self._windows)

    @cached_property
    def _tables(self) -> list[PlainTable]:
        """For a wrapper of replies that has only plain tables."""
        return (
            list(map(PlainTable, self.fields)) if self.kind == "json" and all(map(is_plain_table, self.fields)) else []
        )

    def _read_tables(self, page: Page) -> Reading:
        record = {table.field.name: table.rows(page.utf8) for table in self._tables}
        return Reading(page, record, True, {name: [Match(Mention(""))] for name in record}, [], self.read)

    @cached_property
    def kind(self) -> Kind:
        """What its pages are. The first release took JSON and XML for HTML, and its wrappers still do."""
        return self.templates[0].kind if self.templates else "html"

    @cached_property
    def _windows(self) -> Windows | None:
        """None if any field needs the whole tree."""
        with suppress(Unsure):
            return Windows(self.fields) if any(template.windows for template in self.templates) else None
        return None

    def _read(self, page: Page, force: bool, windows: Windows | None) -> Reading:
        if page.kind != "html" and self.templates and self.kind == "html":
            page = page.as_html()
        templates = [template for template in self.templates if template.frames(page)]
        fits = bool(templates) or not self.templates
        matches: dict[str, list[Match]] = {}
        if fits or force:
            matches = self._matches(page, windows)
        if templates:
            working = {k: v for k, v in matches.items() if k not in self.no_evidence} if self.no_evidence else matches
            fits = any(template.is_filled(page.utf8, working) for template in templates)
        if not fits and not force:
            matches = {}
        unconverted: list[tuple[str, str]] = []
        record = {field.name: field.value(matches.get(field.name, []), unconverted) for field in self.fields}
        return Reading(page, record, fits, matches, unconverted, self.read if windows and not page.is_parsed else None)

    def _matches(self, page: Page, windows: Windows | None) -> dict[str, list[Match]]:
        page.deadline = monotonic() + limits.PAGE_SECONDS
        try:
            if windows:
                with suppress(Unsure):
                    return windows.matches(page)
            return {field.name: first_matches(field.rules, page, None, field) for field in self.fields}
        finally:
            page.deadline = 0.0

    def check(self, pages: Iterable[Any]) -> "Report":
        """Run the rules on the pages, whether they fit or not, and judge each field by what comes out."""
        from unweave.wrapper.checking import check

        return check(self.fields, lambda page: self.skim(page, force=True), each_page(pages))

    def with_profile_of(self, pages: Iterable[Any]) -> "Wrapper":
        """The same rules, taking what they give on these pages for what healthy values look like."""
        from unweave.wrapper.health import Monitor

        monitor = Monitor(self.fields, thorough=True)
        for page in each_page(pages):
            monitor.add(self._skim(page))
        return Wrapper(monitor.profiled_fields(), self.templates, self.about)

    def describe(self) -> str:
        """Each field's rule, in words."""
        return "\n".join(f"{field.name}: {describe_rules(field.rules)}" for field in self.fields)

    def dumps(self) -> bytes:
        return file.encode(file.WrapperFile(file.FORMAT, self.fields, self.templates, self.about))

    def save(self, path: StrPath) -> None:
        with replacing(path) as scratch:
            scratch.write_bytes(self.dumps())

    def __reduce__(self) -> tuple[Any, ...]:
        return loads, (self.dumps(),)

    def __repr__(self) -> str:
        return f"<Wrapper of {', '.join(field.name for field in self.fields)}>"

    def _repr_html_(self) -> str:
        from html import escape

        rows = (
            f"<tr><th>{escape(field.name)}</th>"
            f'<td style="text-align:left;white-space:pre-wrap">{escape(describe_rules(field.rules))}</td></tr>'
            for field in self.fields
        )
        return f"<table><tr><th>field</th><th>rule</th></tr>{''.join(rows)}</table>"


def loads(data: bytes, name: str = "The data") -> Wrapper:
    content = file.decode(data, name)
    return Wrapper(content.fields, content.templates, content.about)


def load(path: StrPath) -> Wrapper:
    """Read a wrapper file. It holds no code, so a stranger's is safe to load."""
    with open(path, "rb") as stream:
        return loads(stream.read(limits.WRAPPER_BYTES + 1), str(path))
