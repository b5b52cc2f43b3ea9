"""Learning a value or a list: choose among the rival mentions, and let Yebra tell the chosen nodes from the rest."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse
from math import inf
from typing import Any

from msgspec.structs import replace

from unweave.features import LINE
from unweave.learners.search import costs
from unweave.learners.search.candidates.places import place_cost
from unweave.learners.search.candidates.readings import Readings
from unweave.learners.search.losses.values import ValueLoss
from unweave.learners.search.samples import Sample, WantedValue
from unweave.learners.search.search import Candidate, Search, Trial
from unweave.learners.search.values import ValueSearch
from unweave.learners.yebra.cases import Marking, list_cases, opens_lists, presumed_cases, value_cases
from unweave.learners.yebra.clauses import fit
from unweave.learners.yebra.fragility import STEADY
from unweave.learners.yebra.places import Place, distance, is_only_child, places_of
from unweave.learners.yebra.vectors import Case, Dataset, Effort
from unweave.page.captions.wording import is_caption
from unweave.page.dom import Element, Scope
from unweave.page.mention import Mention
from unweave.page.text import is_hidden
from unweave.values.text import fold
from unweave.wrapper.conditions import Conditions
from unweave.wrapper.select import Select

MOST_MARKINGS = 10
_MENTIONS_A_VALUE = 40
_READINGS_A_PLACE = 6
_MARGIN = 1.0
_UNLIKE_NODES = 0.5
_WIDER_NODE = 0.1
_LINE = 0.3
_OTHER_LIST = 3.0  # an item this far from the model stands elsewhere, and gets a rule of its own
_ANY_TEXT = 2.5
_BY_LABELLED_CUT = 0.8
_BARE_CUT = 1.0


class NodeSearch(ValueSearch):
    """The search, with rules that Yebra makes in place of locators."""

    def __init__(self, loss: ValueLoss) -> None:
        super().__init__(loss)
        self._effort = Effort()
        self._places: dict[tuple[Sample, int], dict[str, list[Scope]]] = {}

    def explore(self, search: Search, seed: Sample, fact: WantedValue) -> None:
        tried = search.trials
        markings: dict[Any, Marking] = {}
        for marking in sorted(self._markings(search.samples, seed, fact), key=lambda marking: marking.cost):
            markings.setdefault((marking.among, *map(tuple, marking.positives.values())), marking)
        for marking in list(markings.values())[:MOST_MARKINGS]:
            if tried and (self._effort.left <= 0 or marking.cost > min(map(_total, tried))):
                break
            for cases, ceiling in self._datasets(marking, bool(seed.row)):
                self._learn(marking, cases, ceiling, search)

    def _learn(self, marking: Marking, cases: list[Case], ceiling: float, search: Search) -> None:
        """Try a dataset's rule. Only the tests with which it could still win are on offer."""
        room = min(map(_total, search.trials), default=inf) - marking.cost
        if room <= 0:
            return
        found = fit(Dataset(cases, self.namer, self._effort), min(room + _MARGIN, ceiling), self._bare(marking))
        if found is None:
            return
        rule = Conditions(marking.among, found.clauses, marking.read)
        if all(rule != other.rule for other in search.trials):
            trial = search.attempt(Candidate(marking.cost - _missed(marking) + found.cost, rule, marking.mention))
            if trial and not _mostly_strangers(trial):
                search.keep(trial)

    def _bare(self, marking: Marking) -> float:
        """The cost of taking every node of the marking's sort: low only if the tag, or a label in the text, tells."""
        cut, node = marking.read.cut, next(nodes[0] for nodes in marking.positives.values() if nodes)
        if cut is not None and is_caption(cut.after):
            return _BY_LABELLED_CUT
        tags = self.namer.names(node) if isinstance(node, Element) else []
        return next((cost for cost, css in tags if css == marking.among), _ANY_TEXT) + _BARE_CUT * (cut is not None)

    def _datasets(self, marking: Marking, in_row: bool) -> Iterator[tuple[list[Case], float]]:
        """The ways to take the labels, each with the cost of the least steady test that may serve it."""
        if self.field.many:
            cases = list_cases(marking)
            yield cases, inf
            # Nodes that a name or a label sets apart from the items on several pages only seemed to be alike.
            if sum(map(bool, marking.positives.values())) > 1 and (whole := list_cases(marking, whole=True)) != cases:
                yield whole, STEADY if opens_lists(marking) else inf
            return
        strict = value_cases(marking, first_wins=False)
        yield strict + (presumed_cases(marking, self.loss.others) if in_row else []), inf
        if len(lenient := value_cases(marking, first_wins=True)) < len(strict):
            yield lenient, inf

    def _markings(self, samples: Sequence[Sample], seed: Sample, wanted: WantedValue) -> Iterator[Marking]:
        """For each way to read the seed's value, the most similar nodes that give the other values that way."""
        for base, mention in self.mentions(seed, _in_tree(wanted)):
            for level, (among, node) in enumerate(
                filterfalse(is_only_child, places_of(seed.page, seed.tree_scope, mention))
            ):
                for cost, read in self._readings(seed, mention, node):
                    # An item's outer element has room for what other items add; a cut is safest in a small node.
                    wider = -0.2 if self.field.many and read.cut is None else 1 + 3 * (read.cut is not None)
                    extra = _WIDER_NODE * wider * level + _LINE * (among == LINE)
                    marking = Marking(among, read, {}, base + cost + extra, mention)
                    apart = [gap for sample in samples for gap in self._mark(marking, sample, seed, node)]
                    if apart:
                        marking.cost += _UNLIKE_NODES * sum(apart) / len(apart) + _missed(marking) + _surplus(marking)
                        yield marking

    def _readings(self, seed: Sample, mention: Mention, node: Scope) -> list[tuple[float, Select]]:
        readings = Readings(self.namer, seed.page, seed.scope, self.field.many)
        found = readings.of_stored(mention) if mention.attribute else readings.of_shown(mention, node)
        cheapest = sorted(found, key=lambda reading: reading[0])[:_READINGS_A_PLACE]
        return [(cost, replace(read, hidden=is_hidden(node))) for cost, read in cheapest]

    def _mark(self, marking: Marking, sample: Sample, seed: Sample, model: Scope) -> list[float]:
        """Choose the sample's positives, and give each one's distance from the model."""
        chosen: dict[Scope, float] = {}
        given: dict[Scope, list[str]] = {}
        for wanted in () if sample.optional else sample.wanted:
            nodes = self._nodes(sample, wanted).get(marking.among, [])
            for node in nodes:
                if node not in given:
                    matches = marking.read.read(sample.page, (node,), self.field.many)
                    given[node] = [fold(match.mention.text) for match in matches]
            gaps = {
                n: distance(seed.page, model, sample.page, n) for n in nodes if not wanted.keys.isdisjoint(given[n])
            }
            if not gaps or (self.field.many and min(gaps.values()) > _OTHER_LIST):
                marking.missed += 1 / len(sample.wanted)
                continue
            best = min(gaps, key=gaps.__getitem__)
            given[best].remove(next(key for key in given[best] if key in wanted.keys))  # a repeated value stands twice
            chosen[best] = gaps[best]
        marking.positives[sample] = list(chosen)
        marking.surplus += sum(len(given[node]) for node in chosen)
        return list(chosen.values())

    def _nodes(self, sample: Sample, wanted: WantedValue) -> dict[str, list[Scope]]:
        """The nodes that show a value, by their sort."""
        key = (sample, id(wanted.labels))
        if key not in self._places:
            mentions = [label.mention for label in wanted.labels if label.picked] or _in_tree(wanted).mentions
            if sample.row:
                mentions = [mention for mention in mentions if places_of(sample.page, sample.tree_scope, mention)]
            mentions.sort(key=lambda mention: place_cost(sample.page, mention) + 2 * (mention.span is not None))
            places: dict[Place, None] = {}
            for mention in mentions[: _MENTIONS_A_VALUE + len(sample.wanted)]:
                places |= dict.fromkeys(places_of(sample.page, sample.tree_scope, mention))
            self._places[key] = {}
            for among, node in places:
                self._places[key].setdefault(among, []).append(node)
        return self._places[key]


def _in_tree(wanted: WantedValue) -> WantedValue:
    labels = [label for label in wanted.labels if label.mention.node is not None and not label.mention.path]
    return WantedValue(labels, wanted.keys, wanted.place)


def _missed(marking: Marking) -> float:
    return costs.MISS * marking.missed / min(len(marking.positives), 4)


def _surplus(marking: Marking) -> float:
    """Several examples that each leave out parts of a text were hardly cut short by chance."""
    listing = [sample for sample, nodes in marking.positives.items() if nodes]
    listed = sum(len(sample.wanted) for sample in listing)
    return costs.UNLIKE_ITEMS * marking.surplus / (marking.surplus + listed) if len(listing) > 1 else 0.0


def _mostly_strangers(trial: Trial) -> bool:
    return trial.extras.unlike > trial.extras.listed + trial.extras.alike


def _total(trial: Trial) -> float:
    return trial.total + trial.extras.cost(0)
