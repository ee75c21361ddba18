"""Finishing orders, and how they look with the players in another order or with some left out."""

from functools import cache
from itertools import product

import numpy as np

from icmref.engine.arrays import Integers
from icmref.model.showdown import Places

# How many finishing orders two and three players have, ties included.
HEADS_UP_ORDERS = 3
THREE_WAY_ORDERS = 13


def ranked(scores: Places) -> Places:
    """The places of players with these scores, the lowest first. Tied players share the better place."""
    ladder = sorted(scores)
    return tuple(ladder.index(score) + 1 for score in scores)


@cache
def orders(players: int) -> list[Places]:
    """Every finishing order, sorted: 3 for two players, 13 for three, 4,683 for six."""
    candidates = product(range(1, players + 1), repeat=players)
    return [places for places in candidates if ranked(places) == places]


def code_count(players: int) -> int:
    """One more than the largest number that a code may be. Not every such number is the code of an order."""
    return int(players**players)


@cache
def codes(players: int) -> Integers:
    """Each order as the kernels number it: in base `players`, with a digit for how many are ahead of each player."""
    ahead = np.array(orders(players)) - 1
    digit_values = players ** np.arange(players - 1, -1, -1)
    return np.asarray(ahead @ digit_values)


@cache
def view(players: int, chosen: tuple[int, ...]) -> Integers:
    """For each order of all the players, the position in `orders` of the chosen ones' order among themselves."""
    among_chosen = orders(len(chosen))
    positions = []
    for places in orders(players):
        their_places = tuple(places[player] for player in chosen)
        positions.append(among_chosen.index(ranked(their_places)))
    return np.array(positions)
