"""The calls into fem/. Each method's libraries load only when it runs."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import NamedTuple

from fem.lattice import Floats, Integers
from fem.outcome import Outcome, places_of
from icmref.ruin.choice import Question
from icmref.ruin.sampling import Sampling
from icmref.support import jobs, progress
from icmref.support.errors import InputError

# The significant digits that are computed for an answer in doubles.
_DOUBLE_DIGITS = 16

# fem knows nothing of icmref, so it reports through plain functions of the share that is done.
_report_solving = partial(progress.advance, "Solving gambler's ruin")
_report_scanning = partial(progress.advance, "Scanning")


def _by_chip_share(stacks: Sequence[Fraction]) -> Outcome:
    """The outcome for one or two players. Chips are a martingale, so an order's chance is its winner's chip share."""
    chips = sum(stacks)
    orders = {order: stacks[order[-1]] / chips for order in permutations(range(len(stacks)))}
    return Outcome(places_of(orders), "exact", Fraction(0), orders)


def sampling_seconds(question: Question, sampling: Sampling) -> float:
    """A forecast, without any games, of the time that the sampler takes at a typical table with these prizes."""
    from fem import sampled

    sampler = sampled.Sampler(question.stacks, sampling.prizes, question.orders)
    return sampled.seconds(question.players, sampler.typical_games(sampling.aim))


def run(method: str, question: Question, sampling: Sampling) -> Outcome:
    """What a method that fits the question finds."""
    if question.players <= 2:
        return _by_chip_share(question.stacks)
    digits = question.digits or _DOUBLE_DIGITS
    if method == "exact":
        from fem import exact

        return exact.solve([int(stack) for stack in question.stacks], question.orders)
    if method == "markov":
        from fem import markov

        # One digit more keeps the method's error well under that of the last rounding.
        return markov.solve([int(stack) for stack in question.stacks], digits + 1, _report_solving)
    if method == "conformal":
        from fem import conformal

        return conformal.solve(question.stacks, digits, question.orders)
    if method == "fem":
        from fem import elements

        return elements.solve(question.stacks, _report_solving)
    from fem import sampled

    admit = partial(jobs.admit, "sampling to that error", way_out="ask for a larger error")
    sampler = sampled.Sampler(question.stacks, sampling.prizes, question.orders)
    return sampler.solve(sampling.aim, sampling.seed, _report_solving, admit)


class WholeGame(NamedTuple):
    """The first player's chances at every state of the one-chip walk, up to the order of the other stacks.

    `stacks` is [state][player], and `places` is [state][place]. Both errors bound that of any chance.
    """

    stacks: Integers
    places: Floats
    error: float
    relative_error: float


def whole_game(players: int, chips: int) -> WholeGame:
    """Solve every state of a game, by the method `markov`."""
    from fem import markov

    stacks, places, error = markov.scan(players, chips, _report_scanning)
    return WholeGame(stacks, places, error, markov.SCAN_PRECISION)


class ElementMesh(NamedTuple):
    """The cells' corners, as [cell][corner][player's share], and the degree of the elements on them."""

    cells: Floats
    degree: int


def element_mesh(players: int) -> ElementMesh:
    """The mesh on which the method `fem` solves a game with this many live players."""
    from fem.elements import RESOLUTIONS

    if players not in RESOLUTIONS:
        raise InputError("there is a mesh for 3 or 4 live players")
    resolution = RESOLUTIONS[players].fine
    return ElementMesh(resolution.mesh().points, resolution.degree)
