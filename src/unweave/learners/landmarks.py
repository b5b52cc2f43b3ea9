"""Learning what the pages of a template share, for the fit test."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import TypeVar
from urllib.parse import urlsplit

from msgspec.structs import replace
from stringzilla import contains

from unweave.learners.windowing import windows_suit
from unweave.page.dom import Element, ancestors
from unweave.page.embedded import GENERAL_THINGS
from unweave.page.kinds import Kind
from unweave.page.links import is_absolute
from unweave.page.names import is_generated, is_layout
from unweave.page.page import Page
from unweave.page.regions import CONTENT, MARGINS, MENUS, in_margin
from unweave.wrapper.barriers import barrier_of, headlines_of
from unweave.wrapper.field import Field, Match, first_matches
from unweave.wrapper.jsonpath import ANY_KEY, Json
from unweave.wrapper.rows import Rows
from unweave.wrapper.template import Template, marks_before_heading

Item = TypeVar("Item")

_LANDMARKS = 8
_HEADING_MARKS = 3
_CONSIDERED = 40
_MOST_TEMPLATES = 8


@dataclass
class _Marks:
    """One page's possible landmarks, best first, or those that a group of pages shares."""

    frame: list[str]
    content: list[str]
    telling: list[str]
    heading: list[str]
    pages: list[Page]

    def shared_with(self, page: Page, other: "_Marks") -> "_Marks":
        frame, content = ([mark for mark in marks if _has(page.utf8, mark)] for marks in (self.frame, self.content))
        telling = [name for name in self.telling if name in other.telling]
        heading = [mark for mark in self.heading if mark in other.heading]
        return _Marks(frame, content, telling, heading, [*self.pages, page])

    def keeps_enough_of(self, group: "_Marks") -> bool:
        return 3 * len(self.content) >= len(group.content) and 4 * len(self.frame) >= len(group.frame)


def learn_templates(fields: Sequence[Field], trusted: Sequence[Page], others: Sequence[Page]) -> list[Template]:
    """A template for each design among the trusted pages. The others only say which landmarks are the steadiest."""
    kinds = dict.fromkeys(page.kind for page in trusted if page.kind != "html")
    if kinds:
        return [Template(content=_keys(fields, kind), kind=kind) for kind in kinds]
    groups: list[_Marks] = []
    for page in trusted:
        matches = {field.name: first_matches(field.rules, page, None, field) for field in fields}
        if not any(matches.values()) and len(trusted) > 1:
            continue
        marks = _marks_of(page, matches, several_pages=len(trusted) > 1)
        shared = [group.shared_with(page, marks) for group in groups]
        home = next((n for n, group in enumerate(groups) if shared[n].keeps_enough_of(group)), None)
        if home is not None:
            groups[home] = shared[home]
        elif len(groups) < _MOST_TEMPLATES:
            groups.append(marks)
    sources = [page.utf8 for page in others if not barrier_of(page.utf8)]
    first = trusted[0].utf8 if trusted else b""
    templates = []
    for group in groups:
        frame, content = (_steadiest(marks, sources, first) for marks in (group.frame, group.content))
        # One or two landmarks may be there by chance, and pages must not be refused for that.
        site = next((mark for mark in frame if mark.startswith("//") and mark.count("/") == 2), "")
        pages = [*group.pages, *(page for page in others if page.utf8 in sources)]
        template = Template(site, frame if len(frame) > 2 else (), content, tuple(group.telling))
        templates.append(replace(template, heading=tuple(group.heading), windows=windows_suit(fields, pages)))
    return templates


def _keys(fields: Sequence[Field], kind: Kind) -> tuple[str, ...]:
    """What a reply has even if its lists are empty. XML then lacks the items' own tag."""
    sources = (
        rule.each if isinstance(rule, Rows) else rule
        for field in fields
        if field.many or field.columns
        for rule in field.rules
    )
    paths = (rule.path[: -1 if kind == "xml" else None] for rule in sources if isinstance(rule, Json))
    keys = dict.fromkeys(key for path in paths for key in path if isinstance(key, str) and key != ANY_KEY)
    return tuple(f"<{key}" if kind == "xml" else f'"{key}"' for key in keys) or ("[]",) * (kind == "json")


def _has(source: bytes, mark: str) -> bool:
    return bool(contains(source, mark))


def _steadiest(marks: list[str], sources: list[bytes], first: bytes) -> tuple[str, ...]:
    seen = {mark: sum(_has(source, mark) for source in sources) for mark in marks}
    most = max(seen.values(), default=0)
    kept = [mark for mark in marks if seen[mark] >= 0.8 * most][:_LANDMARKS]
    return tuple(sorted(kept, key=lambda mark: first.find(mark.encode())))  # the test can then stop early


