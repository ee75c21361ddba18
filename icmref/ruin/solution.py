"""The public `solve`: check the options, run a method on the live players, seat the others, and pay the prizes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain, permutations

from fem.outcome import Order, Outcome, Progress
from icmref.model.numbers import Number, amount, whole
from icmref.model.ruin import METHODS, Solution, Value
from icmref.model.table import Table, ZeroStacks
from icmref.ruin.choice import WALK_METHODS, Question, choose
from icmref.ruin.rounding import rounded
from icmref.ruin.running import run
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.progress import also_told
from icmref.support.wording import quote

# A full table.
_MAX_PLAYERS = 10
# The orders grow like a factorial, and four players have 24.
_MAX_PLAYERS_WITH_ORDERS = 4
_MAX_DIGITS = 2000
_MAX_SEED = 2**64 - 1
# The sampler's time grows like 1 / error². The default takes seconds, and the least takes 2,500 times as long.
_DEFAULT_SAMPLED_ERROR = Fraction(5, 1000)
_LEAST_SAMPLED_ERROR = Fraction(1, 10_000)
# The share of the pool that leaves a sampled equity room for rounding, even where the prizes have no spread.
_ROOM_FOR_ROUNDING = Fraction(1, 10**12)


def _check_options(table: Table, method: str | None, has_bet: bool, orders: bool) -> None:
    """Refuse a table that is too large, and options that are unknown or do not go together."""
    players = len(table.stacks)
    if players > _MAX_PLAYERS:
        raise UnsupportedError(f"gambler's ruin takes at most {_MAX_PLAYERS} players, not {players:,}")
    if method is not None and method not in METHODS:
        raise InputError(f"unknown method {quote(str(method))}; the methods are {', '.join(METHODS)}")
    if orders and players > _MAX_PLAYERS_WITH_ORDERS:
        raise UnsupportedError(f"elimination orders are offered for at most {_MAX_PLAYERS_WITH_ORDERS} players")
    if has_bet and method is not None and method not in WALK_METHODS:
        raise InputError(f"method {method} gives the limit of small bets, so it takes no bet")


def _parse_bet(bet: Number | None, stacks: Sequence[Fraction]) -> Fraction:
    """The chips that change hands in one flip. A bet that is given must divide every stack."""
    if bet is None:
        return Fraction(1)
    chips = amount(bet, "the bet")
    if chips == 0:
        raise InputError("the bet is zero; leave it out, and use method conformal, fem or sampled for the limit")
    for seat, stack in enumerate(stacks, 1):
        if stack % chips:
            raise InputError(f"stack {seat} is not a whole number of bets")
    return chips


def _parse_sampled_error(error: Number | None) -> Fraction:
    if error is None:
        return _DEFAULT_SAMPLED_ERROR
    parsed = amount(error, "the error")
    if not _LEAST_SAMPLED_ERROR <= parsed < 1:
        raise InputError(f"the error to sample to must be at least {float(_LEAST_SAMPLED_ERROR)}, and under 1")
    return parsed


def _seated_orders(orders: dict[Order, Fraction], live: Sequence[int], busted: Sequence[int]) -> dict[Order, Fraction]:
    """The orders of all the seats, sorted, from the orders of the players in the `live` seats."""
    ways_to_have_busted = math.factorial(len(busted))
    seated = {}
    for order, chance in orders.items():
        later = tuple(live[player] for player in order)
        for earlier in permutations(busted):
            seated[earlier + later] = chance / ways_to_have_busted
    return dict(sorted(seated.items()))


def _with_busts(stacks: Sequence[Fraction], outcome: Outcome) -> Outcome:
    """Seat the live players among those without chips, who went out first and in a random order."""
    live = [seat for seat, stack in enumerate(stacks) if stack]
    busted = [seat for seat, stack in enumerate(stacks) if not stack]
    if not busted:
        return outcome
    live_rows = dict(zip(live, outcome.places, strict=True))
    places = []
    for seat in range(len(stacks)):
        if seat in live_rows:
            places.append(live_rows[seat] + [Fraction(0)] * len(busted))
        else:
            places.append([Fraction(0)] * len(live) + [Fraction(1, len(busted))] * len(busted))
    orders = None if outcome.orders is None else _seated_orders(outcome.orders, live, busted)
    return replace(outcome, places=places, orders=orders)


def _equity_error(table: Table, outcome: Outcome) -> Fraction:
    """The error of any equity, before it is rounded."""
    if outcome.accuracy != "sampled":
        return outcome.error * table.pool
    # But for first place, a sampled equity is itself a mean of prizes, so its interval scales with their spread alone.
    later_prizes = table.prizes[1:]
    spread = max(later_prizes) - min(later_prizes)
    return outcome.error * (spread + table.pool * _ROOM_FOR_ROUNDING)


def _equities(table: Table, outcome: Outcome, digits: int | None) -> tuple[list[Value], float | Decimal]:
    """Each player's equity as callers get it, and the error of any of them."""
    equities = []
    for row in outcome.places:
        winnings = [chance * prize for chance, prize in zip(row, table.prizes, strict=True)]
        equities.append(sum(winnings, Fraction(0)))
    return rounded(equities, _equity_error(table, outcome), outcome.accuracy, digits)


