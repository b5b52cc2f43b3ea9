"""The loss for aligned labels, which are many, exactly placed, and now and then wrong.

The rule that most of them agree with wins, and so mends the alignment's slips.
"""

from collections.abc import Sequence

from unweave.learners.search import costs
from unweave.learners.search.candidates.guards import is_guard
from unweave.learners.search.losses.values import ValueLoss
from unweave.learners.search.samples import Sample
from unweave.learners.search.search import Trial, Verdict
from unweave.page.captions.wording import is_caption
from unweave.page.mention import JsonRow
from unweave.page.site import recurs_in
from unweave.values.text import caption_key, fold, has_digits, has_letters
from unweave.wrapper.field import Match
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Find

_WRONG, _PARTLY, _NEARLY = 1.3, 0.5, 0.25


class TolerantLoss(ValueLoss):
    def error_cost(self, samples: Sequence[Sample]) -> float:
        return 1.5 * costs.MISS / sum(bool(sample.wanted) for sample in samples)

    def least_gain(self, samples: Sequence[Sample]) -> float:
        return max(1.0, 0.04 * sum(bool(sample.wanted) for sample in samples))

    def compare(self, matches: list[Match], sample: Sample) -> Verdict:
        found = [match.mention for match in (matches if self.field.many else matches[:1])]
        values, keys = [fold(mention.text) for mention in found], [min(fact.keys) for fact in sample.wanted]
        if values == keys:
            return Verdict(found=found)
        if set(values) < set(keys):
            return Verdict(_PARTLY if values else 1.0, sample.wanted, found=found)
        shorter, longer = sorted(("".join(values), "".join(keys)), key=len)
        if shorter in longer and len(shorter) >= 0.8 * len(longer):
            return Verdict(_NEARLY, sample.wanted, found=found)
        return Verdict(_WRONG, sample.wanted, True, found)

    def review(self, trial: Trial) -> bool:
        """A rule may go by the template's words, but not by a value or by a highlighted query word."""
        if not isinstance(rule := trial.rule, Select) or (rule.cut and is_guard(rule.cut)):
            return False  # a guard would lose the values that other pages spell another way
        filled = [sample for sample in trial.verdicts if sample.wanted]
        places = [(sample.page, sample.scope) for sample in filled if not isinstance(sample.scope, JsonRow)]
        marks = [mark for mark in ((rule.cut.after, rule.cut.before) if rule.cut else ()) if not is_caption(mark)]
        if any(has_digits(mark) or (has_letters(mark) and not recurs_in(mark, places)) for mark in marks):
            return False
        captions = (step.caption for step in rule.find if isinstance(step, Find) and step.caption)
        return not any(_is_value(caption, filled) for caption in captions if not is_caption(caption))


def _is_value(caption: str, samples: list[Sample]) -> bool:
    """A caption that the values themselves hold is none, be it a whole value or a word in most of them."""
    key = caption_key(caption)
    holding = [value for sample in samples for fact in sample.wanted for value in fact.keys if key in value]
    return 3 * len(holding) > len(samples) or key in map(caption_key, holding)
