"""Where a page itself says that a text is a field: by a label, a header or a name in the markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from unweave.features.labels import LONGEST_LABEL, column
from unweave.knowledge.keys import words_of
from unweave.page.dom import ancestors
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages
from unweave.teachers.dictionaries.site import Site

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")
_LABEL_START = re.compile(r"[|·•;]")
_SYNONYMS = [
    set(group.split())
    for group in (
        "phone telephone tel",
        "website web homepage url",
        "author by",
        "address adr addr street",
        "price msrp",
        "manufacturer brand make",
        "company employer",
        "height ht",
        "weight wt",
        "rating rated",
        "publication pub",
    )
]
_FILLERS = frozenset({"of", "the", "has", "is", "s"})
_STEM = 6
_IN_MARKUP = 0.7


def name_words(name: str) -> list[str]:
    return [word for word in words_of(_CAMEL.sub(" ", name)) if word not in _FILLERS]


class Hints:
    """Finds one field's hints on pages."""

    def __init__(self, titles: Iterable[str], site: Site) -> None:
        self._site = site
        self._titles = [[_stems(word) for word in words] for words in map(name_words, titles) if words]
        self._known: dict[str, float] = {}

    def naming(self, label: str) -> float:
        """From 0 to 1, how well a label names the field."""
        if label not in self._known:
            words = [_stem(word) for word in name_words(label)] if len(label) <= LONGEST_LABEL else []
            best = max((_agreement(title, words) for title in self._titles), default=0.0)
            # "by" also comes before reviewers and sellers, and a colon shows that the words are a label.
            self._known[label] = 0.6 * best if words == ["by"] else best ** (0.6 if label.endswith(":") else 1)
        return self._known[label]

    def inline(self, before: str) -> float:
        """How well the words before a value, in its own text, name the field."""
        return self.naming(_LABEL_START.split(before)[-1].strip()) if before else 0.0

    def on(self, page: Page) -> dict[int, float]:
        """By the number of its text node, how surely the label before a text names the field."""
        texts, hints = page.view(Passages).texts, dict[int, float]()
        for label in texts:
            if (strength := self.naming(label.text)) and self._site.recurs(label.text):
                hints |= dict.fromkeys(_governed(texts, label), strength)
                if label.element.closest("th,td") is not None:
                    hints |= dict.fromkeys(_under(page, texts, label), strength)
        return hints

    def in_markup(self, passage: Passage) -> float:
        near = (passage.element, *islice(ancestors(passage.element), 2))
        names = [element.attr(name) or "" for element in near for name in ("class", "id", "itemprop", "property")]
        names += (passage.element.attr("href") or "").split("/")[-3:-1]
        return _IN_MARKUP * max((self.naming(word) for name in names for word in name.split()), default=0.0)


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM]


def _stems(word: str) -> set[str]:
    return {_stem(same) for group in (*_SYNONYMS, {word}) if word in group for same in group}


def _agreement(title: list[set[str]], words: list[str]) -> float:
    named = sum(not stems.isdisjoint(words) for stems in title if not _is_number(stems))
    used = sum(any(word in stems for stems in title) for word in words)
    if not named or (words[-1] != "by" and "by" in words and used == 1):
        return 0.0
    covered = sum(not stems.isdisjoint(words) for stems in title)
    return (0.6 + 0.4 * covered / len(title)) * (0.3 + 0.7 * used / len(words))


def _is_number(stems: set[str]) -> bool:
    return all(map(str.isdigit, stems))


def _governed(texts: list[Passage], label: Passage) -> Iterator[int]:
    """The first text after a label, and the like ones that follow it directly."""
    place = None
    for passage in texts[label.number + 1 : label.number + 40]:
        if not passage.text.strip(":,;|/·•()[]&-–— ") or passage.text == "and":
            continue
        if passage.text.endswith(":") or (place and (passage.place != place or place == label.place)):
            return
        place = passage.place
        yield passage.number
        if passage.element.tag not in ("a", "li", "span"):
            return


def _under(page: Page, texts: list[Passage], header: Passage) -> Iterator[int]:
    cells = (passage for passage in texts[header.number + 1 : header.number + 60] if "/td" in passage.place)
    return (passage.number for passage in cells if column(page, passage.element) == header.text)
