"""The rules of no-limit betting before the flop, which build a spot's tree. docs/trees.md states them.

At each decision the tree holds the actions that the spot lists there, and a fold or a check. Where it lists none, or
only a range, that action is a push. The spot's `raises` and `calls` offer more at every decision that is not locked.
Every amount here is a wager, and so includes the ante.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import Literal, NamedTuple

from icmref.model.plays import NAMED_ACTIONS, actions_of
from icmref.model.ranges import NO_HANDS
from icmref.model.spot import Spot
from icmref.model.tree import CALL, CHECK, FOLD, PUSH, Bet, Branch, Decision, End, Node, Turn, choices, nodes, path_to
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import amount_text

# Why a seat has no choice: too many are in already, or nobody is left who could make it pay more.
_Obstacle = Literal["capped", "covered"]


class _State(NamedTuple):
    """How the betting stands."""

    waiting: tuple[int, ...]  # The seats that have yet to act, in order.
    live: frozenset[int]  # Those that have not folded.
    all_in: frozenset[int]
    bets: tuple[Bet, ...]
    wagers: Mapping[int, Fraction]  # Of those who have entered the pot.
    level: Fraction  # What a call must match.
    least_raise: Fraction  # The size of the last full raise.
    raises: int = 0  # How often the level has gone up.


@dataclass(frozen=True)
class _Rules:
    spot: Spot

    # Whose turn it is.

    def first_state(self) -> _State:
        spot = self.spot
        seats = range(len(spot.stacks))
        return _State(
            waiting=tuple(seat for seat in seats if seat not in spot.forced),
            live=frozenset(seats),
            all_in=frozenset(spot.forced),
            bets=(),
            wagers={seat: spot.posted[seat] for seat in spot.forced},
            level=spot.ante + spot.blinds[1],
            least_raise=spot.blinds[1],
        )

    def obstacle(self, state: _State) -> _Obstacle | None:
        """What leaves the next seat no choice, if anything does."""
        seat = state.waiting[0]
        if seat in state.wagers:
            return None
        if len(state.wagers) >= self.spot.cap:
            return "capped"
        others = state.live - {seat}
        if others <= state.all_in and all(state.wagers[other] <= self.spot.posted[seat] for other in others):
            return "covered"
        return None

    def _end(self, state: _State, is_open: bool) -> End:
        # A seat that posting put all in has made no bet, and neither has a big blind that gets a walk.
        last_bets = {seat: Bet(seat) for seat in state.live if seat in state.all_in or len(state.live) == 1}
        last_bets |= {bet.seat: bet for bet in state.bets}
        return End(tuple(sorted(state.live)), tuple(last_bets[seat] for seat in sorted(last_bets)), is_open)

    def node(self, state: _State) -> Node:
        """The tree from here on."""
        spot = self.spot
        if len(state.live) == 1 or not state.waiting:
            sees_a_flop = len(state.live - state.all_in) > 1
            return self._end(state, is_open=spot.leaves_out_play and sees_a_flop)
        decision = Decision(state.waiting[0], state.bets)
        if spot.leaves_out_play and self.obstacle(state) is None and spot.play_for(decision) is None:
            return self._end(state, is_open=True)
        return Turn(decision, lambda: tuple(self._branches(state, decision)))

    # What an action does.

    def after_fold(self, state: _State) -> _State:
        return state._replace(waiting=state.waiting[1:], live=state.live - {state.waiting[0]})

    def after_wager(self, state: _State, wager: Fraction) -> _State:
        seat = state.waiting[0]
        is_all_in = wager == self.spot.in_play[seat]
        after = state._replace(
            waiting=state.waiting[1:],
            all_in=state.all_in | {seat} if is_all_in else state.all_in,
            bets=(*state.bets, Bet(seat, None if is_all_in else wager - self.spot.ante)),
            wagers={**state.wagers, seat: wager},
        )
        if wager <= state.level:
            return after
        # Whoever has chips must answer a raise, in turn from the raiser's left.
        answering = sorted(after.live - after.all_in - {seat}, key=lambda other: (other < seat, other))
        least_raise = max(state.least_raise, wager - state.level)
        return after._replace(waiting=tuple(answering), level=wager, least_raise=least_raise, raises=state.raises + 1)

    # Which actions are allowed.

    def _most_of_others(self, state: _State) -> Fraction:
        """The most that any other seat in the hand can wager."""
        return max(self.spot.in_play[seat] for seat in state.live if seat != state.waiting[0])

    def _is_closed(self, state: _State) -> bool:
        """Whether the seat has acted, faces less than a full raise since, and so may not raise those who have chips."""
        seat = state.waiting[0]
        if self.spot.reopens_betting or self.spot.leaves_out_play:
            return False  # HRC's trees reopen the betting where the rules do not, and are valued as they stand.
        if seat not in state.wagers or state.level - state.wagers[seat] >= state.least_raise:
            return False
        return min(self.spot.in_play[seat], self._most_of_others(state)) > state.level

    def _can_check(self, state: _State) -> bool:
        seat = state.waiting[0]
        return not self.spot.is_push_fold and seat not in state.wagers and self.spot.posted[seat] == state.level

    def _total_wager(self, state: _State, action: str, is_named: bool) -> Fraction:
        """The wager of a raise to a total. A stand-in serves stacks of every size, so a short one goes all in."""
        spot = self.spot
        wager = spot.ante + Fraction(action)
        chips = spot.in_play[state.waiting[0]]
        if wager > chips and is_named:
            raise InputError(f"the seat has only {amount_text(chips - spot.ante)}, antes aside")
        if spot.odd_chip == "whole" and wager.denominator > 1:
            raise InputError('odd_chip = "whole" needs whole numbers of chips')
        least = state.level + state.least_raise
        # A raise that puts every other seat all in is as good as any larger one.
        is_enough = wager >= min(least, chips, max(state.level, self._most_of_others(state)))
        if not is_enough and wager != state.level:
            raise InputError(f"the least raise is to {amount_text(least - spot.ante)}")
        return min(wager, chips)

    def _wager(self, state: _State, action: str, is_named: bool) -> Fraction | None:
        """What the action wagers, or None for a fold. `is_named` says whether it is listed for this very decision."""
        chips = self.spot.in_play[state.waiting[0]]
        if action == FOLD:
            return None
        if action == CHECK and not self._can_check(state):
            raise InputError("there is a bet to call")
        if action in (CHECK, CALL):
            return min(state.level, chips)
        wager = chips if action == PUSH else self._total_wager(state, action, is_named)
        if wager > state.level and self._is_closed(state):
            if is_named:
                raise InputError('an all-in short of a full raise does not reopen the betting; list "call"')
            return state.level
        return wager

    def _offered(self, state: _State) -> Iterator[str]:
        """The actions that `raises` and `calls` offer here. One that comes to the same as a push is left to that."""
        spot = self.spot
        all_in = min(spot.in_play[state.waiting[0]], self._most_of_others(state))
        if spot.calls and state.level < all_in and not self._can_check(state):
            yield CALL
        if state.raises < len(spot.raises) and not self._is_closed(state):
            for size in spot.raises[state.raises]:
                total = max(size * (state.level - spot.ante), state.level + state.least_raise - spot.ante)
                if spot.odd_chip == "whole":
                    total = Fraction(ceil(total))
                if spot.ante + total < all_in:
                    yield amount_text(total)
        yield PUSH

    def _listed(self, state: _State, decision: Decision) -> Iterator[tuple[str, Fraction | None]]:
        """Each action with its wager. The one that the other hands take comes first."""
        spot = self.spot
        passive = CHECK if self._can_check(state) else FOLD
        yield passive, self._wager(state, passive, is_named=True)
        play = spot.play_for(decision)
        if play is None:
            play = NO_HANDS
        has_own_play = spot.locks.get(decision) is play or spot.ranges.get(decision) is play
        actions = actions_of(play)
        if (spot.raises or spot.calls) and spot.lock_for(decision) is None:
            actions = dict.fromkeys(self._offered(state), NO_HANDS) | dict(actions)
        for action, hands in actions.items():
            try:
                wager = self._wager(state, action, is_named=has_own_play and bool(hands.weights))
            except InputError as error:
                what = action if action in NAMED_ACTIONS else f"a raise to {action}"
                raise InputError(f'{what} is not allowed at "{spot.name(decision)}": {error}') from None
            if action == PUSH and wager != spot.in_play[decision.seat]:
                yield CALL, wager  # The betting is closed to this seat, so those hands call.
            yield action, wager

    def _branch(self, state: _State, names: list[str], wager: Fraction | None) -> Branch:
        after = self.after_fold(state) if wager is None else self.after_wager(state, wager)
        return Branch(names[0], None if wager is None else after.bets[-1], self.node(after), tuple(names[1:]))

    def _branches(self, state: _State, decision: Decision) -> Iterator[Branch]:
        """A branch for each wager, from the largest down to a fold. Actions that wager the same share one."""
        obstacle = self.obstacle(state)
        names_by_wager: dict[Fraction | None, list[str]] = {}
        if obstacle == "capped":
            names_by_wager[None] = [FOLD]
        elif obstacle == "covered":
            # Staying in is the same as going all in, since what nobody matches goes back.
            names_by_wager[self.spot.in_play[decision.seat]] = [PUSH]
        else:
            for action, wager in self._listed(state, decision):
                names = names_by_wager.setdefault(wager, [])
                if action not in names:
                    names.append(action)
        for wager in sorted(names_by_wager, key=lambda wager: -1 if wager is None else wager, reverse=True):
            yield self._branch(state, names_by_wager[wager], wager)


class _SameTree:
    """A spot as the key of a cache. Two are equal if they share all that a tree depends on."""

    def __init__(self, spot: Spot) -> None:
        self.spot = spot
        self._key: tuple[object, ...] = (spot.in_play, spot.posted, spot.ante, spot.blinds, spot.cap)
        if not spot.is_push_fold or spot.leaves_out_play:
            # A spot's ranges never change, and the cache keeps them alive, so their identity stands for them.
            self._key += (id(spot.ranges), id(spot.locks), spot.odd_chip, spot.raises, spot.calls)
            self._key += (spot.leaves_out_play, spot.reopens_betting)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameTree) and self._key == other._key


@lru_cache(maxsize=32)
def _tree(key: _SameTree) -> Node:
    rules = _Rules(key.spot)
    return rules.node(rules.first_state())


def tree_of(spot: Spot) -> Node:
    """The betting tree of the whole hand."""
    if len(spot.forced) > spot.cap:
        raise UnsupportedError(f"posting puts {len(spot.forced)} players all in, and max_all_in is {spot.cap}")
    return _tree(_SameTree(spot))


def in_order(found: list[Decision]) -> list[Decision]:
    """The decisions seat by seat, and those that face fewer bets first."""

    def key(decision: Decision) -> tuple[object, ...]:
        bets = [(bet.seat, bet.total is None, bet.total or 0) for bet in decision.bets]
        return decision.seat, len(bets), bets

    return sorted(found, key=key)


def decisions(spot: Spot) -> list[Decision]:
    """Every decision of the hand at which there is a choice."""
    return in_order([turn.decision for turn in choices(tree_of(spot))])


def first_decision(spot: Spot) -> Decision:
    """The hand's first decision, in a hand that has one."""
    return next(node.decision for node in nodes(tree_of(spot)) if isinstance(node, Turn) and node.is_choice)


