"""The play of many hands of one shape. docs/future-methods.md, "Solving a hand quickly".

In a round, the seats learn in the sketch. The solver's own evaluation then values that strategy, with three-way
showdowns from the compressed table, and what the sketch has missed is put into it for the next round. The chances and
the exploitability that are returned are the evaluation's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.hands import compressed, sketch
from icmref.engine.hands.batch import Shape
from icmref.engine.hands.compressed import MOST_COORDINATES, Compressed, Singles
from icmref.engine.hands.sketch import Outline, Rivals, Sketch
from icmref.engine.jit import inlined, kernel
from icmref.engine.solver import evaluation
from icmref.engine.solver.evaluation import HANDS, State, Tables
from icmref.engine.solver.game import first_state, tables_for
from icmref.engine.solver.plan import ORDERS, Plan


class Round(NamedTuple):
    """So many sweeps of learning with this inertia, and then an evaluation with so many coordinates.

    No sweeps leave the strategy as it is, and no coordinates leave the evaluation out.
    """

    sweeps: int
    inertia: float
    coordinates: int


# A swing of under this share of the largest equity is rounding, and such a hand is played by the first guess.
_ROUNDING = 1e-11
# As a round's coordinates: every class has its own, so the exact table is read. All rounds must then have this.
EXACT = HANDS

_START = (Round(8, 0.03, 0), Round(10, 0.01, 8))
_NEARING = (*_START, Round(20, 0.003, 16), Round(24, 0.002, 32))
# Ways to solve a hand from the first guess. docs/future-methods.md has the errors that they leave.
ROUGHLY = _START
FAIRLY = (*_START, Round(20, 0.003, 24))
WELL = (*_NEARING, Round(48, 0.002, 32))
_GOING_ON = ((64, 0.002), (128, 0.001), (256, 0.004), (24, 0.03), (48, 0.005), (128, 0.002), (512, 0.001))
CLOSELY = (*_NEARING, *(Round(sweeps, inertia, MOST_COORDINATES) for sweeps, inertia in _GOING_ON))
# A way to go on from a strategy that is close already.
EXACTLY = tuple(Round(*each, EXACT) for each in ((0, 0.0), (64, 0.002), (128, 0.001), (256, 0.001), (512, 0.0005)))


class _Rounds(NamedTuple):
    sweeps: Integers
    inertia: Floats
    coordinates: Integers
    aim: float


class Solved(NamedTuple):
    """The least exploitable of each hand's rounds."""

    strategies: Singles  # [hand of the batch][choice][hand]
    chances: Floats  # [hand of the batch][ending]
    gains: Floats  # [hand of the batch][seat]: what a best response gains.


class _Tables(NamedTuple):
    exact: Tables
    compressed: Compressed
    rivals: Rivals


@inlined
def _take_hand(plan: Plan, equities: Floats, state: State) -> None:
    """Give the evaluation a new hand's values, and make it value every end again."""
    for seat in range(len(plan.kind)):
        for node in range(len(plan.choice)):
            for order in range(ORDERS):
                state.payoffs[seat, node, order] = equities[plan.endings[seat, node, order], seat]
            for hand in range(HANDS):
                state.worth[seat, node, hand] = state.payoffs[seat, node, 0]
    for held in range(len(state.ranges)):
        for hand in range(HANDS):
            state.in_sums[held, hand] = -1.0
            state.in_singles[held, hand] = -1.0


@inlined
def _take_strategy(played: Singles, state: State) -> None:
    choices = len(state.played)
    for choice in range(choices):
        for hand in range(HANDS):
            state.played[choice, hand] = state.ranges[choice, hand] = played[choice, hand]
            state.ranges[choices + choice, hand] = 1 - state.played[choice, hand]


