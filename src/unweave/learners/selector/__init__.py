"""The selector learner: the least fragile locator, reader and cut that reproduce the labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from unweave.errors import LearningError
from unweave.labels import FieldPath, Learned, Lesson
from unweave.learners.selector.names import Namer
from unweave.learners.selector.rows import learn_rows
from unweave.learners.selector.samples import Sample, Start, sample_of
from unweave.learners.selector.search import Search
from unweave.learners.selector.values import Choice, learn_values
from unweave.page.dom import ancestors
from unweave.page.page import Page
from unweave.sampling import spread
from unweave.values.text import fold
from unweave.wrapper.field import Field, Rule

_FRAGILE = 12.0
_VALUES_STUDIED = 20
_RIVALS = 8


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page]) -> Learned:
    path = (field.name,)
    labelled = {lesson.page.markup for lesson in lessons}
    others = [(page, page.root) for page in pages if page.markup not in labelled]
    samples = [sample for lesson in lessons if (sample := sample_of(lesson, lesson.page.root, path, ()))]
    choice = _Learner(lessons, several_pages=len(lessons) + len(others) > 1).learn(field, path, samples, others)
    if not choice.rules:
        raise LearningError(
            f"The selector method finds no rule for {field.name}. Check its examples, or try another method."
        )
    doubts = [*_other_places(field, choice, others), *_seen_once(path, lessons)]
    return Learned(choice.rules, _rivals(choice), doubts, fragile=choice.cost > _FRAGILE)


@dataclass
class _Learner:
    lessons: Sequence[Lesson]
    several_pages: bool

    @cached_property
    def data(self) -> set[str]:
        return {fold(text) for text in {label.mention.text for lesson in self.lessons for label in lesson.labels}}

    def learn(self, field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start]) -> Choice:
        values = [wanted.labels[0].mention.text for sample in samples for wanted in sample.wanted]
        values = spread(values, _VALUES_STUDIED)
        namer = Namer(field.name, values, self.data, self.several_pages or len(samples) > 1)
        rejected = (label.mention.element for lesson in self.lessons for label in lesson.rejected(path))
        namer.rejected = [around for element in rejected if element for around in [element, *ancestors(element)][:3]]
        if not field.columns:
            return learn_values(Search(field, path, namer, others), samples)
        return self._learn_rows(field, path, samples, others, namer)

    def _learn_rows(
        self, field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start], namer: Namer
    ) -> Choice:
        """One layout for all the examples; failing that, one for those that it serves and another for the rest."""
        filled = [sample for sample in samples if sample.lesson.rows(path, sample.row)]
        if not filled:
            return Choice()
        choice = learn_rows(field, path, samples, others, namer, self.learn)
        empty = [s for s in filled if not any(rule.matches(s.page, s.scope, field) for rule in choice.rules)]
        if not choice.rules or not empty or len(empty) == len(filled):
            return choice
        first = self._learn_rows(field, path, [sample for sample in samples if sample not in empty], (), namer)
        second = self._learn_rows(field, path, empty, (), namer)
        return Choice(first.rules + second.rules, first.cost + second.cost, first.errors + second.errors)


def _other_places(field: Field, choice: Choice, others: Sequence[Start]) -> Iterator[str]:
    """Rules that read the value somewhere else, unless the unlabelled pages show that they always agree."""

    def texts(rule: Rule) -> list[list[str]]:
        return [[fold(match.mention.text) for match in rule.matches(page, root, field)] for page, root in others]

    by_place: dict[str, Rule] = {}
    for tried in choice.rivals:
        by_place.setdefault(tried.mention.describe(), tried.rule)
    own, *rest = list(by_place.items())[:4] or [("", choice.rules[0])]
    expected = texts(own[1]) if rest else []
    if places := [place for place, rule in rest if not others or texts(rule) != expected]:
        how = "differs on some pages" if others else "may differ on other pages"
        yield f"taken from {own[0]}; the value also stands in {' and '.join(places)}, which {how}"


def _seen_once(path: FieldPath, lessons: Sequence[Lesson]) -> Iterator[str]:
    if sum(bool(lesson.facts(path) or lesson.rows(path)) for lesson in lessons) == 1:
        yield "seen on one page only; a second example would show what stays from page to page"


def _rivals(choice: Choice) -> list[tuple[Rule, ...]]:
    """The best few other rules for each place where the value stands."""
    by_place: dict[object, list[Rule]] = {}
    for tried in choice.rivals[1:]:
        by_place.setdefault(tried.mention, []).append(tried.rule)
    ranked = sorted((rank, n, rule) for n, rules in enumerate(by_place.values()) for rank, rule in enumerate(rules[:4]))
    return [(rule,) for _, _, rule in ranked[:_RIVALS]]
