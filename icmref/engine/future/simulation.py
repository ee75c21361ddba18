"""The model `fgs`: what the positions after a hand are worth once further hands have been played."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.future import in_full
from icmref.engine.valuation.positions import Position, plain_values
from icmref.model.answer import Answer
from icmref.model.spot import Spot
from icmref.support import jobs, remembering

_WORK = "playing the further hands"


def _worked_out(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    if spot.solves_every_hand:
        seconds = in_full.forecast(spot, positions, jobs.HOUR)
        jobs.admit(_WORK, seconds, "more than an hour is refused, so lower the depth or leave out every_hand")
        return in_full.values(spot, positions, seconds)
    from icmref.engine.future.weighted import Simulation

    simulation = Simulation(spot, positions)
    jobs.admit(_WORK, simulation.seconds / jobs.busy_cores(), "more than an hour is refused, so lower the depth")
    return simulation.values()


def values(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    """Each seat's equity after the spot's further hands, as [position][seat]."""
    if not spot.depth:
        return replace(plain_values(spot, positions), method=spot.model)
    # Two spots have the same further hands if they would have the same next one, whatever their ranges and decisions.
    known = remembering.kept((spot.model, spot.further_hand(spot.stacks, spot.bounties[: len(spot.stacks)])))
    keys = [(position.stacks, position.bounties) for position in positions]
    new = {key: position for key, position in zip(keys, positions, strict=True) if key not in known}
    if new:
        found = _worked_out(spot, list(new.values()))
        known |= {key: (row, found.error) for key, row in zip(new, found.values, strict=True)}
    rows, errors = zip(*(known[key] for key in keys), strict=True)
    return Answer(np.array(rows), spot.model, "estimated", max(errors))
