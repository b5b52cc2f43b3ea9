"""The rule that classifies nodes: conditions on their features and on their neighbours'."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, Literal

from unweave.features import LINE, RELATIONS, TEXT, Value, feature_named, follow, nodes_among
from unweave.features.registry import TYPES
from unweave.page.dom import Run, Scope, ancestors, check_css, first_node
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.text import is_hidden
from unweave.wrapper.cut import quoted
from unweave.wrapper.field import Field, Match, Rule, Stored, describe_rules, first_matches
from unweave.wrapper.select import Select

Test = Literal["is", "is not", "has", "lacks", "above", "at most"]

MOST_RELATIONS = 32
MOST_CONDITIONS = 500
_OPPOSITES: dict[Test, Test] = {
    "is": "is not",
    "is not": "is",
    "has": "lacks",
    "lacks": "has",
    "above": "at most",
    "at most": "above",
}
_TESTS = {"words": ("has", "lacks"), "number": ("is", "is not", "above", "at most")}
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_CSS_SIGNS = {("classes", "has"): ".", ("id", "is"): "#"}
_NODE_NAMES = {TEXT: "bare text", LINE: "line"}
_RELATION_NAMES = {"left": "left sibling", "right": "right sibling"}


class Condition(Stored, frozen=True):
    feature: str
    test: Test
    value: str | int | float | bool | None
    of: tuple[str, ...] = ()
    """The relations that lead to the node that is tested. Where they lead nowhere, a number counts as 0."""

    def __post_init__(self) -> None:
        if len(self.of) > MOST_RELATIONS or not set(self.of) <= set(RELATIONS):
            raise ValueError(f'"of" takes up to {MOST_RELATIONS} of the relations {", ".join(RELATIONS)}')
        kind = feature_named(self.feature).kind
        tests, types = _TESTS.get(kind, ("is", "is not")), TYPES["word" if kind == "words" else kind]
        if self.test not in tests or not isinstance(self.value, types):
            choices = " or ".join(map(quoted, tests))
            raise ValueError(f"the feature {self.feature} takes the test {choices}, with a {types[0].__name__} value")

    def holds(self, page: Page, node: Scope) -> bool:
        tested = follow(node, self.of)
        return self.accepts(None if tested is None else feature_named(self.feature).value(page, tested))

    def accepts(self, found: Value) -> bool:
        """Whether a node with this value of the feature meets the condition."""
        wanted: Any = self.value
        if self.test in ("has", "lacks"):
            return (isinstance(found, frozenset) and wanted in found) == (self.test == "has")
        if self.test in ("above", "at most"):
            return bool((found or 0) > wanted) == (self.test == "above")
        key = feature_named(self.feature).key
        return bool(found == (key(wanted) if key and isinstance(wanted, str) else wanted)) == (self.test == "is")

    def negated(self) -> "Condition":
        return Condition(self.feature, _OPPOSITES[self.test], self.value, self.of)

    def describe(self) -> str:
        owners = "".join(f"{_RELATION_NAMES.get(relation, relation)}'s " for relation in self.of)
        subject = f"its {owners}{self.feature}".replace("_", " ")
        test = f"is {self.test}" if self.test in ("above", "at most") else self.test
        if self.test in ("has", "lacks"):
            test = "include" if self.test == "has" else "do not include"
        shown = quoted(self.value) if isinstance(self.value, str) else str(self.value).lower()
        return f"{subject} {test} {shown}"


class Clause(Stored, frozen=True):
    when: tuple[Condition, ...] = ()
    take: bool = True

    def describe(self) -> str:
        if not self.when:
            return "always" if self.take else "never"
        return ("if " if self.take else "unless ") + " and ".join(condition.describe() for condition in self.when)


class Conditions(Stored, frozen=True, tag_field="kind", tag="conditions"):
    among: str
    """The nodes that are classified: `#text`, `#line`, or a CSS selector."""
    clauses: tuple[Clause, ...]
    """The first whose conditions all hold says whether a node is taken. If none does, it is not."""
    read: Select = Select()
    """How a taken node's value is read."""
    cells: dict[str, tuple[Rule, ...]] = {}
    """For rows, each column's rules."""
    runs_on: bool = False
    """A row is the taken node with the siblings that follow it, up to the next taken one."""

    def __post_init__(self) -> None:
        if not self.among or self.read.find:
            raise ValueError('a conditions rule finds its nodes by "among", and its "read" has no "find"')
        check_css("" if self.among in _NODE_NAMES else self.among)
        if sum(len(clause.when) or 1 for clause in self.clauses) > MOST_CONDITIONS:
            raise ValueError(f"a rule has at most {MOST_CONDITIONS} conditions")

    def matches(self, page: Page, scope: Any, field: Field) -> list[Match]:
        if isinstance(scope, tuple):  # a row of JSON has no nodes
            return []
        if field.columns:
            rows = (self._row(page, row, field) for row in self.rows(page, scope))
            return [row for row in rows if any((row.cells or {}).values())]
        found: list[Match] = []
        for node in self.nodes(page, scope):
            found += self.read.read(page, (node,), field.many)
            if found and not field.many:
                break
        return found

    def nodes(self, page: Page, scope: Scope | None) -> Iterator[Scope]:
        """The taken nodes in page order, without those whose text is part of an earlier one's."""
        taken: set[Scope] = set()
        for node in nodes_among(page.root if scope is None else scope, self._narrowed()):
            if not self._takes(page, node) or (not self.read.hidden and is_hidden(node)):
                continue
            if (self.read.attribute and not self.cells) or taken.isdisjoint(ancestors(node)):
                taken.add(node)
                yield node

    def rows(self, page: Page, scope: Scope | None) -> list[Scope]:
        nodes = list(self.nodes(page, scope))
        return runs_from(nodes, scope) if self.runs_on else nodes

    def _narrowed(self) -> str:
        """`among`, with a class or an id that every taken node must have, since the parser tests that far faster."""
        if len(self.clauses) == 1 and _PLAIN_NAME.fullmatch(self.among):
            for condition in self.clauses[0].when:
                sign = _CSS_SIGNS.get((condition.feature, condition.test))
                if sign and not condition.of and _PLAIN_NAME.fullmatch(str(condition.value or "")):
                    return f"{self.among}{sign}{condition.value}"
        return self.among

    def _takes(self, page: Page, node: Scope) -> bool:
        for clause in self.clauses:
            if all(condition.holds(page, node) for condition in clause.when):
                return clause.take
        return False

    def _row(self, page: Page, row: Scope, field: Field) -> Match:
        cells = {c.name: first_matches(self.cells.get(c.name, ()), page, row, c) for c in field.columns}
        return Match(Mention("", row), cells=cells)

    def describe(self) -> str:
        nodes = _NODE_NAMES.get(self.among, f"`{self.among}`") + self._describe_clauses()
        if not self.cells:
            return self.read.describe().replace("the row", nodes, 1)
        lines = [f"a row for each {nodes}" + (", with what follows it" if self.runs_on else "")]
        lines += [f"{name}: {describe_rules(rules)}".replace("\n", "\n  ") for name, rules in self.cells.items()]
        return "\n  ".join(lines)

    def _describe_clauses(self) -> str:
        if self.clauses == (Clause(),):
            return ""
        return " " + (", else ".join(clause.describe() for clause in self.clauses) or "never")


def runs_from(starts: list[Scope], scope: Scope | None) -> list[Scope]:
    """Each start with the siblings that follow it, up to the next start or the end of the scope."""
    firsts = [first_node(start) for start in starts]
    stops = {*firsts, scope.nodes[-1].next_sibling if isinstance(scope, Run) else None}
    return [Run([first, *takewhile(lambda node: node not in stops, first.next_siblings)]) for first in firsts]
