"""Hand ranking as the rules state it: five cards at a time, and the best five of seven."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)

_BY_SHAPE = {(4, 1): QUADS, (3, 2): FULL_HOUSE, (3, 1, 1): TRIPS, (2, 2, 1): TWO_PAIR, (2, 1, 1, 1): PAIR}
_WHEEL = [12, 3, 2, 1, 0]

# The category, and then the ranks that break ties. The greater tuple wins.
Rank = tuple[int, ...]


def rank_of(ranks: Sequence[int], suited: bool) -> Rank:
    """The rank of five cards with these ranks, all of one suit or not."""
    counts = Counter(ranks)
    order = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if len(order) < 5:
        return (_BY_SHAPE[tuple(counts[rank] for rank in order)], *order)
    if order == _WHEEL or order[0] - order[4] == 4:
        return (STRAIGHT_FLUSH if suited else STRAIGHT, order[1] if order == _WHEEL else order[0])
    return (FLUSH if suited else HIGH_CARD, *order)


def rank_five(cards: Sequence[int]) -> Rank:
    """The rank of exactly five cards."""
    return rank_of([card // 4 for card in cards], len({card % 4 for card in cards}) == 1)


def rank_best(cards: Sequence[int]) -> Rank:
    """The rank of the best five of these cards."""
    return max(map(rank_five, combinations(cards, 5)))
