"""The selector learner: the least fragile locator, reader and cut that reproduce the labels."""

from collections.abc import Iterator, Sequence

from unweave.errors import LearningError as LearningError
from unweave.errors import NoRule
from unweave.labels import FieldPath, Learned, Lesson
from unweave.learners.search.candidates.names import Namer
from unweave.learners.search.fields import FieldSearch
from unweave.learners.search.losses.exact import ExactLoss
from unweave.learners.search.samples import Sample, Start
from unweave.learners.search.samples import sample_of as sample_of
from unweave.learners.search.tables import learn_rows
from unweave.learners.search.values import Choice, ValueSearch
from unweave.page.dom import ancestors as ancestors
from unweave.page.page import Page
from unweave.sampling import spread as spread
from unweave.values.text import fold
from unweave.wrapper.field import Field, Rule

_FRAGILE = 12.0
_RIVALS = 8


def learn_field(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page]) -> Learned:
    search = FieldSearch(lessons, pages, _learn_values, learn_rows)
    choice = search.learn(field)
    if not choice.rules:
        raise NoRule(f"The selector method finds no rule for {field.name}. Check its examples")
    doubts = [*_other_places(field, choice, search.others), *_seen_once((field.name,), lessons)]
    return Learned(choice.rules, _rivals(choice), doubts, fragile=choice.cost > _FRAGILE)


def _learn_values(
    field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start], namer: Namer
) -> Choice:
    return ValueSearch(ExactLoss(field, path, namer, others)).learn(samples)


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
