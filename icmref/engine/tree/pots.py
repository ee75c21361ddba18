"""Who gets the chips and the bounties: whole small parts of a chip, handed out from the best hand down."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from icmref.engine.valuation.positions import Position
from icmref.model.showdown import Places
from icmref.model.spot import Spot
from icmref.model.tree import End


class Ending(NamedTuple):
    """How the betting ended, and its players' places at the showdown."""

    end: End
    places: Places


class Settled(NamedTuple):
    """The position after an ending, and the bounty cash that each seat has won."""

    position: Position
    cash: list[float]


def _parts_of_a_chip(spot: Spot, ends: Iterable[End]) -> int:
    """So many that every amount is whole, and that a pot splits exactly among any number who can tie."""
    if spot.odd_chip == "whole":
        return 1
    amounts = {*spot.in_play, *spot.posted, spot.dead_ante}
    most_tied = 1
    for end in ends:
        most_tied = max(most_tied, len(end.players))
        amounts.update(bet.total for bet in end.bets if bet.total is not None)
    return lcm(*range(1, most_tied + 1)) * lcm(*(chips.denominator for chips in amounts))


def from_button(spot: Spot) -> list[int]:
    """The seats in the order in which they get odd chips."""
    seats = len(spot.stacks)
    small_blind, big_blind = seats - 2, seats - 1
    # Heads-up, or with a dead small blind, the seat before the big blind has the button.
    if seats == 2 or not spot.has_a_small_blind_seat:
        return [big_blind, *range(big_blind)]
    return [small_blind, big_blind, *range(small_blind)]


class Dealer:
    """Settles a spot's endings after these ends of the betting. Its amounts are in `unit` parts of a chip."""

    def __init__(self, spot: Spot, ends: Iterable[End]) -> None:
        distinct = set(ends)
        seats = len(spot.stacks)
        self.unit = _parts_of_a_chip(spot, distinct)
        self.in_play = self._parts(spot.in_play)
        self.wagers = {end: self._parts(spot.wagers(end)) for end in distinct}
        self.dead = int(spot.dead_ante * self.unit)
        self.bounties = spot.bounties[:seats] if spot.payouts else ()
        self.progressive = spot.progressive
        self.from_button = from_button(spot)

    def _parts(self, amounts: Iterable[Fraction]) -> list[int]:
        return [chips.numerator * self.unit // chips.denominator for chips in amounts]

    def stacks(self, end: End, places: Places) -> list[int]:
        """Each group of tied hands, from the best down, collects what its members' wagers match of all that is left."""
        left = self.wagers[end]
        stacks = [chips - wager for chips, wager in zip(self.in_play, left, strict=True)]
        place_of = dict(zip(end.players, places, strict=True))
        dead = self.dead
        for place in sorted(set(places)):
            tied = [seat for seat in self.from_button if place_of.get(seat) == place]
            # A big blind whose ante took all its chips has wagered nothing, and can still win that ante.
            while winners := [seat for seat in tied if left[seat] or dead]:
                # The smallest live wager closes a pot, even if it is a loser's: odd chips are dealt pot by pot.
                level = min(left[seat] for seat in end.players if left[seat] or dead)
                pot = dead + sum(min(wager, level) for wager in left)
                each, odd_parts = divmod(pot, len(winners))
                for turn, seat in enumerate(winners):
                    stacks[seat] += each + 1 if turn < odd_parts else each
                left = [max(0, wager - level) for wager in left]
                dead = 0
        return [stack + unmatched for stack, unmatched in zip(stacks, left, strict=True)]

    def _takers(self, end: End, places: Places, loser: int) -> list[int]:
        """The best hands among those that cover a busted player, which take that player's last chip."""
        wagers = self.wagers[end]
        covering = {seat: at for seat, at in zip(end.players, places, strict=True) if wagers[seat] >= wagers[loser]}
        best = min(covering.values())
        return [seat for seat, at in covering.items() if at == best]

    def settle(self, end: End, places: Places) -> Settled:
        """The chips and the bounties after one ending."""
        if end.is_open:  # No pot has been won yet, so the position is the one before the hand.
            *others, big_blind = self.in_play
            return Settled(
                Position((*others, big_blind + self.dead), self.unit, tuple(self.bounties)), [0.0] * len(self.in_play)
            )
        stacks = self.stacks(end, places)
        cash = [0.0] * len(stacks)
        heads = list(self.bounties)
        knocked_out = [seat for seat in end.players if not stacks[seat]] if heads else []
        for loser in knocked_out:
            takers = self._takers(end, places, loser)
            share = heads[loser] / len(takers)
            heads[loser] = Fraction(0)
            for seat in takers:
                cash[seat] += float(share * (1 - self.progressive))
                heads[seat] += share * self.progressive
        return Settled(Position(tuple(stacks), self.unit, tuple(heads)), cash)
