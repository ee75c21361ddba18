"""An equilibrium where more hands count at once than the exact tables hold. docs/nash-methods.md, "Sampled deals".

Rounds of learning alternate with audits on fresh deals, and every figure of the answer is the audit's.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.sampler.results import Results
from icmref.engine.solver import mending
from icmref.engine.solver.choices import Choices, from_frequencies
from icmref.engine.solver.describing import (
    MODEL_TOO_ROUGH,
    TOLERANCE_TOO_WIDE,
    HowOften,
    Met,
    described_by_decision,
    notes_on,
)
from icmref.engine.solver.learning import Learning
from icmref.engine.tree.faced import for_the_unseen
from icmref.engine.tree.responses import ERRORS_IN_A_GAIN, Effort, Responses, best_responses
from icmref.engine.tree.stakes import at_stake, largest_swing
from icmref.engine.tree.survey import Survey
from icmref.model.betting import cap_binds, tree_of
from icmref.model.cards import CLASS_COMBOS, Combo
from icmref.model.equilibrium import SAMPLED_METHOD, SHOWN_DECIMALS, Equilibrium, Interrupted
from icmref.model.notes import WarningNote
from icmref.model.plays import Play
from icmref.model.ranges import Range
from icmref.model.spot import RangeKey, Spot
from icmref.model.strategy import in_the_same_tree
from icmref.model.tree import Decision, Turn
from icmref.support import progress

# As shares of what is at stake: the exploitability, and what one hand may give up at a decision...
_TOLERANCE = 2e-4
_HAND_BOUND = 2e-3
# ...that is met in 1% of hands. A little less leaves room for the error of that share...
_PROMISED = 0.009
# ...and the checks start lower still, since mending moves it.
_OFTEN_MET = 0.008
# Frequencies are whole numbers of these parts, so that what is printed is what was audited.
_PARTS = 10**SHOWN_DECIMALS

# The first round of learning ends at this step, and each later one at twice the last, with four times the deals.
_FIRST_ROUND = 96
_MOST_ROUNDS = 5
# An audit starts with this many deals for each seat, and goes on to so many times those that learning has had.
_FIRST_AUDIT = 100_000
_AUDIT_OVER_LEARNING = 4
_AUDIT_AFTER_CTRL_C = 10_000
# Hands are checked, and mended if they fail, up to so many times before another round of learning.
_CHECKS = 4
# Of the rarer decisions, up to this many are mended roughly.
_MOST_RARE = 100
# The notes need only enough endings to show which conventions matter.
_ENDINGS_FOR_NOTES = 2000


def _as_range(parts: list[int]) -> Range:
    weights: dict[Combo, int] = {}
    for combos, weight in zip(CLASS_COMBOS.values(), parts, strict=True):
        if weight:
            weights |= dict.fromkeys(combos, weight)
    return Range(weights, _PARTS)


class _Candidate:
    """A strategy, rounded; the spot that has it as its ranges; and the decisions at which its hands were checked."""

    def __init__(self, game: Spot, choices: Choices, strategy: Floats) -> None:
        self.strategy = strategy.copy()
        ranges: dict[RangeKey, Play] = {}
        for turn in choices.turns:
            if game.lock_for(turn.decision):
                continue
            # Running totals are rounded, so that the parts still make a whole.
            totals = np.rint(np.cumsum(choices.frequencies(strategy, turn), axis=0) * _PARTS).astype(int)
            parts = np.diff(totals, axis=0, prepend=0)
            self.strategy[choices.rows(turn)] = from_frequencies(parts / _PARTS)
            bets = zip(turn.branches[:-1], parts.tolist(), strict=False)
            table = {branch.plain_name: _as_range(row) for branch, row in bets}
            ranges[turn.decision] = next(iter(table.values())) if game.is_push_fold else table
        self.spot = in_the_same_tree(game, ranges)
        self.checked: dict[Decision, mending.Checked] = {}
        self.is_sound = False


class _Solve:
    """One search, with the best answer that it has so far."""

    def __init__(self, spot: Spot, tolerance: float | None, seed: int) -> None:
        self._spot = spot
        self._choices = Choices(tree_of(spot))
        self._results = Results(spot)
        self._stake = at_stake(spot)
        self._swing = largest_swing(spot)
        self._is_asked_too_wide = tolerance is not None and tolerance >= self._swing
        self._tolerance = _TOLERANCE * self._stake if tolerance is None or self._is_asked_too_wide else tolerance
        # A wider tolerance widens the bound on one hand with it.
        self._hand_bound = max(_HAND_BOUND * self._stake, self._tolerance * _HAND_BOUND / _TOLERANCE)
        # Learning has the first of these seeds, and each audit and each check of hands has the next. They are above
        # any that a caller can give, so an audit by `verify` is on fresh deals too.
        self._seeds = count((seed + 1) << 64)
        self._learning = Learning(spot, self._choices, self._results, next(self._seeds))
        self.best: Equilibrium | None = None

    def _audit(self, candidate: _Candidate, most_deals: int) -> Responses:
        rounds = [min(_FIRST_AUDIT, most_deals)]
        while rounds[-1] < most_deals:
            rounds.append(min(2 * rounds[-1], most_deals))
        effort = Effort(rounds, next(self._seeds), self._results)
        return best_responses(candidate.spot, effort, self._tolerance + ERRORS_IN_A_GAIN * self._results.error)

    def _mend_rare(self, candidate: _Candidate, turns: list[Turn]) -> _Candidate:
        """The candidate with sensible play at these decisions, which learning has hardly met."""
        survey = Survey(candidate.spot, next(self._seeds), self._results)
        strategy = candidate.strategy.copy()
        for turn in progress.tracked("Mending rare decisions", turns):
            played = self._choices.frequencies(candidate.strategy, turn)
            strategy[self._choices.rows(turn)] = from_frequencies(mending.roughly_mended(survey, turn.decision, played))
        return _Candidate(self._spot, self._choices, strategy)

    def _check_hands(self, candidate: _Candidate, turns: list[Turn]) -> _Candidate:
        """The candidate if no hand at these decisions gives up too much, and otherwise a mended one."""
        survey = Survey(candidate.spot, next(self._seeds), self._results)
        strategy = candidate.strategy.copy()
        in_full = True
        for turn in progress.tracked("Checking each hand", turns):
            decision = turn.decision
            played = self._choices.frequencies(candidate.strategy, turn)
            found = mending.checked(survey, decision, played, self._hand_bound, in_full=in_full)
            if found is None:
                continue
            candidate.checked[decision] = found
            strategy[self._choices.rows(turn)] = from_frequencies(found.mended)
            if not found.is_sound:
                in_full = False  # This candidate has failed, so the rest need only be mended.
        candidate.is_sound = all(found.is_sound for found in candidate.checked.values())
        return candidate if candidate.is_sound else _Candidate(self._spot, self._choices, strategy)

    def _keep(self, candidate: _Candidate, audit: Responses) -> Equilibrium:
        found = self._answer(candidate, audit)
        if self.best is None or found.converged or found.exploitability <= self.best.exploitability:
            self.best = found
        return found

    def _by_how_often(self, audit: Responses, chance: float) -> tuple[list[Turn], list[Turn]]:
        """The free decisions that are met with at least this chance, and the others, with the most met first."""
        in_order = sorted(audit.free(self._spot), key=lambda each: -each.reach.sum())
        common = sum(each.reach.sum() >= chance for each in in_order)
        turns = [each.turn for each in in_order]
        return turns[:common], turns[common:]

    def _try(self, strategy: Floats) -> None:
        """Audit a strategy and, if it passes, hold its hands to their bound."""
        most_deals = max(_FIRST_AUDIT, _AUDIT_OVER_LEARNING * self._learning.deals)
        candidate = _Candidate(self._spot, self._choices, strategy)
        audit = self._audit(candidate, most_deals)
        found = self._keep(candidate, audit)
        if not self._stake or (found.interval and found.interval[1] > self._tolerance):
            return
        often_met, rare = self._by_how_often(audit, _OFTEN_MET)
        candidate = self._mend_rare(candidate, rare[:_MOST_RARE])
        failed_before = len(often_met) + 1
        for _ in range(_CHECKS):
            mended = self._check_hands(candidate, often_met)
            if candidate.is_sound:
                audit = self._audit(candidate, most_deals)
                # Mending may have made a decision commoner.
                unchecked = [turn for turn in self._by_how_often(audit, _PROMISED)[0] if turn not in often_met]
                if not unchecked:
                    self._keep(candidate, audit)
                    return
                often_met += unchecked
                continue
            failed = sum(not found.is_sound for found in candidate.checked.values())
            if failed >= failed_before:
                return  # Mending one decision upsets another, which only more learning cures.
            candidate = mended
            failed_before = failed

    def run(self, steps: int) -> Equilibrium:
        for number in range(_MOST_ROUNDS):
            last_step = min(steps, _FIRST_ROUND * 2**number)

            def watch(last_step: int = last_step) -> None:
                progress.advance("Solving on sampled deals", self._learning.steps / last_step)

            self._try(self._learning.round(last_step, watch))
            assert self.best is not None
            if self.best.converged or last_step == steps:
                break
        assert self.best is not None
        return replace(self.best, steps=self._learning.steps)

    def so_far(self) -> Equilibrium:
        """The best answer so far or, before the first audit, the strategy that is being played, audited briefly."""
        if self.best is not None:
            return self.best
        candidate = _Candidate(self._spot, self._choices, self._learning.played)
        return self._answer(candidate, self._audit(candidate, _AUDIT_AFTER_CTRL_C))

    # The answer.

    def _notes_on_tolerance(self, candidate: _Candidate, audit: Responses) -> Iterator[str]:
        if not self._stake:
            yield "nothing is at stake, so any strategy is as good as this one"
            return
        if self._is_asked_too_wide:
            yield TOLERANCE_TOO_WIDE
        if self._spot.valuation.slow and audit.model_error > self._tolerance:
            yield MODEL_TOO_ROUGH
        bound = f"gives up more than {self._hand_bound / self._stake:.2g} of what is at stake"
        if candidate.is_sound:
            yield f"at a decision that is met in 1% of hands, no hand {bound}; at rarer ones, some may"
        else:
            yield WarningNote(f"it is not shown that, at each decision that is met in 1% of hands, no hand {bound}")

    def _answer(self, candidate: _Candidate, audit: Responses) -> Equilibrium:
        spot = self._spot
        met = {}
        errors = {}
        for decision, each in audit.met.items():
            met[decision] = Met(each.values - each.values[-1], each.others_reach)
            errors[decision] = float(each.errors.max())
            if audit.accuracy == "sampled":
                deals_here = np.array(audit.fewest_deals * each.others_reach.sum())
                errors[decision] += float(for_the_unseen(self._swing, deals_here, each.values.size))
        for decision, checked in candidate.checked.items():
            if decision in met and checked.error < errors[decision]:
                met[decision] = met[decision]._replace(gains=checked.met.gains)
                errors[decision] = checked.error
        play = described_by_decision(spot, self._choices, candidate.strategy, met)
        how_often = HowOften(
            capped=audit.chance_of(lambda end: cap_binds(spot, end.entered)),
            checked_down=audit.chance_of(spot.is_checked_down),
        )
        results = list(islice(self._results.met(), _ENDINGS_FOR_NOTES))
        # The search is for the model's values as they stand, and `error` carries how far off those may be.
        most = max(max(audit.most) - audit.model_error, *audit.gains)
        return Equilibrium(
            strategy=play.pushes,
            actions=play.actions,
            values=play.values,
            advantages=play.advantages,
            value_errors={spot.name(decision): error for decision, error in errors.items()},
            reach=play.reach,
            equities=list(audit.equities),
            gains=list(audit.gains),
            interval=(max(audit.least), most),
            tolerance=self._tolerance if self._stake else most,
            is_within_hand_bound=candidate.is_sound or not self._stake,
            steps=self._learning.steps,
            method=SAMPLED_METHOD,
            accuracy="sampled",
            error=max(audit.error, audit.gain_error),
            notes=list(notes_on(spot, play, results, how_often, self._notes_on_tolerance(candidate, audit))),
        )


def solve(spot: Spot, tolerance: float | None, steps: int, seed: int) -> Equilibrium:
    """The equilibrium of a spot that is already checked."""
    search = _Solve(spot, tolerance, seed)
    try:
        return search.run(steps)
    except KeyboardInterrupt:
        raise Interrupted(search.so_far(), spot.model) from None
