"""What some pages hold: a main list, the fields of a detail page, or neither."""

import re
from collections.abc import Sequence
from functools import cached_property
from statistics import median

from unweave.page.page import Page
from unweave.page.text import text_of
from unweave.teachers.alignment.columns import HEADINGS, Column
from unweave.teachers.alignment.details import varying_fields
from unweave.teachers.alignment.layout import Box, Layout
from unweave.teachers.alignment.records import Finder, RecordList
from unweave.teachers.alignment.units import PROSE

_SHELL_TEXT = 300  # characters
_MOUNT_POINTS = "#root:empty,#app:empty,#__next:empty,#__nuxt:empty,app-root:empty"
_SEARCH_WORDS = re.compile(r"(?i)\b(?:search|results|suche|recherche|búsqueda|ricerca)\b")
_FACTS_FOR_ALL_TEXT = 50  # how many varying fields would outweigh a list that held all of a page's text
_MAIN_SHARE = 0.4
_WHOLE_SHARE = 0.85


class Survey:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.layout = Layout(pages)
        self._finder = Finder(self.layout)
        self.lists = self._finder.lists()

    @cached_property
    def main(self) -> RecordList | None:
        """The best list, unless it is only a menu or an article's paragraphs."""
        return next((each for each in self.lists[:1] if _holds_records(each)), None)

    @cached_property
    def fields(self) -> list[Column]:
        """What varies from page to page, outside the lists of other things."""
        if len(self.layout.pages) < 2:
            return []
        lists = [each for each in self.lists if each.fields >= 2 and _rows_a_page(each) >= 1.5]
        listed = {part for each in lists for record in each.records for part in record.parts if isinstance(part, Box)}
        return varying_fields(self.layout, listed, self._finder.in_frame)

    @cached_property
    def has_details(self) -> bool:
        """Whether each page is about one thing, though it may list its reviews or its like as well."""
        main = self.main
        if all(map(_shows_search, self.layout.pages)):
            return False
        if main is None:
            return len(self.fields) > 1
        is_listing = _rows_a_page(main) >= 6 and "a" in main.shape and not main.in_frame
        if is_listing and main.share >= _WHOLE_SHARE:
            return False
        facts = [field for field in self.fields if not self._finder.in_frame(field.first.box)]
        if (
            len(facts) >= 3
            and any(field.inside("h1") for field in facts)
            and not (is_listing and main.share >= _MAIN_SHARE)
        ):
            return True
        labelled = [fact for fact in facts if (fact.prefix or fact.before).endswith(":") or fact.inside("td", "dd")]
        return len(facts) + 3 * len(labelled) >= _FACTS_FOR_ALL_TEXT * main.share

    @property
    def has_main_list(self) -> bool:
        """A detail page keeps a list that makes up much of it."""
        if self.main is None or not self.has_details:
            return self.main is not None
        weighty = self.main.share >= (_MAIN_SHARE if len(self.fields) >= 10 else _MAIN_SHARE / 2)
        return weighty and _rows_a_page(self.main) >= 3 and not self.main.in_frame

    @property
    def looks_like_shell(self) -> bool:
        """Whether the pages have scripts and next to no text."""
        return all(
            page.root.select_one("script") is not None
            and (
                sum(len(leaf.text) for leaf in leaves) < _SHELL_TEXT or page.root.select_one(_MOUNT_POINTS) is not None
            )
            for page, leaves in zip(self.layout.pages, self.layout.leaves)
        )


def _shows_search(page: Page) -> bool:
    """The main heading decides, since a site's name in its titles may have such a word."""
    headings = [text for heading in page.root.select("h1") if (text := text_of(heading))]
    titles = [title.text for title in page.root.select("head > title")]
    if any(heading in title and not _SEARCH_WORDS.search(heading) for heading in headings for title in titles):
        return False
    return any(_SEARCH_WORDS.search(text[:200]) for text in (*headings, *titles))


def _rows_a_page(found: RecordList) -> float:
    return len(found.records) / len({record.page for record in found.records})


def _holds_records(found: RecordList) -> bool:
    first, on_a_page = found.records[0].parts[0], _rows_a_page(found)
    if found.in_frame:
        return found.fields >= 3 and found.share >= 0.3 and on_a_page >= 4
    if found.fields >= 2:
        return on_a_page >= 3 or found.fields >= 2.5
    length, has_links = median(len(text_of(record.scope)) for record in found.records[:20]), "a" in found.shape
    is_prose = isinstance(first, Box) and first.tag == "p" and (length > PROSE or not has_links)
    # A few short links are a menu, wherever they stand.
    least = 3 if length > 20 or not found.shape.isdisjoint(HEADINGS) else 8 if has_links else 4
    return not is_prose and on_a_page >= least and found.share >= 0.4
