"""The selector learner under aligned labels. A column that no rule reads is left without one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from unweave.errors import LearningError
from unweave.labels import FieldPath, Label, Learned, Lesson
from unweave.learners.search.candidates.names import Namer
from unweave.learners.search.fields import FieldSearch
from unweave.learners.search.losses.tolerant import TolerantLoss
from unweave.learners.search.samples import Sample, Start, WantedValue
from unweave.learners.search.tables import learn_rows
from unweave.learners.search.values import Choice, ValueSearch
from unweave.page.mention import Mention, whole_text
from unweave.page.page import Page
from unweave.values.recognizers import kind_of
from unweave.values.text import fold
from unweave.wrapper.field import Field, Rule
from unweave.wrapper.rows import Rows, is_inherited
from unweave.wrapper.select import Select

_MOST_WRONG = 0.25
_MOSTLY_FILLED = 0.3


def learn_field(field: Field, lessons: Sequence[Lesson]) -> Learned:
    """Each row must have a label of its own, on the table's path."""
    choice = FieldSearch(lessons, (), _learn_values, learn_rows).learn(field)
    if not choice.rules:
        raise LearningError(
            "No rule tells these records from the rest of the page."
            if field.columns
            else f"No rule reads {field.name} on most of the pages.",
            "Give examples to `unweave learn`.",
        )
    return Learned(tuple(_with_text(rule, lessons) if isinstance(rule, Rows) else rule for rule in choice.rules))


def _with_text(rule: Rows, lessons: Sequence[Lesson]) -> Rows:
    """A row of another page must show one of the usual texts: a link alone may be anything."""
    cells = {(lesson, label.row, label.field[-1]): label for lesson in lessons for label in lesson.labels}
    filled = Counter(name for (_, _, name), label in cells.items() if label.mention.in_text and len(label.field) > 1)
    usual = (
        name
        for name in rule.cells
        if rule.cells[name]
        and not is_inherited(rule.cells[name])
        and filled[name] >= _MOSTLY_FILLED * max(filled.values(), default=1)
    )
    return Rows(rule.each, rule.cells, rule.needs or tuple(usual))


def _learn_values(
    field: Field, path: FieldPath, samples: Sequence[Sample], others: Sequence[Start], namer: Namer
) -> Choice:
    """If no cut gives values that are most of their texts, the whole texts are better than nothing."""
    search = ValueSearch(TolerantLoss(field, path, namer))
    rules = _agreed(search, samples)
    if not rules and any(label.mention.span for sample in samples for fact in sample.wanted for label in fact.labels):
        rules = _agreed(search, [replace(s, wanted=[_uncut(s.page, fact) for fact in s.wanted]) for s in samples])
    return Choice(tuple(map(_resolving, rules or _across_gaps(search, samples))))


def _agreed(search: ValueSearch, samples: Sequence[Sample]) -> tuple[Rule, ...]:
    """No rules if even the best give wrong values too often, or too few."""
    rules = search.learn(samples).rules
    verdicts = [search.loss.of_rules(rules, sample) for sample in samples]
    given, filled = sum(bool(v.found) for v in verdicts), sum(bool(sample.wanted) for sample in samples)
    return rules if given >= max(2, filled / 2) and sum(v.wrong for v in verdicts) <= _MOST_WRONG * given else ()


def _across_gaps(search: ValueSearch, samples: Sequence[Sample]) -> tuple[Rule, ...]:
    """Gaps that no rule can tell from the filled rows are slips of the alignment, if they hold the same type."""
    filled, gaps = [s for s in samples if s.wanted], [s for s in samples if not s.wanted]
    rules = _agreed(search, filled) if 0 < 2 * len(gaps) <= len(filled) else ()
    kinds = {kind_of(sample.wanted[0].mentions[0].text) for sample in filled}
    given = (mention for gap in gaps for mention in search.loss.of_rules(rules, gap).found)
    return rules if all(kind_of(mention.text) in kinds for mention in given) else ()


def _uncut(page: Page, fact: WantedValue) -> WantedValue:
    mention = fact.mentions[0]
    text = whole_text(page, mention).replace("\n", " ")
    if not mention.span or len(mention.text) <= 0.6 * len(text):
        return fact
    return WantedValue([Label(Mention(text, mention.node), ())], {fold(text)})


def _resolving(rule: Rule) -> Rule:
    """A link is worth little until it is resolved, which changes nothing on a page that has no address."""
    return (
        msgspec.structs.replace(rule, absolute=True, base="", escaped=True)
        if isinstance(rule, Select) and rule.attribute
        else rule
    )
