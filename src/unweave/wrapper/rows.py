"""The rule for rows: where they are, and a rule for each column inside one."""

from collections.abc import Sequence

from unweave.page.mention import Mention, RuleScope
from unweave.page.page import Page
from unweave.page.text import lines_of
from unweave.values.edge_rows import is_edge_row
from unweave.wrapper.field import Field, Match, Rule, Stored, describe_rules, first_matches
from unweave.wrapper.jsonpath import Json
from unweave.wrapper.select import Select
from unweave.wrapper.steps import Above, Parent, describe_steps
from unweave.wrapper.wordless import speaks_of_nothing


class Rows(Stored, frozen=True, tag_field="kind", tag="rows"):
    each: Select | Json
    cells: dict[str, tuple[Rule, ...]]
    needs: tuple[str, ...] = ()
    """A row with none of these columns is something else: a header, a separator, an advert."""
    trim: bool = False
    """Totals and pagers at either end are dropped, though learning may never have seen one."""

    @property
    def needed(self) -> list[str]:
        telling = [name for name, rules in self.cells.items() if not speaks_of_nothing(rules)]
        return [name for name in self.needs if name in self.cells] or telling or list(self.cells)

    def matches(self, page: Page, scope: RuleScope | None, field: Field) -> list[Match]:
        columns = [(column, self.cells.get(column.name, ())) for column in field.columns]
        needs = self.needed
        converts = len(columns) > 1 and any(column.convert for column in field.columns)
        rows: list[Match] = []
        for row, mention in self.each.scopes(page, scope):
            page.check_time()
            cells = {column.name: first_matches(rules, page, row, column) for column, rules in columns}
            if not any(map(cells.get, needs)) or (converts and _is_heading(cells, field)):
                continue
            if rows and _repeats(cells, rows[-1].cells or {}):
                if not _repeats(rows[-1].cells or {}, cells):
                    continue
                rows.pop()
            rows.append(Match(mention, cells=cells))
        for end in (-1, 0) if self.trim else ():
            while rows and is_edge(rows[end].mention):
                del rows[end]
        return rows

    def describe(self) -> str:
        where = describe_steps(self.each.find) if isinstance(self.each, Select) else self.each.describe()
        lines = [f"a row for {where if where.startswith('each') else 'each of ' + where}"]
        lines += [f"{name}: {describe_rules(rules)}".replace("\n", "\n  ") for name, rules in self.cells.items()]
        return "\n  ".join(lines)


def is_edge(row: Mention) -> bool:
    return row.node is not None and not row.path and is_edge_row(lines_of(row.node))


def _is_heading(cells: dict[str, list[Match]], table: Field) -> bool:
    """Whether a row's only text is not of its column's type, as a month's name among dates."""
    filled = [column for column in table.columns if cells[column.name]]
    convert = filled[0].convert if len(filled) == 1 else None
    return convert is not None and all(convert.apply(match.mention.text) is None for match in cells[filled[0].name])


def _repeats(row: dict[str, list[Match]], other: dict[str, list[Match]]) -> bool:
    """Whether a row shows only what another shows, from the very same places, as when one match nests in the other."""
    for name, matches in row.items():  # noqa: SIM110 - `all` costs more than the first, deciding test
        if matches != other[name][: len(matches)]:
            return False
    return True


def is_inherited(rules: Sequence[Rule]) -> bool:
    """Whether a column comes from outside its row, and so is no sign that there is a row."""
    starts = (rule.find[0] for rule in rules if isinstance(rule, Select) and rule.find)
    return any(isinstance(start, Above | Parent) for start in starts) or any(getattr(rule, "up", 0) for rule in rules)
