"""Bubble factors: what a player risks over what they gain, all in against one opponent with no blinds."""

from collections.abc import Sequence

import numpy as np

from icmref.engine import arrays, equity
from icmref.engine.arrays import Amounts, Floats
from icmref.model.errors import InputError, UnsupportedError

# Each ordered pair of seats costs one evaluation of the whole field.
MAX_SEATS = 24
# A factor divides two differences of equities. It is withheld where their errors could move it by more than this.
RESOLUTION = 1e-6


def check_seats(count: int) -> None:
    """Refuse more seats than the limit."""
    if count > MAX_SEATS:
        raise UnsupportedError(f"bubble factors take at most {MAX_SEATS} seats at a time, not {count:,}")


def factors(stacks: Floats, payouts: Floats, seats: Sequence[int], compiled: bool = True) -> Floats:
    """`bubble_factors` for checked arrays."""
    check_seats(len(seats))
    # Those who busted earlier stay below a player who busts now, so they are left out.
    live, position = stacks[stacks > 0], np.cumsum(stacks > 0) - 1
    now = equity.answer(live, payouts, "busted", compiled)
    win, lose = np.full((2, len(seats), len(seats)), np.nan)
    for row, winner in enumerate(seats):
        columns = [column for column, seat in enumerate(seats) if seat != winner and stacks[seat] and stacks[winner]]
        spots, losers = np.arange(len(columns)), position[[seats[column] for column in columns]]
        after, at_stake = np.tile(live, (len(columns), 1)), np.minimum(live[losers], stacks[winner])
        after[spots, position[winner]] += at_stake
        after[spots, losers] -= at_stake
        values = equity.equities(after, payouts, compiled=compiled)
        win[row, columns], lose[columns, row] = values[spots, position[winner]], values[spots, losers]
    before = now.values[position[list(seats)], None]
    risk, gain = before - lose, win - before
    error = 2 * (now.error if now.relative_error is None else now.relative_error * np.fmax(before, win))
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = risk / gain
        return np.where(error * (1 + abs(ratio)) < RESOLUTION * abs(gain) * np.fmax(1, abs(ratio)), ratio, np.nan)


def bubble_factors(stacks: Amounts, payouts: Amounts, *, seats: Sequence[int] | None = None) -> Floats:
    """(now - lose) / (win - now) for the row player all in against the column player, to about six digits.

    `seats` picks the players, by index, out of a larger field. An entry is NaN on the diagonal, for a player without
    chips, and where the gain is too small to resolve; `reference.bubble_factors` is exact there.

    >>> bubble_factors([50, 30, 20], [70, 30]).round(3)[1]
    array([1.72 ,   nan, 1.141])
    """
    field = arrays.spots(arrays.vector(stacks, "stack"))
    chosen = range(len(field)) if seats is None else list(seats)
    if seats is not None and not all(isinstance(seat, int | np.integer) and 0 <= seat < len(field) for seat in chosen):
        raise InputError(f"seats must be indices from 0 to {len(field) - 1}")
    return factors(field, arrays.vector(payouts, "payout"), chosen)
