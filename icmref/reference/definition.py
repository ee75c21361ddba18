"""ICM as it is defined: a sum over every finishing order. It checks the subset method, for a few players."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from math import prod


def first_probability(stacks: Sequence[Fraction]) -> Fraction:
    """Chance that the first of these players finishes ahead of the rest. Without any chips, all are alike."""
    if not any(stacks):
        return Fraction(1, len(stacks))
    return stacks[0] / sum(stacks)


def order_probability(stacks: Sequence[Fraction]) -> Fraction:
    """Chance that players with these stacks finish in this order."""
    return Fraction(prod(first_probability(stacks[place:]) for place in range(len(stacks))))


def finish_probabilities(stacks: Sequence[Fraction]) -> list[list[Fraction]]:
    """The chance of each player in each place, as [player][place]."""
    chances = [[Fraction(0)] * len(stacks) for _ in stacks]
    for order in permutations(range(len(stacks))):
        chance = order_probability([stacks[player] for player in order])
        for place, player in enumerate(order):
            chances[player][place] += chance
    return chances
