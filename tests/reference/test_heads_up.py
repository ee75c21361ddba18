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
