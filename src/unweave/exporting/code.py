"""Rules as Python expressions. Whatever comes from a wrapper enters the code through `literal`, and in no other way."""

import re
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from typing import Any

import msgspec

from unweave.exporting.bundle import PastedCode
from unweave.page.attributes import IMAGE_SOURCES, SOURCE_SET
from unweave.page.embedded import APOLLO, LINKED, MICRODATA, PAYLOADS, UNNAMED, WHOLE_PAGE
from unweave.page.markup import FORMS, MARKDOWN, OUTER_HTML
from unweave.page.payloads import APOLLO_ROOT
from unweave.values.conversion import MARKUP, MOMENTS, NUMERIC, Conversion
from unweave.values.converters import to_measure, to_moment, to_number
from unweave.values.text import SOFT_BREAKS
from unweave.wrapper import steps
from unweave.wrapper.commented import Commented
from unweave.wrapper.field import Field, Rule
from unweave.wrapper.joined import Joined
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.rows import Rows
from unweave.wrapper.select import Reader, Select, Union
from unweave.wrapper.template import Template
from unweave.wrapper.wordless import Count, Flag
from unweave.wrapper.wrapper import Wrapper

FUNCTION = "extract_record"
Path = tuple[str, ...]

_STEP_FUNCTIONS = {
    steps.Find: "find_in",
    steps.Child: "child",
    steps.Parent: "parent",
    steps.Next: "next_to",
    steps.Following: "following",
    steps.Runs: "runs",
    steps.Column: "column",
    steps.Columns: "columns",
    steps.Header: "header",
    steps.Only: "only",
    steps.Marked: "marked",
    steps.Above: "above",
    steps.XPath: "by_xpath",
}
_IMPLIED_TBODY = re.compile(r"(?<= )tbody(?::nth-of-type\(1\)|:(?:first|last)-of-type)? > ")
_LAST_TAG = re.compile(r"(?:^|[ >+~])([a-z][\w-]*+)[^ >+~]*+$")
_INDENT = "    "
_LANDMARKS = ("site", "frame", "content", "heading")


class Inexpressible(Exception):
    """A rule has no counterpart in CSS, XPath or a path into JSON."""


class _Scope(msgspec.Struct, frozen=True):
    """The variable that a locator starts from: the page, or a row."""

    name: str = "response"
    kind: str = "page"
    """Else `element`, `json`, or `any` for a row that may be a run of siblings."""
    tag: str = ""


def literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    written = repr(value)
    return f'"{written[1:-1]}"' if isinstance(value, str) and '"' not in value else written


def is_exported(conversion: Conversion) -> bool:
    """Reading an identifier would take every recognizer along."""
    return conversion.type in (*NUMERIC, *MOMENTS, *MARKUP, "boolean")


