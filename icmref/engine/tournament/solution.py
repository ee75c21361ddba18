"""A tournament solved and certified, and kept in the user's cache folder for the next question about it."""

import io
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.tournament.certificate import Process
from icmref.engine.tournament.solver import Stage
from icmref.engine.tournament.states import States
from icmref.model.spot import Spot
from icmref.support import cache, jobs, remembering

# For forecasts, on the machine of docs/benchmarks.md: what a state takes at the last level, and at an earlier one.
_SECONDS = {2: (0.02, 0.002), 3: (0.04, 0.012)}
_FULL_REMOVAL = 3


class Solution(NamedTuple):
    """The values of the first level's states, as [state][seat], and each state's error from the lattice.

    `exploitability` is the most that a player gains from any of those states on, by any deviation.
    """

    states: States
    values: Floats
    lattice_errors: Floats
    exploitability: float


def _by_level(states: States) -> Iterator[tuple[Floats, Floats, Floats]]:
    """From the last level back: the values, a best response's gains, and the errors that rounding adds up to."""
    *earlier, last = states.stakes
    stage = Stage(states, last)
    play = stage.for_ever()
    values, gains = Process(states, last, play.strategies).for_ever()
    each_hand = (play.chances * states.rounding_errors(stage.stacks, values)).sum(axis=1)
    errors = stage.onward.sums(play.by_seat, each_hand[:, None] * states.is_live)
    yield values, gains, errors
    for stakes in reversed(earlier):
        stage = Stage(states, stakes)
        play, _ = stage.one_hand(values)
        later = stage.onward.carried(errors)
        after_endings = later + states.rounding_errors(stage.stacks, values)[:, :, None]
        errors = (play.by_seat * after_endings).sum(axis=1) * states.is_live
        values, gains = Process(states, stakes, play.strategies).one_hand(values, gains)
        yield values, gains, errors


def _forecast(states: States, spot: Spot) -> float:
    at_last, at_earlier = _SECONDS[states.width]
    seconds = len(states) * (at_last + at_earlier * (len(states.stakes) - 1))
    if spot.card_removal == "full" and states.width > 2:
        seconds *= _FULL_REMOVAL
    return seconds / jobs.busy_cores()


def _as_bytes(states: States, spot: Spot) -> bytes:
    jobs.admit("solving the tournament", _forecast(states, spot), "give fewer levels")
    *_, (values, gains, errors) = _by_level(states)
    file = io.BytesIO()
    np.save(file, np.array([values, gains, errors]))
    return file.getvalue()


def _code_digest() -> str:
    """A digest of the engine's source, so that what one version has solved is never taken for another's."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _key(states: States, spot: Spot) -> str:
    """All that the solution depends on. Chips are in parts of the unit, so ten times as many are the same game."""
    levels = [stakes.in_parts for stakes in states.stakes]
    posting = spot.bb_ante_order if spot.bb_ante else "each seat's ante"
    return repr((states.width, states.lattice.units, levels, posting, states.prizes.tolist(), spot.card_removal))


def solution_of(spot: Spot) -> Solution:
    """The tournament from the hand after this one on."""
    states = States(spot)
    key = _key(states, spot)
    known = remembering.kept("tournaments")
    if key not in known:
        data = cache.solved_once("tournament", key + _code_digest(), lambda: _as_bytes(states, spot))
        known[key] = np.load(io.BytesIO(data))
    values, gains, errors = known[key]
    return Solution(states, values, errors.max(axis=1), max(0.0, float(gains.max())))
