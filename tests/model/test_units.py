"""The units of `--unit`, from docs/pushfold.md. The big blind is 200, and 250 is left to win."""

from fractions import Fraction as F

import pytest

from icmref.model.units import in_unit
from icmref.support.errors import InputError
from tests.model.spots import spot_of

STACKS = [1000, 700]
PAYOUTS = [150, 100, 60]


@pytest.mark.parametrize(
    ("unit", "model", "scale", "title"),
    [
        (None, "icm", 1, "money"),
        ("money", "icm", 1, "money"),
        ("percent", "icm", F(100, 250), "percent of the pool"),
        ("chips", "chips", 1, "chips"),
        ("bb", "chips", F(1, 200), "big blinds"),
    ],
)
def test_with_payouts_a_unit_of_chips_asks_for_chip_ev(unit, model, scale, title):
    found = in_unit(spot_of(STACKS, payouts=PAYOUTS), unit)
    assert (found.spot.model, found.scale, found.title) == (model, scale, title)


@pytest.mark.parametrize(("unit", "scale", "title"), [(None, 1, "chips"), ("bb", F(1, 200), "big blinds")])
def test_without_payouts_values_are_chips_and_the_model_stays(unit, scale, title):
    spot = spot_of(STACKS, model="fgs")
    assert in_unit(spot, unit) == (spot, scale, title)


@pytest.mark.parametrize(
    ("keys", "unit", "message"),
    [
        ({}, "money", "values in money need payouts"),
        ({}, "percent", "values in percent of the pool need payouts"),
        ({"payouts": PAYOUTS, "model": "ruin"}, "bb", "values in big blinds are chip EV, and the model is ruin"),
        ({}, "euros", "the unit must be one of money, percent, chips, bb"),
    ],
)
def test_a_unit_that_does_not_fit_the_spot_is_refused(keys, unit, message):
    with pytest.raises(InputError, match=message):
        in_unit(spot_of(STACKS, **keys), unit)
