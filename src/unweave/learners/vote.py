"""LODIE's learner: pages vote for absolute XPaths, and a winner is trusted only if reshuffled runs agree."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from unweave.errors import LearningError
from unweave.labels import Learned, Lesson
from unweave.page.dom import Element
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.passages import Passage, Passages, absolute_paths
from unweave.page.text import lines_of
from unweave.values.text import fold
from unweave.wrapper.cut import Cut
from unweave.wrapper.field import Field
from unweave.wrapper.select import Select
from unweave.wrapper.steps import XPath

_RERUNS = 9
_SAMPLED = 0.7
_VOTE = 0.5  # what the votes of all pages weigh, beside a dictionary score of at most 2
_INDEX = re.compile(r"\[\d+\]")
_PLAIN_TAG = re.compile(r"/([^/\[]*[^\w/\[-][^/\[]*)\[")
_LIST_LEVELS = 3
_MOST_PATTERNS = 4
_KEEP_BREAKS = ":not(br)"


@dataclass
class _Ballot:
    """One page as pairs of an XPath and a text, with the XPaths of its matches."""

    passages: dict[str, Passage]
    matched: dict[str, str]

    @classmethod
    def of(cls, lesson: Lesson, name: str) -> "_Ballot":
        outline, paths = lesson.page.view(Outline), lesson.page.view(absolute_paths)
        labels = [label for fact in lesson.facts((name,)) for label in fact if label.mention.in_text]
        numbers = {outline.piece_at(outline.range_of(label.mention)[0]): fold(label.mention.text) for label in labels}
        texts = lesson.page.view(Passages).texts
        matched = {paths[at]: key for at, key in numbers.items() if at < len(texts) and fold(texts[at].text) == key}
        return cls(dict(zip(paths, texts)), matched)

    def like(self, path: str) -> "_Ballot":
        tags = _INDEX.sub("", path)
        return _Ballot(self.passages, {at: key for at, key in self.matched.items() if _INDEX.sub("", at) == tags})

    def votes(self) -> list[str]:
        """The XPaths of the match that the page repeats most."""
        repeats = Counter(self.matched.values())
        most = max(repeats.values(), default=0)
        return [path for path, key in self.matched.items() if repeats[key] == most]


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page] = ()) -> Learned:
    if field.columns:
        raise LearningError(f"The vote method cannot learn rows, as {field.name} has. Use another method.")
    ballots = [_Ballot.of(lesson, field.name) for lesson in lessons]
    winner = _reliable_winner(field, ballots)
    rules = []
    for path in _with_variants(winner, ballots):
        shown = next(ballot.passages[path] for ballot in ballots if path in ballot.matched)
        rules.append(_rule(_merged(path, ballots) if field.many else path, shown))
    return Learned(tuple(dict.fromkeys(rules)))


def _with_variants(winner: str, ballots: list[_Ballot]) -> Iterator[str]:
    """The winner, then for the pages that lack it, their own winner among the XPaths equal to it but for indices."""
    path: str | None = winner
    for _ in range(_MOST_PATTERNS):
        if path is not None:
            yield path
            ballots = [ballot.like(winner) for ballot in ballots if path not in ballot.passages]
            path = _winner(ballots)


def is_list(field: Field, lessons: Sequence[Lesson]) -> bool:
    """Whether pages have other matches at XPaths that differ from the winner's only in an index near the end."""
    ballots = [_Ballot.of(lesson, field.name) for lesson in lessons]
    winner = _reliable_winner(field, ballots)
    return _merged(winner, ballots) != winner


def _reliable_winner(field: Field, ballots: list[_Ballot]) -> str:
    winner = _winner(ballots)
    if winner is None:
        raise LearningError(f"No whole text on the pages is a known {field.name}, so the vote method has no votes.")
    chooser, size = random.Random(0), max(round(_SAMPLED * len(ballots)), 1)
    runs = [_winner(chooser.sample(ballots, size)) for _ in range(_RERUNS)]
    agreeing = sum(other is not None and _equivalent(winner, other, ballots) for other in runs)
    if 2 * agreeing < _RERUNS:
        raise LearningError(f"The vote for {field.name} is unreliable: {agreeing} of {_RERUNS} reshuffled runs agree.")
    return winner


def _winner(ballots: list[_Ballot]) -> str | None:
    votes = Counter(path for ballot in ballots for path in ballot.votes())
    matches = Counter(path for ballot in ballots for path in ballot.matched)
    scores = {
        path: _dictionary_score(path, ballots) + _VOTE * votes[path] / len(ballots)
        for path, count in matches.items()
        if votes[path] or count > 1
    }
    return max(scores, key=scores.__getitem__, default=None)


def _dictionary_score(path: str, ballots: list[_Ballot]) -> float:
    """The share of an XPath's distinct values that are in the dictionary, and how near they are to one a page."""
    values = {fold(ballot.passages[path].text) for ballot in ballots if path in ballot.passages}
    known = {ballot.matched[path] for ballot in ballots if path in ballot.matched}
    return len(known) / len(values) + min(len(values), len(ballots)) / max(len(values), len(ballots))


def _equivalent(one: str, other: str, ballots: list[_Ballot]) -> bool:
    if _INDEX.sub("", one) == _INDEX.sub("", other):
        return True
    pairs = [(b.passages[one].text, b.passages[other].text) for b in ballots if {one, other} <= b.passages.keys()]
    return 2 * sum(fold(mine) == fold(theirs) for mine, theirs in pairs) > len(pairs)


def _merged(winner: str, ballots: list[_Ballot]) -> str:
    """The winner without the one index in which most of its fellow matches differ from it."""
    steps, pages_by_level = winner.split("/"), defaultdict(set)
    for number, ballot in enumerate(ballots):
        for path in ballot.matched if winner in ballot.matched else ():
            if _INDEX.sub("", path) == _INDEX.sub("", winner):
                levels = [level for level, step in enumerate(path.split("/")) if step != steps[level]]
                if len(levels) == 1 and len(steps) - 1 - _LIST_LEVELS < levels[0] < len(steps) - 1:
                    pages_by_level[levels[0]].add(number)
    level = max(pages_by_level, key=lambda level: len(pages_by_level[level]), default=None)
    if level is None or len(pages_by_level[level]) < 0.1 * sum(winner in ballot.matched for ballot in ballots):
        return winner
    return "/".join([*steps[:level], _INDEX.sub("", steps[level]), *steps[level + 1 :]])


def _rule(path: str, shown: Passage) -> Select:
    """A locator ends at an element, so a text node among others is read as that element's own line."""
    find = (XPath(_PLAIN_TAG.sub("/*[", path.rpartition("/")[0])),)
    if isinstance(shown.scope, Element):
        return Select(find=find, hidden=shown.hidden)
    lines = lines_of(shown.element, _KEEP_BREAKS).split("\n")
    line = next((number for number, text in enumerate(lines) if shown.text in text), 0)
    return Select(find=find, skip=_KEEP_BREAKS, cut=Cut(line=line) if len(lines) > 1 else None, hidden=shown.hidden)
