"""FGS as it is defined: every further hand is solved to the last digits, from the last ones back."""

from collections.abc import Sequence
from typing import NamedTuple

from icmref.engine.arrays import Floats
from icmref.engine.solver.targets import searched
from icmref.engine.tree.endings import endings_of, settled
from icmref.engine.valuation.positions import Position, plain_values
from icmref.model.answer import Answer
from icmref.model.betting import tree_of
from icmref.model.spot import Spot
from icmref.model.tree import ends
from icmref.support import progress

TASK = "Playing the further hands"
# For forecasts: what one hand takes by its seats, measured on the machine of docs/benchmarks.md.
_SECONDS = {2: 0.006, 3: 0.035, 4: 0.06, 5: 0.11, 6: 0.2, 7: 0.3, 8: 0.5, 9: 0.8, 10: 1.2}
# Full card removal leaves no count stale, and so takes this many times as long.
_FULL_REMOVAL = 12
# What a player at another table adds to each ending.
_SECONDS_A_PLAYER = 3e-6
# Each level of hands grows less than the last, since more of its positions coincide.
_SLOWING = 0.7
# A forecast lists a level's hands only while they are likely to be fewer than this.
_MAX_LISTED = 20_000


class _NextHand(NamedTuple):
    """The hand after a position. `seats` are those of its players in the hand before, in their new acting order."""

    seats: list[int]
    spot: Spot


class _Played(NamedTuple):
    equities: Floats
    error: float


def _next_hand(spot: Spot, position: Position) -> _NextHand | None:
    """The hand that follows, or None if none is played, so that the position stands."""
    live = [seat for seat, part in enumerate(position.parts) if part]
    if not spot.depth or len(live) < 2:
        return None
    order = live[1:] + live[:1]
    stacks = position.stacks
    bounties = tuple(position.bounties[seat] for seat in order) if position.bounties else ()
    hand = spot.further_hand(tuple(stacks[seat] for seat in order), bounties)
    return _NextHand(order, hand) if len(hand.forced) <= hand.cap else None


def _seconds(hand: Spot) -> float:
    seats = len(hand.stacks)
    slowed = _FULL_REMOVAL if hand.card_removal == "full" and seats > 2 else 1
    return slowed * _SECONDS[seats] + _SECONDS_A_PLAYER * len(hand.other_stacks) * seats**3


def _hands_at(spot: Spot, positions: Sequence[Position]) -> set[Spot]:
    following = (_next_hand(spot, position) for position in positions)
    return {hand.spot for hand in following if hand}


def _hands_after(hand: Spot) -> set[Spot]:
    results = settled(hand, endings_of(ends(tree_of(hand))))
    return _hands_at(hand, [result.position for result in results])


def _extrapolated(seconds: float, growth: float, levels: int) -> float:
    """The seconds for so many more levels, after one that took `seconds` and had grown by this factor."""
    total = 0.0
    for _ in range(levels):
        growth = 1 + _SLOWING * (growth - 1)
        seconds *= growth
        total += seconds
    return total


def forecast(spot: Spot, positions: Sequence[Position], limit: float) -> float:
    """The seconds for all further hands. They are listed level by level while they are few, and then extrapolated.

    The listing also ends once the forecast is past `limit`.
    """
    level = _hands_at(spot, positions)
    hands_before = 1
    listed = 0.0
    for levels_left in reversed(range(1, spot.depth)):
        seconds = sum(map(_seconds, level))
        listed += seconds
        growth = len(level) / hands_before
        whole = listed + _extrapolated(seconds, max(1, growth), levels_left)
        if whole > limit or len(level) * growth > _MAX_LISTED:
            return whole
        hands_before = max(1, len(level))
        level = set().union(*map(_hands_after, level))
    return listed + sum(map(_seconds, level))


class _Simulation:
    """Plays the further hands, each of them once, and reports its progress against the forecast."""

    def __init__(self, seconds: float) -> None:
        self._forecast = seconds
        self._spent = 0.0
        self._played: dict[Spot, _Played] = {}

    def _play(self, hand: Spot) -> _Played:
        if hand not in self._played:
            search = searched(hand, self.values)
            error = search.game.endings.equities.error + search.best.gap
            self._played[hand] = _Played(search.game.equities(), error)
            self._spent += _seconds(hand)
            progress.advance(TASK, min(1, self._spent / self._forecast))
        return self._played[hand]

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


def values(spot: Spot, positions: Sequence[Position], seconds: float) -> Answer[Floats]:
    """Each seat's equity after the spot's further hands, as [position][seat]. `seconds` is the forecast."""
    return _Simulation(seconds).values(spot, positions)
