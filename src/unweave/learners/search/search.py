"""The search: candidates are tried cheapest first, until none that is left can beat the best under the loss."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from unweave.learners.search import costs
from unweave.learners.search.extras import Extras
from unweave.learners.search.samples import Sample, WantedValue
from unweave.limits import check_learning_time
from unweave.page.mention import Mention
from unweave.wrapper.field import Rule


class Candidate(NamedTuple):
    cost: float
    rule: Rule
    mention: Mention
    """What it was made to read."""


@dataclass
class Verdict:
    """What a rule did on one sample."""

    error: float = 0.0
    """About 1 for missing all that is wanted there."""
    missed: list[WantedValue] = field(default_factory=list)
    wrong: bool = False
    found: list[Mention] = field(default_factory=list)
    cost: float = 0.0
    """Fragility that shows only when the rule runs."""
    extras: Extras = field(default_factory=Extras)


@dataclass
class Trial:
    """A rule, and what it did on all the samples."""

    rule: Rule
    mention: Mention
    cost: float
    errors: float = 0.0
    verdicts: dict[Sample, Verdict] = field(default_factory=dict)
    extras: Extras = field(default_factory=Extras)

    @property
    def total(self) -> float:
        return self.cost + self.errors


class Loss(ABC):
    effort = 0
    """About how many places have been read."""

    @abstractmethod
    def verdict(self, rule: Rule, sample: Sample) -> Verdict: ...

    @abstractmethod
    def error_cost(self, samples: Sequence[Sample]) -> float:
        """What an error of 1 on one sample costs."""

    def review(self, trial: Trial) -> bool:
        """Add what only all the verdicts together show to the trial's cost. False rules it out."""
        return True

    def margin(self, trial: Trial) -> float:
        """How far past this trial's total the search goes on, for rivals and for rules that give more of a list."""
        return 0.0


class Search:
    def __init__(self, loss: Loss, samples: Sequence[Sample]) -> None:
        self.loss, self.samples = loss, samples
        self.trials: list[Trial] = []
        self._error_cost = loss.error_cost(samples)
        self._order = list(samples)
        self._seen: set[Rule] = set()
        self.bound = inf
        """No costlier candidate can win, or be a rival."""

    @property
    def best(self) -> Trial | None:
        return min(self.trials, key=lambda trial: trial.total, default=None)

    def explore(self, candidates: Iterable[Candidate], effort: int) -> None:
        """The candidates come cheapest first. Once some rule is found, no more than `effort` is spent."""
        budget = self.loss.effort + effort
        for candidate in candidates:
            if candidate.cost > self.bound or (self.trials and self.loss.effort > budget):
                return
            if candidate.rule not in self._seen:
                self._seen.add(candidate.rule)
                if trial := self.attempt(candidate, self.bound):
                    self.keep(trial)

    def attempt(self, candidate: Candidate, bound: float = inf) -> Trial | None:
        check_learning_time()
        trial = Trial(candidate.rule, candidate.mention, candidate.cost)
        for at, sample in enumerate(self._order):
            verdict = trial.verdicts[sample] = self.loss.verdict(trial.rule, sample)
            trial.extras.add(verdict.extras)
            trial.cost += verdict.cost / len(self.samples)
            trial.errors += verdict.error * self._error_cost
            if trial.total > bound:
                self._order.insert(0, self._order.pop(at))  # the next rule is likely to fail here too
                return None
        return trial if self.loss.review(trial) else None

    def keep(self, trial: Trial) -> None:
        self.trials.append(trial)
        self.bound = min(self.bound, trial.total + trial.extras.cost(0) + self.loss.margin(trial))

    def ranked(self) -> list[Trial]:
        """Best first. Giving fewer like items than another rule does has its cost, which only now is known."""
        fewest = min((trial.errors for trial in self.trials), default=0.0)
        most = max((trial.extras.gain for trial in self.trials if trial.errors <= fewest + costs.TIE), default=0.0)
        priced = (dataclasses.replace(trial, cost=trial.cost + trial.extras.cost(most)) for trial in self.trials)
        return sorted(priced, key=lambda trial: trial.total)
