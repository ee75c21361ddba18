"""Games with small bets, moved at random as far as their next bust.

Time is counted so that each stack is a Brownian motion of variance 1. A step is short enough that only the shortest
stack can bust in it, and that stack's path is drawn exactly, the moment of its bust included. Derived in
docs/ruin-methods.md, "The games".
"""

import math

import numpy as np

from fem import normals
from fem.jit import kernel
from fem.lattice import Floats, Integers

# The second shortest stack is this many standard deviations of a step, so it touches zero with chance under 1e-10.
_CLEARANCE = 6.5
# Besides one for each player, a step takes this many normal draws for the shortest stack's path.
_PATH_DRAWS = 3
# Games step in groups of this many, which the processor takes several at a time and keeps in its nearest cache.
_LANES = 64
# Normals are drawn in bulk, for this many steps of a group.
_STEPS_A_DRAW = 32
# Stands for the game of a lane that has none.
_IDLE = -1


@kernel
def _two_shortest(stacks: Floats, seat: Floats, shortest: Floats, next_shortest: Floats) -> None:
    """Fill in each lane's shortest stack, its seat, and the next shortest stack."""
    shortest[:] = np.inf
    next_shortest[:] = np.inf
    for player in range(len(stacks)):
        for lane in range(_LANES):
            # All are read before anything is written, which lets the compiled loop take several lanes at once.
            stack = stacks[player, lane]
            seat_so_far = seat[lane]
            shortest_so_far = shortest[lane]
            next_so_far = next_shortest[lane]
            seat[lane] = player if stack < shortest_so_far else seat_so_far
            shortest[lane] = min(shortest_so_far, stack)
            next_shortest[lane] = min(next_so_far, max(shortest_so_far, stack))


@kernel
def _step(stacks: Floats, draws: Floats) -> Floats:
    """Move each lane by one step, and return where its shortest stack has gone. `stacks` is [player][lane].

    `draws` has a row of normals for each player, and then _PATH_DRAWS more.
    """
    players = len(stacks)
    seat = np.empty(_LANES)
    shortest = np.empty(_LANES)
    next_shortest = np.empty(_LANES)
    _two_shortest(stacks, seat, shortest, next_shortest)

    own_draw = np.zeros(_LANES)
    all_draws = np.zeros(_LANES)
    for player in range(players):
        for lane in range(_LANES):
            draw = draws[player, lane]
            own_draw[lane] += draw if seat[lane] == player else 0.0
            all_draws[lane] += draw

    moved = np.empty(_LANES)
    spread = np.empty(_LANES)
    common_move = np.empty(_LANES)
    for lane in range(_LANES):
        stack = shortest[lane]
        # Left alone, the stack would bust at this time. The step ends then, if that is sooner than its full length.
        bust_time = (stack / own_draw[lane]) ** 2
        time = min(bust_time, (next_shortest[lane] / _CLEARANCE) ** 2)
        # Given that time, the stack is the length of a Brownian bridge in three dimensions, from (stack, 0, 0) to 0.
        left = 1 - time / bust_time
        variance = time * left
        along = stack * left + math.sqrt(variance) * draws[players, lane]
        across = draws[players + 1, lane] ** 2 + draws[players + 2, lane] ** 2
        moved[lane] = math.sqrt(along**2 + variance * across)
        # The others share what it lost, and trade among themselves by their draws less the mean of those.
        spread[lane] = math.sqrt(time * (players / (players - 1)))
        others_draws = all_draws[lane] - own_draw[lane]
        common_move[lane] = (stack - moved[lane] - spread[lane] * others_draws) / (players - 1)

    for player in range(players):
        for lane in range(_LANES):
            # Should another stack pass zero after all, it is reflected.
            as_another = abs(stacks[player, lane] + common_move[lane] + spread[lane] * draws[player, lane])
            as_the_shortest = moved[lane]
            stacks[player, lane] = as_the_shortest if seat[lane] == player else as_another
    return moved


@kernel
def _walk(games: Floats, started: int, draws: Floats, playing: Integers, stacks: Floats) -> int:
    """Step until the `draws`, as [step][row][lane], run out. Returns how many of the games have started by then.

    A game that reaches a bust is written back to `games`, and the next one takes its lane. `playing` and `stacks` hold
    each lane's game and its stacks, from one call to the next.
    """
    players, count = games.shape
    for step in range(len(draws)):
        shortest = _step(stacks, draws[step])
        for lane in range(_LANES):
            if shortest[lane] > 0 and playing[lane] != _IDLE:
                continue
            if playing[lane] != _IDLE:
                for player in range(players):
                    games[player, playing[lane]] = stacks[player, lane]
                playing[lane] = _IDLE
            if started < count:
                for player in range(players):
                    stacks[player, lane] = games[player, started]
                playing[lane] = started
                started += 1
    return started


def to_next_bust(start: Floats, random: np.random.Generator) -> Floats:
    """Each game's stacks at the moment when one of them is zero. Both arrays are [player][game]."""
    games = start.copy()
    players, count = games.shape
    draws = np.empty((_STEPS_A_DRAW, players + _PATH_DRAWS, _LANES))
    playing = np.full(_LANES, _IDLE)
    stacks = np.ones((players, _LANES))
    started = 0
    while started < count or playing.max() != _IDLE:
        normals.fill(random, draws.reshape(-1))
        started = _walk(games, started, draws, playing, stacks)
    return games
