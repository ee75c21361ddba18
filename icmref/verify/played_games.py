"""The game in which one decision of a played hand is judged. docs/played.md, "The game that is solved"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from icmref.formats.histories.hand import Action, Hand
from icmref.model.betting import tree_of
from icmref.model.plays import Play
from icmref.model.ranges import NO_HANDS
from icmref.model.spot import DEFAULT_MAX_ALL_IN, RangeKey, Spot
from icmref.model.tree import CALL, CHECK, FOLD, PUSH, Decision, Turn, path_to


class Moment(NamedTuple):
    """A decision of a hand, the action that was taken there, and the same for all that came before it."""

    decision: Decision
    action: Action
    before: Sequence[tuple[Decision, Action]]

    @property
    def faces_an_all_in(self) -> bool:
        """Whether the largest bet so far is an all-in."""
        bets = [action for _, action in self.before if action.bet]
        largest = max((bet.total for bet in bets), default=None)
        return any(bet.name == PUSH and bet.total == largest for bet in bets)

    @property
    def is_all_in_or_fold(self) -> bool:
        """Whether the player went all in, called an all-in, or folded."""
        return self.action.name in (PUSH, FOLD) or (self.action.name == CALL and self.faces_an_all_in)

    def effective_stack(self, hand: Hand) -> Fraction:
        """The most that the player can lose to anyone who is still in, in big blinds, before posting."""
        folded = {action.seat for _, action in self.before if action.name == FOLD}
        others = [seat.chips for index, seat in enumerate(hand.seats) if index not in (*folded, self.action.seat)]
        return min(hand.seats[self.action.seat].chips, max(others)) / hand.stakes.big_blind


def moments(hand: Hand, seat: int) -> Iterator[Moment]:
    """Each decision that this seat took before the flop."""
    decisions = list(hand.decisions())
    for count, (decision, action) in enumerate(decisions):
        if action.seat == seat:
            yield Moment(decision, action, decisions[:count])


def _cap(table: Spot, moment: Moment) -> int:
    """The cap that was asked for, or else the usual one, raised if it would keep out a seat that really came in."""
    if table.max_all_in is not None:
        return table.max_all_in
    entering = {moment.decision.seat, *table.forced, *(bet.seat for bet in moment.decision.bets)}
    return max(DEFAULT_MAX_ALL_IN, len(entering))


def filling_the_cap(table: Spot, moment: Moment) -> Moment | None:
    """The earlier bet that filled the usual cap, if the cap has had to rise for this decision."""
    if table.max_all_in is not None or _cap(table, moment) == DEFAULT_MAX_ALL_IN:
        return None
    entered = set(table.forced)
    for count, (decision, action) in enumerate(moment.before):
        if action.bet:
            entered.add(action.seat)
            if len(entered) == DEFAULT_MAX_ALL_IN:
                return Moment(decision, action, moment.before[:count])
    return None


def game_of(table: Spot, moment: Moment, bets: Sequence[str]) -> Spot:
    """The table's game at this decision, where the player may fold, check if that is free, or make one of `bets`.

    A seat that bet before has that bet and no other. With a push beside it, the equilibrium might never make the real
    bet, and the decision would then never be met. Everywhere else a seat goes all in or folds.
    """
    ranges: dict[RangeKey, Play] = {}
    locks: dict[RangeKey, Play] = {}
    for decision, action in moment.before:
        if action.name not in (FOLD, CHECK, PUSH):
            ranges[decision] = {action.name: NO_HANDS}
        # Where folded cards do not count, what such a seat would have played has no bearing on what follows.
        if action.name == FOLD and not decision.bets and table.card_removal == "active":
            locks[decision] = NO_HANDS
    if list(bets) != [PUSH]:
        ranges[moment.decision] = dict.fromkeys(bets, NO_HANDS)
    return replace(table, decision=moment.decision, ranges=ranges, locks=locks, max_all_in=_cap(table, moment))


def bets_offered(table: Spot, hand: Hand, moment: Moment) -> list[str]:
    """A push and, against an all-in, a call if that keeps chips back from someone who could win them.

    No other call is offered: with the flop checked down, it would look better than it is.
    """
    if not moment.faces_an_all_in:
        return [PUSH]
    to_match = max(action.total for _, action in moment.before)
    could_lose = moment.effective_stack(hand) * hand.stakes.big_blind - table.ante
    own = table.in_play[moment.decision.seat] - table.ante
    return [PUSH, CALL] if min(own, could_lose) > to_match or moment.action.name == CALL else [PUSH]


def turn_at(game: Spot) -> Turn | None:
    """The turn at the game's decision, or None if its tree has no choice there."""
    path = path_to(tree_of(game), game.decision)
    if path is None:
        return None
    _, turn = path
    return turn if turn.is_choice else None
