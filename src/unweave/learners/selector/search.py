"""The search for the cheapest rule that gives a value or a list."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from operator import itemgetter

from unweave.labels import FieldPath
from unweave.learners.selector import costs
from unweave.learners.selector.candidates import Proposer, place_cost
from unweave.learners.selector.closeness import distance_costs
from unweave.learners.selector.elsewhere import Elsewhere
from unweave.learners.selector.likeness import Extras
from unweave.learners.selector.names import Namer
from unweave.learners.selector.samples import Sample, Start, Wanted
from unweave.learners.selector.trial import Judge, Outcome
from unweave.limits import check_learning_time
from unweave.page.captions.wording import is_caption
from unweave.page.dom import holds
from unweave.page.mention import Mention
from unweave.page.outline import anchor_node
from unweave.values.words import RUNS
from unweave.wrapper.field import Field, Rule
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Find

_LABEL_TAG = re.compile(r"(?:th|dt|label|h[2-6])\b")
_MENTIONS = 14
_MOST_TRIED = 2500
_MOST_EFFORT = 40_000
_MOST_WEIGHED = 90
_WEIGHED_A_MENTION = 18
_RIVAL_MARGIN = 2.0
_LIST_MARGIN = 3.5


@dataclass
class Tried:
    rule: Rule
    mention: Mention
    cost: float
    outcomes: list[Outcome]
    errors: float = 0.0
    extras: Extras = field(default_factory=Extras)


@dataclass
class Search:
    field: Field
    path: FieldPath
    namer: Namer
    others: Sequence[Start]

    def __post_init__(self) -> None:
        self.judge = Judge(self.field, self.path)

    def ranked(self, samples: Sequence[Sample]) -> list[Tried]:
        """The plausible rules, best first. If the first example's mentions give no flawless one, a miss seeds more."""
        seed = next(sample for sample in samples if sample.wanted and not sample.optional)
        seeds = [(seed, seed.wanted[0])]
        tried = self.explore(samples, *seeds[0], [])
        for _ in range(2):
            best = min(tried, key=lambda t: t.cost + t.errors, default=None)
            misses = [(s, w) for s, o in zip(samples, best.outcomes) for w in o.missed] if best else []
            misses = misses if best else [(sample, wanted) for sample in samples for wanted in sample.wanted[-1:]]
            fresh = [miss for miss in misses if not any(miss[1] is wanted for _, wanted in seeds)]
            if not fresh:
                break
            seeds.append(fresh[len(fresh) // 2])
            tried = self.explore(samples, *seeds[-1], tried)
        fewest = min((t.errors for t in tried), default=0.0)
        most_gain = max((t.extras.gain for t in tried if t.errors == fewest), default=0.0)
        for t in tried:
            t.cost += t.errors + (t.extras.cost(most_gain) if self.field.many else 0.0)
        tried.sort(key=lambda t: t.cost)
        return self._weigh_elsewhere(tried, samples) if self.others else tried

    def explore(self, samples: Sequence[Sample], seed: Sample, wanted: Wanted, tried: list[Tried]) -> list[Tried]:
        bound = min((self._bound(attempt, samples) for attempt in tried), default=float("inf"))
        seen = {t.rule for t in tried}
        budget = self.judge.effort + _MOST_EFFORT
        for _, (cost, rule, mention) in zip(range(_MOST_TRIED), self._cheapest_first(seed, wanted)):
            if cost > bound or (tried and self.judge.effort > budget):
                break
            if rule not in seen:
                seen.add(rule)
                if attempt := self.attempt(Tried(rule, mention, cost, []), samples, bound):
                    tried.append(attempt)
                    bound = min(bound, self._bound(attempt, samples))
        return tried

    def _bound(self, attempt: Tried, samples: Sequence[Sample]) -> float:
        """The cost past which no rule can beat this one or be its rival. More examples leave less in doubt."""
        margin = _RIVAL_MARGIN / min(len(samples), 3) + 3.0 * (bool(self.others) and len(samples) == 1)
        if self.field.many and (attempt.extras.alike or not attempt.extras.convincing):
            margin = _LIST_MARGIN  # a costlier rule may give more of the list
        return attempt.cost + attempt.errors + attempt.extras.cost(0) + margin

    def attempt(self, attempt: Tried, samples: Sequence[Sample], bound: float) -> Tried | None:
        # One miss must outweigh any fragility, however many samples share the blame.
        check_learning_time()
        weight = 1 / min(len(samples), 4)
        for sample in samples:
            outcome = self.judge.outcome(attempt.rule, sample)
            attempt.outcomes.append(outcome)
            attempt.extras.add(outcome.extras)
            attempt.cost += outcome.cost / len(samples)
            if outcome.wrong:
                attempt.errors += costs.WRONG * weight
            elif outcome.missed:
                attempt.errors += costs.MISS * weight * (0.2 + 0.8 * len(outcome.missed) / len(sample.wanted))
            if attempt.cost + attempt.errors > bound:
                return None
        served = sum(bool(o.found) and not o.wrong and not s.optional for s, o in zip(samples, attempt.outcomes))
        unconfirmed = served == 1 and sum(bool(sample.wanted) for sample in samples) > 1
        return attempt if served and not (unconfirmed and self._may_remember(attempt.rule)) else None

    def _may_remember(self, rule: Rule) -> bool:
        """Whether a rule holds words that could be one page's data. Only a second page can show that they are not."""
        if not isinstance(rule, Select):
            return False
        labels = [step.caption for step in rule.find if isinstance(step, Find) and not _LABEL_TAG.match(step.css)]
        texts = [*labels, *((rule.cut.after, rule.cut.before) if rule.cut else ())]
        doubtful = (text for text in texts if not is_caption(text) and not self.namer.affinity(text))
        return any(len(word) > 2 and not word.islower() for text in doubtful for word in RUNS.findall(text))

    def _cheapest_first(self, seed: Sample, wanted: Wanted) -> Iterator[tuple[float, Rule, Mention]]:
        """Candidates in order of cost. A mention's are made only once it could be the cheapest."""
        proposer = Proposer(self.namer, seed.page, seed.scope, self.field.many)
        waiting: list[tuple[float, int, Rule, Mention]] = []
        order = count()
        priced = [(base + _least_rule_cost(mention), base, mention) for base, mention in self.mentions(seed, wanted)]
        for least, base, mention in [*sorted(priced, key=itemgetter(0)), (float("inf"), 0.0, None)]:
            while waiting and waiting[0][0] <= least:
                cost, _, rule, source = heappop(waiting)
                yield cost, rule, source
            if mention is not None:
                for cost, rule in proposer.propose(mention):
                    heappush(waiting, (base + cost, next(order), rule, mention))

    def mentions(self, seed: Sample, wanted: Wanted) -> list[tuple[float, Mention]]:
        labels = [label for label in wanted.labels if label.picked] or wanted.labels
        if seed.row:
            inside = [label for label in labels if _in_row(seed, label.mention)]
            labels = inside or [label for label in labels if label.mention.span is None]
        if any(label.mention.in_text and label.mention.span is None for label in labels):
            # Where the page shows the value by itself, the same word in a link or in data is an echo of it.
            labels = [label for label in labels if label.mention.in_text or label.mention.span is None]
        mentions = [label.mention for label in labels]
        # A label's weight says how well its mention matches what was typed.
        priced = [place_cost(label.mention) + costs.OTHER_CASE * (1 - label.weight) for label in labels]
        if len(mentions) > 1 and not seed.row:
            priced = [a + b for a, b in zip(priced, distance_costs(seed.lesson, self.path, mentions))]
        ranked = sorted(zip(priced, mentions), key=lambda pair: pair[0] + 2.0 * (pair[1].span is not None))
        return sorted(ranked[:_MENTIONS], key=lambda pair: pair[0])

    def _weigh_elsewhere(self, tried: list[Tried], samples: Sequence[Sample]) -> list[Tried]:
        elsewhere, best = Elsewhere(self.field, samples, self.others), float("inf")
        weighed: list[Tried] = []
        by_mention: Counter[Mention] = Counter()
        for attempt in tried:
            if attempt.cost > best + 1.0 or len(weighed) == _MOST_WEIGHED:
                break
            by_mention[attempt.mention] += 1
            if by_mention[attempt.mention] <= _WEIGHED_A_MENTION:
                attempt.cost += elsewhere.cost(attempt.rule, attempt.outcomes[0].cost >= costs.FIRST_OF_SEVERAL)
                best = min(best, attempt.cost)
                weighed.append(attempt)
        return sorted(weighed, key=lambda t: t.cost)


def _least_rule_cost(mention: Mention) -> float:
    """About the least that locating and cutting out a mention can cost."""
    return 0.1 if mention.span is None else 0.6 if mention.in_text else 2.5


def _in_row(sample: Sample, mention: Mention) -> bool:
    if isinstance(sample.scope, tuple):
        row: Mention = sample.scope[1]
        return mention.path[: len(row.path)] == row.path
    node = anchor_node(sample.page, mention)
    return node is not None and holds(sample.scope, node)
