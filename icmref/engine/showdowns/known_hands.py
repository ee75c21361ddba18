"""Finishing orders of known hands, without visiting every board. Only one suit can make a flush on a board, so

    count(order) = Σ over suits (boards on which that suit makes a flush) + all other boards, by ranks alone.

The first term runs over the ranks in the suit and the multiset of the rest, and the second over multisets of ranks,
each weighted by the ways to draw it. `runouts` lists both. Derived in docs/showdown-methods.md, "Known hands".
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Integers
from icmref.engine.jit import inlined, kernel
from icmref.engine.showdowns.deck import CARD_COUNT, FLUSH_CARDS, RANK_COUNT, SUIT_COUNT
from icmref.engine.showdowns.runouts import Draws, Runouts
from icmref.engine.showdowns.strength import PAIR_INDEX, RANK_PAIRS, Strengths
from icmref.model.showdown import MAX_HANDS

# The types are as narrow as their values allow, so that more of them fit a vector register and the cache.
# A count of one deal's boards, of which there are under 2 million.
Ways = NDArray[np.int32]
# Finishing orders as in `orders.codes`. Those of six players are under 6 ** 6.
Codes = NDArray[np.uint16]

# n ** k, as [n][k]. Read from here, and not worked out, the values keep a loop's arithmetic in 16 bits.
_DIGIT_VALUES = np.vander(np.arange(MAX_HANDS + 1), MAX_HANDS, increasing=True).astype(np.uint16)
# Flush boards are listed and counted in blocks of up to this many kinds, which stay in the first-level cache.
_BLOCK = 1024
# With so few codes, each addition to a tally would wait for the one before, and a pass for each code is quicker.
_FEW_CODES = 4
# The cards left of every rank are packed into one word, in fields of this many bits.
_BITS_A_RANK = 4
_RANK_FIELD = (1 << _BITS_A_RANK) - 1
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
    off_suit_ways: Ways  # The ways to draw some ranks from outside a suit, as [suit][multiset].


class _Boards(NamedTuple):
    """Kinds of board, on each of which the hands of one deal finish in one order."""

    strengths: Strengths  # As [player][kind].
    ways: Ways  # How many boards are of each kind.
    codes: Codes  # Each kind's finishing order.


@inlined
def _empty_deal(players: int) -> _Deal:
    return _Deal(
        in_suit=np.empty((SUIT_COUNT, players), np.int64),
        most_held=np.empty(SUIT_COUNT, np.int64),
        blocked=np.empty(SUIT_COUNT, np.int64),
        left=np.empty(RANK_COUNT, np.int64),
        off_suit_ways=np.empty((SUIT_COUNT, _OFF_SUIT_CHOICES), np.int32),
    )


@inlined
def _empty_boards(players: int, kinds: int) -> _Boards:
    return _Boards(np.empty((players, kinds), np.int16), np.empty(kinds, np.int32), np.empty(kinds, np.uint16))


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


@kernel(allocates=False)
def _count_off_suit(left: Integers, blocked: int, ways: Ways) -> None:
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


@kernel(allocates=False)
def _find_orders(strengths: Strengths, kinds: int, codes: Codes) -> None:
    """code = Σ_p (the players stronger than p) * n ** (n - 1 - p), for the first so many kinds of board."""
    players = len(strengths)
    for kind in range(kinds):
        codes[kind] = 0
    for player in range(players):
        ours = strengths[player]
        our_digit = _DIGIT_VALUES[players, players - 1 - player]
        for rival in range(player):
            theirs = strengths[rival]
            their_digit = _DIGIT_VALUES[players, players - 1 - rival]
            for kind in range(kinds):
                codes[kind] += our_digit * (theirs[kind] > ours[kind]) + their_digit * (ours[kind] > theirs[kind])


@kernel(allocates=False)
def _list_by_ranks(game: Runouts, hands: Integers, deal: _Deal, plain: _Boards) -> None:
    """Fill in a kind of board for each draw, as if flushes did not count.

    A draw can come in Π over its ranks of C(cards left, cards drawn) ways: a falling product over its arrangements.
    """
    draws = len(game.arrangements)
    for player in range(len(hands)):
        pair = PAIR_INDEX[hands[player, 0] // SUIT_COUNT, hands[player, 1] // SUIT_COUNT]
        strengths = game.plain[pair]
        for draw in range(draws):
            plain.strengths[player, draw] = strengths[draw]
    # Packed, since a shift runs in vector registers and a look-up does not.
    packed_left = 0
    for rank in range(RANK_COUNT):
        packed_left |= deal.left[rank] << (_BITS_A_RANK * rank)
    for draw in range(draws):
        plain.ways[draw] = 1
    for card in range(len(game.ranks)):
        ranks = game.ranks[card]
        repeats = game.repeats[card]
        for draw in range(draws):
            left = (packed_left >> (_BITS_A_RANK * ranks[draw])) & _RANK_FIELD
            plain.ways[draw] *= left - repeats[draw]
    for draw in range(draws):
        # The quotient is whole and small, so it is exact in floats, whose division runs in vector registers.
        plain.ways[draw] = np.int32(np.float32(plain.ways[draw]) / np.float32(game.arrangements[draw]))


@kernel(allocates=False)
def _tally(boards: _Boards, kinds: int, tally: Ways) -> None:
    """Add the first so many kinds of board to the tally, by the codes of their orders."""
    _find_orders(boards.strengths, kinds, boards.codes)
    if len(tally) > _FEW_CODES:
        for kind in range(kinds):
            tally[boards.codes[kind]] += boards.ways[kind]
        return
    for code in range(len(tally)):
        total = np.int32(0)
        for kind in range(kinds):
            total = np.int32(total + boards.ways[kind] * (boards.codes[kind] == np.uint16(code)))
        tally[code] += total


@kernel(allocates=False)
def _tally_flush_block(plain: _Boards, flushing: _Boards, draws: Draws, kinds: int, tally: Ways) -> None:
    """Tally a block whose strengths hold only the flushes so far, and take its boards away from their draws."""
    for player in range(len(plain.strengths)):
        by_ranks = plain.strengths[player]
        strengths = flushing.strengths[player]
        for kind in range(kinds):
            strengths[kind] = max(strengths[kind], by_ranks[draws[kind]])
    for kind in range(kinds):
        plain.ways[draws[kind]] -= flushing.ways[kind]
    _tally(flushing, kinds, tally)


@kernel(allocates=False)
def _tally_flushes(game: Runouts, deal: _Deal, plain: _Boards, flushing: _Boards, draws: Draws, tally: Ways) -> None:
    """Move the boards that give someone a flush out of `plain` and into the tally. The other arrays are scratch."""
    kinds = 0
    for suited in game.suited_sets:
        suit = suited["suit"]
        if suited["coming"] & deal.blocked[suit] or suited["suited_cards"] + deal.most_held[suit] < FLUSH_CARDS:
            continue
        first_choice = _OFF_SUIT_START[suited["off_suit_cards"]]
        choices = _OFF_SUIT_START[suited["off_suit_cards"] + 1] - first_choice
        if kinds + choices > _BLOCK:
            _tally_flush_block(plain, flushing, draws, kinds, tally)
            kinds = 0
        first_link = suited["first_link"]
        for choice in range(choices):
            kind = np.uint64(kinds + choice)
            draws[kind] = game.links[np.uint64(first_link + choice)]
            flushing.ways[kind] = deal.off_suit_ways[suit, np.uint64(first_choice + choice)]
        shown = suited["coming"] | game.on_board[suit]
        for player in range(len(plain.strengths)):
            flush = game.flush[shown | deal.in_suit[suit, player]]
            for choice in range(choices):
                flushing.strengths[player, np.uint64(kinds + choice)] = flush
        kinds += choices
    _tally_flush_block(plain, flushing, draws, kinds, tally)


@kernel()
def count(
    game: Runouts, gone: int, deals: Integers, codes: Integers, bins: Integers, weights: Integers, totals: Integers
) -> None:
    """totals[bins[deal], limb, order] += weights[deal, limb] * (the deal's boards that end in that order).

    `deals` is [deal][player][card], `gone` is a mask of the board and the dead cards, and `codes` is `orders.codes`.
    A weight that is too long for a machine word comes in several parts, which are its limbs.
    """
    players = deals.shape[1]
    draws = len(game.arrangements)
    deal = _empty_deal(players)
    plain = _empty_boards(players, draws)
    flushing = _empty_boards(players, _BLOCK)
    flushing_draws = np.empty(_BLOCK, np.uint16)
    tally = np.empty(players**players, np.int32)
    for index in range(len(deals)):
        hands = deals[index]
        held = _read_hands(hands, deal)
        _read_deck(gone | held, deal)
        for code in codes:
            tally[np.uint64(code)] = 0
        _list_by_ranks(game, hands, deal, plain)
        _tally_flushes(game, deal, plain, flushing, flushing_draws, tally)
        _tally(plain, draws, tally)
        for limb in range(weights.shape[1]):
            weight = weights[index, limb]
            by_order = totals[bins[index], limb]
            for order in range(len(codes)):
                by_order[order] += weight * tally[np.uint64(codes[order])]
