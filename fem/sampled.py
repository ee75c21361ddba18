"""Any number of players and small bets, by counting how random games end. `spheres` plays the games.

Derived in docs/ruin-methods.md, "Sampled".
"""

import math
import os
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import permutations

import numpy as np

from fem import spheres
from fem.lattice import Integers
from fem.outcome import Order, Outcome, Progress, quiet

# The chance that any entry is further from the truth than the stated error.
_MISS_CHANCE = 1e-3
# The part of the error that is set aside for calling a bust when a stack is tiny, not yet zero.
_BIAS_SHARE = 0.05
# Up to this many players, the interval covers the elimination orders too.
_MOST_PLAYERS_WITH_ORDERS = 4
# The games in a batch. Each batch has a random stream of its own, so the answer does not depend on the number of cores.
_BATCH = 4096
# Batches are handed out in rounds of this many for each core, so that an interrupt is prompt.
_BATCHES_A_ROUND = 4
# One game takes about this many seconds times the cube of its players, on the machine of docs/benchmarks.md.
_GAME_SECONDS = 2e-8


def _cores() -> int:
    return os.cpu_count() or 1


def _batches(players: int, error: Fraction) -> int:
    """How many batches it takes to hold every entry within `error`.

    By Hoeffding's inequality, a mean of n games misses by t or more with chance at most 2 exp(-2 n t²).
    """
    # Each player has a chance of each place, and an equity.
    entries = players**2 + players
    if players <= _MOST_PLAYERS_WITH_ORDERS:
        entries += math.factorial(players)
    sampling_error = (1 - _BIAS_SHARE) * float(error)
    games = math.log(2 * entries / _MISS_CHANCE) / (2 * sampling_error**2)
    return math.ceil(games / _BATCH)


def seconds(players: int, error: Fraction) -> float:
    """A forecast of the time that `solve` takes."""
    games = _batches(players, error) * _BATCH
    return games * _GAME_SECONDS * players**3 / _cores()


def _tally(played: Integers, orders: Sequence[Order]) -> Integers:
    """How often each player took each place, player by player, and then how often each of `orders` came up."""
    players = played.shape[1]
    player_in_place = played[:, ::-1]
    entries = player_in_place * players + np.arange(players)
    place_counts = np.bincount(entries.ravel(), minlength=players**2)
    order_counts = [(played == order).all(axis=1).sum() for order in orders]
    return np.array([*place_counts, *order_counts])


def _sum_on_all_cores(tally_of_batch: Callable[[int], Integers], batches: int, progress: Progress) -> Integers:
    """The sum of the tallies of this many batches."""
    cores = _cores()
    round_size = _BATCHES_A_ROUND * cores
    round_totals = []
    with ThreadPoolExecutor(cores) as pool:
        for first in range(0, batches, round_size):
            end = min(batches, first + round_size)
            round_totals.append(sum(pool.map(tally_of_batch, range(first, end))))
            progress(end / batches)
    return np.asarray(sum(round_totals))


def _pooled(chances: Sequence[Fraction], kinds: Sequence[Hashable]) -> list[Fraction]:
    """Each chance replaced by the mean of all those of its kind, which symmetry makes equal.

    They estimate one number, so their mean is within the error whenever they all are.
    """
    by_kind: dict[Hashable, list[Fraction]] = {}
    for kind, chance in zip(kinds, chances, strict=True):
        by_kind.setdefault(kind, []).append(chance)
    return [sum(by_kind[kind], Fraction(0)) / len(by_kind[kind]) for kind in kinds]


def _kinds(stacks: Sequence[Fraction], orders: Sequence[Order]) -> list[Hashable]:
    """What each entry of a tally depends on: the stacks that it is about, and never the seats that hold them."""
    of_places = [("place", stack, place) for stack in stacks for place in range(len(stacks))]
    of_orders = [("order", *(stacks[player] for player in order)) for order in orders]
    return [*of_places, *of_orders]


def _with_first_place(sampled: list[Fraction], share: Fraction) -> tuple[list[Fraction], Fraction]:
    """One player's chances with first place set to their chip share, and how far the sampled top two fell short of it.

    A player is known to win by chip share, so only the chance of the top two is taken from the sample.
    """
    first, second, *later = sampled
    top_two = first + second
    if top_two >= share:
        return [share, top_two - share, *later], Fraction(0)
    shrunk = [chance * (1 - share) / (1 - top_two) for chance in later]
    return [share, Fraction(0), *shrunk], share - top_two


def solve(
    stacks: Sequence[Fraction], error: Fraction, seed: int, orders: bool = False, progress: Progress = quiet
) -> Outcome:
    """Chances that are all within `error` at once, with 99.9% confidence, by Hoeffding's inequality.

    So is each player's mean of any one score by place that has a range of 1 from second place down. Equal
    stacks get equal chances.
    """
    players = len(stacks)
    shares = [stack / sum(stacks) for stack in stacks]
    start = np.array([float(share) for share in shares])
    # A game has players - 2 busts that are called early. Each may be the wrong player's, and each moves a crumb.
    tiny = _BIAS_SHARE * float(error) / (2 * (players - 2))
    counted_orders = list(permutations(range(players))) if orders else []

    def tally_of_batch(number: int) -> Integers:
        played = spheres.play(start, tiny, _BATCH, np.random.default_rng([seed, number]))
        return _tally(played, counted_orders)

    batches = _batches(players, error)
    counts = _sum_on_all_cores(tally_of_batch, batches, progress)
    frequencies = [Fraction(int(count), batches * _BATCH) for count in counts]
    chances = _pooled(frequencies, _kinds(stacks, counted_orders))

    places = []
    shortfalls = []
    for player, share in enumerate(shares):
        row, shortfall = _with_first_place(chances[player * players : (player + 1) * players], share)
        places.append(row)
        shortfalls.append(shortfall)
    order_chances = None
    if orders:
        order_chances = dict(zip(counted_orders, chances[players**2 :], strict=True))
    return Outcome(places, "sampled", error + max(shortfalls), order_chances)
