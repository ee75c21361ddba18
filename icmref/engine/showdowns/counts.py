"""Showdown counts by the cheaper route: a table where one applies, and otherwise enumeration. Both are exact."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import Floats
from icmref.engine.showdowns import enumeration, orders, table_sums, tables
from icmref.engine.showdowns.classes import class_totals, class_weights, frequencies
from icmref.engine.showdowns.deck import CLASS_SIZES
from icmref.model.cards import class_of
from icmref.model.ranges import Range
from icmref.model.showdown import NO_DEAL, Matchup, Showdown
from icmref.support.cache import Stored
from icmref.support.errors import InputError

# Divisible by any number of players who can split a pot.
_POT = 60


def table_for(players: int) -> Stored | None:
    """The table for this many ranges."""
    return {2: tables.HEADS_UP, tables.TABLE_HANDS: tables.THREE_WAY}.get(players)


def of_range(hands: Range, by_class: NDArray[Any]) -> NDArray[Any]:
    """The counts for a range, from those for each whole class. Against whole classes, a class's combos fare alike."""
    totals = np.array(class_totals(hands), object)
    (held,) = totals.nonzero()
    return np.asarray(totals[held] @ (by_class[held] // CLASS_SIZES[held, None]).astype(object))


def _from_table(matchup: Matchup, table: Stored) -> NDArray[Any] | None:
    """None if two ranges tell suits apart, or if building the table would take longer than doing without it."""
    weights = [class_weights(hands) for hands in matchup.ranges]
    seating = sorted(range(len(weights)), key=lambda player: weights[player] is not None)
    others = [by_class for player in seating[1:] if (by_class := weights[player])]
    if len(others) + 1 < len(weights) or not (table.at_hand() or enumeration.seconds(matchup) > table.seconds / 4):
        return None
    seated = of_range(matchup.ranges[seating[0]], table_sums.against(others))
    return seated[orders.view(len(seating), tuple(seating))]


def counts(matchup: Matchup) -> tuple[NDArray[Any], str]:
    """Deals × boards for each order, not yet divided by the ranges' scales, and the method that gave them."""
    table = table_for(len(matchup.ranges))
    known_hands = all(len(hands.weights) == 1 for hands in matchup.ranges)
    if (
        table
        and not (known_hands or matchup.board or matchup.dead)
        and (found := _from_table(matchup, table)) is not None
    ):
        return found, "table"
    if not known_hands:
        enumeration.admit(enumeration.seconds(matchup))
    return enumeration.counts(matchup), "enumeration"


@cache
def _pot_shares(players: int) -> NDArray[Any]:
    """[order][player]: the parts of the pot won."""
    first = np.array(orders.orders(players)) == 1
    return np.asarray(first * _POT // first.sum(axis=1, keepdims=True))


def solve(matchup: Matchup) -> Showdown:
    """`engine.showdown` for a matchup that is already parsed."""
    found, method = counts(matchup)
    every, (reached,) = orders.orders(len(matchup.ranges)), found.nonzero()
    tally = {every[order]: count for order, count in zip(reached.tolist(), found[reached].tolist(), strict=True)}
    if not tally:
        raise InputError(NO_DEAL)
    fits = max(tally.values()) * len(tally) * _POT < 2**63
    won = (found[reached].astype(np.int64 if fits else object) @ _pot_shares(len(matchup.ranges))[reached]).tolist()
    scale, total = prod(hands.scale for hands in matchup.ranges), sum(won)
    weighted = tally if scale == 1 else {places: Fraction(count, scale) for places, count in tally.items()}
    return Showdown([Fraction(part, total) for part in won], weighted, method)


@lru_cache(maxsize=512)
def _by_class(others: tuple[Range, ...]) -> Floats:
    """[class][order], against ranges of whole classes."""
    if len(others) == 2 and any(map(table_sums.is_long, others)):
        return table_sums.against_in_doubles(*map(frequencies, others))
    found = table_sums.against([class_weights(each) or () for each in others])
    return np.asarray(found.astype(np.float64) / float(prod(each.scale for each in others)))


def _whole_classes(ranges: Sequence[Range], dead: tuple[int, ...]) -> bool:
    return not dead and all(map(class_weights, ranges))


def in_doubles(ranges: tuple[Range, ...], dead: tuple[int, ...]) -> Floats:
    """[order]: deals × boards, counted by weight."""
    if len(ranges) == 3 and _whole_classes(ranges, dead) and tables.THREE_WAY.at_hand():
        # The first two ranges are the pair that a tree has most likely met already.
        return np.asarray((frequencies(ranges[2]) @ _by_class(ranges[:2]))[orders.view(3, (2, 0, 1))])
    return np.array(counts(Matchup(ranges, (), dead))[0] / prod(each.scale for each in ranges), np.float64)


def by_hand(hands: Sequence[Range], others: tuple[Range, ...], dead: tuple[int, ...]) -> Floats:
    """[hand][order] with each of `hands` as the first player. A hand lies within one class, and has no weights."""
    table = table_for(1 + len(others))
    if table and _whole_classes(others, dead) and (table.at_hand() or len(hands) > 1):
        classes = [class_of(next(iter(hand.weights))) for hand in hands]
        shares = np.array([len(hand.weights) for hand in hands]) / CLASS_SIZES[classes]
        return np.asarray(_by_class(others)[classes] * shares[:, None])
    return np.array([in_doubles((hand, *others), dead) for hand in hands])
