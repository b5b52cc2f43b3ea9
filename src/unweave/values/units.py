"""How large each unit is. pint is slow to load, so this serves learning only."""

from functools import cache
from typing import Any, NamedTuple

from unweave.values.measures import UNITS, Terms


class Quantity(NamedTuple):
    """An amount in SI base units. `slack` is how far rounding to its last digit may have moved it."""

    amount: float
    dimension: str
    slack: float = 0.0


class Scale(NamedTuple):
    dimension: str
    factor: float
    offset: float


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


@cache
def scale_of(unit: str) -> Scale:
    zero, one = (_registry().Quantity(amount, unit).to_base_units() for amount in (0.0, 1.0))
    return Scale(str(one.units), one.magnitude - zero.magnitude, zero.magnitude)


def quantity(terms: Terms) -> Quantity:
    amount = sum(float(part) * scale_of(unit).factor for part, unit in terms)
    last, scale = terms[-1][0], scale_of(terms[-1][1])
    return Quantity(amount + scale.offset, scale.dimension, scale.factor * 10 ** int(last.as_tuple().exponent) / 2)


def factors_to(target: str) -> dict[str, float]:
    """For each unit that converts to the target by a factor alone, that factor."""
    wanted = scale_of(target)
    return {
        unit: float(f"{scale.factor / wanted.factor:.12g}")
        for unit in dict.fromkeys(UNITS.values())
        if (scale := scale_of(unit)).dimension == wanted.dimension and scale.offset == wanted.offset
    }
