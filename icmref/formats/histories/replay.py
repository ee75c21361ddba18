"""A hand's betting played through, chip by chip, to see that it adds up."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from icmref.formats.histories.hand import Action, Seat
from icmref.formats.histories.posting import Paid
from icmref.formats.histories.transcript import PREFLOP, Entry, Verb
from icmref.model.tree import CALL, CHECK, FOLD, PUSH
from icmref.support.errors import InputError
from icmref.support.wording import amount_text, quote

_NOTHING = Fraction(0)


class Replay:
    """The betting so far. Seats go by their index in acting order, and `actions` holds those before the flop."""

    def __init__(self, seats: Sequence[Seat], paid: Sequence[Paid], big_blind: Fraction, dead: Fraction) -> None:
        """`dead` is a big blind's ante, which is no part of that seat's wager."""
        self.actions: list[Action] = []
        self._seats = seats
        self._index_of = {seat.number: index for index, seat in enumerate(seats)}
        self._dead = dead
        self._behind = [seat.chips - sum(each) for seat, each in zip(seats, paid, strict=True)]
        self._in_front = [each.blind for each in paid]
        self._level = big_blind  # What a call must match.
        self._street = PREFLOP
        self._live = set(range(len(seats)))
        self._waiting = [seat for seat in range(len(seats)) if self._behind[seat]]  # Before the flop, in turn.

    def _name(self, seat: int) -> str:
        return quote(self._seats[seat].player)

    def _most_of_others(self, seat: int) -> Fraction:
        """The most that any other seat in the hand can have in front on this street."""
        others = self._live - {seat}
        return max((self._in_front[other] + self._behind[other] for other in others), default=_NOTHING)

    def _has_a_choice(self, seat: int) -> bool:
        """Whether the seat has anything to call, or anyone to bet against."""
        return self._most_of_others(seat) > self._in_front[seat] or any(
            self._behind[other] for other in self._live - {seat}
        )

    def _start_street(self, street: int) -> None:
        if self._street == PREFLOP:
            self._check_nobody_waits()
        self._street = street
        self._in_front = [_NOTHING] * len(self._seats)
        self._level = _NOTHING

    def _check_nobody_waits(self) -> None:
        for seat in self._waiting:
            if self._has_a_choice(seat):
                raise InputError(f"{self._name(seat)} has yet to act when the betting before the flop ends")

    def _added(self, seat: int, entry: Entry) -> Fraction:
        """The chips that an entry adds, which must be a sum that the seat could add."""
        behind = self._behind[seat]
        to_call = min(behind, self._level - self._in_front[seat])
        # Against a short big blind alone, some sites have a seat match only what was posted.
        least = max(_NOTHING, min(to_call, self._most_of_others(seat) - self._in_front[seat]))
        if entry.verb is Verb.CHECK:
            added = _NOTHING
        elif entry.amount is None:
            added = to_call
        elif entry.verb is Verb.RAISE_TO:
            added = entry.amount - self._in_front[seat]
        else:
            added = entry.amount

        puts_in = f"{self._name(seat)} puts in {amount_text(added)}"
        if added > behind or (entry.says_all_in and added < behind):
            manner = " to be all in" if entry.says_all_in else ""
            raise InputError(f"{puts_in}{manner}, but has {amount_text(behind)}")
        is_a_raise = added > to_call and entry.verb is not Verb.CALL
        if not is_a_raise and added not in (least, to_call):
            raise InputError(f"{puts_in}, where there is {amount_text(to_call)} to call")
        return added

    def _action(self, seat: int, added: Fraction) -> Action:
        """The action by its name in a betting tree, once its chips are in front."""
        total = self._in_front[seat]
        if not self._behind[seat] or total >= self._most_of_others(seat):
            return Action(seat, PUSH, total)
        if total > self._level:
            return Action(seat, amount_text(total), total)
        return Action(seat, CALL if added else CHECK, total)

    def _take_turn(self, seat: int) -> None:
        if not self._waiting:
            raise InputError(f"{self._name(seat)} acts after the betting is over")
        if self._waiting[0] != seat:
            raise InputError(f"{self._name(seat)} acts when it is the turn of {self._name(self._waiting[0])}")
        del self._waiting[0]

    def take(self, entry: Entry) -> None:
        """Move on by one action."""
        if entry.street != self._street:
            self._start_street(entry.street)
        seat = self._index_of[entry.seat]
        if seat not in self._live:
            raise InputError(f"{self._name(seat)} acts after folding")
        is_passive = entry.verb in (Verb.FOLD, Verb.CHECK) or entry.amount == 0
        if not self._behind[seat] and is_passive:
            return  # Some sites give a line to a seat that posting has put all in.

        is_preflop = self._street == PREFLOP
        is_a_decision = is_preflop and self._most_of_others(seat) > self._in_front[seat]
        if is_preflop:
            self._take_turn(seat)
        if entry.verb is Verb.FOLD:
            self._live.remove(seat)
            action = Action(seat, FOLD, self._in_front[seat])
        else:
            action = self._bet(seat, self._added(seat, entry))
        if is_a_decision:
            self.actions.append(action)

    def _bet(self, seat: int, added: Fraction) -> Action:
        self._behind[seat] -= added
        self._in_front[seat] += added
        action = self._action(seat, added)
        if self._in_front[seat] > self._level:
            self._level = self._in_front[seat]
            answering = [other for other in self._live - {seat} if self._behind[other]]
            self._waiting = sorted(answering, key=lambda other: (other < seat, other))
        return action

    def check_pots(self, pots: Mapping[str, Fraction]) -> None:
        """Refuse a figure that is not the sum of the chips bet. Sites differ on whether an uncalled bet counts."""
        if pots and self._street == PREFLOP:
            self._check_nobody_waits()
        wagers = [seat.chips - behind for seat, behind in zip(self._seats, self._behind, strict=True)]
        put_in = sum(wagers, _NOTHING)
        wagers[-1] -= self._dead
        largest, second = sorted(wagers, reverse=True)[:2]
        called = put_in - (largest - second)
        for name, stated in pots.items():
            if stated not in (put_in, called):
                raise InputError(f"{name} is {amount_text(stated)}, but the bets come to {amount_text(called)}")
