"""Template or data: what stays the same from page to page, or from row to row, is the template's."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from urllib.parse import urlsplit

from unweave.page.dom import Scope
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages
from unweave.page.regions import main_heading
from unweave.page.text import text_of
from unweave.values.cldr import CURRENCY_SIGNS
from unweave.values.compare import key_of, word_keys
from unweave.values.months import is_calendar_word
from unweave.values.text import Span, fold, has_digits, is_unspaced
from unweave.values.words import FIELD_NAMES, FUNCTION_WORDS, RUNS

MOST = 0.6
"""The share of pages or rows that must show a text for it to be the template's."""
_ALMOST_ALL = 0.85
_FEWEST_PAGES = 3
_FEWEST_FRAMED = 5
_SHORT_VALUE = 60  # a longer one shares words with any template
_FEW_VALUES = 500  # with more, nearly any word is a piece of one
_WORD = re.compile(r"[^\W\d_]{3,}")
_CAPTION_END = re.compile(r"(?:[^\W\d_]+ )?[^\W\d_][\w.-]* ?(?::(?!\d)|：)")
_FIGURE = re.compile(rf"\d+(?:[.,]\d+)*|(?<!\d)(?<!\d )[{CURRENCY_SIGNS}]++(?! ?[-\d])")
_DATE_GAP = 6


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


class OwnData:
    """What may be the labelled pages' own: the values, and the words of short ones, of headings and of addresses."""

    def __init__(self, values: Iterable[str], pages: Iterable[Page] = ()) -> None:
        texts = set(values)
        self._keys = set(map(fold, texts))
        short = [text for text in texts if len(text) < _SHORT_VALUE] if len(texts) < _FEW_VALUES else []
        self._unspaced = [text for text in short if is_unspaced(text[:1])]
        words = (word for text in (*short, *map(_subject, pages)) for word in _WORD.findall(text))
        self._words = set(map(fold, words)).difference(FUNCTION_WORDS, FIELD_NAMES) | self._keys

    def is_value(self, text: str) -> bool:
        return fold(text) in self._keys

    def words_in(self, text: str) -> list[Span]:
        """Where the text has words of the data, outside its captions."""
        spans = [found.span() for found in _WORD.finditer(text) if fold(found[0]) in self._words]
        spans += [(at, at + len(value)) for value in self._unspaced if (at := text.find(value)) >= 0]
        return _outside_captions(text, spans)

    def is_named(self, name: str) -> bool:
        """Whether a class or an id is made of the data's words alone, as an anchor is made of its heading."""
        words = RUNS.findall(name)
        return (len(words) > 1 or name.istitle()) and all(fold(word) in self._words for word in words)

    def is_data(self, text: str) -> bool:
        """Whether half of the text is."""
        quoted = sum(end - start for start, end in self.words_in(text))
        return self.is_value(text) or (quoted > 0 and 2 * quoted >= sum(map(str.isalpha, text)))


def figures_in(text: str) -> list[Span]:
    """Where a text has what is data on any page: numbers, the months and days beside them, and marks such as "$$"."""
    spans = [found.span() for found in _FIGURE.finditer(text)]
    for word in _WORD.finditer(text) if spans else ():
        if has_digits(text[max(0, word.start() - _DATE_GAP) : word.end() + _DATE_GAP]) and is_calendar_word(word[0]):
            spans.append(word.span())
    return sorted(_outside_captions(text, spans))


def _outside_captions(text: str, spans: list[Span]) -> list[Span]:
    captions = [found.span() for found in _CAPTION_END.finditer(text)] if spans else []
    return [(start, end) for start, end in spans if not any(first <= start < last for first, last in captions)]


def _subject(page: Page) -> str:
    """The page's heading and the last part of its address."""
    heading = page.view(main_heading)
    address = urlsplit(page.url or page.stated_url or "").path.rstrip("/").rpartition("/")[2]
    return f"{text_of(heading)[: 2 * _SHORT_VALUE] if heading else ''} {address}"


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
