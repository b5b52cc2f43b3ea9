"""Trying a rule on the samples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from unweave.labels import FieldPath
from unweave.learners.selector import costs
from unweave.learners.selector.likeness import Extras, Likeness
from unweave.learners.selector.samples import Sample, Wanted
from unweave.page.mention import Mention
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.values.text import fold
from unweave.wrapper.field import Field, Match, Rule
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Steps, take_step

_LOOKED_AT = 4  # matches of a single value's rule, to see whether the first has rivals


@dataclass
class Outcome:
    """What a rule did on one sample."""

    missed: list[Wanted] = field(default_factory=list)
    wrong: bool = False
    cost: float = 0.0
    extras: Extras = field(default_factory=Extras)
    found: list[Mention] = field(default_factory=list)

    @property
    def right(self) -> bool:
        return not self.missed and not self.wrong


class Judge:
    """Runs rules for one field. Many locators lead to the same places, so each such result is judged once."""

    def __init__(self, field: Field, path: FieldPath) -> None:
        self.field, self.path = field, path
        self._as_list = replace(field, many=True)
        self._outcomes: dict[Any, Outcome] = {}
        self._texts: dict[Any, dict[Any, str]] = {}
        self.effort = 0
        """About how many places have been read."""
        self._places: dict[Any, tuple[Any, ...]] = {}

    def outcome(self, rule: Rule, sample: Sample) -> Outcome:
        if not isinstance(rule, Select):
            return self.compare(rule.matches(sample.page, sample.scope, self._as_list), sample)
        places = self._locate(rule.find, sample)
        key = (sample, places, rule.attribute, rule.skip, rule.joints, rule.cut, rule.absolute, rule.hidden)
        if key not in self._outcomes:
            outcome = self._outcomes[key] = self.compare(self._read(rule, sample.page, places), sample)
            outcome.cost += 0.0 if self.field.many else min(1.5, 0.01 * len(places))
        return self._outcomes[key]

    def _locate(self, steps: Steps, sample: Sample) -> tuple[Any, ...]:
        if not steps:
            return (sample.scope,)
        if (steps, sample.scope) not in self._places:
            starts = self._locate(steps[:-1], sample)
            self._places[steps, sample.scope] = tuple(take_step(steps[-1], sample.page, starts))
        return self._places[steps, sample.scope]

    def _read(self, rule: Select, page: Page, places: Sequence[Any]) -> list[Match]:
        texts = self._texts.setdefault((rule.attribute, rule.skip, rule.joints, rule.preformatted), {})
        self.effort += len(places)
        if self.field.many:
            found = rule.read(page, places, True, texts)
            self.effort += 3 * len(found)
            return found
        found = []
        for place in places:
            found += rule.read(page, (place,), False, texts)
            if len(found) == _LOOKED_AT:
                break
        return found

    def compare(self, matches: list[Match], sample: Sample) -> Outcome:
        found = [match.mention for match in (matches if self.field.many else matches[:1])]
        if not found:
            return Outcome([] if sample.optional else sample.wanted)
        place = sample.page.view(Outline).place
        if sample.rejected and any(sample.lesson.rejects(self.path, mention) for mention in found):
            return Outcome(sample.wanted, wrong=True, found=found)
        if not sample.wanted:
            return Outcome(wrong=not sample.optional, found=found)
        if self.field.many:
            return self._compare_lists(found, sample)
        wanted = sample.wanted[0]
        if fold(found[0].text) not in wanted.keys or (wanted.place is not None and wanted.place != place(found[0])):
            return Outcome(sample.wanted, wrong=True, found=found)
        rivals = {fold(match.mention.text) for match in matches[1:_LOOKED_AT]} - wanted.keys
        return Outcome(cost=costs.FIRST_OF_SEVERAL * bool(rivals) + 0.2 * len(rivals), found=found)

    def _compare_lists(self, found: list[Mention], sample: Sample) -> Outcome:
        place = sample.page.view(Outline).place
        waiting: dict[str, list[int]] = {}
        for number, mention in reversed(list(enumerate(found))):
            waiting.setdefault(fold(mention.text), []).append(number)
        taken, missed = [], []
        for wanted in sample.wanted:
            numbers = next((waiting[key] for key in wanted.keys if waiting.get(key)), [])
            at = -1 if wanted.place is None else _index_at([place(found[n]) for n in numbers], wanted.place)
            if numbers and at is not None:
                taken.append(numbers.pop(at))
            else:
                missed.append(wanted)
        others = [found[n] for key, numbers in waiting.items() if key not in sample.covered for n in numbers]
        extras = sample.page.view(Likeness).extras([found[n] for n in taken], others, rows=False)
        if len(taken) > 1 and {fold(mention.text) for mention in others} == {
            fold(found[n].text) for n in taken
        }:  # a second copy of the list, not more of it
            extras = Extras(len(taken), 0, len(others), 1)
        if _repeats_a_place(found, sample.page):
            extras = Extras(len(taken), 0, len(others), 1)
        swamped = extras.unlike > extras.alike and extras.unlike > 2 * len(sample.wanted) + 5
        wrong = not taken or swamped or (sample.complete and bool(others))
        return Outcome(missed, wrong, 0.5 * (taken != sorted(taken)), extras, found)


def _repeats_a_place(found: list[Mention], page: Page) -> bool:
    """Matches that nest in each other give the same text twice."""
    if len({mention.node for mention in found}) < 2 or not found[0].in_text:
        return False
    outline = page.view(Outline)
    first = outline.place(found[0])
    return any(outline.place(other) == first for other in found[1:] if other.text == found[0].text)


def _index_at(places: list[Any], place: Any) -> int | None:
    return places.index(place) if place in places else None
