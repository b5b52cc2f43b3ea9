"""A site's search form, read into its local schema."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from urllib.parse import parse_qsl

import msgspec

from unweave.page.dom import Element, Run, Text, ancestors
from unweave.page.page import Page
from unweave.page.text import lines_of, text_of
from unweave.values.text import tidy
from unweave.values.words import as_name, words_of

KEYWORDS = "keywords"
"""The name of a box that searches all fields at once, and so says nothing about a column."""

_CONTROLS = "input,select"
_NOT_ASKED = frozenset({"hidden", "submit", "button", "image", "reset", "file", "password", "email"})
_CHOICES = ("radio", "checkbox")
_KEYWORD_WORD = re.compile(r"[qsk]|kw|qt|terms?|text|find|\w*(?:query|search|keyword)\w*")
_BOUND_WORDS = frozenset({"min", "max", "minimum", "maximum", "from", "to", "low", "high", "between", "and"})
_FILLER_WORDS = frozenset(
    {"enter", "select", "choose", "search", "filter", "by", "a", "an", "the", "your", "any", "all"}
)
_DISPLAY_WORDS = frozenset({"sort", "sortby", "order", "orderby", "page", "show", "view", "display", "results"})
_KEY_ENDINGS = frozenset({"id", "ids", "select", "input", "filter", "field", "code", "name"})
_NO_CHOICE = re.compile(r"(?i)\W*((any|all|select|choose|please)\b.*)?")
_UNIT = re.compile(r"\((?:in )?([^()]{1,12})\)|([$€£¥])")


class FormField(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One thing that a form lets people search by. A lower and an upper bound are one field."""

    name: str
    controls: tuple[str, ...] = ()
    type: str = "text"
    """One of text, choice, number, date and range."""
    unit: str = ""
    values: tuple[str, ...] = ()
    """What the form offers to choose from."""
    query: str = ""
    """What is filled in, on the page or in its address."""


def local_schema(pages: Sequence[Page]) -> list[FormField]:
    """The fields of one site's search forms."""
    merged: dict[str, FormField] = {}
    for field in (field for page in pages for field in page.view(form_fields)):
        merged[field.name] = _joined(merged[field.name], field) if field.name in merged else field
    return list(merged.values())


def form_fields(page: Page) -> list[FormField]:
    """Use it as `page.view(form_fields)`. A query in the address counts, even if no form on the page asks for it."""
    labels = {label.attr("for") or "": label for label in page.root.select("label[for]")}
    other = {control for form in page.root.select("form") if not _searches(form) for control in form.select(_CONTROLS)}
    groups: dict[str, list[Element]] = defaultdict(list)
    for control in page.root.select(_CONTROLS):
        key = control.attr("name") or control.attr("id")
        if (
            key
            and control not in other
            and (control.attr("name") or control.closest("form") is not None)
            and _type(control) not in _NOT_ASKED
        ):
            groups[key].append(control)
    asked = dict(parse_qsl((page.url or "").partition("?")[2].partition("#")[0]))
    fields = [_field(key, controls, labels, asked.get(key, "")) for key, controls in groups.items()]
    fields += [FormField(_name("", key), (key,), query=text) for key, text in asked.items() if key not in groups]
    return [field for field in fields if field.name and not _DISPLAY_WORDS.intersection(field.name.split("_"))]


def _searches(form: Element) -> bool:
    """Forms for signing in, subscribing or writing a message describe no record."""
    return form.select_one('[type="password"], [type="email"], [type="file"], [name*="mail" i], textarea') is None


def _type(control: Element) -> str:
    return (control.attr("type") or "text").lower() if control.tag == "input" else control.tag


def _field(key: str, controls: list[Element], labels: dict[str, Element], asked: str) -> FormField:
    first, kind = controls[0], _type(controls[0])
    label = _group_label(controls) if kind in _CHOICES else _own_label(first, labels) or _text_before(first)
    if kind in _CHOICES:
        offered = [(control, _own_label(control, labels) or _text_after(control)) for control in controls]
    else:
        offered = [(option, tidy(option.text)) for option in first.select("option")]
    offered = [(choice, text) for choice, text in offered if not _NO_CHOICE.fullmatch(text)]
    if kind == "checkbox" and len(offered) == 1:
        label = offered[0][1]
    chosen = (
        text for choice, text in offered if choice.matches("[selected],[checked]") or asked == choice.attr("value")
    )
    typed = "" if kind in _CHOICES else tidy(first.attr("value") or asked)
    unit = _UNIT.search(label)
    return FormField(
        KEYWORDS if kind == "search" and not label else _name(_UNIT.sub("", label), key),
        (key,),
        "choice" if offered else "number" if kind in ("number", "range") else "date" if kind == "date" else "text",
        (unit[1] or unit[2]) if unit else "",
        tuple(dict.fromkeys(text for _, text in offered)),
        next(chosen, "") if offered else typed,
    )


def _name(label: str, key: str) -> str:
    labelled = [word for word in words_of(label) if word not in _BOUND_WORDS]
    keyed = [word for word in words_of(key) if word not in _BOUND_WORDS]
    if not labelled and not keyed:
        return as_name(label or key)  # the two ends of a journey
    if labelled[:2] != ["search", "by"] and any(map(_KEYWORD_WORD.fullmatch, labelled)):
        return KEYWORDS
    name = as_name(" ".join(word for word in labelled if word not in _FILLER_WORDS))
    return name or (KEYWORDS if any(map(_KEYWORD_WORD.fullmatch, keyed)) else as_name(" ".join(_subject(keyed))))


def _subject(key_words: list[str]) -> list[str]:
    """A control's own name ends in what it is about, but for a word such as "id"."""
    return [word for word in key_words if word not in _KEY_ENDINGS and not word.isdigit()][-1:] or key_words


def _own_label(control: Element, labels: dict[str, Element]) -> str:
    label = labels.get(control.attr("id") or " ") or control.closest("label")
    stated = text_of(label, skip=_CONTROLS) if label is not None else ""
    return stated or tidy(control.attr("aria-label") or control.attr("title") or "")


def _group_label(controls: list[Element]) -> str:
    fieldset = controls[0].closest("fieldset")
    legend = fieldset.select_one("legend") if fieldset is not None else None
    return text_of(legend) if legend is not None else _text_before(controls[0].closest("label") or controls[0])


def _text_before(control: Element) -> str:
    """The line that ends just before the control, also if it is in the cell to the left; or else its placeholder."""
    for element in islice([control, *ancestors(control)], 3):
        if element.tag == "form":
            break
        for node in islice(element.previous_siblings, 6):
            if type(node) is Element and (node.matches(_CONTROLS) or node.select_one(_CONTROLS) is not None):
                return tidy(control.attr("placeholder") or "")
            if type(node) in (Element, Text) and (text := lines_of(Run([node]))):
                return text.rpartition("\n")[2]
    return tidy(control.attr("placeholder") or "")


def _text_after(control: Element) -> str:
    following = control.next_sibling
    return (tidy(following.data) if type(following) is Text else "") or tidy(control.attr("value") or "")


def _joined(field: FormField, other: FormField) -> FormField:
    controls = distinct(field.controls, other.controls)
    bounds = len(controls) > 1 and any(_BOUND_WORDS.intersection(words_of(control)) for control in controls)
    return FormField(
        field.name,
        controls,
        "range" if bounds else field.type,
        field.unit or other.unit,
        distinct(field.values, other.values),
        field.query or other.query,
    )


def distinct(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for group in groups for each in group))
