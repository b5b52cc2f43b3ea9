"""The loss for noisy labels: the support that a rule's values lack, beside the best that each page offers.

It is the log-likelihood of the labels if those on true values are far likelier than the others.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from statistics import mean

from msgspec.structs import replace

from unweave.labels import Label
from unweave.learners.search import costs
from unweave.learners.search.candidates.names import Namer
from unweave.learners.search.losses.support import Support, shown_range
from unweave.learners.search.losses.values import Seed, ValueLoss
from unweave.learners.search.samples import Sample, WantedValue
from unweave.learners.search.search import Search, Trial, Verdict
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.passages import Passages
from unweave.page.site import OwnData, is_constant
from unweave.values.recognizers import kind_of
from unweave.values.text import fold
from unweave.wrapper.field import Field, Match
from unweave.wrapper.select import Select

_SEEDS = 14
_SEEDS_A_SLOT = 2
_WEAKEST_SLOT = 0.45  # of the best one's weight
_ASSUMED = 0.4
_FAINT, _UNSUPPORTED = 0.15, 0.25  # of the usual support: what counts as none, and what such a value then loses
_TRIMS_SOME = 0.15
_ALL_SUPPORT = 2 * costs.MISS
_MOST_ITEMS = 100
_WIDEST_GAP = 45  # characters between two items of one list
_LONGEST_JOINT = 3  # letters, as in "and"; more are the next field's caption
_REMARK = re.compile(r"\([^()]*\)")
_AS_WELL = 0.9
_FAIR_SHARE = 0.45  # of the first value's usual support, which another item must have to be worth taking


class LikelihoodLoss(ValueLoss):
    """For a single value. Errors count in the usual support of the place that most labels share."""

    ways_a_reading = 40

    def __init__(self, field: Field, supports: dict[Sample, Support]) -> None:
        self.supports = supports
        slots = _slots(supports)
        self._total = sum(label.weight for label in slots[0].values()) if slots else 1.0
        self._usual = self._total / len(slots[0]) if slots else 1.0
        texts = [label.mention.text for _, fact in _slot_seeds(slots) for label in fact.labels]
        super().__init__(field, (field.name,), Namer(field.name, texts, OwnData(texts), several_examples=True))

    def seeds(self, search: Search) -> Iterator[Seed]:
        return _slot_seeds(_slots({sample: self.supports[sample] for sample in search.samples if not sample.optional}))

    def error_cost(self, samples: Sequence[Sample]) -> float:
        return _ALL_SUPPORT * self._usual / self._total

    def least_gain(self, samples: Sequence[Sample]) -> float:
        return 1.4

    def quality(self, mention: Mention, sample: Sample) -> float:
        """Teachers label attributes and JSON only where they know the value, so elsewhere some support is assumed."""
        support = self.supports[sample]
        return _ASSUMED * self._usual if support.only_text and not mention.in_text else support.quality(mention)

    def compare(self, matches: list[Match], sample: Sample) -> Verdict:
        best = max(self.supports[sample].heaviest / self._usual, _ASSUMED)
        if not matches:
            return Verdict(best, sample.wanted if best >= 0.7 else [])
        quality = self.quality(matches[0].mention, sample) / self._usual
        return Verdict(best - quality + _UNSUPPORTED * (quality < _FAINT), found=[matches[0].mention])

    def review(self, trial: Trial) -> bool:
        """A cut that leaves many values whole only shortens the others, as when it takes the subtitles off titles."""
        found = [(sample, mention) for sample, verdict in trial.verdicts.items() for mention in verdict.found]
        if isinstance(trial.rule, Select) and trial.rule.cut and not trial.rule.attribute:
            whole = sum(self.supports[s].outline.key(m.node or s.page.root) == fold(m.text) for s, m in found)
            trial.cost += _ALL_SUPPORT * _TRIMS_SOME * (whole > 0.2 * len(found))
        return len(found) >= min(2, len(self.supports))


class ListLikelihoodLoss(ValueLoss):
    """For widening a single value's rule into a list, where the labels show that its value has company."""

    ways_a_reading = 40

    def __init__(self, single: LikelihoodLoss, firsts: dict[Sample, Mention], usual: float, is_known: bool) -> None:
        """With `is_known`, the field is known to be a list, and words may stand between its items."""
        super().__init__(replace(single.field, many=True), single.path, single.namer)
        self._longest_joint = _WIDEST_GAP if is_known else _LONGEST_JOINT
        self.supports, self._firsts, self._usual = single.supports, firsts, usual
        self._constant = is_constant([mention.text for mention in firsts.values()])

    def seeds(self, search: Search) -> Iterator[Seed]:
        best = sorted(self._firsts, key=lambda sample: -_company(self.supports[sample], self._firsts[sample]))
        return (_seed(sample, self._firsts[sample]) for sample in best[:3])

    def error_cost(self, samples: Sequence[Sample]) -> float:
        return 3 * _ALL_SUPPORT / len(samples)

    def is_open(self, verdict: Verdict) -> bool:
        return False

    def gain(self, trial: Trial) -> float:
        """What a rule adds to the single one, for each page."""
        return mean(self._most(sample) - verdict.error for sample, verdict in trial.verdicts.items())

    def _most(self, sample: Sample) -> float:
        return (1 - _FAIR_SHARE) * min(len(self.supports[sample].labels), _MOST_ITEMS)

    def compare(self, matches: list[Match], sample: Sample) -> Verdict:
        support, first = self.supports[sample], self._firsts.get(sample)
        items, seen, gain = [match.mention for match in matches[:_MOST_ITEMS]], set[str](), 0.0
        if first is not None:
            seen.add(first.text)
            gain -= all(item.text != first.text for item in items) * (support.quality(first) / self._usual + 0.5)
        # What follows a constant is the next field, unless it is marked up alike.
        apart = self._constant and _strays(support, items, first)
        for item, near in zip(items, _in_company(support, items, first, self._longest_joint)):
            if item.text in seen:
                gain -= 0.1 * (item != first and len(items) > 1)
            else:
                near = near or _is_peer(support, item, first)
                gain += min(support.quality(item) / self._usual, 1) * (1 if near and not apart else 0.3) - _FAIR_SHARE
                seen.add(item.text)
        return Verdict(self._most(sample) - gain, found=items)


