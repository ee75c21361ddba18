"""Hand ranking as the rules state it: five cards at a time, and the best five of seven."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from icmref.model.cards import RANKS, rank_of, suit_of

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
HAND_SIZE = 5

_BY_SHAPE = {(4, 1): QUADS, (3, 2): FULL_HOUSE, (3, 1, 1): TRIPS, (2, 2, 1): TWO_PAIR, (2, 1, 1, 1): PAIR}
_WHEEL = [RANKS.index(rank) for rank in "A5432"]

# The category, and then the ranks that break ties. The greater tuple wins.
Score = tuple[int, ...]


def score_ranks(ranks: Sequence[int], suited: bool) -> Score:
    """The score of five cards with these ranks, all of one suit or not."""
    counts = Counter(ranks)
    order = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if len(order) < HAND_SIZE:
        shape = tuple(counts[rank] for rank in order)
        return (_BY_SHAPE[shape], *order)
    straight = STRAIGHT_FLUSH if suited else STRAIGHT
    if order == _WHEEL:
        return (straight, RANKS.index("5"))
    if order[0] - order[-1] == HAND_SIZE - 1:
        return (straight, order[0])
    return (FLUSH if suited else HIGH_CARD, *order)


def score_five(cards: Sequence[int]) -> Score:
    """The score of exactly five cards."""
    suits = {suit_of(card) for card in cards}
    return score_ranks([rank_of(card) for card in cards], suited=len(suits) == 1)


def score_best(cards: Sequence[int]) -> Score:
    """The score of the best five of these cards."""
    return max(score_five(five) for five in combinations(cards, HAND_SIZE))
