"""ICM as it is defined: a sum over every finishing order. It checks the subset method, for a few players."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from math import prod


def order_probability(stacks: Sequence[Fraction]) -> Fraction:
    """Chance that players with these stacks finish in this order. Those without chips are in a random order."""
    return prod(
        (
            stack / sum(stacks[place:]) if any(stacks[place:]) else Fraction(1, len(stacks) - place)
            for place, stack in enumerate(stacks)
        ),
        start=Fraction(1),
    )


def finish_probabilities(stacks: Sequence[Fraction]) -> list[list[Fraction]]:
    """The chance of each player in each place, as [player][place]."""
    chances = [[Fraction(0)] * len(stacks) for _ in stacks]
    for order in permutations(range(len(stacks))):
        chance = order_probability([stacks[player] for player in order])
        for place, player in enumerate(order):
            chances[player][place] += chance
    return chances
