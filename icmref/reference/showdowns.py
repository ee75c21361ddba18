"""Showdowns by visiting every board of every deal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from math import prod

import numpy as np

from icmref.model.cards import SUITS, Combo, card_of, rank_of, suit_of
from icmref.model.ranges import Range
from icmref.model.showdown import NO_DEAL, Matchup, Places, Showdown
from icmref.reference.boards import all_boards
from icmref.support.errors import InputError

METHOD = "every board"

# For each suit, the suit that it becomes.
Renaming = tuple[int, ...]


def _renamed(cards: Sequence[int], suits: Renaming) -> tuple[int, ...]:
    """The cards with their suits renamed, the highest first."""
    return tuple(sorted((card_of(rank_of(card), suits[suit_of(card)]) for card in cards), reverse=True))


def _changes_nothing(matchup: Matchup, suits: Renaming) -> bool:
    for cards in (matchup.board, matchup.dead):
        if set(_renamed(cards, suits)) != set(cards):
            return False
    for hands in matchup.ranges:
        if {_renamed(combo, suits): weight for combo, weight in hands.weights.items()} != hands.weights:
            return False
    return True


def symmetries(matchup: Matchup) -> list[Renaming]:
    """The renamings of suits that change nothing in the question."""
    return [suits for suits in permutations(range(len(SUITS))) if _changes_nothing(matchup, suits)]


def _deals(ranges: Sequence[Range], used: set[int], renamings: list[Renaming]) -> Iterator[tuple[list[Combo], int]]:
    """Each deal with its weight. Of the deals that these renamings turn into one another, one stands for all."""
    if not ranges:
        yield [], 1
        return
    for combo, weight in ranges[0].weights.items():
        if not used.isdisjoint(combo):
            continue
        twins = {suits: _renamed(combo, suits) for suits in renamings}
        if combo != max(twins.values()):
            continue
        copies = len(set(twins.values()))
        still_free = [suits for suits, twin in twins.items() if twin == combo]
        for rest, rest_weight in _deals(ranges[1:], used.union(combo), still_free):
            yield [combo, *rest], copies * weight * rest_weight


def deal_count(matchup: Matchup) -> Fraction:
    """How many ways there are to deal the ranges. A deal counts as the product of its hands' weights."""
    deals = _deals(matchup.ranges, set(matchup.board + matchup.dead), symmetries(matchup))
    return Fraction(sum(weight for _, weight in deals), prod(hands.scale for hands in matchup.ranges))


def _boards_by_order(matchup: Matchup, hands: Sequence[Combo]) -> Iterator[tuple[Places, int]]:
    """Each finishing order of these known hands, with how many boards give it."""
    boards = all_boards(matchup.board, matchup.dead).without([card for hand in hands for card in hand])
    strengths = np.array([boards.strength(hand) for hand in hands])
    beaten_by = [(strengths > strength).sum(axis=0, dtype=np.int8) for strength in strengths]
    # numpy counts numbers, so each board's order is written as one number and read back.
    shape = (len(hands),) * len(hands)
    tally = np.bincount(np.ravel_multi_index(beaten_by, shape))
    for code in np.flatnonzero(tally):
        places = tuple(1 + int(better) for better in np.unravel_index(code, shape))
        yield places, int(tally[code])


def orderings(matchup: Matchup) -> dict[Places, Fraction]:
    """Deals × boards for each finishing order that happens. A deal counts as the product of its hands' weights."""
    counts: Counter[Places] = Counter()
    for hands, weight in _deals(matchup.ranges, set(matchup.board + matchup.dead), symmetries(matchup)):
        for places, boards in _boards_by_order(matchup, hands):
            counts[places] += weight * boards
    scale = prod(hands.scale for hands in matchup.ranges)
    return {places: Fraction(counts[places], scale) for places in sorted(counts)}


def solve(matchup: Matchup) -> Showdown:
    """Each player's share of the pot, which those in first place split, and the counts that it comes from."""
    counts = orderings(matchup)
    if not counts:
        raise InputError(NO_DEAL)

    def share(player: int) -> Fraction:
        won = (count / places.count(1) for places, count in counts.items() if places[player] == 1)
        return sum(won, Fraction(0)) / sum(counts.values())

    equities = [share(player) for player in range(len(matchup.ranges))]
    if any(hands.scale > 1 for hands in matchup.ranges):
        return Showdown(equities, counts, METHOD)
    return Showdown(equities, {places: int(count) for places, count in counts.items()}, METHOD)
