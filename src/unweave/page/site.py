"""Template or data: what stays the same from page to page, or from row to row, is the template's."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import takewhile

from unweave.page.dom import Scope
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages
from unweave.values.compare import key_of, word_keys
from unweave.values.text import fold

MOST = 0.6
"""The share of pages or rows that must show a text for it to be the template's."""
_ALMOST_ALL = 0.85
_FEWEST_PAGES = 3
_FEWEST_FRAMED = 5


def is_constant(values: Sequence[Hashable]) -> bool:
    """Whether a place shows the same on all of several pages or rows."""
    return len(values) > 1 and len(set(values)) == 1


def constancy(own: list[str], others: list[list[str]], tried: int) -> float:
    """From 0 to 4, the evidence that a place is the template's: how many other pages show the same there, up to 4."""
    return min(tried - 0.6, 4) * others.count(own) / tried


def recurs_in(text: str, places: Sequence[tuple[Page, Scope]]) -> bool:
    """Whether most of these pages or rows show the text."""
    key = fold(text)
    return sum(key in page.view(Outline).key(scope) for page, scope in places) >= MOST * len(places)


class Site:
    """A sample of a site's pages."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.size = len(pages)
        self.key = lru_cache(maxsize=None)(key_of)
        self.words = lru_cache(maxsize=None)(word_keys)
        self._placed: Counter[tuple[str, str]] = Counter()
        self._anywhere: Counter[str] = Counter()
        alone: dict[str, set[str]] = defaultdict(set)
        for page in pages:
            for place, found in page.view(Passages).by_place.items():
                alone[place].update(passage.text for passage in found if len(found) == 1)
            passages = page.view(Passages).all
            self._placed.update({(passage.place, passage.text) for passage in passages})
            self._anywhere.update({passage.text for passage in passages})
        self._words = Counter(word for text in self._anywhere for word in set(self.words(text)))
        self._alone = alone
        self._frames = {place: _frame(texts) for place, texts in alone.items() if len(texts) > 1}
        self.framed_texts = [
            (place, text[len(before) : len(text) - len(after)])
            for place, (before, after) in self._frames.items()
            if before or after
            for text in alone[place]
        ]

    def frame(self, passage: Passage) -> tuple[str, str]:
        """The words that every page has before and after its own text in this place, as "Review" after a name."""
        before, after = self._frames.get(passage.place, ("", ""))
        return (before, after) if passage.text.startswith(before) and passage.text.endswith(after) else ("", "")

    def is_surely_framed(self, passage: Passage) -> bool:
        """A few texts may share their first word by chance."""
        return len(self._alone[passage.place]) >= _FEWEST_FRAMED

    def is_constant(self, passage: Passage) -> bool:
        return self._placed[passage.place, passage.text] >= max(_FEWEST_PAGES, _ALMOST_ALL * self.size)

    def recurs(self, text: str) -> bool:
        """Whether the text is on enough pages to be a label."""
        return self._anywhere[text] >= 0.25 * self.size and (self._anywhere[text] > 1 or self.size < _FEWEST_PAGES)

    def word_rate(self, word: str) -> float:
        """The share of the site's distinct texts that have the word."""
        return self._words[word] / max(len(self._anywhere), 1)


def _frame(texts: set[str]) -> tuple[str, str]:
    split = [text.split(" ") for text in texts]
    before, after = _shared_start(split), _shared_start([words[::-1] for words in split])[::-1]
    stop = "." * (bool(before) and not after and all(text.endswith(".") for text in texts))
    return "".join(f"{word} " for word in before), "".join(f" {word}" for word in after) + stop


def _shared_start(texts: list[list[str]]) -> list[str]:
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*texts))]
