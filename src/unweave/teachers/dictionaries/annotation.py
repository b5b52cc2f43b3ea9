"""Labelling pages from dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from unweave.labels import Label, Lesson
from unweave.page.page import Page
from unweave.page.passages import Passages, absolute_paths
from unweave.page.site import Site, is_constant
from unweave.teachers.dictionaries.dictionary import Dictionary
from unweave.teachers.dictionaries.evidence import Evidence, names_subject
from unweave.values.compare import key_of


def teach_softly(pages: Sequence[Page], dictionaries: Mapping[str, Dictionary], site: Site) -> list[Lesson]:
    """Weighted labels on entries, on their look-alikes, and on what stands after the field's name."""
    fields = [Evidence(dictionary, site) for dictionary in dictionaries.values()]
    return [Lesson(page, [label for f in fields for label in f.labels(page, f.clues(page))]) for page in pages]


def teach_exactly(pages: Sequence[Page], dictionaries: Mapping[str, Dictionary]) -> list[Lesson]:
    """LODIE's annotation: a whole text equals an entry. An XPath with one text across the site is boilerplate."""
    seen: dict[str, list[str]] = defaultdict(list)
    for page in pages:
        for path, passage in zip(page.view(absolute_paths), page.view(Passages).texts):
            seen[path].append(passage.text)
    boilerplate = {path for path, texts in seen.items() if is_constant(texts)}
    return [_matches(page, {name: own.keys for name, own in dictionaries.items()}, boilerplate) for page in pages]


def teach_constants(pages: Sequence[Page], dictionaries: Mapping[str, Dictionary]) -> list[Lesson]:
    """For a field that was lost with the boilerplate: the one entry that most pages repeat more than any other."""
    texts = [Counter(key_of(passage.text) for passage in page.view(Passages).texts) for page in pages]
    constants = {}
    for name, dictionary in dictionaries.items():
        votes = Counter(_most_repeated(counts, dictionary) for counts in texts)
        constants[name] = {key for key, count in votes.items() if len(key) > 3 and 2 * count > len(pages)}
    return [_matches(page, {n: keys for n, keys in constants.items() if not names_subject(n)}, set()) for page in pages]


def _most_repeated(counts: Counter[str], dictionary: Dictionary) -> str:
    top = Counter({key: count for key, count in counts.items() if key in dictionary.keys}).most_common(2)
    (key, most), (_, second) = [*top, ("", 1), ("", 1)][:2]
    return key if most > second else ""


def _matches(page: Page, entries: Mapping[str, set[str]], boilerplate: set[str]) -> Lesson:
    labels = []
    for path, passage in zip(page.view(absolute_paths), page.view(Passages).texts):
        if path not in boilerplate and (key := key_of(passage.text)):
            labels += [Label(passage.mention(), (name,), fact=key) for name, keys in entries.items() if key in keys]
    return Lesson(page, labels)
