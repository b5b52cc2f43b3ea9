"""The wrapper's own fit test, on a response and its record."""

from types import SimpleNamespace
from typing import Any

from unweave.exporting.stand_ins import Match, Page
from unweave.wrapper.barriers import headlines_of


def is_of_template(response: Any, values: dict[str, Any], *templates: Any) -> bool:
    """Landmarks are pieces of the source as it came, which a Parsel selector keeps as `_text`."""
    markup = response.text if hasattr(response, "text") else getattr(response, "_text", None) or response.get()
    source = markup.encode(errors="replace")
    heading = headlines_of(source).heading

    def match_of(text: str) -> Any:
        element = SimpleNamespace(tag="h1") if heading and text.startswith(heading) else None
        return Match(mention=SimpleNamespace(text=text, element=element))

    matches = {name: [] if value in (None, []) else [match_of(str(value))] for name, value in values.items()}
    return any(one.frames(Page(kind=one.kind, utf8=source)) and one.is_filled(source, matches) for one in templates)


def emptied(record: dict[str, Any]) -> dict[str, Any]:
    return {name: [] if isinstance(value, list) else None for name, value in record.items()}
