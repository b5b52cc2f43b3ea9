"""Numbers as pages write them: 1,299.00 and 1.299,00 and 1 299 and 1.2K."""

import re
from decimal import Decimal

_SPACERS = " \xa0\u202f\u2009'’"
DIGIT = re.compile(r"\d")
DIGITS = rf"(?:\d{{1,3}}(?:[{_SPACERS}]\d{{3}}(?!\d)){{1,6}}(?:[.,]\d{{1,20}})?|\d{{1,30}}(?:[.,]\d{{1,20}}){{0,6}})"
START = r"(?<!\d)(?<!\d[.,])"
END = r"(?![.,]?\d)"
UNSIGNED = rf"(?:{DIGITS}|(?<![\w.])\.\d{{1,20}})"
CURRENCY_SIGNS = "$€£¥₹₽₩₪₺₴₫฿₦₱¢￥"

_SCALES = {
    **dict.fromkeys(("k", "K", "thousand", "Tsd", "тыс"), 3),
    **dict.fromkeys(("万", "萬"), 4),
    "lakh": 5,
    **dict.fromkeys(("M", "mn", "million", "millions", "Million", "Millionen", "millones", "Mio", "млн"), 6),
    "crore": 7,
    **dict.fromkeys(("亿", "億"), 8),
    **dict.fromkeys(("B", "bn", "billion", "Billion", "Mrd", "milliards", "Milliarden", "млрд"), 9),
    **dict.fromkeys(("trillion", "Trillion"), 12),
}
SCALE = rf"(?:[kKMB]| ?(?:{'|'.join(word for word in _SCALES if word not in 'kKMB')}))(?![A-Za-zа-я])"
_NUMBER = re.compile(
    rf"(?P<minus>(?<![\w-])[-−–](?:[{CURRENCY_SIGNS}] ?)?)?{START}(?P<digits>{UNSIGNED}){END}"
    rf"(?:[eE](?P<exponent>[-+]?\d\d?)(?!\w)|(?P<scale>{SCALE}))?"
)
MONEY_SCALE = r"(?:[mb]| [KMB])(?![\w²³/])"
"""Without a currency before the number, these letters may be units."""
_SCALED_MONEY = re.compile(rf"[{CURRENCY_SIGNS}] ?{DIGITS}({MONEY_SCALE})")
_WELL_GROUPED = {
    decimal: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}{_SPACERS}]\d{{3}})+|[1-9]\d?(?:{re.escape(group)}\d\d)+[{group}]\d{{3}})"
        rf"(?:[{decimal}]\d+)?"
    )
    for decimal, group in (".,", ",.")
}
_PLAIN = {decimal: str.maketrans(decimal, ".", group + _SPACERS) for decimal, group in (".,", ",.")}
_MORE_OF_A_NUMBER = re.compile(r"[\d¼-¾⅐-⅞]")
# Where a sign stands before a price in this way, a comma never marks decimals.
_COMMA_GROUPS = re.compile(r"(?<!R)[$£¥￥₹₩] ?\d{1,3},\d{3}(?!\d)")


def read_digits(digits: str, decimal: str) -> Decimal | None:
    """The value with this decimal mark; None if the digits are not grouped to suit it."""
    return Decimal(digits.translate(_PLAIN[decimal])) if _WELL_GROUPED[decimal].fullmatch(digits) else None


def number_readings(text: str, decimal: str = "") -> list[Decimal]:
    """What the text's only number can mean: two things for "1.299", unless the decimal mark is given."""
    found = _NUMBER.search(text)
    if found is None or _MORE_OF_A_NUMBER.search(text, found.end()) or _MORE_OF_A_NUMBER.search(text, 0, found.start()):
        return []
    if found["scale"] == "B" and not any(sign in text for sign in CURRENCY_SIGNS):  # bytes, or flat 4B
        return []
    power = _SCALES[found["scale"].strip()] if found["scale"] else int(found["exponent"] or 0)
    if (short := _SCALED_MONEY.search(text)) and not power:
        power = _SCALES[short[1].strip().upper()]
    readings = []
    for mark in decimal or ("." if _COMMA_GROUPS.search(text) else ".,"):
        value = read_digits(found["digits"], mark)
        if value is not None:
            value = value.scaleb(power) if power else value
            value = value.copy_negate() if found["minus"] and value else value
            if value not in readings:
                readings.append(value)
    return readings
