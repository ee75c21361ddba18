"""Finishing orders of known hands, without visiting every board. Only one suit can make a flush on a board, so

    count(order) = count by ranks alone + Σ over suits (with flushes - by ranks alone, on boards with 3+ of that suit).

The first term runs over multisets of ranks, and the second over the ranks in the suit and the multiset of the rest,
each weighted by the ways to draw it. `runouts` lists both. Derived in docs/showdown-methods.md, "Known hands".
"""

from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Integers
from icmref.engine.jit import inlined, kernel
from icmref.engine.showdowns.deck import CARD_COUNT, FLUSH_CARDS, RANK_COUNT, SUIT_COUNT
from icmref.engine.showdowns.runouts import Runouts
from icmref.engine.showdowns.strength import PAIR_INDEX, RANK_PAIRS, Strengths

# Beside three or more cards of a suit, a board has at most two others. One list holds the multisets of no rank, of one
# and of two, in the order of `strength.multisets`. Those of n ranks start at _OFF_SUIT_START[n].
_OFF_SUIT_CHOICES = 1 + RANK_COUNT + len(RANK_PAIRS)
_OFF_SUIT_START = (0, 1, 1 + RANK_COUNT, _OFF_SUIT_CHOICES)


class _Deal(NamedTuple):
    """What the count needs to know of one deal."""

    in_suit: Integers  # A mask of the ranks that a player holds in a suit, as [suit][player].
    most_held: Integers  # For each suit, the most cards of it in one hand.
    blocked: Integers  # For each suit, a mask of its ranks that are out of the deck.
    left: Integers  # For each rank, how many of its cards are in the deck.
    off_suit_ways: Integers  # The ways to draw some ranks from outside a suit, as [suit][multiset].


class _Boards(NamedTuple):
    """Kinds of board, on each of which the hands of one deal finish in one order."""

    strengths: Strengths  # As [player][kind].
    ways: Integers  # How many boards are of each kind.
    codes: Integers  # Each kind's finishing order, as in `orders.codes`.


@inlined
def _empty_deal(players: int) -> _Deal:
    return _Deal(
        in_suit=np.empty((SUIT_COUNT, players), np.int64),
        most_held=np.empty(SUIT_COUNT, np.int64),
        blocked=np.empty(SUIT_COUNT, np.int64),
        left=np.empty(RANK_COUNT, np.int64),
        off_suit_ways=np.empty((SUIT_COUNT, _OFF_SUIT_CHOICES), np.int64),
    )


@inlined
def _empty_boards(players: int, kinds: int) -> _Boards:
    return _Boards(np.empty((players, kinds), np.int16), np.empty(kinds, np.int64), np.empty(kinds, np.int64))


@inlined
def _read_hands(hands: Integers, deal: _Deal) -> int:
    """Note which suits the players hold, from hands[player][card], and return a mask of all their cards."""
    deal.in_suit[:] = 0
    deal.most_held[:] = 0
    held = 0
    for player in range(len(hands)):
        high = hands[player, 0]
        low = hands[player, 1]
        of_one_suit = 2 if high % SUIT_COUNT == low % SUIT_COUNT else 1
        for card in (high, low):
            rank, suit = divmod(card, SUIT_COUNT)
            held |= 1 << card
            deal.in_suit[suit, player] |= 1 << rank
            deal.most_held[suit] = max(deal.most_held[suit], of_one_suit)
    return held


@kernel()
def _count_off_suit(left: Integers, blocked: int, ways: Integers) -> None:
    """Fill in the ways to draw each multiset of up to two ranks from outside a suit, which has these ranks blocked."""
    ways[_OFF_SUIT_START[0]] = 1
    one_rank = _OFF_SUIT_START[1]
    two_ranks = _OFF_SUIT_START[2]
    for high in range(RANK_COUNT):
        left_in_suit = 1 - ((blocked >> high) & 1)
        cards = left[high] - left_in_suit
        ways[one_rank + high] = cards
        for low in range(high):
            ways[two_ranks + low] = cards * ways[one_rank + low]
        ways[two_ranks + high] = cards * (cards - 1) // 2
        two_ranks += high + 1


@inlined
def _read_deck(used: int, deal: _Deal) -> None:
    """Note what is left of the deck without the cards in this mask."""
    deal.left[:] = SUIT_COUNT
    deal.blocked[:] = 0
    for card in range(CARD_COUNT):
        rank, suit = divmod(card, SUIT_COUNT)
        is_used = (used >> card) & 1
        deal.left[rank] -= is_used
        deal.blocked[suit] |= is_used << rank
    for suit in range(SUIT_COUNT):
        _count_off_suit(deal.left, deal.blocked[suit], deal.off_suit_ways[suit])


