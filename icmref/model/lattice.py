"""Which tournaments can be solved, and on how fine a lattice of stacks. docs/tournament.md states the limits."""

from fractions import Fraction
from math import ceil, comb
from typing import NamedTuple

from icmref.model.spot import Level, Spot
from icmref.support.errors import UnsupportedError

MOST_PLAYERS = 3
# The most units that the chips are cut into, by the players. Three players then have 3,916 states.
_MOST_UNITS = {2: 600, 3: 90}
# The most states at all levels together.
_MOST_STATES = 24_000
MOST_LEVELS = 100
# With fewer units than this, the values between the lattice's points would be mere guesses.
_FEWEST_UNITS = 5


class Lattice(NamedTuple):
    """The tournament that follows a hand. Its chips are `units` times `unit`, and its last level goes on for ever."""

    players: int
    units: int
    unit: Fraction
    levels: tuple[Level, ...]
    # Whether a limit has made the unit larger than the small blind.
    is_coarse: bool

    @property
    def states(self) -> int:
        """The ways to give each player at least one unit."""
        return comb(self.units - 1, self.players - 1)


def _levels(spot: Spot) -> tuple[Level, ...]:
    """The level of each further hand, until they stay the same."""
    levels = list(spot.levels) or [spot.level(1)]
    while len(levels) > 1 and levels[-1] == levels[-2]:
        levels.pop()
    return tuple(levels)


def check_tournament(spot: Spot) -> None:
    """Refuse a spot whose tournament cannot be solved."""
    way_out = "--model fgs plays some further hands"
    if spot.other_stacks or len(spot.stacks) > MOST_PLAYERS:
        limit = f"2 or {MOST_PLAYERS} players at one table"
        raise UnsupportedError(f"the model tournament takes {limit}, and there are {spot.players:,}; {way_out}")
    if spot.payouts and any(spot.bounties):
        raise UnsupportedError(f"the model tournament takes no bounties; {way_out}")
    if spot.cap < len(spot.stacks):
        raise UnsupportedError(f"the model tournament lets three go all in, and max_all_in is {spot.cap}; {way_out}")
    prizes = list(spot.payouts[: spot.players])
    if prizes != sorted(prizes, reverse=True):
        # Players who would rather bust can put that off for ever, so the game may have no end.
        raise UnsupportedError(f"the model tournament takes no place that pays more than a higher one; {way_out}")
    if len(_levels(spot)) > MOST_LEVELS:
        raise UnsupportedError(f"the model tournament takes blinds that rise for up to {MOST_LEVELS} hands")


def lattice_of(spot: Spot) -> Lattice:
    """The lattice for the hands after this one. Its unit is the least small blind, or just under, if that fits.

    This hand's small blind counts too, since its endings are valued on the lattice.
    """
    check_tournament(spot)
    players = len(spot.stacks)
    chips = sum(spot.stacks, Fraction(0))
    levels = _levels(spot)
    small_blinds = ceil(chips / min(level.small or level.big / 2 for level in (spot.level(0), *levels)))
    # In a game of few blinds the unit is a whole fraction of the small blind, so that posting stays on the lattice.
    wanted = small_blinds * ceil(Fraction(_FEWEST_UNITS, small_blinds))
    units = min(wanted, _MOST_UNITS[players])
    while len(levels) * comb(units - 1, players - 1) > _MOST_STATES:
        units -= 1
    return Lattice(players, units, chips / units, levels, is_coarse=units < wanted)
