"""Pages that a site shows in place of the one that was asked for: errors, blocks, logins and notices."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from stringzilla import find

from unweave.page.dom import unescape
from unweave.page.page import Page
from unweave.page.regions import MARGINS
from unweave.page.text import text_of
from unweave.printable import counted
from unweave.values.text import tidy

Barrier = Literal["error", "login", "notice"]

_PLAIN_ERROR = (
    r"(?:page|product|file) (?:was |could )?not (?:be )?found|error\W*[45]\d\d|[45]\d\d\W*error|service unavailable"
    r"|internal server error|bad gateway|too many requests|seite nicht gefunden|page (?:introuvable|non trouvée)"
    r"|página (?:no|não) encontrada|pagina (?:non trovata|niet gevonden)"
    r"|nie znaleziono strony|stránka nenalezena|sidan hittades inte|sayfa bulunamadı|страница не найдена"
    r"|ページが見つかりません(?:でした)?|页面不存在|找不到[页頁]面|페이지를 찾을 수 없습니다"
)
# A book or a film may be called any of these.
_PERHAPS_ERROR = r"not found|access denied|forbidden|just a moment|attention required|are you a robot|40[34]"
_ERROR = re.compile(
    r"(?:^|[|:–—-]\s)\W*(?:oops\W*|sorry\W*)?(?P<status>(?:error\W*)?[45]\d\d\W*)?"
    rf"(?:(?P<plain>{_PLAIN_ERROR})|{_PERHAPS_ERROR})\W*(?:$|[|:–—-]\s|\()"
)
_PARTS = re.compile(r"[|:–—-]\s")
_LOGIN = re.compile(r"(?:^|[|:–—-]\s)(?:please )?(?:log|sign)[ -]?in(?: required| to [^|]+)?\W*(?:$|[|:–—-]\s)")
_HEADLINE = re.compile(rb"([^<>]{0,300}>)(?:\s*<[a-z][^<>]{0,200}>){0,3}\s*([^<]{1,120}(?=<))?", re.IGNORECASE)
_CAPITALS = re.compile(rb"<[A-Z]")
_PASSWORD = re.compile(rb"""<input\b[^<>]{0,500}\btype=["']?password""")
_NOT_TEXT = re.compile(rb"<(script|style|svg)\b.*?</\1|<[^<>]*>|\s+", re.DOTALL)
_SHORT = 300  # characters, in a notice or over a login form
_SHORTEST_NAME = 4
_NEAR = 20_000
_ADVICE: dict[Barrier, tuple[str, str]] = {
    "error": ("an error or a block", "Check the addresses, or fetch them again later and more slowly"),
    "login": ("a login form", "Fetch them again with a signed-in session's cookie"),
    "notice": ("the same short notice", "Fetch them again when the site is back"),
}


class Headlines(NamedTuple):
    """A page's title and its first `h1`, as found without a parse."""

    title: str
    heading: str
    heading_end: int
    """Where the `h1`'s start tag ends; 0 if there is none."""

    @property
    def error(self) -> Literal["", "perhaps", "plain"]:
        """Whether they say that this is an error or a block page."""
        found = [match for text in (self.title, self.heading) if (match := _error_in(text))]
        return "plain" if any(match["plain"] or match["status"] for match in found) else "perhaps" if found else ""


def headlines_of(source: bytes) -> Headlines:
    (title, _), (heading, end) = _first(source, b"<title"), _first(source, b"<h1")
    return Headlines(title, heading, end)


def is_titled_by(source: bytes, names: Iterable[str]) -> bool:
    """Whether the page's title starts with one of these names, and is no error message."""
    title = _first(source, b"<title")[0]
    return any(len(name) >= _SHORTEST_NAME and title.startswith(name) for name in names) and not _error_in(title)


def _error_in(text: str) -> re.Match[str] | None:
    """A message is the whole text, or a part of it between separators."""
    parts = _PARTS.finditer(text := text.lower())
    return _ERROR.match(text) or next(filter(None, (_ERROR.match(text, part.start()) for part in parts)), None)


def _first(source: bytes, tag: bytes) -> tuple[str, int]:
    start = find(source, tag)
    if start < 0 and _CAPITALS.search(source, 0, _SHORT):
        start = source.find(tag.upper())
    found = _HEADLINE.match(source, start + len(tag)) if start >= 0 else None
    return (tidy(unescape((found[2] or b"").decode(errors="replace"))), found.end(1)) if found else ("", 0)


def barrier_of(source: bytes) -> Barrier | None:
    """What a page that does not fit shows instead, if it says so itself."""
    headlines = headlines_of(source)
    if headlines.error:
        return "error"
    says_login = any(_LOGIN.search(text.lower()) for text in (headlines.title, headlines.heading))
    return "login" if says_login or _asks_for_password(source, headlines) else None


def _asks_for_password(source: bytes, headlines: Headlines) -> bool:
    """Whether a password box is all that follows the heading. One in a site's header or footer is on every page."""
    start = headlines.heading_end
    if len(source) - start > _NEAR and not start:
        return False
    box = _PASSWORD.search(source, start, start + _NEAR)
    if box is None:
        return False
    end = source.find(b"</main", start) if start else -1
    if 0 <= end < box.start() or b"<footer" in source[start : box.start()]:
        return False
    return len(_NOT_TEXT.sub(b"", source[start : box.start() if start else None])) < _SHORT


def showing_notice(pages: Iterable[Page]) -> set[Page]:
    """The pages that have a heading and a few words for content, and the same as another page has."""
    by_content = defaultdict(list)
    for page in pages:
        body = page.copy().root.select_one("body")
        content = body and (body.select_one('main,[role="main"]') or body)
        if content and content.select_one("h1,h2") and 0 < len(text := text_of(content, MARGINS)) < _SHORT:
            by_content[text].append(page)
    return {page for group in by_content.values() if len({(p.name, p.markup) for p in group}) > 1 for page in group}


def barrier_lines(counts: Mapping[Barrier, int]) -> list[str]:
    """What so many pages showed, and what to do about it."""
    return [
        f"{counted(counts[barrier], 'page')} showed {shown}, which is no redesign. {advice}."
        for barrier, (shown, advice) in _ADVICE.items()
        if counts.get(barrier)
    ]
