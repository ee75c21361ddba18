"""Small fields, compiled: a sum over the set R of players who are still unplaced.

    rate[R] = sum(rate[R + i] * stack[i] for i outside R) / chips[R]
    equity[i] = stack[i] * sum(rate[R] * prize[n - |R|] for R containing i)

The sum for `rate` is taken as 1 when R is everyone. A set is a bit mask. Derived in docs/icm-methods.md, "Subsets".
`one_spot` and `many_spots` round alike, so a spot's answer is the same alone and in a batch.
"""

import numpy as np

from icmref.engine.arrays import LARGEST, SMALLEST, Floats
from icmref.engine.jit import inlined, kernel

# The work doubles with each player, so larger fields go to the clock integral.
MAX_PLAYERS = 11
# Spots computed side by side in vector registers. More than this leaves the processor's second-level cache.
_LANES = 64


def _lowest_member(members: int) -> int:
    """The first player in a set, or 0 if it is empty."""
    lowest_bit = members & -members
    return max(0, lowest_bit.bit_length() - 1)


# For each set of players: how many it holds, and the first of them.
_SIZE = np.array([members.bit_count() for members in range(1 << MAX_PLAYERS)], np.uint8)
_LOWEST = np.array([_lowest_member(members) for members in range(1 << MAX_PLAYERS)], np.uint8)


@kernel()
def live_if_ordinary(stacks: Floats, payouts: Floats) -> int:
    """How many stacks have chips, or 0 unless every value is zero or strictly within the limits.

    A value that is on a limit may have been rounded onto it, so it is left to the full checks.
    """
    valid = True
    live = 0
    for stack in stacks:
        valid &= stack == 0 or SMALLEST < stack < LARGEST
        live += stack != 0
    for payout in payouts:
        valid &= payout == 0 or SMALLEST < payout < LARGEST
    return live if valid else 0


@inlined
def _chips(stacks: Floats) -> Floats:
    """The chips of every set."""
    chips = np.empty(1 << len(stacks))
    chips[0] = 0.0
    # Summed, not subtracted: total - stack cancels at 1e15 against 1.
    for player in range(len(stacks)):
        for earlier in range(1 << player):
            chips[np.uint64((1 << player) + earlier)] = chips[earlier] + stacks[player]
    return chips


@inlined
def _worth(stacks: Floats, payouts: Floats, chips: Floats) -> Floats:
    """rate[R] * prize[n - |R|] for every set R: what a chip of any of its members wins from the next place."""
    rate = np.empty(len(chips))
    worth = np.zeros(len(chips))
    everyone = np.uint64(len(chips) - 1)
    one = np.uint64(1)
    for index in range(int(everyone)):
        placed = np.uint64(index)
        unplaced = everyone - placed
        place = _SIZE[placed]
        reach = 0.0 if placed else 1.0
        if place < len(payouts):
            # Any of the placed players may have been the last of them.
            candidates = placed
            while candidates:
                last = _LOWEST[candidates]
                reach += rate[unplaced | (one << last)] * stacks[last]
                candidates &= candidates - one  # Drops the lowest.
            rate[unplaced] = reach / chips[unplaced]
            worth[unplaced] = rate[unplaced] * payouts[place]
    return worth


@kernel()
def one_spot(stacks: Floats, payouts: Floats) -> Floats:
    """Equities for one spot of positive stacks."""
    worth = _worth(stacks, payouts, _chips(stacks))
    equities = np.empty(len(stacks))
    # The sets that hold the last player are the upper half. Adding it to the lower half leaves one player fewer.
    for player in range(len(stacks) - 1, -1, -1):
        total = 0.0
        for earlier in range(1 << player):
            with_player = worth[np.uint64((1 << player) + earlier)]
            total += with_player
            worth[earlier] += with_player
        equities[player] = total * stacks[player]
    return equities


@inlined
def _chips_in_lanes(stacks: Floats, chips: Floats) -> None:
    """As `_chips`, from stacks[player][lane] into chips[set][lane]."""
    players, lanes = stacks.shape
    chips[0] = 0.0
    for player in range(players):
        stack = stacks[player]
        for earlier in range(1 << player):
            without_player = chips[earlier]
            with_player = chips[(1 << player) + earlier]
            for lane in range(lanes):
                with_player[lane] = without_player[lane] + stack[lane]


@inlined
def _worth_in_lanes(stacks: Floats, prizes: Floats, by_set: Floats, rate: Floats, reach: Floats) -> None:
    """As `_worth`. A set's chips in `by_set` are used once and give way to its worth, which keeps the work in cache.

    `rate` and `reach` are scratch space.
    """
    everyone = len(by_set) - 1
    lanes = len(reach)
    for placed in range(everyone):
        unplaced = everyone - placed
        place = _SIZE[placed]
        row = by_set[unplaced]
        if place >= len(prizes):
            row[:] = 0.0
            continue
        reach[:] = 0.0 if placed else 1.0
        candidates = placed
        while candidates:
            last = _LOWEST[candidates]
            rate_before = rate[unplaced | (1 << last)]
            stack = stacks[last]
            for lane in range(lanes):
                reach[lane] += rate_before[lane] * stack[lane]
            candidates &= candidates - 1
        prize = prizes[place]
        rate_here = rate[unplaced]
        for lane in range(lanes):
            per_chip = reach[lane] / row[lane]
            rate_here[lane] = per_chip
            row[lane] = per_chip * prize


@inlined
def _sum_out_in_lanes(player: int, worth: Floats, total: Floats) -> None:
    """Put the worth of the sets that hold the last player in `total`, and add each to the set without that player."""
    total[:] = 0.0
    for earlier in range(1 << player):
        without_player = worth[earlier]
        with_player = worth[(1 << player) + earlier]
        for lane in range(len(total)):
            value = with_player[lane]
            total[lane] += value
            without_player[lane] += value


@kernel()
def many_spots(stacks: Floats, prizes: Floats) -> Floats:
    """Equities for a batch of positive stacks, as [spot][player]. The innermost loops run across spots."""
    spots, players = stacks.shape
    lanes = min(_LANES, spots)
    equities = np.empty((spots, players))
    in_lanes = np.ones((players, lanes))
    by_set = np.empty((1 << players, lanes))
    rate = np.empty((1 << players, lanes))
    total = np.empty(lanes)
    for first in range(0, spots, _LANES):
        used = min(lanes, spots - first)
        for lane in range(used):
            for player in range(players):
                in_lanes[player, lane] = stacks[first + lane, player]
        _chips_in_lanes(in_lanes, by_set)
        _worth_in_lanes(in_lanes, prizes, by_set, rate, total)
        for player in range(players - 1, -1, -1):
            _sum_out_in_lanes(player, by_set, total)
            for lane in range(used):
                equities[first + lane, player] = total[lane] * in_lanes[player, lane]
    return equities
