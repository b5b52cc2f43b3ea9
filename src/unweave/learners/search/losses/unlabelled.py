"""What unlabelled pages or rows show of the rules that fit the examples."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import inf

from msgspec.structs import replace

from unweave.learners.search import costs
from unweave.learners.search.candidates.guards import is_guard
from unweave.learners.search.samples import Sample, Start
from unweave.learners.search.search import Trial
from unweave.page.mention import Mention
from unweave.page.outline import folded_title
from unweave.page.site import constancy
from unweave.sampling import spread
from unweave.values.recognizers import AMOUNTS, TEXT, kind_of
from unweave.values.shape import shape_distance
from unweave.values.text import fold
from unweave.wrapper.field import Field
from unweave.wrapper.select import Select

_MOST_WEIGHED = 90
_WEIGHED_A_MENTION = 18
_MOSTLY = 0.75
_MOST_COUNTED = 4  # pages; more make a sign no surer


def with_unlabelled(trials: list[Trial], field: Field, others: Sequence[Start]) -> list[Trial]:
    """The trials that could still win, best first, with the cost of what they give elsewhere."""
    elsewhere, best = _Elsewhere(field, list(trials[0].verdicts), others), inf
    weighed: list[Trial] = []
    by_mention: Counter[Mention] = Counter()
    for trial in trials:
        if trial.total > best + costs.NAME or len(weighed) == _MOST_WEIGHED:
            break
        by_mention[trial.mention] += 1
        if by_mention[trial.mention] <= _WEIGHED_A_MENTION:
            trial.cost += elsewhere.cost(trial)
            best = min(best, trial.total)
            weighed.append(trial)
    return sorted(weighed, key=lambda trial: trial.total)


class _Elsewhere:
    def __init__(self, field: Field, samples: Sequence[Sample], others: Sequence[Start]) -> None:
        self.field, self.others = field, others
        given = [(sample, fact.labels[0].mention.text) for sample in samples for fact in sample.wanted]
        self.known = [text for _, text in spread(given, 12)]
        kinds = {kind_of(text[:60]) for text in self.known}
        self.kind = kinds.pop() if len(kinds) == 1 else TEXT
        self.in_title = not field.many and all(
            not sample.row and fold(text) in sample.page.view(folded_title) for sample, text in given
        )
        # Each further example page has tested the rule better than unlabelled ones can.
        self.weight = 1 / len({sample.lesson for sample, _ in given})
        self._is_unlike = cache(self._differs)

    def cost(self, trial: Trial) -> float:
        rule = trial.rule
        if isinstance(rule, Select) and rule.cut and is_guard(rule.cut):
            rule = replace(rule, cut=None)  # what a guard turns away is neither missing nor wrong
        found = [(page, rule.matches(page, scope, self.field)) for page, scope in self.others]
        values = [(page, [match.mention.text for match in spread(matches, 5)]) for page, matches in found if matches]
        empty, counted = 1 - len(values) / len(found), min(len(found), _MOST_COUNTED)
        # One or two pages may simply lack the value.
        cost = costs.EMPTY_ELSEWHERE * (empty > _MOSTLY) * min(
            1.0, (counted + 1) / _MOST_COUNTED
        ) + costs.DETOUR * empty * (self.weight > 0.4)
        unlike = sum(sum(map(self._is_unlike, texts)) / len(texts) for _, texts in values)
        cost += costs.UNLIKE_ELSEWHERE * unlike / len(found)
        # The first of a menu or an index may be the page's name by chance.
        if self.in_title and any(verdict.cost >= costs.FIRST_OF_SEVERAL for verdict in trial.verdicts.values()):
            titled = sum(fold(texts[0]) in page.view(folded_title) for page, texts in values)
            cost += costs.TEMPLATE_ELSEWHERE * counted * (1 - titled / len(found))
        if len(self.known) == 1:
            cost += costs.TEMPLATE_ELSEWHERE * constancy(self.known, [texts for _, texts in values], len(found))
        return self.weight * cost

    def _differs(self, text: str) -> bool:
        if self.kind != TEXT and kind_of(text[:60]) not in (AMOUNTS if self.kind in AMOUNTS else (self.kind,)):
            return True
        return min(shape_distance(text, example) for example in self.known) > 0.5
