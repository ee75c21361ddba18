"""The operation `ruin`: each player's chance of each place, under gambler's ruin."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from icmref import ruin
from icmref.engine.arrays import Floats
from icmref.formats.documents import read_document
from icmref.model import frames
from icmref.model.fields import fields
from icmref.model.models import RUIN
from icmref.model.numbers import is_row, listed
from icmref.model.ruin import Solution
from icmref.model.table import Table, parse_stacks
from icmref.protocol import drawing
from icmref.protocol.grading import Attempt, Grade, excused, is_sampled
from icmref.protocol.matrix_operation import MatrixOperation
from icmref.protocol.messages import Input, Result, as_float, flat
from icmref.support.errors import InputError

if TYPE_CHECKING:
    from icmref.verify.case import Case
    from icmref.verify.claims import Claimed
    from icmref.verify.verdict import Cause

_OPTIONAL_KEYS = ("method", "payouts", "bet", "digits", "error", "equity_error", "seed", "orders", "zero_stacks")
# Those that say what the table is, and which game is solved. `digits` and `orders` only say what is printed.
_TABLE_KEYS = ("stacks", "payouts", "zero_stacks")
_GAME_KEYS = ("method", "bet", "error", "equity_error")
# The exact method solves a game of such stacks at once.
_LARGEST_DRAWN_STACK = 5


class Game(NamedTuple):
    """The keywords of `ruin.solve`, and the table if it has payouts.

    The keywords keep the amounts as they are written, since a long decimal is past the limit on digits as a fraction.
    """

    keywords: dict[str, Any]
    table: Table | None


def _order_key(order: Iterable[int]) -> str:
    """Seats, counted from 1, from the first out to the winner."""
    return ",".join(str(seat + 1) for seat in order)


def _chance_allowance(attempt: Attempt) -> float:
    """What a chance may be off by in a sampled case: our error, and that of a result which is sampled too."""
    allowed = as_float(attempt.expected["error"])
    if is_sampled(attempt.result):
        allowed += excused(attempt.result["error"], pool=1)
    return allowed


def _equity_allowance(attempt: Attempt, pool: float) -> float:
    """The same for an equity. A result without an `equity_error` has its `error` as a share of the pool."""
    allowed = as_float(attempt.expected["equity_error"])
    if is_sampled(attempt.result):
        implied = as_float(attempt.result["error"]) * pool
        allowed += excused(attempt.result.get("equity_error", implied), pool)
    return allowed


def _wrong_equities(attempt: Attempt) -> Grade | None:
    """The verdict on a sampled case's equities, or None if they are right, or are not both asked for and given."""
    expected = attempt.expected.get("equities")
    if expected is None or attempt.hero or attempt.result.get("equities") is None:
        return None
    true = np.array(flat(expected, like=expected))
    found = np.array(flat(attempt.result["equities"], like=expected))
    if not np.isfinite(found).all():
        return Grade("not a number", "an equity that is not a number")
    pool = float(true.sum()) or 1.0
    # The tolerance is that of chances, so it applies to shares of the pool.
    margins = attempt.tolerance.margins(true / pool, pool=1) * pool + _equity_allowance(attempt, pool)
    gaps = np.abs(found - true)
    seat = int(np.argmax(gaps - margins))
    if gaps[seat] <= margins[seat]:
        return None
    detail = f"right places, but equity {seat + 1} is {found[seat]:.10g}, "
    detail += f"and not within {margins[seat]:.3g} of {true[seat]:.10g}"
    return Grade("wrong", detail, error=float(gaps.max()) / pool)


