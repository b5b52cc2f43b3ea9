"""The loss for where a table's rows are: the labelled values that are not inside them, and the rows of other kinds."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial

from unweave.learners.search import costs
from unweave.learners.search.extras import Extras, extras_of
from unweave.learners.search.losses.pairing import LabelledTable, Scopes, members_of
from unweave.learners.search.samples import Sample
from unweave.learners.search.search import Loss, Trial, Verdict
from unweave.page.dom import Element
from unweave.page.mention import Mention
from unweave.sampling import spread
from unweave.wrapper.field import Rule
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.select import Select

_MOST_UNCOVERED = 0.7
_MARGIN = 2.0


class RowLoss(Loss):
    def __init__(self, tables: Sequence[LabelledTable]) -> None:
        self.tables = {table.sample: table for table in tables}
        self._values = sum(len(table.facts(row)) for table in tables for row in table.tried)
        self._verdicts: dict[Hashable, Verdict] = {}
        self._extras: dict[int, Callable[[], Extras]] = {}

    def error_cost(self, samples: Sequence[Sample]) -> float:
        return costs.MISS

    def review(self, trial: Trial) -> bool:
        """Only now are the other rows judged, which is slow. Most rules have lost by their errors."""
        if trial.errors >= _MOST_UNCOVERED * costs.MISS:
            return False
        for verdict in trial.verdicts.values():
            trial.extras.add(self._extras[id(verdict)]())
        return True

    def margin(self, trial: Trial) -> float:
        """Where most rows are unlisted, no later rule will give exactly the listed ones."""
        if any(table.marked for table in self.tables.values()) and not trial.extras.alike + trial.extras.unlike:
            return 0.0  # only the best parting is used where a teacher has marked the rows
        return _MARGIN - costs.UNLISTED_ITEMS * (trial.extras.convincing and trial.extras.alike > trial.extras.listed)

    def verdict(self, rule: Rule, sample: Sample) -> Verdict:
        assert isinstance(rule, Select | Json)
        # Many rules lead to the same places, which are quicker to find than to make into rows.
        found = (
            (rule, sample) if isinstance(rule, Json) else (rule.hidden, sample, *rule.places(sample.page, sample.scope))
        )
        if found not in self._verdicts:
            scopes = rule.scopes(sample.page, sample.scope)
            rows = (sample, *(mention for _, mention in scopes))
            if rows not in self._verdicts:
                self._verdicts[rows] = self._compare(self.tables[sample], scopes)
            self._verdicts[found] = self._verdicts[rows]
        self.effort += len(self._verdicts[found].found)
        return self._verdicts[found]

    def _compare(self, table: LabelledTable, scopes: Scopes) -> Verdict:
        verdict, paired = Verdict(found=[mention for _, mention in scopes]), set[int]()
        if table.rows:
            pairs = table.pair(table.tried, scopes).values()
            uncovered = sum(len(table.facts(row)) for row in table.tried) - sum(pair.held for pair in pairs)
            verdict.error, verdict.cost = uncovered / self._values, costs.ANOTHER_RULE * _has_box(table, scopes)
            paired = {pair.number for pair in pairs}
        self._extras[id(verdict)] = cache(partial(_extras, table, verdict.found, paired))
        return verdict


def _has_box(table: LabelledTable, scopes: Scopes) -> bool:
    """Whether a labelled value lies in two found rows that no class calls the same. The outer may mix several rows."""
    members = {member for scope, _ in scopes for member in members_of(scope)}
    for label in (label for row in spread(table.tried, 10) for label in min(table.facts(row), key=len)[:4]):
        around = [one for one in table.surroundings(label.mention) if one in members and isinstance(one, Element)]
        if len({(one.tag, one.attr("class") or (one.tag != "td" and one)) for one in around}) > 1:
            return True
    return False


def _extras(table: LabelledTable, found: list[Mention], paired: set[int]) -> Extras:
    """The labelled rows that were not tried are among the others, and are no extras."""
    if not table.rows:
        return Extras(unlike=0 if table.sample.optional else len(found))
    others = [mention for number, mention in enumerate(found) if number not in paired]
    untried = len(table.rows) - len(table.tried)
    if table.sample.complete:
        return Extras(len(table.rows), 0, max(0, len(others) - untried), 1)
    extras = extras_of(table.sample.page, [found[number] for number in sorted(paired)], others, rows=True)
    unlike = max(0.0, extras.unlike - max(0.0, untried - extras.alike))
    return Extras(len(table.rows), max(0.0, extras.alike - untried), unlike, 1)
