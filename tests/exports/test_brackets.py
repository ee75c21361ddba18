"""No play after the flop takes a seat's equity out of its bracket. The equities are the reference's."""

from dataclasses import replace
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from icmref import reference
from icmref.engine.tree.brackets import bracket
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import Bet, End
from icmref.reference import pots

CALLED = Fraction(20)


@st.composite
def flops(draw):
    """A spot, the seats that have called 20 in it, and one way for the hand to end: its End and its places."""
    stacks = draw(st.lists(st.integers(30, 400), min_size=3, max_size=5))
    seats = range(len(stacks))
    keys = {"stacks": stacks, "blinds": [5, 10], "ante": draw(st.sampled_from([0, 2]))}
    keys["payouts"] = sorted(draw(st.lists(st.integers(1, 60), min_size=1, max_size=len(stacks))), reverse=True)
    if draw(st.booleans()):
        keys |= {"bounties": [draw(st.integers(0, 30)) for _ in seats], "progressive": draw(st.sampled_from([0, 0.5]))}
    spot = parse_spot(keys)
    callers = sorted(draw(st.sets(st.sampled_from(seats), min_size=2)))
    staying = sorted(draw(st.sets(st.sampled_from(callers), min_size=1)))
    level = draw(st.sampled_from([20, 25, 100, 1000]))

    def last_bet(seat):
        if seat not in staying:
            return Bet(seat, CALLED)
        return Bet(seat, Fraction(level) if level < spot.in_play[seat] - spot.ante else None)

    places = {seat: draw(st.integers(1, 3)) for seat in staying}
    return spot, callers, End(tuple(staying), tuple(map(last_bet, callers))), places


@given(flops())
def test_every_ending_lies_in_the_bracket(flop):
    spot, callers, end, places = flop
    unseen = End(tuple(callers), tuple(Bet(seat, CALLED) for seat in callers), is_open=True)
    middle, spread = bracket(replace(spot, leaves_out_play=True), unseen)
    values = pots.values(spot, end, places, lambda table: reference.icm(table.stacks, table.payouts))
    for seat, value in enumerate(values[: len(spot.stacks)]):
        assert abs(float(value) - middle[seat]) <= spread[seat] + 1e-9


def test_a_bracket_in_chips_runs_from_losing_the_shorter_stack_to_winning_it():
    spot = parse_spot({"stacks": [300, 100, 500], "blinds": [5, 10]})
    middle, spread = bracket(spot, End((0, 1), (Bet(0, CALLED), Bet(1, CALLED)), is_open=True))
    assert list(middle - spread) == [200, 0, 490]
    assert list(middle + spread) == [410, 210, 490]
