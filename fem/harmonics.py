"""Harmonic functions of the stacks. Each is a martingale, so its change from one bust to the next has mean zero.

There are six kinds, and one function of each kind for each player and each other player. docs/ruin-methods.md, "The
controls", shows that they are harmonic. With k live players, any two stacks have the correlation -1 / (k - 1).
"""

import math

import numpy as np

from fem.jit import kernel
from fem.lattice import Floats

KINDS = 6
_STACK, _QUADRATIC, _CUBIC, _ANGLE, _LEAN, _LEAN_SQUARED = range(KINDS)
# Games are taken in groups of this many, so that their functions stay in the processor's cache.
_GROUP = 64


@kernel
def _add_polynomials(totals: Floats, stacks: Floats, sign: float) -> None:
    """The other's stack y, and the harmonic polynomials that start with xy and with xy(x - y), for the player's x."""
    players, games = stacks.shape
    squares = np.zeros(games)
    for player in range(players):
        for game in range(games):
            squares[game] += stacks[player, game] ** 2
    square_weight = 1 / (players * (players - 1))
    cube_weight = (players + 1) / (3 * (players - 1))
    for player in range(players):
        for other in range(players):
            for game in range(games):
                totals[player, _STACK, other, game] += sign * stacks[other, game]
            if other == player:
                continue
            for game in range(games):
                x = stacks[player, game]
                y = stacks[other, game]
                totals[player, _QUADRATIC, other, game] += sign * (x * y + square_weight * squares[game])
                totals[player, _CUBIC, other, game] += sign * (x * y * (x - y) + cube_weight * (x**3 - y**3))


@kernel
def _add_angles(totals: Floats, stacks: Floats, sign: float) -> None:
    """The angle about the edge where both are bust, measured from where their stacks are equal.

    Up to scale and a constant, it is the chance that the other busts first if nobody else could bust.
    """
    players, games = stacks.shape
    half_wedge_slope = math.tan(math.acos(1 / (players - 1)) / 2)
    for player in range(players):
        for other in range(player):
            for game in range(games):
                x = stacks[player, game]
                y = stacks[other, game]
                angle = math.atan(half_wedge_slope * (x - y) / (x + y))
                totals[player, _ANGLE, other, game] += sign * angle
                totals[other, _ANGLE, player, game] -= sign * angle


@kernel
def _add_leans(totals: Floats, stacks: Floats, sign: float) -> None:
    """Two functions of how three stacks are divided, whatever their size, each summed over the third player.

    Three stacks are a point in space. Let ζ be the stereographic image of its direction, with equal stacks at 0 and the
    player's own stack along the real axis. Any analytic function of ζ is harmonic, and these are Re ζ and Re ζ².
    """
    players, games = stacks.shape
    # The variances of the three stacks' sum, of how far one is above their mean, and of the gap between two.
    sum_variance = 3 * (players - 3) / (players - 1)
    lead_unit = 1 / math.sqrt(2 * players / (3 * (players - 1)))
    gap_unit = 1 / math.sqrt(2 * players / (players - 1))
    lean = np.empty(games)
    lean_squared = np.empty(games)
    for player in range(players):
        for second in range(players):
            for third in range(second):
                if player in (second, third):
                    continue
                for game in range(games):
                    total = stacks[player, game] + stacks[second, game] + stacks[third, game]
                    lead = lead_unit * (stacks[player, game] - total * (1 / 3))
                    gap = gap_unit * (stacks[second, game] - stacks[third, game])
                    # This ζ is scaled so that it has a limit for three players, whose sum cannot change.
                    scale = 1 / (total + math.sqrt(total**2 + sum_variance * (lead**2 + gap**2)))
                    lean[game] = sign * lead * scale
                    lean_squared[game] = sign * (lead**2 - gap**2) * scale**2
                for other in (second, third):
                    for game in range(games):
                        totals[player, _LEAN, other, game] += lean[game]
                    for game in range(games):
                        totals[player, _LEAN_SQUARED, other, game] += lean_squared[game]


@kernel
def changes(start: Floats, end: Floats) -> Floats:
    """How each function changes between two sets of stacks, as [player][function][game]. Stacks are [player][game]."""
    players, games = start.shape
    totals = np.zeros((players, KINDS, players, games))
    for stacks, sign in ((end, 1.0), (start, -1.0)):
        _add_polynomials(totals, stacks, sign)
        _add_angles(totals, stacks, sign)
        _add_leans(totals, stacks, sign)
    return totals.reshape(players, KINDS * players, games)


@kernel
def weighted_changes(start: Floats, end: Floats, weights: Floats) -> Floats:
    """Sums of each player's `changes`, as [player][column][game], with weights as [player][function][column]."""
    players, functions, columns = weights.shape
    games = start.shape[1]
    sums = np.empty((players, columns, games))
    for first in range(0, games, _GROUP):
        size = min(_GROUP, games - first)
        group = changes(start[:, first : first + size].copy(), end[:, first : first + size].copy())
        total = np.empty(size)
        for player in range(players):
            for column in range(columns):
                total[:] = 0
                for function in range(functions):
                    weight = weights[player, function, column]
                    for game in range(size):
                        total[game] += weight * group[player, function, game]
                for game in range(size):
                    sums[player, column, first + game] = total[game]
    return sums
