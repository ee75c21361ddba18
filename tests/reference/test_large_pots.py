"""Side pots, ties and folded bets, worked by hand. Both sides must settle them alike."""

from fractions import Fraction as F

import pytest

from icmref import InputError, engine, reference
from icmref.engine.tree.pots import Dealer
from icmref.model.seats import seat_names
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import Bet, End
from icmref.reference import pots
from tests.strategies import CARDS


def by_reference(spot, end, places):
    return pots.settle(spot, end, dict(zip(end.players, places, strict=True)))


def by_engine(spot, end, places):
    dealer = Dealer(spot, [end])
    return [F(parts, dealer.unit) for parts in dealer.stacks(end, places)]


either_side = pytest.mark.parametrize("settle", [by_reference, by_engine])


@either_side
@pytest.mark.parametrize(
    ("places", "stacks"),
    [
        ((1, 2, 3, 4, 5), [125, 100, 75, 50, 25]),
        ((5, 4, 3, 2, 1), [0, 0, 0, 0, 375]),
        ((2, 1, 5, 3, 4), [0, 225, 0, 125, 25]),
        ((1, 5, 1, 3, 3), [F(125, 2), 0, F(125, 2) + 175, 25, 50]),
        ((1, 1, 1, 1, 1), [25, 50, 75, 100, 125]),
    ],
)
def test_five_stacks_make_pots_of_125_100_75_and_50_and_25_goes_back(settle, places, stacks):
    spot = parse_spot({"stacks": [25, 50, 75, 100, 125], "blinds": [1, 2]})
    assert settle(spot, End.all_in(range(5)), places) == stacks


@either_side
@pytest.mark.parametrize("tied", range(1, 11))
def test_a_pot_splits_exactly_among_any_number(settle, tied):
    spot = parse_spot({"stacks": [101] * 10, "blinds": [1, 2], "bb_ante": 1})
    # The big blind's ante is dead, so it wagers 100. That makes a main pot of 1001, and the others a side pot of 9.
    places = (1,) * tied + (tied + 1,) * (10 - tied)
    expected = [F(1010, tied)] * tied + [0] * (10 - tied)
    if tied == 10:
        expected = [F(1001, 10) + 1] * 9 + [F(1001, 10)]
    assert settle(spot, End.all_in(range(10)), places) == expected


@either_side
def test_whole_odd_chips_go_one_each_from_the_buttons_left(settle):
    spot = parse_spot({"stacks": [11] * 5, "blinds": [1, 2], "odd_chip": "whole"})
    assert settle(spot, End.all_in(range(5)), (1, 5, 1, 1, 1)) == [14, 0, 13, 14, 14]


@either_side
def test_a_folded_raise_feeds_the_main_pot_and_the_side_pot(settle):
    spot = parse_spot({"stacks": [1000, 150, 600, 2000], "blinds": [50, 100], "ante": 10})
    end = End(players=(1, 2, 3), bets=(Bet(0, F(300)), Bet(1), Bet(2), Bet(3, F(590))))
    # The main pot is 4 × 150. The side pot has 450 from each blind, and the raiser's other 160.
    assert settle(spot, end, (1, 2, 3)) == [690, 600, 1060, 1400]


def test_a_bounty_goes_to_the_winners_of_its_owners_last_pot():
    keys = {"stacks": [25, 50, 75, 100, 125], "blinds": [1, 2], "payouts": [1], "bounties": [1, 10, 100, 1000, 0]}
    places = {0: 1, 1: 5, 2: 2, 3: 4, 4: 2}
    # The shortest stack wins only the main pot, and knocks nobody out.
    assert pots.bounties_won(parse_spot(keys), End.all_in(range(5)), places) == [0, 0, 5, 0, 1005]


def all_in_to_the_big_blind(held, deck):
    """Equal stacks, where the others hold these hands."""
    *others, big_blind = seat_names(len(held) + 1)
    names = [others[0], *(f"{seat} vs {' '.join(others[:at])}" for at, seat in enumerate(others) if at)]
    return {
        "stacks": [100] * (len(held) + 1),
        "blinds": [1, 2],
        "max_all_in": 10,
        "decision": f"{big_blind} vs {' '.join(others)}",
        "ranges": dict(zip(names, held, strict=True)),
        "dead": "".join(card for card in CARDS if card not in deck),
    }


def test_ten_players_tie_on_a_royal_flush():
    hands = ["".join(CARDS[at : at + 2]) for at in range(0, 20, 2)]
    spot = all_in_to_the_big_blind(hands[1:], deck=[*CARDS[:20], "As", "Ks", "Qs", "Js", "Ts"])
    found = engine.push_fold(spot, hands[:1], samples=1000)
    assert found.hands[hands[0]].actions == pytest.approx({"push": 100, "fold": 98}, rel=1e-12)


@pytest.mark.parametrize("side", [engine, reference])
def test_a_deck_that_is_too_small_for_four_hands_is_refused(side):
    spot = all_in_to_the_big_blind(["2d2c", "2s2h", "3d3c"], deck=CARDS[:12])
    with pytest.raises(InputError, match="40 dead cards leave too few"):
        side.push_fold(spot, ["3s3h"])


@pytest.mark.parametrize("side", [engine, reference])
def test_the_deck_must_hold_the_hands_of_the_most_crowded_line(side):
    spot = {"stacks": [1000] * 4, "blinds": [100, 200], "max_all_in": 4, "ranges": {"other": "22"}, "dead": CARDS[12:]}
    with pytest.raises(InputError, match="40 dead cards leave too few"):
        side.push_fold(spot, ["33"])