class Code:
    """The code for a wrapper's fields. `left_out` says why a field is not in it."""

    def __init__(self, wrapper: Wrapper) -> None:
        kind = wrapper.kind
        self.left_out: dict[Path, str] = {}
        self._called: set[str] = set()
        self._start = (
            [] if kind == "html" else [f"response = {self._call('Reply', 'response', self._name(f'{kind}_data'))}"]
        )
        self._entries = {field.name: self._entry(field, field.rules, _Scope(), ()) for field in wrapper.fields}
        self._conversions = {
            field.name: f"record[{literal(field.name)}] = {code}"
            for field in wrapper.fields
            if (code := self._converted(field, found := f"record[{literal(field.name)}]")) != found
        }
        self._fit_test = self._fitting(wrapper) if wrapper.templates else ""

    def source(self, only: str | None = None, remarks: Mapping[str, str] | None = None) -> str:
        """A module whose function gives the record, or `only` one field, fit or not. A remark goes above its field."""
        entries = [
            (f"# {remarks[name]}\n" if remarks and name in remarks else "") + entry
            for name, entry in self._entries.items()
            if only in (None, name)
        ]
        docstring = '"""The record of a Scrapy response or a Parsel selector."""'
        statements = [docstring, *self._start, f"record = {_block(entries)}"]
        if self._fit_test and only is None:  # before converting, since a text that does not convert was still found
            statements += ["if not fits(response, record):", _indented(f"return {self._call('emptied', 'record')}")]
        statements += [line for name, line in self._conversions.items() if only in (None, name)]
        function = _function(f"{FUNCTION}(response)", *statements, "return record")
        bundle = PastedCode(self._called)
        return "\n\n\n".join(filter(None, [bundle.imports(), function, self._fit_test, *bundle.definitions()])) + "\n"

    def _fitting(self, wrapper: Wrapper) -> str:
        """The fields that the code leaves out count neither for a page nor against it."""
        unread = {path[0] for path in self.left_out if len(path) == 1}
        witnesses = tuple(name for name in self._entries if name not in unread | wrapper.no_evidence)
        templates = (f"{self._template(template, unread)}," for template in wrapper.templates)
        arguments = ["response,", f"{{name: record[name] for name in {literal(witnesses)}}},", *templates]
        return _function(
            "fits(response, record)",
            '"""Whether this is a page of the kind that the wrapper was learned on."""',
            _block(arguments, f"return {self._name('is_of_template')}(", ")"),
        )

    def _template(self, template: Template, unread: set[str]) -> str:
        settings = _keywords(
            kind=template.kind,
            telling=tuple(name for name in template.telling if name not in unread),
            **{name: getattr(template, name) for name in _LANDMARKS},
        )
        return _block([f"{setting}," for setting in settings], f"{self._name('Template')}(", ")")

    def _entry(self, field: Field, rules: Sequence[Rule], scope: _Scope, table: Path) -> str:
        path, empty = (*table, field.name), "[]" if field.many or field.columns else "None"
        try:
            if field.withheld:
                raise Inexpressible("its rule gave wrong values, and it needs a repair")
            value = f"\n{_INDENT}or ".join(self._rule(rule, field, scope, path) for rule in rules)
        except Inexpressible as error:
            self.left_out[path], value = str(error), ""
        return f"{literal(field.name)}: {value or empty},"

    def _converted(self, field: Field, value: str) -> str:
        cells = {column.name: self._converted(column, "cell") for column in field.columns}
        if columns := [f"{literal(name)}: lambda cell: {code}," for name, code in cells.items() if code != "cell"]:
            value = self._call("converted_rows", value, _block(columns))
        if required := [literal(column.name) for column in field.columns if column.required]:
            value = self._call("having", value, *required)
        how = field.convert
        if how is None or not is_exported(how) or how.type in MARKUP:
            return value
        if how.type == "boolean":
            return self._call("converted", value, self._name("to_boolean"))
        function: Callable[..., Any] = to_moment if how.type in MOMENTS else to_measure if how.unit else to_number
        settings = [
            f"{name}={literal(getattr(how, name))}"
            for name, parameter in list(signature(function).parameters.items())[1:]
            if parameter.default is parameter.empty or getattr(how, name) not in (parameter.default, {})
        ]
        return self._call("converted", value, self._name(function.__name__), *settings)

    def _rule(self, rule: Rule, field: Field, scope: _Scope, path: Path) -> str:
        if isinstance(rule, Rows):
            return self._rows(rule, field, scope, path)
        if isinstance(rule, Commented):
            inner = " or ".join(self._rule(one, field, scope, path) for one in rule.rules)
            return f"(lambda response: {inner})({self._call('comments_opened', 'response')})"
        if field.columns and isinstance(rule, (Reader, Union)):
            raise Inexpressible("its rule gives values where rows are meant")
        if isinstance(rule, (Flag, Count, Joined)):
            values = self._derived(rule, field, scope, path)
        elif isinstance(rule, Union):
            kinds = (self._kind(member, field, scope) for member in rule.rules)
            values = self._call("merged", *kinds, most=None if field.many else 1)
        elif type(rule) is Select:
            values = self._read(rule, self._in_turn(rule, field, scope))
        elif type(rule) is Json:
            values = self._finish(
                rule, self._call("json_text", self._json(rule, scope), link=rule.absolute, breaks=rule.breaks)
            )
        else:
            raise Inexpressible(f"its rule is of the kind {type(rule).__name__.lower()}, which is no CSS or XPath")
        form = "lines" if getattr(rule, "attribute", "") in FORMS else getattr(rule, "breaks", "")
        return self._call("every" if field.many else "first", values, breaks=form)

    def _derived(self, rule: Flag | Count | Joined, field: Field, scope: _Scope, path: Path) -> str:
        def texts(rules: Sequence[Rule], many: bool) -> str:
            found = " or ".join(self._rule(one, Field(field.name, many), scope, path) for one in rules)
            return found if many else self._call("every", f'[{found} or ""]')

        if isinstance(rule, Joined):
            return self._call("with_ending", texts(rule.rules, field.many), texts(rule.rest, False))
        if isinstance(rule, Count):
            return self._call(
                "icon_count", self._locator(rule.box.find, scope), css=rule.css, mark=rule.mark, half=rule.half
            )
        found = texts([rule.of], rule.other is not None)
        if not rule.words and isinstance(rule.of, Select):
            found = f'["" for _ in {self._call("visible", self._locator(rule.of.find, scope))}]'
        return self._call("flag", found, *map(literal, (rule.words, rule.other, rule.missing)))

    def _kind(self, rule: Rule, field: Field, scope: _Scope) -> str:
        if type(rule) is not Select:
            raise Inexpressible("its rule merges values from the tree with others")
        return f"({self._in_turn(rule, field, scope)}, lambda places: {self._read(rule, 'places')})"

    def _in_turn(self, rule: Select, field: Field, scope: _Scope) -> str:
        places = self._locator(rule.find, scope)
        return places if field.many or rule.hidden or not rule.find else self._call("shown_first", places)

    def _rows(self, rule: Rows, field: Field, scope: _Scope, path: Path) -> str:
        name = "row" if len(path) == 1 else f"row{len(path)}"
        if isinstance(rule.each, Json):
            places, row = self._json(rule.each, scope), _Scope(name, "json")
        else:
            places, row = self._locator(rule.each.find, scope), _row_scope(name, rule.each.find)
        cells = [self._entry(column, rule.cells.get(column.name, ()), row, path) for column in field.columns]
        needs = tuple(column.name for column in field.columns if column.name in rule.needed)
        needs = needs if len(needs) < len(field.columns) else ()
        arguments = [places, f"lambda {name}: {_block(cells)}"]
        arguments += _keywords(needs=needs, trim=rule.trim, hidden=isinstance(rule.each, Json) or rule.each.hidden)
        self._called.add("rows")
        return _block([f"{argument}," for argument in arguments], "rows(", ")")

    def _locator(self, find: steps.Steps, scope: _Scope) -> str:
        if scope.kind == "json":
            raise Inexpressible("its rule looks for elements inside JSON")
        places = 'response.xpath("/*")' if scope.kind == "page" else f"[{scope.name}]"
        if find and type(start := find[0]) is steps.Find and _is_plain(start.css, scope):
            places, find = f"{scope.name}.css({literal(_for_parsel(start.css))})", find[1:]
            if start.caption:
                places = self._call("reading", places, literal(start.caption), exact=start.exact)
            if start.index is not None:
                places += f"[{literal(start.index)}:{literal(start.index + 1) if start.index != -1 else ''}]"
        for step in find:
            places = self._step(step, places)
        return places

    def _step(self, step: steps.Step, places: str) -> str:
        if type(step) not in _STEP_FUNCTIONS:
            raise Inexpressible(f"its rule has a step, {type(step).__name__.lower()}, which is no CSS or XPath")
        if isinstance(step, steps.XPath) and "re:" in step.xpath:
            raise Inexpressible("its XPath has a pattern, which could hang in Parsel")
        arguments = []
        for member in msgspec.structs.fields(step):
            value = getattr(step, member.name)
            if member.required:
                arguments.append(literal(_for_parsel(value) if member.name == "css" else value))
            elif value != member.default:
                arguments.append(f"{member.name}={literal(value)}")
        return self._call(_STEP_FUNCTIONS[type(step)], places, *arguments)

    def _read(self, rule: Select, places: str) -> str:
        if rule.attribute == MARKDOWN:
            raise Inexpressible("it is read as Markdown, which Parsel cannot write")
        if rule.attribute in FORMS:
            return self._call("markup", places, outer=rule.attribute == OUTER_HTML)
        if rule.attribute.startswith(SOURCE_SET):
            size = literal(rule.attribute.removeprefix(SOURCE_SET))
            return self._finish(rule, self._call("sized_image", places, size, hidden=rule.hidden))
        if rule.attribute:
            function = "image" if rule.attribute in IMAGE_SOURCES else "attribute"
            return self._finish(rule, self._call(function, places, literal(rule.attribute), hidden=rule.hidden))
        joints = (*rule.joints, *(SOFT_BREAKS.items() if rule.breaks == "paragraphs" else ()))
        function = "edited_text" if rule.skip or joints else "text"
        how = {"skip": rule.skip, "joints": joints, "hidden": rule.hidden, "preformatted": rule.preformatted}
        return self._finish(rule, self._call(function, places, **how))

    def _finish(self, rule: Reader, texts: str) -> str:
        if rule.cut:
            texts = self._call("cut", texts, **msgspec.structs.asdict(rule.cut))
        return (
            self._call("absolute", texts, "response", site=rule.base, escaped=rule.escaped) if rule.absolute else texts
        )

    def _json(self, rule: Json, scope: _Scope) -> str:
        document = rule.document
        if document.startswith(LINKED):
            start = self._call("json_ld", "response", literal(document.removeprefix(LINKED)))
        elif document == WHOLE_PAGE:
            start = "[(response.data, None, None)]"
        elif document.startswith(MICRODATA):
            start = self._call("microdata", "response", literal(document.removeprefix(MICRODATA)))
        elif document == APOLLO:
            start = self._call("payload", "response", self._name("apollo_in"), literal(APOLLO_ROOT))
        elif document in PAYLOADS:
            marks, unpack = PAYLOADS[document]
            start = self._call(
                "payload", "response", self._name(unpack.__name__), *(literal(m.decode()) for m in marks)
            )
        elif document.startswith("#"):
            scripts = f'response.xpath("//script[@id=$id]/text()", id={literal(document[1:])})'
            start = self._call("json_in", f"{scripts}.getall()")
        elif document == UNNAMED:
            scripts = literal('script[type*="json"]:not([type*="ld+json"]):not([id])::text')
            start = self._call("json_in", f"response.css({scripts}).getall()")
        elif document:
            start = self._call("json_assigned", "response", literal(document))
        elif scope.kind == "json":
            start = f"[{scope.name}{'[2]' * rule.up}]"
        else:
            holders = self._locator(rule.find, scope)
            start = self._call("json_in", f'place.attrib.get({literal(rule.attribute)}, "") for place in {holders}')
        return self._call("first_document" if document and not rule.every else "walk", start, *map(literal, rule.path))

    def _name(self, function: str) -> str:
        self._called.add(function)
        return function

    def _call(self, function: str, /, *arguments: str, **options: Any) -> str:
        return f"{self._name(function)}({', '.join([*arguments, *_keywords(**options)])})"


