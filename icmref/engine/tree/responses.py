"""What each seat gains by a best response to a strategy. It comes from the tree's values, and never from the solver.

A change of play gains, at each decision that it leads to, the new frequencies minus the old times the old strategy's
values there. So a best response is found from a seat's last decisions back to its first. docs/tree-methods.md,
"Audits".
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Flags, Floats
from icmref.engine.sampler.decision import METHOD
from icmref.engine.sampler.results import Results
from icmref.engine.sampler.sample import Sample
from icmref.engine.showdowns.classes import frequencies
from icmref.engine.showdowns.deck import CLASS_COUNT
from icmref.engine.tree import SAMPLES, whole_hand
from icmref.engine.tree.endings import Valuing, valued
from icmref.engine.tree.faced import Faced, half_width, ratio
from icmref.model.answer import Accuracy
from icmref.model.betting import tree_of
from icmref.model.lines import step_of
from icmref.model.spot import Spot
from icmref.model.tree import Decision, End, Turn, next_choice_or_end

# A gain carries the error of two values, and as much again for the chance of meeting the decision.
ERRORS_IN_A_GAIN = 4

# For each of a seat's decisions, how often each class takes each branch, as [branch][class].
Strategy = Mapping[Decision, Floats]


class Misplay(NamedTuple):
    """One decision. `reach` is each class's chance of being here, and `others_reach` leaves its own play out of that.
    The other arrays are [branch][class].

    `values` are the actions' values, and the `errors` of two bound that of their difference. `is_known` is false where
    play that is left out makes an action's value, or a fold's, too uncertain to judge by.
    """

    turn: Turn
    reach: Floats
    played: Floats
    values: Floats
    errors: Floats
    is_known: Flags
    others_reach: Floats


@dataclass(frozen=True)
class Responses:
    """Each seat's equity, the least and the most that it gains, and the decisions that are met.

    `error` is absolute, on any equity. `model_error` is the part of `most` that is for the error of the model's values.
    Where play is left out, the most and the estimate between the two are of those
    changes of play whose values are known well enough.
    """

    least: tuple[float, ...]
    gains: tuple[float, ...]
    most: tuple[float, ...]
    equities: tuple[float, ...]
    met: dict[Decision, Misplay]
    notes: tuple[str, ...]
    method: str
    accuracy: Accuracy
    error: float
    model_error: float
    # The deals of the seat that had the fewest, where they are sampled.
    fewest_deals: int = 0

    @property
    def gain_error(self) -> float:
        """The furthest that any seat's gain may be from its estimate."""
        ends = zip(self.least, self.gains, self.most, strict=True)
        return max(max(most - gain, gain - least) for least, gain, most in ends)

    def free(self, spot: Spot) -> list[Misplay]:
        """The decisions that are met and are not locked."""
        return [each for decision, each in self.met.items() if not spot.lock_for(decision)]

    def chance_of(self, happens: Callable[[End], bool]) -> float:
        """The chance that the betting ends in such a way, from the last decision on the way to each end."""
        chance = 0.0
        for met in self.met.values():
            for branch, played in zip(met.turn.branches, met.played, strict=True):
                node = next_choice_or_end(branch.node)
                if isinstance(node, End) and happens(node):
                    chance += float(met.reach @ played)
        return chance


@dataclass(frozen=True)
class Effort:
    """How a strategy is audited where it must be sampled, or where play is left out.

    A seat gets each of `rounds` of deals in turn, until its gain is known to be within the tolerance or past it.
    """

    rounds: Sequence[int] = (SAMPLES,)
    seed: int = 0
    # The endings that the caller has valued already.
    results: Results | None = None
    # How far play that is left out may move the difference between two actions that are compared.
    widest: float = 0.0
    # How the endings are valued where deals are counted. Another way gives the audit in a faulty solver's own game.
    valuing: Valuing = valued


_BRIEFLY = Effort()


def _previous(decision: Decision) -> tuple[Decision, int] | None:
    """The same seat's decision before this one, and the position of the bet that it made there."""
    own = [at for at, bet in enumerate(decision.bets) if bet.seat == decision.seat]
    return (Decision(decision.seat, decision.bets[: own[-1]]), own[-1]) if own else None


