"""The links that a crawl follows from a page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote, urlsplit

from unweave.errors import InputError
from unweave.labels import FieldPath
from unweave.page.attributes import attribute_of
from unweave.page.dom import Element, parent_of
from unweave.page.links import resolve
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.text import text_of
from unweave.run.crawl.addresses import crawlable
from unweave.values.text import fold
from unweave.wrapper.field import Field, Match, Rule
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.wrapper import Wrapper

_NEXT_WORDS = (
    *("next", "next page", "next results", "older", "older posts", "older entries", "more results", "load more"),
    *("weiter", "nächste", "nächste Seite", "suivant", "suivante", "page suivante", "siguiente", "página siguiente"),
    *("successiva", "successivo", "pagina successiva", "avanti", "próxima", "próximo", "seguinte", "volgende"),
    *("następna", "další", "nästa", "neste", "næste", "seuraava", "sonraki", "далее", "следующая", "вперёд"),
    *("次へ", "次のページ", "下一页", "下一頁", "다음"),
)
_NEXT_LABELS = frozenset(map(fold, _NEXT_WORDS))
_ARROWS = fold(">›»→⟩❯▶►")
_NEXT_SOME = re.compile(r"next\d{1,4}[a-z]{0,12}|goto(?:the)?nextpage")
_NEXT_CLASS = re.compile(r"(?<![A-Za-z])next(?![a-z])|(?<=[a-z])Next(?![a-z])")
_LONGEST_LABEL = 25
# Not the system's table of types, by which /review/example.org and /wiki/Node.js would be files too.
_FILE = re.compile(
    r"(?i)\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|webm|mov|avi|mkv|ogg|wav|flac|pdf|docx?|xlsx?|pptx?"
    r"|od[tsp]|rtf|epub|csv|ics|zip|t?gz|bz2|xz|7z|rar|tar|exe|msi|dmg|apk|iso|css|woff2?|ttf)$"
)
_ACTIONS = (
    r"(?:log|sign)[-_ ]?(?:out|off)|delete|remove|destroy|cancel|unsubscribe|deactivate|revoke|add[-_ ]?to[-_ ]?\w+"
    r"|abmelden|löschen|déconnexion|supprimer|cerrar sesión|eliminar"
)
_ACTING_WORDS = re.compile(rf"(?i)\W*(?:{_ACTIONS})\b")
_ACTING_ADDRESS = re.compile(rf"(?i)[/?&=_](?:{_ACTIONS})(?:[-_]?[a-z]+)?(?:$|[/?&=]|\.(?!html))")
_ACTING = '[data-method], [data-turbo-method], [data-confirm], [data-turbo-confirm], [onclick*="confirm("]'
_ADDRESS_NAME = re.compile(r"(?i)(?:(?:page|product|item|detail|html|web|perma)[_ ]?)?(?:ur[il]|link|href)s?")

LinkFields = dict[FieldPath, str]
"""Each field that is followed, with the address in which its value takes the place of `{}`, or with nothing."""


def next_links(page: Page) -> list[str]:
    """Where the page says that it goes on, by the surest sign that it has."""
    links = page.root.select("a[href]")
    for found in (
        page.root.select('link[rel~="next" i][href], a[rel~="next" i][href]'),
        filter(_says_next, links),
        filter(_is_styled_next, links),
        _numbered_after_current(links),
    ):
        if targets := _targets(page, list(found)):
            return targets
    # Of two arrows, the second leads to the last page.
    return _targets(page, [link for link in links if (mark := fold(text_of(link))) and not mark.strip(_ARROWS)])[:1]


def _says_next(link: Element) -> bool:
    words = (fold(label).strip(_ARROWS + "-[]") for label in _labels(link))
    return any(word in _NEXT_LABELS or _NEXT_SOME.fullmatch(word) for word in words)


def _labels(link: Element) -> Iterator[str]:
    pictures = (image.attr("alt") for image in link.select("img[alt]"))
    return filter(None, (text_of(link), link.attr("aria-label"), link.attr("title"), *pictures))


def _is_styled_next(link: Element) -> bool:
    parent = parent_of(link)
    holder = parent.attr("class") if parent is not None and parent.tag in ("li", "span") else ""
    names = f"{link.attr('class') or ''} {link.attr('id') or ''} {holder or ''}"
    return _NEXT_CLASS.search(names) is not None and len(text_of(link)) <= _LONGEST_LABEL


def _numbered_after_current(links: Sequence[Element]) -> Iterator[Element]:
    """In a pager of bare numbers, the link that follows the one number that is no link, or is marked as current."""
    for link in links:
        number = text_of(link)
        if not (number.isascii() and number.isdigit() and len(number) < 7):
            continue
        parent = parent_of(link)
        item = parent if parent is not None and parent.tag in ("li", "td") and len(parent) <= 3 else link
        before = next((node for node in item.previous_siblings if node.text.strip(" \t\n\xa0|,·-")), None)
        if before is None or before.text.strip(" \t\n\xa0|,·-[]").rpartition(" ")[2] != str(int(number) - 1):
            continue
        current = '[aria-current], [class*="current"], [class*="active"], [class*="selected"]'
        if type(before) is not Element or _holds(before, current) or not _holds(before, "a[href]"):
            yield link


def _holds(element: Element, css: str) -> bool:
    return element.matches(css) or element.select_one(css) is not None


def all_links(page: Page) -> list[str]:
    """Every link but those marked `nofollow`, and those whose ending shows a picture, a document or the like."""
    targets = _targets(page, page.root.select('a[href]:not([rel~="nofollow" i], [download]), area[href]'))
    return [url for url in targets if not _FILE.search(urlsplit(url).path)]


def acting_links(page: Page) -> set[str]:
    """The links that seem to do something to the visitor's account, such as "log out" and "delete"."""
    return set(_targets(page, list(filter(_acts, page.root.select("a[href], area[href]")))))


