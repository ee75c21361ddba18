"""Finishing orders of known hands, without visiting every board. Only one suit can make a flush on a board, so

    count(order) = count by ranks alone + Σ over suits (with flushes - by ranks alone, on boards with 3+ of that suit).

The first term runs over multisets of ranks, and the second over the ranks in the suit and the multiset of the rest,
each weighted by the ways to draw it. Derived in docs/showdown-methods.md.
"""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Integers
from icmref.engine.jit import kernel
from icmref.engine.showdowns import strength
from icmref.engine.showdowns.strength import PAIR_INDEX, Strengths, multisets, position

# Where the multisets of 0, 1 and 2 off-suit ranks start in one list of weights, and where it ends.
_RESTS = (0, 1, 14, 105)


class Runouts(NamedTuple):
    """The ways to complete one board. A "draw" is a multiset of the ranks still to come."""

    ranks: Integers  # [card to come][draw]
    repeats: Integers  # [card to come][draw]: how many earlier cards of the draw have that rank.
    orders: Integers  # [draw]: the orders in which its equal ranks could have come.
    plain: Strengths  # [pair of ranks][draw]
    flush: Strengths
    suited: Integers  # Rows of (suit, its ranks on the board, those still to come, their number in all, first link).
    links: Integers  # For each such row and each multiset of off-suit ranks, the draw.


@cache
def suited_draws(size: int, rest: int) -> tuple[Integers, Integers]:
    """Each set of `size` ranks as a mask, and the draw that it makes with each multiset of `rest` more."""
    sets = np.array(list(combinations(range(13), size)), np.int64).reshape(-1 if size else 1, size)
    others = multisets(rest)
    both = np.concatenate([sets[:, None].repeat(len(others), 1), others[None].repeat(len(sets), 0)], axis=2)
    return (1 << sets).sum(axis=1), position(both)


