"""A data unit: one value of one record."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from unweave.page.dom import Scope
from unweave.page.mention import Mention
from unweave.teachers.alignment.layout import Box

Kind = Literal["text", "link", "image"]

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
MARKS = "|·•,;:/>›»–—-"
"""What stands between values, and at their edges belongs to none."""
PROSE = 90
"""A longer text is running text."""
_ATTRIBUTES = {"text": "", "link": "href", "image": "src"}
_OWN_LABEL = re.compile(r"[^\W\d_][^:：\n|,;]{0,39}[:：](?=\s|$)")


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
    label: str = ""
    """The label with a colon that it starts with or follows."""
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
    def as_label(self) -> str:
        """Its text, with a colon if its tag says that it is a label."""
        is_label = any(box.tag in ("th", "dt", "label") for box in self.path[-3:])
        return f"{self.text}:" if is_label and not self.text.endswith(":") else self.text

    @property
    def has_true_label(self) -> bool:
        """A colon in a link or a heading only parts a title from its subtitle."""
        return bool(self.label) and not self.inside("a", *HEADINGS)

    def shared_depth(self, other: "Unit") -> int:
        """How many elements are around them both."""
        return sum(box is own for box, own in zip(self.path, other.path))

    def may_explain(self, value: "Unit") -> bool:
        """Whether it stands close enough to a value to be its label, and is no link of its own."""
        apart = self.path[self.shared_depth(value) :]
        return len(apart) <= 2 + self.text.endswith(":") and not any(box.tag in ("a", "button") for box in apart)

    def inside(self, *tags: str) -> bool:
        return any(box.tag in tags for box in self.path)


def own_label(text: str) -> str:
    found = _OWN_LABEL.match(text)
    return found[0] if found and len(found[0].split()) <= 4 else ""
