"""Pages that the profiles have seen before. There, a value that changed can be told from a rule that slipped."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from unweave.page.attributes import attribute_of
from unweave.page.dom import Element
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.passages import Passages
from unweave.page.regions import in_margin
from unweave.wrapper.barriers import headlines_of
from unweave.wrapper.field import Field, first_matches
from unweave.wrapper.places import is_struck
from unweave.wrapper.profile import Profile, fingerprint
from unweave.wrapper.reading import Reading

_TITLE_PARTS = re.compile(r" [|–—·-] ")
_FEWEST_ITEMS = 3
_LONGEST_CONVERTED = 50


class Revisits:
    """A page is taken to be a known one if its headline is a known value, and no other page's."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self._fields = fields
        self._names = {c for field in fields if field.profile and not field.many for c in field.profile.checksums}
        self._pages: dict[str, Page | None] = {}
        self._seen = 0

    def add(self, reading: Reading) -> None:
        headlines = headlines_of(reading.page.utf8)
        names = (headlines.heading, _TITLE_PARTS.split(headlines.title)[0])
        for name in self._names.intersection(map(fingerprint, names)):
            self._pages[name] = None if name in self._pages else reading.page.copy()
        self._seen += 1

    def moved(self) -> dict[str, int]:
        """For each field, on how many more known pages its known value stands elsewhere than where the rules read."""
        moved = Counter[str]()
        pages = {page.markup: page for page in self._pages.values() if page and self._seen > 1}
        for page in pages.values():
            moved.update(dict(self._moves(page.copy())))
        return dict(moved)

    def _moves(self, page: Page) -> Iterator[tuple[str, int]]:
        """1 for a field whose value has moved, and -1 for one that still gives it."""
        matches = {field.name: first_matches(field.rules, page, None, field) for field in self._fields}
        read = {place.element for found in matches.values() for match in found for place in match.mentions()}
        for field in self._fields:
            if field.columns or not field.profile:
                continue
            value = field.value(matches[field.name], [])
            given = {fingerprint(item) for item in (value if field.many else [value]) if item is not None}
            if field.many:
                shown = _shown(page, field, field.profile, set())
                if len(shown) >= _FEWEST_ITEMS:
                    yield field.name, 1 if 2 * len(shown & given) < len(shown) else -1
            elif given & field.profile.checksums:
                yield field.name, -1
            elif given and field.profile.would_know(*given):
                taken = read if field.profile.is_numeric else set()  # another field may well show the same number
                yield field.name, min(len(_shown(page, field, field.profile, taken)), 1)


def _shown(page: Page, field: Field, profile: Profile, taken: set[Element | None]) -> set[str]:
    """The checksums of the field's known values that the page shows as its own."""

    def checksum(text: str) -> str:
        return fingerprint(field.convert.apply(text) if field.convert and len(text) < _LONGEST_CONVERTED else text)

    places = (m for m in page.view(_whole_values) if m.element not in taken and (m.in_text or not profile.is_numeric))
    return profile.checksums.intersection(checksum(mention.text) for mention in places)


def _whole_values(page: Page) -> list[Mention]:
    texts = (passage.mention((0, len(passage.text))) for passage in page.view(Passages).all)
    stated = (
        Mention(attribute_of(element, attribute), element, attribute)
        for tag, attribute in (("meta", "content"), ("img", "src"), ("a", "href"))
        for element in page.root.select(f"{tag}[{attribute}]")
    )
    return [m for m in (*texts, *stated) if m.element and not (in_margin(m.element) or is_struck(m))]
