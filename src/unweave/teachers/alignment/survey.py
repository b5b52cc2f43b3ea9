"""What some pages hold: a main list, the fields of a detail page, or neither."""

from collections.abc import Sequence
from functools import cached_property

from unweave.page.page import Page
from unweave.teachers.alignment.columns import Column
from unweave.teachers.alignment.details import varying_fields
from unweave.teachers.alignment.layout import Box, Layout
from unweave.teachers.alignment.records import Finder, RecordList

_SHELL_TEXT = 300  # characters
_MOUNT_POINTS = "#root:empty,#app:empty,#__next:empty,#__nuxt:empty,app-root:empty"
_MAIN_SHARE = 0.3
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
        lists = [each for each in self.lists if each.fields >= 2 and len(each.records) >= 3 * len(self.layout.pages)]
        listed = {part for each in lists for record in each.records for part in record.parts if isinstance(part, Box)}
        return varying_fields(self.layout, listed, self._finder.in_frame)

    @cached_property
    def has_details(self) -> bool:
        """Whether each page is about one thing, though it may list its reviews or its like as well."""
        if self.main is None or self.main.in_frame:
            return bool(self.fields)
        if self.main.share >= _WHOLE_SHARE:
            return False
        facts = [field for field in self.fields if not self._finder.in_frame(field.first.box)]
        labelled = [
            field for field in facts if (field.prefix or field.before).endswith(":") or field.inside("td", "dd")
        ]
        return len(facts) + 3 * len(labelled) >= 50 * self.main.share

    @property
    def has_main_list(self) -> bool:
        return self.main is not None and (not self.has_details or self.main.share >= _MAIN_SHARE)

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


def _holds_records(found: RecordList) -> bool:
    first, on_a_page = found.records[0].parts[0], len(found.records) / len({record.page for record in found.records})
    if found.in_frame:
        return found.fields >= 3 and found.share >= 0.5
    if found.fields >= 2:
        return on_a_page >= 3 or found.fields >= 2.5
    is_prose = isinstance(first, Box) and first.tag == "p"
    return not is_prose and on_a_page >= (8 if found.fields > 1 else 4) and found.share >= 0.4
