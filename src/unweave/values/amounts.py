"""A number with all that belongs to it: its sign, its scale, its currency or percent sign, and its raised cents."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from unweave.values.cldr import CURRENCY_SIGNS, CURRENCY_WORDS, SCALE_LETTERS, SCALE_WORDS
from unweave.values.numbers import END, NUMERAL, RAISED, START, UNSIGNED, in_ascii, read_digits, undirected
from unweave.values.text import is_unspaced

PERCENT = "%"
POWERS = {word: powers for powers, words in SCALE_WORDS.items() for word in words.split("|")}
_GAP = r"[ \xa0\u202f\u200e\u200f\u061c]{0,3}"
_SIGN = rf"[{CURRENCY_SIGNS}]"
_CODE = rf"(?:{CURRENCY_WORDS})"
_SHORT = r"(?=[^\W\d_]{1,4}(?![^\W\d_]))"  # spares most words the list of currencies
_BODY = re.compile(rf"{START}(?P<digits>{UNSIGNED}){END}(?:[eE](?P<exponent>[-+]?\d\d?)(?!\w))?")
_BEFORE = re.compile(
    rf"(?:(?P<sign>(?<![\w+-])[-–+])(?P<gap>{_GAP}))?"
    rf"(?:(?P<mark>(?<![^\W\d_])(?:[A-Z]{{1,3}}\$|{_SHORT}{_CODE}(?:\.| ?\$)?)|{_SIGN}|(?<![\w%])%\Z)"
    rf"{_GAP}(?P<inner>[-–+])?)?\Z"
)
_AFTER = re.compile(
    rf"{_GAP}(?:(?P<percent>%(?![\dA-F]{{2}})|per ?cent\b)|(?P<cents>[¢￠]|[Cc]ents?\b)|[円元원]"
    rf"|{_SIGN}(?!\d)|(?:{_SHORT}{_CODE}|(?i:dollars?|euros?))(?![^\W\d_]))"
)
_NO_CENTS = re.compile(r"[.,][-–](?!\d)")
_SCALE = re.compile(r"( (?:de )?|[\xa0\u202f])?((?:[^\W\d_²³]|[\u0900-\u0963\u0e31-\u0e4e]){1,20})")
_PART_OF_A_WORD = re.compile(r"[²³]|-[^\W\d_]")
_RUPEES = ("₹", "₨", "Rs", "Rs.", "INR")
_INDIAN = ("L", "CR")
_MINUS_LAST = re.compile(r"[-–]\Z")
# Where a sign stands before a price in this way, a comma never marks decimals.
_COMMA_GROUPS = re.compile(r"(?<!R)[$£¥￥₹₩] ?\d{1,3},\d{3}(?![.,]?\d)")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_CENTS_APART = re.compile(
    rf"(?<=\d)[.,]?(?P<mark>(?: ?\^?{_SIGN})?)(?: ?\^ ?[.,]?|(?<=[\d^][€$])|(?=[⁰¹²³⁴-⁹]))"
    r"(?P<cents>[\d⁰¹²³⁴-⁹]{2})(?![.,]?\d)"
)
_BARE = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,2})?")  # as data has it, which spares the search for signs and scales
_FOOTNOTE = re.compile(r"(?<=[.,]\d\d) ?\^\d\d?(?!\d)")


class Amount(NamedTuple):
    span: tuple[int, int]
    number: tuple[int, int]
    """Without the currency or percent sign, and without a scale that is in doubt."""
    digits: str
    signs: tuple[int, ...]
    powers: tuple[int, ...]
    """The signs and the powers of ten that it may have. Several leave it in doubt."""
    mark: str
    """The currency, the percent sign, or nothing."""
    scale: str

    @property
    def is_money(self) -> bool:
        return self.mark not in ("", PERCENT)

    def readings(self, decimal: str = "") -> list[Decimal]:
        values = (value for mark in decimal or ".," if (value := read_digits(self.digits, mark)) is not None)
        scaled = (value.scaleb(power) if power else value for value in values for power in self.powers)
        signed = (value.copy_negate() if sign < 0 and value else value for value in scaled for sign in self.signs)
        return list(dict.fromkeys(signed))


def find_amounts(text: str, scales: Mapping[str, int] | None = None) -> Iterator[Amount]:
    """Each number of a text, in order. `scales` says what the site means by some words after a number."""
    text, reach = in_ascii(text), 0
    for body in _BODY.finditer(text):
        amount = _amount(text, body, reach, scales or {})
        reach = amount.span[1]
        yield amount


def _amount(text: str, body: re.Match[str], reach: int, scales: Mapping[str, int]) -> Amount:
    first, last = body.span()
    before = _BEFORE.search(text, min(first, max(reach, first - 12)), first)
    assert before is not None  # all of it is optional
    mark = before["mark"] or ""
    if no_cents := _NO_CENTS.match(text, last):
        last = no_cents.end()
    word, powers, end = _scale(text, last, mark, scales)
    last = body.end() if not word or len(powers) > 1 else end
    if body["exponent"]:
        powers = (int(body["exponent"]),)
    if not mark and (after := _AFTER.match(text, end)):
        mark, end = PERCENT if after["percent"] else after[0].strip(), after.end()
        powers = tuple(power - 2 for power in powers) if after["cents"] else powers
    signs, start = _signs(text, before, bool(mark))
    if body["digits"][-3:-2] in (".", ",") and _MINUS_LAST.match(text, end):  # as ledgers write it
        signs, end = (-1,), end + 1
    touching = first - 1 if text[start:first].endswith(("-", "–")) else first
    return Amount((start, end), (touching, last), body["digits"], signs, powers, mark, word)


def _signs(text: str, before: re.Match[str], marked: bool) -> tuple[tuple[int, ...], int]:
    """The signs that an amount may have, and where it starts."""
    sign, start = before["inner"] or before["sign"], before.start()
    if before["sign"] and before["gap"].strip("\u200e\u200f\u061c"):
        is_separator = text[max(0, start - 2) : start].strip()[-1:] not in ("", ":", "(")  # Kettle - $5
        if is_separator or (not marked and text[-1].isalpha()):  # or a list's bullet: - 418 pages
            sign, start = before["inner"], before.end("gap")
        elif sign != "+" and not marked:  # nothing tells a minus from a bullet
            return (1, -1), start
    return (-1,) if sign in ("-", "–") else (1,), start


def _scale(text: str, at: int, mark: str, scales: Mapping[str, int]) -> tuple[str, tuple[int, ...], int]:
    """The scale's first word, the powers of ten that it can mean, and where it ends."""
    found = _SCALE.match(text, at)
    if found is None:
        return "", (0,), at
    letters, start = found[2], found.start(2)
    # A currency may follow without a space, as in "250 kEUR", and in some scripts any word does.
    ends = (n for n in range(len(letters), 0, -1) if is_unspaced(letters[0]) or _is_end(text, start + n, found.end()))
    for word in (letters[:n] for n in ends):
        end = start + len(word)
        if len(word) <= 3 and _PART_OF_A_WORD.match(text, end):
            break
        priced = mark or ("$" if (after := _AFTER.match(text, end)) and not after["percent"] else "")
        key = word if len(word) <= 2 else word.lower()
        powers = (scales[key],) if key in scales else _letter(word, not found[1], priced) or POWERS.get(word.lower())
        if powers and powers != (0,):
            end += text.startswith((".", "॰"), end) and bool(_AFTER.match(text, end + 1))
            following = _SCALE.match(text, end)
            more = POWERS.get(following[2].lower(), ()) if following else ()
            if following and len(more) == 1:  # "lakh crore", or "mil millones", which is a thousand millions
                return key, (min(filter(None, powers)) + more[0],), following.end()
            return key, powers, end
        if powers:
            break
    return "", (0,), at