def _marks_of(page: Page, matches: dict[str, list[Match]], several_pages: bool) -> _Marks:
    firsts = {name: _first_value(found) for name, found in matches.items() if found}
    elements = [match.mention.element for match in firsts.values()]
    shown = [e for e in elements if e is not None and e.closest("body") and not in_margin(e)]
    box = next((box for element in shown if (box := element.closest(CONTENT))), None)
    box = box or page.root.select_one('main,[role="main"]') or page.root.select_one("article")
    outside = {_name_mark(element) for margin in page.root.select(MARGINS) for element in margin.iter_elements()}
    near = _mixed([element, *islice(_inside(ancestors(element), box), 3)] for element in shown)
    content = _present(page, (m for e in (*near, *_largest_parts(box)) if (m := _name_mark(e)) not in outside))
    frame = _present(page, _mixed([_own_addresses(page, several_pages), _frame_names(page, box)]))
    telling = [name for name, match in firsts.items() if _is_telling(match, matches[name])]
    return _Marks(
        [mark for mark in frame if mark not in content], content, telling, _heading_marks(page, shown), [page]
    )


def _heading_marks(page: Page, shown: list[Element]) -> list[str]:
    """Of the first heading if it is the content's, and of the nearest boxes that hold it but not the site's menus."""
    heading, menu = page.root.select_one("h1"), page.root.select_one(MENUS)
    if heading is None or in_margin(heading) or not shown:
        return []
    frame = set(ancestors(menu)) if menu else set()
    boxes = (box for box in _inside(ancestors(heading), None) if box not in frame and not box.select_one("main"))
    marks = _present(page, map(_name_mark, [heading, *boxes]))[:_HEADING_MARKS]
    return marks_before_heading(marks, page.utf8, headlines_of(page.utf8))


def _first_value(matches: list[Match]) -> Match:
    cells = [found for found in (matches[0].cells or {}).values() if found]
    return _first_value(cells[0]) if cells else matches[0]


def _inside(elements: Iterable[Element], box: Element | None) -> Iterator[Element]:
    for element in elements:
        if element == box or element.tag in ("body", "main"):
            return
        yield element


def _largest_parts(box: Element | None) -> list[Element]:
    named = islice((e for e in box.iter_elements() if e.attr("class") or e.attr("id")), 300) if box else ()
    return sorted(named, key=lambda element: -len(element.text))[:_CONSIDERED]


def _name_mark(element: Element) -> str:
    for attribute in ("itemprop", "class", "id"):
        value = element.attr(attribute) or ""
        first = value.split(None, 1)[0] if value.strip() else ""
        if len(first) > 3 and value.startswith(first) and not is_generated(first) and not is_layout(first):
            return f"{attribute}=\0{value[: len(first) + 1] if value != first else first + chr(0)}"
    return ""


def _own_addresses(page: Page, several_pages: bool) -> Iterator[str]:
    host = urlsplit(page.base_url).hostname if is_absolute(page.base_url) else None
    if host:
        yield f"//{host}"
    # With several pages, whatever they do not share drops out, so any link or picture may be tried.
    links = "a[href],img[src],form[action]" if several_pages else ":is(header,nav,footer) a[href]"
    for element in page.root.select(f'link[rel~="stylesheet"],{links}')[:200]:
        address = (element.attr("href") or element.attr("src") or element.attr("action") or "").partition("?")[0]
        ours = not address.startswith(("http", "//")) or bool(host and host in address)
        if (
            ours
            and "_files/" not in address
            and 5 < len(address) < 100
            and not address.startswith(("#", "data:", "javascript:"))
        ):
            yield "" if is_generated(address.replace("/", "-").replace(".", "-")) else address


def _frame_names(page: Page, box: Element | None) -> Iterator[str]:
    around = set(ancestors(box)) if box else set()
    for element in page.root.select("body [id],body [class]")[:300]:
        if element.closest(f"{MARGINS},header") or element in around:
            mark = _name_mark(element)
            yield mark if len(mark) > 14 else ""


def _is_telling(first: Match, matches: list[Match]) -> bool:
    element = first.mention.element
    if element is None:
        return not first.mention.path or str(first.mention.path[0]) not in GENERAL_THINGS
    if not element.closest("body") or in_margin(element) or element.tag == "h1":
        return False
    return matches[0].cells is not None or element.tag != "p" or bool(element.attrs)


def _mixed(groups: Iterable[Iterable[Item]]) -> list[Item]:
    return [item for items in zip_longest(*groups) for item in items if item]


def _present(page: Page, marks: Iterable[str]) -> list[str]:
    """The marks as the source spells them. NUL stands for whichever quote it uses."""
    spelled = (
        next((form for quote in ('"', "'", "") if _has(page.utf8, form := mark.replace("\0", quote))), "")
        for mark in dict.fromkeys(filter(None, marks))
    )
    return list(islice(filter(None, spelled), _CONSIDERED))
