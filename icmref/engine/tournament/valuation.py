"""The model `tournament`: what the positions after a hand are worth when the game is played to its end."""

from collections.abc import Sequence
from dataclasses import replace
from math import lcm

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.tournament.solution import Solution, solution_of
from icmref.engine.valuation.positions import Position
from icmref.model.answer import Answer
from icmref.model.equilibrium import Equilibrium
from icmref.model.models import TOURNAMENT
from icmref.model.spot import Spot


def at_positions(solution: Solution, positions: Sequence[Position]) -> tuple[Floats, float]:
    """Each seat's equity as [position][seat], and an estimate of the most that the lattice has cost any of them."""
    states = solution.states
    stacks = np.array([[chips / states.lattice.unit for chips in each.stacks] for each in positions], np.float64)
    onward = states.onward(stacks, np.zeros(stacks.shape))
    later = onward.carried(solution.lattice_errors[:, None] * states.is_live)
    errors = later.max(axis=1) + states.rounding_errors(stacks, solution.values)
    return onward.equities(solution.values), float(errors.max())


def values(spot: Spot, positions: Sequence[Position]) -> Answer[Floats]:
    """Each seat's equity, as [position][seat]. The error is the lattice's and the solution's exploitability."""
    solution = solution_of(spot)
    equities, lattice_error = at_positions(solution, positions)
    return Answer(equities, spot.model, "estimated", lattice_error + solution.exploitability)


def from_this_hand(spot: Spot) -> Spot:
    """The spot whose further hands are the push/fold tournament from this spot's own hand on."""
    return Spot(
        stacks=spot.stacks,
        blinds=spot.blinds,
        ante=spot.ante,
        bb_ante=spot.bb_ante,
        bb_ante_order=spot.bb_ante_order,
        payouts=spot.payouts,
        card_removal=spot.card_removal,
        levels=(spot.level(0), *spot.levels) if spot.levels else (),
        model=TOURNAMENT.name,
        source_notes=spot.source_notes,
    )


def before_the_hand(spot: Spot) -> Answer[Floats]:
    """Each seat's equity before the spot's own hand. Its error is that of these stacks alone, and of no rare ending."""
    unit = lcm(*(stack.denominator for stack in spot.stacks))
    # A position is valued once the blinds have moved on, so the seats are first moved back by one.
    parts = [int(stack * unit) for stack in (spot.stacks[-1], *spot.stacks[:-1])]
    found = values(from_this_hand(spot), [Position(tuple(parts), unit, ())])
    return replace(found, values=np.roll(found.values[0], -1))


def certified(spot: Spot, found: Equilibrium, positions: Sequence[Position]) -> Equilibrium:
    """The equilibrium of a hand that ends in these positions, with the certificate of the whole tournament."""
    solution = solution_of(spot)
    _, lattice_error = at_positions(solution, positions)
    cost = f"interpolating on the lattice is estimated to cost the value of an ending up to {lattice_error:.2g}"
    if not lattice_error:
        cost = "interpolating on the lattice is estimated to cost nothing here"
    whole = found.exploitability + solution.exploitability
    return replace(found, tournament_exploitability=whole, notes=[*found.notes, cost])
