"""Pages that the profiles have seen before. There, a value that changed can be told from a rule that slipped."""

from collections import Counter
from collections.abc import Iterator, Sequence

from unweave.page.finder.exact import Finder
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.passages import Passages
from unweave.page.regions import in_margin
from unweave.wrapper.barriers import headlines_of
from unweave.wrapper.field import Field, first_matches
from unweave.wrapper.places import is_struck
from unweave.wrapper.profile import Profile, fingerprint
from unweave.wrapper.reading import Reading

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
        titled = (value for value in reading.record.values() if isinstance(value, str) and value in headlines.title)
        for name in self._names.intersection(map(fingerprint, (headlines.heading, *titled))):
            self._pages[name] = None if name in self._pages else reading.page.copy()
        self._seen += 1

    def moved(self) -> dict[str, int]:
        """The fields whose known values are mostly still on their pages, but not where the rules read; and how often."""
        moved, kept = Counter[str](), Counter[str]()
        pages = {page.markup: page for page in self._pages.values() if page and self._seen > 1}
        for page in pages.values():
            for name, has_moved in self._verdicts(page.copy()):
                (moved if has_moved else kept)[name] += 1
        return {name: count for name, count in moved.items() if count > kept[name]}

    def _verdicts(self, page: Page) -> Iterator[tuple[str, bool]]:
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
                    yield field.name, 2 * len(shown & given) < len(shown)
            elif given & field.profile.checksums:
                yield field.name, False
            elif given and field.profile.would_know(*given):
                # Another field, or the page's data, may well show the same number.
                yield field.name, bool(_shown(page, field, field.profile, read if field.profile.is_numeric else set()))


def _shown(page: Page, field: Field, profile: Profile, taken: set[object]) -> set[str]:
    """The checksums of the field's known values that the page shows as its own."""

    def checksum(text: str) -> str:
        return fingerprint(field.convert.apply(text) if field.convert and len(text) < _LONGEST_CONVERTED else text)

    places = (m for m in page.view(_whole_values) if m.element not in taken and (m.in_text or not profile.is_numeric))
    return profile.checksums.intersection(checksum(mention.text) for mention in places)


def _whole_values(page: Page) -> list[Mention]:
    finder = page.view(Finder)
    texts = (passage.mention((0, len(passage.text))) for passage in page.view(Passages).all)
    mentions = (*texts, *finder.attributes.mentions, *finder.json.mentions)
    return [m for m in mentions if m.element is None or not (in_margin(m.element) or is_struck(m))]
