"""Deal the other seats' hands and a board. The seat that is looking gets no cards, since every hand is tried for it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import inlined, kernel
from icmref.engine.showdowns import strength
from icmref.engine.showdowns.deck import (
    BOARD_CARDS,
    CARD_COUNT,
    COMBO_CARDS,
    COMBO_INDEX,
    COMBO_MASKS,
    FLUSH_BOARD_CARDS,
    HOLE_CARDS,
    SUIT_COUNT,
)
from icmref.engine.showdowns.strength import MULTISETS_BELOW, PAIR_INDEX, Strengths, Tables
from icmref.model.ranges import Range
from icmref.support.errors import InputError, UnsupportedError

# Known hands are drawn until none clash. A spot that needs more tries than this, on average, is refused...
_MAX_TRIES = 20_000
# ...where the average is taken as if this many deals had come first, so that early bad luck refuses nothing.
_GRACE_DEALS = 50
# A search for one sound deal gives up after this many steps, and leaves it to the sampler.
_SEARCH_STEPS = 100_000
NO_FLUSH = -1

# The position in COMBOS of two cards, in either order.
_COMBO_OF = np.zeros((CARD_COUNT, CARD_COUNT), np.int16)
_COMBO_OF[COMBO_CARDS[:, 0], COMBO_CARDS[:, 1]] = range(len(COMBO_CARDS))
_COMBO_OF += _COMBO_OF.T


class NeverMet(InputError):
    """The known ranges cannot be dealt together."""


class TooRare(UnsupportedError):
    """They can, but too seldom to be sampled."""


class Deck(NamedTuple):
    """What is dealt, and to whom."""

    cards: Integers  # Those that are not dead.
    dead: int  # The others, as a mask.
    known_seats: Integers  # Those whose actions so far say something of their hands.
    sizes: Integers  # [known seat]: how many combos it may hold...
    combos: Integers  # [known seat][i]: ...those combos...
    weights: Floats  # [known seat][i]: ...and how likely each is, beside the likeliest.
    later_seats: Integers  # Those that hold any two cards.


class Deals(NamedTuple):
    """Deals, one a row."""

    combos: NDArray[np.int16]  # [deal][seat]
    strengths: Strengths  # [deal][seat]
    used: Integers  # The cards that are dealt or dead, as a mask.
    multiset: Integers  # The board's ranks, as a column of the table of strengths.
    suit: Integers  # The suit in which the board allows a flush, or NO_FLUSH...
    suited: Integers  # ...and its ranks in that suit, as a mask.


class _Board(NamedTuple):
    """Room for one board."""

    ranks: Integers  # In order.
    by_suit: Integers  # [suit]: a mask of its ranks...
    suit_sizes: Integers  # ...and how many they are.


@lru_cache(maxsize=4096)
def frequencies(hands: Range) -> Floats:
    """How often each combo is played."""
    played = np.zeros(len(COMBO_CARDS))
    played[[COMBO_INDEX[combo] for combo in hands.weights]] = [
        weight / hands.scale for weight in hands.weights.values()
    ]
    return played


def can_deal(ranges: Sequence[Floats], dead: int) -> bool:
    """Whether some deal takes a combo from each range. A search that outlasts its budget says yes."""
    choices = sorted((COMBO_MASKS[played > 0] for played in ranges), key=len)
    steps = 0

    def completes(dealt: int, used: int) -> bool:
        nonlocal steps
        steps += 1
        if dealt == len(choices) or steps > _SEARCH_STEPS:
            return True
        free = choices[dealt][(choices[dealt] & used) == 0]
        return any(completes(dealt + 1, used | mask) for mask in free.tolist())

    return completes(0, dead)


def mask_of(cards: Sequence[int]) -> int:
    """The cards as a mask."""
    return sum(1 << card for card in cards)


def deck_for(known: Mapping[int, Floats], later_seats: Sequence[int], dead: Sequence[int], hands: int) -> Deck:
    """The deck for seats that hold each combo this often, and for those that hold any two cards.

    It must have room for so many hands.
    """
    cards = np.setdiff1d(range(CARD_COUNT), dead)
    if HOLE_CARDS * hands + BOARD_CARDS > len(cards):
        raise InputError(f"{len(dead)} dead cards leave too few for the hands and a board")
    # Narrow ranges clash most, so drawing them first finds a bad deal soonest.
    seats = sorted(known, key=lambda seat: np.count_nonzero(known[seat]))
    sizes = np.zeros(len(seats), np.int64)
    combos = np.zeros((len(seats), len(COMBO_CARDS)), np.int64)
    weights = np.zeros(combos.shape)
    is_live = (COMBO_MASKS & mask_of(dead)) == 0
    for row, seat in enumerate(seats):
        held = np.flatnonzero(known[seat] * is_live)
        sizes[row] = len(held)
        combos[row, : len(held)] = held
        weights[row, : len(held)] = known[seat][held] / known[seat][held].max()
    return Deck(
        cards, mask_of(dead), np.array(seats, np.int64), sizes, combos, weights, np.array(later_seats, np.int64)
    )


@inlined
def _deal_known(deck: Deck, random: np.random.Generator, combos: NDArray[np.int16]) -> int:
    """Draw each known seat's combo from its range. Returns the cards that are used, or -1 if two hands clash."""
    used = deck.dead
    for row in range(len(deck.known_seats)):
        # One draw picks a combo, and what is left of it says whether the combo is kept.
        draw = random.random() * deck.sizes[row]
        while draw - int(draw) >= deck.weights[row, int(draw)]:
            draw = random.random() * deck.sizes[row]
        combo = deck.combos[row, int(draw)]
        if used & COMBO_MASKS[combo]:
            return -1
        combos[deck.known_seats[row]] = combo
        used |= COMBO_MASKS[combo]
    return used


