"""The exact exploitability of a heads-up strategy, from a table of the reference's own."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import permutations

import numpy as np

from icmref.model.cards import CLASSES, COMBOS, class_of
from icmref.model.equilibrium import Certificate, with_strategy
from icmref.model.lines import decisions
from icmref.model.showdown import HEADS_UP_DIGEST
from icmref.model.spot import Spot
from icmref.reference import pots
from icmref.reference.boards import Boards, all_boards
from icmref.support import progress
from icmref.support.cache import Counts, Stored
from icmref.support.errors import UnsupportedError

_ORDERS = ((1, 1), (1, 2), (2, 1))
# Boards compared at once, so that their strengths stay in the processor's cache.
_CHUNK = 512
_ONE_SUIT = sum(1 << 4 * rank for rank in range(13))


def _distinct_boards() -> list[tuple[Boards, int]]:
    """One board for each set that differs only by a renaming of suits, in chunks, with the size of such a set."""
    every = all_boards((), ())
    suits = [every.cards >> suit & _ONE_SUIT for suit in range(4)]
    least = every.cards
    for renaming in permutations(range(4)):
        least = np.minimum(least, sum(held << suit for held, suit in zip(suits, renaming, strict=True)))
    _, first, sizes = np.unique(least, return_index=True, return_counts=True)
    return [
        (every.only(chunk), int(size))
        for size in np.unique(sizes)
        for chunk in np.array_split(first[sizes == size], np.count_nonzero(sizes == size) // _CHUNK + 1)
    ]


def _build() -> Counts:
    """[class][class][tie, win, loss]: deals × boards, by comparing every two combos on every distinct board."""
    progress.remark("The reference is building its own heads-up table, which takes about a minute, once.")
    masks = np.array([1 << high | 1 << low for high, low in COMBOS])
    wins, chunks = np.zeros((len(COMBOS), len(COMBOS)), np.int64), _distinct_boards()
    for done, (boards, size) in enumerate(chunks):
        progress.advance("Visiting every board", done / len(chunks))
        strengths, clash = np.array([boards.strength(combo) for combo in COMBOS]), masks[:, None] & boards.cards != 0
        # A combo that needs a card of the board neither beats another nor is beaten.
        beating, beaten = np.where(clash, np.int16(0), strengths), np.where(clash, np.int16(2**15 - 1), strengths)
        for row, strength in zip(wins, beating, strict=True):
            row += size * np.bitwise_count(np.packbits(strength > beaten, axis=1)).sum(axis=1, dtype=np.uint16).astype(
                int
            )
    apart, member = masks[:, None] & masks == 0, np.eye(len(CLASSES), dtype=np.int64)[list(map(class_of, COMBOS))]
    won, deals = (member.T @ (counts * apart) @ member for counts in (wins, 1_712_304))
    return np.stack([deals - won - won.T, won, won.T], axis=2).astype(np.uint32)


TABLE = Stored("reference-heads-up", HEADS_UP_DIGEST, (len(CLASSES), len(CLASSES), 3), _build, 60)


def exploitability(spot: Mapping[str, object] | Spot, strategy: Mapping[str, object] | None = None) -> Certificate:
    """What each of two players gains by a best response, and their equities, as exact fractions.

    `strategy` gives each decision a range, or a frequency for each hand. By default it is the spot's ranges.
    """
    game = with_strategy(spot, strategy)
    if len(game.stacks) > 2:
        raise UnsupportedError(f"the reference certifies strategies for 2 seats, not {len(game.stacks)}")
    pots.check_model(game)

    def values(places: dict[int, int]) -> list[Fraction]:
        return pots.values(game, pots.settle(game, places), places)

    chosen = {decision[0]: decision for decision in decisions(game)}
    pushes, calls = (
        list(game.range_for(chosen[seat]).frequencies().values()) if seat in chosen else [Fraction(1)] * len(CLASSES)
        for seat in (0, 1)
    )
    walk, steal, shown = values({1: 1}), values({0: 1}), [values(dict(enumerate(places))) for places in _ORDERS]
    table = TABLE.counts().astype(object)
    deals = table.sum(axis=2)

    def by_deal(seat: int) -> tuple[np.ndarray, ...]:
        """[small blind's hand][big blind's hand]: the seat's value after a walk, a steal and a showdown."""
        return deals * walk[seat], deals * steal[seat], table @ np.array([each[seat] for each in shown])

    x, y, gains, equities = np.array(pushes), np.array(calls), [], []
    for seat, own in enumerate((x, y)):
        walked, stolen, called = by_deal(seat)
        pushing, folding = stolen @ (1 - y) + called @ y, walked.sum(axis=1)
        equities.append((x @ pushing + (1 - x) @ folding) / deals.sum())
        advantage = x @ (called - stolen) if seat else pushing - folding
        free = seat in chosen and not game.lock_for(chosen[seat])
        gains.append(Fraction(free * sum(np.maximum(advantage, 0) - own * advantage), deals.sum()))
    return Certificate(gains, equities)
