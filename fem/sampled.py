"""Any number of players and small bets, by a walk on spheres that drops a dimension at each bust.

Derived in docs/ruin-methods.md, "Sampled".
"""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import permutations

import numpy as np

from fem.jit import kernel
from fem.lattice import Floats, Integers
from fem.outcome import Outcome, Progress, quiet

MISS_CHANCE = 1e-3
# The part of the error that is set aside for calling a bust when a stack is tiny, not yet zero.
_BIAS_SHARE = 0.05
# Each batch has a random stream of its own, so the answer does not depend on the number of cores.
_BATCH = 4096


@kernel
def _play(shares: Floats, tiny: float, games: int, random: np.random.Generator) -> Integers:
    """The elimination order of each game."""
    players = len(shares)
    orders, stacks, move = np.empty((games, players), np.int64), np.empty(players), np.empty(players)
    for game in range(games):
        seats = orders[game]
        for player in range(players):
            seats[player], stacks[player] = player, shares[player]
        for out in range(players - 2):  # The live players are those from `out` on.
            live = players - out
            while True:
                shortest, least, second = out, np.inf, np.inf
                for player in range(out, players):
                    shortest = player if stacks[player] < least else shortest
                    least, second = min(least, stacks[player]), min(second, max(least, stacks[player]))
                if least * (live - 1) <= tiny * second:
                    break
                total = squares = 0.0
                for player in range(out, players):
                    move[player] = random.standard_normal()
                    total += move[player]
                    squares += move[player] ** 2
                # The largest sphere about this state, within the plane of constant total, just reaches a bust.
                length = least * math.sqrt(live / (live - 1) / max(squares - total * total / live, 1e-12))
                for player in range(out, players):
                    stacks[player] = max(0.0, stacks[player] + length * (move[player] - total / live))
            seats[out], seats[shortest], stacks[shortest] = seats[shortest], seats[out], stacks[out]
            stacks[out + 1 :] += least / (live - 1)
        if random.random() * (stacks[-2] + stacks[-1]) < stacks[-2]:
            seats[-2], seats[-1] = seats[-1], seats[-2]
    return orders


def _batches(players: int, error: Fraction) -> int:
    entries = players**2 + players + (math.factorial(players) if players <= 4 else 0)
    return math.ceil(math.log(2 * entries / MISS_CHANCE) / (2 * ((1 - _BIAS_SHARE) * float(error)) ** 2) / _BATCH)


def seconds(players: int, error: Fraction) -> float:
    """A forecast of the time that `solve` takes, fitted on the machine of docs/benchmarks.md."""
    return _batches(players, error) * _BATCH * 5e-8 * players**3 / (os.cpu_count() or 1)


def solve(
    stacks: Sequence[Fraction], error: Fraction, seed: int, orders: bool = False, progress: Progress = quiet
) -> Outcome:
    """Chances that are all within `error` at once, with 99.9% confidence, by Hoeffding's inequality.

    So is each player's mean of any one score by place that has a range of 1.
    """
    players = len(stacks)
    shares = np.array([float(stack / sum(stacks)) for stack in stacks])
    batches = _batches(players, error)
    tiny = _BIAS_SHARE * float(error) / (2 * (players - 2))
    listed = list(permutations(range(players))) if orders else []

    def batch(number: int) -> Integers:
        played = _play(shares, tiny, _BATCH, np.random.default_rng([seed, number]))
        by_place = np.bincount((played[:, ::-1] * players + np.arange(players)).ravel(), minlength=players**2)
        return np.array([*by_place, *((played == order).all(axis=1).sum() for order in listed)])

    counts, cores = np.zeros(players**2 + len(listed), np.int64), os.cpu_count() or 1
    with ThreadPoolExecutor(cores) as pool:
        for first in range(0, batches, 4 * cores):  # In rounds, so that an interrupt is prompt.
            counts += sum(pool.map(batch, range(first, min(batches, first + 4 * cores))))
            progress(min(1, (first + 4 * cores) / batches))
    chances = [Fraction(int(count), batches * _BATCH) for count in counts]
    places = [chances[player * players : (player + 1) * players] for player in range(players)]
    return Outcome(places, "sampled", error, dict(zip(listed, chances[players**2 :], strict=True)) or None)
