"""What each seat puts in before anyone acts, worked by hand from docs/conventions.md. The blinds are 100 and 200."""

import pytest

from icmref.model.tree import Bet, End
from tests.model.spots import spot_of


def test_the_last_two_seats_post_the_blinds():
    spot = spot_of([1000, 900, 800, 700])
    assert spot.posted == (0, 0, 100, 200)
    assert spot.in_play == (1000, 900, 800, 700)
    assert spot.forced == ()


def test_heads_up_the_first_seat_posts_the_small_blind():
    assert spot_of([1000, 700]).posted == (100, 200)


def test_every_seat_posts_the_ante_besides_its_blind():
    spot = spot_of([1000, 900, 800], ante=25)
    assert spot.posted == (25, 125, 225)
    assert spot.dead_ante == 0


def test_a_big_blind_ante_is_no_part_of_the_big_blinds_bet():
    spot = spot_of([1000, 900, 800], bb_ante=150)
    assert spot.dead_ante == 150
    assert spot.posted == (0, 100, 200)
    assert spot.in_play == (1000, 900, 650)


@pytest.mark.parametrize(
    ("stacks", "posted", "forced"),
    [
        ([10, 900, 800], (10, 125, 225), (0,)),
        ([1000, 60, 800], (25, 60, 225), (1,)),
        ([1000, 900, 210], (25, 125, 210), (2,)),
        ([25, 125, 225], (25, 125, 225), (0, 1, 2)),
    ],
)
def test_a_stack_that_posting_uses_up_is_all_in_for_what_it_has(stacks, posted, forced):
    spot = spot_of(stacks, ante=25)
    assert spot.posted == posted
    assert spot.forced == forced


def test_a_seat_with_one_chip_left_after_posting_is_not_all_in():
    assert spot_of([26, 126, 226], ante=25).forced == ()
    assert spot_of([1000, 351], bb_ante=150).forced == ()


@pytest.mark.parametrize(("stack", "blind", "ante"), [(350, 200, 150), (260, 200, 60), (200, 200, 0), (120, 120, 0)])
def test_a_short_big_blind_posts_the_blind_first(stack, blind, ante):
    spot = spot_of([1000, stack], bb_ante=150)
    assert (spot.posted[1], spot.dead_ante) == (blind, ante)
    assert spot.forced == (1,)


@pytest.mark.parametrize(("stack", "blind", "ante"), [(350, 200, 150), (260, 110, 150), (150, 0, 150), (120, 0, 120)])
def test_a_short_big_blind_posts_the_ante_first_if_the_spot_says_so(stack, blind, ante):
    spot = spot_of([1000, 900, stack], bb_ante=150, bb_ante_order="ante first")
    assert (spot.posted[2], spot.dead_ante) == (blind, ante)
    assert spot.forced == (2,)


def test_an_all_in_wagers_the_whole_stack_and_a_fold_what_was_posted():
    assert spot_of([1000, 900, 800], ante=25).wagers(End.all_in([0, 2])) == [1000, 125, 800]


def test_an_all_in_big_blind_does_not_wager_its_dead_ante():
    assert spot_of([1000, 900, 800], bb_ante=150).wagers(End.all_in([1, 2])) == [0, 900, 650]


def test_a_smaller_bet_takes_in_the_blind_and_comes_on_top_of_the_ante():
    small_blind_raises = End(players=(1,), bets=(Bet(1, 500),))
    assert spot_of([1000, 900, 800], ante=25).wagers(small_blind_raises) == [25, 525, 225]
