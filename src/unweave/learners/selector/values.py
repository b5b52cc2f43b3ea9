"""Learning a value or a list: one rule if one will do, else alternatives, or for a mixed list a union."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from unweave.learners.selector.samples import Sample
from unweave.learners.selector.search import Search, Tried
from unweave.sampling import spread
from unweave.values.text import fold
from unweave.wrapper.field import Rule, first_matches
from unweave.wrapper.select import Union

_MOST_RULES = 4
_SAMPLES = 12
_ANOTHER_RULE = 4.0


@dataclass
class Choice:
    rules: tuple[Rule, ...] = ()
    cost: float = 0.0
    errors: int = 0
    rivals: list[Tried] = field(default_factory=list)


def learn_values(search: Search, samples: Sequence[Sample]) -> Choice:
    """Learn on a few samples, and again with those that went wrong, so that long tables cost little more."""
    if not any(sample.wanted for sample in samples):
        return Choice()
    first = next(sample for sample in samples if sample.wanted)
    chosen = list(dict.fromkeys([first, *spread(samples, _SAMPLES)]))
    choice = Choice()
    for _ in range(3):
        choice = _cover(search, chosen)
        failed = _failures(search, choice.rules, samples)
        choice.errors = len(failed)
        fresh = [sample for sample in failed if sample not in chosen]
        if not fresh:
            break
        chosen += spread(fresh, 4)
    return choice


def _failures(search: Search, rules: tuple[Rule, ...], samples: Sequence[Sample]) -> list[Sample]:
    results = ((sample, first_matches(rules, sample.page, sample.scope, search.field)) for sample in samples)
    return [sample for sample, matches in results if not search.judge.compare(matches, sample).right]


def _cover(search: Search, samples: list[Sample]) -> Choice:
    ranked = search.ranked(samples)
    if not ranked:
        return Choice()
    best = ranked[0]
    choice = Choice((best.rule,), best.cost - best.errors, rivals=[t for t in ranked if t.errors == best.errors])
    for _ in range(_MOST_RULES - 1):
        failed = _failures(search, choice.rules, samples)
        if not any(sample.wanted for sample in failed):
            break
        options = [
            *_with_alternative(search, choice.rules, samples, failed),
            *_with_union(search, choice.rules, failed),
        ]
        scored = [(_missing(search, rules, samples), cost, rules) for cost, rules in options]
        missing, cost, rules = min(scored, key=lambda option: option[:2], default=(float("inf"), 0.0, ()))
        if missing >= _missing(search, choice.rules, samples):
            break
        choice = Choice(rules, choice.cost + _ANOTHER_RULE + 0.3 * cost)
    return choice


def _missing(search: Search, rules: tuple[Rule, ...], samples: Sequence[Sample]) -> float:
    results = (search.judge.compare(first_matches(rules, s.page, s.scope, search.field), s) for s in samples)
    return sum(len(outcome.missed) + outcome.wrong + 0.6 * outcome.extras.unlike for outcome in results)


def _with_alternative(
    search: Search, rules: tuple[Rule, ...], samples: list[Sample], failed: list[Sample]
) -> list[tuple[float, tuple[Rule, ...]]]:
    """Another rule for the failed samples: after the others where they find nothing, else before them."""
    needed = [sample for sample in failed if sample.wanted]
    empty = all(not first_matches(rules, sample.page, sample.scope, search.field) for sample in needed)
    rest = [replace(s, optional=bool(s.wanted) or s.optional) for s in samples if s not in needed]
    rest = [sample for sample in rest if not (empty and sample.wanted)]
    best = search.ranked([*needed, *rest])[:1]
    return [(t.cost - t.errors, order) for t in best for order in ((*rules, t.rule), (t.rule, *rules))]


def _with_union(search: Search, rules: tuple[Rule, ...], failed: list[Sample]) -> list[tuple[float, tuple[Rule, ...]]]:
    """Another rule for the items that a list still lacks."""
    if not search.field.many:
        return []
    rest = []
    for sample in failed:
        outcome = search.judge.compare(first_matches(rules, sample.page, sample.scope, search.field), sample)
        if outcome.missed and outcome.found:
            rest.append(replace(sample, wanted=outcome.missed, covered={fold(m.text) for m in outcome.found}))
    parts = rules[0].rules if isinstance(rules[0], Union) else rules[:1]
    return [
        (t.cost - t.errors, (Union((*parts, t.rule)), *rules[1:])) for t in (search.ranked(rest)[:1] if rest else ())
    ]
