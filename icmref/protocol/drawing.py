"""Random parts of questions, and random changes to them.

Each call on `random` decides the ids of all later questions, so their order never changes.
"""

from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import NamedTuple

from icmref.formats.exact_json import Numeral
from icmref.model.cards import DECK, cards_text
from icmref.protocol.messages import Input

# Beyond this, a naive implementation takes long over each case, and the golden corpus has measured its reach already.
MAX_DRAWN_PLAYERS = 7

# From tables where equal stacks are common to those of a real final table.
_LARGEST_STACKS = (10, 100, 10_000, 100_000_000)
_LARGEST_PRIZE = 1000
# The chance that a table has a bust, and likewise that it may have a prize too many.
_EDGE_CHANCE = 0.1
_FLOP_CARDS = 3
_CHIP_FACTORS = (1, 3, 1000)
_PRIZE_FACTORS = (1, 7, 100)


class Dealt(NamedTuple):
    """Each player's two cards and a flop, as text."""

    hands: list[str]
    flop: str


def draw_stacks(random: Random) -> list[int]:
    """Whole stacks, one of which is sometimes zero."""
    largest = random.choice(_LARGEST_STACKS)
    players = random.randint(2, MAX_DRAWN_PLAYERS)
    stacks = [random.randint(1, largest) for _ in range(players)]
    if random.random() < _EDGE_CHANCE:
        stacks[random.randrange(players)] = 0
    return stacks


def draw_table(random: Random) -> Input:
    """Stacks, and payouts that do not rise."""
    stacks = draw_stacks(random)
    most_paid = len(stacks)
    if random.random() < _EDGE_CHANCE:
        most_paid += 1
    paid = random.randint(1, most_paid)
    payouts = [random.randint(1, _LARGEST_PRIZE) for _ in range(paid)]
    return {"stacks": stacks, "payouts": sorted(payouts, reverse=True)}


def draw_cards(random: Random, players: int) -> Dealt:
    """Hands and a flop from one deck."""
    cards = tuple(random.sample(DECK, 2 * players + _FLOP_CARDS))
    hands = [cards_text(cards[2 * seat : 2 * seat + 2]) for seat in range(players)]
    return Dealt(hands, cards_text(cards[-_FLOP_CARDS:]))


def reseated(asked: Input, key: str, random: Random) -> Input:
    """The input with the list under `key` in a random order."""
    seats = asked[key]
    return asked | {key: random.sample(seats, len(seats))}


def _scaled(amounts: Sequence[str], factor: int) -> list[Numeral]:
    return [Numeral(f"{Decimal(each) * factor:f}") for each in amounts]


def with_scaled_stacks(asked: Input, random: Random) -> Input:
    """The input with every stack multiplied by one random factor."""
    return asked | {"stacks": _scaled(asked["stacks"], random.choice(_CHIP_FACTORS))}


def with_scaled_payouts(asked: Input, random: Random) -> Input:
    """The input with every prize multiplied by one random factor."""
    return asked | {"payouts": _scaled(asked["payouts"], random.choice(_PRIZE_FACTORS))}
