"""Games with small bets, played at random by a walk on spheres that drops a dimension at each bust.

Brownian motion leaves a sphere about its start at a uniformly random point. So a game jumps to a random point of the
largest sphere that fits, again and again, until a stack is tiny. Derived in docs/ruin-methods.md, "Sampled".
"""

import math
from typing import TypeVar

import numpy as np

from fem import normals
from fem.jit import kernel
from fem.lattice import Floats, Integers

Table = TypeVar("Table", Floats, Integers)

# This many games walk side by side, each in a lane, so that the processor takes several at once.
_LANES = 64
# Normals are drawn in bulk, for this many jumps at a time.
_JUMPS_A_DRAW = 64
# Stands for the game of a lane that has none.
_IDLE = -1
# The least squared length that a direction is taken to have, so that equal draws do not divide by zero.
_LEAST_SQUARE = 1e-12


@kernel
def _jump(stacks: Floats, draws: Floats, shortest: Floats, next_shortest: Floats) -> None:
    """Move each lane to a random point of its largest sphere, and find its two shortest stacks there.

    `stacks` and the normal `draws` are [player][lane]. The sphere lies in the plane of constant total, so the direction
    is the draws less their mean. It just reaches a bust, so its radius is the shortest stack times √(k / (k - 1)).
    """
    players = len(stacks)
    total = np.zeros(_LANES)
    squares = np.zeros(_LANES)
    for player in range(players):
        for lane in range(_LANES):
            total[lane] += draws[player, lane]
            squares[lane] += draws[player, lane] ** 2

    # The sums' arrays are reused, since two more allocations slow the whole walk by several per cent.
    mean = total
    scale = squares
    for lane in range(_LANES):
        squared_length = max(squares[lane] - total[lane] ** 2 / players, _LEAST_SQUARE)
        scale[lane] = shortest[lane] * math.sqrt(players / (players - 1) / squared_length)
        mean[lane] = total[lane] / players
        shortest[lane] = np.inf
        next_shortest[lane] = np.inf

    for player in range(players):
        for lane in range(_LANES):
            move = scale[lane] * (draws[player, lane] - mean[lane])
            stack = max(0.0, stacks[player, lane] + move)
            # Both are read before anything is written, which spares the compiled loop a second look at them.
            shortest_so_far = shortest[lane]
            next_so_far = next_shortest[lane]
            stacks[player, lane] = stack
            shortest[lane] = min(shortest_so_far, stack)
            next_shortest[lane] = min(next_so_far, max(shortest_so_far, stack))


@kernel
def _walk(
    games: Floats, started: int, tiny: float, draws: Floats, playing: Integers, stacks: Floats, shortest: Floats
) -> int:
    """Jump until the `draws`, as [jump][player][lane], run out. Returns how many of the games have started by then.

    A game that reaches a bust is written back to `games`, and the next one takes its lane. `playing`, `stacks` and
    `shortest` hold each lane's game, its stacks and the shortest of them, from one call to the next.
    """
    players = games.shape[1]
    next_shortest = np.empty(_LANES)
    for jump in range(len(draws)):
        _jump(stacks, draws[jump], shortest, next_shortest)
        for lane in range(_LANES):
            if playing[lane] != _IDLE and shortest[lane] * (players - 1) <= tiny * next_shortest[lane]:
                for player in range(players):
                    games[playing[lane], player] = stacks[player, lane]
                playing[lane] = _IDLE
            if playing[lane] == _IDLE and started < len(games):
                for player in range(players):
                    stacks[player, lane] = games[started, player]
                playing[lane] = started
                started += 1
                # A sphere of no size leaves the game where it is, and finds its shortest stacks.
                shortest[lane] = 0.0
    return started


def _walk_to_next_bust(games: Floats, tiny: float, random: np.random.Generator) -> None:
    """Move the stacks of every game, as [game][player], to where one player is called bust."""
    players = games.shape[1]
    draws = np.empty((_JUMPS_A_DRAW, players, _LANES))
    playing = np.full(_LANES, _IDLE)
    stacks = np.zeros((players, _LANES))
    shortest = np.zeros(_LANES)
    started = 0
    while started < len(games) or playing.max() != _IDLE:
        normals.fill(random, draws.reshape(-1))
        started = _walk(games, started, tiny, draws, playing, stacks, shortest)


def _without(table: Table, columns: Integers) -> Table:
    """The table with one column taken out of each row, and the last column put in its place. It reuses the array."""
    table[np.arange(len(table)), columns] = table[:, -1]
    return table[:, :-1]


def play(shares: Floats, tiny: float, count: int, random: np.random.Generator) -> Integers:
    """The elimination orders of `count` games that start from these shares, as [game][from the first out].

    A player is called bust once their stack is so short that they would outlast anyone with chance at most `tiny`.
    """
    each_game = np.arange(count)
    # The live players' stacks and their seats, both as [game][live player].
    games = np.tile(shares, (count, 1))
    seats = np.tile(np.arange(len(shares)), (count, 1))
    seats_out = []
    for live in range(len(shares), 2, -1):
        _walk_to_next_bust(games, tiny, random)
        bust = games.argmin(axis=1)
        seats_out.append(seats[each_game, bust])
        # What a bust player still holds is shared equally.
        crumbs = games[each_game, bust]
        games = _without(games, bust) + crumbs[:, None] / (live - 1)
        seats = _without(seats, bust)
    # Of the last two, each wins by chip share.
    second_wins = random.random(count) * games.sum(axis=1) < games[:, 1]
    winner = second_wins.astype(np.int64)
    return np.column_stack([*seats_out, seats[each_game, 1 - winner], seats[each_game, winner]])
