"""The simple CSS selectors that name an element, and how far each can be trusted."""

import re
from functools import lru_cache
from math import log2

from unweave.learners.selector import costs
from unweave.page.captions.wording import is_caption
from unweave.page.dom import Element, next_element
from unweave.values.text import fold, has_digits
from unweave.values.words import RUNS, field_stems, stems_of

Name = tuple[float, str]

_FEW_VALUES = 500  # with more, nearly any word is a piece of one
_TELLING_TAGS = frozenset({"h1", "title", "time", "address", "article", "main", "figcaption", "caption", "blockquote"})
_COMMON_TAGS = frozenset({"div", "span"})
_SEMANTIC = frozenset({"itemprop", "property", "name", "itemtype", "rel", "role", "headers", "data-label", "data-th"})
_TEST_HOOK = re.compile(r"data-(?:test|qa|cy|automation|component|hook|field|role|type|name|section)")
_PRESENTATION = frozenset({"size", "color", "face", "align", "valign", "width", "bgcolor", "target", "type", "scope"})
_LINK_START = re.compile(r"(?:\w+://[^/]+)?/[A-Za-z_-]+[/?]|mailto:|tel:")
_IDENTIFIER = re.compile(r"-?[A-Za-z_][\w-]*")
_LAYOUT = re.compile(
    r"(?:^|[-_])(?:active|selected|current|first|last|odd|even|alt|open|closed|hover|focus|visible|loaded|lazy\w*|"
    r"clearfix|clear|left|right|center|bold|small|large|xs|sm|md|lg|xl|flex|hidden|\w*align\w*)(?:$|[-_])"
    r"|^(?:-?[mp][trblxyse]?|[whz]|col|text|font|bg|color|border|gap|grid|justify|items|is|has|no|tag|category|size|d)-"
    r"|^(?:row|col|block|inline|relative|absolute|container|wrapper|inner)$|[:\[/!]"
)
_LIBRARY_PREFIX = re.compile(r"(?:css|sc|jsx|jss|svelte|emotion|astro)-")


def css_string(text: str) -> str:
    return '"' + "".join(f"\\{ord(c):x} " if c in '"\\' or c < " " else c for c in text) + '"'


def tag_name(element: Element) -> str:
    return "".join(c if c.isalnum() or c in "-_" else f"\\{ord(c):x} " for c in element.tag)


@lru_cache(maxsize=8192)
def is_generated(name: str) -> bool:
    """Whether a class or an id holds a hash or a serial number."""
    return bool(_LIBRARY_PREFIX.match(name)) or any(map(_is_hash, re.split(r"[-_]+", name))) or _is_module(name)


def is_layout(name: str) -> bool:
    """Whether a class says how an element looks or what state it is in, and not what it is."""
    return _LAYOUT.search(name) is not None


def _is_hash(part: str) -> bool:
    runs = RUNS.findall(part)
    digits = sum(map(str.isdigit, part))
    if digits >= 3 or (digits and len(part) >= 4 and len(runs) >= 3 and not part[-1].isdigit()):
        return True
    return len(part) >= 5 and len(runs) >= 3 and len(part) / len(runs) < 2.6


def _is_module(name: str) -> bool:
    return re.fullmatch(r"[A-Za-z]+_[A-Za-z-]+__[\w-]{5}", name) is not None


