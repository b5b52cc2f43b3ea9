"""Learning after each change. A field that cannot be learned is set aside, so that the others go on working."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from unweave.api.learning import learn
from unweave.errors import UnweaveError
from unweave.examples.example import Example
from unweave.labels import FieldPath
from unweave.page.page import Page
from unweave.studio.draft import Draft
from unweave.studio.library import Library
from unweave.wrapper.field import Rule, describe_rules
from unweave.wrapper.rows import Rows
from unweave.wrapper.wrapper import Wrapper


@dataclass
class Relearned:
    wrapper: Wrapper | None = None
    errors: dict[FieldPath, str] = field(default_factory=dict)

    def about(self, path: FieldPath) -> dict[str, Any]:
        """A field's rule in words, and what is wrong or doubtful about it."""
        fields, notices = (self.wrapper.fields, self.wrapper.notices) if self.wrapper else ((), [])
        own = [notice for notice in notices if notice.field in (".".join(path), path[0])]
        doubts = self.wrapper.doubts if self.wrapper else {}
        top = next((top for top in fields if path in dict(top.leaves())), None)
        rows, rule = _in_words(top.rules, path[1:]) if top else ("", "")
        return {
            "rows": rows,
            "rule": rule,
            "method": top.about.get("method", "") if top else "",
            "problems": [self.errors[path]] if path in self.errors else [n.text for n in own if n.serious],
            "doubts": [doubts[name] for name in dict.fromkeys((path[0], ".".join(path))) if name in doubts],
        }


def relearn(draft: Draft, library: Library) -> Relearned:
    """The same call as `unweave learn --examples`, and so the same wrapper."""
    pages = {}
    for name in draft.pages:
        with suppress(UnweaveError):  # the table and the page view say why it cannot be read
            pages[name] = library.page(name)
    taught = [slot.path for slot in draft.slots if any(draft.pages[name].cells(slot.path) for name in pages)]
    if not taught:
        return Relearned()
    with suppress(UnweaveError):
        return Relearned(_learn(draft, pages, taught))
    outcome, kept = Relearned(), list[FieldPath]()
    for path in taught:
        try:
            outcome.wrapper = _learn(draft, pages, [*kept, path])
            kept.append(path)
        except UnweaveError as error:
            outcome.errors[path] = str(error)
    return outcome


def _learn(draft: Draft, pages: dict[str, Page], paths: list[FieldPath]) -> Wrapper:
    narrowed = deepcopy(draft)
    for slot in draft.slots:
        if slot.path not in paths:
            narrowed.drop(slot.path)
    return learn([Example(page, narrowed.pages[name].line()) for name, page in pages.items()], method=draft.method)


def _in_words(rules: tuple[Rule, ...], column: FieldPath, around: str = "") -> tuple[str, str]:
    """The rule for a column's rows, and its own."""
    if column and len(rules) == 1 and isinstance(rows := rules[0], Rows):
        return _in_words(rows.cells.get(column[0], ()), column[1:], rows.describe().splitlines()[0])
    return around, describe_rules(rules)
