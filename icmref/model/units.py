"""The units that a spot's values can be shown in."""

from fractions import Fraction
from typing import NamedTuple

from icmref.model.models import CHIPS, ICM
from icmref.model.spot import Spot
from icmref.support.errors import InputError

UNITS = {"money": "money", "percent": "percent of the pool", "chips": "chips", "bb": "big blinds"}


class InUnit(NamedTuple):
    """The spot to solve for a unit, what to multiply its values by, and what a report calls the unit."""

    spot: Spot
    scale: Fraction
    title: str


def _for_chips(spot: Spot, title: str) -> Spot:
    """The spot whose values are chips. Only ICM gives way to chip EV, since it needs no asking for."""
    if not spot.payouts:
        return spot
    if spot.valuation is not ICM:
        raise InputError(f"values in {title} are chip EV, and the model is {spot.model}")
    return spot.under(CHIPS.name)


def in_unit(spot: Spot, unit: str | None) -> InUnit:
    """How to get values in this unit: by default money, or chips where there are no payouts."""
    unit = unit or ("money" if spot.payouts else "chips")
    if unit not in UNITS:
        raise InputError(f"the unit must be one of {', '.join(UNITS)}")
    title = UNITS[unit]
    if unit in ("chips", "bb"):
        scale = 1 / spot.blinds[1] if unit == "bb" else Fraction(1)
        return InUnit(_for_chips(spot, title), scale, title)
    if not spot.payouts:
        raise InputError(f"values in {title} need payouts, and a model other than chips")
    scale = 100 / spot.pool if unit == "percent" else Fraction(1)
    return InUnit(spot, scale, title)
