"""What an equilibrium's hands do at one decision: which get there, and what each usually does."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from icmref.model.betting import tree_of
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import Equilibrium, Strategy
from icmref.model.spot import Spot
from icmref.model.tree import path_to

# A frequency under this rounds to 0%. A search that ends at a tolerance leaves such traces of actions that it drops.
TRACE = 0.005

_PAIR_COMBOS = 6
_SUITED_COMBOS = 4
_OFFSUIT_COMBOS = 12


def _combos(hand: str) -> int:
    if hand.endswith("s"):
        return _SUITED_COMBOS
    return _OFFSUIT_COMBOS if hand.endswith("o") else _PAIR_COMBOS


@dataclass(frozen=True)
class Played:
    """The decision with this name in an equilibrium. `game` is the spot as `whole_game` gives it."""

    game: Spot
    found: Equilibrium
    name: str

    @property
    def actions(self) -> Strategy:
        """How often each hand takes each action, from the largest bet down to the fold or the check."""
        return self.found.actions[self.name]

    @property
    def reach(self) -> float:
        """How often the decision is met."""
        return self.found.reach[self.name]

    @property
    def error(self) -> float:
        """The error of any value here. Where deals are sampled, each decision has its own."""
        return self.found.value_errors.get(self.name, self.found.error)

    @cached_property
    def brought(self) -> Mapping[str, float]:
        """How often the seat's own earlier actions bring each hand here."""
        decision = self.game.parse_decision(self.name)
        path = path_to(tree_of(self.game), decision)
        assert path is not None
        taken, _ = path
        brought = dict.fromkeys(CLASSES, 1.0)
        for turn, branch in taken:
            if turn.decision.seat == decision.seat and turn.is_choice:
                # By position, since a branch may have several names.
                by_branch = list(self.found.actions[self.game.name(turn.decision)].values())
                position = [each.action for each in turn.branches].index(branch.action)
                brought = {hand: often * by_branch[position][hand] for hand, often in brought.items()}
        return brought

    @cached_property
    def held(self) -> list[str]:
        """The hands that the seat brings here more than a trace of the time."""
        return [hand for hand in CLASSES if self.brought[hand] >= TRACE]

    @cached_property
    def hands(self) -> list[str]:
        """The hands of `held` that the other seats let get here, and so have values."""
        values = self.found.values[self.name].values()
        return [hand for hand in self.held if all(by_hand[hand] is not None for by_hand in values)]

    def share(self, action: str) -> float:
        """The share of the combos that the seat brings here which take this action. If it brings none, of all."""
        brought = self.brought if any(self.brought.values()) else dict.fromkeys(CLASSES, 1.0)
        weights = {hand: _combos(hand) * often for hand, often in brought.items()}
        taking = sum(weight * self.actions[action][hand] for hand, weight in weights.items())
        return taking / sum(weights.values())

    def usual(self, hand: str) -> str:
        """The action that the hand takes most often. A tie goes to the larger bet."""
        return max(self.actions, key=lambda action: self.actions[action][hand])

    def value(self, hand: str, action: str) -> float:
        """What the action gains over the fold or the check, for one of `hands`."""
        value = self.found.values[self.name][action][hand]
        assert value is not None
        return value

    def lead(self, hand: str) -> float:
        """What the hand's usual action gains over the best of the others. A loss within the error is none."""
        usual = self.usual(hand)
        next_best = max(self.value(hand, action) for action in self.actions if action != usual)
        lead = self.value(hand, usual) - next_best
        return 0.0 if -self.error <= lead < 0 else lead

    def given_up(self, hand: str) -> float:
        """What the hand's play loses against its best action."""
        best = max(self.value(hand, action) for action in self.actions)
        return best - sum(often[hand] * self.value(hand, action) for action, often in self.actions.items())
