"""Repair: find the fields that a change of the site has broken, learn those again, and keep the rest."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from unweave.errors import LearningError
from unweave.examples.example import items_of
from unweave.knowledge.linking import link_pages
from unweave.knowledge.records import from_records
from unweave.learners.landmarks import learn_templates
from unweave.learning.assemble import sample_pages
from unweave.page.page import Page
from unweave.printable import counted
from unweave.teachers.memory import recalled
from unweave.upkeep.evidence import SETTLE, Known, best_of, doubt_of, mean_agreement, support_for, value_on
from unweave.upkeep.relearning import from_known, from_look_alikes, narrowed, widened
from unweave.wrapper.barriers import showing_notice
from unweave.wrapper.field import Field
from unweave.wrapper.template import Template
from unweave.wrapper.wrapper import Notice, Wrapper

_LINKED = 30
_CHECKED = 60
_UNLABELLED = 12
_AGREES = 0.6
_LOOKS = "from labels, value shapes and embedded data alone"


class Option(NamedTuple):
    field: Field
    evidence: str


class Repair:
    def __init__(self, wrapper: Wrapper, site: list[Page], records: list[Mapping[str, Any]]) -> None:
        self.given = wrapper
        fields = (_throughout(field, lambda f: replace(f, broken=False, withheld=False)) for field in wrapper.fields)
        self.old = Wrapper(fields, wrapper.templates, wrapper.about)
        links = link_pages(site, from_records(records), _LINKED) if records else []
        known = [Known(link.page.copy(), link.entity.record or {}) for link in links[: 2 * _LINKED]]
        pages = [page.copy() for page in sample_pages(site, _CHECKED)]
        unfit = [page for page in (*pages, *(one.page for one in known)) if not self.old.fits(page)]
        noticed = showing_notice(unfit)
        self.known = [one for one in known if one.page not in noticed]
        self.pages = [page for page in pages if page not in noticed]
        self.changed = [page for page in self.pages if page in unfit]
        self.unchanged = [page for page in self.pages if page not in unfit]
        self.fields = list(self.old.fields)
        self.doubted: set[str] = set()
        self.notices: list[Notice] = []
        if records and not known:
            self._say("", f"none of the {len(records)} known records was found on the {len(site)} pages")

    def run(self) -> Wrapper:
        if not self.pages:
            for field in self.fields:
                self._say(field.name, "could not be repaired: the pages show only a notice. Its rule is kept", True)
            return self._with_notices(self.given)
        # Judged by design, so that the pages that still work do not hide those that do not.
        reports = [self.old.check(pages) for pages in (self.changed, self.unchanged) if pages]
        flagged = {name for report in reports for name in report.broken}
        self.doubted = {field.name for field in self.fields if _broken_in(field, flagged)}
        fields = self.fields
        for number, field in enumerate(fields):
            fields[number] = self._mend(field, _broken_in(field, flagged))
            self.doubted.discard(field.name)
        if not self.known and not self.unchanged and 2 * sum(field.broken for field in fields) > len(fields):
            raise LearningError(
                "Nothing on these pages looks like most of the wrapper's fields. Check that they are the same kind of "
                "page, and give records from before the change, such as an earlier output, as known records."
            )
        if any(field.broken for field in fields):
            fields = [self._beside_old_rules(old, new) for old, new in zip(self.old.fields, fields)]
        mended = Wrapper(fields, self._templates(fields), self.old.about)
        return self._with_notices(self._with_new_places(mended, flagged))

    def _with_notices(self, wrapper: Wrapper) -> Wrapper:
        wrapper = Wrapper(wrapper.fields, wrapper.templates, wrapper.about)
        wrapper.notices = self.notices
        return wrapper

    def _mend(self, field: Field, flagged: set[str]) -> Field:
        known = [one for one in self.known if items_of(one.record.get(field.name))]
        failing = [one for one in known if mean_agreement(field, [one]) < (0.95 if field.columns else _AGREES)]
        moved = [one for one in failing if recalled(one.page, field, one.record[field.name]) is not None]
        if not flagged and 4 * len(moved) <= len(known):
            return field
        before = self._standing(field, known)
        for option, evidence in self._from_known(field, known, failing) if known else self._from_looks(field):
            if self._standing(option, known) > before + 0.02 and not self._is_broken(option):
                self._say(field.name, f"repaired {evidence}")
                self._say_of_columns(option)
                return option
        if not flagged or (known and not failing):
            return field
        if not known:
            reason = "nothing on the pages looks enough like its values. Known records would show where they are"
        elif 2 * len(moved) > len(known):
            reason = "no rule gives its known values on most of their pages. Learn it again from examples"
        else:
            reason = "its known values are gone from their pages. If they have changed, give a present record as known"
        return self._give_up(field, flagged, reason)

    def _give_up(self, field: Field, flagged: set[str], reason: str) -> Field:
        """A rule that finds nothing does no harm. One that finds something else is kept, but its values are not."""
        values = [value_on(page, field) for page in self.changed or self.pages]
        rows = [row for value in values for row in value] if field.columns else []

        def broken(part: Field, name: str, found: list[Any]) -> Field:
            self._say(name, f"could not be repaired: {reason}. Its rule is kept, and it is marked as broken", True)
            return replace(part, broken=True, withheld=any(map(items_of, found)))

        named = {f"{field.name}.{column.name}": column for column in field.columns}
        if not flagged < named.keys():
            return broken(field, field.name, values)
        columns = (
            broken(c, name, [row[c.name] for row in rows]) if name in flagged else c for name, c in named.items()
        )
        return replace(field, columns=tuple(columns))

    def _from_known(self, field: Field, known: list[Known], failing: list[Known]) -> Iterator[Option]:
        """New rules that give the known values, from the best evidence to the weakest."""
        others, taught = sample_pages(self.changed or self.pages, _UNLABELLED), failing or known
        lacking = [one for one in self.known if field.name in one.record and not items_of(one.record[field.name])]
        siblings = [other for other in self.old.fields if other.name != field.name]
        for part in narrowed(field, taught) if field.columns else [field]:
            for rivals in from_known(_without_doubts(part), taught, lacking, others, siblings):
                best = best_of(rivals, taught)
                support = support_for(best, taught)
                if support.suffices:
                    best = replace(best, doubt=doubt_of(best, rivals, support, others))
                    best = self._whole(best, field, others) if len(part.columns) < len(field.columns) else best
                    count = counted(support.same + support.edited, "known record")
                    yield Option(self._with_old_design(field, best, known), f"from {count}")

    def _whole(self, part: Field, table: Field, pages: list[Page]) -> Field:
        doubt = f"Its known values were not in the rows, so it was repaired {_LOOKS}. {SETTLE}"
        whole, sure = widened(part, _without_doubts(table), pages), {column.name for column in part.columns}
        columns = (c if c.name in sure or c.broken else replace(c, doubt=doubt) for c in whole.columns)
        return replace(whole, columns=tuple(columns))

    def _from_looks(self, field: Field) -> Iterator[Option]:
        working = [other for other in self.fields if other.name not in {*self.doubted, field.name}]
        pages = sample_pages(self.changed or self.pages, _UNLABELLED)
        if learned := from_look_alikes(_without_doubts(field), pages, working):
            learned = replace(learned, doubt=f"It was repaired {_LOOKS}. {SETTLE}")
            evidence = f"{_LOOKS}. That is weaker evidence: check its values"
            yield Option(self._with_old_design(field, learned, []), evidence)

    def _say_of_columns(self, table: Field) -> None:
        for column in table.columns:
            name = f"{table.name}.{column.name}"
            if column.broken:
                self._say(
                    name, "could not be repaired: nothing in the rows looks like it. It is marked as broken", True
                )
            elif column.doubt:
                self._say(name, f"repaired {_LOOKS}. That is weaker evidence: check its values")

    def _with_old_design(self, old: Field, new: Field, known: list[Known]) -> Field:
        """Keep the old rules too if the site still serves pages that only they can read."""
        served = [Known(page, {old.name: value}) for page in self.unchanged if (value := value_on(page, old))]
        evidence = [*known, *served] if self.changed else known
        orders = (new.rules, (*new.rules, *old.rules), (*old.rules, *new.rules))
        return max((replace(new, rules=rules) for rules in orders), key=lambda f: mean_agreement(f, evidence))

    def _beside_old_rules(self, old: Field, new: Field) -> Field:
        """While a field is missing, the old design may yet come back. Its rules go first if they do no harm."""
        if any(rule in new.rules for rule in old.rules) or any(value_on(page, old) for page in self.pages):
            return new
        return replace(new, rules=(*old.rules, *new.rules))

    def _standing(self, field: Field, known: list[Known]) -> float:
        """Agreement with the known records counts most, then giving a value at all, and a healthy one."""
        filled = sum(bool(value_on(page, field)) for page in self.pages) / len(self.pages)
        healthy = not self._is_broken(field, placed=field in self.old.fields)
        return mean_agreement(field, known) + 0.2 * filled + 0.3 * healthy

    def _is_broken(self, field: Field, placed: bool = False) -> bool:
        """Beside the other fields, which show whether the pages differ from each other at all.

        A new rule is not held to the place that the old one read.
        """
        others = [other for other in self.fields if other.name != field.name and not other.columns][:3]
        profile = field.profile if placed or not field.profile else replace(field.profile, placed=0)
        judged = replace(field, profile=profile, columns=tuple(c for c in field.columns if not c.broken))
        return bool(_broken_in(field, set(Wrapper([judged, *others]).check(self.pages).broken)))

    def _with_new_places(self, mended: Wrapper, flagged: set[str]) -> Wrapper:
        """From now on, the place of a field that was mended or borne out is the usual one."""
        fields = []
        for old, new, seen in zip(self.old.fields, mended.fields, mended.with_profile_of(self.pages).fields):
            if (
                new.profile
                and (now := seen.profile)
                and not new.broken
                and (new.rules != old.rules or new.name in flagged)
            ):
                new = replace(
                    new, profile=replace(new.profile, placed=now.placed, places=now.places, caption=now.caption)
                )
            fields.append(new)
        return Wrapper(fields, mended.templates, mended.about)

    def _templates(self, fields: list[Field]) -> list[Template]:
        working = [field for field in fields if not field.broken]

        def is_read(page: Page) -> bool:
            return 2 * sum(bool(value_on(page, field)) for field in working) > len(working)

        kept = list(self.old.templates) if self.unchanged or len(working) < len(fields) else []
        names = {field.name for field in working}
        templates = [replace(old, telling=tuple(filter(names.__contains__, old.telling))) for old in kept]
        for trusted in ([one.page for one in self.known], list(filter(is_read, self.pages))):
            strays = [page for page in trusted if not templates or not Wrapper(fields, templates).fits(page)]
            # Once a known record has vouched for the new design, a page without its frame is another site's.
            if templates and self.known and trusted and trusted[0] is not self.known[0].page:
                strays = [page for page in strays if Wrapper(fields, templates).may_be_of_site(page)]
            templates += learn_templates(fields, sample_pages(strays), self.changed) if strays else []
        return templates or list(self.old.templates)

    def _say(self, field: str, text: str, serious: bool = False) -> None:
        self.notices.append(Notice(field, text, serious))


def _broken_in(field: Field, names: set[str]) -> set[str]:
    """Those of the dotted names that are the field's or its columns'."""
    return {name for name in names if name == field.name or (field.columns and name.startswith(f"{field.name}."))}


def _throughout(field: Field, change: Callable[[Field], Field]) -> Field:
    return replace(change(field), columns=tuple(_throughout(column, change) for column in field.columns))


def _without_doubts(field: Field) -> Field:
    """They were about the old rules."""
    return _throughout(field, lambda part: replace(part, doubt=""))