class _Seat:
    """One seat's decisions, the later ones first, with the strategy that it plays."""

    def __init__(self, spot: Spot, faced: Sequence[Faced], widest: float) -> None:
        self._spot = spot
        self._widest = widest
        self.faced = {
            each.turn.decision: each for each in sorted(faced, key=lambda each: -len(each.turn.decision.bets))
        }
        self.played = {decision: self._played(each.turn) for decision, each in self.faced.items()}

    def _played(self, turn: Turn) -> Floats:
        return np.array([frequencies(step_of(self._spot, turn, branch).held) for branch in turn.branches])

    def _parent(self, decision: Decision) -> tuple[Decision, int] | None:
        """The decision before this one, and the branch of it that leads here."""
        previous = _previous(decision)
        if previous is None:
            return None
        earlier, at = previous
        bets = [branch.bet for branch in self.faced[earlier].turn.branches]
        return earlier, bets.index(decision.bets[at])

    def own_reach(self, decision: Decision) -> Floats:
        """How often each class plays its way to this decision."""
        parent = self._parent(decision)
        return np.ones(CLASS_COUNT) if parent is None else self.own_reach(parent[0]) * self.played[parent[0]][parent[1]]

    def _gain_at(self, decision: Decision, response: Floats, later: Floats, optimism: int) -> Floats:
        """What the response gains from this decision on, as [replicate][class]. `later` is that after each branch."""
        faced = self.faced[decision]
        change = response - self.played[decision]
        return np.asarray(
            (change * faced.worth + optimism * np.abs(change) * faced.spread + response * later).sum(axis=1)
        )

    def _best_at(self, decision: Decision, later: Floats, optimism: int) -> Floats:
        """The best response by the estimates: for each class one action, or else the strategy's own play."""
        played = self.played[decision]
        if self._spot.lock_for(decision):
            return played
        options = np.array([played, *(np.broadcast_to(only[:, None], played.shape) for only in np.eye(len(played)))])
        gains = np.array([self._gain_at(decision, option, later, optimism)[0] for option in options])
        if optimism >= 0:
            faced = self.faced[decision]
            doubt = (np.abs(options - played) * faced.spread[0]).sum(axis=1)
            moved = np.abs(options - played).sum(axis=1) / 2
            gains[doubt > self._widest * moved * faced.reach[0]] = -np.inf
        return np.asarray(options[np.argmax(gains, axis=0), :, np.arange(CLASS_COUNT)].T)

    def respond(self, optimism: int, response: Strategy | None = None) -> tuple[Floats, Strategy]:
        """What this response gains, as [replicate], or else the best one; and that response.

        `optimism` is 1, 0 or -1: play that is left out goes as well for the change as it can, halfway, or as badly.
        """
        later = {decision: np.zeros(faced.worth.shape) for decision, faced in self.faced.items()}
        chosen = {}
        gain = np.zeros(1)
        for decision in self.faced:
            chosen[decision] = response[decision] if response else self._best_at(decision, later[decision], optimism)
            from_here = self._gain_at(decision, chosen[decision], later[decision], optimism)
            if parent := self._parent(decision):
                later[parent[0]][:, parent[1]] += from_here
            else:
                gain = gain + from_here.sum(axis=1)
        return gain, chosen

    def misplays(self, value_error: float) -> Iterator[tuple[Decision, Misplay]]:
        """Each decision that some hand meets."""
        for decision, faced in self.faced.items():
            if not faced.reach[0].any():
                continue
            worth = ratio(faced.worth, faced.reach[:, None])
            from_the_last = worth - worth[:, -1:]
            errors = half_width(from_the_last, worth[0].size) + ratio(faced.spread[0], faced.reach[0]) + value_error
            reach = faced.reach[0] * self.own_reach(decision)
            is_known = faced.spread[0] + faced.spread[0, -1] <= self._widest * faced.reach[0]
            # Copies, so that the replicates can be freed.
            yield (
                decision,
                Misplay(
                    faced.turn, reach, self.played[decision], worth[0].copy(), errors, is_known, faced.reach[0].copy()
                ),
            )


