"""Gambler's ruin: pick a method in fem/, apply the payouts, and compare with ICM."""

import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from itertools import permutations

import numpy as np

from fem.outcome import Outcome, Progress, quiet
from icmref.engine import arrays
from icmref.engine.equities import numpy_subsets
from icmref.model.numbers import Number, amount, amounts, whole
from icmref.model.ruin import Comparison, Extreme, Gap, Scan, Solution, Value
from icmref.model.table import Table, ZeroStacks
from icmref.support import jobs
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

__all__ = ["METHODS", "Comparison", "Extreme", "Gap", "Scan", "Solution", "compare", "scan", "solve"]

METHODS = ("exact", "markov", "fem", "conformal", "sampled")

_MAX_PLAYERS = 10
# For each number of live players, the most bets in play. The first three keep a job to seconds and under 1 GB.
_EXACT = {3: 80, 4: 36, 5: 24, 6: 21, 7: 20, 8: 20, 9: 20, 10: 20}
_EXACT_ORDERS = {3: 60, 4: 24}
_MARKOV = {3: 3000, 4: 300, 5: 80, 6: 40}
_SCAN = {3: 3000, 4: 200, 5: 50}
# Where `markov` fits too, the exact method is used unasked only while it takes about a second.
_QUICK_EXACT = {3: 60, 4: 30, 5: 22, 6: 20}
# Digits times states, which is what `markov` pays for: 50 digits at its largest game.
_MARKOV_WORK = 250_000_000
_MAX_DIGITS = 2000
_MAX_ORDER_DIGITS = 60
_DOUBLE_DIGITS = 16
_SAMPLED_ERROR = Fraction(5, 1000)
_LEAST_SAMPLED_ERROR = Fraction(1, 10_000)
_ROUND_UP = Context(prec=2, rounding=ROUND_CEILING)


def _obstacle(method: str, players: int, bets: int | None, digits: int | None, orders: bool) -> str | None:
    """Why the method cannot take this game. `bets` is the total in bets, or None if a stack is not a whole number."""
    if method in ("exact", "markov"):
        limits = _MARKOV if method == "markov" else _EXACT_ORDERS if orders else _EXACT
        if bets is None:
            return "needs every stack to be a whole number of bets"
        if players not in limits:
            return f"takes at most {max(limits)} players"
        if bets > limits[players]:
            return f"takes {players} players to {limits[players]:,} chips, not {bets:,}"
        if method == "markov" and (digits or 0) * math.comb(bets + players - 1, players - 1) > _MARKOV_WORK:
            return f"cannot give {digits} digits at this size"
    elif method == "conformal":
        if players != 3:
            return "takes 3 players"
        if orders and (digits or 0) > _MAX_ORDER_DIGITS:
            return f"gives orders to at most {_MAX_ORDER_DIGITS} digits"
    elif digits:
        return "cannot give a chosen number of digits"
    elif method == "fem" and players > 4:
        return "takes 3 or 4 players"
    return None


def _choose(method: str | None, bets: list[Fraction], walk: bool, digits: int | None, orders: bool) -> str:
    """The method asked for, or the best that fits. `walk` rules out the limit of small bets."""
    total = int(sum(bets)) if all(stack.denominator == 1 for stack in bets) else None
    ranked = ["exact", "markov", "conformal", "fem", "sampled"]
    obstacles = {name: _obstacle(name, len(bets), total, digits, orders) for name in ranked}
    fitting = [name for name in ranked if not obstacles[name]]
    if "markov" in fitting and (digits or (total or 0) * (1.5 if orders else 1) > _QUICK_EXACT[len(bets)]):
        fitting.sort(key=lambda name: name != "markov")
    wanted = method or ("markov" if walk and not {"exact", "markov"} & set(fitting) else None)
    if wanted and wanted not in fitting:
        way_out = f"method {fitting[0]} fits" if fitting else "ask for no digits"
        if walk and not {"exact", "markov"} & set(fitting):
            way_out = "choose a larger bet that divides every stack" + (f", or no bet: {way_out}" if fitting else "")
        raise UnsupportedError(f"method {wanted} {obstacles[wanted]}; {way_out}")
    if not fitting:
        raise UnsupportedError(f"no method gives {digits} digits for this table; ask for none, or choose a larger bet")
    return wanted or fitting[0]


def _heads_up(live: Sequence[Fraction]) -> Outcome:
    """Chips are a martingale, so with one or two players every model gives the chip share."""
    shares = [stack / sum(live) for stack in live]
    orders = {order: shares[order[-1]] for order in permutations(range(len(live)))}
    return Outcome([[share, 1 - share][: len(live)] for share in shares], "exact", Fraction(0), orders)


