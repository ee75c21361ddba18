"""Bubble factors: what a player risks over what they gain, all in against one opponent with no blinds."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from icmref.engine import arrays
from icmref.engine.arrays import Amounts, Floats
from icmref.engine.equities import equity
from icmref.model.numbers import Number, listed
from icmref.model.table import Table
from icmref.support.errors import InputError, UnsupportedError

# Each ordered pair of seats costs one evaluation of the whole field.
MAX_SEATS = 24
# A factor divides two differences of equities. It is withheld where their errors could move it by more than this.
RESOLUTION = 1e-6


def check_seats(count: int) -> None:
    """Refuse more seats than the limit."""
    if count > MAX_SEATS:
        raise UnsupportedError(f"bubble factors take at most {MAX_SEATS} seats at a time, not {count:,}")


def of_table(table: Table, chosen: Sequence[int], compiled: bool = False) -> Floats:
    """`bubble_factors` for a table that is already parsed."""
    check_seats(len(chosen))
    stacks, payouts = arrays.floats(table.stacks), arrays.floats(table.payouts_with_bounties)
    seats = {seat: table.stacks[seat] for seat in chosen}
    cash = arrays.floats(table.bounties or [Fraction(0)] * len(stacks))[stacks > 0] * float(1 - table.progressive)
    # Those who busted earlier stay below a player who busts now, so they are left out.
    live, position = stacks[stacks > 0], np.cumsum(stacks > 0) - 1
    now = equity.answer(live, payouts, "busted", compiled)
    win, lose = np.full((2, len(seats), len(seats)), np.nan)
    for row, winner in enumerate(seats):
        rivals = [seat for seat in seats if seat != winner and seats[seat] and seats[winner]]
        spots, losers, columns = np.arange(len(rivals)), position[rivals], [list(seats).index(seat) for seat in rivals]
        after = np.tile(live, (len(rivals), 1))
        after[spots, position[winner]] += np.minimum(live[losers], stacks[winner])
        # Exactly, since whether a loser keeps a chip or busts can hang on digits that a double has lost.
        after[spots, losers] = [max(float(seats[seat] - seats[winner]), 0.0) for seat in rivals]
        values = equity.equities(after, payouts, compiled=compiled)
        # A knockout takes its cash from what all the chips play for, and gives it to the winner.
        paid = cash[losers] * (after[spots, losers] == 0)
        values -= paid[:, None] * after / live.sum()
        values[spots, position[winner]] += paid
        win[row, columns], lose[columns, row] = values[spots, position[winner]], values[spots, losers]
    before = now.values[position[list(seats)], None]
    risk, gain = before - lose, win - before
    error = 2 * (now.error if now.relative_error is None else now.relative_error * (np.fmax(before, win) + cash.max()))
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = risk / gain
        return np.where(error * (1 + abs(ratio)) < RESOLUTION * abs(gain) * np.fmax(1, abs(ratio)), ratio, np.nan)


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
    players = len(table.stacks)
    indices: Sequence[Any] = range(players) if seats is None else listed(seats, "seat")
    check_seats(len(indices))
    valid = all(
        not isinstance(seat, bool) and isinstance(seat, int | np.integer) and 0 <= seat < players for seat in indices
    )
    if not valid or len(set(indices)) < len(indices):
        raise InputError(f"seats must be distinct indices from 0 to {players - 1}")
    return of_table(table, [int(seat) for seat in indices], compiled=True)
