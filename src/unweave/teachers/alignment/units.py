"""A data unit: one value of one record."""

from dataclasses import dataclass, field, replace
from typing import Literal

from unweave.page.captions.wording import is_caption
from unweave.page.dom import Scope
from unweave.page.mention import Mention
from unweave.page.rows.layout import Box
from unweave.page.text import HEADINGS

Kind = Literal["text", "link", "image"]

MARKS = "|·•,;:/>›»–—-"
"""What stands between values, and at their edges belongs to none."""
PROSE = 90
"""A longer text is running text."""
_ATTRIBUTES = {"text": "", "link": "href", "image": "src"}


@dataclass(eq=False, slots=True)
class Unit:
    """One value of one record, or a piece of template text. `more` makes it the first item of a list."""

    kind: Kind
    text: str
    scope: Scope
    box: Box
    """The innermost element around it."""
    path: tuple[Box, ...]
    """From the record down to `box`."""
    span: tuple[int, int] | None = None
    caption: str = ""
    """The caption with a colon that it starts with or follows."""
    more: list["Unit"] = field(default_factory=list)

    @property
    def mention(self) -> Mention:
        return Mention(self.text.replace("\n", " "), self.scope, _ATTRIBUTES[self.kind], span=self.span)

    def piece(self, start: int, end: int) -> "Unit":
        """A part of its text, without the white space at its ends."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip()) + (self.span[0] if self.span else 0)
        text = text.strip()
        return self if text == self.text else replace(self, text=text, span=(start, start + len(text)), more=[])

    @property
    def as_caption(self) -> str:
        """Its text, with a colon if its tag says that it is a caption."""
        reads_as_caption = any(box.tag in ("th", "dt", "label") for box in self.path[-3:])
        return f"{self.text}:" if reads_as_caption and not is_caption(self.text) else self.text

    @property
    def has_true_caption(self) -> bool:
        """A colon in a link or a heading only parts a title from its subtitle."""
        return bool(self.caption) and not self.inside("a", *HEADINGS)

    def shared_depth(self, other: "Unit") -> int:
        """How many elements are around them both."""
        return sum(box is own for box, own in zip(self.path, other.path))

    def may_explain(self, value: "Unit") -> bool:
        """Whether it stands close enough to a value to be its caption, and is no link of its own."""
        apart = self.path[self.shared_depth(value) :]
        return len(apart) <= 2 + is_caption(self.text) and not any(box.tag in ("a", "button") for box in apart)

    def inside(self, *tags: str) -> bool:
        return any(box.tag in tags for box in self.path)
