"""Whole games with small bets, and each player's score in them, less controls that take out most of the luck.

A stage is the play from one bust to the next. Within it, players are numbered by rank: from the shortest stack at its
start to the largest. Derived in docs/ruin-methods.md, "The controls".
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from fem import harmonics, steps
from fem.jit import kernel
from fem.lattice import Floats, Integers

# First place goes by chip share, and second place is what is left. So only the places after these are sampled.
TOP_PLACES = 2


class Stage(NamedTuple):
    """The stacks at a stage's start and at its end, and whose they are. Each is [rank][game]."""

    start: Floats
    end: Floats
    seats: Integers


class Scoring(NamedTuple):
    """What is counted in a game, in any number of columns.

    `scores` is [place][column], for the places after the top two. `weights` maps a number of live players to the
    weights of that stage's controls, as [rank][function][column].
    """

    scores: Floats
    weights: Mapping[int, Floats]


@kernel
def _ranked(stacks: Floats, seats: Integers, live: int) -> tuple[Floats, Integers]:
    """The `live` positive stacks of each game, from the shortest up, and their seats. All are [player][game]."""
    games = stacks.shape[1]
    ranked_stacks = np.empty((live, games))
    ranked_seats = np.empty((live, games), np.int64)
    for game in range(games):
        count = 0
        for player in range(len(stacks)):
            stack = stacks[player, game]
            if stack == 0:
                continue
            rank = count
            while rank > 0 and ranked_stacks[rank - 1, game] > stack:
                ranked_stacks[rank, game] = ranked_stacks[rank - 1, game]
                ranked_seats[rank, game] = ranked_seats[rank - 1, game]
                rank -= 1
            ranked_stacks[rank, game] = stack
            ranked_seats[rank, game] = seats[player, game]
            count += 1
    return ranked_stacks, ranked_seats


def stages(shares: Floats, random: np.random.Generator) -> Iterator[Stage]:
    """Play games from these positive shares, as [seat][game], until two players are left."""
    players, games = shares.shape
    stacks = np.ascontiguousarray(shares)
    seats = np.repeat(np.arange(players)[:, None], games, axis=1)
    for live in range(players, TOP_PLACES, -1):
        start, seats = _ranked(stacks, seats, live)
        stacks = steps.to_next_bust(start, random)
        yield Stage(start, stacks, seats)


@kernel
def _add_stage(totals: Floats, start: Floats, end: Floats, seats: Integers, score: Floats, luck: Floats) -> None:
    """Give the player who busts the `score` of that place, and take each player's `luck` from their total.

    The players' luck should sum to zero, and what is over goes back to them. The leader of a lopsided table has the
    least of it, and so takes back the least.
    """
    live, columns, games = luck.shape
    for column in range(columns):
        excess = luck[:, column].sum(axis=0) / (live - 1)
        for rank in range(live):
            for game in range(games):
                change = excess[game] * (1 - start[rank, game]) - luck[rank, column, game]
                if end[rank, game] == 0:
                    change += score[column]
                totals[seats[rank, game], column, game] += change


def scored(played: list[Stage], scoring: Scoring) -> Floats:
    """Each player's scores in these games, less the controls, as [seat][column][game]."""
    players, games = played[0].start.shape
    totals = np.zeros((players, scoring.scores.shape[1], games))
    for start, end, seats in played:
        live = len(start)
        luck = harmonics.weighted_changes(start, end, scoring.weights[live])
        _add_stage(totals, start, end, seats, scoring.scores[live - 1 - TOP_PLACES], luck)
    return totals


def orders(played: list[Stage], random: np.random.Generator) -> Integers:
    """The seats of these games from the first out to the winner, as [game][seat]."""
    games = played[0].start.shape[1]
    each_game = np.arange(games)
    out = [stage.seats[stage.end.argmin(axis=0), each_game] for stage in played]
    # Of the last two, each wins by chip share.
    stacks, seats = _ranked(played[-1].end, played[-1].seats, TOP_PLACES)
    winner = (random.random(games) * stacks.sum(axis=0) < stacks[1]).astype(np.int64)
    return np.column_stack([*out, seats[1 - winner, each_game], seats[winner, each_game]])