@inlined
def _draw_card(cards: Integers, used: int, random: np.random.Generator) -> int:
    card: int = cards[int(random.random() * len(cards))]
    while used >> card & 1:
        card = cards[int(random.random() * len(cards))]
    return card


@inlined
def _insert(ranks: Integers, count: int, rank: int) -> None:
    """Add a rank to the first `count`, which are sorted."""
    at = count
    while at and ranks[at - 1] > rank:
        ranks[at] = ranks[at - 1]
        at -= 1
    ranks[at] = rank


@inlined
def _strength(combo: int, deals: Deals, deal: int, plain: Strengths, flush: Strengths) -> int:
    high, low = COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]
    best: int = plain[PAIR_INDEX[high // SUIT_COUNT, low // SUIT_COUNT], deals.multiset[deal]]
    if deals.suit[deal] != NO_FLUSH:
        held = deals.suited[deal]
        for card in (high, low):
            held |= (card % SUIT_COUNT == deals.suit[deal]) << card // SUIT_COUNT
        best = max(best, flush[held])
    return best


@kernel(allocates=False)
def _deal(deck: Deck, tables: Tables, random: np.random.Generator, deals: Deals, board: _Board) -> bool:
    """Fill in the deals. Returns False if the known hands clash too often."""
    plain, flush = tables
    ranks, by_suit, suit_sizes = board
    clashes = 0
    for deal in range(len(deals.used)):
        combos = deals.combos[deal]
        used = _deal_known(deck, random, combos)
        while used < 0:
            clashes += 1
            if clashes > _MAX_TRIES * (deal + _GRACE_DEALS):
                return False
            used = _deal_known(deck, random, combos)
        for seat in deck.later_seats:
            first = _draw_card(deck.cards, used, random)
            used |= 1 << first
            second = _draw_card(deck.cards, used, random)
            used |= 1 << second
            combos[seat] = _COMBO_OF[first, second]

        for suit in range(SUIT_COUNT):
            by_suit[suit] = suit_sizes[suit] = 0
        deals.suit[deal] = NO_FLUSH
        for drawn in range(BOARD_CARDS):
            card = _draw_card(deck.cards, used, random)
            used |= 1 << card
            rank, suit = card // SUIT_COUNT, card % SUIT_COUNT
            _insert(ranks, drawn, rank)
            by_suit[suit] |= 1 << rank
            suit_sizes[suit] += 1
            if suit_sizes[suit] >= FLUSH_BOARD_CARDS:
                deals.suit[deal] = suit
                deals.suited[deal] = by_suit[suit]
        deals.used[deal] = used
        deals.multiset[deal] = 0
        for at in range(BOARD_CARDS):
            deals.multiset[deal] += MULTISETS_BELOW[at, ranks[at]]
        for seat in range(len(combos)):
            deals.strengths[deal, seat] = _strength(combos[seat], deals, deal, plain, flush)
    return True


def deal(deck: Deck, seats: int, count: int, seeds: Sequence[int]) -> Deals:
    """So many deals, each as likely as its known hands' weights say. A seat that is not dealt holds combo 0."""
    deals = Deals(
        combos=np.zeros((count, seats), np.int16),
        strengths=np.zeros((count, seats), np.int16),
        used=np.zeros(count, np.int64),
        multiset=np.zeros(count, np.int64),
        suit=np.zeros(count, np.int64),
        suited=np.zeros(count, np.int64),
    )
    board = _Board(*(np.zeros(size, np.int64) for size in (BOARD_CARDS, SUIT_COUNT, SUIT_COUNT)))
    if not _deal(deck, strength.tables(), np.random.Generator(np.random.SFC64(seeds)), deals, board):
        raise TooRare("the known ranges clash too often to be sampled; widen them, or use --exact")
    return deals
