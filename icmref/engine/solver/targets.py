"""How close to an equilibrium a search must come, and how close it tries to."""

from icmref.engine.solver.game import Game
from icmref.engine.solver.search import Limits, Search
from icmref.engine.tree.stakes import at_stake
from icmref.engine.valuation.models import Model
from icmref.model.equilibrium import STEPS
from icmref.model.spot import Spot

# Shares of what is at stake. Heads-up, it is a share of one big blind's part in that.
_HEADS_UP, _THREE_SEATS, _MORE_SEATS = 1e-9, 1e-6, 1e-5
# Of the widest swing in a seat's equity: Newton's method lands under this, and doubles can show little less.
_ROUNDING = 2e-13
# Once within the tolerance, a search goes on towards that for only so much work: a second at 3 seats, and 7 at 9.
_WORK, _WORK_A_DECISION = 3_000_000, 25_000


def limits(game: Game, tolerance: float | None, steps: int) -> Limits:
    """A tolerance that the caller gives is also the aim."""
    spot, floor = game.spot, _ROUNDING * game.spread
    if tolerance is not None:
        return Limits(tolerance, tolerance, 0, steps)
    share = _MORE_SEATS if len(spot.stacks) > 3 else _THREE_SEATS
    if len(spot.stacks) == 2:
        share = _HEADS_UP * min(1.0, float(spot.blinds[1] / (2 * min(spot.stacks))))
    # Equal prizes leave nothing at stake, and values that differ only by their rounding.
    floor = floor if (stake := at_stake(spot)) else 2 * game.spread
    return Limits(floor, max(floor, share * stake), _WORK + _WORK_A_DECISION * len(game.decisions), steps)


def searched(spot: Spot, model: Model) -> Search:
    """A silent search to the usual limits, with the game left at its best strategy."""
    game = Game(spot, model)
    search = Search(game, limits(game, None, STEPS), lambda search: None)
    search.run()
    game.evaluate(search.best.strategy)
    return search
