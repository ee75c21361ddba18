"""The answer at one decision: counted where at most three hands count at once, and otherwise sampled."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from icmref.engine.tree import cap, values
from icmref.engine.tree.counting import Counter
from icmref.model.conventions import decision_notes
from icmref.model.lines import Line, lines
from icmref.model.pushfold import PushFold
from icmref.model.ranges import Range
from icmref.model.spot import Spot


def with_notes(spot: Spot, every_line: Sequence[Line], found: PushFold, counter: Counter | None) -> PushFold:
    """The answer with its notes. `counter` is the one that counted it, if any did."""
    notes = [*decision_notes(spot, every_line, found), *cap.warnings(spot, every_line, found, counter)]
    return replace(found, notes=notes)


def at_decision(spot: Spot, hands: Mapping[str, Range], samples: int, seed: int) -> PushFold:
    """The values of these named hands at the spot's decision."""
    every_line = lines(spot)
    if not values.is_sampled(spot, every_line):
        return with_notes(spot, every_line, *values.counted(spot, every_line, hands))
    from icmref.engine.sampler import decision as sampled

    return with_notes(spot, every_line, sampled.at_decision(spot, every_line, hands, samples, seed), None)
