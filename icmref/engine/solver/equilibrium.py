"""One spot's equilibrium, from the search to the answer."""

import math
from collections.abc import Iterator
from dataclasses import replace

from icmref.engine.arrays import UNIT_ROUNDOFF, Floats
from icmref.engine.solver import targets
from icmref.engine.solver.game import Game
from icmref.engine.solver.search import Search
from icmref.model.answer import weakest
from icmref.model.cap import warnings_per_hand
from icmref.model.cards import CLASSES
from icmref.model.conventions import Events, conventions
from icmref.model.equilibrium import METHOD, Equilibrium, Interrupted
from icmref.model.lines import COUNTED_HANDS
from icmref.model.notes import WarningNote
from icmref.model.spot import Spot, looked_up
from icmref.support import progress

# Generous beside the differences from the audit that the tests see. It is no proof: the sums are updated in place.
_ROUNDINGS = 4000
# A decision or a hand that is met less often than this is, within rounding, never met.
_NEVER = 1e-12


def _conventions(game: Game) -> list[str]:
    spot = game.spot
    seats = len(spot.stacks)
    events = Events.of(
        [(ending.places, stacks) for ending, stacks in zip(game.endings.endings, game.endings.stacks, strict=True)],
        cap=seats > spot.cap,
        three_way_after_a_fold=seats > COUNTED_HANDS and spot.cap == COUNTED_HANDS,
    )
    return conventions(replace(spot, ranges={}), events)


def _notes_on_tolerance(search: Search, asked: float | None) -> Iterator[str]:
    """What the tolerance means here. `asked` is the caller's own, if there is one."""
    game = search.game
    if game.decisions and targets.any_strategy_meets(game, search.limits.aim):
        yield "nothing is at stake, so any strategy is as good as this one"
    elif game.decisions and asked is not None and targets.any_strategy_meets(game, asked):
        yield WarningNote("any play would meet that tolerance, which is all that can be won, so the default is used")
    if game.spot.valuation.slow and 2 * game.endings.equities.error > search.limits.tolerance:
        yield WarningNote("the model's own error is above the tolerance, so this solves only its estimated values")


def _notes(search: Search, asked_tolerance: float | None, all_are_met: bool) -> Iterator[str]:
    game = search.game
    spot = game.spot
    yield from _conventions(game)
    yield from warnings_per_hand(spot, game.cap_chance())
    if any(looked_up(spot.locks, key) is None for key in spot.ranges):
        yield "the spot's ranges are not used; lock a decision to hold it to one"
    if spot.locks:
        yield "a locked decision is held to its range, and counts for nothing in the exploitability"
    if not game.decisions:
        yield "nobody has a decision in this hand"
    if not all_are_met:
        yield "some decisions or hands are never met; what they play changes no equity, and other play may do as well"
    yield from _notes_on_tolerance(search, asked_tolerance)
    if len(spot.stacks) > 2:
        yield "with three or more seats there may be other equilibria"


def _advantages(advantage: Floats, reach: Floats) -> dict[str, float | None]:
    """One decision's push minus fold for each hand, or None for a hand that never meets it."""
    total = reach.sum()
    if total <= _NEVER:
        return dict.fromkeys(CLASSES)
    is_met = (reach > _NEVER * total).tolist()
    return {hand: value if met else None for hand, value, met in zip(CLASSES, advantage.tolist(), is_met, strict=True)}


def _answer(search: Search, asked_tolerance: float | None) -> Equilibrium:
    game = search.game
    game.evaluate(search.best.strategy)
    strategy, advantages, reach = {}, {}, {}
    for at, decision in enumerate(game.decisions):
        name = game.spot.name(decision)
        strategy[name] = dict(zip(CLASSES, search.best.strategy[at].tolist(), strict=True))
        advantages[name] = _advantages(game.advantage[at], game.reach[at])
        how_often = float(game.reach[at].sum())
        reach[name] = how_often if how_often > _NEVER else 0.0
    all_are_met = not any(None in by_hand.values() for by_hand in advantages.values())
    endings = game.endings.equities
    return Equilibrium(
        strategy=strategy,
        equities=game.equities().tolist(),
        gains=game.gains.tolist(),
        advantages=advantages,
        reach=reach,
        tolerance=search.limits.tolerance,
        steps=search.steps,
        method=METHOD,
        accuracy=weakest(["estimated", endings.accuracy]),
        error=2 * endings.error + _ROUNDINGS * UNIT_ROUNDOFF * float(endings.values.max()),
        notes=list(_notes(search, asked_tolerance, all_are_met)),
    )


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
    search = Search(game, targets.limits(game, tolerance, steps), _report)
    try:
        search.run()
    except KeyboardInterrupt:
        raise Interrupted(_answer(search, tolerance), spot.model) from None
    return _answer(search, tolerance)
