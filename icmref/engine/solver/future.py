"""Future game simulation: a position is worth what the next hand gives at equilibrium. docs/models.md has the rules."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from icmref.engine.arrays import Floats
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.engine.solver.targets import searched
from icmref.engine.tree.endings import endings_of, settled
from icmref.engine.valuation.positions import Position, plain_values
from icmref.model.answer import Answer
from icmref.model.betting import tree_of
from icmref.model.spot import DEFAULT_MAX_ALL_IN, Spot
from icmref.model.tree import Decision, ends
from icmref.support import jobs, progress

# For forecasts: what one hand takes by its seats, measured on the machine of docs/benchmarks.md.
_SECONDS = {2: 0.005, 3: 0.03, 4: 0.05, 5: 0.08, 6: 0.14, 7: 0.22, 8: 0.35, 9: 0.6, 10: 0.9}
# What a player at another table adds to each ending.
_SECONDS_A_PLAYER = 3e-6
# Each level of hands grows less than the last, since more of its positions coincide. This errs towards too little.
_SLOWING = 0.6
# A forecast lists a level's hands only while they are likely to be fewer than this.
_MAX_LISTED = 20_000
_MAX_REMEMBERED = 200_000


class _NextHand(NamedTuple):
    """The hand after a position. `seats` are those of its players in the hand before, in their new acting order."""

    seats: list[int]
    spot: Spot


class _Played(NamedTuple):
    equities: Floats
    error: float


# The further hands outlast a call, since a report asks about the same ones again.
_played: dict[Spot, _Played] = {}


def _next_hand(spot: Spot, position: Position) -> _NextHand | None:
    """The hand that follows, or None if none is played, so that the position stands."""
    live = [seat for seat, part in enumerate(position.parts) if part]
    if not spot.depth or len(live) < 2:
        return None
    order = live[1:] + live[:1]
    stacks = position.stacks
    bounties = position.bounties
    if bounties:
        bounties = (*(bounties[seat] for seat in order), *spot.bounties[len(spot.stacks) :])
    hand = replace(
        spot,
        stacks=tuple(stacks[seat] for seat in order),
        bounties=bounties,
        depth=spot.depth - 1,
        card_removal=spot.card_removal if len(order) <= TABLE_HANDS else "active",
        decision=Decision(0),
        dead=(),
        ranges={},
        locks={},
        raises=(),
        calls=False,
        max_all_in=min(spot.cap, DEFAULT_MAX_ALL_IN),
    )
    return _NextHand(order, hand) if len(hand.forced) <= hand.cap else None


def _seconds(hand: Spot) -> float:
    seats = len(hand.stacks)
    return _SECONDS[seats] + _SECONDS_A_PLAYER * len(hand.other_stacks) * seats**3


def _unplayed(spot: Spot, positions: Sequence[Position]) -> set[Spot]:
    """The hands that follow these positions and are still to be solved."""
    following = (_next_hand(spot, position) for position in positions)
    return {hand.spot for hand in following if hand and hand.spot not in _played}


def _unplayed_after(hand: Spot) -> set[Spot]:
    results = settled(hand, endings_of(ends(tree_of(hand))))
    return _unplayed(hand, [result.position for result in results])


def _extrapolated(seconds: float, growth: float, levels: int) -> float:
    """The seconds for so many more levels, after one that took `seconds` and had grown by this factor."""
    total = 0.0
    for _ in range(levels):
        growth = 1 + _SLOWING * (growth - 1)
        seconds *= growth
        total += seconds
    return total


def _forecast(spot: Spot, positions: Sequence[Position]) -> float:
    """The seconds for all further hands. They are listed level by level while they are few, and then extrapolated."""
    level = _unplayed(spot, positions)
    hands_before = 1
    listed = 0.0
    for levels_left in reversed(range(1, spot.depth)):
        seconds = sum(map(_seconds, level))
        listed += seconds
        growth = len(level) / hands_before
        forecast = listed + _extrapolated(seconds, max(1, growth), levels_left)
        if forecast > jobs.HOUR or len(level) * growth > _MAX_LISTED:
            return forecast
        hands_before = max(1, len(level))
        level = set().union(*map(_unplayed_after, level))
    return listed + sum(map(_seconds, level))


class _Simulation:
    """Plays the further hands, and reports its progress against the forecast."""

    def __init__(self, forecast: float) -> None:
        self._forecast = forecast
        self._spent = 0.0

    def _play(self, hand: Spot) -> _Played:
        if hand not in _played:
            search = searched(hand, self.values)
            _played[hand] = _Played(search.game.equities(), search.game.endings.equities.error + search.best.gap)
            self._spent += _seconds(hand)
            progress.advance("Playing the further hands", min(1, self._spent / self._forecast))
        return _played[hand]

    def values(self, spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
        """Each position's plain value, replaced by that of its next hand wherever one is played."""
        standing = plain_values(spot, positions)
        error = standing.error
        for row, position in zip(standing.values, positions, strict=True):
            if following := _next_hand(spot, position):
                played = self._play(following.spot)
                row[following.seats] = played.equities
                error = max(error, played.error)
        return Answer(standing.values, spot.model, "estimated" if spot.depth else standing.accuracy, error)


def values(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    """Each seat's equity after the spot's further hands, as [position][seat]."""
    if len(_played) > _MAX_REMEMBERED:
        _played.clear()
    forecast = _forecast(spot, positions)
    jobs.admit("playing the further hands", forecast, "more than an hour is refused, so lower the depth")
    return _Simulation(forecast).values(spot, positions)
