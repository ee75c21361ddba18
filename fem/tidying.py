"""What is known without sampling: equal stacks have equal values, and no chance or worth is out of its range."""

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


def within_prizes(worths: Sequence[Fraction], prizes: Sequence[Fraction]) -> tuple[list[Fraction], Fraction]:
    """The worths, kept between the least prize and the greatest, and how much that adds to their error.

    Cutting a worth back to that range only brings it nearer the truth. Those who have room then share the change
    equally, so that the worths sum to the prizes, and that is what the error grows by.
    """
    least = min(prizes)
    greatest = max(prizes)
    cut_back = [min(max(worth, least), greatest) for worth in worths]
    if cut_back == list(worths):
        return cut_back, Fraction(0)
    kept = list(cut_back)
    # Each round either makes up the sum, or leaves one more player without room.
    while short := sum(prizes, Fraction(0)) - sum(kept, Fraction(0)):
        limit = greatest if short > 0 else least
        with_room = [player for player, worth in enumerate(kept) if worth != limit]
        for player in with_room:
            kept[player] = min(max(kept[player] + short / len(with_room), least), greatest)
    return kept, max(abs(after - before) for after, before in zip(kept, cut_back, strict=True))
