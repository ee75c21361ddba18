"""The other tables' stacks, assumed from what a lobby shows: the players left and the average stack."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from typing import NamedTuple

from icmref.support.errors import InputError
from icmref.support.wording import counted, fixed_text

# The relative stack of each fifth of the other players, from the shortest up. Like a real field it leans to the right:
# most have less than the average, and a few have much more. Few distinct stacks keep the exact reference within reach.
FIFTHS = (3, 6, 8, 11, 22)
# Stacks are cut to whole chips, or to finer steps where the average has fewer steps than this.
_STEPS_IN_THE_AVERAGE = 100


class Lobby(NamedTuple):
    """How many players are left, and their average stack. Both count the players whose stacks are given."""

    players: int
    average: Fraction


def _shown(chips: Fraction) -> str:
    return fixed_text(chips, 2, grouped=True).rstrip("0").rstrip(".")


def other_stacks(lobby: Lobby, known: Sequence[Fraction]) -> list[Fraction]:
    """The stacks of those who are not known, from the shortest up. With the known ones they hold exactly all the chips.

    >>> [int(stack) for stack in other_stacks(Lobby(7, Fraction(1000)), [Fraction(500), Fraction(1500)])]
    [300, 600, 800, 1100, 2200]
    """
    alive = sum(stack > 0 for stack in known)
    count = lobby.players - alive
    held = sum(known, Fraction(0))
    chips = lobby.players * lobby.average - held
    if count < 1:
        raise InputError(f"--field counts all who are left, so it must be more than the {alive:,} with stacks")
    if chips <= 0:
        raise InputError(
            f"{lobby.players:,} players with an average of {_shown(lobby.average)} have "
            f"{_shown(lobby.players * lobby.average)} in all, and the stacks that are given have {_shown(held)} already"
        )
    # Each player takes the fifth in which the middle of their own share of the ranking lies.
    weights = [FIFTHS[len(FIFTHS) * (2 * rank + 1) // (2 * count)] for rank in range(count)]
    step = Fraction(1)
    while chips < _STEPS_IN_THE_AVERAGE * step * count:
        step /= 10
    per_weight = chips / sum(weights)
    stack_of = {weight: floor(weight * per_weight / step) * step for weight in FIFTHS}
    stacks = [stack_of[weight] for weight in weights]
    stacks[-1] += chips - sum(stack * weights.count(weight) for weight, stack in stack_of.items())
    return stacks


def note(others: Sequence[Fraction]) -> str:
    """The note that says what was assumed."""
    sizes = f"stacks from {_shown(others[0])} to {_shown(others[-1])}"
    if len(others) == 1:
        sizes = _shown(others[0])
    return (
        f"the field is assumed: {counted(len(others), 'other player')}, with {sizes}, in a fixed shape that has the "
        "right total"
    )
