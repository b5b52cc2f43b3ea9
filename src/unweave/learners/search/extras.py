"""What a rule gives beyond the listed items or rows, and what that costs."""

from dataclasses import dataclass

from unweave.learners.search import costs
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.rows.likeness import Likeness

_FEW = 4  # with no more items than this, an example may well be the start of a longer list


@dataclass
class Extras:
    """A rule's output on the examples: the items listed there, and the others."""

    listed: int = 0
    alike: float = 0
    unlike: float = 0
    pages: int = 0

    def add(self, other: "Extras") -> None:
        self.listed += other.listed
        self.alike += other.alike
        self.unlike += other.unlike
        self.pages += other.pages

    @property
    def convincing(self) -> bool:
        """So many items were listed that a rule which gives just those cannot be chance."""
        return self.listed > _FEW or self.pages > 1

    @property
    def gain(self) -> float:
        """The alike items that the user probably wants. One who lists nearly all has left the rest out on purpose."""
        return 0 if self.convincing and self.alike < 0.5 * self.listed else max(0.0, self.alike - self.unlike)

    def cost(self, most_gain: float) -> float:
        others = self.alike + self.unlike
        if not others and self.convincing:
            return 0.0
        bad = self.unlike if self.gain or not self.convincing else others
        cost = costs.UNLISTED_ITEMS * self.convincing + (
            costs.TAG + costs.UNLIKE_ITEMS * bad / (self.listed + others) if bad else 0
        )
        if self.gain < most_gain:
            cost += costs.DETOUR + costs.ALIKE_LEFT_OUT * (most_gain - self.gain) / (most_gain + self.listed)
        return cost


def extras_of(page: Page, listed: list[Mention], others: list[Mention], rows: bool) -> Extras:
    share = page.view(Likeness).alike_share(listed, others, rows)
    return Extras(len(listed), share * len(others), (1 - share) * len(others), 1)
