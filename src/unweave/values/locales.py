"""What CLDR knows of the common languages. Babel is slow to load, so this serves learning only."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from babel import Locale

# The commonest on the web first; the rest add more clashes with ordinary words than values.
# A region or script is named where it has words of its own.
LOCALES = (
    *("en", "en_IN", "ru", "es", "es_PE", "fr", "de", "de_AT", "ja", "tr", "pt", "fa", "it", "zh", "zh_Hant", "nl"),
    *("vi", "pl", "ar", "ar_SY", "ko", "cs", "id", "uk", "el", "he", "th", "sv", "ro", "hu", "da", "fi", "sk", "bg"),
    *("sr", "sr_Latn", "nb", "hr", "lt", "sl", "ca", "et", "lv", "hi"),
)
LANGUAGES = tuple(dict.fromkeys(name[:2] for name in LOCALES))


@cache
def locales_of(language: str) -> list["Locale"]:
    from babel import Locale

    return [Locale.parse(name) for name in LOCALES if name[:2] == language]


def calendar_names(language: str, table: str) -> Iterator[tuple[str, int]]:
    """The full and abbreviated names of the "months" or "days", in lower case, with their numbers."""
    for locale in locales_of(language):
        contexts: Any = getattr(locale, table)
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                yield from ((name.lower().rstrip(".॰"), number) for number, name in contexts[context][width].items())
