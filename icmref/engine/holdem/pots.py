"""The endings of a hand: chips in whole small units, handed out from the best hand down, and then their ICM values."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby
from math import lcm

import numpy as np

from icmref.engine import arrays, equity
from icmref.engine.holdem.orders import orders
from icmref.model import progress
from icmref.model.lines import Line
from icmref.model.pushfold import Leaf
from icmref.model.showdown import Places
from icmref.model.spot import Spot

# Stacks valued at once, which keeps a large field's batch small.
_BATCH_STACKS = 200_000
_BOUNTY_ROUNDINGS = 32


class Dealer:
    """Settles one spot's pots. `unit` parts of a chip make every split exact."""

    def __init__(self, spot: Spot) -> None:
        self.whole, seats = spot.odd_chip == "whole", len(spot.stacks)
        self.unit = 1 if self.whole else 6 * lcm(*(c.denominator for c in (*spot.reach, *spot.posted, spot.dead_ante)))
        self.reach, self.posted = ([int(chips * self.unit) for chips in each] for each in (spot.reach, spot.posted))
        self.dead = int(spot.dead_ante * self.unit)
        self.cash = [float(bounty * (1 - spot.progressive)) for bounty in spot.bounties[:seats]]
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

    def collect(self, all_in: tuple[int, ...], places: Places, stacks: list[int]) -> list[float]:
        """The bounty cash for each seat. The best hands that cover a busted player take that player's last chip."""
        won = [0.0] * len(stacks)
        for loser in (seat for seat in all_in if not stacks[seat]):
            covering = sorted(
                (at, seat) for at, seat in zip(places, all_in, strict=True) if self.reach[seat] >= self.reach[loser]
            )
            takers = [seat for at, seat in covering if at == covering[0][0]]
            for seat in takers:
                won[seat] += self.cash[loser] / len(takers)
        return won


def _icm(spot: Spot, stacks: arrays.Floats) -> tuple[arrays.Floats, bool, float]:
    """Each seat's equity in each row, whether the error is only an estimate, and the error."""
    seats, others, payouts = stacks.shape[1], arrays.floats(spot.other_stacks), arrays.floats(spot.payouts)
    rows, row_of = np.unique(stacks, axis=0, return_inverse=True)
    parts = np.array_split(rows, min(len(rows), len(rows) * (seats + len(others)) // _BATCH_STACKS + 1))
    values, estimated, error = [], False, 0.0
    for part in parts:
        answer = equity.answer(np.hstack([part, np.tile(others, (len(part), 1))]), payouts, "busted")
        values.append(answer.values[:, :seats].copy())
        progress.advance("Valuing the endings", len(values) / len(parts))
        estimated, error = estimated or answer.accuracy == "estimated", max(error, answer.error)
    equities, prizes = np.concatenate(values)[row_of.ravel()], arrays.padded(payouts, seats + len(others))
    for row in np.flatnonzero((stacks == 0).sum(axis=1) > 1):
        place = len(prizes)
        busted = sorted(np.flatnonzero(stacks[row] == 0).tolist(), key=spot.stacks.__getitem__)
        for _, group in groupby(busted, spot.stacks.__getitem__):
            level = list(group)
            equities[row, level], place = prizes[place - len(level) : place].mean(), place - len(level)
    return equities, estimated, error


def leaves(spot: Spot, lines: Iterable[Line]) -> tuple[list[Leaf], bool, float]:
    """Each line's endings in turn, whether the error of their equities is only an estimate, and that error."""
    dealer = Dealer(spot)
    endings = [
        (line, places, dealer.settle(line.all_in, places)) for line in lines for places in orders(len(line.all_in))
    ]
    chips = np.array([[stack / dealer.unit for stack in stacks] for _, _, stacks in endings])
    equities, estimated, error = _icm(spot, chips) if spot.payouts else (chips, False, 0.0)
    if spot.payouts and any(spot.bounties):
        cash = np.array([dealer.collect(line.all_in, places, stacks) for line, places, stacks in endings])
        in_play = float(sum(spot.stacks) + sum(spot.other_stacks))
        equities += cash + chips / in_play * (float(sum(spot.bounties)) - cash.sum(axis=1, keepdims=True))
        error += _BOUNTY_ROUNDINGS * arrays.UNIT_ROUNDOFF * float(spot.pool)
    exact = {stack: Fraction(stack, dealer.unit) for stack in {stack for _, _, stacks in endings for stack in stacks}}
    found = [
        Leaf(line.push, line.all_in, places, [exact[stack] for stack in stacks], values)
        for (line, places, stacks), values in zip(endings, equities.tolist(), strict=True)
    ]
    return found, estimated, error
