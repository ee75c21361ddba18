"""A growing sample of deals for one seat, and the values at its decisions that the sums give."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from math import comb

import numpy as np

from icmref.engine.arrays import Flags, Floats, Integers
from icmref.engine.sampler import dealing, scoring
from icmref.engine.sampler.columns import FIRST_OF_CLASS, columns_with
from icmref.engine.sampler.layout import NONE, Choice, Layout, Sums, Term
from icmref.engine.sampler.results import Results
from icmref.engine.showdowns.deck import BOARD_CARDS, CLASS_COUNT, COMBO_MASKS, HOLE_CARDS
from icmref.engine.tree.faced import Faced, for_the_unseen, ratio, replicates_of
from icmref.model.lines import Step, step_of
from icmref.model.pushfold import NO_HAND
from icmref.model.ranges import Range
from icmref.model.spot import Spot
from icmref.model.tree import Branch, Node, Turn
from icmref.support import jobs, progress
from icmref.support.errors import UnsupportedError

# The deals are parted into this many batches, each with random streams of its own, on any number of cores.
BATCHES = 32
# A batch is summed in this many parts, since an interval that rests on more sums is steadier and so narrower...
_PARTS_A_BATCH = 8
# ...unless each part would hold more than this many sums, or the later decisions are valued too.
_MOST_SUMS_A_PART = 10_000
# Each batch gets at most this many deals in a round, which bounds the memory that they take.
_DEALS_A_ROUND = 8192
# The sums, and as much again for their replicates, stay under 2 GB.
_MOST_SUMS = 60_000_000
# The first round is this small, since its deals wait for their results to be valued, and so are walked twice.
_FIRST_ROUND = 128

# For each batch, the positions of its deals that have not been scored.
Waiting = list[Integers]


class Sample:
    """Sums over deals below `root`, for the seat that is looking. `known` holds what the others are known to have.

    If it holds that seat too, each deal is for one hand of it.
    Its columns are the 169 classes, and then `combos`. With `every_action`, that seat's later decisions are valued too.
    """

    batches = BATCHES

    def __init__(
        self,
        spot: Spot,
        root: Node,
        seat: int,
        known: Mapping[int, Range],
        results: Results,
        *,
        seed: int,
        every_action: bool = False,
        combos: Sequence[int] = (),
    ) -> None:
        self.spot = spot
        self.seat = seat
        self.results = results
        self.deals_own_hand = seat in known
        self._seed = seed
        played = {other: dealing.frequencies(hands) for other, hands in known.items()}
        if not dealing.can_deal(list(played.values()), dealing.mask_of(spot.dead)):
            raise dealing.NeverMet(NO_HAND)
        self.layout = Layout(spot, root, seat, results, every_action, self._step_of)
        later = [other for other in self.layout.seats_with_cards() if other not in known]
        self._deck = dealing.deck_for(played, later, spot.dead, hands=len({seat, *known, *later}))
        self._columns = columns_with(tuple(combos))
        self._a_combo_of_each = np.array([*FIRST_OF_CLASS, *combos])
        self.columns = len(self._a_combo_of_each)
        if BATCHES * self.layout.slot_count * self.columns > _MOST_SUMS:
            raise UnsupportedError(
                f"this tree is too large to sample, with {self.layout.slot_count:,} sums for each hand where "
                f'{_MOST_SUMS // (BATCHES * self.columns):,} fit; set max_all_in, or use card_removal = "full"'
            )
        is_small = not every_action and self.layout.slot_count * self.columns <= _MOST_SUMS_A_PART
        parts = _PARTS_A_BATCH if is_small else 1
        self._sums_by_batch = np.zeros((self.batches, parts, self.layout.slot_count, self.columns))
        self.sums = self._sums_by_batch.reshape(-1, self.layout.slot_count, self.columns)
        self.deals = 0
        self._rounds = 0
        self._showdowns = [results.of(reached.end) for reached in self.layout.ends]
        self._first_results = np.cumsum([0, *(len(showdown.equities) for showdown in self._showdowns)])
        self.needed: Flags = np.zeros(self._first_results[-1], np.bool_)

    def _step_of(self, turn: Turn, branch: Branch) -> Step:
        return step_of(self.spot, turn, branch)

    # Sampling.

    def equities(self) -> Floats:
        """The looking seat's equity after each result, or NaN where that has not been valued."""
        return np.concatenate([showdown.equities[:, self.seat] for showdown in self._showdowns])

    def _value_what_is_needed(self) -> None:
        missing = np.flatnonzero(self.needed & np.isnan(self.equities()))
        if len(missing):
            owners = np.searchsorted(self._first_results, missing, side="right") - 1
            ends = [self.layout.ends[owner].end for owner in owners]
            self.results.learn(ends, (missing - self._first_results[owners]).tolist())

    def _dealt(self, batch: int, count: int) -> dealing.Deals:
        seeds = [self._seed, self.seat, batch, self._rounds]
        deals = dealing.deal(self._deck, len(self.spot.stacks), count, seeds)
        if self.deals_own_hand:
            deals.used[:] = ~COMBO_MASKS[deals.combos[:, self.seat]]  # No other hand is free.
        return deals

    def _score(self, pool: ThreadPoolExecutor, dealt: Sequence[dealing.Deals], waiting: Waiting) -> Waiting:
        """Score those of each batch's waiting deals whose results have been valued, and return the others."""
        equities = self.equities()

        def score(deals: dealing.Deals, positions: Integers, sums: Floats) -> Integers:
            # Threads only ever set a flag in `needed`, so they cannot conflict.
            return scoring.score(self.layout.tree, self._columns, deals, positions, equities, self.needed, sums)

        return list(pool.map(score, dealt, waiting, self._sums_by_batch))

    def _play_round(self, pool: ThreadPoolExecutor, count: int) -> None:
        """Deal so many to each batch. A deal that meets a new result is scored once that has been valued."""
        dealt = list(pool.map(self._dealt, range(self.batches), repeat(count)))
        waiting = [np.arange(count)] * self.batches
        while any(map(len, waiting)):
            self._value_what_is_needed()
            waiting = self._score(pool, dealt, waiting)
        self._rounds += 1
        self.deals += count * self.batches

    @property
    def room(self) -> float:
        """The share of deals that leave a given combo free, on average."""
        cards = len(self._deck.cards)
        dealt = HOLE_CARDS * (len(self._deck.known_seats) + len(self._deck.later_seats)) + BOARD_CARDS
        return comb(cards - dealt, HOLE_CARDS) / comb(cards, HOLE_CARDS)

    def grow_to(self, deals: int, task: str = "Sampling deals") -> None:
        """Sample on until there are at least this many deals."""
        with ThreadPoolExecutor(jobs.cores()) as pool:
            while self.deals < deals:
                progress.advance(task, self.deals / deals)
                each_batch = -((self.deals - deals) // self.batches)
                self._play_round(pool, min(each_batch, _DEALS_A_ROUND if self.deals else _FIRST_ROUND))

    # From sums to values.

    @property
    def swing(self) -> float:
        """From the looking seat's worst result that has been met to its best."""
        return float(np.ptp(self.equities()[self.needed]))

    def unseen(self, at_once: int) -> float:
        """What an ending that no deal has met could add to a value that is averaged over all hands."""
        return float(for_the_unseen(self.swing, np.array(self.deals), at_once))

    def frequencies(self, hands: Range) -> Floats:
        """How often the range plays each column. That of a class is right only if its combos are played alike."""
        return np.asarray(dealing.frequencies(hands)[self._a_combo_of_each])

    def own_play(self, turn: Turn) -> Floats:
        """How often each column takes each branch of one of the looking seat's turns, as [branch][column]."""
        return np.array([self.frequencies(self._step_of(turn, branch).held) for branch in turn.branches])

    def fold_chances(self, sums: Floats) -> list[Floats]:
        """For each fold that tells nothing, its chance with those before it, from sums as [...][slot][column]."""
        folds = self.layout.folds
        if not folds:
            return []
        by_slot = np.moveaxis(sums, -2, 0)
        starts = np.cumsum([0, *(len(fold.of_the_bets) for fold in folds[:-1])])
        betting = np.add.reduceat(by_slot[[slot for fold in folds for slot in fold.of_the_bets]], starts)
        chances = list(1 - ratio(betting, by_slot[[fold.at_the_turn for fold in folds]]))
        for chance, fold in zip(chances, folds, strict=True):
            if fold.previous != NONE:
                chance *= chances[fold.previous]
        return chances

    def values(self) -> "Values":
        """The values that all the deals give."""
        return Values(self, replicates_of(self.sums))

    def values_by_half(self) -> Iterator["Values"]:
        """The values that each half of the deals gives."""
        return (Values(self, replicates_of(half)) for half in np.split(self.sums, 2))


class Values:
    """What a sample's seat faces at each of its decisions, parents last. It takes over the array of sums."""

    def __init__(self, sample: Sample, sums: Floats) -> None:
        self._sample = sample
        all_hands = sums[:, sample.layout.whole, :CLASS_COUNT].sum(axis=1)
        self._sums = np.divide(sums, all_hands[:, None, None], out=sums)
        self._fold_chances = sample.fold_chances(self._sums)
        self.faced: list[Faced] = []
        self._top = sample.layout.top

    def _total(self, terms: Sequence[Term]) -> Floats:
        total = np.zeros((len(self._sums), self._sample.columns))
        for slot, fold in terms:
            total += self._sums[:, slot] if fold == NONE else self._sums[:, slot] * self._fold_chances[fold]
        return total

    def _face(self, choice: Choice) -> Faced:
        shape = (len(self._sums), len(choice.turn.branches), self._sample.columns)
        faced = Faced(choice.turn, self._total([choice.arriving]), np.zeros(shape), np.zeros(shape))
        for branch, following in choice.after.items():
            faced.worth[:, branch], faced.spread[:, branch] = self._of(following)
        self.faced.append(faced)
        return faced

    def _of(self, following: Sums) -> tuple[Floats, Floats]:
        """The worth of what follows, and its spread, where the seat plays its later decisions as its ranges say."""
        worth = self._total(following.worth)
        spread = self._total(following.spread)
        for choice in following.choices:
            faced = self._face(choice)
            for at, often in enumerate(self._sample.own_play(choice.turn)):
                worth += often * faced.worth[:, at]
                spread += often * faced.spread[:, at]
        return worth, spread

    def at_the_root(self) -> Faced:
        """What the seat faces at the root, which is its own decision."""
        (choice,) = self._top.choices
        return self._face(choice)

    def at_every_decision(self) -> tuple[list[Faced], Floats, Floats]:
        """What the seat faces at each of its decisions; and its equity and the spread of that, as [replicate]."""
        worth, spread = self._of(self._top)
        return self.faced, worth.sum(axis=1), spread.sum(axis=1)
