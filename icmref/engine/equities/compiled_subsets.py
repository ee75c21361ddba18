"""Small fields, compiled: a sum over the set R of players who are still unplaced.

    rate[R] = sum(rate[R + i] * stack[i] for i outside R) / chips[R]
    equity[i] = stack[i] * sum(rate[R] * prize[n - |R|] for R containing i)

Derived in docs/icm-methods.md, "Subsets". The two kernels round alike, so a spot's answer is the same alone and in
a batch.
"""

import numpy as np

from icmref.engine.arrays import LARGEST, SMALLEST, Floats
from icmref.engine.jit import kernel

MAX_PLAYERS = 11
# Spots computed side by side in vector registers. More than this leaves the processor's second-level cache.
_LANES = 64

# For each set of players as a bit mask: how many it holds, and the first of them.
_SIZE = np.array([members.bit_count() for members in range(1 << MAX_PLAYERS)], np.uint8)
_LOWEST = np.array([((members & -members) >> 1).bit_length() for members in range(1 << MAX_PLAYERS)], np.uint8)


@kernel()
def ordinary(stacks: Floats, payouts: Floats) -> bool:
    """Whether every value is valid and no stack is zero."""
    valid = True
    for stack in stacks:
        valid &= SMALLEST <= stack <= LARGEST
    for payout in payouts:
        valid &= payout == 0 or SMALLEST <= payout <= LARGEST
    return valid


@kernel()
def one_spot(stacks: Floats, payouts: Floats) -> Floats:
    """Equities for one spot of positive stacks."""
    players = len(stacks)
    equities = np.empty(players)
    everyone = np.uint64((1 << players) - 1)
    one = np.uint64(1)
    chips, rate, worth = np.empty(1 << players), np.empty(1 << players), np.zeros(1 << players)
    chips[0] = 0.0
    # Summed, not subtracted: total - stack cancels at 1e15 against 1.
    for player in range(players):
        for members in range(1 << player):
            chips[np.uint64((1 << player) + members)] = chips[members] + stacks[player]
    for index in range(int(everyone)):
        placed = np.uint64(index)
        unplaced, place = everyone - placed, _SIZE[placed]
        reach = 0.0 if placed else 1.0
        if place < len(payouts):
            while placed:
                last = _LOWEST[placed]
                reach += rate[unplaced | (one << last)] * stacks[last]
                placed &= placed - one
            rate[unplaced] = reach / chips[unplaced]
            worth[unplaced] = rate[unplaced] * payouts[place]
    for player in range(players - 1, -1, -1):
        total = 0.0
        for members in range(1 << player):
            with_player = worth[np.uint64((1 << player) + members)]
            total += with_player
            worth[members] += with_player
        equities[player] = total * stacks[player]
    return equities


@kernel()
def many_spots(stacks: Floats, prizes: Floats) -> Floats:
    """Equities for a batch of positive stacks, with the innermost loops running across spots."""
    spots, players = stacks.shape
    everyone, lanes = (1 << players) - 1, min(_LANES, spots)
    equities = np.empty((spots, players))
    stack, total = np.ones((players, lanes)), np.empty(lanes)
    chips, rate = np.empty((everyone + 1, lanes)), np.empty((everyone + 1, lanes))
    for first in range(0, spots, _LANES):
        used = min(lanes, spots - first)
        for lane in range(used):
            for player in range(players):
                stack[player, lane] = stacks[first + lane, player]
        chips[0] = 0.0
        for player in range(players):
            for members in range(1 << player):
                larger, smaller, added = chips[(1 << player) + members], chips[members], stack[player]
                for lane in range(lanes):
                    larger[lane] = smaller[lane] + added[lane]
        for placed in range(everyone):
            unplaced, place = everyone - placed, _SIZE[placed]
            # A set's chips are used once, and then give way to its worth, which keeps the arrays in cache.
            here, worth = rate[unplaced], chips[unplaced]
            if place >= len(prizes):
                worth[:] = 0.0
                continue
            total[:] = 0.0 if placed else 1.0
            rest = placed
            while rest:
                before, last = rate[unplaced | (1 << _LOWEST[rest])], stack[_LOWEST[rest]]
                for lane in range(lanes):
                    total[lane] += before[lane] * last[lane]
                rest &= rest - 1
            prize = prizes[place]
            for lane in range(lanes):
                share = total[lane] / worth[lane]
                here[lane], worth[lane] = share, share * prize
        for player in range(players - 1, -1, -1):
            total[:] = 0.0
            for members in range(1 << player):
                with_player, without = chips[(1 << player) + members], chips[members]
                for lane in range(lanes):
                    value = with_player[lane]
                    total[lane] += value
                    without[lane] += value
            for lane in range(used):
                equities[first + lane, player] = total[lane] * stack[player, lane]
    return equities