def _acts(link: Element) -> bool:
    address = f"/{attribute_of(link, 'href')}"
    return (
        link.matches(_ACTING) or bool(_ACTING_ADDRESS.search(address)) or any(map(_ACTING_WORDS.match, _labels(link)))
    )


def _targets(page: Page, links: Sequence[Element]) -> list[str]:
    written = (attribute_of(link, "href") for link in links)
    return resolved([href for href in written if href and not href.startswith("#")], page)


def resolved(written: Sequence[str], page: Page) -> list[str]:
    return list(
        dict.fromkeys(filter(None, (crawlable(resolve(href, page.base_url, page.encoding)) for href in written)))
    )


def field_links(page: Page, matches: dict[str, list[Match]], fields: Mapping[FieldPath, str]) -> list[str]:
    """The addresses in these fields of a page's reading."""
    links = (_link(mention, template) for path, template in fields.items() for mention in _mentions(matches, path))
    return resolved(list(filter(None, links)), page)


def _mentions(matches: dict[str, list[Match]], path: FieldPath) -> Iterator[Mention]:
    for match in matches.get(path[0], []):
        yield from [match.mention] if match.cells is None else _mentions(match.cells, path[1:])


def _link(mention: Mention, template: str) -> str:
    if template:
        return template.replace("{}", quote(mention.text, errors="replace"))
    if mention.in_text and (link := _link_around(mention.element)) is not None:
        return attribute_of(link, "href")  # a title that is a link is as good as its address
    return mention.text if not mention.in_text or "/" in mention.text else ""


def _link_around(element: Element | None) -> Element | None:
    if element is None:
        return None
    around = element.closest("a[href]")
    return element.select_one("a[href]") if around is None else around


def link_fields(wrappers: Sequence[Wrapper], given: Sequence[str]) -> dict[Wrapper, LinkFields]:
    """Each wrapper's fields with these names (`rows.url`, `url` or `id=/items/{}`); with none, those of addresses."""
    known = [path for wrapper in wrappers for path in _paths(wrapper)]
    choices, names = ", ".join(map(".".join, known)), dict(text.partition("=")[::2] for text in given)
    for name, template in names.items():
        if not any(name in (".".join(path), path[-1]) for path in known):
            raise InputError(f"There is no field {name!r} to follow. Choose one of {choices}.")
        if template and "{}" not in template:
            raise InputError(f"The address {template} has no place for {name}. Mark it, as in {name}=/items/{{}}.")
    found = {wrapper: fields for wrapper in wrappers if (fields := _chosen(wrapper, names))}
    if not found:
        raise InputError(f"No field of the links wrapper reads a link's address. With --follow, name one of {choices}.")
    return found


def _paths(wrapper: Wrapper) -> list[FieldPath]:
    return [path for field in wrapper.fields for path, _ in field.leaves()]


def _chosen(wrapper: Wrapper, names: Mapping[str, str]) -> LinkFields:
    if names:
        return {path: names[name] for path in _paths(wrapper) for name in (path[-1], ".".join(path)) if name in names}
    return {path: "" for field in wrapper.fields for path in _address_fields(field, field.rules)}


def _address_fields(field: Field, rules: Sequence[Rule]) -> Iterator[FieldPath]:
    rules = [part for rule in rules for part in getattr(rule, "rules", [rule])]
    for column in field.columns:
        cells = [cell for rule in rules for cell in getattr(rule, "cells", {}).get(column.name, ())]
        yield from ((field.name, *path) for path in _address_fields(column, cells))
    if not field.columns and any(_reads_address(rule, field.name) for rule in rules):
        yield (field.name,)


def _reads_address(rule: Rule, name: str) -> bool:
    """In JSON and XML, only the name of the field or of its key can say so."""
    if isinstance(rule, Json):
        return any(_ADDRESS_NAME.fullmatch(str(word).lstrip("@")) for word in (name, *rule.path[-1:]))
    return getattr(rule, "attribute", "") == "href"
