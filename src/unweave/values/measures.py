"""Measures: 206 cm, 6' 9", 1 hr 30 mins. This module reads them; units.py knows how large each unit is."""

import re
from decimal import Decimal
from itertools import product

from unweave.values.numbers import END, PROPER_FRACTION, START, UNSIGNED, in_ascii, read_digits, undirected

Terms = tuple[tuple[Decimal, str], ...]
"""Amounts with their units, which add up: 6 foot and 9 inch."""

_SPELLINGS = {
    "millimeter": "mm millimeter millimetre",
    "centimeter": "cm centimeter centimetre",
    "meter": "m meter metre",
    "kilometer": "km kilometer kilometre",
    "inch": "in inch inches \" ″ ” ''",
    "foot": "ft foot feet ' ′ ’",
    "yard": "yd yard",
    "mile": "mi mile",
    "milligram": "mg milligram",
    "gram": "g gram gramme",
    "kilogram": "kg kilo kilogram",
    "metric_ton": "tonne",
    "ounce": "oz ounce",
    "pound": "lb pound",
    "milliliter": "ml milliliter millilitre",
    "centiliter": "cl",
    "liter": "l liter litre",
    "gallon": "gal gallon",
    "cup": "cup",
    "tablespoon": "tbsp tablespoon",
    "teaspoon": "tsp teaspoon",
    "second": "sec second",
    "minute": "min minute minuten minuto minuti",
    "hour": "h hr hour std stunde stunden heure hora",
    "day": "day",
    "week": "week",
    "meter**2": "m² m2 sqm",
    "kilometer**2": "km² km2",
    "foot**2": "ft² sqft",
    "acre": "acre",
    "hectare": "ha hectare",
    "kilometer/hour": "km/h kph",
    "mile/hour": "mph",
    "mile/gallon": "mpg",
    "watt": "w watt",
    "kilowatt": "kw kilowatt",
    "horsepower": "hp bhp",
    "volt": "v volt",
    "kilocalorie": "kcal",
    "kilojoule": "kj",
    "kilowatt_hour": "kwh",
    "milliampere_hour": "mah",
    "hertz": "hz",
    "megahertz": "mhz",
    "gigahertz": "ghz",
    "kilobyte": "kb kilobyte",
    "megabyte": "mb megabyte",
    "gigabyte": "gb gigabyte",
    "terabyte": "tb terabyte",
    "degree_Celsius": "°c ℃",
    "degree_Fahrenheit": "°f ℉",
}
UNITS = {
    spelling + plural: unit
    for unit, spellings in _SPELLINGS.items()
    for spelling in spellings.split()
    for plural in (("", "s") if len(spelling) > 1 and spelling.isalpha() else ("",))
}
# A measure may go on in the next smaller unit.
_NEXT = {"foot": "inch", "pound": "ounce", "day": "hour", "hour": "minute", "minute": "second"}
_HOW_MANY_OF_NEXT = {"foot": 12, "pound": 16, "day": 24, "hour": 60, "minute": 60}
_UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_TERM = re.compile(
    rf"(?P<minus>(?<![\w-])[-–])?{START}(?<![/⁄])(?P<digits>{PROPER_FRACTION}|{UNSIGNED}){END}"
    rf"[ -]?(?P<unit>(?i:{_UNIT}))(?![^\W\d_])"
    r"(?!(?<=[\d -][Ii]n)[ -](?:\d|[^\W\d_]{2}))"  # 3 in stock, 1 in 4
)
_BETWEEN_TERMS = re.compile(r"\.?,? ?(?:and )?")
_BARE_REST = re.compile(r" ?([0-5]?\d)(?![\w.,:/-]| \w)")
_FEET_AND_INCHES = re.compile(r"([3-8]) ?[-–] ?(1[01]|0?\d)")
_ISO_DURATION = re.compile(r"P(?:(\d{1,6})D)?T(?=\d)(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})S)?")


def find_measures(text: str, decimal: str = "") -> list[tuple[tuple[int, int], list[Terms]]]:
    """Each measure's span and what it can mean, in order."""
    groups: list[list[tuple[re.Match[str], str]]] = []
    text = in_ascii(text)
    for term in _TERM.finditer(text):
        unit = UNITS.get(term["unit"].lower())
        if groups and _BETWEEN_TERMS.fullmatch(text, groups[-1][-1][0].end(), term.start()):
            follows = _NEXT.get(groups[-1][-1][1])
            if follows and (unit == follows or (follows, unit) == ("minute", "meter")):  # 1h 30m
                groups[-1].append((term, follows))
                continue
        if unit:
            groups.append([(term, unit)])
    return [measure for group in groups if (measure := _measure(text, group, decimal))[1]]


def _measure(text: str, group: list[tuple[re.Match[str], str]], decimal: str) -> tuple[tuple[int, int], list[Terms]]:
    choices = [[(amount, unit) for amount in _amounts(term, decimal)] for term, unit in group]
    last, unit = group[-1]
    end = last.end()
    if unit in ("foot", "hour") and (rest := _BARE_REST.match(text, end)):  # 6'9 and 1h30
        choices.append([(Decimal(rest[1]), _NEXT[unit])])
        end = rest.end()
    return (group[0][0].start(), end), list(product(*choices))


def _amounts(term: re.Match[str], decimal: str) -> list[Decimal]:
    amounts = (read_digits(term["digits"], mark) for mark in decimal or ".,")
    return list(dict.fromkeys(-amount if term["minus"] else amount for amount in amounts if amount is not None))


def shorthand(text: str) -> Terms:
    """A whole text that is a measure without units: a height of 6-9, or the duration PT1H30M."""
    if height := _FEET_AND_INCHES.fullmatch(text):
        return (Decimal(height[1]), "foot"), (Decimal(height[2]), "inch")
    if duration := _ISO_DURATION.fullmatch(text):
        units = ("day", "hour", "minute", "second")
        return tuple((Decimal(amount), unit) for amount, unit in zip(duration.groups(), units) if amount)
    return ()


def measure_readings(text: str, decimal: str = "") -> list[Terms]:
    """What the text's only measure can mean. A restatement in brackets, as in "205 lb (93 kg)", is passed over."""
    if terms := shorthand(text):
        return [terms]
    text = undirected(text).partition(" (")[0]
    found = find_measures(text, decimal)
    if len(found) != 1:
        return []
    (start, end), readings = found[0]
    return [] if any(map(str.isnumeric, text[:start] + text[end:])) else readings


def totals(terms: Terms) -> dict[str, Decimal]:
    """The whole measure in its last unit and, for hours, in minutes too: what a user would type for it."""
    total, unit = terms[0]
    for amount, wanted in terms[1:]:
        while unit != wanted:
            total, unit = total * _HOW_MANY_OF_NEXT[unit], _NEXT[unit]
        total += amount
    others = {"hour": {"minute": total * 60}, "second": {"minute": total / 60}}
    return {unit: total} | others.get(unit, {})
