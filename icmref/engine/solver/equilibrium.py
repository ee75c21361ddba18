"""One spot's equilibrium by exact counts, from the search to the answer."""

import math
from collections.abc import Iterator

from icmref.engine.arrays import UNIT_ROUNDOFF
from icmref.engine.solver import targets
from icmref.engine.solver.describing import MODEL_TOO_ROUGH, TOLERANCE_TOO_WIDE, HowOften, described, notes_on
from icmref.engine.solver.game import Game
from icmref.engine.solver.search import Search
from icmref.model.answer import weakest
from icmref.model.betting import cap_binds
from icmref.model.equilibrium import METHOD, TREE_METHOD, Equilibrium, Interrupted
from icmref.model.models import TOURNAMENT
from icmref.model.spot import Spot
from icmref.support import progress

# Generous beside the differences from the audit that the tests see. It is no proof: the sums are updated in place.
_ROUNDINGS = 4000


def _notes_on_tolerance(search: Search, asked: float | None) -> Iterator[str]:
    """What the tolerance means here. `asked` is the caller's own, if there is one."""
    game = search.game
    if game.decisions and targets.any_strategy_meets(game, search.limits.aim):
        yield "nothing is at stake, so any strategy is as good as this one"
    elif game.decisions and asked is not None and targets.any_strategy_meets(game, asked):
        yield TOLERANCE_TOO_WIDE
    if game.spot.valuation.slow and 2 * game.endings.equities.error > search.limits.tolerance:
        yield MODEL_TOO_ROUGH


def _answer(search: Search, asked_tolerance: float | None) -> Equilibrium:
    game = search.game
    spot = game.spot
    game.evaluate(search.best.strategy)
    play = described(spot, game.choices, search.best.strategy, game.advantage, game.reach)
    endings = game.endings
    how_often = HowOften(
        capped=game.chance_of(lambda end: cap_binds(spot, end.entered)),
        checked_down=game.chance_of(spot.is_checked_down),
    )
    results = [(ending.places, stacks) for ending, stacks in zip(endings.endings, endings.stacks, strict=True)]
    found = Equilibrium(
        strategy=play.pushes,
        actions=play.actions,
        values=play.values,
        advantages=play.advantages,
        reach=play.reach,
        equities=game.equities().tolist(),
        gains=game.gains.tolist(),
        tolerance=search.limits.tolerance,
        steps=search.steps,
        method=METHOD if game.choices.are_single else TREE_METHOD,
        accuracy=weakest(["estimated", endings.equities.accuracy]),
        error=2 * endings.equities.error + _ROUNDINGS * UNIT_ROUNDOFF * float(endings.equities.values.max()),
        notes=list(notes_on(spot, play, results, how_often, _notes_on_tolerance(search, asked_tolerance))),
    )
    if spot.valuation is TOURNAMENT:
        from icmref.engine.tournament.valuation import certified

        return certified(spot, found, endings.positions)
    return found


def _report(search: Search) -> None:
    """The bar fills by decades, from the widest swing in a seat's equity down to the aim."""
    gap = search.best.gap
    spread = search.game.spread
    aim = search.limits.aim
    done = float(gap <= aim)
    if 0 < aim < gap < spread:
        done = math.log(spread / gap) / math.log(spread / aim)
    progress.advance(f"Solving: exploitability {gap:.1e}", done)


def solve(spot: Spot, tolerance: float | None, steps: int) -> Equilibrium:
    """The equilibrium of a spot that is already checked."""
    try:
        game = Game(spot)
    except KeyboardInterrupt:
        if not spot.valuation.slow:
            raise
        # The endings are not all valued, so the best that is known is the equilibrium under the plain model.
        plain = spot.under(spot.plain_model.name)
        raise Interrupted(solve(plain, tolerance, steps), plain.model) from None
    search = targets.search_of(game, targets.limits(game, tolerance, steps), _report)
    try:
        search.run()
    except KeyboardInterrupt:
        raise Interrupted(_answer(search, tolerance), spot.model) from None
    return _answer(search, tolerance)
