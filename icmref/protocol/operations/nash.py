"""The operation `nash`: an equilibrium of a whole hand.

It has no one right answer, and so no golden cases. A reply is judged by what a best response to it gains.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np

from icmref import engine
from icmref.formats.sheet import Sheet
from icmref.model.betting import decisions, tree_of
from icmref.model.equilibrium import Equilibrium, parse_limits
from icmref.model.fields import fields
from icmref.model.lines import decisions_met
from icmref.model.numbers import parse_seed
from icmref.model.spot import Spot
from icmref.model.spot_keys import OPTIONAL_KEYS, REQUIRED_KEYS, parse_spot
from icmref.model.strategy import has_a_free_decision, whole_game, with_strategy
from icmref.model.tree import CALL, PUSH, End, choices, ends
from icmref.protocol.grading import Attempt, Grade
from icmref.protocol.messages import Input, Result, brief, flat
from icmref.protocol.operation import Extension, FixedQuestion
from icmref.protocol.solver_spots import SOLVER_SPOTS, TREE_SPOTS
from icmref.protocol.spot_operation import SpotOperation
from icmref.support.errors import InputError, UnsupportedError

if TYPE_CHECKING:
    from icmref.verify.case import Case
    from icmref.verify.verdict import Audit

_LIMIT_KEYS = ("tolerance", "steps", "seed")
# A solver may sample its equities, so they get this many times the room that its exploitability gets.
_EQUITY_ROOM = 10


class Search(NamedTuple):
    """The keys of a spot, and the engine's keywords that say when to stop."""

    spot: dict[str, Any]
    limits: dict[str, Any]


class _Allowance(NamedTuple):
    """What the user's own tolerance comes to, and the most that a seat can win."""

    declared: float
    most_to_win: float

    @classmethod
    def of(cls, attempt: Attempt, search: Search, game: Spot) -> "_Allowance":
        """The allowance from the check's tolerance or the one at which the input says to stop, whichever is larger."""
        from icmref.engine.tree.stakes import largest_swing

        declared = attempt.tolerance.absolute + attempt.tolerance.of_pool * attempt.pool
        to_stop_at, _ = parse_limits(**search.limits)
        return cls(max(declared, to_stop_at or 0.0), largest_swing(game))

    @property
    def passes_any_play(self) -> bool:
        return self.declared > 0 and self.declared >= self.most_to_win

    def on_gains(self, default: float) -> float:
        """The audit's tolerance. The user's can only widen the default, and counts only if some play would fail it."""
        return default if self.passes_any_play else max(default, self.declared)

    def on_equities(self, default: float, pool: float) -> float:
        """How far off an equity may be, from the audit's default tolerance."""
        for_sampling = min(_EQUITY_ROOM * self.on_gains(default), self.most_to_win)
        # Code that rounds needs its tolerance even where little can be won.
        for_rounding = self.declared if self.declared < pool else 0.0
        return max(for_sampling, for_rounding)


def _claimed_play(result: Result, game: Spot) -> dict[str, Any]:
    """The part of a result that is audited. A tree's is `actions`, since `strategy` holds only the pushes."""
    key = "strategy" if game.is_push_fold else "actions"
    play = result.get(key)
    if not isinstance(play, dict):
        raise InputError(f'the result has no "{key}" object')
    return play if game.is_push_fold else _with_last_calls_as_pushes(game, play)


def _with_last_calls_as_pushes(game: Spot, actions: dict[str, Any]) -> dict[str, Any]:
    """The actions with `call` renamed where a push would end the betting too, so that the two are one."""
    renamed = dict(actions)
    for turn in choices(tree_of(game)):
        name = game.name(turn.decision)
        given = actions.get(name)
        largest = turn.branches[0]
        is_last_push = largest.plain_name == PUSH and isinstance(largest.node, End)
        if is_last_push and isinstance(given, dict) and CALL in given and PUSH not in given:
            renamed[name] = {PUSH if action == CALL else action: hands for action, hands in given.items()}
    return renamed


def _not_of_the_tree(game: Spot, actions: dict[str, Any]) -> Grade | None:
    """The grade of actions that are no strategy of the game's tree, or None if they are one.

    An audit takes its tree from what is listed, so a reply could otherwise choose the game in which it is judged.
    """
    try:
        played = with_strategy(game, actions)
        decisions_met(played)  # Raises for a decision that is left out.
        if ends(tree_of(played)) != ends(tree_of(game)):
            return Grade("wrong", "the actions of another tree, with more or fewer bets than the input's")
    except UnsupportedError:
        raise
    except InputError as error:
        return Grade("wrong", f"actions that are no strategy of this tree: {error}")
    return None


def _fails(audit: "Audit", game: Spot) -> bool:
    """Whether the strategy loses too much. An audit that is sampled, or plays further hands, must show that it does."""
    return audit.lower > audit.tolerance if audit.interval or game.has_further_hands else not audit.agrees


def _exploitable(audit: "Audit", allowance: _Allowance, pool: float) -> Grade:
    gain = float(audit.exploitability)
    detail = f"one that a best response beats by {gain:.4g}, where the tolerance is {audit.tolerance:.4g}"
    if allowance.passes_any_play:
        detail += f" (any play would pass with {allowance.declared:.4g}, so that is not used)"
    if audit.leaks:
        worst = audit.leaks[0]
        detail += f"; {worst.hand} at {worst.decision} loses most"
    return Grade("wrong", detail, gain / pool, audit.causes)