@kernel()
def _find_orders(strengths: Strengths, kinds: int, codes: Integers) -> None:
    """code = Σ_p (the players stronger than p) * n ** (n - 1 - p), for the first so many kinds of board."""
    players = len(strengths)
    codes[:kinds] = 0
    for player in range(players):
        digit_value = players ** (players - 1 - player)
        ours = strengths[player]
        for rival in range(players):
            if rival != player:
                theirs = strengths[rival]
                for kind in range(kinds):
                    codes[kind] += digit_value if theirs[kind] > ours[kind] else 0


@inlined
def _tally_by_ranks(game: Runouts, hands: Integers, deal: _Deal, plain: _Boards, tally: Integers) -> None:
    """Add the first term, with a kind of board in `plain` for each draw.

    A draw can come in Π over its ranks of C(cards left, cards drawn) ways: a falling product over its arrangements.
    """
    draws = len(game.arrangements)
    for player in range(len(hands)):
        pair = PAIR_INDEX[hands[player, 0] // SUIT_COUNT, hands[player, 1] // SUIT_COUNT]
        strengths = game.plain[pair]
        for draw in range(draws):
            plain.strengths[player, draw] = strengths[draw]
    _find_orders(plain.strengths, draws, plain.codes)
    plain.ways[:] = 1
    for card in range(len(game.ranks)):
        for draw in range(draws):
            plain.ways[draw] *= deal.left[np.uint64(game.ranks[card, draw])] - game.repeats[card, draw]
    for draw in range(draws):
        # Division is quicker in 32 bits.
        tally[np.uint64(plain.codes[draw])] += np.uint32(plain.ways[draw]) // np.uint32(game.arrangements[draw])


@inlined
def _list_flush_boards(game: Runouts, deal: _Deal, plain: _Boards, flushing: _Boards, draws: Integers) -> int:
    """List the kinds of board that give someone a flush, with each one's draw, and return how many there are."""
    kinds = 0
    for suited in game.suited_sets:
        suit = suited["suit"]
        if suited["coming"] & deal.blocked[suit] or suited["suited_cards"] + deal.most_held[suit] < FLUSH_CARDS:
            continue
        first_kind = kinds
        link = suited["first_link"]
        off_suit_cards = suited["off_suit_cards"]
        for choice in range(_OFF_SUIT_START[off_suit_cards], _OFF_SUIT_START[off_suit_cards + 1]):
            ways = deal.off_suit_ways[suit, choice]
            draws[kinds] = game.links[link]
            flushing.ways[kinds] = ways
            link += 1
            if ways > 0:  # Otherwise the next kind overwrites this one.
                kinds += 1
        for player in range(len(plain.strengths)):
            flush = game.flush[suited["shown"] | deal.in_suit[suit, player]]
            for kind in range(first_kind, kinds):
                by_ranks = plain.strengths[player, np.uint64(draws[np.uint64(kind)])]
                flushing.strengths[player, np.uint64(kind)] = max(flush, by_ranks)
    return kinds


@inlined
def _correct_for_flushes(plain: _Boards, flushing: _Boards, draws: Integers, kinds: int, tally: Integers) -> None:
    """Add the second term: move each flush board from its order by ranks alone to its true order."""
    _find_orders(flushing.strengths, kinds, flushing.codes)
    for kind in range(kinds):
        by_ranks = plain.codes[np.uint64(draws[kind])]
        with_flushes = flushing.codes[kind]
        if by_ranks != with_flushes:
            tally[np.uint64(by_ranks)] -= flushing.ways[kind]
            tally[np.uint64(with_flushes)] += flushing.ways[kind]


@kernel()
def count(game: Runouts, gone: int, deals: Integers, bins: Integers, weights: Integers, totals: Integers) -> None:
    """totals[bins[deal], limb, code] += weights[deal, limb] * (the deal's boards that end in the order of that code).

    `deals` is [deal][player][card], and `gone` is a mask of the board and the dead cards. A weight that is too long for
    a machine word comes in several parts, which are its limbs.
    """
    players = deals.shape[1]
    deal = _empty_deal(players)
    plain = _empty_boards(players, len(game.arrangements))
    flushing = _empty_boards(players, len(game.links))
    flushing_draws = np.empty(len(game.links), np.int64)
    tally = np.empty(totals.shape[2], np.int64)
    for index in range(len(deals)):
        hands = deals[index]
        held = _read_hands(hands, deal)
        _read_deck(gone | held, deal)
        tally[:] = 0
        _tally_by_ranks(game, hands, deal, plain, tally)
        kinds = _list_flush_boards(game, deal, plain, flushing, flushing_draws)
        _correct_for_flushes(plain, flushing, flushing_draws, kinds, tally)
        for limb in range(weights.shape[1]):
            for code in range(len(tally)):
                totals[bins[index], limb, code] += weights[index, limb] * tally[code]