def _slots(supports: dict[Sample, Support]) -> list[dict[Sample, Label]]:
    """The places of the template that labels share, the heaviest first, each with its best label on each page."""
    slots: dict[Hashable, dict[Sample, Label]] = defaultdict(dict)
    for sample, support in supports.items():
        for label in support.labels:
            for slot in _slots_of(support, label.mention):
                if sample not in slots[slot] or label.weight > slots[slot][sample].weight:
                    slots[slot][sample] = label
    totals = {slot: sum(label.weight for label in labels.values()) for slot, labels in slots.items()}
    least = _WEAKEST_SLOT * max(totals.values(), default=0)
    return [slots[slot] for slot in sorted(slots, key=lambda slot: -totals[slot]) if totals[slot] >= least]


def _slot_seeds(slots: list[dict[Sample, Label]]) -> Iterator[Seed]:
    best = (sorted(slot.items(), key=lambda entry: -entry[1].weight)[:_SEEDS_A_SLOT] for slot in slots)
    starts = dict.fromkeys((sample, label.mention) for entries in best for sample, label in entries)
    return (_seed(sample, mention) for sample, mention in islice(starts, _SEEDS))


def _seed(sample: Sample, mention: Mention) -> Seed:
    if mention.in_text:
        outline = sample.page.view(Outline)
        mention = outline.mention(*shown_range(outline, mention)) or mention
    return sample, WantedValue([Label(mention, ())], {fold(mention.text)})


def _slots_of(support: Support, mention: Mention) -> list[Hashable]:
    """What a mention has in common with its like on other pages: its place, with and without the text before it."""
    if not mention.in_text:
        steps = tuple(step for step in mention.path if isinstance(step, str))
        return [(mention.place_name, mention.attribute, steps)]
    passages, (start, end) = support.page.view(Passages), shown_range(support.outline, mention)
    passage = passages.at(start)
    place = (passage.place, start == passage.start, end == passage.end, end > passage.end)
    return [place, (place, passages.before(passage))]


def _company(support: Support, mention: Mention) -> float:
    """The weight of the labels just after a value."""
    if not mention.in_text:
        return 0.0
    end = shown_range(support.outline, mention)[1]
    return support.quality(mention) + support.heaviest_between(end, end + _WIDEST_GAP)


def _in_company(support: Support, items: list[Mention], first: Mention | None, longest_joint: int) -> list[bool]:
    """Which items are in one unbroken run with the single rule's value."""
    if not all(item.in_text for item in items):
        return [True] * len(items)
    runs, number, end = [], 0, None
    for item in items:
        start, stop = shown_range(support.outline, item)
        gap = support.outline.folded[start if end is None else end : start]
        is_far = end is not None and abs(start - end) > max(_WIDEST_GAP, stop - start)
        number += is_far or sum(map(str.isalpha, _REMARK.sub("", gap))) > longest_joint
        runs.append(number)
        end = stop
    own = next((run for run, item in zip(runs, items) if first is not None and item.text == first.text), 0)
    return [run == own for run in runs]


def _is_peer(support: Support, item: Mention, first: Mention | None) -> bool:
    """A subject may have several numbers to call, anywhere on its page, of which nothing marks one as the main."""
    is_contact = kind_of(item.text) in ("phone", "email")
    return is_contact and first is not None and support.quality(item) >= _AS_WELL * support.quality(first)


def _strays(support: Support, items: list[Mention], first: Mention | None) -> bool:
    """Whether some items stand in another kind of place than the single rule's value."""
    passages = support.page.view(Passages)
    return (
        len(
            {
                passages.at(shown_range(support.outline, item)[0]).place
                for item in (*items, first)
                if item and item.in_text
            }
        )
        > 1
    )
