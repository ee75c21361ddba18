"""What every method returns, and the step from elimination orders to places."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

# Players from the first out to the winner.
Order = tuple[int, ...]
# Called with the share of the work that is done.
Progress = Callable[[float], None]


class Worth(NamedTuple):
    """Each player's mean prize, and the absolute error of any of them."""

    values: list[Fraction]
    error: Fraction


@dataclass(frozen=True)
class Outcome:
    """The chances that a method found. `places` is [player][place], first place first.

    `error` is absolute, and holds for any place or order. The sampler adds `worth`, which it knows far better than
    that error implies.
    """

    places: list[list[Fraction]]
    accuracy: Literal["exact", "bounded", "estimated", "sampled"]
    error: Fraction
    orders: dict[Order, Fraction] | None = None
    worth: Worth | None = None


def quiet(done: float) -> None:
    """Ignore a report of progress."""


def places_of(orders: Mapping[Order, Fraction]) -> list[list[Fraction]]:
    """The chance of each player in each place, as [player][place], from the chance of each order."""
    any_order = next(iter(orders))
    players = len(any_order)
    places = [[Fraction(0)] * players for _ in range(players)]
    for order, chance in orders.items():
        for place, player in enumerate(reversed(order)):
            places[player][place] += chance
    return places
