"""Repair: find the fields that a change of the site has broken, learn those again, and keep the rest."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from unweave.errors import LearningError
from unweave.evaluation.records import agreement
from unweave.examples.example import items_of
from unweave.knowledge.linking import link_pages
from unweave.knowledge.records import from_records
from unweave.learners.landmarks import learn_templates
from unweave.learning.assemble import sample_pages
from unweave.page.page import Page
from unweave.teachers.memory import recalled
from unweave.upkeep.relearning import Known, from_known, from_look_alikes
from unweave.wrapper.field import Field, first_matches
from unweave.wrapper.template import Template
from unweave.wrapper.wrapper import Notice, Wrapper

_LINKED = 30
_CHECKED = 60
_UNLABELLED = 12
_AGREES = 0.6


class Repair:
    def __init__(self, wrapper: Wrapper, site: list[Page], records: list[Mapping[str, Any]]) -> None:
        self.old = Wrapper((replace(f, broken=False) for f in wrapper.fields), wrapper.templates, wrapper.about)
        links = link_pages(site, from_records(records), _LINKED) if records else []
        self.known = [Known(link.page.copy(), link.entity.record or {}) for link in links[: 2 * _LINKED]]
        self.pages = [page.copy() for page in sample_pages(site, _CHECKED)]
        self.changed = [page for page in self.pages if not self.old.fits(page)]
        self.unchanged = [page for page in self.pages if page not in self.changed]
        self.fields = list(self.old.fields)
        self.doubted: set[str] = set()
        self.notices: list[Notice] = []
        if records and not self.known:
            self._say("", f"none of the {len(records)} known records was found on the {len(site)} pages")

    def run(self) -> Wrapper:
        # Judged by design, so that the pages that still work do not hide those that do not.
        reports = [self.old.check(pages) for pages in (self.changed, self.unchanged) if pages]
        flagged = {name for report in reports for name in report.broken}
        self.doubted = {field.name for field in self.fields if any(self._is_in(field, name) for name in flagged)}
        fields = self.fields
        for number, field in enumerate(fields):
            fields[number] = self._mend(field, field.name in self.doubted)
            self.doubted.discard(field.name)
        if not self.known and not self.unchanged and 2 * sum(field.broken for field in fields) > len(fields):
            raise LearningError(
                "Nothing on these pages looks like most of the wrapper's fields. Check that they are the same kind of "
                "page, and give records from before the change, such as an earlier output, as known records."
            )
        mended = Wrapper(fields, self._templates(fields), self.old.about)
        mended.notices = self.notices
        return mended

    @staticmethod
    def _is_in(field: Field, name: str) -> bool:
        return name == field.name or (bool(field.columns) and name.startswith(f"{field.name}."))

    def _mend(self, field: Field, flagged: bool) -> Field:
        known = [one for one in self.known if items_of(one.record.get(field.name))]
        failing = [one for one in known if self._agreement(field, [one]) < (0.95 if field.columns else _AGREES)]
        moved = [one for one in failing if recalled(one.page, field, one.record[field.name]) is not None]
        if not flagged and 4 * len(moved) <= len(known):
            return field
        before = self._standing(field, known)
        for option, evidence in self._options(field, known, failing):
            if self._standing(option, known) > before + 0.02 and not self._is_broken(option):
                self._say(field.name, f"repaired {evidence}")
                return option
        if not flagged or (known and not failing):
            return field
        self._say(field.name, "could not be repaired, and stays marked as broken", serious=True)
        # A rule that finds nothing does no harm, and one that finds something else does.
        harmless = not any(self._value(field, page) for page in self.changed or self.pages)
        return replace(field, rules=field.rules if harmless else (), broken=True)

    def _options(self, field: Field, known: list[Known], failing: list[Known]) -> Iterator[tuple[Field, str]]:
        """New rules, from the best evidence to the weakest."""
        others = sample_pages(self.changed or self.pages, _UNLABELLED)
        lacking = [one for one in self.known if field.name in one.record and not items_of(one.record[field.name])]
        for lenient in (False, True) if known else ():
            if learned := from_known(field, failing or known, lacking, others, lenient):
                count = len(failing or known)
                yield self._with_old_design(field, learned, known), f"from {count} known record{'s' * (count > 1)}"
        if learned := from_look_alikes(
            field, others, [other for other in self.fields if other.name not in {*self.doubted, field.name}]
        ):
            evidence = "from labels, value shapes and embedded data alone. That is weaker evidence: check its values"
            yield self._with_old_design(field, learned, known), evidence

    def _with_old_design(self, old: Field, new: Field, known: list[Known]) -> Field:
        """Keep the old rules too if the site still serves pages that only they can read."""
        served = [Known(page, {old.name: value}) for page in self.unchanged if (value := self._value(old, page))]
        evidence = [*known, *served] if self.changed else known
        orders = (new.rules, (*new.rules, *old.rules), (*old.rules, *new.rules))
        return max((replace(new, rules=rules) for rules in orders), key=lambda f: self._agreement(f, evidence))

    def _standing(self, field: Field, known: list[Known]) -> float:
        """Agreement with the known records counts most, then giving a value at all, and a healthy one."""
        filled = sum(bool(self._value(field, page)) for page in self.pages) / len(self.pages)
        return self._agreement(field, known) + 0.2 * filled + 0.3 * (not self._is_broken(field))

    def _is_broken(self, field: Field) -> bool:
        """Beside the other fields, which show whether the pages differ from each other at all."""
        others = [other for other in self.fields if other.name != field.name and not other.columns][:3]
        return any(self._is_in(field, name) for name in Wrapper([field, *others]).check(self.pages).broken)

    def _agreement(self, field: Field, known: Sequence[Known]) -> float:
        scores = [agreement(field, one.record[field.name], self._value(field, one.page)) for one in known]
        return sum(scores) / len(scores) if scores else 0.0

    @staticmethod
    def _value(field: Field, page: Page) -> Any:
        return field.value(first_matches(field.rules, page, None, field), [])

    def _templates(self, fields: list[Field]) -> list[Template]:
        working = [field for field in fields if not field.broken]

        def is_read(page: Page) -> bool:
            return 2 * sum(bool(self._value(field, page)) for field in working) > len(working)

        names = {field.name for field in working}
        kept = (replace(old, telling=tuple(filter(names.__contains__, old.telling))) for old in self.old.templates)
        templates = list(kept) if self.unchanged else []
        for trusted in ([one.page for one in self.known], list(filter(is_read, self.pages))):
            strays = [page for page in trusted if not templates or not Wrapper(fields, templates).fits(page)]
            # Once a known record has vouched for the new design, a page without its frame is another site's.
            if templates and self.known and trusted and trusted[0] is not self.known[0].page:
                strays = [page for page in strays if Wrapper(fields, templates).may_be_of_site(page)]
            templates += learn_templates(fields, sample_pages(strays), self.changed) if strays else []
        return templates or list(self.old.templates)

    def _say(self, field: str, text: str, serious: bool = False) -> None:
        self.notices.append(Notice(field, text, serious))
