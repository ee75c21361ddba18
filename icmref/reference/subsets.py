"""The subset method, in any number type: hand out the places one at a time, remembering only who has gone.

Players with equal stacks are interchangeable, so a state says how many of each size have gone. With all stacks
different that is the set of players placed so far. Derived in docs/icm-methods.md.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeVar

from icmref.model.table import Table

Size = TypeVar("Size", bound=Hashable)


def total(terms: Sequence[Any]) -> Any:
    """The sum, taken by halves so that long fractions meet only near the end."""
    half = len(terms) // 2
    return total(terms[:half]) + total(terms[half:]) if half > 1 else sum(terms)


def place_chances(players: Mapping[Size, int], places: int, number: Callable[[Size], Any]) -> dict[Size, list[Any]]:
    """For each stack size, the chance that a given player of that size takes each of the first `places` places.

    `players` counts the players of each size, and `number` turns a size into the type to compute in.
    """
    sizes = [number(size) for size in players]
    chances: list[list[Any]] = [[] for _ in sizes]
    states: dict[tuple[int, ...], Any] = {tuple(players.values()): 1}
    for place in range(places):
        takes_place: list[list[Any]] = [[] for _ in sizes]
        next_states = defaultdict(list)
        for left, chance in states.items():
            chips = {kind: count * sizes[kind] for kind, count in enumerate(left) if count}
            chance_per_chip = chance / sum(chips.values())
            for kind, held in chips.items():
                step = chance_per_chip * held
                takes_place[kind].append(step)
                if place + 1 < places:
                    next_states[(*left[:kind], left[kind] - 1, *left[kind + 1 :])].append(step)
        for row, steps, count in zip(chances, takes_place, players.values(), strict=True):
            row.append(total(steps) / count)
        states = {left: total(steps) for left, steps in next_states.items()}
    return dict(zip(players, chances, strict=True))


def paid_places(table: Table) -> int:
    """The places that live players compete for, up to the last one that pays."""
    return max((place for place, prize in enumerate(table.prizes[: len(table.live)], 1) if prize), default=1)


def equities(table: Table, number: Callable[[Fraction], Any], result: Callable[[Any], Any]) -> list[Any]:
    """Each player's expected prize, computed as `number` and returned as `result`."""
    prizes = [number(prize) for prize in table.prizes[: paid_places(table)]]
    worth = {
        size: result(total([chance * prize for chance, prize in zip(row, prizes, strict=True)]))
        for size, row in place_chances(Counter(table.live), len(prizes), number).items()
    }
    if busted_prizes := table.prizes[len(table.live) :]:
        worth[Fraction(0)] = result(number(sum(busted_prizes, Fraction(0)) / len(busted_prizes)))
    return [worth[stack] for stack in table.stacks]


def count_steps(counts: Sequence[int], places: int, limit: int) -> int:
    """At least the number of steps that `place_chances` takes, or any number above `limit` if that is more."""
    if len(counts) * places > limit:
        return limit + 1
    states = [1] + [0] * (places - 1)  # How many states have this many players gone.
    for count in counts:
        running = [0, *accumulate(states)]
        states = [running[gone + 1] - running[max(0, gone - count)] for gone in range(places)]
        if sum(states) * len(counts) > limit:
            break
    return sum(states) * len(counts)
