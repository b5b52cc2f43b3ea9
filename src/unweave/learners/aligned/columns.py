"""The rule that most of a column's labels agree with."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from unweave.learners.aligned.proposals import Case, proposals
from unweave.learners.selector.names import Namer
from unweave.page.captions.wording import caption_key, is_caption
from unweave.page.dom import Scope
from unweave.page.mention import Mention, whole_text
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.values.recognizers import kind_of
from unweave.values.text import fold, has_digits
from unweave.wrapper.field import Field, Rule, first_matches
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Find, Steps, locate

_SEEDS = 3
_PROPOSED_A_SEED = 1500
_TRIED_A_SEED = 100
_TRIED_A_CUT = 15
_ERRORS = 60.0  # the cost of being wrong in every filled case
_WRONG, _MISSED, _NEARLY = 1.3, 1.0, 0.25
_MOST_WRONG = 0.25
_MOST_RULES = 3


def learn_column(field: Field, cases: Sequence[Case], data: frozenset[str] = frozenset()) -> tuple[Rule, ...]:
    """If no cut gives values that are most of their texts, the whole texts are better than nothing.

    `data` has the `label_key` of the values that vary, in any column, which no rule may take for a label.
    """
    if rules := _learn(field, cases, data):
        return rules
    uncut = [Case(case.page, case.scope, [_uncut(case.page, each) for each in case.wanted]) for case in cases]
    rules = _learn(field, uncut, data) if any(a.keys != b.keys for a, b in zip(cases, uncut)) else ()
    return rules or _across_gaps(field, cases, data)


def _across_gaps(field: Field, cases: Sequence[Case], data: frozenset[str]) -> tuple[Rule, ...]:
    """Gaps that no rule can tell from the filled rows are slips of the alignment, if they hold the same type."""
    filled, gaps = [case for case in cases if case.wanted], [case for case in cases if not case.wanted]
    rules = _learn(field, filled, data) if 0 < 2 * len(gaps) <= len(filled) else ()
    kinds = {kind_of(case.wanted[0].text) for case in filled}
    given = (match for gap in gaps for match in first_matches(rules, gap.page, gap.scope, field))
    return rules if all(kind_of(match.mention.text) in kinds for match in given) else ()


def _uncut(page: Page, mention: Mention) -> Mention:
    text = whole_text(page, mention).replace("\n", " ") if mention.span else mention.text
    return Mention(text, mention.node) if mention.span and len(mention.text) > 0.6 * len(text) else mention


def _learn(field: Field, cases: Sequence[Case], data: frozenset[str]) -> tuple[Rule, ...]:
    """No rules if even the best gives wrong values too often. Later rules fill what earlier ones leave empty."""
    search, rules, waiting = _Search(field, cases, data), list[Select](), list(cases)
    filled = sum(bool(case.wanted) for case in cases)
    while len(rules) < _MOST_RULES and sum(bool(case.wanted) for case in waiting) >= max(2, 0.05 * filled):
        rule = search.best(waiting)
        given = [case for case in waiting if rule and search.read(rule, case)]
        wrong = sum(search.error(rule, case) == _WRONG for case in given) if rule else 0
        if rule is None or len(given) < 2 or wrong > _MOST_WRONG * len(given):
            break
        rules.append(rule)
        waiting = [case for case in waiting if case not in given]
    if 2 * sum(bool(case.wanted) for case in waiting) > filled:
        return ()
    # A link is worth little until it is resolved, which changes nothing on a page that has no address.
    return tuple(replace(rule, absolute=True, base="") if rule.attribute else rule for rule in rules)


class _Search:
    def __init__(self, field: Field, cases: Sequence[Case], data: frozenset[str]) -> None:
        self._data = data
        self._field, self._filled = field, [case for case in cases if case.wanted]
        texts = [mention.text for case in cases for mention in case.wanted]
        self._namer = Namer(field.name, texts, set(map(fold, texts)), several_pages=True)
        self._places: dict[tuple[Steps, Case], tuple[Scope, ...]] = {}
        self._marks: dict[str, bool] = {}
        self._values: dict[tuple[object, ...], list[str]] = {}

    def best(self, cases: list[Case]) -> Select | None:
        """Candidates come from a filled case, and then from cases that the best so far gets wrong."""
        filled = [case for case in cases if case.wanted]
        order, seen, seeds = list(cases), set[Select](), [filled[len(filled) // 2]]
        best, bound = None, _ERRORS
        for seed in seeds:
            for cost, rule in self._candidates(seed):
                if cost >= bound:
                    break
                if rule not in seen:
                    seen.add(rule)
                    if (total := self._total(rule, cost, order, _ERRORS / len(filled), bound)) < bound:
                        best, bound = rule, total
            missed = [case for case in filled if case not in seeds and (best is None or self.error(best, case))]
            seeds += missed[len(missed) // 2 :][: len(seeds) < _SEEDS]
        return best

    def _total(self, rule: Select, total: float, cases: list[Case], weight: float, bound: float) -> float:
        for at, case in enumerate(cases):
            if error := self.error(rule, case):
                total += weight * error
                cases.insert(0, cases.pop(at))  # the next rule is likely to fail here too
                if total >= bound:
                    break
        return total

    def error(self, rule: Select, case: Case) -> float:
        values = self.read(rule, case)
        if values == case.keys:
            return 0
        if not values:
            return _MISSED
        shorter, longer = sorted(("".join(values), "".join(case.keys)), key=len)
        if set(values) < set(case.keys):
            return _MISSED / 2
        return _NEARLY if shorter in longer and len(shorter) >= 0.8 * len(longer) else _WRONG

    def read(self, rule: Select, case: Case) -> list[str]:
        """Many locators lead to the same places, so each is read once."""
        if (rule.find, case) not in self._places:
            self._places[rule.find, case] = tuple(locate(rule.find, case.page, case.scope))
        places = self._places[rule.find, case]
        if self._field.many:  # a rule that finds far too many is wrong, however they read
            places = places[: 2 * len(case.keys) + 5]
        key = (places, rule.attribute, rule.skip, rule.joints, rule.cut, rule.preformatted)
        if key not in self._values:
            self._values[key] = [fold(match.mention.text) for match in rule.read(case.page, places, self._field.many)]
        return self._values[key]

    def _candidates(self, seed: Case) -> Iterator[tuple[float, Select]]:
        """The rules that are right for the seed, cheapest first. No one way of reading crowds out the others."""
        readings: Counter[object] = Counter()
        for cost, rule in sorted(proposals(self._namer, self._field.many, seed), key=lambda pair: pair[0])[
            :_PROPOSED_A_SEED
        ]:
            reading = (rule.cut, rule.skip, rule.joints)
            if readings[reading] < (_TRIED_A_CUT if rule.cut else _TRIED_A_SEED):
                if self.error(rule, seed) <= _NEARLY and self._is_general(rule):
                    readings[reading] += 1
                    yield cost, rule
                if readings.total() == 2 * _TRIED_A_SEED:
                    return

    def _is_general(self, rule: Select) -> bool:
        """A rule may go by the template's words, but not by a value or by a highlighted query word."""
        labelled = [step for step in rule.find if isinstance(step, Find) and step.caption]
        if any(self._is_value(step.caption) for step in labelled if not is_caption(step.caption)):
            return False
        return rule.cut is None or all(map(self._is_template, (rule.cut.after, rule.cut.before)))

    def _is_value(self, label: str) -> bool:
        """A label that the values themselves hold is none, be it a whole value or a word in most of them."""
        key = caption_key(label)
        holding = [case for case in self._filled if any(key in value for value in case.keys)]
        return (
            key in self._data
            or 3 * len(holding) > len(self._filled)
            or any(key in map(caption_key, case.keys) for case in holding)
        )

    def _is_template(self, mark: str) -> bool:
        """Words around a value are the template's if they end in a colon, or if most records have them."""
        if is_caption(mark) or not any(map(str.isalnum, mark)):
            return True
        if mark not in self._marks:
            holders = sum(fold(mark) in case.page.view(Outline).key(case.scope) for case in self._filled)
            self._marks[mark] = not has_digits(mark) and holders >= 0.6 * len(self._filled)
        return self._marks[mark]
