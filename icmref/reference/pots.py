"""Who gets the chips, and what the stacks are then worth."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial

from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.reference import exact, weitzman
from icmref.support.errors import UnsupportedError

MODELS: dict[str, Callable[[Table], list[Fraction]]] = {
    "icm": exact.table_equities,
    "weitzman": weitzman.table_equities,
    "weitzman-shared": partial(weitzman.table_equities, shared=True),
}


def check_model(spot: Spot) -> None:
    """Refuse a model that has no exact values."""
    if spot.model not in (*MODELS, "chips"):
        raise UnsupportedError(f"the reference has no exact values for the model {spot.model}; use the engine")


def _shares(spot: Spot, pot: Fraction, winners: Sequence[int]) -> dict[int, Fraction]:
    if spot.odd_chip == "split":
        return dict.fromkeys(winners, pot / len(winners))
    seats = len(spot.stacks)
    left_of_button = 1 if seats == 2 else seats - 2  # Heads-up, the small blind has the button.
    each, odd = divmod(pot, len(winners))
    in_turn = sorted(winners, key=lambda seat: (seat - left_of_button) % seats)
    return {seat: Fraction(each + (turn < odd)) for turn, seat in enumerate(in_turn)}


def settle(spot: Spot, places: Mapping[int, int]) -> list[Fraction]:
    """The stacks after the hand. `places` holds the place of each seat that is in; the others have folded."""
    bets = [spot.reach[seat] if seat in places else posted for seat, posted in enumerate(spot.posted)]
    stacks = [reach - bet for reach, bet in zip(spot.reach, bets, strict=True)]
    pot, lower = spot.dead_ante, Fraction(0)
    for level in sorted({bets[seat] for seat in places}):
        pot += sum(min(bet, level) - min(bet, lower) for bet in bets)
        contenders = [seat for seat in places if bets[seat] >= level]
        best = min(places[seat] for seat in contenders)
        for seat, share in _shares(spot, pot, [seat for seat in contenders if places[seat] == best]).items():
            stacks[seat] += share
        pot, lower = Fraction(0), level
    # A blind that folded gets back whatever nobody matched.
    return [stack + max(bet - lower, Fraction(0)) for stack, bet in zip(stacks, bets, strict=True)]


def bounties_won(spot: Spot, stacks: Sequence[Fraction], places: Mapping[int, int]) -> list[Fraction]:
    """The cash that each seat collects. A bounty goes to the winners of the last pot that its owner was in."""
    cash = [Fraction(0)] * len(stacks)
    for owner in (seat for seat in places if spot.bounties and not stacks[seat]):
        contenders = [seat for seat in places if spot.reach[seat] >= spot.reach[owner]]
        winners = [seat for seat in contenders if places[seat] == min(places[other] for other in contenders)]
        for seat in winners:
            cash[seat] += spot.bounties[owner] * (1 - spot.progressive) / len(winners)
    return cash


def values(spot: Spot, stacks: Sequence[Fraction], places: Mapping[int, int]) -> list[Fraction]:
    """Each seat's equity with these stacks. Of those just busted, the larger starting stack finishes higher."""
    if not spot.payouts:
        return list(stacks)
    cash = bounties_won(spot, stacks, places)
    table = Table((*stacks, *spot.other_stacks), spot.payouts)
    equities = MODELS[spot.model](table)[: len(stacks)]
    busted = sorted((seat for seat, stack in enumerate(stacks) if not stack), key=lambda seat: -spot.stacks[seat])
    prizes = dict(zip(busted, table.prizes[len(table.live) :], strict=True))
    for seat in busted:
        shared = [prizes[other] for other in busted if spot.stacks[other] == spot.stacks[seat]]
        equities[seat] = sum(shared, Fraction(0)) / len(shared)
    # The bounties that remain go by chip share.
    per_chip = (sum(spot.bounties) - sum(cash, Fraction(0))) / sum(table.stacks)
    return [equity + won + per_chip * stack for equity, won, stack in zip(equities, cash, stacks, strict=True)]