@kernel("contract", calls=(compressed, evaluation, sketch))
def _solve(
    tables: _Tables,
    plan: Plan,
    outline: Outline,
    state: State,
    picture: Sketch,
    equities: Floats,
    rounds: _Rounds,
    found: Solved,
) -> None:
    """Solve each hand from the strategy that `found` has for it."""
    choices = len(plan.before)
    free = np.ones(choices, np.bool_)
    # A bare True or False would be a type of its own, for which the kernels are compiled again.
    yes, no = bool(np.bool_(True)), bool(np.bool_(False))
    for number in range(len(equities)):
        _take_hand(plan, equities[number], state)
        sketch.draw(plan, outline, equities[number], picture)
        for choice in range(choices):
            for hand in range(HANDS):
                picture.played[choice, hand] = found.strategies[number, choice, hand]
        least = np.inf
        for turn, coordinates in enumerate(rounds.coordinates):
            if rounds.sweeps[turn]:
                sketch.learn(tables.rivals, plan, outline, picture, rounds.sweeps[turn], rounds.inertia[turn])
            if not coordinates:
                continue
            _take_strategy(picture.played, state)
            if coordinates != EXACT:
                compressed.count_pairs(tables.compressed, coordinates, state.ranges, plan.pairs, state.sums)
            evaluation.evaluate(tables.exact, plan, state, free, yes)
            gap = 0.0
            for gain in state.gains:
                gap += gain
            # Only the last rounds, with the most coordinates, are measured well enough to be the answer.
            if coordinates == rounds.coordinates[-1] and gap <= least:
                least = gap
                _keep(tables.exact, plan, state, found, number)
            if least <= rounds.aim:
                break
            sketch.sweep(tables.rivals, plan, outline, picture, no)
            for choice in range(choices):
                for hand in range(HANDS):
                    picture.missed[choice, hand] += state.advantage[choice, hand] - picture.advantage[choice, hand]


@inlined
def _keep(tables: Tables, plan: Plan, state: State, found: Solved, number: int) -> None:
    """Take the strategy that was last evaluated as this hand's answer."""
    for choice in range(len(state.played)):
        for hand in range(HANDS):
            found.strategies[number, choice, hand] = state.played[choice, hand]
    for seat in range(len(state.gains)):
        found.gains[number, seat] = state.gains[seat]
    for ending in range(found.chances.shape[1]):
        found.chances[number, ending] = 0.0
    evaluation.ending_chances(tables, plan, state, found.chances[number])


def tables(counts_three: bool) -> _Tables:
    """The tables that `solved` reads. Ask for them before any threads do, so that they are made once."""
    none = Compressed(np.zeros((0, HANDS)), np.zeros((0, 0, 0, 0), np.float32))
    return _Tables(tables_for(counts_three), compressed.table() if counts_three else none, sketch.rivals())


def solved(
    shape: Shape, equities: Floats, rounds: Sequence[Round], aim: float = 0.0, start: Singles | None = None
) -> Solved:
    """The play of hands whose endings have these values, as [hand of the batch][ending][seat].

    A hand needs no more rounds once its seats' gains add up to `aim`, as a share of its widest swing.
    """
    count, endings, seats = equities.shape
    # Unless the rounds are exact, the kernel counts the pairs itself, and the evaluation is told to count none.
    plan = shape.plan._replace(is_counted=shape.plan.is_counted & (rounds[-1].coordinates == EXACT))
    choices = len(plan.before)
    state = first_state(plan, choices, np.zeros((seats, len(plan.choice), ORDERS)))
    picture = sketch.blank(plan)
    picture.played[choices, :HANDS] = 1
    strategies = np.empty((count, choices, HANDS), np.float32)
    strategies[:] = shape.first_guess if start is None else start
    found = Solved(strategies, np.zeros((count, endings)), np.zeros((count, seats)))
    # Single precision has few digits, so certain money is set aside, and the unit is the widest swing.
    above_worst = equities - equities.min(axis=1, keepdims=True)
    swing = above_worst.max(axis=(1, 2))
    is_at_stake = swing > _ROUNDING * equities.max(axis=(1, 2))
    scaled = above_worst / np.where(is_at_stake, swing, np.inf)[:, None, None]
    sweeps, inertia, coordinates = map(np.array, zip(*rounds, strict=True))
    by_field = _Rounds(sweeps, inertia, coordinates, aim)
    _solve(tables(len(plan.pairs) > 0), plan, shape.outline, state, picture, scaled, by_field, found)
    # The compressed table may put a chance a little under 0, or find no deal for hands that seldom meet.
    chances = np.maximum(found.chances, 0)
    return Solved(strategies, chances / chances.sum(axis=1, keepdims=True), found.gains * swing[:, None])