class Namer:
    """Names elements for one field, and keeps the words of its `values`, and all the page's `data`, out of its rule."""

    def __init__(self, field: str, values: list[str], data: set[str], several_pages: bool) -> None:
        self._data = data
        self._short_data = [key for key in data if len(key) < 60] if len(data) < _FEW_VALUES else []
        self._quoting: dict[str, bool] = {"": False}
        self.values = values
        self.rejected: list[Element] = []
        """Elements that the rule must not match, and those around them."""
        self.wanted = field_stems(field)
        self._values = [words for value in values if (words := stems_of(value[:200]) - self.wanted)]
        self.several_pages = several_pages
        self._names: dict[Element, list[Name]] = {}

    def names(self, element: Element) -> list[Name]:
        """Cheapest first. The bare tag is always among them."""
        if element not in self._names:
            tag = tag_name(element)
            bare = costs.TELLING_TAG if tag in _TELLING_TAGS else costs.PLAIN_TAG + 0.3 * (tag in _COMMON_TAGS)
            found = [] if tag in ("html", "body") else [*self._classes(element), *self._attributes(element)]
            named = [(cost, tag + css) for cost, css in sorted(found, key=lambda name: (name[0], -len(name[1])))[:5]]
            plain = sorted([(bare, tag), *named], key=lambda name: name[0])
            narrowed = [(plain[0][0] + 0.6, plain[0][1] + test) for test in self._unlike_rejected(element)]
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

    def is_value(self, text: str) -> bool:
        """Whether this very text is labelled as some field's value."""
        return fold(text) in self._data

    def quotes_data(self, mark: str) -> bool:
        """Whether a cut's mark holds a labelled value, or a piece at either end of one."""
        if mark not in self._quoting:
            words = tuple(fold(word) for word in RUNS.findall(mark) if len(word) > 2)
            edges = any(key.startswith(words) or key.endswith(words) for key in self._short_data)
            self._quoting[mark] = self.is_data(mark) or (edges and not is_caption(mark))
        return self._quoting[mark]

    def is_data(self, text: str) -> bool:
        key = fold(text)
        if key in self._data or any(len(word) > 1 and fold(word) in self._data for word in text.split()):
            return True
        return len(self._data) < _FEW_VALUES and any(len(k) > 3 and k in key for k in self._data)

    def affinity(self, name: str) -> float:
        return costs.NAMED_LIKE_FIELD if self.wanted & stems_of(name) else 0.0

    def _classes(self, element: Element) -> list[Name]:
        classes = (element.attr("class") or "").split()
        crowd = costs.SHARED_NAME * log2(len(classes) or 1)
        found = [(cost + crowd, css) for name in classes[:16] for cost, css in self.token(name, "class")]
        return found + self.token(element.attr("id") or "", "id")

    def token(self, name: str, attribute: str) -> list[Name]:
        if not name or len(name) > 80 or self._echoes_value(name):
            return []
        if _IDENTIFIER.fullmatch(name):
            css = ("." if attribute == "class" else "#") + name
        else:
            css = f"[{attribute}~={css_string(name)}]"
        if is_generated(name):
            stem = _steady_stem(name)
            found = [(costs.GENERATED_NAME, css)] if self.several_pages else []
            test = "*=" if attribute == "class" else "^="
            stem_cost = costs.CLASS_STEM + 0.6 * name[len(stem) :].isdigit() + self.affinity(stem)
            return found + ([(stem_cost, f"[{attribute}{test}{css_string(stem)}]")] if stem else [])
        if is_layout(name):
            return [(costs.LAYOUT_CLASS, css)]
        if has_digits(name):
            return [(costs.NUMBERED_NAME - 1.2 * (attribute == "class") + self.affinity(name), css)]
        return [((costs.CLASS if attribute == "class" else costs.ID) + self.affinity(name), css)]

    def _attributes(self, element: Element) -> list[Name]:
        found = []
        for name in element.attrs:
            if name in ("class", "id") or not _IDENTIFIER.fullmatch(name):
                continue
            value = element.attr(name) or ""
            steady = 0 < len(value) <= 50 and not is_generated(value) and not self._echoes_value(value)
            exact = f"[{name}={css_string(value)}]"
            if steady and (name in _SEMANTIC or _TEST_HOOK.match(name)):
                found.append(
                    (
                        costs.SEMANTIC_ATTRIBUTE
                        + 0.3 * (name != "itemprop")
                        + 0.1 * (name == "name")
                        - 0.1 * value.startswith("og:")
                        + self.affinity(value),
                        exact,
                    )
                )
            elif name in ("selected", "checked", "aria-current"):
                found.append((costs.CLASS_STEM, f"[{name}]"))
            elif name in _PRESENTATION or (steady and name in ("style", "aria-label", "title")):
                found.append((costs.OTHER_NAME + 0.6 * (name in ("aria-label", "title")), exact))
            elif name.startswith("data-") and not is_generated(name):
                found.append((costs.OTHER_NAME + self.affinity(name), f"[{name}]"))
            elif name == "href" and (start := _LINK_START.match(value)) and not self._echoes_value(start[0]):
                found.append((costs.OTHER_NAME + self.affinity(start[0]), f"[href^={css_string(start[0])}]"))
        return found

    def _echoes_value(self, name: str) -> bool:
        words = stems_of(name)
        return any(value <= words or (len(value) < 12 and len(value & words) > 1) for value in self._values)


def _steady_stem(name: str) -> str:
    """`Offer_title__` of `Offer_title__x8C07`; empty if nothing comes before the generated part."""
    if _is_module(name):
        return name[:-5]
    steady = ""
    for part in re.findall(r"[^-_]*[-_]+", name):
        if _is_hash(part.strip("-_")):
            break
        steady += part
    return "" if _LIBRARY_PREFIX.match(name) or is_layout(steady) or len(steady.strip("-_")) < 4 else steady
