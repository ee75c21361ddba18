"""The answer at one decision, in the unit that it is shown in: each hand's values, its best action, and the ranges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from icmref.model.equilibrium import Equilibrium
from icmref.model.models import TOURNAMENT
from icmref.model.plays import NAMED_ACTIONS
from icmref.model.pushfold import HandValue, PushFold, best_range
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_text
from icmref.model.ranges import Range
from icmref.model.spot import Spot
from icmref.model.tree import CALL, CHECK, FOLD, PUSH
from icmref.report import text
from icmref.report.grid import DECIMALS_DROPPED, NO_VALUE, Side
from icmref.report.spot import range_with_size

# Stands for a sampled figure whose interval supports no digit, and for a lead that its error could reverse.
UNKNOWN = "?"

_LETTERS = {PUSH: "P", CALL: "C", CHECK: "X", FOLD: "F"}
_RAISE_LETTER = "R"
_SIDES: Mapping[str, Side] = {PUSH: "push", CALL: "call", CHECK: "check", FOLD: "fold"}


def action_title(action: str) -> str:
    """An action as a report names it: `fold`, `call`, `push` or `raise to 200`."""
    return action if action in NAMED_ACTIONS else f"raise to {action}"


def side_of(action: str) -> Side:
    """The kind of action that this is, which sets its colour."""
    return _SIDES.get(action, "raise")


def letters_of(actions: Sequence[str]) -> dict[str, str]:
    """What stands for each action in a grid. They go from the largest bet down, and raises are numbered upwards."""
    raises = [action for action in reversed(actions) if action not in _LETTERS]
    letters = dict(_LETTERS)
    for number, action in enumerate(raises, 1):
        letters[action] = f"{_RAISE_LETTER}{number}" if len(raises) > 1 else _RAISE_LETTER
    return letters


def values_are(spot: Spot, unit: str) -> str:
    """The start of a sentence that gives the values' model and unit."""
    if spot.valuation is TOURNAMENT:
        return f"Values are in {unit}, from {spot.model_title}"
    return f"Values are {spot.model_title} in {unit}"


def footer_of(spot: Spot, found: PushFold | Equilibrium, scale: Fraction, unit: str) -> list[str]:
    """A line with the values' model, unit and accuracy, and then one for each note."""
    how = text.accuracy(found.method, found.accuracy, found.error * float(scale))
    return [f"{values_are(spot, unit)}, and are {how}.", *text.notes(found.notes)]


@dataclass(frozen=True)
class View:
    """An answer in the unit that it is shown in. Its values times `scale` are in `unit`; `names` are the players'."""

    spot: Spot
    found: PushFold
    scale: Fraction
    unit: str
    names: Sequence[str] = ()

    @cached_property
    def decimals(self) -> int:
        """The most decimals that a value is shown to. The most that the decider can end with sets them."""
        decider = self.spot.decision.seat
        largest = max(float(leaf.equities[decider]) for leaf in self.found.leaves)
        return text.decimals_for(largest * self.scale)

    @cached_property
    def error(self) -> float:
        """The error of any action's value, in the unit that is shown."""
        return self.found.error * self.scale

    @property
    def has_two_actions(self) -> bool:
        """Whether one signed difference says all that there is to say of a hand."""
        return len(self.found.actions) == 2

    # One hand.

    def number(self, value: Fraction | float) -> str:
        """One of the answer's values, in the unit that is shown."""
        return text.supported(value * self.scale, self.error, self.decimals)

    def _difference(self, value: HandValue, actions: Sequence[str], decimals: int) -> str:
        """The first action's value minus the second's, which has the error of both."""
        difference = value.actions[actions[0]] - value.actions[actions[1]]
        return text.signed(difference * self.scale, 2 * self.error, decimals)

    def _best_first(self, value: HandValue) -> list[str]:
        return sorted(self.found.actions, key=lambda action: value.actions[action], reverse=True)

    def title(self, hand: str, value: HandValue) -> str:
        """The line that heads a hand's tree, in the terminal and on the page."""
        actions = self.found.actions
        if actions == [PUSH, FOLD]:
            difference = self._difference(value, actions, self.decimals)
            return f"{hand}: push {self.number(value.push)}, fold {self.number(value.fold)}, difference {difference}"
        values = "; ".join(f"{action_title(action)} = {self.number(value.actions[action])}" for action in actions)
        ranked = self._best_first(value)
        best, second = map(action_title, ranked[:2])
        if self.found.best_action(value) is None:
            return f"{hand}: {values}. Too close to call between {best} and {second}"
        return f"{hand}: {values}. Best: {best}, {self._difference(value, ranked, self.decimals)} over {second}"

    def cell_text(self, value: HandValue | None) -> str:
        """What a grid shows of a hand. `grid_title` says what that is."""
        if value is None:
            return NO_VALUE
        decimals = self.decimals - DECIMALS_DROPPED
        if self.has_two_actions:
            return self._difference(value, self.found.actions, decimals)
        ranked = self._best_first(value)
        is_close = self.found.best_action(value) is None
        lead = UNKNOWN if is_close else self._difference(value, ranked, decimals)
        return self.letters[ranked[0]] + lead

    def side(self, value: HandValue | None) -> Side:
        """The kind of action that is best for the hand, unless it is too close to call, or impossible."""
        if value is None:
            return "impossible"
        best = self.found.best_action(value)
        return "close" if best is None else side_of(best)

    # The whole grid.

    @cached_property
    def letters(self) -> dict[str, str]:
        """What stands for each action in a grid."""
        return letters_of(self.found.actions)

    @property
    def grid_title(self) -> str:
        """What the cells of the grid hold."""
        if not self.has_two_actions:
            return "The best action and its lead over the next best"
        larger, smaller = map(action_title, self.found.actions)
        return f"{larger.capitalize()} minus {smaller}"

    def legend(self) -> list[str]:
        """A line that explains the grid's letters, if it has any."""
        if self.has_two_actions:
            return []
        meanings = [f"{self.letters[action]} = {action_title(action)}" for action in self.found.actions]
        return [", ".join([*meanings, f"{UNKNOWN} = too close to call"])]

    def _hands_on(self, side: Side) -> Range:
        hands = [hand for hand, value in self.found.hands.items() if self.side(value) == side]
        return parse_range(",".join(hands))

    def conclusions(self) -> list[str]:
        """Lines for the ranges that the values imply, and for the hands that they leave open."""
        lines = []
        # The last action is the fold or the free check, which all other hands take.
        for action in self.found.actions[:-1]:
            doing = "Go all in" if action == PUSH else action_title(action).capitalize()
            lines.append(f"{doing} with: {range_with_size(best_range(self.found, action))}")
        close = self._hands_on("close")
        if close.weights:
            lines.append(f"Too close to call: {range_text(close)}")
        impossible = self._hands_on("impossible")
        if impossible.weights:
            lines.append(f"Cannot occur here: {range_text(impossible)}")
        return lines

    def footer(self) -> list[str]:
        """The lines that say what the values are."""
        return footer_of(self.spot, self.found, self.scale, self.unit)

    def tree_footer(self) -> list[str]:
        """The footer of a report that has trees."""
        if not self.found.sample:
            return self.footer()
        values, *notes = self.footer()
        digits = f"Each figure in a tree has the digits that its own interval supports; {UNKNOWN} means too few deals."
        return [values, digits, *notes]
