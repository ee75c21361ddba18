"""The chances that a certificate needs, on any deck. They come from every deal, as those of pushfold.py do."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np

from icmref.model.cards import CLASS_COMBOS, CLASSES
from icmref.model.lines import Line, held_by_seat, posted_all_in
from icmref.model.ranges import Range
from icmref.model.showdown import Places
from icmref.model.spot import Spot
from icmref.model.tree import Decision, End
from icmref.reference import pushfold
from icmref.reference.responses import ByClass, Chances, Steps

_HANDS = [Range.of(combos) for combos in CLASS_COMBOS.values()]


def chances_on(spot: Spot) -> Chances:
    """The chances on the spot's deck, and under its card removal."""
    deck = pushfold.Deck(spot.dead)
    all_in_by_posting = held_by_seat(posted_all_in(spot))

    def chances(seat: int, others: Steps, end: End) -> dict[Places, ByClass]:
        deciding = replace(spot, decision=Decision(seat))
        line = Line(action="", steps=others, end=end)
        found: dict[Places, ByClass] = defaultdict(lambda: np.full(len(CLASSES), Fraction(0)))
        for index, hand in enumerate(_HANDS):
            if dealt := deck.chance_to_hold(seat, hand, seen={}):
                seen = {seat: hand} | all_in_by_posting
                for places, chance in pushfold.line_chances(deciding, deck, line, seen).items():
                    found[places][index] = dealt * chance
        return found

    return chances
