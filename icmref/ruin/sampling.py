"""How far a table is sampled: the errors that a caller asks for, or else the defaults."""

from dataclasses import dataclass
from fractions import Fraction

from fem.tallies import Aim
from icmref.model.numbers import Number, amount, parse_seed
from icmref.model.table import Table
from icmref.ruin.choice import ELEMENT_PLAYERS
from icmref.support.errors import InputError

# The share of the pool that leaves a sampled equity room for rounding, even where the prizes have no spread.
ROOM_FOR_ROUNDING = Fraction(1, 10**12)
# The finite elements' answer is kept up to this error in a chance, and so this share of the pool in an equity.
ROUGHEST_ELEMENTS = Fraction(3, 100_000)

# These games take a second or two at a full table. An even or a lopsided one needs more to reach the default error.
_DEFAULT_GAMES = 98_304
_DEFAULT_ERROR = Fraction(1, 1000)
# Orders are plain counts, which would take 25 times as long to reach that.
_DEFAULT_ERROR_WITH_ORDERS = Fraction(5, 1000)
# The time grows like 1 / error², and these are still well above the sampler's allowance for its steps.
_LEAST_CHANCE_ERROR = Fraction(1, 10_000)
_LEAST_SHARE_OF_POOL = Fraction(1, 1_000_000)


def _parse_chance_error(error: Number) -> Fraction:
    parsed = amount(error, "the error")
    if not _LEAST_CHANCE_ERROR <= parsed < 1:
        raise InputError(f"the error to sample to must be at least {float(_LEAST_CHANCE_ERROR)}, and under 1")
    return parsed


def _parse_equity_error(error: Number, pool: Fraction) -> Fraction:
    """The error in the prizes' unit. Text such as "0.01%" is a percentage of the pool."""
    if isinstance(error, str) and error.strip().endswith("%"):
        parsed = pool * amount(error.strip().removesuffix("%"), "the error in equity") / 100
    else:
        parsed = amount(error, "the error in equity")
    least = _LEAST_SHARE_OF_POOL * pool
    if parsed < least:
        raise InputError(
            f"the error in equity must be at least {float(least):g}, a millionth of the pool; "
            "it is an amount of the prizes, or a percentage of the pool with a % sign"
        )
    return parsed


def _before_rounding(equity_error: Fraction | None, pool: Fraction) -> Fraction | None:
    """What the sampler must reach for an equity to have this error. With no pool, there is nothing to reach."""
    if equity_error is None or not pool:
        return None
    return equity_error - ROOM_FOR_ROUNDING * pool


@dataclass(frozen=True)
class Sampling:
    """What the sampler is told, should it run. `prizes` are those of the live players.

    It takes over from the finite elements where their error in a chance is above `takes_over_at`.
    """

    prizes: tuple[Fraction, ...]
    aim: Aim
    seed: int
    takes_over_at: Fraction

    @classmethod
    def parse(
        cls, table: Table, error: Number | None, equity_error: Number | None, seed: int, orders: bool
    ) -> "Sampling":
        prizes = table.prizes[: len(table.live)]
        seed = parse_seed(seed)
        is_default = error is None and equity_error is None
        if is_default and orders:
            aim = Aim(_DEFAULT_ERROR_WITH_ORDERS, least_games=_DEFAULT_GAMES)
            return cls(prizes, aim, seed, takes_over_at=_DEFAULT_ERROR_WITH_ORDERS)
        if is_default:
            # In place of the elements, the sampler does as well in equity as they should have.
            in_prizes = ROUGHEST_ELEMENTS * table.pool if len(prizes) <= ELEMENT_PLAYERS else None
            aim = Aim(_DEFAULT_ERROR, _before_rounding(in_prizes, table.pool), _DEFAULT_GAMES)
            return cls(prizes, aim, seed, takes_over_at=ROUGHEST_ELEMENTS)

        chance_error = None if error is None else _parse_chance_error(error)
        in_prizes = None if equity_error is None else _parse_equity_error(equity_error, table.pool)
        takes_over_at = chance_error or Fraction(1)
        if in_prizes and table.pool:
            takes_over_at = min(takes_over_at, in_prizes / table.pool)
        return cls(prizes, Aim(chance_error, _before_rounding(in_prizes, table.pool)), seed, takes_over_at)
