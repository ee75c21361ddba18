"""Settling what a sheet leaves open until all flags are in: the size of a big blind, and the stacks of a field."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from icmref.formats import lobby
from icmref.formats.chip_counts import BigBlinds, any_in_big_blinds, in_chips
from icmref.formats.lobby import Lobby
from icmref.model.numbers import amounts, is_row
from icmref.support.errors import InputError

_LISTS = ("stacks", "other_stacks")
_ANTES = ("ante", "bb_ante")
# The blinds where everything is counted in big blinds and none are given.
_UNIT_BLINDS = (Fraction(1, 2), Fraction(1))


def settled(given: Mapping[str, Any], field: Lobby | None, is_a_spot: bool) -> tuple[dict[str, Any], list[str]]:
    """A spot's keys with every amount in one unit and the field's stacks filled in, and a note of what that assumes."""
    keys = dict(given)
    notes = []
    chips = [*keys["stacks"], *keys["other_stacks"]]
    if field is not None:
        chips.append(field.average)
    if is_a_spot:
        chips += [keys[key] for key in _ANTES if keys.get(key)]
        chips += [amount for level in _levels(keys) for amount in level]

    big_blind = Fraction(1)
    if any_in_big_blinds(chips):
        if "blinds" in keys:
            big_blind = amounts(keys["blinds"], "blind")[-1]
        else:
            _check_one_unit(chips, is_a_spot)
            keys["blinds"] = _UNIT_BLINDS
            also = ", and the small blind is half of one" if is_a_spot else ""
            notes.append(f"the stacks are in big blinds, so each big blind counts as one chip{also}")
        _turn_into_chips(keys, big_blind)

    if field is not None:
        if keys["other_stacks"]:
            raise InputError("give the other tables' stacks or --field, not both")
        (average,) = in_chips([field.average], big_blind)
        keys["other_stacks"] = lobby.other_stacks(field._replace(average=average), keys["stacks"])
        notes.append(lobby.note(keys["other_stacks"]))
        if any(keys.get("bounties", ())):
            notes.append("the assumed players have no bounties")
    return keys, notes


def _levels(keys: Mapping[str, Any]) -> list[Sequence[Fraction]]:
    """The levels, if they are lists. Any other form is left for the spot to read or refuse."""
    levels = keys.get("levels")
    return list(levels) if isinstance(levels, list | tuple) and all(map(is_row, levels)) else []


def _check_one_unit(chips: Sequence[Fraction], is_a_spot: bool) -> None:
    if any(amount and type(amount) is not BigBlinds for amount in chips):
        way_out = ", or pass --blinds 100,200" if is_a_spot else ""
        raise InputError(
            f"some amounts are in big blinds and others in chips, and no blinds are given; use one unit{way_out}"
        )


def _turn_into_chips(keys: dict[str, Any], big_blind: Fraction) -> None:
    for key in _LISTS:
        keys[key] = in_chips(keys[key], big_blind)
    for key in _ANTES:
        if key in keys:
            (keys[key],) = in_chips([keys[key]], big_blind)
    if levels := _levels(keys):
        keys["levels"] = [in_chips(level, big_blind) for level in levels]