def _without_equities(outcome: Outcome, method: str, bet: Fraction | None, digits: int | None) -> Solution:
    """The places and orders as callers get them."""
    # One error covers places and orders, so they are rounded together and then dealt out again.
    chances = list(chain.from_iterable(outcome.places))
    if outcome.orders is not None:
        chances.extend(outcome.orders.values())
    values, error = rounded(chances, outcome.error, outcome.accuracy, digits)
    in_turn = iter(values)
    places = [[next(in_turn) for _ in row] for row in outcome.places]
    orders = None
    if outcome.orders is not None:
        orders = {order: next(in_turn) for order in outcome.orders}
    return Solution(places, method, outcome.accuracy, error, bet, orders=orders)


def solve(
    stacks: Iterable[Number],
    method: str | None = None,
    *,
    payouts: Iterable[Number] | None = None,
    bet: Number | None = None,
    digits: int | None = None,
    error: Number | None = None,
    seed: int = 0,
    orders: bool = False,
    zero_stacks: ZeroStacks = "busted",
    progress: Progress | None = None,
) -> Solution:
    """Each player's chance of each place when random pairs flip for one bet until one player has all the chips.

    Without `method`, the best of METHODS that fits is used. `bet` is the walk's unit (one chip by default). `digits`
    asks `markov` or `conformal` for Decimals; `error` and `seed` are for `sampled`. `orders` adds elimination orders,
    for up to 4 players. `progress` is called with the share of the work done.

    >>> solve([2, 1, 1]).places[0]
    [Fraction(1, 2), Fraction(5, 14), Fraction(1, 7)]
    """
    table = Table.parse(stacks, [0] if payouts is None else payouts, zero_stacks)
    _check_options(table, method, bet is not None, orders)
    bet_size = _parse_bet(bet, table.stacks)
    question = Question(
        stacks=tuple(stack / bet_size for stack in table.live),
        walk_only=bet is not None,
        digits=None if digits is None else whole(digits, "digits", 1, _MAX_DIGITS),
        orders=orders,
    )
    sampled_error = _parse_sampled_error(error)
    chosen = choose(method, question)
    seed = whole(seed, "the seed", 0, _MAX_SEED)

    with also_told(progress):
        outcome = run(chosen, question, sampled_error, seed)
        # Close to an edge, the elements can be rougher than the sampler.
        if method is None and chosen == "fem" and outcome.error > sampled_error:
            chosen = "sampled"
            outcome = run(chosen, question, sampled_error, seed)
    if outcome.orders and not orders:  # Some methods find them unasked.
        outcome = replace(outcome, orders=None)
    outcome = _with_busts(table.stacks, outcome)

    is_walk = chosen in WALK_METHODS and question.has_whole_stacks
    solution = _without_equities(outcome, chosen, bet_size if is_walk else None, question.digits)
    solution = replace(solution, stacks=table.stacks)
    if payouts is None:
        return solution
    equities, equity_error = _equities(table, outcome, question.digits)
    return replace(solution, equities=equities, equity_error=equity_error)
