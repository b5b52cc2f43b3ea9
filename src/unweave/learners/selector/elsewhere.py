"""What unlabelled pages or rows show of a rule that fits the examples."""

from collections.abc import Sequence

from msgspec.structs import replace

from unweave.learners.selector import costs
from unweave.learners.selector.cuts import is_guard
from unweave.learners.selector.samples import Sample, Start
from unweave.page.outline import folded_title
from unweave.sampling import spread
from unweave.values.recognizers import kind_of
from unweave.values.shape import shape_distance
from unweave.values.text import fold
from unweave.wrapper.field import Field, Rule
from unweave.wrapper.select import Select


class Elsewhere:
    def __init__(self, field: Field, samples: Sequence[Sample], others: Sequence[Start]) -> None:
        self.field, self.others = field, others
        given = [(sample, wanted.labels[0].mention.text) for sample in samples for wanted in sample.wanted]
        self.known = [text for _, text in spread(given, 12)]
        self._unlike: dict[str, bool] = {}
        kinds = {kind_of(text[:60]) for text in self.known}
        self.kind = kinds.pop() if len(kinds) == 1 else "text"
        self.in_title = not field.many and all(
            not s.row and fold(text) in s.page.view(folded_title) for s, text in given
        )
        # Each further example page has tested the rule better than unlabelled ones can.
        self.weight = 1 / len({sample.lesson for sample, _ in given})

    def cost(self, rule: Rule, first_of_several: bool) -> float:
        if isinstance(rule, Select) and rule.cut and is_guard(rule.cut):
            rule = replace(rule, cut=None)  # what a guard turns away is neither missing nor wrong
        found = [(page, rule.matches(page, scope, self.field)) for page, scope in self.others]
        values = [(page, [match.mention.text for match in spread(matches, 5)]) for page, matches in found if matches]
        empty = 1 - len(values) / len(found)
        cost = costs.EMPTY_ELSEWHERE * (empty > 0.5) + 0.8 * empty * (self.weight > 0.4)
        unlike = sum(sum(map(self._is_unlike, texts)) / len(texts) for _, texts in values)
        cost += costs.UNLIKE_ELSEWHERE * unlike / len(found)
        if self.in_title and first_of_several:  # the first of a menu or an index may be the page's name by chance
            titled = sum(fold(texts[0]) in page.view(folded_title) for page, texts in values)
            cost += costs.NOT_IN_TITLE * min(len(found), 4) * (1 - titled / len(found))
        if len(self.known) == 1:
            same = sum(texts == self.known for _, texts in values)
            cost += costs.CONSTANT_ELSEWHERE * min(len(found) - 0.6, 4) * same / len(found)
        return self.weight * cost

    def _is_unlike(self, text: str) -> bool:
        if text not in self._unlike:
            self._unlike[text] = self._differs(text)
        return self._unlike[text]

    def _differs(self, text: str) -> bool:
        if self.kind != "text" and kind_of(text[:60]) != self.kind:
            return True
        return min(shape_distance(text, example) for example in self.known) > 0.5
