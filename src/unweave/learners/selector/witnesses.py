"""A second opinion on a rule, from the other rules that give the examples too."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, permutations

from unweave.learners.search import costs
from unweave.learners.search.samples import Sample
from unweave.learners.search.search import Trial
from unweave.learners.search.values import Choice, ValueSearch
from unweave.page.captions.wording import is_caption
from unweave.page.dom import first_node, holds
from unweave.page.embedded import GENERAL_THINGS, LINKED
from unweave.page.mention import Mention
from unweave.page.outline import folded_title
from unweave.page.regions import page_in_words
from unweave.values.compare import SAME, closeness
from unweave.values.recognizers import AMOUNTS, LONGEST_TYPED, TEXT, kind_of
from unweave.values.shape import shape_of
from unweave.values.text import fold, in_quotes
from unweave.wrapper.field import Rule, first_matches
from unweave.wrapper.select import Select, quoted_texts
from unweave.wrapper.steps import Find

_MOST_BACKUPS = 2
_SURE_PAGES = 3  # on which the first rule finds a value; with fewer, backups are added unseen
_COSTLIEST_BACKUP = costs.SCRIPT + costs.TAG
_RIVALS = 7
_SHORTEST_CODE = 6


@dataclass
class Witness:
    trial: Trial
    values: list[list[str]]
    """What it gives on each unlabelled page or row."""


class Witnesses:
    def __init__(self, choice: Choice, search: ValueSearch, samples: Sequence[Sample]) -> None:
        self.choice, self.search, self.samples = choice, search, samples
        self.field, self.others = search.field, search.loss.others
        self.filled = [sample for sample in samples if sample.wanted]
        self.example = self.filled[0].wanted[0].labels[0].mention.text
        self.kind = kind_of(self.example) if len(self.example) < LONGEST_TYPED else TEXT
        self.own = self._values(choice.rules)

    @cached_property
    def elsewhere(self) -> list[Witness]:
        """One for each other place where the example's value stands, cheapest first."""
        seed = self.filled[0]
        read = self.search.loss.of_rules(self.choice.rules, seed).found
        found = self.search.witnesses(self.samples, {mention.node or mention.path for mention in read})
        return [
            Witness(t, self._values((t.rule,))) for t in found if self.search.loss.verdict(t.rule, seed).found != read
        ]

    def backups(self) -> list[Rule]:
        """Rules for the pages that lack the first one's place, as when an offer is shown in another box."""
        empty = {at for at, values in enumerate(self.own) if not values}
        unseen = not self.field.many and len(self.filled) + len(self.own) < _SURE_PAGES
        if not (empty or unseen) or (
            " " in self.example and fold(self.example) in self.filled[0].page.view(folded_title)
        ):
            return []  # any page has a title, whatever it is about
        usable = [one for one in self.elsewhere if self._may_stand_in(one.trial) and not self._differences(one)]
        # A long name is a special box's, which is as likely to be missing as the first.
        usable.sort(key=lambda one: one.trial.total + 4 * costs.PER_PLACE * len(one.trial.rule.describe()))
        chosen: list[Rule] = []
        while usable and len(chosen) < _MOST_BACKUPS:
            best = max(usable, key=lambda witness: sum(bool(witness.values[at]) for at in empty))
            if not unseen and not any(best.values[at] for at in empty):
                break
            chosen.append(best.trial.rule)
            usable.remove(best)
            empty = {at for at in empty if not best.values[at]}
        return chosen

    def disagreement(self) -> str:
        """Where a rule that is about as likely gives another value."""
        if not self.others:
            return ""
        likely = self.choice.cost + costs.NAME
        trials = (
            trial
            for trial in self.choice.rivals[1 : 1 + _RIVALS]
            if trial.cost < likely and not _quotes_names(trial.rule)
        )
        rivals = (Witness(trial, self._values((trial.rule,))) for trial in trials)
        for witness in chain(rivals, (one for one in self.elsewhere if one.trial.cost < likely)):
            # One that gives the example's value everywhere reads the template.
            for at in (at for at in self._differences(witness) if witness.values[at] != [self.example]):
                own, its = (_quoted(one, other) for one, other in permutations((self.own[at], witness.values[at])))
                settle = "the row that has it" if self.filled[0].row else "that page"
                return (
                    f"on {page_in_words(self.others[at][0])} it gives {own}, but {witness.trial.rule.describe()} "
                    f"fits the examples too, and gives {its}. Label {settle}"
                )
        return ""

    def coincidence(self) -> str:
        """On one page, a number may equal another by chance, as a price does its list price."""
        if self.others or len(self.filled) > 1 or self.kind not in AMOUNTS or not self.choice.rivals:
            return ""
        own, trials = self.choice.rivals[0].mention, [witness.trial for witness in self.elsewhere]
        if any(map(_is_declared, (own, *(trial.mention for trial in trials)))):
            return ""
        for other in trials:
            if other.cost < self.choice.cost + costs.CUT and other.mention.in_text and not _nests(own, other.mention):
                return (
                    f"the same amount is also {other.rule.describe()}. "
                    "Label a page where the two differ, or that has only one of them"
                )
        return ""

    def _values(self, rules: tuple[Rule, ...]) -> list[list[str]]:
        found = (first_matches(rules, page, scope, self.field) for page, scope in self.others)
        return [[match.mention.text for match in matches] for matches in found]

    def _same(self, one: list[str], other: list[str]) -> bool:
        return len(one) == len(other) and all(a == b or closeness(a, b, self.kind) >= SAME for a, b in zip(one, other))

    def _differences(self, witness: Witness) -> list[int]:
        pairs = enumerate(zip(self.own, witness.values))
        return [at for at, (own, its) in pairs if own and its and not self._same(own, its)]

    def _may_stand_in(self, trial: Trial) -> bool:
        """It is about the page's subject, and named for the field or gives a code, which nothing has by chance."""
        mention = trial.mention
        if trial.total > _COSTLIEST_BACKUP or mention.span or (mention.path and mention.path[0] in GENERAL_THINGS):
            return False
        if any(_is_beside(mention, first.mention) for first in self.choice.rivals[:1]):
            return False
        if any(verdict.cost >= costs.FIRST_OF_SEVERAL for verdict in trial.verdicts.values()):
            return False
        is_word = " " not in self.example and len(self.example) >= _SHORTEST_CODE and self.kind == TEXT
        is_code = is_word and shape_of(self.example) in ("number", "mixed")
        return is_code or bool(self.search.namer.affinity(_first_name(trial.rule)))


