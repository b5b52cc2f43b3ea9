"""Giving learned fields their conversions, fitted to what their rules read on the site's pages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from unweave.errors import InputError, LearningError
from unweave.labels import FieldPath, Lesson
from unweave.learning.rewriting import texts_of, with_each_rule, with_markup
from unweave.page.page import Page
from unweave.page.set_aside import STRUCK_OUT
from unweave.teachers.given import TypedFact
from unweave.values.amounts import with_cents
from unweave.values.conversion import MARKUP, NUMERIC, Conversion, Type
from unweave.values.fitting import Unsettled, fit_conversion, parse_type, reproduces
from unweave.values.numbers import RAISED
from unweave.values.recognizers import find, kind_of
from unweave.values.text import fold, shorten
from unweave.values.wanted import Wanted
from unweave.values.words import field_stems
from unweave.wrapper.cut import NOT_ZERO
from unweave.wrapper.field import Field, Rule
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.select import Select
from unweave.wrapper.wrapper import Notice

Types = Mapping[FieldPath, Conversion]

_CODE = re.compile(r"0\d+|\d{16,}")
_MARKS = re.compile(rf"[.,{RAISED}]")
_LANGUAGE = re.compile(rb"<html[^<>]{0,500}?\blang=[\"']?([A-Za-z]{2,3})", re.IGNORECASE)


def declared_types(types: Mapping[str, str] | None, fields: Sequence[Field]) -> dict[FieldPath, Conversion]:
    """Check the types that a user asked for. A column's name may stand alone if no other field has it."""
    paths = [path for field in fields for path, _ in field.leaves()]
    declared = {}
    for name, spec in (types or {}).items():
        named = [path for path in paths if ".".join(path) == name] or [path for path in paths if path[-1] == name]
        if len(named) != 1:
            choices = ", ".join(".".join(path) for path in named or paths)
            raise InputError(f"A type is given for {name!r}, which is not one field. Choose from {choices}.")
        if str(spec).strip().lower() not in ("text", "string", "str"):
            declared[named[0]] = parse_type(spec)
    return declared


def add_conversions(
    field: Field, lessons: Sequence[Lesson], pages: Sequence[Page], types: Types
) -> tuple[Field, list[Notice]]:
    """The field with a conversion wherever a type was declared or the examples were typed, at any depth."""
    examples: dict[FieldPath, dict[str, dict[Wanted, None]]] = defaultdict(lambda: defaultdict(dict))
    for label in (label for lesson in lessons for label in lesson.labels):
        if isinstance(label.fact, TypedFact) and label.field[0] == field.name:
            examples[label.field][_key(label.mention.text)][label.fact.wanted] = None
    if not examples and not any(path[0] == field.name for path in types):
        return field, []
    for path in (path for path, _ in field.leaves() if path in types and types[path].type in MARKUP):
        field = with_markup(field, path, types[path].type)
    site = [*(lesson.page for lesson in lessons), *pages]
    texts = texts_of(field, site)
    prices = [path for path, _ in field.leaves() if _is_price(types.get(path), examples.get(path), texts[path])]
    for path in prices:
        raised = with_each_rule(field, path, _marking_raised)
        marked = texts_of(raised, site)
        if _unmarked(marked[path]) == _unmarked(texts[path]):  # else the mark got in the way of a cut
            field, texts = raised, marked
    is_never_free = all(any(NOT_ZERO.spans(text)) for text in examples.get((field.name,), ["0"]))
    if is_never_free and not field.many and "price" in field_stems(field.name):
        field = replace(field, rules=tuple(map(_unless_zero, field.rules)))
    stated = _LANGUAGE.search(site[0].utf8)
    conversions, notices = {}, []
    for path, _ in field.leaves():
        if path in types or path in examples:
            known = [(text, wanted) for text in texts[path] for wanted in examples[path].get(_key(text), ())]
            fitter = _Fitter(".".join(path), list(texts[path]), known, stated[1].decode() if stated else "")
            conversions[path] = fitter.declared(types[path]) if path in types else fitter.inferred()
            notices += fitter.notices
    return _suited_to_backups(_with(field, (field.name,), conversions), lessons), notices


def _suited_to_backups(field: Field, lessons: Sequence[Lesson]) -> Field:
    """One conversion serves all of a field's rules, though a page's text and its data may differ in decimal mark."""
    page = next((lesson.page for lesson in lessons if lesson.facts((field.name,))), None)
    if not (convert := field.convert) or convert.type not in NUMERIC or page is None or len(field.rules) < 2:
        return field
    first, *later = (next((match.mention for match in rule.matches(page, None, field)), None) for rule in field.rules)
    if first is None:
        return field
    # Data has no groups of thousands, so it needs no mark, and would lend the wrong one to a shown "1.299".
    if not first.in_text and (either := replace(convert, decimal="")).apply(first.text) is not None:
        convert = either
    kept = (rule for rule, found in zip(field.rules[1:], later) if not found or convert.apply(found.text) is not None)
    return replace(field, rules=(field.rules[0], *kept), convert=convert)


