"""Hands in the Poker Hand History format (PHH), which is TOML, as the table before the hand.

PHH lists seats from the small blind to the button. Heads-up it starts with the big blind, but lists the blinds and
antes in reverse, so in those two lists the small blind is always first and the big blind second.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from icmref.formats.sheet import Sheet
from icmref.model.numbers import amounts
from icmref.support.errors import InputError

_NO_LIMIT_HOLDEM = "NT"


def hands(document: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """The hands in a TOML document, each with its name. The document may be one hand, or have a table for each."""
    if _is_hand(document):
        return [("1", document)]
    return [(name, table) for name, table in document.items() if _is_hand(table)]


def read_hand(hand: dict[str, Any]) -> Sheet:
    """The table before this hand."""
    stacks = amounts(hand["starting_stacks"], "starting stack")
    count = len(stacks)
    blinds = amounts(hand.get("blinds_or_straddles", [0] * count), "blinds_or_straddle")
    antes = amounts(hand.get("antes", [0] * count), "ante")
    names = hand.get("players", [""] * count)
    lists_agree = isinstance(names, list) and len(blinds) == len(antes) == len(names) == count
    if count < 2 or not lists_agree:
        raise InputError("starting_stacks, blinds_or_straddles, antes and players must list the same two or more seats")

    small_blind, big_blind, *straddles = blinds
    big_blind_ante = antes[1]
    ante_key = "ante" if _are_equal(antes) else "bb_ante"
    obstacle = _obstacle(hand.get("variant", _NO_LIMIT_HOLDEM), straddles, antes)
    order = _acting_order(count)
    return Sheet(
        stacks=[stacks[seat] for seat in order],
        names=[str(names[seat]) for seat in order],
        spot={"blinds": [small_blind, big_blind], ante_key: big_blind_ante},
        not_a_spot=f"the hand is no push/fold spot: {obstacle}" if obstacle else None,
        notes=["read a PHH hand, with the seats in acting order"],
    )


def _is_hand(table: object) -> bool:
    return isinstance(table, dict) and "starting_stacks" in table


def _are_equal(antes: Sequence[Fraction]) -> bool:
    return len(set(antes)) == 1


def _acting_order(count: int) -> list[int]:
    """PHH's seat indices, from the first to act round to the big blind."""
    if count == 2:
        return [1, 0]
    return [*range(2, count), 0, 1]


def _obstacle(variant: object, straddles: Sequence[Fraction], antes: Sequence[Fraction]) -> str | None:
    """Why the hand cannot be a push/fold spot, or None if it can."""
    if variant != _NO_LIMIT_HOLDEM:
        return "it is not no-limit hold'em"
    if any(straddles):
        return "it has a straddle"
    big_blind_pays_all = antes[1] == sum(antes)
    if not (_are_equal(antes) or big_blind_pays_all):
        return "its antes are neither equal nor the big blind's alone"
    return None
