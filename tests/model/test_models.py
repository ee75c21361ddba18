"""Which model a spot is valued under, from docs/models.md."""

import pytest

from icmref.support.errors import InputError
from tests.model.spots import spot_of

TWO = [1000, 700]
PAYOUTS = [65, 35]


def test_the_default_is_icm_with_payouts_and_chip_ev_without():
    assert spot_of(TWO, payouts=PAYOUTS).model_title == "ICM"
    assert spot_of(TWO).model_title == "chip EV"


def test_chip_ev_sets_the_payouts_aside_and_other_models_keep_them():
    assert spot_of(TWO, payouts=PAYOUTS, model="chips").payouts == ()
    assert spot_of(TWO, payouts=PAYOUTS, model="fgs").payouts == (65, 35)


@pytest.mark.parametrize("model", ["icm", "weitzman", "weitzman-shared", "ruin"])
def test_a_model_of_prizes_needs_payouts_and_plays_no_further_hands(model):
    assert spot_of(TWO, payouts=PAYOUTS, model=model).depth == 0
    with pytest.raises(InputError, match=f"the model {model} needs payouts"):
        spot_of(TWO, model=model)
    with pytest.raises(InputError, match=f"a depth goes with the model fgs, and the model is {model}"):
        spot_of(TWO, payouts=PAYOUTS, model=model, depth=1)


@pytest.mark.parametrize(("given", "depth"), [(None, 1), (0, 0), (20, 20)])
def test_fgs_plays_one_further_hand_unless_it_is_told_how_many(given, depth):
    assert spot_of(TWO, model="fgs", depth=given).model_title == f"FGS at depth {depth}"


@pytest.mark.parametrize("depth", [-1, 21, 1.5])
def test_a_depth_is_a_whole_number_up_to_20(depth):
    with pytest.raises(InputError, match="the depth must be a whole number from 0 to 20"):
        spot_of(TWO, model="fgs", depth=depth)


@pytest.mark.parametrize(("model", "slow"), [("chips", False), ("icm", False), ("ruin", True), ("fgs", True)])
def test_ruin_and_fgs_are_slow_so_that_an_interrupted_search_falls_back_on_icm(model, slow):
    assert spot_of(TWO, payouts=PAYOUTS, model=model).valuation.slow == slow


@pytest.mark.parametrize("name", ["harville", ["icm"]])
def test_an_unknown_model_is_refused_with_the_known_ones(name):
    with pytest.raises(InputError, match=r"unknown model .*; the models are chips, icm, weitzman,"):
        spot_of(TWO, payouts=PAYOUTS, model=name)
