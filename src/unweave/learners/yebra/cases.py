"""Which nodes are positive and which negative. A node that may well be wanted too is never a negative."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from unweave.features import feature_named, nodes_among
from unweave.learners.search.extras import Extras
from unweave.learners.search.samples import Sample, Start
from unweave.learners.yebra.fragility import STRICT_TYPES
from unweave.learners.yebra.vectors import Case, value_of
from unweave.page.captions.siblings import caption_of
from unweave.page.captions.wording import is_caption
from unweave.page.dom import Element, Scope, ancestors
from unweave.page.mention import JsonRow, Mention
from unweave.page.names import is_generated
from unweave.page.outline import Outline
from unweave.page.page import Page
from unweave.page.rows.likeness import Likeness
from unweave.sampling import spread
from unweave.values.recognizers import kind_of
from unweave.values.text import caption_key, fold
from unweave.wrapper.select import Select

MOST_POSITIVES = 40
"""Of one page or row. More teach nothing new, and are left out of the dataset."""


@dataclass
class Marking:
    """One choice among the rival mentions: each sample's positive nodes, and how they are read."""

    among: str
    read: Select
    positives: dict[Sample, list[Scope]]
    cost: float
    mention: Mention
    surplus: int = 0
    """How many values the positives give beyond the labelled ones."""
    missed: float = 0.0
    """How many samples' worth of values no node gives in this way."""
    _readable: dict[Sample, dict[Scope, list[Mention]]] = field(default_factory=dict)

    @cached_property
    def caption(self) -> str | None:
        return shared_caption(self.positives)

    @cached_property
    def kind(self) -> str | None:
        """The type that all the values have, if it says what they are: a phone number's look-alikes are such too."""
        values = [wanted.labels[0].mention.text for sample in self.positives for wanted in sample.wanted]
        kinds = set(map(kind_of, values))
        return kinds.pop() if len(values) > 1 and len(kinds) == 1 and kinds <= STRICT_TYPES else None

    def readable(self, sample: Sample) -> dict[Scope, list[Mention]]:
        """The sample's nodes that give a value. The others need no classifying."""
        if sample not in self._readable:
            self._readable[sample] = self.values_in(sample.page, sample.tree_scope)
        return self._readable[sample]

    def values_in(self, page: Page, scope: Scope) -> dict[Scope, list[Mention]]:
        read = ((node, self.read.read(page, (node,), True)) for node in nodes_among(scope, self.among))
        return {node: [match.mention for match in matches] for node, matches in read if matches}


def value_cases(marking: Marking, first_wins: bool) -> list[Case]:
    """For a single value. With `first_wins`, what follows it may be taken as well, since only the first is read."""
    cases = []
    for sample, positives in marking.positives.items():
        # A cut may find the value in any element around its node, but there it may find another on the next page.
        around = {element for node in positives for element in ancestors(node)} if marking.read.cut else set()
        for node, mentions in marking.readable(sample).items():
            if node in positives:
                cases.append(Case(sample.page, node, True, sample))
                if first_wins:
                    break
            elif (
                node in around
                or _is_rejected(sample, mentions)
                or not (_is_rival(sample, mentions[0]) or _is_open(sample))
            ):
                cases.append(Case(sample.page, node, False, sample))
    return cases


def list_cases(marking: Marking, whole: bool = False) -> list[Case]:
    """For a list, whose examples may be only some of its items, unless they are supposed to be `whole`."""
    alike = {sample: [] if whole else _alike_items(marking, sample) for sample in marking.positives}
    shown = Counter(key for sample in alike for key in {_key(marking, sample, node) for node in alike[sample]})
    listing = [sample for sample, nodes in marking.positives.items() if nodes]
    if len(listing) > 1 and list(shown.values()) == [len(listing)]:  # what all leave out is template: a link to more
        alike = {sample: [] for sample in alike}
    listed = sum(map(len, marking.positives.values()))
    wanted = Extras(listed, sum(map(len, alike.values())), 0, len(listing)).gain > 0
    cases = []
    for sample, positives in marking.positives.items():
        nodes, spared = marking.readable(sample), {*positives, *alike[sample]}
        negatives = [
            node
            for node, mentions in nodes.items()
            if (_is_rejected(sample, mentions) and node not in positives)
            or not (node in spared or _is_open(sample) or _key(marking, sample, node) in sample.covered)
        ]
        cases += labelled(sample, positives, alike[sample] if wanted else [], negatives)
    return cases


