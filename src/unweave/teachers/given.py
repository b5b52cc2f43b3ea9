"""The form that a field's examples are given in: as the page has them, or as the user wants them back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from msgspec.structs import replace

from unweave.examples.example import as_text
from unweave.page.attributes import is_link_attribute
from unweave.page.embedded import is_packed
from unweave.page.finder.exact import Finder
from unweave.page.finder.fuzzy import nearest
from unweave.page.finder.markup import mentions_of_markup
from unweave.page.finder.source import SourceIndex
from unweave.page.finder.typed import (
    mentions_converting_to,
    mentions_lacking_year,
    mentions_meaning,
    mentions_of_currency,
    whole_values,
)
from unweave.page.icons import icon_boxes
from unweave.page.links import full_address, is_absolute
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.scripts import scripts
from unweave.page.text import text_of
from unweave.values.compare import means
from unweave.values.conversion import DATED, MARKUP, MOMENTS, NUMERIC, Conversion, Type
from unweave.values.currencies import CODES
from unweave.values.recognizers import kind_of
from unweave.values.text import fold, has_markup, shorten, tidy
from unweave.values.wanted import Wanted, wanted_value
from unweave.wrapper.delimiters import read

_OTHER_CASE = 0.5
_BARE_PAGE = 200  # characters of text
_MOST_ICONS = 10
_MOST_IN_SOURCE = 1000
_SPREADSHEET_DIGITS = 11  # longer numbers are shown, and saved as CSV, in rounded form


class TypedFact(NamedTuple):
    """The `fact` of labels whose text is to be converted."""

    number: int
    wanted: Wanted


class Missing(Exception):
    """A value is not on its page. The message goes on from the field's name."""

    def __init__(self, message: str, option: str = "", nearest: str = "") -> None:
        super().__init__(message)
        self.option, self.nearest = option, nearest


@dataclass(frozen=True)
class GivenForm:
    converted: bool
    declared: Conversion | None
    counted: bool = False
    """The examples are numbers that the page may show as so many icons."""

    def find(self, page: Page, value: Any) -> tuple[list[Mention], Wanted | None]:
        """The value's mentions and, if they are to be converted, to what."""
        kind, text = self.declared.type if self.declared else "", as_text(value).strip()
        if kind == "boolean" and text.lower() in ("true", "false"):
            return [Mention(text.lower())], None
        if kind == "currency" and text in CODES:
            return mentions_of_currency(page, text) or self._missing(page, value), Wanted("currency", text)
        if kind in MARKUP and (found := mentions_of_markup(page, text, kind)):
            return found, None
        if self.converted:
            found, wanted = self._meaning(page, value)
        else:
            found, wanted = page.view(Finder).find(as_text(value)) or self._respelt(page, value), None
            found = self._whole(page, found)
        found += [Mention(f"{float(text):g}")] if self.counted else []
        return self._resolved(page, found or self._missing(page, value)), wanted

    @staticmethod
    def _missing(page: Page, value: Any) -> NoReturn:
        raise _not_there(page, value)

    def picked(self, page: Page, value: Any, mention: Mention) -> tuple[list[Mention], Wanted | None]:
        """The picked mention. It takes the value's text if that is another reading of the place, such as a full URL."""
        if self.declared and self.declared.type == "boolean" and isinstance(value, bool):
            return self.find(page, value)
        wanted = wanted_value(value) if self.converted else None
        if wanted and means(mention.text, wanted):
            wider = whole_values(page, [mention], wanted.type)[0]
            return [wider if means(wider.text, wanted) else mention], wanted
        if fold(mention.text) != fold(as_text(value)):
            others = self._meaning(page, value)[0] if wanted else page.view(Finder).find(as_text(value))
            here = (one for one in others if (one.node, one.attribute) == (mention.node, mention.attribute))
            mention = next((one for one in here if one.path == mention.path), mention)
        return self._resolved(page, [mention] if wanted else self._whole(page, [mention])), wanted

    def _whole(self, page: Page, found: list[Mention]) -> list[Mention]:
        """The type that was asked for reads a whole value, however little of it the example has."""
        if self.declared and self.declared.type in (*NUMERIC, *MOMENTS):
            return whole_values(page, found, self.declared.type)
        return found

    def _meaning(self, page: Page, value: Any) -> tuple[list[Mention], Wanted | None]:
        wanted = wanted_value(value)
        found = mentions_meaning(page, wanted, self.declared) if wanted else []
        if not found and wanted and wanted.type == "date" and str(wanted.value).endswith("-01"):
            wanted = Wanted("month", str(wanted.value)[:7])  # a spreadsheet makes June 2010 the first of June
            found = mentions_meaning(page, wanted)
        if not found and (wanted_day := wanted_value(value)) and wanted_day.type == "date":
            found, wanted = mentions_lacking_year(page, str(wanted_day.value)), wanted_day
        return found, wanted

    def _respelt(self, page: Page, value: Any) -> list[Mention]:
        found = []
        if self.declared and self.declared.type in ("isbn", "phone"):
            found = mentions_converting_to(page, as_text(value), self.declared)
        if isinstance(value, str):
            return found or page.view(Finder).with_whole_words(value) or _in_source(page, value)
        return found or self._meaning(page, value)[0]

    def _resolved(self, page: Page, found: list[Mention]) -> list[Mention]:
        """Asking for the type url is the same as typing the full address."""
        if not self.declared or self.declared.type != "url" or self.declared.apply(found[0].text):
            return found
        links = [one for one in found if is_link_attribute(one.attribute)] or found
        resolved = [replace(one, text=full_address(one.text, page.base_url, page.encoding, True)) for one in links]
        if not is_absolute(resolved[0].text):
            raise Missing(
                f'"{shorten(found[0].text)}" cannot become a URL, because {page.name} does not say where it came from. '
                "Give the full address as the example.",
                "Or give the page's own with --url or in _url.",
            )
        return resolved