def _run(
    method: str, bets: list[Fraction], digits: int | None, orders: bool, error: Fraction, seed: int, progress: Progress
) -> Outcome:
    """Each method's libraries load only when it runs."""
    if len(bets) <= 2:
        return _heads_up(bets)
    if method == "exact":
        from fem import exact

        return exact.solve([int(stack) for stack in bets], orders)
    if method == "markov":
        from fem import markov

        return markov.solve([int(stack) for stack in bets], (digits or _DOUBLE_DIGITS) + 1, progress)
    if method == "conformal":
        from fem import conformal

        return conformal.solve(bets, digits or _DOUBLE_DIGITS, orders)
    if method == "fem":
        from fem import elements

        return elements.solve(bets, progress)
    from fem import sampled

    jobs.admit("sampling to that error", sampled.seconds(len(bets), error), "ask for a larger error")
    return sampled.solve(bets, error, seed, orders, progress)


def _with_busts(stacks: Sequence[Fraction], outcome: Outcome) -> Outcome:
    """Seat the live players among those without chips, who went out first and in a random order."""
    live = [seat for seat, stack in enumerate(stacks) if stack]
    busted = [seat for seat, stack in enumerate(stacks) if not stack]
    places = [[Fraction(0)] * len(live) + [Fraction(1, len(busted)) for _ in busted] for _ in stacks]
    for seat, row in zip(live, outcome.places, strict=True):
        places[seat] = row + [Fraction(0)] * len(busted)
    orders = outcome.orders and {
        (*gone, *(live[player] for player in order)): chance / math.factorial(len(busted))
        for gone in permutations(busted)
        for order, chance in outcome.orders.items()
    }
    return Outcome(places, outcome.accuracy, outcome.error, orders)


def _decimal(value: Fraction, context: Context) -> Decimal:
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def _rounded(
    rows: list[list[Fraction]], error: Fraction, accuracy: str, digits: int | None
) -> tuple[list[list[Value]], float | Decimal]:
    """The values in the type that callers get, and their error with that rounding added."""
    if accuracy == "exact":
        return [list(row) for row in rows], 0.0
    values = [[_decimal(value, Context(digits)) if digits else float(value) for value in row] for row in rows]
    if accuracy == "sampled":  # Its allowance for bias has room for a double's rounding.
        return [list(row) for row in values], float(error)
    pairs = (pair for new, old in zip(values, rows, strict=True) for pair in zip(new, old, strict=True))
    total = _decimal(error + max(abs(Fraction(new) - old) for new, old in pairs), _ROUND_UP)
    return [list(row) for row in values], total if digits else float(total)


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
    progress: Progress = quiet,
) -> Solution:
    """Each player's chance of each place when random pairs flip for one bet until one player has all the chips.

    Without `method`, the best of METHODS that fits is used. `bet` is the walk's unit (one chip by default). `digits`
    asks `markov` or `conformal` for Decimals; `error` and `seed` are for `sampled`. `orders` adds elimination orders,
    for up to 4 players. `progress` is called with the share of the work done.

    >>> solve([2, 1, 1]).places[0]
    [Fraction(1, 2), Fraction(5, 14), Fraction(1, 7)]
    """
    table = Table.parse(stacks, [0] if payouts is None else payouts, zero_stacks)
    if len(table.stacks) > _MAX_PLAYERS:
        raise UnsupportedError(f"gambler's ruin takes at most {_MAX_PLAYERS} players, not {len(table.stacks):,}")
    if method is not None and method not in METHODS:
        raise InputError(f"unknown method {quote(str(method))}; the methods are {', '.join(METHODS)}")
    if orders and len(table.stacks) > 4:
        raise UnsupportedError("elimination orders are offered for at most 4 players")
    if bet is not None and method not in (None, "exact", "markov"):
        raise InputError(f"method {method} gives the limit of small bets, so it takes no bet")
    unit = Fraction(1) if bet is None else amount(bet, "the bet")
    if not unit:
        raise InputError("the bet is zero; leave it out, and use method conformal, fem or sampled for the limit")
    bets = [stack / unit for stack in table.live]
    if bet is not None and any(stack.denominator > 1 for stack in bets):
        seat = next(seat for seat, stack in enumerate(table.stacks, 1) if stack % unit)
        raise InputError(f"stack {seat} is not a whole number of bets")
    digits = None if digits is None else whole(digits, "digits", 1, _MAX_DIGITS)
    margin = _SAMPLED_ERROR if error is None else amount(error, "the error")
    if not _LEAST_SAMPLED_ERROR <= margin < 1:
        raise InputError(f"the error to sample to must be at least {float(_LEAST_SAMPLED_ERROR)}, and under 1")
    name = "exact" if len(bets) <= 2 else _choose(method, bets, bet is not None, digits, orders)
    seed = whole(seed, "the seed", 0, 2**64 - 1)
    outcome = _run(name, bets, digits, orders, margin, seed, progress)
    if method is None and name == "fem" and outcome.error > margin:
        name, outcome = "sampled", _run("sampled", bets, digits, orders, margin, seed, progress)
    outcome = _with_busts(table.stacks, outcome if orders else Outcome(outcome.places, outcome.accuracy, outcome.error))
    each_order = dict(sorted((outcome.orders or {}).items()))
    rows = [*outcome.places, list(each_order.values())]
    (*places, chances), place_error = _rounded(rows, outcome.error, outcome.accuracy, digits)
    worth = [sum(map(Fraction.__mul__, row, table.prizes), Fraction(0)) for row in outcome.places]
    # But for first place, a sampled equity is itself a mean of prizes, so its interval scales with their spread alone.
    # The last term is room for rounding where there is no spread.
    spread = max(table.prizes[1:], default=0) - min(table.prizes[1:], default=0) + table.pool / 10**12
    reach = spread if outcome.accuracy == "sampled" else table.pool
    (equities,), equity_error = _rounded([worth], outcome.error * reach, outcome.accuracy, digits)
    is_walk = name in ("exact", "markov") and all(stack.denominator == 1 for stack in bets)
    return Solution(
        places,
        name,
        outcome.accuracy,
        place_error,
        unit if is_walk else None,
        None if payouts is None else equities,
        None if payouts is None else equity_error,
        dict(zip(each_order, chances, strict=True)) or None,
    )


