"""Finishing orders, and how they look with the players in another order or with some left out."""

from functools import cache
from itertools import product

import numpy as np

from icmref.engine.arrays import Integers
from icmref.model.showdown import Places


def _ranked(scores: Places) -> Places:
    ladder = sorted(scores)
    return tuple(ladder.index(score) + 1 for score in scores)


@cache
def orders(players: int) -> list[Places]:
    """Every finishing order, sorted: 3 for two players, 13 for three, 4,683 for six."""
    return [places for places in product(range(1, players + 1), repeat=players) if _ranked(places) == places]


@cache
def codes(players: int) -> Integers:
    """Each order as the number that the kernels give it."""
    return np.asarray((np.array(orders(players)) - 1) @ players ** np.arange(players - 1, -1, -1))


@cache
def view(players: int, chosen: tuple[int, ...]) -> Integers:
    """For each order of all the players, the position of the chosen ones' order among themselves."""
    among = orders(len(chosen))
    return np.array([among.index(_ranked(tuple(places[player] for player in chosen))) for places in orders(players)])
