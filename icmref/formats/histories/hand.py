"""The record of one hand, whatever site it came from. Only `checking.checked` makes one."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from icmref.model.tree import FOLD, PUSH, Bet, Decision


class Seat(NamedTuple):
    """A player who is dealt in. `chips` is before posting, and `cards` is text such as `AsKh`, where it is known."""

    number: int
    player: str
    chips: Fraction
    bounty: Fraction = Fraction(0)
    cards: str | None = None


class Stakes(NamedTuple):
    """The blinds and antes as they were really posted, or would have been by a player with enough chips."""

    small_blind: Fraction
    big_blind: Fraction
    ante: Fraction = Fraction(0)
    bb_ante: Fraction = Fraction(0)
    is_ante_first: bool = False  # Whether a big blind who could not cover both paid the `bb_ante` before the blind.
    is_small_blind_dead: bool = False  # Whether the seat before the big blind is the button's, and posts nothing.

    def spot_keys(self) -> dict[str, Any]:
        """The keys of a spot that say this."""
        keys: dict[str, Any] = {"blinds": [self.small_blind, self.big_blind]}
        if self.ante:
            keys["ante"] = self.ante
        if self.bb_ante:
            keys["bb_ante"] = self.bb_ante
        if self.is_ante_first:
            keys["bb_ante_order"] = "ante first"
        if self.is_small_blind_dead:
            keys["dead_small_blind"] = True
        return keys


class Action(NamedTuple):
    """What the seat with this index did before the flop. `total` is what it then had in front, antes aside.

    `name` is the action's name in a betting tree: `fold`, `check`, `call`, `push` or the total that was raised to.
    A bet of all that anyone else can match is a `push`, even if it leaves chips behind.
    """

    seat: int
    name: str
    total: Fraction

    @property
    def bet(self) -> Bet | None:
        """The bet that it makes in a betting tree, or None for a fold."""
        if self.name == FOLD:
            return None
        return Bet(self.seat, None if self.name == PUSH else self.total)


@dataclass(frozen=True)
class Hand:
    """One hand whose chips add up. Seats are in acting order, the big blind last.

    A hand that is `not_a_spot`, such as one of Omaha, has its seats and nothing else that can be relied on.
    """

    name: str
    site: str
    seats: tuple[Seat, ...]
    stakes: Stakes
    actions: tuple[Action, ...] = ()
    hero: int | None = None  # The index of the player whose history it is.
    progressive: Fraction = Fraction(0)
    tournament: str | None = None  # The site's number for it.
    is_cash: bool = False
    not_a_spot: str | None = None
    notes: tuple[str, ...] = ()
    source: str = ""  # The file within a zip or a folder.

    def decisions(self) -> Iterator[tuple[Decision, Action]]:
        """Each decision before the flop as a spot names it, with the action that was taken there."""
        bets: tuple[Bet, ...] = ()
        for action in self.actions:
            yield Decision(action.seat, bets), action
            if action.bet:
                bets += (action.bet,)


@dataclass(frozen=True)
class Refusal:
    """A hand that cannot be read, or a whole file if it has no `name`. `reason` is a message that names the hand."""

    reason: str
    name: str | None = None
    site: str | None = None
    source: str = ""
