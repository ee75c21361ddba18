"""One field of any size by the clock integral: choose the nodes and the integrand, and put the parts together."""

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.equities import crowd, integrands, quadrature

# The passes cost players * places at each node, and beyond this the modes are faster. They also round once for each
# player, which the second limit keeps far below 1e-12.
MAX_PASSES_WORK = 16_384
MAX_PASSES_PLAYERS = 512

# The counts of a field in which everyone stands for one player. Allocating them would slow a small field.
_ONES = np.ones(MAX_PASSES_PLAYERS)


def contested(prizes: Floats) -> Floats:
    """What each place pays above the last, up to the last place where that is not nothing."""
    above: Floats = prizes - prizes[-1]
    (paying,) = above.nonzero()
    places = paying[-1] + 1 if len(paying) else 0
    return above[:places]


def method(players: int, places: int) -> str:
    """The name of the integrand that is used for this many players and contested places."""
    if players <= MAX_PASSES_PLAYERS and players * places <= MAX_PASSES_WORK:
        return "passes"
    return "modes"


def _by_passes(stacks: Floats, prizes: Floats, fineness: float) -> Floats:
    """Each player's equity in the contested prizes, with everyone taken singly."""
    places = len(prizes)
    rising = stacks.copy()
    rising.sort()
    times, weights = quadrature.choose(stacks, _ONES[: len(stacks)], places, rising[-places], fineness)
    per_chip = integrands.by_passes(stacks, prizes, times, weights)
    return per_chip * stacks


def _by_modes(stacks: Floats, prizes: Floats, fineness: float) -> Floats:
    """Each player's equity in the contested prizes, with pseudo-players standing for any crowds."""
    places = len(prizes)
    points = crowd.gather(stacks)
    times, weights = quadrature.choose(points.sizes, points.counts, places, points.cutoff(places), fineness)
    per_chip = integrands.by_modes(points.sizes, points.counts, points.floors, points.ahead, prizes, times, weights)
    return crowd.scatter(points, stacks, per_chip)


def equities(stacks: Floats, prizes: Floats, fineness: float = 1.0) -> Floats:
    """Equities for positive stacks and one prize for each place. Everyone is paid the last prize outright."""
    above_last = contested(prizes)
    if len(above_last) == 0:
        return prizes.copy()
    if method(len(stacks), len(above_last)) == "passes":
        result = _by_passes(stacks, above_last, fineness)
    else:
        result = _by_modes(stacks, above_last, fineness)
    result += prizes[-1]
    return result


def place_chances(stacks: Floats, fineness: float = 1.0) -> Floats:
    """The chance of each finish for positive stacks, as [player][place]."""
    players = len(stacks)
    order = np.argsort(-stacks)
    falling = stacks[order]
    times, weights = quadrature.choose(falling, np.ones(players), players, falling[-1], fineness)
    per_chip = integrands.by_division(falling, times, weights)
    chances = np.empty((players, players))
    chances[order] = np.clip(per_chip * falling, 0, 1).T
    return chances
