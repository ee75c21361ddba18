"""How close to an equilibrium a search must come, and how close it tries to."""

from collections.abc import Callable

from icmref.engine.solver.game import Game
from icmref.engine.solver.search import Limits, Search
from icmref.engine.solver.tree_search import TreeSearch
from icmref.engine.tree.stakes import at_stake
from icmref.engine.valuation.positions import Valuer
from icmref.model.equilibrium import STEPS
from icmref.model.spot import Spot

# The tolerances, as shares of what is at stake. Heads-up, it is a share of one big blind's part in that.
_HEADS_UP = 1e-9
_THREE_SEATS = 1e-6
_MORE_SEATS = 1e-5
# Of the widest swing in a seat's equity: Newton's method lands under this, and doubles can show little less.
_ROUNDING = 2e-13
# Once within the tolerance, a push/fold search goes on towards that for only so much work: 1 s at 3 seats, 7 s at 9.
_WORK = 3_000_000
_WORK_A_DECISION = 25_000


def _share_tolerated(spot: Spot) -> float:
    if len(spot.stacks) == 2:
        big_blinds_part = float(spot.blinds[1] / (2 * min(spot.stacks)))
        return _HEADS_UP * min(1.0, big_blinds_part)
    return _THREE_SEATS if len(spot.stacks) == 3 else _MORE_SEATS


def any_strategy_meets(game: Game, tolerance: float) -> bool:
    """Whether the tolerance is as much as any seat can win, so that meeting it would say nothing."""
    return tolerance >= game.spread


def limits(game: Game, tolerance: float | None, steps: int) -> Limits:
    """When a search of this game ends. The tolerance never exceeds what a seat can win.

    One that the caller gives is also the aim, but gives way to the default if any strategy would meet it.
    """
    if tolerance is not None and not any_strategy_meets(game, tolerance):
        return Limits(aim=tolerance, tolerance=tolerance, work=0, steps=steps)
    stake = at_stake(game.spot)
    if not stake:  # Equal prizes, say, leave values that differ only by their rounding.
        return Limits(aim=game.spread, tolerance=game.spread, work=0, steps=steps)
    aim = _ROUNDING * game.spread
    tolerated = max(aim, _share_tolerated(game.spot) * stake)
    work = _WORK + _WORK_A_DECISION * len(game.decisions) if game.choices.are_single else 0
    return Limits(aim=aim, tolerance=min(tolerated, game.spread), work=work, steps=steps)


def search_of(game: Game, limits: Limits, watch: Callable[[Search], None]) -> Search:
    """The search that suits the game, ready to run."""
    kind = Search if game.choices.are_single else TreeSearch
    return kind(game, limits, watch)


def searched(spot: Spot, valuer: Valuer) -> Search:
    """A silent search to the usual limits, with the game left at its best strategy."""
    game = Game(spot, valuer)
    search = search_of(game, limits(game, None, STEPS), lambda search: None)
    search.run()
    game.evaluate(search.best.strategy)
    return search
