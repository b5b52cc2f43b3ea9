"""The simple CSS selectors that name an element, and how far each can be trusted."""

import re
from math import log2

from unweave.learners.search import costs
from unweave.page.dom import Element, Scope, next_element
from unweave.page.names import is_generated, is_layout, steady_stem
from unweave.page.site import OwnData
from unweave.values.text import fold, has_digits
from unweave.values.words import field_stems, stems_of

Name = tuple[float, str]

_TELLING_TAGS = frozenset({"h1", "title", "time", "address", "article", "main", "figcaption", "caption", "blockquote"})
_COMMON_TAGS = frozenset({"div", "span"})
_SEMANTIC = frozenset({"itemprop", "property", "name", "itemtype", "rel", "role", "headers", "data-label", "data-th"})
_ROLE_RANKS = {"itemprop": -2, "property": 0}  # those that a vocabulary defines are the steadiest
_TEST_HOOK = re.compile(r"data-(?:test|qa|cy|automation|component|hook|field|role|type|name|section)")
_PRESENTATION = frozenset({"size", "color", "face", "align", "valign", "width", "bgcolor", "target", "type", "scope"})
_CHOSEN = {f"aria-{state}": ("true",) for state in ("checked", "selected", "pressed")} | {
    "data-state": ("checked", "active", "on")
}
_LINK_START = re.compile(r"(?:\w+://[^/]+)?/[A-Za-z_-]+[/?]|mailto:|tel:")
_IDENTIFIER = re.compile(r"-?[A-Za-z_][\w-]*")


def css_string(text: str) -> str:
    return '"' + "".join(f"\\{ord(c):x} " if c in '"\\' or c < " " else c for c in text) + '"'


def tag_name(element: Element) -> str:
    return "".join(c if c.isalnum() or c in "-_" else f"\\{ord(c):x} " for c in element.tag)


class Namer:
    """Names elements for one field, and keeps the words of its `values`, and all the page's `data`, out of its rule."""

    def __init__(self, field: str, values: list[str], data: OwnData, several_examples: bool) -> None:
        self.values, self.data = values, data
        self.rejected: list[Element] = []
        """Elements that the rule must not match, and those around them."""
        self.field, self.wanted = fold(field), field_stems(field)
        self._values = [words for value in values if (words := stems_of(value[:200]) - self.wanted)]
        self.several_examples = several_examples
        """A rule is tested on different values, which shows whether its words are the template's."""
        self.several_pages = several_examples
        """There are other pages or rows, labelled or not, which show whether its names stay."""
        self.selectors: dict[tuple[Element, Scope], list[Name]] = {}
        self._names: dict[Element, list[Name]] = {}

    def names(self, element: Element) -> list[Name]:
        """Cheapest first. The bare tag is always among them."""
        if element not in self._names:
            tag = tag_name(element)
            bare = costs.PART_OF_A_NAME if tag in _TELLING_TAGS else costs.TAG + costs.STEP * (tag in _COMMON_TAGS)
            found = [] if tag in ("html", "body") else [*self._classes(element), *self._attributes(element)]
            named = [(cost, tag + css) for cost, css in sorted(found, key=lambda name: (name[0], -len(name[1])))[:5]]
            plain = sorted([(bare, tag), *named], key=lambda name: name[0])
            narrowed = [(plain[0][0] + costs.DETOUR, plain[0][1] + test) for test in self._unlike_rejected(element)]
            self._names[element] = [plain[0], *narrowed, *plain[1:]]
        return self._names[element]

    def _unlike_rejected(self, element: Element) -> list[str]:
        tests = []
        for other in (other for other in self.rejected if other.tag == element.tag and other != element):
            classes = (name for name in (other.attr("class") or "").split() if _IDENTIFIER.fullmatch(name))
            tests += [f":not(.{name})" for name in classes if not element.has_class(name)][:1]
            if other.parent == element.parent and next_element(other) is None:
                tests.append(":not(:last-child)")
        return list(dict.fromkeys(tests))[:2]

    def affinity(self, name: str) -> float:
        return costs.NAMED_LIKE_FIELD if self.wanted & stems_of(name) or fold(name) == self.field else 0.0

    def _classes(self, element: Element) -> list[Name]:
        classes = (element.attr("class") or "").split()
        shared = costs.TIE * log2(len(classes) or 1)
        found = [(cost + shared, css) for name in classes[:16] for cost, css in self.token(name, "class")]
        return found + self.token(element.attr("id") or "", "id")

    def token(self, name: str, attribute: str) -> list[Name]:
        if not name or len(name) > 80 or self._echoes_value(name):
            return []
        if _IDENTIFIER.fullmatch(name):
            css = ("." if attribute == "class" else "#") + name
        else:
            css = f"[{attribute}~={css_string(name)}]"
        if is_generated(name):
            stem = steady_stem(name)
            found = [(costs.CHANCE_NAME, css)] if self.several_pages else []
            test = "*=" if attribute == "class" else "^="
            stem_cost = costs.PART_OF_A_NAME + costs.DETOUR * name[len(stem) :].isdigit() + self.affinity(stem)
            return found + ([(stem_cost, f"[{attribute}{test}{css_string(stem)}]")] if stem else [])
        if is_layout(name):
            return [(costs.WEAK_NAME, css)]
        if "--" in name:  # a variant of a component, such as a price that is reduced
            return [(costs.TAG - costs.TIE + self.affinity(name), css)]
        numbered = costs.TAG if attribute == "class" else costs.CHANCE_NAME
        return [((numbered if has_digits(name) else costs.NAME) + self.affinity(name), css)]

    def _attributes(self, element: Element) -> list[Name]:
        found = []
        for name in element.attrs:
            if name in ("class", "id") or not _IDENTIFIER.fullmatch(name):
                continue
            value = element.attr(name) or ""
            steady = 0 < len(value) <= 50 and not is_generated(value) and not self._echoes_value(value)
            exact = f"[{name}={css_string(value)}]"
            if steady and (name in _SEMANTIC or _TEST_HOOK.match(name)):
                found.append((costs.NAME + costs.TIE * _ROLE_RANKS.get(name, 1) + self.affinity(value), exact))
            elif name in ("selected", "checked", "aria-current", "colspan"):
                found.append((costs.PART_OF_A_NAME, f"[{name}]"))
            elif value in _CHOSEN.get(name, ()):
                found.append((costs.PART_OF_A_NAME, exact))
            elif name in _PRESENTATION or (steady and name in ("style", "aria-label", "title")):
                found.append((costs.WEAK_NAME + costs.DETOUR * (name in ("aria-label", "title")), exact))
            elif name.startswith("data-") and not is_generated(name):
                found.append((costs.WEAK_NAME + self.affinity(name), f"[{name}]"))
            elif name == "href" and (start := _LINK_START.match(value)) and not self._echoes_value(start[0]):
                found.append((costs.WEAK_NAME + self.affinity(start[0]), f"[href^={css_string(start[0])}]"))
        return found

    def _echoes_value(self, name: str) -> bool:
        words = stems_of(name)
        if any(value <= words or len(value & words) > 1 for value in self._values):
            return True
        return not self.several_examples and self.data.is_named(name)