class Ruin(MatrixOperation[Game]):
    """Equities and elimination orders come on request."""

    name = "ruin"
    is_ruin = True
    optional_arguments = MappingProxyType({"method": None, "payouts": None, "error": None})
    harmless_keys = ("method", "payouts", "error")
    generator = "fem"
    draw_share = 0.1
    drawn_flags = frozenset(["one-chip-walk"])

    def parse(self, asked: object) -> Game:
        given = fields(asked, ["stacks"], _OPTIONAL_KEYS)
        if not isinstance(given.get("orders", False), bool):
            raise InputError('"orders" must be true or false')
        if any(map(is_row, listed(given["stacks"], "stack"))):
            raise InputError("the stacks must be one table's; ask once for each table")
        if "payouts" not in given:
            return Game(given, table=None)
        return Game(given, Table.parse(given["stacks"], given["payouts"], given.get("zero_stacks", "busted")))

    def by_engine(self, game: Game) -> Solution:
        solution: Solution = ruin.solve(**game.keywords)
        return solution

    def by_reference(self, game: Game) -> Solution:
        """The same answer: both sides are fem/, whose methods check each other."""
        return self.by_engine(game)

    def result(self, solution: Solution) -> Result:
        result: Result = {
            "places": solution.places,
            "method": solution.method,
            "accuracy": solution.accuracy,
            "error": solution.error or 0,
            "bet": solution.bet,
        }
        if solution.equities:
            result["equities"] = solution.equities
            result["equity_error"] = solution.equity_error or 0
        if solution.orders:
            result["orders"] = {_order_key(order): chance for order, chance in solution.orders.items()}
        return result

    def notes(self, game: Game, solution: Solution) -> list[str]:
        return [] if game.table is None else game.table.notes()

    def golden_result_to_digits(self, asked: object, digits: int) -> Result:
        game = self.parse(asked)
        game.keywords["digits"] = digits
        return self.result(self.by_reference(game))

    def decimal_keys(self) -> Collection[str]:
        return ["places", "equities"]

    def draw(self, random: Random) -> Input:
        players = random.randint(3, 4)
        return {"stacks": [random.randint(1, _LARGEST_DRAWN_STACK) for _ in range(players)], "method": "exact"}

    def can_transform(self, asked: Input) -> bool:
        return asked.get("method") == "exact"

    def transformed(self, asked: Input, random: Random) -> Input:
        """The seats in another order. The stacks keep their scale, since the walk depends on it."""
        return drawing.reseated(asked, "stacks", random)

    def simpler(self, asked: Input) -> Iterable[Input]:
        """Nothing for a sampled case, since another table's answer would be far rougher than the stored one."""
        return () if asked.get("method") == "sampled" else super().simpler(asked)

    def without(self, feature: str, asked: Input) -> Input | None:
        """Nothing for a sampled case, as in `simpler`."""
        return None if asked.get("method") == "sampled" else super().without(feature, asked)

    def grade(self, attempt: Attempt) -> Grade:
        """Where our own answer is sampled, the result is held only to its interval, as are any equities in it."""
        if not is_sampled(attempt.expected):
            return super().grade(attempt)
        of_places = super().grade(attempt.allowing(_chance_allowance(attempt)))
        if of_places.kind != "right":
            return of_places
        return _wrong_equities(attempt) or of_places

    def imitated(self, attempt: Attempt, claimed: "Claimed", true: Floats) -> Iterator["Cause"]:
        """A sampled case is of the limit, so the faults of the walk are not tried on it."""
        from icmref.verify import place_faults

        if not is_sampled(attempt.expected):
            yield from super().imitated(attempt, claimed, true)
            return
        stacks = parse_stacks(attempt.asked["stacks"])
        for cause, values in place_faults.quick_imitations(stacks, true.reshape(len(stacks), -1), is_ruin=True):
            if claimed.fit(values.ravel()):
                yield cause

    def claim_case(self, asked: object, claim: object, defaults: "Case") -> "Case":
        """The claim is the equities if there are payouts and it is one number a player, and otherwise the places."""
        game = self.parse(asked)
        sheet = read_document({key: value for key, value in game.keywords.items() if key in _TABLE_KEYS})
        if defaults.spot_flags.model not in (None, RUIN.name):
            raise InputError(f"the op ruin contradicts --model {defaults.spot_flags.model}")
        entries = listed(frames.as_rows(claim) if frames.is_block(claim) else claim, "claim")
        is_one_each = len(entries) <= len(sheet.stacks) and not any(map(is_row, entries))
        return replace(
            defaults,
            kind="equities" if game.table and is_one_each and defaults.of is None else "places",
            sheet=replace(sheet, spot={"model": RUIN.name}),
            claim=claim if frames.is_frame(claim) else entries,  # As places, one column is first place alone.
            ruin={**defaults.ruin, **{key: value for key, value in game.keywords.items() if key in _GAME_KEYS}},
            seed=game.keywords.get("seed", defaults.seed),
        )


RUIN_OP = Ruin()