def _key(text: str) -> str:
    """The same for a price with its cents marked as raised, and with either decimal mark before them."""
    return fold(with_cents(text)).replace(",", ".")


def _unmarked(texts: Iterable[str]) -> set[str]:
    return {_MARKS.sub("", text) for text in texts}


def _is_price(declared: Conversion | None, examples: object, texts: Iterable[str]) -> bool:
    return declared.type == "money" if declared else bool(examples) and any(find(text, "money") for text in texts)


def _unless_zero(rule: Rule) -> Rule:
    """A shop's data has a price of 0 where the page shows none."""
    is_data = isinstance(rule, Json) or (isinstance(rule, Select) and bool(rule.attribute))
    return replace(rule, cut=NOT_ZERO) if isinstance(rule, Json | Select) and is_data and not rule.cut else rule


def _marking_raised(rule: Rule) -> Rule:
    """Any page may raise a price's cents or strike out an old price beside it, though none that learning saw did."""
    # A pattern would stop at the mark, and lose the cents.
    if not isinstance(rule, Select) or rule.attribute or (rule.cut and rule.cut.pattern):
        return rule
    # The example does not show which decimal mark goes with the site's grouping, and RAISED suits both.
    joints = tuple((css, RAISED if mark in ".," else mark) for css, mark in rule.joints)
    return replace(rule, joints=joints or (("sup", RAISED),), skip=rule.skip or STRUCK_OUT)


def _with(field: Field, path: FieldPath, conversions: Mapping[FieldPath, Conversion | None]) -> Field:
    columns = tuple(_with(column, (*path, column.name), conversions) for column in field.columns)
    return replace(field, columns=columns, convert=conversions.get(path, field.convert))


class _Fitter:
    def __init__(self, name: str, texts: list[str], known: list[tuple[str, Wanted]], language: str) -> None:
        self.name, self.texts, self.known, self.language = name, texts, known, language
        self.notices: list[Notice] = []

    def declared(self, start: Conversion) -> Conversion:
        return self._checked(self._fit(start))

    def inferred(self) -> Conversion | None:
        given = {wanted.type for _, wanted in self.known}
        if not given <= {"integer", "number"} and given:
            order: tuple[Type, ...] = ("datetime", "date", "month", "time")
            return self.declared(Conversion(next(kind for kind in order if kind in given)))
        if code := self._code():
            self._say(
                f'the examples are numbers, but the site has codes such as "{shorten(code)}", which a number would '
                f"spoil. They are kept as text; to have numbers, ask for the type {self.name}=integer"
            )
            return None
        kind = self._numeric_type()
        if kind == "number" and given == {"integer"}:
            whole, any_number = self._fit(Conversion("integer")), Conversion("number")
            if not any(whole.apply(text) is None and any_number.apply(text) is not None for text in self.texts):
                return self._checked(whole)
        conversion = self._fit(Conversion(kind))
        return self._checked(replace(conversion, type="measure") if conversion.unit else conversion)

    def _code(self) -> str:
        if self.known and all(text.isdecimal() and find(text, "isbn") for text, _ in self.known):
            return self.known[0][0]
        return next((text for text in self.texts if _CODE.fullmatch(text) or kind_of(text) == "isbn"), "")

    def _numeric_type(self) -> Type:
        kinds: tuple[Type, ...] = ("money", "percentage")
        return next((kind for kind in kinds if any(find(with_cents(text), kind) for text, _ in self.known)), "number")

    def _fit(self, start: Conversion) -> Conversion:
        pairs = [(text, wanted.value) for text, wanted in self.known]
        try:
            return fit_conversion(start, self.texts, pairs, self.language)
        except Unsettled as unsettled:
            options = " or ".join(f"{self.name}={option}" for option in unsettled.options)
            raise LearningError(
                f"In {self.name}, {unsettled}, and neither the examples nor the other pages say which. "
                "Choose the type that names the format, or add an example or a page that settles it.",
                f"The choice is {options}.",
            ) from None

    def _checked(self, conversion: Conversion) -> Conversion:
        failed = [text for text in self.texts if conversion.apply(text) is None]
        if 2 * len(failed) > len(self.texts):
            raise LearningError(
                f'Most values of {self.name}, such as "{shorten(failed[0])}", cannot be read {conversion.describe()}. '
                "Ask for another type, or give the examples as the page has them."
            )
        reproduced = {wanted for text, wanted in self.known if self._gives(conversion, text, wanted)}
        for text, wanted in self.known:
            if wanted not in reproduced:
                self._say(f'"{shorten(text)}" does not give the example {wanted.value} {conversion.describe()}', True)
        return conversion

    @staticmethod
    def _gives(conversion: Conversion, text: str, wanted: Wanted) -> bool:
        """A declared type may ask for less than the example has: the date of a date and time."""
        value = conversion.apply(text)
        return reproduces(conversion, text, wanted.value) or (
            isinstance(value, str) and str(wanted.value).startswith(value)
        )

    def _say(self, text: str, serious: bool = False) -> None:
        self.notices.append(Notice(self.name, text, serious))
