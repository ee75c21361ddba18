"""ICM as formulas, with sympy."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from icmref.model.numbers import amount, listed
from icmref.reference import subsets
from icmref.support.errors import InputError, UnsupportedError

# One player's formula has a term for each order of those ahead: 326 terms at six players.
MAX_SYMBOLIC_PLAYERS = 6


def is_name(value: object) -> bool:
    """Whether the value is text that names a symbol. The spellings of NaN and infinity do not."""
    return isinstance(value, str) and value.isidentifier() and value.lower() not in ("nan", "inf", "infinity")


def icm_symbolic(stacks: Iterable[object], payouts: Iterable[object]) -> list[Any]:
    """Each player's ICM equity as a sympy expression.

    A stack or payout is a number, a name such as "a" (which becomes a positive symbol), or a sympy expression.

    >>> icm_symbolic(["a", "b"], [70, 30])[0]
    70*a/(a + b) + 30*b/(a + b)
    """
    import sympy

    def expressions(values: object, noun: str) -> list[Any]:
        def expression(value: object, place: str) -> Any:
            if isinstance(value, sympy.Expr) and not value.is_Number:
                return value
            return sympy.Symbol(value, positive=True) if is_name(value) else sympy.Rational(amount(value, place))

        return [expression(value, f"{noun} {index}") for index, value in enumerate(listed(values, noun), 1)]

    seats = listed(stacks, "stack")
    if len(seats) > MAX_SYMBOLIC_PLAYERS:
        raise UnsupportedError(f"formulas are offered for at most {MAX_SYMBOLIC_PLAYERS} players, not {len(seats):,}")
    sizes = expressions(seats, "stack")
    prizes = (expressions(payouts, "payout") + [sympy.S.Zero] * len(sizes))[: len(sizes)]
    live = [size for size in sizes if size != 0]
    if not live:
        raise InputError("no player has any chips")
    chances = subsets.place_chances(Counter(live), len(live), lambda size: size)
    return [
        sum(prize * chance for prize, chance in zip(prizes, chances[size], strict=False))
        if size != 0
        else sum(prizes[len(live) :]) / (len(sizes) - len(live))
        for size in sizes
    ]
