"""The heads-up certificate, worked by hand for a made-up table in which aces always meet kings.

Each seat has the aces half the time. Of ten boards the aces win eight, tie one and lose one, so with stacks of 10 a
showdown is worth 17 to the aces and 3 to the kings. The blinds are 1 and 2.
"""

from fractions import Fraction as F

import numpy as np

from icmref.model.cards import CLASSES
from icmref.model.spot_keys import parse_spot
from icmref.reference import equities, heads_up

RANGES = {"SB": "AA,KK:0.5", "BB vs SB": "AA:0.5,KK:0.25"}

# A push with kings is worth (12 + 3) / 2 against 9 for a fold, and is made with half of half the hands.
SMALL_BLINDS_GAIN = F(1, 4) * F(3, 2)
# Aces give up 17 - 8 in the eighth of hands in which they fold to a push, and kings 8 - 3 in the eighth that they call.
BIG_BLINDS_GAIN = F(1, 8) * 9 + F(1, 8) * 5


def certificate(**keys):
    aces, kings = CLASSES.index("AA"), CLASSES.index("KK")
    table = np.zeros((169, 169, 3), np.uint32)
    table[aces, kings] = [1, 8, 1]
    table[kings, aces] = [1, 1, 8]
    spot = parse_spot({"stacks": [10, 10], "blinds": [1, 2], "ranges": RANGES} | keys)
    return heads_up.certificate(spot, table, equities.equities)


def test_each_seat_gains_what_its_mistakes_give_up():
    found = certificate()
    assert found.gains == [SMALL_BLINDS_GAIN, BIG_BLINDS_GAIN]
    # The small blind's aces are worth (3 * 12 + 17) / 4, and its kings (7.5 + 9) / 2.
    assert found.equities == [F(43, 4), F(37, 4)]


def test_a_locked_seat_gains_nothing_and_the_other_gains_as_before():
    assert certificate(locks={"SB": RANGES["SB"]}).gains == [0, BIG_BLINDS_GAIN]


# The small blind raises to 4 with any hand and then folds to a push, which the big blind makes with aces alone.
RAISE_AND_FOLD = {"SB": {"4": "random"}, "BB vs SB:4": "AA", "SB vs SB:4 BB": "none", "BB vs SB": "AA"}


def test_a_seat_that_acts_again_answers_from_its_last_decision_back():
    found = certificate(ranges=RAISE_AND_FOLD)
    # Aces take the blind, for 12. Kings raise and fold, for 6, where a call would leave 3 and a first fold 9.
    assert found.equities == [9, 11]
    # The big blind's kings fold, for 8, where a push would take the raise, for 14.
    assert found.gains == [F(9 - 6, 2), F(14 - 8, 2)]


def test_a_best_response_changes_two_decisions_that_gain_only_together():
    ranges = {"SB": {"4": "none"}, "BB vs SB:4": "random", "SB vs SB:4 BB": "none"}
    # A raise and a fold leave 6 against 9 for the first fold, but aces that raise and then call are worth 17.
    assert certificate(ranges=ranges).gains == [F(17 - 9, 2), 0]
    assert certificate(ranges=ranges, locks={"SB vs SB:4 BB": "none"}).gains == [0, 0]


def test_a_best_response_takes_an_action_that_is_offered_and_never_played():
    ranges = {"SB": "none", "BB vs SB": "random", "other": "none"}
    # A push gets called, so only aces gain by it. A raise wins the blind, which is 12 against 9 for the kings.
    assert certificate(ranges=ranges).gains[0] == F(17 - 9, 2)
    assert certificate(ranges=ranges, raises=[2]).gains[0] == F(17 - 9, 2) + F(12 - 9, 2)


def test_a_limp_is_checked_down():
    found = certificate(ranges={"SB": {"call": "random"}, "other": "none"}, calls=True)
    # The pot of 4 leaves aces 8 + 3.4 and kings 8 + 0.6. Either seat would win the other's 2 with a push.
    assert (found.equities, found.gains) == ([10, 10], [2, 2])


def test_frequencies_that_sum_to_just_over_one_make_no_chips():
    ranges = RAISE_AND_FOLD | {"SB": {"4": "random:0.5000000001", "push": "random:0.5"}}
    assert sum(certificate(ranges=ranges).equities) == 20
