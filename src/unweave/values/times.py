"""Times of day, with their part of the day and their offset from UTC."""

import re
from collections.abc import Iterator
from datetime import time, timedelta, timezone

from unweave.values.cldr import DAY_PERIODS
from unweave.values.numbers import in_ascii, undirected
from unweave.values.text import is_unspaced

_HOURS = {
    **{word: hours for hours, words in DAY_PERIODS.items() for word in words.split("|")},
    **dict.fromkeys(("a.m", "a. m"), (0, 12)),
    **dict.fromkeys(("p.m", "p. m"), (12, 24)),
}
_LONGEST_PERIOD = max(map(len, _HOURS))
_CLOCK = re.compile(
    r"(?<![\d:])(?<!\d[.+])(?P<hour>[0-2]?\d)(?:"
    r"(?:[:h]|\.(?=\d\d ?[AaPp]\.? ?[Mm]\b))(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,]\d{1,9})?)?"
    r"(?!:?\d)(?<!h\d\d(?=\w))"
    r"|(?= ?[AaPp](?:\. ?)?[Mm]\b)"
    r"|[時时点點시] ?(?P<counted>[0-5]?\d)[分분](?: ?(?P<counted_second>[0-5]?\d)[秒초])?)"
)
_OFFSET = r"(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?(?![\d:])"
_NAMED_ZONE = re.compile(rf"Z\b| ?\(?(?:UTC|GMT)(?![^\W\d_])(?: ?{_OFFSET})?(?(sign)|(?! ?[+-]\d))\)?")
_BARE_ZONE = re.compile(rf" ?(?=[+-]\d\d){_OFFSET}")
_RANGE_BEFORE = re.compile(r"(?:(?<![\w/.:-])\d\d?[-–]|(?:^|, |\d{4} |at |from )\d\d? (?:[-–]|to) )\Z")
_RANGE_AFTER = re.compile(r"[-–]\d\d?(?![\d:/.-])")
_WIDEST_OFFSET = timedelta(hours=14)


def find_times(text: str) -> Iterator[tuple[tuple[int, int], time | None]]:
    """Each time's span and value, in order. The value is None where it is no real time, or one end of a range."""
    text, reach = in_ascii(text), 0
    while clock := _CLOCK.search(text, reach):
        start, end = clock.span()
        hours, end = _period_after(text, end)
        if hours is None:
            hours, start = _period_before(text, start)
        zone = _zone(text, clock, end)
        reach = zone.end() - (zone[0].endswith(")") and "(" not in zone[0]) if zone else end
        is_range = _RANGE_BEFORE.search(text, max(0, start - 16), start) or _RANGE_AFTER.match(text, reach)
        yield (start, reach), None if is_range else _time(clock, hours, zone)


def read_time(text: str) -> time | None:
    """The text's only time of day, with its offset from UTC if it states one."""
    found = list(find_times(undirected(text)))
    return found[0][1] if len(found) == 1 else None


def _period_after(text: str, at: int) -> tuple[tuple[int, int] | None, int]:
    start = at + text[at : at + 1].isspace()
    rest = text[start : start + _LONGEST_PERIOD + 2].lower()
    for length in range(len(rest) if rest[:1].isalpha() or rest[:1] == "’" else 0, 0, -1):
        word, more = rest[:length], rest[length:]
        if word in _HOURS and (is_unspaced(word[0]) or not more[:1].isalpha()):
            # Swedish "em" is a preposition in Portuguese: such a word counts only if no other follows it.
            is_short = len(word) == 2 and word.isascii() and word not in ("am", "pm")
            if not (is_short and more.strip()[:1].isalpha()):
                return _HOURS[word], start + length
    return None, at


def _period_before(text: str, at: int) -> tuple[tuple[int, int] | None, int]:
    end = at - text[at - 1 : at].isspace()
    for start in range(max(0, end - _LONGEST_PERIOD), end - 1):
        word = text[start:end]
        if word.lower() in _HOURS and (is_unspaced(word[0]) or not text[start - 1 : start].isalpha()):
            # German "am 9:30" is no morning.
            is_short = len(word) == 2 and word.isascii() and word not in ("AM", "PM")
            if not is_short:
                return _HOURS[word.lower()], start
    return None, at


def _zone(text: str, clock: re.Match[str], at: int) -> re.Match[str] | None:
    if named := _NAMED_ZONE.match(text, at):
        return named
    bare = _BARE_ZONE.match(text, at)
    if bare is None or bare["sign"] == "+":
        return bare
    # 09:00-12:00 is a range. A machine's time has seconds, a T before it, or an offset without a colon.
    is_machines = clock["second"] or text[clock.start() - 1 : clock.start()] == "T" or re.fullmatch(r" -\d{4}", bare[0])
    return bare if is_machines else None


def _time(clock: re.Match[str], hours: tuple[int, int] | None, zone: re.Match[str] | None) -> time | None:
    hour = _hour(int(clock["hour"]), hours)
    offset = timedelta(0)
    if zone and zone["sign"]:
        offset = int(zone["sign"] + "1") * timedelta(hours=int(zone["hours"]), minutes=int(zone["minutes"] or 0))
    if hour is None or abs(offset) > _WIDEST_OFFSET:
        return None
    minute, second = clock["minute"] or clock["counted"], clock["second"] or clock["counted_second"]
    return time(hour, int(minute or 0), int(second or 0), tzinfo=timezone(offset) if zone else None)


def _hour(shown: int, hours: tuple[int, int] | None) -> int | None:
    """Of the two hours that a clock's face can mean, the one in the part of the day, or nearer to it."""
    if shown > 23 or (shown > 12 and hours == (0, 12)):
        return None
    if hours is None or shown > 12:
        return shown
    middle = hours[0] + ((hours[1] - hours[0]) % 24 - 1) / 2
    return min((shown % 12, shown % 12 + 12), key=lambda hour: abs((hour - middle + 12) % 24 - 12))
