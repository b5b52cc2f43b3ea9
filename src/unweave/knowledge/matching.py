"""Whether a text on a page says what a known value says, though it is written another way."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from unweave.features.targets import AMOUNTS, is_year
from unweave.knowledge.keys import key_of, keys_of, words_of
from unweave.page.text import fold
from unweave.values.comparing import Value, agree, readings
from unweave.values.dates import Date
from unweave.values.recognizers import TEXT, find, find_all, kind_of
from unweave.values.units import Quantity

SAME = 0.75
"""A closeness from which two texts are taken for one value."""
NEAR = 0.3
"""A closeness below which they have nothing to do with each other."""
TOLERANCE = 0.04
_WITHIN_TOLERANCE = 0.5
_BY_PRECISION = {-2: 0.55, -1: 0.85, 0: 1.0, 1: 0.9, 2: 0.8}  # by how many more parts the shown date has
_SAMPLE = 300
_LONGEST_TYPED = 80


def kind_of_values(texts: Sequence[str]) -> str:
    """The kind that most of a property's values have, though they are noisy."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    kinds = Counter(map(_loose_kind, sample))
    digits_only = [text for text in sample if text.isdecimal()]
    if kinds["date"] > 0.1 * len(sample):
        kinds["date"] += sum(map(is_year, digits_only))
        kinds["number"] -= sum(map(is_year, digits_only))
    for kind in ("isbn", "phone", "measure", "money", "postal_code"):
        if kinds[kind] > 0.2 * len(sample):  # the others have lost their unit, sign or grouping
            kinds[kind] += kinds.pop("number", 0)
    kind, count = kinds.most_common(1)[0] if kinds else (TEXT, 0)
    is_code = kind == "number" and any(len(text) > 9 or (len(text) > 1 and text[0] == "0") for text in digits_only)
    return kind if count >= 0.5 * len(sample) and not is_code else TEXT


def _loose_kind(text: str) -> str:
    """Also the kind of a value that comes with its label or a remark: "Phone: 555 0100 (office)"."""
    if (kind := kind_of(text)) != TEXT or len(text) > _LONGEST_TYPED:
        return kind
    bare = text.rpartition(": ")[2].partition(" (")[0]
    found = max(find_all(bare), key=lambda found: len(found.text), default=None)
    return found.kind if found and len(found.text) >= 0.7 * len(bare) else TEXT


@lru_cache(maxsize=1 << 16)
def meanings(text: str, kind: str) -> tuple[Value, ...]:
    """What a text may mean as a value of a kind."""
    if kind == TEXT or len(text) > _LONGEST_TYPED * (25 if kind == "url" else 1):
        return ()
    if kind == "date" and is_year(text):
        return (Date(int(text)),)
    if kind == "measure":
        return tuple(readings(text, kind) or readings(text, "number"))
    if kind in AMOUNTS:
        return tuple(readings(text.partition(" (")[0], kind))
    return tuple(readings(text, kind) or [value for part in find(text, kind) for value in readings(part.text, kind)])


def closeness(known: str, shown: str, kind: str) -> float:
    """1 for the same value, less for a vaguer, a nearby or a partly worded one, and 0 for another."""
    if key_of(known) == key_of(shown) and (kind not in AMOUNTS or known.count("-") == shown.count("-")):
        return 1.0 if kind != TEXT or fold(known) == fold(shown) else 0.95
    mine, theirs = meanings(known, kind), meanings(shown, kind)
    if not (mine and theirs):
        return _wording(known, shown)
    if kind == "measure" and type(mine[0]) is not type(theirs[0]):  # one of them has no unit
        mine, theirs = meanings(known, "number"), meanings(shown, "number")
    exact = kind not in ("measure", "money") and known.isdecimal() and shown.isdecimal()  # a count, a year or a code
    return max((_values(one, other, exact) for one in mine for other in theirs), default=0.0)


def _values(one: Value, other: Value, exact: bool) -> float:
    if isinstance(one, Date) and isinstance(other, Date):
        if agree(one, other):  # of two facts that agree, the more specific counts for more
            return _BY_PRECISION[sum(map(bool, other)) - sum(map(bool, one))]
        return _WITHIN_TOLERANCE * (one.year == other.year and one.month == other.month)
    if agree(one, other):
        return 1.0
    mine, theirs = amount_of(one), amount_of(other)
    if exact or mine is None or theirs is None or getattr(one, "dimension", "") != getattr(other, "dimension", ""):
        return 0.0
    return _WITHIN_TOLERANCE * (abs(mine - theirs) <= TOLERANCE * abs(mine))


def amount_of(value: Value) -> float | None:
    """The value's place on its scale, if it has one."""
    if isinstance(value, Quantity):
        return float(value.amount)
    if isinstance(value, Date):
        return value.year
    return float(value) if isinstance(value, Decimal) else None


def _wording(known: str, shown: str) -> float:
    if not set(keys_of(known)).isdisjoint(keys_of(shown)):
        return 0.9
    mine, theirs = set(words_of(known)), set(words_of(shown))
    shared = mine & theirs
    if not any(len(word) > 2 for word in shared):
        return 0.0
    same_numbers = not any(character.isdigit() for word in mine ^ theirs for character in word)
    if same_numbers and ratio(key_of(known)[:500], key_of(shown)[:500], score_cutoff=92):
        return 0.8
    share = len(shared) / len(mine | theirs)
    if shared in (mine, theirs):
        return 0.3 + 0.44 * share if share >= 0.2 else 0.0
    return 0.7 * share if share >= 0.45 else 0.0
