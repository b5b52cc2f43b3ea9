"""Turning a page's text into the form that the user wants back."""

from typing import Any

import msgspec


class Conversion(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Stored in the wrapper, with its format fixed at learning."""

    type: str

    def apply(self, text: str) -> Any:
        """The value as plain JSON data; None if the text does not convert."""
        return int(text) if self.type == "number" and text.isdecimal() else None

    def describe(self) -> str:
        return f"as a {self.type}"
