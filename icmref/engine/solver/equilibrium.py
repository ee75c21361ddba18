"""One spot's equilibrium, from the search to the answer."""

import math
from dataclasses import replace

import numpy as np

from icmref.engine.arrays import UNIT_ROUNDOFF
from icmref.engine.solver import targets
from icmref.engine.solver.future import model_of
from icmref.engine.solver.game import Game
from icmref.engine.solver.search import Search
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import METHOD, Equilibrium, Interrupted
from icmref.model.notes import WarningNote
from icmref.model.pushfold import Met, conventions
from icmref.model.spot import MAX_ALL_IN, Spot
from icmref.support import progress

# Generous beside the differences from the audit that the tests see. It is no proof: the sums are updated in place.
_ROUNDINGS = 4000
# A decision that is met less often than this is, within rounding, never met.
_NEVER = 1e-12
# These take long over the endings, and their error may matter.
_SLOW_MODELS = ("ruin", "fgs")


def _notes(search: Search, unmet: bool) -> list[str]:
    game, spot, seats = search.game, search.game.spot, len(search.game.spot.stacks)
    ties = [
        position
        for (_, places), position in zip(game.endings, game.positions, strict=True)
        if len(set(places)) < len(places)
    ]
    odd_chips = any(part % each.unit for each in ties for part in each.parts)
    double_bust = any(each.parts.count(0) > 1 for each in game.positions)
    met = Met(seats > spot.max_all_in, seats > MAX_ALL_IN == spot.max_all_in, bool(ties), odd_chips, double_bust)
    own = {
        "the spot's ranges are not used; lock a decision to hold it to one": any(
            spot.lock_for(key) is None if isinstance(key, tuple) else key not in spot.locks for key in spot.ranges
        ),
        "a locked decision is held to its range, and counts for nothing in the exploitability": spot.locks,
        "nobody has a decision in this hand": not game.decisions,
        "some decisions or hands are never met; what they play changes no equity, and other play may do as well": unmet,
        "nothing is at stake, so any strategy is as good as this one": game.decisions
        and game.spread <= search.limits.aim,
        WarningNote("the model's own error is above the tolerance, so this solves only its estimated values"): (
            spot.model in _SLOW_MODELS and 2 * game.values.error > search.limits.tolerance
        ),
        "with three or more seats there may be other equilibria": seats > 2,
    }
    return conventions(replace(spot, ranges={}), met) + [note for note, holds in own.items() if holds]


def _answer(search: Search) -> Equilibrium:
    game, names = search.game, [search.game.spot.name(decision) for decision in search.game.decisions]
    game.evaluate(search.best.strategy)
    reach = [chance if chance > _NEVER else 0.0 for chance in game.reach.sum(axis=1).tolist()]
    met = (game.reach > _NEVER * game.reach.sum(axis=1, keepdims=True)) & np.array(reach, bool)[:, None]
    strategy, advantages = (
        {name: dict(zip(CLASSES, row, strict=True)) for name, row in zip(names, rows.tolist(), strict=True)}
        for rows in (search.best.strategy, np.where(met, game.advantage.astype(object), None))  # type: ignore[call-overload]
    )
    error = 2 * game.values.error + _ROUNDINGS * UNIT_ROUNDOFF * float(game.values.values.max())
    return Equilibrium(
        strategy,
        game.equities().tolist(),
        game.gains.tolist(),
        advantages,
        dict(zip(names, reach, strict=True)),
        search.limits.tolerance,
        search.steps,
        METHOD,
        "estimated",
        error,
        _notes(search, not met.all()),
    )


def _report(search: Search) -> None:
    """The bar fills by decades, from the widest swing in a seat's equity down to the aim."""
    gap, spread, aim = search.best.gap, search.game.spread, search.limits.aim
    done = math.log(spread / gap) / math.log(spread / aim) if 0 < aim < gap < spread else float(gap <= aim)
    progress.advance(f"Solving: exploitability {gap:.1e}", done)


def solve(spot: Spot, tolerance: float | None, steps: int) -> Equilibrium:
    """`engine.nash` for a spot that is already checked."""
    try:
        game = Game(spot, model_of(spot))
    except KeyboardInterrupt:
        if spot.model not in _SLOW_MODELS:
            raise
        # The endings are not all valued, so the best that is known is the equilibrium under the plain model.
        plain = spot.under(spot.plain_model)
        raise Interrupted(solve(plain, tolerance, steps), plain.model) from None
    search = Search(game, targets.limits(game, tolerance, steps), _report)
    try:
        search.run()
    except KeyboardInterrupt:
        raise Interrupted(_answer(search), spot.model) from None
    return _answer(search)