def _first_name(rule: Rule) -> str:
    """What a rule looks for first. A name further in is one that other places have too."""
    if isinstance(rule, Select) and rule.find and isinstance(first := rule.find[0], Find):
        return f"{first.css.partition(' ')[0]} {first.caption} {rule.attribute}"
    return rule.describe()


def _quoted(values: list[str], others: list[str]) -> str:
    if len(values) != len(others):
        return f"{len(values)} items" if len(values) > 1 else "1 item"
    return in_quotes(next(one for one, other in zip(values, others) if one != other))


def _quotes_names(rule: Rule) -> bool:
    return any(not is_caption(text) and text != text.lower() for text in quoted_texts(rule))


def _is_beside(one: Mention, other: Mention) -> bool:
    """Another key of the same object is another fact, and one meta tag is seldom there without the others."""
    if one.path:
        return one.path[:-1] == other.path[:-1]
    return all(mention.element is not None and mention.element.tag == "meta" for mention in (one, other))


def _is_declared(mention: Mention) -> bool:
    if mention.element is None:
        return str(mention.path[0]).startswith(LINKED)
    return mention.element.closest("meta,[itemprop]:not([itemscope])") is not None


def _nests(one: Mention, other: Mention) -> bool:
    return (
        one.node is not None
        and other.node is not None
        and (holds(one.node, first_node(other.node)) or holds(other.node, first_node(one.node)))
    )
