"""Future game simulation: a position is worth what the next hand gives at equilibrium. docs/models.md has the rules."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from icmref.engine.arrays import Floats
from icmref.engine.solver.targets import searched
from icmref.engine.tree import pots
from icmref.engine.valuation.models import STANDING, Model, Position
from icmref.model.answer import Answer
from icmref.model.spot import MAX_ALL_IN, Spot
from icmref.support import progress
from icmref.support.errors import UnsupportedError
from icmref.support.wording import duration

# For forecasts: what one hand takes by its seats, measured on the machine of docs/benchmarks.md.
_SECONDS = {2: 0.005, 3: 0.03, 4: 0.05, 5: 0.08, 6: 0.14, 7: 0.22, 8: 0.35, 9: 0.6, 10: 0.9}
# What a player at another table adds to each ending.
_SECONDS_A_PLAYER = 3e-6
_WORTH_SAYING, _MAX_SECONDS = 10, 3600
# Each level of hands grows less than the last, since more of its positions coincide. This errs towards too little.
_SLOWING = 0.6
_MAX_LISTED = 20_000
_REMEMBERED = 200_000

# Each further hand's equities and their error. They outlast a call, since a report asks about the same hands again.
_solved: dict[Spot, tuple[Floats, float]] = {}


def _next_hand(spot: Spot, position: Position) -> tuple[list[int], Spot] | None:
    """The seats in their new order, and their hand. None if it is not played, so that the position stands."""
    live = [seat for seat, part in enumerate(position.parts) if part]
    if not spot.depth or len(live) < 2:
        return None
    order = live[1:] + live[:1]
    hand = replace(
        spot,
        stacks=tuple(Fraction(position.parts[seat], position.unit) for seat in order),
        bounties=position.bounties
        and (*(position.bounties[seat] for seat in order), *spot.bounties[len(spot.stacks) :]),
        depth=spot.depth - 1,
        card_removal=spot.card_removal if len(order) <= MAX_ALL_IN else "active",
        decision=(0, ()),
        dead=(),
        ranges={},
        locks={},
    )
    return (order, hand) if len(hand.forced) <= hand.max_all_in else None


def _endings(hand: Spot) -> list[pots.Ending]:
    sizes, seats = range(1, hand.max_all_in + 1), range(len(hand.stacks))
    return pots.endings(
        all_in for size in sizes for all_in in combinations(seats, size) if set(hand.forced) <= set(all_in)
    )


def _seconds(hand: Spot) -> float:
    return _SECONDS[len(hand.stacks)] + _SECONDS_A_PLAYER * len(hand.other_stacks) * len(hand.stacks) ** 3


def _unsolved(spot: Spot, positions: Sequence[Position]) -> set[Spot]:
    return {found[1] for position in positions if (found := _next_hand(spot, position)) and found[1] not in _solved}


def _forecast(spot: Spot, positions: Sequence[Position]) -> float:
    """Seconds. The further hands are listed level by level while they are few, and extrapolated from there."""
    level, earlier, listed = _unsolved(spot, positions), 1, 0.0
    for left in reversed(range(spot.depth)):
        seconds, growth = sum(map(_seconds, level)), max(1, len(level) / earlier)
        listed = forecast = listed + seconds
        for _ in range(left):
            growth = 1 + _SLOWING * (growth - 1)
            seconds *= growth
            forecast += seconds
        if not left or forecast > _MAX_SECONDS or len(level) * len(level) / earlier > _MAX_LISTED:
            return forecast
        hands, level, earlier = level, set(), max(1, len(level))
        for hand in hands:
            level |= _unsolved(hand, pots.positions(hand, _endings(hand))[0])
    return 0.0


class _Simulation:
    def __init__(self, forecast: float) -> None:
        self._forecast, self._spent = forecast, 0.0

    def _play(self, hand: Spot) -> tuple[Floats, float]:
        if hand not in _solved:
            search = searched(hand, self.values)
            _solved[hand] = search.game.equities(), search.game.values.error + search.best.gap
            self._spent += _seconds(hand)
            progress.advance("Playing the further hands", min(1, self._spent / self._forecast))
        return _solved[hand]

    def values(self, spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
        with progress.quietly():
            standing = STANDING[spot.plain_model](spot, positions)
        error = standing.error
        for row, position in zip(standing.values, positions, strict=True):
            if found := _next_hand(spot, position):
                row[found[0]], off = self._play(found[1])
                error = max(error, off)
        return Answer(standing.values, "fgs", "estimated" if spot.depth else standing.accuracy, error)


def _simulate(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    if len(_solved) > _REMEMBERED:
        _solved.clear()
    forecast = _forecast(spot, positions)
    if forecast > _MAX_SECONDS:
        raise UnsupportedError(f"FGS at depth {spot.depth} would take more than an hour here; lower the depth")
    if forecast > _WORTH_SAYING:
        progress.remark(f"Playing the further hands will take {duration(forecast)}.")
    return _Simulation(forecast).values(spot, positions)


def model_of(spot: Spot) -> Model:
    """The model that the spot names."""
    return _simulate if spot.model == "fgs" else STANDING[spot.model]
