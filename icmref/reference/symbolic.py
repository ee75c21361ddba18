"""ICM as formulas: the subset method on sympy's expressions."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from icmref.reference import subsets


def equities(stacks: Sequence[Any], prizes: Sequence[Any]) -> list[Any]:
    """Each player's equity, given one prize for each place. Those without chips share the last prizes equally."""
    live = [stack for stack in stacks if stack != 0]
    contested, last_prizes = prizes[: len(live)], prizes[len(live) :]
    chances = subsets.place_chances(Counter(live), len(live), lambda size: size)

    def equity(stack: Any) -> Any:
        if stack == 0:
            return sum(last_prizes) / len(last_prizes)
        return sum(prize * chance for prize, chance in zip(contested, chances[stack], strict=True))

    return [equity(stack) for stack in stacks]
