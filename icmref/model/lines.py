"""The rules of a push/fold hand: who has a choice, and every way that the action can go."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from icmref.model.cards import COMBOS
from icmref.model.ranges import ANY_TWO, Range
from icmref.model.spot import MAX_ALL_IN, Decision, Spot
from icmref.support.errors import InputError, UnsupportedError

NO_HANDS = Range({})


@dataclass(frozen=True)
class Step:
    """A seat goes all in with `hands`, or folds the rest. A seat without a choice has every hand, or none."""

    seat: int
    hands: Range
    all_in: bool


@dataclass(frozen=True)
class Line:
    """One way for the hand to go after the decision. `all_in` is every seat that is in at the end, in order."""

    push: bool
    steps: tuple[Step, ...]
    all_in: tuple[int, ...]


def turn(spot: Spot, decision: Decision) -> Literal["chooses", "forced", "capped", "covered"]:
    """A seat chooses, unless it is all in from posting, too many are in already, or it has nothing to call."""
    seat, all_in = decision
    if seat in spot.forced:
        return "forced"
    if len(all_in) + len(spot.forced) >= spot.max_all_in:
        return "capped"
    later = range(seat + 1, len(spot.stacks))
    nobody_behind = all(other in spot.forced for other in later)
    if nobody_behind and all(spot.reach[other] <= spot.posted[seat] for other in (*all_in, *spot.forced)):
        return "covered"
    return "chooses"


def _hands(spot: Spot, decision: Decision) -> Range:
    kind = turn(spot, decision)
    return spot.range_for(decision) if kind == "chooses" else NO_HANDS if kind == "capped" else ANY_TWO


def _check_forced(spot: Spot) -> None:
    if len(spot.forced) > spot.max_all_in:
        raise UnsupportedError(f"posting puts {len(spot.forced)} players all in, and max_all_in is {spot.max_all_in}")


def check_decision(spot: Spot, decision: Decision) -> None:
    """Refuse a decision that can never arise."""
    _check_forced(spot)
    reasons = {
        "forced": "posting has put that seat all in",
        "capped": f"at most {spot.max_all_in} players are all in at once, and later seats fold",
        "covered": "that seat has nothing to call",
    }
    if reason := reasons.get(turn(spot, decision)):
        raise InputError(f'there is no decision "{spot.name(decision)}": {reason}')


def decisions(spot: Spot) -> list[Decision]:
    """Every decision of the hand, seat by seat."""
    _check_forced(spot)
    free = [seat for seat in range(len(spot.stacks)) if seat not in spot.forced]
    every = (
        (seat, all_in)
        for at, seat in enumerate(free)
        for count in range(MAX_ALL_IN)
        for all_in in combinations(free[:at], count)
    )
    return [decision for decision in every if turn(spot, decision) == "chooses"]


def history(spot: Spot) -> list[Step]:
    """What is known of other hands at the decision: those all in and, with full card removal, those folded."""
    hero, all_in = spot.decision
    steps = [Step(seat, ANY_TWO, True) for seat in spot.forced]
    for seat in range(hero):
        if seat not in spot.forced and (seat in all_in or spot.card_removal == "full"):
            earlier = tuple(other for other in all_in if other < seat)
            steps.append(Step(seat, _hands(spot, (seat, earlier)), seat in all_in))
    return steps


def lines(spot: Spot) -> list[Line]:
    """Every line after a push, and then after a fold. A branch that no hand takes needs no ranges, and is left out."""
    hero, before = spot.decision

    def continuations(push: bool, seat: int, all_in: tuple[int, ...], steps: tuple[Step, ...]) -> Iterator[Line]:
        if seat == len(spot.stacks):
            yield Line(push, steps, tuple(sorted(all_in + spot.forced)))
        elif seat in spot.forced:
            yield from continuations(push, seat + 1, all_in, steps)
        elif not (all_in or spot.forced) and seat == len(spot.stacks) - 1:
            yield Line(push, steps, (seat,))  # A walk, whatever the big blind holds.
        else:
            hands = _hands(spot, (seat, all_in))
            if hands.weights:
                yield from continuations(push, seat + 1, (*all_in, seat), (*steps, Step(seat, hands, True)))
            if hands.combos < len(COMBOS):
                yield from continuations(push, seat + 1, all_in, (*steps, Step(seat, hands, False)))

    check_decision(spot, spot.decision)
    return [*continuations(True, hero + 1, (*before, hero), ()), *continuations(False, hero + 1, before, ())]
