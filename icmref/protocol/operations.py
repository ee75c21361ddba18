"""The protocol's operations: from a request's `input` to its `result`, by the engine or by the reference."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

from icmref import engine, reference, ruin
from icmref.budgeted.cards import showdown_of
from icmref.budgeted.tables import icm_of
from icmref.engine import arrays
from icmref.engine.equities import equity, places
from icmref.engine.showdowns import solve_matchup
from icmref.model.answer import Answer
from icmref.model.equilibrium import Equilibrium
from icmref.model.fields import fields
from icmref.model.pushfold import PushFold
from icmref.model.ruin import Solution
from icmref.model.showdown import Matchup, Showdown
from icmref.model.spot_keys import OPTIONAL_KEYS
from icmref.model.strategy import whole_game
from icmref.model.table import Table, parse_stacks
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import fixed_text, quote

Side = Literal["engine", "reference"]
Result = dict[str, Any]

_MONEY_DECIMALS = 7


def result(key: str, answer: Answer[Any]) -> Result:
    """An answer as a protocol result, with its values under `key`."""
    relative = {} if answer.relative_error is None else {"relative_error": answer.relative_error}
    error = 0 if answer.accuracy == "exact" else answer.error
    return {key: answer.values, "method": answer.method, "accuracy": answer.accuracy, "error": error, **relative}


def _reference_equities(table: Table) -> Answer[Any]:
    try:
        return Answer(icm_of(table), "subsets", "exact")
    except UnsupportedError:
        return reference.icm_digits(table.stacks, table.payouts_with_bounties, zero_stacks=table.zero_stacks)


def _icm(question: object, side: Side) -> Result:
    given = fields(question, ["stacks", "payouts"], ["zero_stacks", "bounties", "progressive"])
    table = Table.parse(**given)
    if side == "reference":
        return result("equities", _reference_equities(table)) | {"notes": table.notes()}
    stacks, payouts = arrays.floats(table.stacks), arrays.floats(table.payouts_with_bounties)
    return result("equities", equity.answer(stacks, payouts, table.zero_stacks)) | {"notes": table.notes()}


def _places(question: object, side: Side) -> Result:
    stacks = parse_stacks(fields(question, ["stacks"])["stacks"])
    if side == "reference":
        return result("places", Answer(reference.finish_probabilities(stacks), "subsets", "exact"))
    return result("places", places.answer(arrays.floats(stacks)))


def ruin_result(solution: Solution) -> Result:
    """A solution as a protocol result. Orders are keyed by seats, counted from 1, from the first out to the winner."""
    output: Result = {"places": solution.places, "method": solution.method, "accuracy": solution.accuracy}
    output |= {"error": solution.error or 0, "bet": solution.bet}
    if solution.equities:
        output |= {"equities": solution.equities, "equity_error": solution.equity_error or 0}
    if solution.orders:
        output["orders"] = {",".join(str(seat + 1) for seat in key): value for key, value in solution.orders.items()}
    return output


def _ruin(question: object, side: Side) -> Result:
    """Both sides answer from fem/."""
    given = fields(
        question, ["stacks"], ["method", "payouts", "bet", "digits", "error", "seed", "orders", "zero_stacks"]
    )
    if not isinstance(given.get("orders", False), bool):
        raise InputError('"orders" must be true or false')
    found = ruin.solve(**given)
    table = {key: given[key] for key in ("stacks", "payouts", "zero_stacks") if key in given}
    return ruin_result(found) | {"notes": Table.parse(**table).notes() if "payouts" in table else []}


def showdown_result(found: Showdown) -> Result:
    """A showdown as a protocol result. A whole count is a JSON number, even from weighted ranges."""
    counts = {",".join(map(str, places)): n if n % 1 else int(n) for places, n in found.orderings.items()}
    return result("equities", Answer(found.equities, found.method, found.accuracy)) | {"orderings": counts}


def _showdown(question: object, side: Side) -> Result:
    matchup = Matchup.parse(**fields(question, ["ranges"], ["board", "dead"]))
    found = showdown_of(matchup) if side == "reference" else solve_matchup(matchup)
    return showdown_result(found) | {"notes": list(matchup.notes())}


def push_fold_result(found: PushFold) -> Result:
    """A push/fold answer as a protocol result. A hand that cannot occur is null."""
    hands = {name: value and {"push": value.push, "fold": value.fold} for name, value in found.hands.items()}
    return result("hands", Answer(hands, found.method, found.accuracy, found.error)) | {"notes": found.notes}


def _push_fold(question: object, side: Side) -> Result:
    spot = fields(question, ["stacks", "blinds"], [*OPTIONAL_KEYS, "hands", "samples", "seed"])
    hands, sampling = spot.pop("hands", None), {key: spot.pop(key) for key in ("samples", "seed") if key in spot}
    return push_fold_result(
        reference.push_fold(spot, hands) if side == "reference" else engine.push_fold(spot, hands, **sampling)
    )


def nash_result(found: Equilibrium) -> Result:
    """An equilibrium as a protocol result."""
    keys = ("strategy", "equities", "exploitability", "gains", "converged", "tolerance", "ranges", "reach", "steps")
    return {key: getattr(found, key) for key in (*keys, "method", "accuracy", "error", "notes")}


def _nash(question: object, side: Side) -> Result:
    spot = fields(question, ["stacks", "blinds"], [*OPTIONAL_KEYS, "tolerance", "steps"])
    limits = {key: spot.pop(key) for key in ("tolerance", "steps") if key in spot}
    if side == "reference":
        whole_game(spot)
        raise UnsupportedError("the reference certifies heads-up strategies, and finds none; use the engine")
    return nash_result(engine.nash(spot, **limits))


def deal_result(found: Answer[list[Fraction]]) -> Result:
    """A deal as a protocol result. Money is written in decimals, where those are exact."""
    places = next((n for n in range(_MONEY_DECIMALS) if not any(each * 10**n % 1 for each in found.values)), None)
    written = found.values if places is None else [Decimal(fixed_text(each, places)) for each in found.values]
    return result("amounts", Answer(written, found.method, found.accuracy, found.error))


def _deal(question: object, side: Side) -> Result:
    """Both sides round the exact equities, where those come quickly."""
    from icmref.compare import deals

    given = fields(question, ["stacks", "payouts"], ["keep", "unit"])
    table = deals.shared(Table.parse(given["stacks"], given["payouts"]), given.get("keep"))
    return deal_result(deals.icm_amounts(table, deals.parse_unit(table, given.get("unit")))) | {"notes": table.notes()}


OPERATIONS: dict[str, Callable[[object, Side], Result]] = {
    "icm": _icm,
    "places": _places,
    "ruin": _ruin,
    "showdown": _showdown,
    "pushfold": _push_fold,
    "nash": _nash,
    "deal": _deal,
}


def perform(op: str, question: object, side: Side) -> Result:
    """The result of one operation. Raises InputError to reject the question, or UnsupportedError to pass on it."""
    if op not in OPERATIONS:
        raise UnsupportedError(f"unknown op {quote(op)}; the ops are {', '.join(OPERATIONS)}")
    return OPERATIONS[op](question, side)
