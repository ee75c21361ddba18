"""One decision of an equilibrium in a tree, in words: its actions' ranges, and what a grid shows of each hand."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from icmref.model.cards import CLASSES
from icmref.model.equilibrium import rounded_ranges
from icmref.model.played import TRACE, Played
from icmref.model.range_text import range_text
from icmref.report import text
from icmref.report.grid import DECIMALS_DROPPED, NO_VALUE, Side
from icmref.report.view import action_title, letters_of, side_of
from icmref.support.wording import fixed_text

GRID_TITLE = "each hand's action and its lead over the next best, or how often a mixed hand takes its usual one"
# A tree's weights are shown in whole percents, since the digits beyond are mostly traces of the search.
_WEIGHT_DECIMALS = 2


class ActionRow(NamedTuple):
    """An action, the percentage of the seat's hands that take it, and those hands."""

    action: str
    percent: str
    hands: str


@dataclass(frozen=True)
class PlayedView:
    """A decision in the unit that it is shown in. Its values times `scale` are shown to at most `decimals`."""

    played: Played
    scale: Fraction
    decimals: int

    @cached_property
    def _letters(self) -> dict[str, str]:
        return letters_of(list(self.played.actions))

    def _signed(self, value: float, decimals: int) -> str:
        return text.signed(value * self.scale, self.played.error * self.scale, decimals)

    def _mixes(self, hand: str) -> bool:
        return self.played.actions[self.played.usual(hand)][hand] < 1 - TRACE

    def rows(self) -> list[ActionRow]:
        """A row for each action. The last is the fold or the check, which the rest of the hands take."""
        played = self.played
        *bets, passive = played.actions
        # Where the seat brings no hand, its ranges still keep the others from deviating, so they are shown whole.
        hands = played.held or CLASSES
        frequencies = {action: {hand: played.actions[action][hand] for hand in hands} for action in bets}
        ranges = {action: range_text(each) for action, each in rounded_ranges(frequencies, _WEIGHT_DECIMALS).items()}
        ranges[passive] = "the rest"
        return [
            ActionRow(action_title(action), fixed_text(100 * played.share(action), 1), taking)
            for action, taking in ranges.items()
        ]

    def cell(self, hand: str) -> str:
        """What a grid shows of the hand. `GRID_TITLE` says what that is."""
        played = self.played
        if hand not in played.hands:
            return NO_VALUE
        usual = played.usual(hand)
        if self._mixes(hand):
            return f"{self._letters[usual]}:{played.actions[usual][hand]:.0%}"
        lead = self._signed(played.lead(hand), self.decimals - DECIMALS_DROPPED)
        # A lead that its error swamps has no sign, and would run into the number of a raise.
        return self._letters[usual] + (lead if lead[0] in "+-" else f" {lead}")

    def side(self, hand: str) -> Side:
        """The kind of action that the hand takes, unless it mixes or does not get here."""
        if hand not in self.played.hands:
            return "impossible"
        return "close" if self._mixes(hand) else side_of(self.played.usual(hand))

    def legend(self) -> str:
        """A line that explains the grid's letters."""
        meanings = [f"{self._letters[action]} = {action_title(action)}" for action in self.played.actions]
        if len(self.played.hands) < len(CLASSES):
            meanings.append(f"{NO_VALUE} = does not get here")
        return ", ".join(meanings)

    def title(self, hand: str) -> str:
        """A line with how often the hand takes each action, and what each bet gains over the fold or the check."""
        played = self.played
        if hand not in played.hands:
            return ""
        *bets, passive = played.actions
        parts = []
        for action in bets:
            gain = self._signed(played.value(hand, action), self.decimals)
            parts.append(f"{action_title(action)} {played.actions[action][hand]:.0%} ({gain})")
        parts.append(f"{passive} {played.actions[passive][hand]:.0%}")
        return f"{hand}: {', '.join(parts)}"
