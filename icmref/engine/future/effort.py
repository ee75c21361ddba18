"""How many further hands are played at each depth, how closely each is solved, and what that takes.

The counts are fixed beforehand, so the time can be forecast. docs/future-methods.md has the errors that they leave.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.hands import solving
from icmref.engine.hands.solving import Round
from icmref.model.spot import Spot


class Grade(NamedTuple):
    """How closely a hand is solved."""

    rounds: tuple[Round, ...]
    # Its time over that of a rough solve.
    cost: float
    # What the compressed table may miss of a three-way showdown's value, as a share of the hand's widest swing.
    table_error: float


ROUGH = Grade(solving.ROUGHLY, 1, 2e-3)
CLOSE = Grade(solving.CLOSELY, 7, 3e-4)
GRADES = (ROUGH, Grade(solving.FAIRLY, 1.8, 7e-4), Grade(solving.WELL, 3.5, 5e-4), CLOSE)
# The least likely hands of a depth take the first grade, up to this share of all its chances; and so on.
_SHARES = (0.02, 0.15, 0.55)
# A hand needs no more rounds once its seats' gains add up to this share of its widest swing.
FIRST_AIM = 2e-7
LATER_AIM = 1e-6

# By the seats at the table: the second hands that are played for each first one...
_SECOND_HANDS = {2: 4, 3: 16, 4: 30, 5: 30, 6: 30, 7: 40, 8: 50, 9: 60, 10: 70}
# ...how many times as many are played at each further depth...
_GROWTH = 10
# ...and the most at any depth.
_MOST_HANDS = {2: 1_000, 3: 12_000, 4: 60_000}
_MOST_AT_A_LARGER_TABLE = 120_000

# For forecasts, on the machine of docs/benchmarks.md: what a rough solve takes, by the hand's seats...
_SECONDS = {2: 5e-5, 3: 2.5e-4, 4: 5e-4, 5: 1e-3, 6: 1.8e-3, 7: 3e-3, 8: 4.5e-3, 9: 7e-3, 10: 1.1e-2}
# ...the mean cost of a later hand's grade...
_LATER_COST = 2.2
# ...and what ICM takes for an ending: for each set of a few players...
_FEW_PLAYERS = 11
_SECONDS_A_SET = 4e-9
# ...or else at the least, and for each player and each paid place of theirs, until the field is counted in bulk.
_SECONDS_AN_INTEGRAL = 1e-5
_SECONDS_A_PLAYER = 4e-7
_SECONDS_A_PLACE = 3e-8
_MOST_PLAYERS_TIMED = 1000
_MOST_PLACES_TIMED = 200


def hands_at(depth: int, first_hands: int, seats: int) -> int:
    """The most hands that are played at this depth, from 2 up."""
    wanted: int = first_hands * _SECOND_HANDS[seats] * _GROWTH ** (depth - 2)
    return min(wanted, _MOST_HANDS.get(seats, _MOST_AT_A_LARGER_TABLE))


def grades(weights: Floats) -> Integers:
    """For hands that are met with these chances, each one's place in GRADES."""
    lightest_first = np.argsort(weights, kind="stable")
    share_as_light = np.empty(len(weights))
    share_as_light[lightest_first] = np.cumsum(weights[lightest_first]) / max(weights.sum(), np.finfo(float).tiny)
    return np.searchsorted(_SHARES, share_as_light)


def seconds(spot: Spot, seats: int, cost: float) -> float:
    """The processor time of one further hand with so many seats, at a grade of this cost."""
    players = seats + len(spot.other_stacks)
    endings = seats + 3 * comb(seats, 2) + 13 * comb(seats, 3)
    if not spot.payouts:
        an_ending = 0.0
    elif players <= _FEW_PLAYERS:
        an_ending = _SECONDS_A_SET * 2**players
    else:
        a_player = _SECONDS_A_PLAYER + _SECONDS_A_PLACE * min(len(spot.payouts), players, _MOST_PLACES_TIMED)
        an_ending = _SECONDS_AN_INTEGRAL + a_player * min(players, _MOST_PLAYERS_TIMED)
    return _SECONDS[seats] * cost + endings * an_ending


def forecast(spot: Spot, first_seats: Integers) -> float:
    """The processor time of all further hands, where the first ones have these seats. Later ones are taken as alike."""
    total = 0.0
    for seats in first_seats.tolist():
        looking_ahead = seconds(spot, seats, ROUGH.cost)
        total += seconds(spot, seats, CLOSE.cost) + (looking_ahead if spot.depth > 1 else 0)
        for depth in range(2, spot.depth + 1):
            share = hands_at(depth, len(first_seats), len(spot.stacks)) / len(first_seats)
            total += share * (seconds(spot, seats, _LATER_COST) + (looking_ahead if depth < spot.depth else 0))
    return total