def _counted(spot: Spot, effort: Effort) -> Responses:
    whole = whole_hand.counted(spot, effort.valuing)
    seats = [_Seat(spot, faced, effort.widest) for faced in whole.faced]
    reaches = [sum(float(faced.reach.sum()) for faced in seat.faced.values()) for seat in seats]
    error = ERRORS_IN_A_GAIN * whole.value_error * max(reaches)
    return Responses(
        least=tuple(max(0.0, float(seat.respond(-1)[0][0]) - error) for seat in seats),
        gains=tuple(float(seat.respond(0)[0][0]) for seat in seats),
        most=tuple(float(seat.respond(1)[0][0]) + error for seat in seats),
        equities=tuple(whole.equities.tolist()),
        met={decision: each for seat in seats for decision, each in seat.misplays(whole.value_error)},
        notes=tuple(whole.notes),
        method=whole.method,
        accuracy=whole.accuracy,
        error=whole.equity_error,
        model_error=error,
    )


class _SampledGain(NamedTuple):
    least: float
    gain: float
    most: float
    equity: float
    equity_error: float
    misplays: dict[Decision, Misplay]


def _sampled_gain(spot: Spot, sample: Sample, widest: float) -> _SampledGain:
    """A response that is chosen and valued on the same deals errs high, and one that is valued on others errs low."""
    at_once = 3 * len(spot.stacks)  # Two figures and an equity for each seat.
    faced, equity, equity_spread = sample.values().at_every_decision()
    seat = _Seat(spot, faced, widest)
    model_error = ERRORS_IN_A_GAIN * sample.results.error
    high, _ = seat.respond(1)
    most = float(high[0] + half_width(high, at_once)) + model_error + sample.unseen(at_once)

    first_half, second_half = (_Seat(spot, half.at_every_decision()[0], widest) for half in sample.values_by_half())
    _, response = first_half.respond(-1)
    low, _ = second_half.respond(-1, response)
    least = max(0.0, float(low[0] - half_width(low, at_once)) - model_error)

    most = max(least, most)

    # The first errs high by about as much as the second errs low.
    _, response = first_half.respond(0)
    gain = (float(seat.respond(0)[0][0]) + float(second_half.respond(0, response)[0][0])) / 2
    equity_error = float(half_width(equity, at_once) + equity_spread[0]) + sample.results.error
    misplays = dict(seat.misplays(sample.results.error))
    return _SampledGain(least, min(most, max(least, gain)), most, float(equity[0]), equity_error, misplays)


def _sampled(spot: Spot, effort: Effort, tolerance: float) -> Responses:
    results = effort.results or Results(spot)
    found: list[_SampledGain] = []
    deals_of_seats = []
    for seat in range(len(spot.stacks)):
        sample = Sample(spot, tree_of(spot), seat, {}, results, seed=effort.seed, every_action=True)
        for deals in effort.rounds:
            sample.grow_to(deals, f"Auditing {spot.seats[seat]}")
            own = _sampled_gain(spot, sample, effort.widest)
            # Once one seat is known to gain too much, more deals could not change the verdict.
            if own.most <= tolerance or any(each.least > tolerance for each in [*found, own]):
                break
        found.append(own)
        deals_of_seats.append(sample.deals)
    return Responses(
        least=tuple(each.least for each in found),
        gains=tuple(each.gain for each in found),
        most=tuple(each.most for each in found),
        equities=tuple(each.equity for each in found),
        met={decision: misplay for each in found for decision, misplay in each.misplays.items()},
        notes=tuple(whole_hand.notes(spot, effort.seed)),
        method=METHOD,
        accuracy="sampled",
        error=max(each.equity_error for each in found),
        model_error=ERRORS_IN_A_GAIN * results.error,
        fewest_deals=min(deals_of_seats),
    )


def best_responses(spot: Spot, effort: Effort = _BRIEFLY, tolerance: float = 0) -> Responses:
    """The responses to the spot's ranges."""
    return _sampled(spot, effort, tolerance) if whole_hand.is_sampled(spot) else _counted(spot, effort)
