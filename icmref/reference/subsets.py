"""The subset method, in any number type: hand out the places one at a time, remembering only who is left.

Players with equal stacks are interchangeable, so a state says how many of each size are left. With all stacks
different that is the set of players who have no place yet. Derived in docs/icm-methods.md.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

Size = TypeVar("Size", bound=Hashable)
# How many players of each size are left.
State = tuple[int, ...]


def total(terms: Sequence[Any]) -> Any:
    """The sum, taken by halves so that long fractions meet only near the end."""
    half = len(terms) // 2
    if half <= 1:
        return sum(terms)
    return total(terms[:half]) + total(terms[half:])


def _without_one(state: State, kind: int) -> State:
    return (*state[:kind], state[kind] - 1, *state[kind + 1 :])


def place_chances(players: Mapping[Size, int], places: int, number: Callable[[Size], Any]) -> dict[Size, list[Any]]:
    """For each stack size, the chance that a given player of that size takes each of the first `places` places.

    `players` counts the players of each size, and `number` turns a size into the type to compute in.
    """
    sizes = [number(size) for size in players]
    chances: list[list[Any]] = [[] for _ in sizes]
    states: dict[State, Any] = {tuple(players.values()): 1}
    for place in range(places):
        ways_to_take_it: list[list[Any]] = [[] for _ in sizes]
        ways_to_arrive = defaultdict(list)
        for state, chance in states.items():
            chips = {kind: count * sizes[kind] for kind, count in enumerate(state) if count}
            chance_per_chip = chance / sum(chips.values())
            for kind, held in chips.items():
                step = chance_per_chip * held
                ways_to_take_it[kind].append(step)
                if place + 1 < places:
                    ways_to_arrive[_without_one(state, kind)].append(step)
        for row, ways, count in zip(chances, ways_to_take_it, players.values(), strict=True):
            row.append(total(ways) / count)
        states = {state: total(ways) for state, ways in ways_to_arrive.items()}
    return dict(zip(players, chances, strict=True))
