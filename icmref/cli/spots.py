"""The flags that describe a push/fold spot."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import click

from icmref.cli.options import Flag, TableSource, options
from icmref.formats import files, lists
from icmref.formats.sheet import Sheet
from icmref.model.models import MODELS
from icmref.model.ranges import Range
from icmref.model.spot import STAND_INS, Spot
from icmref.model.spot_keys import parse_ranges, parse_spot
from icmref.model.tree import Decision
from icmref.model.units import UNITS
from icmref.support.errors import InputError
from icmref.support.wording import quote

_spot_flag = partial(click.option, cls=Flag, heading="A push/fold spot")
# Beside those of `TableSource`. Each is named after the spot's key.
spot_options = options(
    _spot_flag("--blinds", metavar="SB,BB", help="The blinds, such as 100,200."),
    _spot_flag("--ante", metavar="CHIPS", help="An ante from each player."),
    _spot_flag("--bb-ante", metavar="CHIPS", help="One ante from the big blind."),
    _spot_flag("--decision", metavar="NAME", help='Who decides, against whom: BTN or "BB vs BTN SB".'),
    _spot_flag(
        "--range", "ranges", multiple=True, metavar="NAME=RANGE", help='Who goes all in with what: "BB vs BTN=66+".'
    ),
    _spot_flag(
        "--lock",
        "locks",
        multiple=True,
        metavar="NAME[=RANGE]",
        help="Hold a decision to this range, or to the spot's.",
    ),
    _spot_flag("--model", type=click.Choice(list(MODELS)), help="What the stacks after the hand are worth."),
    _spot_flag("--depth", type=int, metavar="N", help="The further hands that fgs plays (default 1)."),
    _spot_flag("--other-stacks", metavar="LIST", help="Players at other tables."),
    _spot_flag("--dead", metavar="CARDS", help="Cards that are out of the deck."),
    _spot_flag(
        "--card-removal",
        type=click.Choice(["active", "full"]),
        help="Count all-in hands (default), or folded ranges too.",
    ),
    _spot_flag("--max-all-in", type=int, metavar="N", help="Players all in at once: 2, or 3 (default)."),
    _spot_flag(
        "--odd-chip", type=click.Choice(["split", "whole"]), help="Split an odd chip exactly (default), or not at all."
    ),
    _spot_flag(
        "--bb-ante-order", type=click.Choice(["blind first", "ante first"]), help="What a short big blind posts first."
    ),
)
unit_option = click.option(
    "--unit", type=click.Choice(list(UNITS)), help="What values are shown in; chips and bb mean chip EV."
)

_AS_GIVEN = ("decision", "dead", "card_removal", "max_all_in", "odd_chip", "bb_ante_order", "model", "depth")


def take_spot_flags(flags: dict[str, Any]) -> dict[str, Any]:
    """Remove the spot's flags from a command's, and return those that were given."""
    taken = {
        key: flags.pop(key) for key in ("blinds", "ante", "bb_ante", "ranges", "locks", "other_stacks", *_AS_GIVEN)
    }
    return {key: value for key, value in taken.items() if value not in (None, ())}


def _locks(spot: Spot, flags: Sequence[str]) -> dict[Decision | str, Range]:
    locks = parse_ranges(spot, lists.named_ranges([flag for flag in flags if "=" in flag], "lock"), "lock")
    for name in (flag.strip() for flag in flags if "=" not in flag):
        key = name if name in STAND_INS else spot.parse_decision(name)
        if key in locks:
            raise InputError(f"the lock for {quote(name)} is given twice")
        if not (hands := spot.ranges.get(key) or (isinstance(key, tuple) and spot.ranges.get(STAND_INS[len(key[1])]))):
            raise InputError(f'--lock {quote(name)}: the spot has no such range; give one, as in "BB vs SB=22+,A2s+"')
        locks[key] = hands
    return locks


def spot_of(source: TableSource, sheet: Sheet, flags: dict[str, Any]) -> Spot:
    """The sheet's spot, with the flags put over it."""
    given = {key: flags[key] for key in _AS_GIVEN if key in flags}
    if flags.get("model", "fgs") != "fgs":  # The file's depth goes with the file's model.
        given.setdefault("depth", None)
    if {"ante", "bb_ante"} & flags.keys():  # Either replaces the file's ante of either kind.
        given |= {key: source.number(flags.get(key), key) for key in ("ante", "bb_ante")}
    for key, noun in (("blinds", "blind"), ("other_stacks", "other stack")):
        if key in flags:
            given[key] = lists.read_amounts(flags[key], f"--{key.replace('_', '-')}", noun, source.decimal)
    with files.named(source.file) if source.file else nullcontext():
        if "blinds" not in {*sheet.spot, *given}:
            raise InputError("a spot needs its blinds; pass --blinds 100,200")
        spot = parse_spot(sheet.spot_keys() | given)
    # Parsed apart, so that a flag replaces the file's range however each spells the decision.
    spot = replace(spot, ranges={**spot.ranges, **parse_ranges(spot, lists.named_ranges(flags.get("ranges", ())))})
    return replace(spot, locks={**spot.locks, **_locks(spot, flags.get("locks", ()))})
