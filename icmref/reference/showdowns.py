"""Showdowns by visiting every board of every deal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from math import comb, prod
from random import Random

import numpy as np

from icmref.model.cards import DECK, Combo
from icmref.model.ranges import Range
from icmref.model.showdown import NO_DEAL, Matchup, Places, Showdown
from icmref.reference.boards import all_boards
from icmref.support import progress
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import duration

# For forecasts, measured on the machine of docs/benchmarks.md.
_SECONDS_A_BOARD_A_HAND = 1.5e-8
_SECONDS_A_HAND = 4e-5
_TRIALS = 300
_WORTH_SAYING = 5
_MAX_SECONDS = 86_400

Renaming = tuple[int, ...]


def _renamed(cards: Sequence[int], suits: Renaming) -> tuple[int, ...]:
    return tuple(sorted((card - card % 4 + suits[card % 4] for card in cards), reverse=True))


def _symmetries(matchup: Matchup) -> list[Renaming]:
    """The renamings of suits that change nothing in the question."""
    return [
        suits
        for suits in permutations(range(4))
        if all(set(_renamed(cards, suits)) == set(cards) for cards in (matchup.board, matchup.dead))
        and all(
            {_renamed(combo, suits): w for combo, w in each.weights.items()} == each.weights for each in matchup.ranges
        )
    ]


def _deals(ranges: Sequence[Range], used: set[int], symmetries: list[Renaming]) -> Iterator[tuple[list[Combo], int]]:
    """Each deal with its weight. One deal stands for all that differ from it by a symmetry."""
    if not ranges:
        yield [], 1
        return
    for combo, weight in ranges[0].weights.items():
        if used.isdisjoint(combo) and combo == max(twins := [_renamed(combo, suits) for suits in symmetries]):
            kept = [suits for suits, twin in zip(symmetries, twins, strict=True) if twin == combo]
            for rest, rest_weight in _deals(ranges[1:], used.union(combo), kept):
                yield [combo, *rest], len(set(twins)) * weight * rest_weight


def boards_a_deal(matchup: Matchup) -> int:
    """How many ways each deal has to complete the board."""
    return comb(len(DECK) - len(matchup.board + matchup.dead) - 2 * len(matchup.ranges), 5 - len(matchup.board))


def seconds(matchup: Matchup) -> float:
    """A forecast of the time that `orderings` takes."""
    gone, players, draw = set(matchup.board + matchup.dead), len(matchup.ranges), Random(0)
    choices = [[combo for combo in hands.weights if gone.isdisjoint(combo)] for hands in matchup.ranges]
    deals = float(prod(map(len, choices)))
    if deals > _TRIALS:  # A sample shows how many are lost to clashes.
        dealt = ({card for combos in choices for card in draw.choice(combos)} for _ in range(_TRIALS))
        deals *= max(1, sum(len(cards) == 2 * players for cards in dealt)) / _TRIALS
    each = players * (_SECONDS_A_HAND + _SECONDS_A_BOARD_A_HAND * boards_a_deal(matchup))
    return deals / len(_symmetries(matchup)) * each


def announce(forecast: float) -> None:
    """Say how long a big job will take, and refuse a hopeless one."""
    if forecast > _MAX_SECONDS:
        raise UnsupportedError(f"the reference would take {duration(forecast)}; narrow it, or use the engine")
    if forecast > _WORTH_SAYING:
        progress.remark(f"The reference will take {duration(forecast)}.")


def orderings(matchup: Matchup) -> Counter[Places]:
    """Deals × boards for each finishing order, with weights as whole numbers: not yet divided by the ranges' scales."""
    counts: Counter[Places] = Counter()
    players = len(matchup.ranges)
    shape = (players,) * players
    for hands, weight in _deals(matchup.ranges, set(matchup.board + matchup.dead), _symmetries(matchup)):
        boards = all_boards(matchup.board, matchup.dead).without([card for hand in hands for card in hand])
        strengths = np.array([boards.strength(hand) for hand in hands])
        beaten_by = [(strengths > strength).sum(axis=0, dtype=np.int8) for strength in strengths]
        tally = np.bincount(np.ravel_multi_index(beaten_by, shape))
        for code in np.flatnonzero(tally):
            counts[tuple(int(better) + 1 for better in np.unravel_index(code, shape))] += weight * int(tally[code])
    return counts


def solve(matchup: Matchup) -> Showdown:
    """`showdown` for a matchup that is already parsed."""
    announce(seconds(matchup))
    counts = orderings(matchup)
    if not counts:
        raise InputError(NO_DEAL)
    equities = [
        sum((Fraction(count, places.count(1)) for places, count in counts.items() if places[player] == 1), Fraction(0))
        / counts.total()
        for player in range(len(matchup.ranges))
    ]
    scale = prod(hands.scale for hands in matchup.ranges)
    weighted = {places: count if scale == 1 else Fraction(count, scale) for places, count in sorted(counts.items())}
    return Showdown(equities, weighted, "every board")


def showdown(ranges: Sequence[str], *, board: str = "", dead: str = "") -> Showdown:
    """Exact pot shares and finishing orders for 2 to 6 hands or ranges.

    >>> showdown(["AcAs", "KhKd"], board="Ks 7d 2c 9h").orderings
    {(1, 2): 2, (2, 1): 42}
    """
    return solve(Matchup.parse(ranges, board, dead))
