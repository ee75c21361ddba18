"""The rules of a push/fold hand, which build its betting tree: each seat in turn goes all in or folds."""

from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from icmref.model.spot import Spot
from icmref.model.tree import FOLD, PUSH, Bet, Branch, Decision, End, Node, Turn, choices
from icmref.support.errors import InputError, UnsupportedError

# Why a seat has no choice: posting has put it all in, too many are in already, or it has nothing to call.
_Obstacle = Literal["forced", "capped", "covered"]


class _Rules(NamedTuple):
    """All that the tree depends on. The fields are those of the spot."""

    in_play: tuple[Fraction, ...]
    posted: tuple[Fraction, ...]
    forced: tuple[int, ...]
    max_all_in: int

    def entered(self, decision: Decision) -> list[int]:
        """The seats that are all in at this decision, by choice or by posting."""
        return [*self.forced, *(bet.seat for bet in decision.bets)]

    def obstacle(self, decision: Decision) -> _Obstacle | None:
        """What leaves the seat no choice here, if anything does."""
        if decision.seat in self.forced:
            return "forced"
        entered = self.entered(decision)
        if len(entered) >= self.max_all_in:
            return "capped"
        behind = range(decision.seat + 1, len(self.posted))
        is_last = all(seat in self.forced for seat in behind)
        if is_last and all(self.in_play[seat] <= self.posted[decision.seat] for seat in entered):
            return "covered"
        return None

    def node(self, decision: Decision) -> Node:
        """The tree from this seat's turn on."""
        seat, bets = decision
        if seat == len(self.posted):
            return End.all_in(self.entered(decision))
        obstacle = self.obstacle(decision)
        if obstacle == "forced":
            return self.node(Decision(seat + 1, bets))
        if obstacle == "covered" and not self.entered(decision):
            return End.all_in([seat])  # The big blind gets a walk.
        branches = []
        # For a seat that is covered, staying in is the same as going all in: what nobody matches goes back.
        if obstacle != "capped":
            branches.append(Branch(PUSH, Bet(seat), self.node(Decision(seat + 1, (*bets, Bet(seat))))))
        if obstacle != "covered":
            branches.append(Branch(FOLD, None, self.node(Decision(seat + 1, bets))))
        return Turn(decision, tuple(branches))


def _rules(spot: Spot) -> _Rules:
    if len(spot.forced) > spot.max_all_in:
        raise UnsupportedError(f"posting puts {len(spot.forced)} players all in, and max_all_in is {spot.max_all_in}")
    return _Rules(spot.in_play, spot.posted, spot.forced, spot.max_all_in)


@lru_cache(maxsize=32)
def _tree(rules: _Rules) -> Node:
    return rules.node(Decision(0))


def tree_of(spot: Spot) -> Node:
    """The betting tree of the whole hand."""
    return _tree(_rules(spot))


def decisions(spot: Spot) -> list[Decision]:
    """Every decision of the hand at which there is a choice: seat by seat, and those that face fewer bets first."""
    found = [turn.decision for turn in choices(tree_of(spot))]
    return sorted(found, key=lambda decision: (decision.seat, len(decision.bets), decision.bets))


def cap_binds(spot: Spot, players: Collection[int]) -> bool:
    """Whether, on the way to the end with these players all in, the cap folds a seat that has chips to act with."""
    if len(players) < spot.max_all_in:
        return False
    able_to_act = [seat for seat in range(len(spot.stacks)) if seat not in spot.forced]
    # The cap is reached by the last all-in, so the last seat to act has a choice only if it is one of the players.
    return bool(able_to_act) and able_to_act[-1] not in players


def check_decision(spot: Spot, decision: Decision) -> None:
    """Refuse a decision at which there is no choice, and say why there is none."""
    reasons = {
        "forced": "posting has put that seat all in",
        "capped": f"at most {spot.max_all_in} players are all in at once, and later seats fold",
        "covered": "that seat has nothing to call",
    }
    if obstacle := _rules(spot).obstacle(decision):
        raise InputError(f'there is no decision "{spot.name(decision)}": {reasons[obstacle]}')
