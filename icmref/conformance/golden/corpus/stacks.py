"""Families of stacks for the corpus, each as text such as "5 3 2"."""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from math import gcd

from icmref.conformance.golden.corpus.case import draws

# Drawn stacks are 1 to 24 steps of 500. Their few distinct totals keep the exact fractions short.
_STEP = 500
_MOST_STEPS = 24


def spaced(amounts: Iterable[object]) -> str:
    """The amounts as the corpus writes a list."""
    return " ".join(map(str, amounts))


def as_name(stacks: str) -> str:
    """The stacks as part of an id, which has no spaces or points."""
    return stacks.replace(" ", "-").replace(".", "p")


def small_tables(*, players: int, largest: int) -> Iterator[str]:
    """Every table of small stacks, up to order and scale. Each starts with its largest stack."""
    for stacks in combinations_with_replacement(range(largest, 0, -1), players):
        if gcd(*stacks) == 1:
            yield spaced(stacks)


def drawn_table(seed: str, players: int) -> str:
    """A random table that depends on the seed alone."""
    return spaced(_STEP * (1 + draw % _MOST_STEPS) for draw in draws(seed, players))


def turned(stacks: str, turns: int) -> str:
    """The same table from another seat."""
    seats = stacks.split()
    first = turns % len(seats)
    return spaced(seats[first:] + seats[:first])
