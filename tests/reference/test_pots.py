import warnings
from fractions import Fraction as F

import pokerkit
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from icmref.model.cards import parse_cards
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import End
from icmref.reference import equities, pots
from icmref.reference.ranking import score_best
from tests import strategies


@pytest.mark.parametrize(
    ("keys", "places", "stacks"),
    [
        ({"stacks": [4000, 3000, 2000], "ante": 25}, {0: 2, 2: 1}, [2000, 2875, 4125]),
        ({"stacks": [4000, 3000, 2000], "ante": 25}, {0: 1, 2: 1}, [F(8125, 2), 2875, F(4125, 2)]),
        ({"stacks": [4000, 3000, 2000], "ante": 25, "odd_chip": "whole"}, {0: 1, 2: 1}, [4062, 2875, 2063]),
        ({"stacks": [4000, 3000, 2000], "ante": 25}, {0: 1}, [4350, 2875, 1775]),
        ({"stacks": [10_100] * 3}, {0: 1, 1: 1, 2: 1}, [10_100] * 3),
        ({"stacks": [500, 2000, 3000]}, {0: 1, 1: 2, 2: 3}, [1500, 3000, 1000]),
        ({"stacks": [19, 1000, 1000], "ante": 20}, {0: 1, 2: 2}, [57, 880, 1082]),
        ({"stacks": [50, 1000, 1000], "bb_ante": 200}, {0: 1, 2: 2}, [350, 900, 800]),
        ({"stacks": [1000, 250], "bb_ante": 200}, {0: 2, 1: 1}, [800, 450]),
        ({"stacks": [1000, 250], "bb_ante": 200, "bb_ante_order": "ante first"}, {0: 2, 1: 1}, [950, 300]),
        ({"stacks": [1000, 150], "bb_ante": 200, "bb_ante_order": "ante first"}, {0: 1, 1: 2}, [1150, 0]),
        ({"stacks": [1000, 1000], "bb_ante": 1, "odd_chip": "whole"}, {0: 1, 1: 1}, [1000, 1000]),
        ({"stacks": [999] * 5, "ante": 1, "odd_chip": "whole"}, {0: 1, 3: 1, 4: 1}, [999, 998, 998, 1000, 1000]),
        ({"stacks": [30, 50, 1000, 1000]}, {0: 2, 1: 1}, [0, 180, 950, 950]),
    ],
)
def test_pots_worked_by_hand(keys, places, stacks):
    assert pots.settle(parse_spot({"blinds": [100, 200]} | keys), End.all_in(places), places) == stacks


@pytest.mark.parametrize(("stacks", "prizes"), [([5, 30, 7], [20, 50, 30]), ([7, 30, 7], [25, 50, 25])])
def test_of_two_who_bust_together_the_larger_stack_finishes_higher(stacks, prizes):
    spot = parse_spot({"stacks": stacks, "blinds": [1, 2], "payouts": [50, 30, 20]})
    assert pots.values(spot, End.all_in([0, 1, 2]), {0: 2, 1: 1, 2: 2}, equities.equities) == prizes


def play_in_pokerkit(spot, wanting_in, hands, board):
    """The final stacks and those who did not fold. pokerkit's seats start at the small blind, or heads-up the big."""
    seats = len(spot.stacks)
    ours = [1, 0] if seats == 2 else [seats - 2, seats - 1, *range(seats - 2)]
    manual = (pokerkit.Automation.HOLE_DEALING, pokerkit.Automation.BOARD_DEALING, pokerkit.Automation.CARD_BURNING)
    state = pokerkit.NoLimitTexasHoldem.create_state(
        tuple(automation for automation in pokerkit.Automation if automation not in manual),
        not spot.bb_ante,
        {1: spot.bb_ante} if spot.bb_ante else spot.ante,
        spot.blinds,
        spot.blinds[1],
        [spot.stacks[seat] for seat in ours],
        seats,
    )
    for seat in ours:
        state.deal_hole(hands[seat])
    folded = set()
    while state.actor_index is not None:
        seat = ours[state.actor_index]
        if seat not in wanting_in and state.can_fold():
            folded.add(seat)
            state.fold()
        elif state.can_complete_bet_or_raise_to():
            state.complete_bet_or_raise_to(state.max_completion_betting_or_raising_to_amount)
        else:
            state.check_or_call()
        assume(state.street_index == 0 or state.actor_index is None)
    for street in (board[:3], board[3:4], board[4:]):
        if state.can_burn_card("??"):
            state.burn_card("??")
            state.deal_board("".join(street))
    assume(not state.status)
    return [state.stacks[ours.index(seat)] for seat in range(seats)], set(range(seats)) - folded


@given(strategies.tables(), st.sets(st.integers(0, 9), min_size=2), st.permutations(strategies.CARDS[24:]))
def test_pots_agree_with_pokerkit(keys, wanting_in, cards):
    # pokerkit posts a big-blind ante first, and splits Fractions exactly.
    spot = parse_spot(keys | {"bb_ante_order": "ante first", "odd_chip": "split"})
    assume(spot.blinds[0])
    board, hands = cards[:5], ["".join(cards[at : at + 2]) for at in range(5, 25, 2)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        stacks, all_in = play_in_pokerkit(spot, wanting_in, hands, board)
    ranks = {seat: score_best(parse_cards(hands[seat] + "".join(board), "")) for seat in all_in}
    places = {seat: 1 + sum(other > rank for other in ranks.values()) for seat, rank in ranks.items()}
    assert pots.settle(spot, End.all_in(all_in), places) == stacks