def _keywords(**options: Any) -> list[str]:
    return [f"{name}={literal(value)}" for name, value in options.items() if value or type(value) is int]


def _row_scope(name: str, find: steps.Steps) -> _Scope:
    if not find or isinstance(find[-1], (steps.Runs, steps.Following)):
        return _Scope(name, "any")
    css = getattr(find[-1], "css", "")
    tag = None if "," in css else _LAST_TAG.search(re.sub(r"\[[^\[\]]*+\]|\([^()]*+\)", "", css))
    return _Scope(name, "element", tag[1] if tag else "")


def _is_plain(css: str, scope: _Scope) -> bool:
    """Whether Parsel's own `.css` will do. Unlike a browser's, it may match the row itself."""
    if scope.kind != "element":
        return scope.kind == "page"
    tag = re.match(r"[a-z][\w-]*", css)
    return "," not in css and (css.startswith(":scope ") or bool(tag and scope.tag and tag[0] != scope.tag))


def _for_parsel(css: str) -> str:
    """Parsel's tree has a <tbody> only where the source has one, so a selector that names it gets a twin without."""
    without = _IMPLIED_TBODY.sub("", css)
    return css if without == css else f"{css}, {without}"


def _function(head: str, *statements: str) -> str:
    return "\n".join([f"def {head}:", *map(_indented, statements)])


def _block(entries: Sequence[str], opening: str = "{", closing: str = "}") -> str:
    return "\n".join([opening, *map(_indented, entries), closing])


def _indented(text: str) -> str:
    return _INDENT + text.replace("\n", "\n" + _INDENT)
