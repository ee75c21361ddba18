"""Bubble factors: what a player risks over what they gain, all in against one opponent with no blinds."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Amounts, Floats, Integers
from icmref.engine.equities import equity
from icmref.model.answer import Answer
from icmref.model.numbers import Number, listed
from icmref.model.table import Table
from icmref.support.errors import InputError, UnsupportedError

# Each ordered pair of seats costs one evaluation of the whole field.
MAX_SEATS = 24
# A factor divides two differences of equities. It is withheld where their errors could move it by more than this.
RESOLUTION = 1e-6
# Stacks valued in one batch. A final table's all-ins fit in one, and a large field stays within a few megabytes.
_CHUNK = 1 << 18


def check_seats(count: int) -> None:
    """Refuse more seats than the limit."""
    if count > MAX_SEATS:
        raise UnsupportedError(f"bubble factors take at most {MAX_SEATS} seats at a time, not {count:,}")


class _LiveField:
    """The players who have chips. Those who busted earlier stay below one who busts now, so they are left out."""

    def __init__(self, table: Table, compiled: bool) -> None:
        every_stack = arrays.floats(table.stacks)
        has_chips = every_stack > 0
        bounties = arrays.floats(table.bounties or [Fraction(0)] * len(every_stack))
        self._exact_stacks = table.stacks
        self._stacks = every_stack[has_chips]
        self._payouts = arrays.floats(table.payouts_with_bounties)
        self._compiled = compiled
        # Each seat's position among the live players.
        self.position = np.cumsum(has_chips) - 1
        # What knocking out each live player pays at once.
        self.cash = bounties[has_chips] * float(1 - table.progressive)

    def now(self) -> Answer[Floats]:
        """The live players' equities before any all-in."""
        return equity.answer(self._stacks, self._payouts, "busted", self._compiled)

    def after_all_ins(self, winning_seats: Integers, losing_seats: Integers) -> tuple[Floats, Floats]:
        """The winner's equity and the loser's after each of some all-ins, every one from the present stacks."""
        winners = self.position[winning_seats]
        losers = self.position[losing_seats]
        spots = np.arange(len(losers))
        # Subtracted exactly, since whether a loser keeps a chip or busts can hang on digits that a double has lost.
        exact = self._exact_stacks
        leads = [exact[loser] - exact[winner] for winner, loser in zip(winning_seats, losing_seats, strict=True)]
        stacks = np.tile(self._stacks, (len(spots), 1))
        stacks[spots, winners] += np.minimum(self._stacks[losers], self._stacks[winners])
        stacks[spots, losers] = [max(float(lead), 0.0) for lead in leads]
        values = equity.equities(stacks, self._payouts, compiled=self._compiled)
        # A knockout takes its cash from what all the chips play for, and gives it to the winner.
        paid = np.where(stacks[spots, losers] == 0, self.cash[losers], 0.0)
        values -= paid[:, None] * stacks / self._stacks.sum()
        values[spots, winners] += paid
        return values[spots, winners], values[spots, losers]


def _resolved_ratio(risk: Floats, gain: Floats, error: Floats | float) -> Floats:
    """risk / gain, or NaN where an error of this size in each could move that by more than the resolution."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = risk / gain
        # The ratio moves by error * (1 + |ratio|) / |gain|. Above 1, the resolution is relative.
        resolved = error * (1 + abs(ratio)) < RESOLUTION * abs(gain) * np.fmax(1, abs(ratio))
    return np.where(resolved, ratio, np.nan)


def of_table(table: Table, chosen: Sequence[int], compiled: bool = False) -> Floats:
    """`bubble_factors` for a table that is already parsed, and some distinct seats of it."""
    check_seats(len(chosen))
    field = _LiveField(table, compiled)
    now = field.now()
    # The row player's equity after winning, and after losing, against the column player.
    win = np.full((len(chosen), len(chosen)), np.nan)
    lose = np.full((len(chosen), len(chosen)), np.nan)
    seats = np.array(chosen, np.int64)
    has_chips = np.array([table.stacks[seat] > 0 for seat in chosen], bool)
    can_meet = np.outer(has_chips, has_chips) & ~np.eye(len(chosen), dtype=bool)
    every_winner, every_loser = can_meet.nonzero()
    step = max(1, _CHUNK // len(table.stacks))
    for first in range(0, len(every_winner), step):
        winners = every_winner[first : first + step]
        losers = every_loser[first : first + step]
        win[winners, losers], lose[losers, winners] = field.after_all_ins(seats[winners], seats[losers])
    before = now.values[field.position[seats], None]
    error: Floats | float = now.error
    if now.relative_error is not None:
        error = now.relative_error * (np.fmax(before, win) + field.cash.max())
    # Each difference has the errors of two equities.
    return _resolved_ratio(before - lose, win - before, 2 * error)


def _parse_seats(seats: object, players: int) -> list[int]:
    """The seats that a caller picks, which are all of them by default."""
    indices: Sequence[object] = range(players) if seats is None else listed(seats, "seat")
    check_seats(len(indices))
    whole = [int(seat) for seat in indices if isinstance(seat, int | np.integer) and not isinstance(seat, bool)]
    chosen = [seat for seat in whole if 0 <= seat < players]
    if len(set(chosen)) < len(indices):
        raise InputError(f"seats must be distinct indices from 0 to {players - 1}")
    return chosen


def bubble_factors(
    stacks: Amounts,
    payouts: Amounts,
    *,
    seats: Sequence[int] | None = None,
    bounties: Amounts | None = None,
    progressive: Number = 0,
) -> Floats:
    """(now - lose) / (win - now) for the row player all in against the column player, to about six digits.

    `seats` picks the players, by index, out of a larger field. An entry is NaN on the diagonal, for a player without
    chips, and where the gain is too small to resolve; `reference.bubble_factors` is exact there.

    >>> bubble_factors([50, 30, 20], [70, 30]).round(3)[1]
    array([1.72 ,   nan, 1.141])
    """
    table = Table.parse(stacks, payouts, "busted", bounties, progressive)
    return of_table(table, _parse_seats(seats, len(table.stacks)), compiled=True)
