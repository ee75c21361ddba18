"""What the solver's two simplifications cost, on real deals: python -m tests.benchmarks.full_deals [DEALS]

Every seat is dealt a hand from one deck and plays the equilibrium. Each seat's other action is played out on the same
deal, and so is a call by a seat that the cap of three all-ins makes fold.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
from numba import njit

from icmref import engine
from icmref.engine.showdowns import strength
from icmref.engine.showdowns.strength import MULTISETS_BELOW, PAIR_INDEX
from icmref.engine.tree.endings import valued
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import End
from tests.benchmarks.nash import spot

SPOTS = {
    "6 seats, 7 to 21 bb": spot(6),
    "9 seats, 7 to 24 bb": spot(9),
    "9 seats, 3.5 to 12 bb": spot(9) | {"stacks": [stack // 2 for stack in spot(9)["stacks"]]},
}


@njit
def _finish(plays, worth, hands, draws, strengths, first, mask):
    """Every seat's equity once the seats from `first` on have acted."""
    for seat in range(first, len(hands)):
        mask |= (draws[seat] < plays[seat, mask, hands[seat]]) << seat
    code = 0
    for seat in range(len(hands)):
        if mask >> seat & 1:
            code *= 4
            for rival in range(len(hands)):
                code += mask >> rival & 1 and strengths[rival] > strengths[seat]
    return worth[mask, code]


@njit(nogil=True)
def play(plays, worth, plain, flush, deals, random):
    """Sums over the deals: push minus fold by [seat][those all in][hand], each equity, and how often the cap is met."""
    seats = len(plays)
    advantage, equity, capped = np.zeros(plays.shape), np.zeros(seats), 0
    deck, hands, strengths = np.arange(52), np.empty(seats, np.int64), np.empty(seats, np.int64)
    draws, suits, ranks = np.empty(seats), np.empty(4, np.int64), np.empty(5, np.int64)
    for _ in range(deals):
        for at in range(5 + 2 * seats):
            other = at + int(random.random() * (52 - at))
            deck[at], deck[other] = deck[other], deck[at]
        suits[:], multiset = 0, 0
        for drawn in range(5):
            suits[deck[drawn] & 3] |= 1 << (deck[drawn] >> 2)
            at = drawn
            while at and ranks[at - 1] > deck[drawn] >> 2:
                ranks[at], at = ranks[at - 1], at - 1
            ranks[at] = deck[drawn] >> 2
        for at in range(5):
            multiset += MULTISETS_BELOW[at, ranks[at]]
        for seat in range(seats):
            high, low = max(deck[5 + 2 * seat], deck[6 + 2 * seat]), min(deck[5 + 2 * seat], deck[6 + 2 * seat])
            row, column = 12 - (high >> 2), 12 - (low >> 2)
            hands[seat], draws[seat] = 13 * row + column if high & 3 == low & 3 else 13 * column + row, random.random()
            strengths[seat] = plain[PAIR_INDEX[high >> 2, low >> 2], multiset]
            for suit in range(4):
                held = suits[suit] | (high & 3 == suit) << (high >> 2) | (low & 3 == suit) << (low >> 2)
                strengths[seat] = max(strengths[seat], flush[held])
        played, mask, all_in = _finish(plays, worth, hands, draws, strengths, 0, 0), 0, 0
        for seat in range(seats):
            equity[seat] += played[seat]
            pushes = draws[seat] < plays[seat, mask, hands[seat]]
            if mask or seat < seats - 1:
                other = _finish(plays, worth, hands, draws, strengths, seat + 1, mask | (not pushes) << seat)
                advantage[seat, mask, hands[seat]] += (played[seat] - other[seat]) * (1 if pushes else -1)
            capped += all_in == 3 and seat == seats - 1
            mask, all_in = mask | pushes << seat, all_in + pushes
    return advantage / deals, equity / deals, capped / deals


def arrays(keys, found):
    """The strategy as [seat][those all in][hand], and the equities as [those all in][order][seat]."""
    game, seats = parse_spot(keys), len(keys["stacks"])
    plays, worth = np.zeros((seats, 1 << seats, 169)), np.zeros((1 << seats, 256, seats))
    plays[-1, 0] = 1
    for name, played in found.strategy.items():
        seat, bets = game.parse_decision(name)
        plays[seat, sum(1 << bet.seat for bet in bets)] = list(played.values())
    known = valued(game, (End.all_in(all_in) for size in range(1, 5) for all_in in combinations(range(seats), size)))
    for (end, places), values in zip(known.endings, known.equities.values, strict=True):
        worth[sum(1 << seat for seat in end.players), np.polyval(np.array(places) - 1, 4)] = values
    return plays, worth


def measure(keys, deals):
    """Shares of the pool. A best response that is chosen and valued on the same deals gains too much on average, and
    one that is chosen on half and valued on the other gains too little, so the two bracket the truth."""
    found = engine.nash(keys)
    plays, worth = arrays(keys, found)
    with ThreadPoolExecutor(2) as pool:
        halves = pool.map(
            lambda seed: play(plays, worth, *strength.tables(), deals // 2, np.random.default_rng(seed)), (1, 2)
        )
    (first, second), equities, capped = zip(*halves, strict=True)
    capping = np.bitwise_count(np.arange(plays.shape[1])) == 3

    def gains(chosen_on, valued_on, where):
        return (((chosen_on > 0) - plays) * valued_on)[:, where].sum(axis=(1, 2)) / 100

    def bracket(where):
        low = (gains(first, second, where) + gains(second, first, where)).max() / 2
        return low, gains(first + second, first + second, where).max() / 2

    shift = np.abs(np.mean(equities, axis=0) - found.equities).max() / 100
    return bracket(~capping), shift, np.mean(capped), bracket(capping)


if __name__ == "__main__":
    print("| spot | `active`: a best response gains | equities move by | the cap is met | a fourth call gains |")
    print("|---" * 5 + "|")
    for label, keys in SPOTS.items():
        active, shift, capped, cap = measure(keys, int(float(sys.argv[1])) if sys.argv[1:] else 100_000_000)
        cells = ["{:.1e} to {:.1e}".format(*active), f"{shift:.1e}", f"{capped:.2%}", "{:.1e} to {:.1e}".format(*cap)]
        print("|", " | ".join([label, *cells]), "|", flush=True)