def compare(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    method: str | None = None,
    *,
    bet: Number | None = None,
    error: Number | None = None,
    seed: int = 0,
    zero_stacks: ZeroStacks = "busted",
    progress: Progress = quiet,
) -> Comparison:
    """ICM beside gambler's ruin, for each place and for equity. The options are those of `solve`.

    >>> round(compare([25, 87, 88], [50, 30, 20]).equities[0].difference, 2)
    0.36
    """
    from icmref.engine.equities import places

    table = Table.parse(stacks, payouts, zero_stacks)
    solution = solve(
        table.stacks,
        method,
        payouts=table.payouts_with_bounties,
        bet=bet,
        error=error,
        seed=seed,
        zero_stacks=zero_stacks,
        progress=progress,
    )
    icm = places.answer(arrays.floats(table.stacks))
    # These methods, like ICM's, are right to nearly every digit of a double however small the chance is.
    absolute = solution.accuracy in ("estimated", "sampled")

    def gap(ours: float, theirs: Value, margin: float | Decimal | None) -> Gap:
        return Gap(ours, float(theirs), icm.error * (ours + float(theirs)) + absolute * float(margin or 0))

    # The sampler takes first place from the chips.
    margins = [0.0 if solution.method == "sampled" else solution.error] + [solution.error] * (len(table.stacks) - 1)
    rows = zip(icm.values.tolist(), solution.places, strict=True)
    worth = zip((icm.values @ arrays.floats(table.prizes)).tolist(), solution.equities or [], strict=True)
    return Comparison(
        [[gap(ours, theirs, margin) for ours, theirs, margin in zip(*row, margins, strict=True)] for row in rows],
        [gap(ours, theirs, solution.equity_error) for ours, theirs in worth],
        solution,
    )


def scan(players: int, chips: int, payouts: Iterable[Number], *, progress: Progress = quiet) -> Scan:
    """Compare the one-chip walk with ICM at every state of a game, and find where they differ most.

    >>> [extreme.stacks for extreme in scan(3, 200, [50, 30, 20]).extremes]
    [(25, 87, 88), (25, 87, 88), (21, 89, 90), (198, 1, 1)]
    """
    players = whole(players, "the players in a scan", min(_SCAN), max(_SCAN))
    chips = whole(chips, f"the chips in a scan of {players} players", players, _SCAN[players])
    prizes = arrays.padded(arrays.floats(amounts(payouts, "payout")), players)
    if not prizes.any():
        raise InputError("no place pays anything")
    from fem import markov

    stacks, ruin, error = markov.scan(players, chips, progress)
    parts = np.array_split(stacks.astype(float), len(stacks) // 100_000 + 1)
    icm = np.concatenate([numpy_subsets.place_chances(part)[:, 0] for part in parts])
    error += numpy_subsets.relative_bound(players)
    by_place, by_equity = np.abs(icm - ruin), np.abs((icm - ruin) @ prizes)
    sizes = {
        "chance": by_place.max(axis=1),
        "equity": by_equity,
        "relative equity": by_equity / (ruin @ prizes),
        "relative chance": (by_place / ruin).max(axis=1),
    }

    def extreme(measure: str, state: int) -> Extreme:
        def gap(ours: float, theirs: float) -> Gap:
            return Gap(float(ours), float(theirs), markov.SCAN_PRECISION * float(ours + theirs))

        places, equity = list(map(gap, icm[state], ruin[state])), gap(icm[state] @ prizes, ruin[state] @ prizes)
        return Extreme(measure, float(sizes[measure][state]), tuple(stacks[state].tolist()), places, equity)

    if len(set(prizes[1:])) == 1:  # Both models give first place by chip share, so their equities are equal.
        del sizes["equity"], sizes["relative equity"]
    extremes = [extreme(measure, int(size.argmax())) for measure, size in sizes.items()]
    return Scan(stacks, icm, ruin, prizes.tolist(), error, extremes)
