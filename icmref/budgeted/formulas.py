"""The reference's formulas, from names and numbers."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from icmref.model.numbers import amount, listed
from icmref.model.table import Table
from icmref.reference import symbolic
from icmref.support.errors import InputError, UnsupportedError

# One player's formula has a term for each order of those ahead: 326 terms at six players.
_MAX_PLAYERS = 6


def is_name(value: object) -> bool:
    """Whether the value is text that names a symbol. The spellings of NaN and infinity do not."""
    return isinstance(value, str) and value.isidentifier() and value.lower() not in ("nan", "inf", "infinity")


def _expression(value: object, place: str) -> Any:
    import sympy

    if isinstance(value, sympy.Expr) and not value.is_Number:
        return value
    if is_name(value):
        return sympy.Symbol(value, positive=True)
    return sympy.Rational(amount(value, place))


def _expressions(values: Iterable[object], noun: str) -> list[Any]:
    return [_expression(value, f"{noun} {index}") for index, value in enumerate(values, 1)]


def icm_symbolic(stacks: Iterable[object], payouts: Iterable[object]) -> list[Any]:
    """Each player's ICM equity as a sympy expression.

    A stack or payout is a number, a name such as "a" (which becomes a positive symbol), or a sympy expression.

    >>> icm_symbolic(["a", "b"], [70, 30])[0]
    70*a/(a + b) + 30*b/(a + b)
    """
    seats = listed(stacks, "stack")
    if len(seats) > _MAX_PLAYERS:
        raise UnsupportedError(f"formulas are offered for at most {_MAX_PLAYERS} players, not {len(seats):,}")
    sizes = _expressions(seats, "stack")
    padded_payouts = listed(payouts, "payout") + [0] * len(sizes)
    prizes = _expressions(padded_payouts, "payout")[: len(sizes)]
    if all(size == 0 for size in sizes):
        raise InputError("no player has any chips")
    return symbolic.equities(sizes, prizes)


class Formulas(NamedTuple):
    """Each player's equity as text, with the stacks and the payouts that it is written in."""

    stacks: Sequence[str]
    payouts: Sequence[str]
    equities: Sequence[str]


def in_names(stacks: Sequence[str], payouts: Sequence[str]) -> Formulas:
    """The formulas for these names and numbers."""
    return Formulas(stacks, payouts, [str(formula) for formula in icm_symbolic(stacks, payouts)])


def of_table(table: Table) -> Formulas:
    """The formulas for a table of this shape, with a name for each stack and prize that is not zero."""
    stacks = [f"s{seat}" if stack else "0" for seat, stack in enumerate(table.stacks, 1)]
    payouts = [f"p{place}" if prize else "0" for place, prize in enumerate(table.prizes, 1)]
    return in_names(stacks, payouts)
