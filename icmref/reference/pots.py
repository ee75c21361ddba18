"""Who gets the chips when the betting has ended, and what the stacks are then worth.

`places` maps each seat that is still in to its place at the showdown.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.model.tree import End

# A model's exact equities for a table.
Worth = Callable[[Table], list[Fraction]]


def _winners(wagers: Sequence[Fraction], places: Mapping[int, int], level: Fraction) -> list[int]:
    """The best hands among those that have wagered at least this much."""
    contenders = [seat for seat in places if wagers[seat] >= level]
    best = min(places[seat] for seat in contenders)
    return [seat for seat in contenders if places[seat] == best]


def _shares(spot: Spot, pot: Fraction, winners: Sequence[int]) -> dict[int, Fraction]:
    """Each winner's part of one pot. Whole odd chips go one each, from the button's left."""
    if spot.odd_chip == "split":
        return dict.fromkeys(winners, pot / len(winners))
    seats = len(spot.stacks)
    button = spot.seats.index("BTN" if "BTN" in spot.seats else "SB")  # Heads-up, the small blind has the button.
    left_of_button = button + 1
    in_turn = sorted(winners, key=lambda seat: (seat - left_of_button) % seats)
    each, odd_chips = divmod(pot, len(winners))
    return {seat: Fraction(each + 1 if turn < odd_chips else each) for turn, seat in enumerate(in_turn)}


def settle(spot: Spot, end: End, places: Mapping[int, int]) -> list[Fraction]:
    """The stacks after the hand. Each size of wager among the players closes a pot, from the main pot up."""
    wagers = spot.wagers(end)
    stacks = [chips - wager for chips, wager in zip(spot.in_play, wagers, strict=True)]
    dead_money = spot.dead_ante
    below = Fraction(0)
    for level in sorted({wagers[seat] for seat in end.players}):
        pot = dead_money + sum(min(wager, level) - min(wager, below) for wager in wagers)
        for seat, share in _shares(spot, pot, _winners(wagers, places, level)).items():
            stacks[seat] += share
        dead_money = Fraction(0)
        below = level
    # A seat that has folded gets back whatever no player matched.
    return [stack + max(wager - below, Fraction(0)) for stack, wager in zip(stacks, wagers, strict=True)]


def bounties_won(spot: Spot, end: End, places: Mapping[int, int]) -> list[Fraction]:
    """The cash that each seat collects. A bounty goes to the winners of the last pot that its owner was in."""
    cash = [Fraction(0)] * len(spot.stacks)
    if not spot.bounties:
        return cash
    wagers = spot.wagers(end)
    stacks = settle(spot, end, places)
    for owner in end.players:
        if not stacks[owner]:
            winners = _winners(wagers, places, wagers[owner])
            for seat in winners:
                cash[seat] += spot.bounties[owner] * (1 - spot.progressive) / len(winners)
    return cash


def _prizes_of_busts(spot: Spot, after: Table) -> dict[int, Fraction]:
    """The prize of each seat that has just busted. The larger starting stack finishes higher, and equal ones share."""
    busted = [seat for seat in range(len(spot.stacks)) if not after.stacks[seat]]
    busted.sort(key=lambda seat: spot.stacks[seat], reverse=True)
    in_order = dict(zip(busted, after.prizes[len(after.live) :], strict=True))
    prizes = {}
    for seat in busted:
        shared = [in_order[other] for other in busted if spot.stacks[other] == spot.stacks[seat]]
        prizes[seat] = sum(shared, Fraction(0)) / len(shared)
    return prizes


def values(spot: Spot, end: End, places: Mapping[int, int], worth: Worth) -> list[Fraction]:
    """Each seat's equity after the hand: its prize, the bounties that it has won, and its chip share of the rest."""
    stacks = settle(spot, end, places)
    if not spot.payouts:
        return stacks
    after = Table((*stacks, *spot.other_stacks), spot.payouts)
    prizes = dict(enumerate(worth(after))) | _prizes_of_busts(spot, after)
    cash = bounties_won(spot, end, places)
    bounty_per_chip = (sum(spot.bounties) - sum(cash, Fraction(0))) / sum(after.stacks)
    return [prizes[seat] + cash[seat] + bounty_per_chip * stack for seat, stack in enumerate(stacks)]
