"""The answer at one decision from sampled deals: each hand's values, intervals and chances of the endings."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.sampler import dealing
from icmref.engine.sampler.results import Results
from icmref.engine.sampler.tallied import Key, Tallied
from icmref.engine.showdowns.deck import CLASS_COUNT, CLASS_SIZES, COMBO_INDEX
from icmref.engine.tree.faced import for_the_unseen, half_width, ratio
from icmref.model.cards import class_of
from icmref.model.lines import Line, alike_pieces, held_by_seat, history, turn_at
from icmref.model.pushfold import HandValue, Leaf, PushFold, Sample
from icmref.model.ranges import Range
from icmref.model.spot import Spot
from icmref.support.errors import UnsupportedError

METHOD = "sampling"
# Where fewer of the deals than this leave room for a combo, as in a small deck, each hand is dealt first instead.
_LEAST_ROOM = 0.1


class _Hand(NamedTuple):
    """What a sample says of one hand. Its values are [replicate][branch], and rest on so many deals."""

    values: Floats
    deals: float
    swing: float
    keys: Sequence[Key]
    chances: Floats  # [key]

    def error(self, hands_covered: int) -> float:
        """That of the sampling, for all the values of so many hands at once."""
        at_once = hands_covered * self.values.shape[1]
        return float(half_width(self.values, at_once).max() + for_the_unseen(self.swing, np.array(self.deals), at_once))


class _Sampler:
    """Samples hands at one decision, and gathers the endings that any of them meets."""

    def __init__(self, spot: Spot, every_line: Sequence[Line], samples: int, seed: int) -> None:
        self._spot = spot
        self._lines = every_line
        self._samples = samples
        self._seed = seed
        self._known = held_by_seat(history(spot))
        self.results = Results(spot)
        self.leaves: dict[Key, Leaf] = {}
        self.fewest_deals = samples

    def _start(self, hands: Mapping[str, Range], known: Mapping[int, Range]) -> tuple[Tallied, dict[str, list[int]]]:
        """A sample that has no deals yet, and each hand's columns in it: that of its class, or one for each combo."""
        combos: list[int] = []
        columns: dict[str, list[int]] = {name: [] for name in hands}
        for name, hand in hands.items():
            for piece in alike_pieces(self._spot, self._lines, hand):
                combo, *others = piece.weights
                if not others:
                    combos.append(COMBO_INDEX[combo])
                columns[name].append(class_of(combo) if others else CLASS_COUNT + len(combos) - 1)
        turn = turn_at(self._spot)
        sample = Tallied(self._spot, turn, turn.decision.seat, known, self.results, seed=self._seed, combos=combos)
        sample.start_tally()
        return sample, columns

    def _can_occur(self, hand: Range) -> bool:
        ranges = [dealing.frequencies(each) for each in (hand, *self._known.values())]
        return dealing.can_deal(ranges, dealing.mask_of(self._spot.dead))

    def _read(self, sample: Tallied, hands: Mapping[str, Range], columns: Mapping[str, list[int]]) -> dict[str, _Hand]:
        faced = sample.values().at_the_root()
        keys, leaves, weights = zip(*sample.endings(), strict=True)
        self.leaves |= zip(keys, leaves, strict=True)
        met = np.array(weights)
        free_combos = sample.sums[:, sample.layout.whole].sum(axis=0)
        swing = sample.swing
        found = {}
        for name, own in columns.items():
            free = free_combos[own].sum()
            if not free and self._can_occur(hands[name]):
                raise UnsupportedError(
                    f"{name} occurs here too seldom for {sample.deals:,} deals; ask for more samples"
                )
            if free:
                values = ratio(faced.worth[:, :, own].sum(axis=2), faced.reach[:, None, own].sum(axis=2))
                chances = met[:, own].sum(axis=1) / free
                deals = sample.deals if sample.deals_own_hand else free / len(hands[name].weights)
                found[name] = _Hand(values, deals, swing, keys, chances)
        return found

    def _alone(self, name: str, hand: Range) -> dict[str, _Hand]:
        if not self._can_occur(hand):
            return {}
        sample, columns = self._start({name: hand}, {**self._known, self._spot.decision.seat: hand})
        sample.grow_to(self._samples)
        return self._read(sample, {name: hand}, columns)

    def of(self, hands: Mapping[str, Range]) -> dict[str, _Hand]:
        """Those of the hands that can occur. What is found of one does not depend on which others are asked for."""
        sample, columns = self._start(hands, self._known)
        if sample.room < _LEAST_ROOM:
            alone = {name: found for name, hand in hands.items() for name, found in self._alone(name, hand).items()}
            if alone:
                return alone
            # No hand can occur, and the answer still lists the endings.
            sample.grow_to(1)
        else:
            sample.grow_to(round(self._samples / sample.room))  # So that each combo meets about that many.
            of_a_class = sample.sums[:, sample.layout.whole, :CLASS_COUNT].sum(axis=0) / CLASS_SIZES
            self.fewest_deals = int(of_a_class[of_a_class > 0].min())
        return self._read(sample, hands, columns)


def at_decision(
    spot: Spot, every_line: Sequence[Line], hands: Mapping[str, Range], samples: int, seed: int
) -> PushFold:
    """The values of these named hands, without notes."""
    sampler = _Sampler(spot, every_line, samples, seed)
    sampled = sampler.of(hands)
    keys = sorted(sampler.leaves)
    position = {key: at for at, key in enumerate(keys)}
    of_endings = sampler.results.error
    turn = turn_at(spot)
    found: dict[str, HandValue | None] = dict.fromkeys(hands)
    for name, hand in sampled.items():
        chances = hand.chances
        if len(hand.keys) < len(keys):
            chances = np.zeros(len(keys))
            chances[[position[key] for key in hand.keys]] = hand.chances
        # A hand's own interval is as wide as it is in a whole grid, however few hands were asked for.
        found[name] = HandValue.of(turn, hand.values[0].tolist(), chances, of_endings + hand.error(CLASS_COUNT))
    error = of_endings + max((hand.error(len(sampled)) for hand in sampled.values()), default=0)
    leaves = [sampler.leaves[key] for key in keys]
    return PushFold(found, leaves, METHOD, "sampled", error, (), Sample(sampler.fewest_deals, of_endings))
