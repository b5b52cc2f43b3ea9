"""The forest rule: a random forest scores each target object, and the likeliest are the field's values."""

from typing import Any

from unweave.features.mentions import describe, gate_of
from unweave.page.page import Page
from unweave.page.targets import Target, targets_within
from unweave.values.recognizers import KINDS, TEXT
from unweave.values.text import fold
from unweave.wrapper.field import Field, Match, Stored


class Tree(Stored, frozen=True):
    """Node n is a leaf if `tests[n]` is -1. Else it goes on to `present[n]` if that feature is there, or to n + 1."""

    tests: tuple[int, ...]
    present: tuple[int, ...]
    chances: tuple[float, ...]

    def __post_init__(self) -> None:
        size = len(self.tests)
        if not size or size != len(self.present) or size != len(self.chances):
            raise ValueError("a tree needs one test, one branch and one chance for each node")
        if not all(test == -1 or (test >= 0 and at < to < size) for at, (test, to) in enumerate(self._nodes)):
            raise ValueError("each branch of a tree must lead to a later node")
        if not all(0 <= chance <= 1 for chance in self.chances):
            raise ValueError("a tree's chances must be from 0 to 1")

    @property
    def _nodes(self) -> list[tuple[int, int]]:
        return list(zip(self.tests, self.present))

    def chance(self, features: frozenset[int]) -> float:
        at = 0
        while (test := self.tests[at]) >= 0:
            at = self.present[at] if test in features else at + 1
        return self.chances[at]


class Forest(Stored, frozen=True, tag_field="kind", tag="forest"):
    gates: tuple[str, ...]
    """The last tags above the texts that are scored."""
    features: tuple[str, ...]
    trees: tuple[Tree, ...]
    type: str = TEXT
    threshold: float = 0.5

    def __post_init__(self) -> None:
        if self.type != TEXT and self.type not in KINDS:
            raise ValueError(f"a forest's type is {TEXT} or one of {', '.join(KINDS)}")
        if not self.trees or any(test >= len(self.features) for tree in self.trees for test in tree.tests):
            raise ValueError("a forest needs trees, which test only the features that it lists")

    def matches(self, page: Page, scope: Any, field: Field) -> list[Match]:
        return [Match(target.mention, round(chance, 3)) for target, chance in self.best(page, scope, field.many)]

    def best(self, page: Page, scope: Any, many: bool) -> list[tuple[Target, float]]:
        """The best mention of each value, the longer of two that overlap, and only the best value unless `many`."""
        scored = [(chance, target) for target, chance in self._scored(page, scope).items() if chance >= self.threshold]
        kept: dict[str, tuple[Target, float]] = {}
        taken: set[int] = set()
        for chance, target in sorted(scored, key=lambda entry: (-round(entry[0], 2), -len(entry[1].text))):
            covered = range(*target.range)
            if fold(target.text) not in kept and taken.isdisjoint(covered) and (many or not kept):
                kept[fold(target.text)] = (target, chance)
                taken.update(covered)
        return sorted(kept.values(), key=lambda entry: entry[0].range)

    def _scored(self, page: Page, scope: Any) -> dict[Target, float]:
        numbers = {name: number for number, name in enumerate(self.features)}
        chances: dict[frozenset[int], float] = {}
        scored = {}
        for target in targets_within(page, self.type, scope):
            if gate_of(target) in self.gates:
                present = frozenset(numbers[name] for name in describe(page, target) if name in numbers)
                if present not in chances:
                    chances[present] = sum(tree.chance(present) for tree in self.trees) / len(self.trees)
                scored[target] = chances[present]
        return scored

    def describe(self) -> str:
        what = "text" if self.type == TEXT else self.type.replace("_", " ")
        if not self.features:  # all that stood behind its gates were values, so the trees have nothing to ask
            return f"the {what} in {' or '.join(gate.strip('/') for gate in self.gates)}"
        return f"the {what} that a forest of {len(self.trees)} trees on {len(self.features)} features finds likeliest"
