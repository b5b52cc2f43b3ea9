"""Labelling pages from dictionaries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from unweave.knowledge.keys import key_of
from unweave.labels import Label, Lesson
from unweave.page.page import Page
from unweave.page.passages import Passages, absolute_paths
from unweave.teachers.dictionaries.dictionary import Dictionary
from unweave.teachers.dictionaries.evidence import Evidence
from unweave.teachers.dictionaries.site import Site


def teach_softly(pages: Sequence[Page], dictionaries: Mapping[str, Dictionary]) -> list[Lesson]:
    """Weighted labels on entries, on their look-alikes, and on what stands after the field's name."""
    site = Site(pages)
    fields = [Evidence(dictionary, site) for dictionary in dictionaries.values()]
    return [Lesson(page, [label for f in fields for label in f.labels(page, f.clues(page))]) for page in pages]


def teach_exactly(pages: Sequence[Page], dictionaries: Mapping[str, Dictionary]) -> list[Lesson]:
    """LODIE's annotation: a whole text equals an entry. An XPath with one text across the site is boilerplate."""
    seen: dict[str, list[str]] = defaultdict(list)
    for page in pages:
        for path, passage in zip(page.view(absolute_paths), page.view(Passages).texts):
            seen[path].append(passage.text)
    boilerplate = {path for path, texts in seen.items() if len(texts) > 1 and len(set(texts)) == 1}
    lessons = []
    for page in pages:
        labels = []
        for path, passage in zip(page.view(absolute_paths), page.view(Passages).texts):
            if path not in boilerplate and (key := key_of(passage.text)):
                names = [name for name, dictionary in dictionaries.items() if key in dictionary.keys]
                labels += [Label(passage.mention(), (name,), fact=key) for name in names]
        lessons.append(Lesson(page, labels))
    return lessons