@lru_cache(maxsize=4)
def runouts(board: tuple[int, ...]) -> Runouts:
    """What the kernel needs to know of this board."""
    draws, (plain, flush) = multisets(5 - len(board)), strength.tables()
    shown = np.array([card // 4 for card in board], np.int64)
    repeats = np.tril(draws[:, :, None] == draws[:, None], -1).sum(axis=2)
    rows, links, linked = [np.empty((0, 5), np.int64)], [np.empty(0, np.int64)], 0
    for suit in range(4):
        held = sum(1 << card // 4 for card in board if card % 4 == suit)
        for size in range(max(0, 3 - held.bit_count()), draws.shape[1] + 1):
            masks, made = suited_draws(size, draws.shape[1] - size)
            starts = linked + made.shape[1] * np.arange(len(masks))
            rows.append(
                np.column_stack(np.broadcast_arrays(suit, masks | held, masks, size + held.bit_count(), starts))
            )
            links.append(made.ravel())
            linked += made.size
    complete = position(np.column_stack([draws, np.tile(shown, (len(draws), 1))]))
    return Runouts(
        draws.T.copy(),
        repeats.T.copy(),
        (repeats + 1).prod(axis=1),
        np.ascontiguousarray(plain[:, complete]),
        flush,
        np.concatenate(rows),
        np.concatenate(links),
    )


@kernel()
def _encode(strengths: Strengths, count: int, codes: Integers) -> None:
    """Each column's finishing order, as the number whose base-n digits count the players ahead of each."""
    players = len(strengths)
    codes[:count] = 0
    for player in range(players):
        digit = players ** (players - 1 - player)
        for rival in range(players):
            if rival != player:
                ours, theirs = strengths[player], strengths[rival]
                for column in range(count):
                    codes[column] += digit * (theirs[column] > ours[column])


@kernel()
def _rest_weights(left: Integers, gone: int, suit: int, weights: Integers) -> None:
    """The ways to draw each multiset of up to two ranks from outside the suit."""
    weights[0], at = 1, _RESTS[2]
    for high in range(13):
        ways = weights[1 + high] = left[high] - 1 + (gone >> 4 * high + suit & 1)
        for low in range(high + 1):
            weights[at] = ways * weights[1 + low] if low < high else ways * (ways - 1) // 2
            at += 1


@kernel()
def count(game: Runouts, gone: int, deals: Integers, bins: Integers, weights: Integers, totals: Integers) -> None:
    """Add each deal's boards to totals[bin][limb][order], times weights[deal][limb].

    `deals` is [deal][player][card], and `gone` is a mask of the board and the dead cards.
    """
    players, draws = deals.shape[1], len(game.orders)
    tally, ways, codes = np.empty(totals.shape[2], np.int64), np.empty(draws, np.int64), np.empty(draws, np.int64)
    left, in_suit, rest = np.empty(13, np.int64), np.empty((4, players), np.int64), np.empty((4, _RESTS[3]), np.int64)
    blocked, most = np.empty(4, np.int64), np.empty(4, np.int64)
    plain, mixed = np.empty((players, draws), np.int16), np.empty((players, len(game.links)), np.int16)
    linked, linked_ways = np.empty(len(game.links), np.int64), np.empty(len(game.links), np.int64)
    mixed_codes = np.empty(len(game.links), np.int64)
    for deal in range(len(deals)):
        used, tally[:], left[:], in_suit[:], blocked[:], most[:] = gone, 0, 4, 0, 0, 0
        for player in range(players):
            high, low = deals[deal, player, 0], deals[deal, player, 1]
            used |= 1 << high | 1 << low
            row = game.plain[PAIR_INDEX[high >> 2, low >> 2]]
            for draw in range(draws):
                plain[player, draw] = row[draw]
            for card in (high, low):
                in_suit[card & 3, player] |= 1 << (card >> 2)
                most[card & 3] = max(most[card & 3], 2 if high & 3 == low & 3 else 1)
        for card in range(52):
            left[card >> 2] -= used >> card & 1
            blocked[card & 3] |= (used >> card & 1) << (card >> 2)
        ways[:] = 1
        for card in range(len(game.ranks)):
            for draw in range(draws):
                ways[draw] *= left[np.uint64(game.ranks[card, draw])] - game.repeats[card, draw]
        _encode(plain, draws, codes)
        for draw in range(draws):
            tally[np.uint64(codes[draw])] += np.uint32(ways[draw]) // np.uint32(game.orders[draw])
        for suit in range(4):
            _rest_weights(left, used, suit, rest[suit])
        found = 0
        for entry in range(len(game.suited)):
            suit, shown, coming = game.suited[entry, 0], game.suited[entry, 1], game.suited[entry, 2]
            size, link = game.suited[entry, 3], game.suited[entry, 4]
            if coming & blocked[suit] or size + most[suit] < 5:
                continue
            # Off-suit cards already on the board leave fewer to come.
            others = len(game.ranks)
            while coming:
                others, coming = others - 1, coming & coming - 1
            first = found
            for choice in range(_RESTS[others], _RESTS[others + 1]):
                linked[found], linked_ways[found] = game.links[link + choice - _RESTS[others]], rest[suit, choice]
                found += rest[suit, choice] > 0
            for player in range(players):
                flush = game.flush[shown | in_suit[suit, player]]
                for column in range(first, found):
                    mixed[player, np.uint64(column)] = max(flush, plain[player, np.uint64(linked[np.uint64(column)])])
        _encode(mixed, found, mixed_codes)
        for column in range(found):
            before, after = codes[np.uint64(linked[column])], mixed_codes[column]
            if before != after:
                tally[np.uint64(before)] -= linked_ways[column]
                tally[np.uint64(after)] += linked_ways[column]
        for limb in range(weights.shape[1]):
            for code in range(len(tally)):
                totals[bins[deal], limb, code] += weights[deal, limb] * tally[code]