def has_a_decision(spot: Spot) -> bool:
    """Whether any seat has a choice."""
    return any(isinstance(node, Turn) and node.is_choice for node in nodes(tree_of(spot)))


def cap_in_words(spot: Spot) -> str:
    """The rule of the cap, as a message states it."""
    return f"at most {spot.cap} players {'are all in at once' if spot.is_push_fold else 'enter the pot'}"


def cap_binds(spot: Spot, entered: Collection[int]) -> bool:
    """Whether, in a hand in which these seats enter the pot, the cap folds a seat that has chips to act with."""
    if len(entered) < spot.cap:
        return False
    able_to_act = [seat for seat in range(len(spot.stacks)) if seat not in spot.forced]
    # The cap is reached by the last to enter, so the last seat to act has a choice only if it is one of them.
    return bool(able_to_act) and able_to_act[-1] not in entered


def actions_before(spot: Spot, decision: Decision) -> Iterator[tuple[Decision, str]]:
    """Each bet before this decision, as the decision at which it was made and the name of its action."""
    level = spot.blinds[1]
    for count, bet in enumerate(decision.bets):
        total = spot.in_play[bet.seat] - spot.ante if bet.total is None else bet.total
        if bet.total is None:
            action = PUSH
        elif total == level:
            action = CALL
        else:
            action = amount_text(total)
        level = max(level, total)
        yield Decision(bet.seat, decision.bets[:count]), action


