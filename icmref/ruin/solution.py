"""One table's solution: check the options, run a method on the live players, seat the others, and pay the prizes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain, permutations

from fem.outcome import Order, Outcome
from icmref.model.numbers import Number, amount, whole
from icmref.model.ruin import METHODS, Solution, Value
from icmref.model.table import Table, ZeroStacks
from icmref.ruin.choice import MAX_PLAYERS, WALK_METHODS, Question, choose
from icmref.ruin.rounding import rounded
from icmref.ruin.running import run, sampling_seconds
from icmref.ruin.sampling import ROOM_FOR_ROUNDING, Sampling
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# The orders grow like a factorial, and four players have 24.
_MAX_PLAYERS_WITH_ORDERS = 4
_MAX_DIGITS = 2000


def _check_options(table: Table, method: str | None, has_bet: bool, orders: bool) -> None:
    """Refuse a table that is too large, and options that are unknown or do not go together."""
    players = len(table.stacks)
    if players > MAX_PLAYERS:
        raise UnsupportedError(f"gambler's ruin takes at most {MAX_PLAYERS} players, not {players:,}")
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


def _equities(table: Table, outcome: Outcome, digits: int | None) -> tuple[list[Value], float | Decimal]:
    """Each player's equity as callers get it, and the error of any of them. The outcome's places have the busts."""
    equities = []
    for row in outcome.places:
        winnings = [chance * prize for chance, prize in zip(row, table.prizes, strict=True)]
        equities.append(sum(winnings, Fraction(0)))
    if outcome.worth is None:
        return rounded(equities, outcome.error * table.pool, outcome.accuracy, digits)
    # The sampler measures the live players' equities in their own right.
    live = [seat for seat, stack in enumerate(table.stacks) if stack]
    for seat, equity in zip(live, outcome.worth.values, strict=True):
        equities[seat] = equity
    return rounded(equities, outcome.worth.error + table.pool * ROOM_FOR_ROUNDING, outcome.accuracy, digits)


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


@dataclass(frozen=True)
class Options:
    """The options of `solve` that are the same for every table of a batch, as the caller gave them."""

    method: str | None
    bet: Number | None
    digits: int | None
    error: Number | None
    equity_error: Number | None
    seed: int
    orders: bool
    zero_stacks: ZeroStacks


class Job:
    """One table and its options, checked and ready to solve."""

    def __init__(self, stacks: Iterable[Number], payouts: Iterable[Number] | None, options: Options) -> None:
        self._table = Table.parse(stacks, [0] if payouts is None else payouts, options.zero_stacks)
        self._is_paid = payouts is not None
        self._may_change_method = options.method is None
        _check_options(self._table, options.method, options.bet is not None, options.orders)
        if options.equity_error is not None and not self._is_paid:
            raise InputError("an error in equity needs payouts")
        self._bet = _parse_bet(options.bet, self._table.stacks)
        self._question = Question(
            stacks=tuple(stack / self._bet for stack in self._table.live),
            walk_only=options.bet is not None,
            digits=None if options.digits is None else whole(options.digits, "digits", 1, _MAX_DIGITS),
            orders=options.orders,
        )
        self._sampling = Sampling.parse(self._table, options.error, options.equity_error, options.seed, options.orders)
        self._method = choose(options.method, self._question)

    def sampling_seconds(self) -> float:
        """A forecast of the time that it takes if it is sampled, and otherwise zero."""
        return sampling_seconds(self._question, self._sampling) if self._method == "sampled" else 0.0

    def _run(self) -> tuple[str, Outcome]:
        """The method that gives the answer, and what it finds for the live players."""
        outcome = run(self._method, self._question, self._sampling)
        # Close to an edge, the elements can be rougher than the sampler.
        if self._may_change_method and self._method == "fem" and outcome.error > self._sampling.takes_over_at:
            return "sampled", run("sampled", self._question, self._sampling)
        return self._method, outcome

    def solve(self) -> Solution:
        question = self._question
        method, outcome = self._run()
        if outcome.orders and not question.orders:  # Some methods find them unasked.
            outcome = replace(outcome, orders=None)
        outcome = _with_busts(self._table.stacks, outcome)

        is_walk = method in WALK_METHODS and question.has_whole_stacks
        solution = _without_equities(outcome, method, self._bet if is_walk else None, question.digits)
        solution = replace(solution, stacks=self._table.stacks)
        if not self._is_paid:
            return solution
        equities, equity_error = _equities(self._table, outcome, question.digits)
        return replace(solution, equities=equities, equity_error=equity_error)
