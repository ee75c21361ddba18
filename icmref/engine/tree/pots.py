"""The endings of a hand: chips in whole small units, handed out from the best hand down, and then their values."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from math import lcm

import numpy as np

from icmref.engine import arrays
from icmref.engine.showdowns.orders import orders
from icmref.engine.valuation.models import Model, Position
from icmref.model.answer import Answer
from icmref.model.lines import Line
from icmref.model.pushfold import Leaf
from icmref.model.showdown import Places
from icmref.model.spot import Spot

# Who is all in, and their places at the showdown.
Ending = tuple[tuple[int, ...], Places]

_CASH_ROUNDINGS = 8


class Dealer:
    """Settles one spot's pots. `unit` parts of a chip make every split exact."""

    def __init__(self, spot: Spot) -> None:
        self.whole, seats = spot.odd_chip == "whole", len(spot.stacks)
        self.unit = 1 if self.whole else 6 * lcm(*(c.denominator for c in (*spot.reach, *spot.posted, spot.dead_ante)))
        self.reach, self.posted = ([int(chips * self.unit) for chips in each] for each in (spot.reach, spot.posted))
        self.dead = int(spot.dead_ante * self.unit)
        self.bounties, self.progressive = spot.bounties[:seats] if spot.payouts else (), spot.progressive
        self.from_button = [1, 0] if seats == 2 else [seats - 2, seats - 1, *range(seats - 2)]

    def settle(self, all_in: tuple[int, ...], places: Places) -> list[int]:
        """Each group of tied hands, from the best down, collects what its members' bets match of all that is left."""
        left = [self.reach[seat] if seat in all_in else posted for seat, posted in enumerate(self.posted)]
        stacks, dead = [reach - bet for reach, bet in zip(self.reach, left, strict=True)], self.dead
        for place in sorted(set(places)):
            winners = [seat for seat in self.from_button if seat in all_in and places[all_in.index(seat)] == place]
            while winners := [seat for seat in winners if left[seat] or dead]:
                # The smallest live bet closes a pot, even if it is a loser's: odd chips are dealt pot by pot.
                step = min(left[seat] for seat in all_in if left[seat] or dead)
                pot, left, dead = dead + sum(min(bet, step) for bet in left), [max(0, bet - step) for bet in left], 0
                for turn, seat in enumerate(winners):
                    stacks[seat] += (pot + len(winners) - 1 - turn) // len(winners)
        return [stack + unmatched for stack, unmatched in zip(stacks, left, strict=True)]

    def collect(self, all_in: tuple[int, ...], places: Places, stacks: list[int]) -> tuple[list[float], list[Fraction]]:
        """The bounty cash for each seat, and the bounties afterwards.

        The best hands that cover a busted player take that player's last chip.
        """
        won, heads = [0.0] * len(stacks), list(self.bounties)
        for loser in (seat for seat in all_in if heads and not stacks[seat]):
            covering = sorted(
                (at, seat) for at, seat in zip(places, all_in, strict=True) if self.reach[seat] >= self.reach[loser]
            )
            takers = [seat for at, seat in covering if at == covering[0][0]]
            share, heads[loser] = heads[loser] / len(takers), Fraction(0)
            for seat in takers:
                won[seat] += float(share * (1 - self.progressive))
                heads[seat] += share * self.progressive
        return won, heads


def _pay_busts(spot: Spot, stacks: Sequence[int], prizes: arrays.Floats, equities: arrays.Floats) -> None:
    """Of those who bust together, the larger starting stack finishes higher."""
    place = len(prizes)
    busted = sorted((seat for seat, stack in enumerate(stacks) if not stack), key=spot.stacks.__getitem__)
    for _, group in groupby(busted, spot.stacks.__getitem__):
        level = list(group)
        equities[level], place = sum(prizes[place - len(level) : place]) / len(level), place - len(level)


def endings(showdowns: Iterable[tuple[int, ...]]) -> list[Ending]:
    """Each finishing order of each set of all-in seats, in turn."""
    return [(all_in, places) for all_in in showdowns for places in orders(len(all_in))]


def positions(spot: Spot, ends: Sequence[Ending]) -> tuple[list[Position], list[list[float]]]:
    """The position after each ending, and the bounty cash that each seat has won."""
    dealer, after, cash = Dealer(spot), [], []
    for ending in ends:
        stacks = dealer.settle(*ending)
        won, heads = dealer.collect(*ending, stacks)
        after.append(Position(tuple(stacks), dealer.unit, tuple(heads)))
        cash.append(won)
    return after, cash


def values(spot: Spot, ends: Sequence[Ending], model: Model) -> tuple[list[Position], Answer[arrays.Floats]]:
    """The position after each ending, and every seat's equity there as [ending][seat]."""
    (after, cash), known = positions(spot, ends), dict[Position, int]()
    rows = [known.setdefault(position, len(known)) for position in after]
    found, prizes = model(spot, list(known)), arrays.padded(arrays.floats(spot.payouts), spot.players)
    for position, equities in zip(known, found.values, strict=True):
        _pay_busts(spot, position.parts, prizes, equities)
    error = found.error + _CASH_ROUNDINGS * arrays.UNIT_ROUNDOFF * float(spot.pool) * any(spot.bounties)
    return after, Answer(found.values[rows] + np.array(cash), found.method, found.accuracy, error)


def valued(spot: Spot, showdowns: Iterable[tuple[int, ...]], model: Model) -> Answer[dict[Ending, Leaf]]:
    """Every ending of these showdowns, as a leaf after a push."""
    ends = endings(dict.fromkeys(showdowns))
    after, found = values(spot, ends, model)
    exact = {part: Fraction(part, after[0].unit) for part in {part for each in after for part in each.parts}}
    leaves = {
        ending: Leaf(True, *ending, [exact[part] for part in position.parts], equities)
        for ending, position, equities in zip(ends, after, found.values.tolist(), strict=True)
    }
    return Answer(leaves, found.method, found.accuracy, found.error)


def leaves(lines: Iterable[Line], known: Mapping[Ending, Leaf]) -> list[Leaf]:
    """Each line's endings in turn."""
    return [
        Leaf(line.push, leaf.all_in, leaf.places, leaf.stacks, leaf.equities)
        for line in lines
        for leaf in map(known.__getitem__, endings([line.all_in]))
    ]
