"""The public `solve`, for one table or a batch of them."""

from collections.abc import Iterable, Sequence
from typing import Any, overload

from fem.outcome import Progress
from icmref.model import frames
from icmref.model.numbers import Number, is_row, listed
from icmref.model.ruin import Solution
from icmref.model.table import ZeroStacks
from icmref.ruin.solution import Job, Options
from icmref.support import jobs
from icmref.support.errors import InputError
from icmref.support.progress import advance, also_told, quietly, tracked

_TASK = "Solving gambler's ruin"


def _items(values: Any, noun: str) -> list[Any]:
    """The numbers of one table, or the rows of a batch."""
    return listed(frames.as_rows(values) if frames.is_block(values) else values, noun)


def _jobs(tables: Sequence[Any], payouts: Any, options: Options) -> list[Job]:
    """Every table of a batch, checked before any is solved. The payouts are one list for all, or one for each."""
    payouts_of_each = [None] * len(tables) if payouts is None else _items(payouts, "payout")
    if payouts is not None and not is_row(payouts_of_each[0]):
        payouts_of_each = [payouts_of_each] * len(tables)
    if len(payouts_of_each) != len(tables):
        raise InputError(f"there are {len(tables):,} tables, but {len(payouts_of_each):,} lists of payouts")
    checked = []
    for number, (stacks, own_payouts) in enumerate(zip(tables, payouts_of_each, strict=True), 1):
        try:
            checked.append(Job(stacks, own_payouts, options))
        except InputError as error:
            raise type(error)(f"table {number:,}: {error}") from None
    return checked


def _solve_batch(batch: Sequence[Job]) -> list[Solution]:
    seconds = sum(job.sampling_seconds() for job in batch)
    jobs.admit(f"sampling {len(batch):,} tables", seconds, "ask for a larger error")
    solutions = []
    for job in tracked(_TASK, batch):
        with quietly():
            solutions.append(job.solve())
    advance(_TASK, 1)
    return solutions


# A number may be text, which is iterable too. That is all the overlap.
@overload
def solve(  # type: ignore[overload-overlap]
    stacks: Iterable[Number],
    method: str | None = ...,
    *,
    payouts: Iterable[Number] | None = ...,
    bet: Number | None = ...,
    digits: int | None = ...,
    error: Number | None = ...,
    equity_error: Number | None = ...,
    seed: int = ...,
    orders: bool = ...,
    zero_stacks: ZeroStacks = ...,
    progress: Progress | None = ...,
) -> Solution: ...


@overload
def solve(
    stacks: Iterable[Iterable[Number]],
    method: str | None = ...,
    *,
    payouts: Iterable[Number] | Iterable[Iterable[Number]] | None = ...,
    bet: Number | None = ...,
    digits: int | None = ...,
    error: Number | None = ...,
    equity_error: Number | None = ...,
    seed: int = ...,
    orders: bool = ...,
    zero_stacks: ZeroStacks = ...,
    progress: Progress | None = ...,
) -> list[Solution]: ...


def solve(
    stacks: Any,
    method: str | None = None,
    *,
    payouts: Any = None,
    bet: Number | None = None,
    digits: int | None = None,
    error: Number | None = None,
    equity_error: Number | None = None,
    seed: int = 0,
    orders: bool = False,
    zero_stacks: ZeroStacks = "busted",
    progress: Progress | None = None,
) -> Solution | list[Solution]:
    """Solve gambler's ruin, where random pairs flip for one bet until one player has all the chips.

    The `Solution` has each player's chance of each place, and with `payouts` their equities.

    - `method`: one of `METHODS`; by default the best that fits.
    - `bet`: the chips at stake in a flip, by default one.
    - `digits`: asks `markov` or `conformal` for Decimals of this many digits.
    - `error`, `equity_error` and `seed`: `sampled` goes on until every chance is within `error`, and every equity
      within `equity_error`, which is an amount or a share of the pool such as "0.01%".
    - `orders`: adds the chance of each elimination order, for up to 4 players.
    - `progress`: is called with the share of the work done.

    >>> solve([2, 1, 1]).places[0]
    [Fraction(1, 2), Fraction(5, 14), Fraction(1, 7)]

    A list of tables gives a list of solutions, each as it would be alone. They share one list of payouts, or have one
    each. All are checked before any is solved.

    >>> [found.equities[0] for found in solve([[2, 1, 1], [3, 1]], payouts=[7, 7])]
    [Fraction(6, 1), Fraction(7, 1)]
    """
    options = Options(method, bet, digits, error, equity_error, seed, orders, zero_stacks)
    items = _items(stacks, "stack")
    with also_told(progress):
        if all(map(is_row, items)):
            return _solve_batch(_jobs(items, payouts, options))
        return Job(items, payouts, options).solve()