def _in_source(page: Page, value: str) -> list[Mention]:
    """Where the tree has no such text: in a comment, in a script, or in plain text that looks like a tag."""
    if page.kind != "html" or any(map(is_packed, scripts(page.utf8, value.encode(errors="replace")))):
        return []
    occurrences = page.view(SourceIndex).find(value)[:_MOST_IN_SOURCE]
    found = (Mention(read(page.source[start:end], raw), span=(start, end)) for start, end, raw in occurrences)
    return [mention for mention in found if mention.text.casefold() == tidy(value).casefold()]


def form_of(given: Sequence[tuple[Page, Any]], declared: Conversion | None) -> GivenForm:
    """A field is converted if all its examples are numbers, or all dates, and not all are text that is on its page."""
    wanted = [wanted_value(value) for _, value in given]
    families = {one and _family(one.type) for one in wanted}
    if len(families) > 1 or None in families or (declared and _family(declared.type) not in families):
        return GivenForm(False, declared)
    as_typed = all(isinstance(value, str) and _stands_as_typed(page, value) for page, value in given)
    is_rating = all(
        one and one.is_number and 0 <= 2 * float(one.value) <= 2 * _MOST_ICONS and float(one.value) % 0.5 == 0
        for one in wanted
    )
    return GivenForm(not as_typed, declared, is_rating and given[0][0].view(_has_icons))


def _has_icons(page: Page) -> bool:
    return next(icon_boxes(page.root), None) is not None


def implied_type(given: Sequence[tuple[Page, Any]]) -> Conversion | None:
    """What examples ask for by their form alone: true and false, or a currency's code or markup that is not shown."""
    texts = [as_text(value).strip() for _, value in given]
    kinds: dict[Type, bool] = {
        "boolean": {text.lower() for text in texts} <= {"true", "false"},
        "currency": CODES.issuperset(texts),
        "html": any(map(has_markup, texts)),
    }
    kind = next((kind for kind, fits in kinds.items() if fits), None)
    if kind is None:
        return None
    as_typed = all(isinstance(value, str) and page.view(Finder).find(value) for page, value in given)
    return None if as_typed else Conversion(kind)


def _stands_as_typed(page: Page, text: str) -> bool:
    if page.view(Finder).find(text):
        return True
    wanted = wanted_value(text)
    return not (wanted and mentions_meaning(page, wanted)) and bool(_in_source(page, text))


def _family(type: str) -> str:
    return "number" if type in NUMERIC else "date" if type in DATED else type


def weight_of(mention: Mention, value: Any) -> float:
    """A mention in the example's own letter case is the likelier one."""
    if mention.text == value:
        return 1.0
    typed, shown = ("".join(filter(str.isalpha, text)) for text in (as_text(value), mention.text))
    return _OTHER_CASE if typed != shown and typed.casefold() == shown.casefold() else 1.0


def _not_there(page: Page, value: Any) -> Missing:
    wanted = wanted_value(value)
    text = str(wanted.value) if wanted and not wanted.is_number else as_text(value)
    near = nearest(page, text)
    hint = f'The nearest text there is "{shorten(near.text)}" (in {near.describe()}). ' if near else ""
    if (wanted and wanted.is_number and len(text) > _SPREADSHEET_DIGITS) or "E+" in text:
        hint += "If a spreadsheet made a number of a code, format the column as text and enter the code again. "
    elif isinstance(value, str) and kind_of(value) == "date" and not wanted:
        hint += "If a spreadsheet rewrote the date, format the column as text, or write the date as 2010-06-25. "
    if is_bare := bool(page.root.select("script")) and len(text_of(page.root, skip="head")) < _BARE_PAGE:
        hint += "The page has scripts and hardly any text. If JavaScript fills it, save it from a browser. "
    return Missing(
        f'"{shorten(text)}" is not on {page.name}.\n'
        f"{hint}Correct the example, or leave the value empty if the page has none.",
        "To run its scripts, add --render." * is_bare,
        near.text if near else "",
    )