def _missing_flags(spot: Spot, decision: Decision) -> Iterator[str]:
    """The flag for each bet before this decision whose range the spot does not give."""
    for earlier, action in actions_before(spot, decision):
        play = spot.play_for(earlier)
        if play is None or action not in actions_of(play):
            yield spot.range_flag(earlier, action)


def _why_not(spot: Spot, decision: Decision) -> str:
    """Why the tree has no choice at this decision, found by following its bets."""
    if decision.seat in spot.forced:
        return "posting has put that seat all in"
    node = tree_of(spot)
    while isinstance(node, Turn):
        seat = node.decision.seat
        to_come = decision.bets[len(node.decision.bets) :]
        is_capped = not node.is_choice and node.branches[0].bet is None
        is_wanted = seat == (to_come[0].seat if to_come else decision.seat)
        if is_wanted and is_capped:
            return f"{cap_in_words(spot)}, and later seats fold"
        if is_wanted and not to_come and node.branches[0].action == CHECK:
            return "that seat can only check, since no raise or push is listed for it"
        if is_wanted and not to_come:
            return "that seat has nothing to call"
        wanted = to_come[0] if is_wanted else None
        branch = next((branch for branch in node.branches if branch.bet == wanted), None)
        if branch is None:
            listed = ", ".join(branch.action for branch in reversed(node.branches))
            return f'the actions at "{spot.name(node.decision)}" are {listed}'
        node = branch.node
    if node.is_open:
        return "the play that leads to it is left out"
    if decision.seat in node.players:
        return "that seat has nothing to call"
    return "that seat has folded by then"


def is_decision(spot: Spot, decision: Decision) -> bool:
    """Whether the tree has a choice at this decision."""
    path = path_to(tree_of(spot), decision)
    return path is not None and path[1].is_choice


def check_decision(spot: Spot, decision: Decision) -> None:
    """Refuse a decision at which there is no choice, and say why there is none."""
    if is_decision(spot, decision):
        return
    refusal = InputError(f'there is no decision "{spot.name(decision)}": {_why_not(spot, decision)}')
    # A bet that is not all in is in the tree only once it has a range, and the first such range lifts the usual cap.
    has_sized_bets = any(bet.total is not None for bet in decision.bets)
    if has_sized_bets and (flags := " ".join(_missing_flags(spot, decision))):
        refusal.add_note(f"so add {flags}")
    raise refusal
