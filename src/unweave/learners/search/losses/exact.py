"""The loss for examples, which are trusted: one miss outweighs any fragility."""

import re
from collections.abc import Sequence

from unweave.learners.search import costs
from unweave.learners.search.extras import Extras, extras_of
from unweave.learners.search.losses.unlabelled import with_unlabelled
from unweave.learners.search.losses.values import ValueLoss
from unweave.learners.search.samples import Sample, WantedValue
from unweave.learners.search.search import Trial, Verdict
from unweave.page.captions.wording import is_caption
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.rows.likeness import Likeness
from unweave.values.text import fold
from unweave.values.words import RUNS
from unweave.wrapper.field import Match, Rule
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Find

_WRONG = 1.5
_ANY_MISS = 0.2
_UNLIKE_ITEM = 0.6
_RIVAL_MARGIN = 2.0
_WIDE_MARGIN = 3.5
_CAPTION_TAG = re.compile(r"(?:th|dt|label|h[2-6])\b")


class ExactLoss(ValueLoss):
    most_samples = 12
    is_trusted = True

    def error_cost(self, samples: Sequence[Sample]) -> float:
        return costs.MISS / min(len(samples), 4)

    def margin(self, trial: Trial) -> float:
        """More examples leave less in doubt. Unlabelled pages, and a list's other items, may favour a costlier rule."""
        if self.field.many and (trial.extras.alike or not trial.extras.convincing):
            return _WIDE_MARGIN
        count = len(trial.verdicts)
        return _RIVAL_MARGIN / min(count, 3) + _WIDE_MARGIN * (bool(self.others) and count == 1)

    def review(self, trial: Trial) -> bool:
        served = sum(bool(v.found) and not v.wrong and not sample.optional for sample, v in trial.verdicts.items())
        unconfirmed = served == 1 and sum(bool(sample.wanted) for sample in trial.verdicts) > 1
        return served > 0 and not (unconfirmed and self._may_remember(trial.rule))

    def _may_remember(self, rule: Rule) -> bool:
        """Whether a rule holds words that could be one page's data. Only a second page can show that they are not."""
        if not isinstance(rule, Select):
            return False
        captions = [step.caption for step in rule.find if isinstance(step, Find) and not _CAPTION_TAG.match(step.css)]
        texts = [*captions, *((rule.cut.after, rule.cut.before) if rule.cut else ())]
        doubtful = (text for text in texts if not is_caption(text) and not self.namer.affinity(text))
        return any(len(word) > 2 and not word.islower() for text in doubtful for word in RUNS.findall(text))

    def reranked(self, trials: list[Trial]) -> list[Trial]:
        return with_unlabelled(trials, self.field, self.others) if self.others and trials else trials

    def is_open(self, verdict: Verdict) -> bool:
        return bool(verdict.error)

    def shortfall(self, verdict: Verdict) -> float:
        return len(verdict.missed) + verdict.wrong + _UNLIKE_ITEM * verdict.extras.unlike

    def compare(self, matches: list[Match], sample: Sample) -> Verdict:
        found = [match.mention for match in (matches if self.field.many else matches[:1])]
        if not found:
            return Verdict(1.0, sample.wanted) if sample.wanted and not sample.optional else Verdict()
        if sample.rejected and any(sample.lesson.rejects(self.path, mention) for mention in found):
            return Verdict(_WRONG, sample.wanted, True, found)
        if not sample.wanted:
            return Verdict(found=found) if sample.optional else Verdict(_WRONG, [], True, found)
        if self.field.many:
            return _compare_lists(found, sample)
        fact = sample.wanted[0]
        if fold(found[0].text) not in fact.keys or not _stands_at(fact, found[0], sample):
            return Verdict(_WRONG, sample.wanted, True, found)
        rivals = {fold(match.mention.text) for match in matches[1:4]} - fact.keys
        return Verdict(found=found, cost=costs.FIRST_OF_SEVERAL * bool(rivals) + costs.STEP * len(rivals))


def _stands_at(fact: WantedValue, mention: Mention, sample: Sample) -> bool:
    return fact.place is None or fact.place == sample.page.view(Outline).place(mention)


def _compare_lists(found: list[Mention], sample: Sample) -> Verdict:
    waiting: dict[str, list[int]] = {}
    for number, mention in enumerate(found):
        waiting.setdefault(fold(mention.text), []).append(number)
    taken, missed = [], []
    for fact in sample.wanted:
        numbers = next((waiting[key] for key in fact.keys if waiting.get(key)), [])
        if (at := next((at for at, n in enumerate(numbers) if _stands_at(fact, found[n], sample)), None)) is None:
            missed.append(fact)
        else:
            taken.append(numbers.pop(at))
    listed = [found[number] for number in taken]
    others = [found[n] for key, numbers in waiting.items() if key not in sample.covered for n in numbers]
    is_copy = len(taken) > 1 and {fold(item.text) for item in others} == {fold(item.text) for item in listed}
    if is_copy or _repeats_a_place(found, sample.page):
        extras = Extras(len(taken), 0, len(others), 1)
    else:
        extras = extras_of(sample.page, listed, others, rows=False)
    swamped = extras.unlike > extras.alike and extras.unlike > 2 * len(sample.wanted) + 5
    swamped = swamped or sample.page.view(Likeness).are_unlike_facts(listed, others)
    wrong = not taken or swamped or (sample.complete and bool(others))
    error = _WRONG if wrong else _ANY_MISS * bool(missed) + (1 - _ANY_MISS) * len(missed) / len(sample.wanted)
    return Verdict(error, missed, wrong, found, costs.DETOUR * (taken != sorted(taken)), extras)


def _repeats_a_place(found: list[Mention], page: Page) -> bool:
    """Matches that nest in each other give the same text twice."""
    if len({mention.node for mention in found}) < 2 or not found[0].in_text:
        return False
    outline = page.view(Outline)
    first = outline.place(found[0])
    return any(outline.place(other) == first for other in found[1:] if other.text == found[0].text)
