"""Gambler's ruin for a verification: the game that is claimed, and others that a calculator may have solved."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import gcd, lcm
from typing import Any

import numpy as np

from icmref import ruin
from icmref.engine.arrays import Floats
from icmref.model.claim import Claim
from icmref.model.models import RUIN
from icmref.model.ruin import Solution
from icmref.model.table import Table
from icmref.ruin.sampling import ROUGHEST_ELEMENTS
from icmref.support import progress
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import fraction_text
from icmref.verify import ruin_budget
from icmref.verify.case import Case
from icmref.verify.claims import SLACK, Claimed
from icmref.verify.question import Attempt, Rival, Truth
from icmref.verify.ruin_budget import ANY_ERROR, Measure
from icmref.verify.verdict import Cause

THE_LIMIT = Cause(RUIN.name, "convention", "the model is gambler's ruin (--model ruin)")
A_LATTICE = Cause("ruin-coarse-lattice", "convention", "the model is gambler's ruin on a coarse lattice")

# A claim with more digits than a double is judged against this many more, up to a limit.
_GUARD_DIGITS = 5
_MOST_DIGITS = 200

# By live players, the most bets in a lattice that is tried. A finer one takes seconds, and is close to the limit.
_LARGEST_LATTICE = {3: 300, 4: 100, 5: 30, 6: 20}
# A calculator divides the stacks by their common factor, or a little less, or scales them to a round total.
_REFINEMENTS = (1, 2, 4, 5, 10)
_ROUND_TOTALS = (10, 20, 50, 100, 200)
_CLOSED_FORM_PLAYERS = 3
_ELEMENT_PLAYERS = 4
# Ruin is not tried on claims that are further than this share of the whole from the truth...
_FURTHEST = 0.1
# ...nor are the lattices on claims so coarse that any one of them would match with more than this chance.
_LARGEST_CHANCE = 0.01


def _solve(table: Table, **options: Any) -> Solution:
    return ruin.solve(table.stacks, payouts=table.payouts_with_bounties, zero_stacks=table.zero_stacks, **options)


def title(solution: Solution) -> str:
    """Which game the solution is of, as a report names it."""
    game = "in the limit of small bets" if solution.bet is None else f"with bets of {fraction_text(solution.bet)}"
    return f"{RUIN.title} {game}"


def attempts(
    case: Case, table: Table, claims: Mapping[int, Claim], pick: Callable[[Solution], Truth], measure: Measure
) -> Iterator[Attempt]:
    """Ever better solutions of the game that `icmref ruin` solves with the case's options, whose errors are the budget.

    `pick` takes what is claimed from a solution, and `measure` names the error of that.
    """
    options = {**case.ruin, "seed": case.seed}
    if case.exact:
        if options.get("method", "exact") != "exact":
            raise InputError(f"--exact contradicts --method {options['method']}")
        options["method"] = "exact"
    given = ruin_budget.given(table, options.pop("error", None), options.pop("equity_error", None))
    may_change_method = options.get("method") is None
    first = _solve(table, **options, error=ANY_ERROR)
    options["method"] = first.method

    def with_more_digits(wanted: Sequence[int]) -> Truth | None:
        digits = min(_MOST_DIGITS, max(claim.digits for claim in claims.values()) + _GUARD_DIGITS)
        with suppress(UnsupportedError):
            better = _solve(table, **options, digits=digits)
            if better.error < first.error:
                return pick(better)
        return None

    def sampled(errors: ruin_budget.Errors) -> Solution:
        return _solve(table, method="sampled", seed=case.seed, **errors)

    def with_more_games(errors: ruin_budget.Errors, wanted: Sequence[int]) -> Truth:
        return pick(sampled(errors))

    yield lambda wanted: pick(first)
    if first.accuracy == "bounded":
        yield with_more_digits
    # Close to an edge, the elements can be rougher than the sampler.
    may_sample = first.method == "sampled" or (first.method == "fem" and may_change_method)
    if not may_sample or ruin_budget.shortfall(first, given or ruin_budget.finest(table, measure)) <= 1:
        return
    budget = given
    if not budget:
        smallest_sample = first if first.method == "sampled" else sampled({"error": ANY_ERROR})
        budget = ruin_budget.default(table, measure, smallest_sample)
    for errors in ruin_budget.steps(first, budget):
        yield partial(with_more_games, errors)


def _lattices(stacks: Sequence[Fraction]) -> Iterator[tuple[tuple[int, ...], str]]:
    """The stacks in bets on each coarse lattice, with how they come about."""
    factor = Fraction(gcd(*(stack.numerator for stack in stacks)), lcm(*(stack.denominator for stack in stacks)))
    for bet in (Fraction(1), *(factor / parts for parts in _REFINEMENTS)):
        if not any(stack % bet for stack in stacks):
            yield tuple(int(stack / bet) for stack in stacks), f"with bets of {bet} chips (--model ruin --bet {bet})"
    chips = sum(stacks)
    for total in _ROUND_TOTALS:
        bets = tuple(round(stack * total / chips) for stack in stacks)
        if all(count or not stack for count, stack in zip(bets, stacks, strict=True)):
            yield bets, f"with the stacks rounded to {'/'.join(map(str, bets))} bets"


@dataclass(frozen=True)
class Suspects:
    """The games of ruin that may explain claims about a table. `pick` takes what is claimed from a solution."""

    table: Table
    claimed: Claimed
    whole: float
    pick: Callable[[Solution], Truth]

    def _rival(self, cause: Cause, solution: Solution) -> Rival:
        truth = self.pick(solution)
        error = 0.0 if solution.accuracy == "bounded" else float(max(truth.errors.values()))
        return Rival(cause, truth.as_array(len(truth.values)), error)

    def quick(self) -> Iterator[Rival]:
        """The limit of small bets for three players, which has a closed form."""
        if len(self.table.live) == _CLOSED_FORM_PLAYERS:
            with suppress(UnsupportedError):
                yield self._rival(THE_LIMIT, _solve(self.table, method="conformal"))

    def _on_lattices(self) -> Iterator[Rival]:
        # Many lattices are tried, so one of them would match a few coarse digits.
        chance_of_a_match = np.prod(np.minimum(1, 2 * self.claimed.margins / (_FURTHEST * self.whole)))
        if chance_of_a_match > _LARGEST_CHANCE:
            return
        tried = set()
        for bets, how in _lattices(self.table.stacks):
            if sum(bets) <= _LARGEST_LATTICE.get(len(self.table.live), 0) and bets not in tried:
                tried.add(bets)
                walk = _solve(replace(self.table, stacks=tuple(map(Fraction, bets))), method="markov")
                yield self._rival(replace(A_LATTICE, description=f"{A_LATTICE.description}, {how}"), walk)

    def _sampled(self) -> Iterator[Rival]:
        """The sampled limit, unless a far quicker sample already rules it out."""
        cause = replace(THE_LIMIT, description=f"{THE_LIMIT.description}, as far as a sample of it shows")
        rough = self._rival(cause, _solve(self.table, method="sampled", error=ANY_ERROR))
        if self.claimed.fit(rough.values, rough.error):
            yield self._rival(cause, _solve(self.table, method="sampled"))

    def slow(self, true: Floats) -> Iterator[Rival]:
        """The limit where it takes seconds, and the walk on coarse lattices. The less certain come last."""
        players = len(self.table.live)
        if players < _CLOSED_FORM_PLAYERS or not self.claimed.fit(true, _FURTHEST * self.whole):
            return
        is_complete = len(self.claimed.seats) == len(true)
        if (
            is_complete
            and abs(self.claimed.values.sum() - true.sum()) > self.claimed.margins.sum() + SLACK * self.whole
        ):
            return  # Every model shares out the same total.
        progress.advance("Trying gambler's ruin", 0)
        with suppress(UnsupportedError):
            needs_a_sample = players > _ELEMENT_PLAYERS
            if players == _ELEMENT_PLAYERS:
                elements = _solve(self.table, method="fem")
                needs_a_sample = elements.error > ROUGHEST_ELEMENTS
                if not needs_a_sample:
                    yield self._rival(THE_LIMIT, elements)
            yield from self._on_lattices()
            if needs_a_sample:
                yield from self._sampled()