def _wrong_equities(equities: object, audit: "Audit", room: float, pool: float) -> Grade | None:
    """The grade of equities that are not those of the audited strategy, or None if they are within `room` of them."""
    claimed = np.array(flat(equities, like=list(audit.equities)))
    gaps = np.abs(claimed - np.array(audit.equities, float))
    if (gaps <= room + (audit.equity_error or audit.error)).all():
        return None
    detail = f"a sound strategy with the equities {brief(equities)}, and it gives {brief(audit.equities)}"
    error = float(np.nan_to_num(gaps).max()) / pool
    return Grade("wrong" if np.isfinite(gaps).all() else "not a number", detail, error)


class Nash(SpotOperation[Search]):
    """The values are `strategy[decision][hand]`, the chance of going all in, or a tree's `actions`."""

    name = "nash"
    values_key = "strategy"
    draw_share = 0.02
    can_be_averaged = False
    extension = Extension("the solver's raise trees", frozenset(["raises", "calls"]), f"nash/{TREE_SPOTS[0].name}")

    def parse(self, asked: object) -> Search:
        """The input's parts. Each side checks their values."""
        given = fields(asked, REQUIRED_KEYS, [*OPTIONAL_KEYS, *_LIMIT_KEYS])
        limits = {key: given.pop(key) for key in _LIMIT_KEYS if key in given}
        if "seed" in limits:  # An exact solve would not look at it.
            limits["seed"] = parse_seed(limits["seed"])
        return Search(given, limits)

    def by_engine(self, search: Search) -> Equilibrium:
        return engine.nash(search.spot, **search.limits)

    def by_reference(self, search: Search) -> NoReturn:
        whole_game(search.spot)  # An invalid spot is still rejected.
        raise UnsupportedError("the reference certifies heads-up strategies, and finds none; use the engine")

    def result(self, found: Equilibrium) -> Result:
        result: Result = {
            "strategy": found.strategy,
            "actions": found.actions,
            "equities": found.equities,
            "exploitability": found.exploitability,
            "gains": found.gains,
            "converged": found.converged,
            "tolerance": found.tolerance,
            "ranges": found.ranges,
            "reach": found.reach,
            "steps": found.steps,
            "method": found.method,
            "accuracy": found.accuracy,
            "error": found.error,
        }
        if found.interval is not None:
            result["interval"] = list(found.interval)
        if found.tournament_exploitability is not None:
            result["tournament_exploitability"] = found.tournament_exploitability
        return result

    def notes(self, search: Search, found: Equilibrium) -> Sequence[str]:
        return found.notes

    def decimal_keys(self) -> Collection[str]:
        return []

    def expected(self, asked: Input) -> Result:
        search = self.parse(asked)
        decisions(whole_game(search.spot))  # Raises for a spot that has no game to solve.
        parse_limits(**search.limits)
        return {"strategy": "any that cannot be exploited"}

    def fixed_questions(self) -> Iterable[FixedQuestion]:
        return (*SOLVER_SPOTS, *TREE_SPOTS)

    def draw(self, random: Random) -> Input:
        """Two seats that play for chips, or three that play for prizes, with 2 to 20 big blinds each."""
        seats = random.randint(2, 3)
        spot = {
            "stacks": [random.randint(200, 2000) for _ in range(seats)],
            "blinds": [50, 100],
            "ante": random.choice([0, 10]),
        }
        if seats > 2:
            spot["payouts"] = [50, 30, 20]
        return spot

    def grade(self, attempt: Attempt) -> Grade:
        """The strategy must lose little. Equities, if it comes with any, must be about those of that strategy."""
        from icmref import verify

        search = self.parse(attempt.asked)
        game = whole_game(search.spot)
        strategy = _claimed_play(attempt.result, game)
        if not has_a_free_decision(game):
            return Grade("right")
        if not game.is_push_fold:
            wrong = _not_of_the_tree(game, strategy)
            if wrong is not None:
                return wrong
        allowance = _Allowance.of(attempt, search, game)
        by_default = verify.strategy(game, strategy)
        audit = replace(by_default, tolerance=allowance.on_gains(by_default.tolerance))
        if _fails(audit, game):
            return _exploitable(audit, allowance, attempt.pool)
        equities = attempt.result.get("equities")
        if equities is not None:
            room = allowance.on_equities(by_default.tolerance, attempt.pool)
            wrong = _wrong_equities(equities, audit, room, attempt.pool)
            if wrong is not None:
                return wrong
        if game.has_further_hands and not audit.interval and audit.upper > audit.tolerance:
            return Grade("skipped", f"the model's own error of {audit.error:.2g} is too wide to judge the strategy")
        return Grade("right", error=float(audit.exploitability) / attempt.pool)

    def claim_case(self, asked: object, claim: object, defaults: "Case") -> "Case":
        """The claim is a `strategy`, or a tree's `actions`. The input's limits on a search do not bear on its audit."""
        sheet = Sheet.of_spot(parse_spot(self.parse(asked).spot))
        return replace(defaults, kind="strategy", sheet=sheet, strategy=claim)


NASH_OP = Nash()
