"""What is known of sampled chances without sampling: equal stacks have equal ones, and none is negative."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import product


def pooled(values: Sequence[Fraction], kinds: Sequence[Hashable]) -> list[Fraction]:
    """Each value replaced by the mean of all those of its kind, which symmetry makes equal.

    They estimate one number, so their mean is within the error whenever they all are.
    """
    by_kind: dict[Hashable, list[Fraction]] = {}
    for kind, value in zip(kinds, values, strict=True):
        by_kind.setdefault(kind, []).append(value)
    return [sum(by_kind[kind], Fraction(0)) / len(by_kind[kind]) for kind in kinds]


def pooled_rows(places: Sequence[Sequence[Fraction]], stacks: Sequence[Fraction]) -> list[list[Fraction]]:
    """The chances, as [player][place], with those of equal stacks pooled."""
    columns = [pooled(column, stacks) for column in zip(*places, strict=True)]
    return [list(row) for row in zip(*columns, strict=True)]


def without_negatives(places: Sequence[Sequence[Fraction]]) -> list[list[Fraction]]:
    """The chances, as [player][place], with each negative one raised to zero. First place and all sums stay the same.

    The player pays from their likeliest place, and whoever is likeliest to take the raised place swaps the other way.
    """
    chances = [list(row) for row in places]
    players = range(len(chances))
    later_places = range(1, len(chances))
    for player, place in product(players, later_places):
        while chances[player][place] < 0:
            likeliest_place = max(later_places, key=chances[player].__getitem__)
            holders = [row[place] for row in chances]
            partner = holders.index(max(holders))
            moved = min(-chances[player][place], chances[player][likeliest_place], chances[partner][place])
            chances[player][place] += moved
            chances[player][likeliest_place] -= moved
            chances[partner][place] -= moved
            chances[partner][likeliest_place] += moved
    return chances