def opens_lists(marking: Marking) -> bool:
    """Whether on some page the listed items come before their look-alikes, as the start of a longer list would."""
    for sample, given in marking.positives.items():
        members = {*given, *_alike_items(marking, sample)}
        if len(members) > len(given) and next(node for node in marking.readable(sample) if node in members) in given:
            return True
    return False


def labelled(sample: Sample, given: list[Scope], alike: list[Scope], negatives: list[Scope]) -> list[Case]:
    """A sample's cases. A node inside a positive needs none, since rules pass over it."""
    positives = [*spread(given, MOST_POSITIVES), *spread(alike, MOST_POSITIVES)]
    taken = {*given, *alike}
    return [
        *(Case(sample.page, node, True, sample) for node in positives),
        *(Case(sample.page, node, False, sample) for node in negatives if taken.isdisjoint(ancestors(node))),
    ]


def look_alikes(page: Page, given: list[Scope], others: Sequence[Scope], rows: bool) -> list[Scope]:
    """Those of `others` that are of the same kind as the given items or rows."""
    path = feature_named("path")
    paths = {value_of(page, node, path) for node in given}
    close = [node for node in others if value_of(page, node, path) in paths]
    likeness, listed = page.view(Likeness), [Mention("", node) for node in spread(given, 20)]
    return [node for node in close if likeness.alike_share(listed, [Mention("", node)], rows)]


def presumed_cases(marking: Marking, rows: Sequence[Start]) -> list[Case]:
    """From unlabelled rows: where the markup alone singles out the cell in every labelled row, it does there too."""
    routes = set()
    for sample, positives in marking.positives.items():
        counts = Counter(_route(node, sample.tree_scope) for node in marking.readable(sample))
        routes |= {_route(node, sample.tree_scope) for node in positives}
        if any(counts[route] > len(positives) for route in routes):
            return []
    cases = []
    for page, row in rows:
        assert not isinstance(row, JsonRow)
        verdicts = {node: _route(node, row) in routes for node in marking.values_in(page, row)}
        if sum(verdicts.values()) == 1:
            cases += [Case(page, node, verdict, row) for node, verdict in verdicts.items()]
    return cases


def _route(node: Scope, row: Scope) -> tuple[tuple[str, ...], ...]:
    """The tags and classes from a row down to a node."""
    steps = []
    for element in [node, *ancestors(node)]:
        if element in (row, row.parent):
            break
        if isinstance(element, Element):
            steps.append(
                (element.tag, *(name for name in (element.attr("class") or "").split() if not is_generated(name)))
            )
    return tuple(steps)


def _alike_items(marking: Marking, sample: Sample) -> list[Scope]:
    given, page = marking.positives[sample], sample.page
    if sample.complete or not given:
        return []
    known, keys = set(given), {_key(marking, sample, node) for node in given}
    nodes = marking.readable(sample)
    others = [node for node, mentions in nodes.items() if node not in known and not _is_rejected(sample, mentions)]
    alike = look_alikes(page, given, others, rows=False)
    alike = [node for node in alike if marking.kind in (None, kind_of(nodes[node][0].text))]
    if len(keys) > 1 and keys <= {_key(marking, sample, node) for node in alike}:  # a second copy of the list
        return []
    return under_caption(page, alike, marking.caption)


def under_caption(page: Page, nodes: list[Scope], key: str | None) -> list[Scope]:
    return [node for node in nodes if key is None or caption_key(caption_of(page, node) or "") == key]


def shared_caption(positives: dict[Sample, list[Scope]]) -> str | None:
    """The caption that all the items have, if it surely is the list's: items under another are of another list."""
    found = [caption_of(sample.page, node) or "" for sample, nodes in positives.items() for node in nodes]
    sure = is_caption(found[0]) or sum(map(bool, positives.values())) > 1
    return caption_key(found[0]) if found[0] and sure and len(set(map(caption_key, found))) == 1 else None


def _key(marking: Marking, sample: Sample, node: Scope) -> str:
    return "".join(fold(mention.text) for mention in marking.readable(sample).get(node, ()))


def _is_rejected(sample: Sample, mentions: list[Mention]) -> bool:
    return bool(sample.rejected) and not sample.rejected.isdisjoint(map(sample.page.view(Outline).place, mentions))


def _is_rival(sample: Sample, mention: Mention) -> bool:
    return any(wanted.place is None and fold(mention.text) in wanted.keys for wanted in sample.wanted)


def _is_open(sample: Sample) -> bool:
    """Whether the labels allow any value here."""
    return sample.optional and not sample.wanted
