"""The blinds and the rules of further hands, from docs/future.md. The first hand's blinds are 100 and 200."""

import re

import pytest

from icmref.support.errors import InputError
from tests.model.spots import spot_of

THREE = [1000, 2000, 3000]
NO_LEVEL = "level 2 must be the small blind, the big blind and then the ante"


def fgs(stacks=THREE, **keys):
    return spot_of(stacks, **{"model": "fgs", "depth": 5} | keys)


def test_each_further_hand_takes_the_next_level_and_the_last_one_repeats():
    spot = fgs(levels=[[150, 300], [200, 400, 50], [300, 600, 75]])
    posted = []
    while spot.depth:
        spot = spot.further_hand(spot.stacks)
        posted.append((*spot.blinds, spot.ante))
    assert posted == [(150, 300, 0), (200, 400, 50), *[(300, 600, 75)] * 3]


def test_a_levels_ante_is_the_big_blinds_if_the_spots_is():
    further = fgs(bb_ante=200, levels=[[150, 300, 300]]).further_hand(tuple(THREE))
    assert (further.ante, further.bb_ante) == (0, 300)


@pytest.mark.parametrize(("seats", "removal"), [(3, "full"), (4, "active")])
def test_full_card_removal_lasts_into_hands_of_up_to_three_seats(seats, removal):
    spot = fgs([1000] * seats, card_removal="full")
    assert spot.further_hand(spot.stacks).card_removal == removal


@pytest.mark.parametrize(
    ("level", "keys", "message"),
    [
        (400, {}, "level 2 must be a list of the small blind, the big blind and the ante"),
        ([200, 400], {"ante": 25}, "level 2 has no ante, and this hand has one"),
        ([200, 400], {"bb_ante": 200}, "level 2 has no ante, and this hand has one"),
        ([400, 200], {}, NO_LEVEL),
        ([0, 0], {}, NO_LEVEL),
        ([200, 400, 50, 10], {}, NO_LEVEL),
        ([200, 400, "12.5"], {"odd_chip": "whole"}, 'level 2: odd_chip = "whole" needs whole numbers of chips'),
    ],
)
def test_a_level_that_could_be_misread_is_refused(level, keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        fgs(levels=[[100, 200, 0], level], **keys)


@pytest.mark.parametrize(("ante", "odd_chip"), [(12.5, "split"), (25, "whole")])
def test_an_ante_may_be_a_fraction_unless_chips_are_whole(ante, odd_chip):
    assert fgs(ante=10, levels=[[200, 400, ante]], odd_chip=odd_chip).level(1).ante == ante


@pytest.mark.parametrize(
    ("seats", "keys", "is_in_full"),
    [
        (2, {"depth": 4}, True),
        (2, {"depth": 4, "card_removal": "full"}, True),
        (2, {"depth": 5}, False),
        (3, {"depth": 1}, True),
        (3, {"depth": 1, "card_removal": "full"}, False),
        (3, {"depth": 2}, False),
        (4, {"depth": 1}, False),
        (4, {"depth": 1, "every_hand": True}, True),
    ],
)
def test_only_the_smallest_games_are_solved_in_full_unasked(seats, keys, is_in_full):
    assert fgs([1000] * seats, **keys).solves_every_hand == is_in_full
