"""Learning one field again: from known records if they are on the pages, else from what looks like its values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from unweave.errors import InputError, LearningError
from unweave.evaluation.labels import verify
from unweave.examples.example import Example
from unweave.labels import Label, Lesson
from unweave.learners import learner
from unweave.learning.converting import add_conversions
from unweave.page.dom import Scope
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.teachers.alignment.survey import Survey
from unweave.teachers.examples import teach_all
from unweave.teachers.look_alikes import LookAlikes
from unweave.teachers.memory import recalled
from unweave.values.conversion import Conversion
from unweave.wrapper.field import Field, Match, Rule, first_matches
from unweave.wrapper.rows import Rows

_LESSONS = 12
_LOOK_ALIKE_PAGES = 8


@dataclass
class Known:
    """A page of the changed site, and the record that it had."""

    page: Page
    record: Mapping[str, Any]


def from_known(
    field: Field, known: Sequence[Known], lacking: Sequence[Known], pages: Sequence[Page], lenient: bool
) -> Field | None:
    """The `lacking` records had no value, and keep a rule from taking a neighbour's."""
    examples = []
    for one in known:
        if (value := recalled(one.page, field, one.record.get(field.name), lenient)) is not None:
            examples.append(Example(one.page, {field.name: value}))
        if len(examples) == _LESSONS:
            break
    examples += [Example(one.page, {field.name: None}) for one in lacking[: len(examples) // 3]]
    try:
        return _learn(field, teach_all(examples, [field], _types(field)), pages) if examples else None
    except (InputError, LearningError):
        return None


def from_look_alikes(field: Field, pages: Sequence[Page], others: Sequence[Field]) -> Field | None:
    """What the `others`, the fields that work, read on a page is not this field's."""
    lessons = []
    for page in pages[:_LOOK_ALIKE_PAGES]:
        taken = {place for other in others for place in _places(first_matches(other.rules, page, None, other))}
        if labels := _look_alike_labels(field, page, taken):
            lessons.append(Lesson(page, labels))
    usual = field.profile.filled / (field.profile.seen or 1) if field.profile else 1
    if not lessons or len(lessons) < 0.4 * usual * len(pages[:_LOOK_ALIKE_PAGES]):
        return None
    try:
        return _learn(field, lessons, pages)
    except (InputError, LearningError):
        return None


def _types(field: Field) -> dict[tuple[str, ...], Conversion]:
    """The types stay, but the new design may write them in another format."""
    return {
        path: Conversion(leaf.convert.type, unit=leaf.convert.unit) for path, leaf in field.leaves() if leaf.convert
    }


def _learn(field: Field, lessons: Sequence[Lesson], pages: Sequence[Page]) -> Field | None:
    rules = learner("selector")(replace(field, rules=()), lessons, pages).rules
    learned = replace(field, rules=_supported(field, rules, lessons), about=field.about | {"method": "selector"})
    verdict = verify(learned, lessons)
    if not learned.rules or verdict.failed or any(path not in verdict.right for path, _ in field.leaves()):
        return None
    try:
        return add_conversions(learned, lessons, pages, _types(field))[0]
    except (InputError, LearningError):
        return learned  # the pages do not settle the format, so the old one stands until the check says otherwise


def _supported(field: Field, rules: tuple[Rule, ...], lessons: Sequence[Lesson]) -> tuple[Rule, ...]:
    """Without the rules that serve one page in many: those have found a stale value somewhere by chance."""

    def serves(rule: Rule) -> int:
        verdicts = (verify(replace(field, rules=(rule,)), [lesson]) for lesson in lessons)
        return sum(verdict.right.total() > verdict.wrong.total() for verdict in verdicts)

    return rules if len(lessons) < 4 else tuple(rule for rule in rules if serves(rule) > 1)


def _places(matches: list[Match]) -> Iterator[Mention]:
    for match in matches:
        yield from (place for cell in (match.cells or {}).values() for place in _places(cell))
        if match.cells is None and match.mention.span is None:
            yield match.mention


def _look_alike_labels(field: Field, page: Page, taken: set[Mention]) -> list[Label]:
    path = (field.name,)
    if not field.columns:
        mentions = dict.fromkeys(LookAlikes(field, field.rules).mentions(page, None, taken))
        return [Label(mention, path, (), number) for number, mention in enumerate(mentions)]
    old = next((rule for rule in field.rules if isinstance(rule, Rows)), None)
    labels = []
    for number, row in enumerate(_rows(field, page)[:4]):
        used = set(taken)
        for column in field.columns:
            rules = old.cells.get(column.name, ()) if old else ()
            found = [match.mention for match in first_matches(rules, page, row, column) if match.cells is None]
            found = found or LookAlikes(column, rules).mentions(page, row, used)
            used.update(found)
            labels += [Label(m, (*path, column.name), (number,), n) for n, m in enumerate(dict.fromkeys(found))]
    columns = {label.field for label in labels}
    return labels if len(columns) == len(field.columns) else _side_by_side(field, page, taken)


def _side_by_side(table: Field, page: Page, taken: set[Mention]) -> list[Label]:
    """Each column as a list of its own. Lists of one length are the rows."""
    usual = table.profile.items // (table.profile.filled or 1) if table.profile else 1
    lists = []
    for column in table.columns:
        profile = column.profile and replace(column.profile, items=usual, filled=1)
        lists.append(LookAlikes(replace(column, many=True, profile=profile), ()).mentions(page, None, taken))
    if len(set(map(len, lists))) > 1:
        return []
    return [
        Label(mention, (table.name, column.name), (number,), 0)
        for column, mentions in zip(table.columns, lists)
        for number, mention in enumerate(mentions)
    ]


def _rows(field: Field, page: Page) -> list[Scope]:
    """The rows that the old rule still finds, or else those of the page's main list."""
    if matches := first_matches(field.rules, page, None, field):
        return [match.mention.node for match in matches if match.mention.node is not None and not match.mention.path]
    main = Survey([page]).main
    return [record.scope for record in main.records] if main else []