def _is_end(text: str, at: int, word_end: int) -> bool:
    return at == word_end or bool((after := _AFTER.match(text, at)) and after.end() == word_end)


def _letter(word: str, touching: bool, currency: str) -> tuple[int, ...]:
    """K, M, B and T are also units and sizes, so they need a currency, or to be written as only scales are."""
    power = SCALE_LETTERS.get(word.upper())
    if power is None or (word.upper() in _INDIAN and currency not in _RUPEES):
        return ()
    if (currency and (touching or word not in ("m", "b", "t"))) or (touching and word in ("k", "K", "M")):
        return (power,)
    return (0,) if word in ("m", "b", "t") else (0, power)


def only_amount(text: str, scales: Mapping[str, int] | None = None) -> Amount | None:
    """The text's amount, if it has no other number."""
    text = in_ascii(text)
    body = _BODY.search(text)
    if body is None or NUMERAL.search(text, body.end()) or NUMERAL.search(text, 0, body.start()):
        return None
    return _amount(text, body, 0, scales or {})


def with_cents(text: str, decimal: str = "") -> str:
    """With raised cents, and those of "19€97", behind a decimal mark."""
    if text.isascii() and RAISED not in text and "$" not in text[1:]:
        return text
    text = _FOOTNOTE.sub("", undirected(text))
    if apart := _CENTS_APART.search(text):
        whole = text[: apart.start()]
        grouped = re.search(r"([.,])\d{3}\Z", whole)
        mark = decimal or ("," if grouped and grouped[1] == "." else ".")
        text = f"{whole}{mark}{apart['cents'].translate(_SUPERSCRIPTS)}{apart['mark']}{text[apart.end() :]}"
    return re.sub(r"(?<!\d)\^|\^(?!\d)", "", text) if RAISED in text else text


def number_readings(text: str, decimal: str = "", scales: Mapping[str, int] | None = None) -> list[Decimal]:
    """What the text's only number can mean: two things for "1.299", unless the decimal mark is given."""
    if decimal != "," and _BARE.fullmatch(text):
        return [Decimal(text)]
    text = with_cents(text, decimal)
    amount = only_amount(text, scales)
    return amount.readings("." if _COMMA_GROUPS.search(text) else decimal) if amount else []
