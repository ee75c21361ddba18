"""The equilibrium against which a played decision is valued, and how far it can be trusted. docs/played.md."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from icmref import engine
from icmref.engine.tree.stakes import at_stake
from icmref.model.betting import tree_of
from icmref.model.cards import CLASS_COMBOS, COMBOS
from icmref.model.equilibrium import STEPS, Equilibrium
from icmref.model.plays import Play, actions_of
from icmref.model.ranges import ANY_TWO, NO_HANDS, Range, forget_sums_and_products
from icmref.model.spot import RangeKey, Spot
from icmref.model.strategy import is_sampled
from icmref.model.tree import CHECK, FOLD, PUSH, Branch, Decision, Turn, choices, path_to

# What follows an action that is taken less often than this, over all hands, is left open by the equilibrium.
SELDOM = 1e-3
# A frequency becomes a whole number of these parts, which is finer than the search finds it.
_PARTS = 2**40


class Effort(NamedTuple):
    """A search ends at this share of what is at stake, or after so many steps."""

    tolerance: float
    steps: int


# Far tighter than `nash` asks for, since a value is off by about the square root of the exploitability.
# The first shows that most plays are right. The next gives a loss its digits, and the last is for a close, rare one.
QUICK = Effort(1e-10, 1000)
CAREFUL = Effort(1e-11, 5000)
UTMOST = Effort(1e-13, STEPS)


def _play(frequencies: Mapping[str, Mapping[str, float]]) -> Play:
    """A solved decision's frequencies as its play. They are rounded down, so that they never sum to more than 1."""
    table = {}
    for action, by_hand in frequencies.items():
        if action in (FOLD, CHECK):
            continue
        parts = {hand: math.floor(often * _PARTS) for hand, often in by_hand.items()}
        weights = {combo: parts[hand] for hand in by_hand if parts[hand] > 0 for combo in CLASS_COMBOS[hand]}
        table[action] = Range(weights, _PARTS)
    return table[PUSH] if list(table) == [PUSH] else table


def _always(action: str) -> Play:
    """The play in which every hand takes this action."""
    if action in (FOLD, CHECK):
        return NO_HANDS
    return ANY_TWO if action == PUSH else {action: ANY_TWO}


def forget_ranges() -> None:
    """Empty the caches that go by range. No later hand meets these ranges, and they would fill hundreds of MB."""
    from icmref.engine.showdowns.classes import whole_class_weights

    forget_sums_and_products()
    whole_class_weights.cache_clear()


def _way_to(game: Spot, decision: Decision) -> tuple[list[tuple[Turn, Branch]], Turn]:
    """Each choice before a decision that the tree has, with the branch that is taken, and the decision's own turn."""
    found = path_to(tree_of(game), decision)
    assert found is not None
    path, own_turn = found
    return [(turn, branch) for turn, branch in path if turn.is_choice], own_turn


@dataclass(frozen=True)
class Solution:
    """A game and its equilibrium. `inherited_error` is that of the ranges that were locked from an earlier solution."""

    game: Spot
    found: Equilibrium
    inherited_error: float = 0.0

    @classmethod
    def of(cls, game: Spot, effort: Effort, seed: int, inherited_error: float = 0.0) -> "Solution":
        if is_sampled(game):
            return cls(game, engine.nash(game, seed=seed), inherited_error)
        tolerance = effort.tolerance * at_stake(game)
        return cls(game, engine.nash(game, tolerance=tolerance or None, steps=effort.steps), inherited_error)

    def actions(self, decision: Decision) -> Mapping[str, Mapping[str, float]]:
        """How often each hand takes each action, as [action][hand]."""
        return self.found.actions[self.game.name(decision)]

    def reach(self, decision: Decision) -> float:
        """How often the decision is met."""
        return self.found.reach[self.game.name(decision)]

    def share(self, decision: Decision, action: str) -> float:
        """How often the action is taken at the decision, over all hands."""
        combos = sum(often * len(CLASS_COMBOS[hand]) for hand, often in self.actions(decision)[action].items())
        return combos / len(COMBOS)

    def left_open(self, reach: float) -> float:
        """An estimate of how far a value may be from the equilibrium's, at a point that is met with this chance.

        A range that is off by a share d of its hands moves values by about d of what is at stake. It costs its owner
        only about d squared of that each time, since the hands at its edge are close to indifferent.
        """
        found = self.found
        exploitability = found.interval[1] if found.interval else found.exploitability
        return self.inherited_error + math.sqrt(max(exploitability, 0.0) * at_stake(self.game) / reach)

    def after(self, decision: Decision, action: str, effort: Effort, seed: int) -> "Solution":
        """The solution in which every hand takes this action, and all play before it stays as it is here."""
        path, _ = _way_to(self.game, decision)
        locks: dict[RangeKey, Play] = {turn.decision: _play(self.actions(turn.decision)) for turn, _ in path}
        locks[decision] = _always(action)
        return Solution.of(replace(self.game, locks=locks), effort, seed, self.left_open(self.reach(decision)))

    def unexpected_fold(self) -> Decision | None:
        """The first decision on the way to the game's own at which a seat stayed out, where hardly any hand does."""
        path, _ = _way_to(self.game, self.game.decision)
        for turn, branch in path:
            decision = turn.decision
            has_entered = any(bet.seat == decision.seat for bet in decision.bets)
            stays_out = branch.bet is None and not has_entered
            if stays_out and self.reach(decision) and self.share(decision, FOLD) < SELDOM:
                return decision
        return None

    def facing(self, hand: str) -> Spot:
        """The game with the equilibrium as its ranges, but for the other decisions of the seat that holds this hand.

        The hand may never come this way in the equilibrium. So it makes its earlier bets whatever that says, and at a
        later decision it does what is best.
        """
        game = self.game
        path, own_turn = _way_to(game, game.decision)
        earlier = {turn.decision: branch.action for turn, branch in path}
        ranges: dict[RangeKey, Play] = {}
        for decision in [*earlier, *(turn.decision for turn in choices(own_turn))]:
            if decision.seat != game.decision.seat or decision == game.decision:
                ranges[decision] = _play(self.actions(decision))
            elif decision in earlier:
                ranges[decision] = _always(earlier[decision])
            else:
                ranges[decision] = _always(self._best_action(decision, hand))
        if not game.is_push_fold:
            # A big blind has its free check only in a tree that lists more than pushes.
            ranges[game.decision] = dict(actions_of(ranges[game.decision]))
        return replace(game, ranges=ranges, locks={})

    def _best_action(self, decision: Decision, hand: str) -> str:
        gains = self.found.values[self.game.name(decision)]
        return max(gains, key=lambda action: gains[action][hand] or 0.0)
