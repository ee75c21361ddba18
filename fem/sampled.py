"""Up to ten players and small bets, from random games. `games` plays and scores them, and `tallies` sets the interval.

A player's worth is the mean of a given prize for each place. Derived in docs/ruin-methods.md, "Sampled".
"""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import chain, permutations
from typing import NamedTuple, TypeVar

import numpy as np

from fem import games, tidying, weights
from fem.games import TOP_PLACES
from fem.lattice import Floats
from fem.outcome import Order, Outcome, Progress, Worth, quiet
from fem.tallies import Aim, Interval, Tally

Result = TypeVar("Result")

# The games in a batch. Each batch has a random stream of its own, so the answer does not depend on the number of cores.
BATCH = 2048
# Jobs are handed out in rounds of this many for each core, so that memory stays flat and an interrupt is prompt.
_JOBS_A_ROUND = 4
# The first batch only measures the deviations. They are taken to be this much larger, so that a top-up is rare.
_MARGIN = 1.15
# One game takes about this many seconds times the cube of its players, on the machine of docs/benchmarks.md.
_GAME_SECONDS = 2.5e-8
# The deviation of a plain count is at most this.
_COUNT_DEVIATION = 0.5
# The errors of `worths` hold for this many at once, which is more than an hour of sampling gives.
_WORTHS_AT_ONCE = 1_000_000


def _cores() -> int:
    return os.cpu_count() or 1


def _on_all_cores(work: Callable[[int], Result], jobs: range) -> Iterator[Result]:
    """The result of each job, in order."""
    round_size = _JOBS_A_ROUND * _cores()
    with ThreadPoolExecutor(_cores()) as pool:
        for first in range(0, len(jobs), round_size):
            yield from pool.map(work, jobs[first : first + round_size])


def seconds(players: int, count: float) -> float:
    """A forecast of the time that this many games take."""
    return count * _GAME_SECONDS * players**3 / _cores()


def _interval(scores: Floats, entries: int) -> Interval:
    """The interval for the mean of these scores, as [place][column] for the places after the top two."""
    covariance = weights.stored()[TOP_PLACES + len(scores)].covariance
    # Here p and q are places, and c is a column.
    variances = np.einsum("pc,pq,qc->c", scores, covariance, scores)
    reach = max(scores.max(), 0) - min(scores.min(), 0)
    return Interval(entries, math.sqrt(variances.max()), float(reach))


def _prize_scores(prizes: Floats) -> Floats:
    """What each place after the top two pays, over what second place does, as [place][one column]."""
    return np.asarray(prizes[TOP_PLACES:, None] - prizes[1])


class _Deviations(NamedTuple):
    """The largest standard deviation, in one game, of any chance and of any worth."""

    chance: float
    worth: float


class Sampler:
    """The games of one table. Its players are numbered from the shortest stack, so their seats play no part.

    A player's row of a tally has a column for each place after the top two, then one for the sum of those, and then one
    for the worth. Where orders are asked for, their counts follow the rows.
    """

    def __init__(self, stacks: Sequence[Fraction], prizes: Sequence[Fraction], orders: bool = False) -> None:
        self._players = len(stacks)
        self._seats = sorted(range(self._players), key=stacks.__getitem__)
        chips = sum(stacks)
        self._shares = [stack / chips for stack in stacks]
        self._prizes = prizes
        self._orders = list(permutations(range(self._players))) if orders else []

        later_places = self._players - TOP_PLACES
        chance_scores = np.column_stack([np.eye(later_places), np.ones(later_places)])
        prize_scores = _prize_scores(np.array(prizes, float))
        self._scoring = weights.scoring(np.hstack([chance_scores, prize_scores]), weights.stored())
        entries = self._players**2 + len(self._orders)
        self._of_chances = _interval(chance_scores, entries)
        self._of_worths = _interval(prize_scores, entries)
        if orders:  # They are plain counts, in which one rare game moves the sum by 1.
            self._of_chances = Interval(entries, _COUNT_DEVIATION, reach=1)

    def _play(self, seed: int, batch: int) -> Tally:
        random = np.random.default_rng([seed, batch])
        shares = np.array([float(self._shares[seat]) for seat in self._seats])
        played = list(games.stages(np.tile(shares[:, None], BATCH), random))
        values = games.scored(played, self._scoring).reshape(-1, BATCH)
        if self._orders:
            seats_out = np.array(self._seats)[games.orders(played, random)]
            values = np.vstack([values, *((seats_out == order).all(axis=1) for order in self._orders)])
        return Tally.of(values)

    def _split(self, entries: Floats) -> tuple[Floats, Floats]:
        """A tally's entries as the players' rows, in the order of their seats, and the orders."""
        end_of_rows = len(entries) - len(self._orders)
        rows = entries[:end_of_rows].reshape(self._players, -1)
        return rows[np.argsort(self._seats)], entries[end_of_rows:]

    def _deviations(self, tally: Tally) -> _Deviations:
        rows, orders = self._split(tally.deviations)
        return _Deviations(chance=max(rows[:, :-1].max(), orders.max(initial=0)), worth=rows[:, -1].max())

    def _games_for(self, aim: Aim, deviations: _Deviations) -> float:
        needed = [float(max(BATCH, aim.least_games))]
        if aim.chance_error is not None:
            needed.append(self._of_chances.games_for(_MARGIN * deviations.chance, float(aim.chance_error)))
        if aim.worth_error is not None:
            needed.append(self._of_worths.games_for(_MARGIN * deviations.worth, float(aim.worth_error)))
        return max(needed)

    def typical_games(self, aim: Aim) -> float:
        """How many games the aim would take on a typical table with these prizes."""
        return self._games_for(aim, _Deviations(self._of_chances.typical, self._of_worths.typical))

    def _places(self, rows: Floats) -> tuple[list[list[Fraction]], Fraction]:
        """The chances as [player][place], and the most that a chance was moved to keep them all from being negative."""
        sampled = []
        for share, row in zip(self._shares, rows.tolist(), strict=True):
            later = [Fraction(chance) for chance in row[: self._players - TOP_PLACES]]
            sampled.append([share, 1 - share - sum(later), *later])
        sampled = tidying.pooled_rows(sampled, self._shares)
        places = tidying.pooled_rows(tidying.without_negatives(sampled), self._shares)
        return places, max(abs(after - before) for after, before in zip(chain(*places), chain(*sampled), strict=True))

    def _worth(self, rows: Floats, error: float) -> Worth:
        first, second = self._prizes[:TOP_PLACES]
        values = []
        for share, over_second in zip(self._shares, rows[:, -1].tolist(), strict=True):
            values.append(share * first + (1 - share) * second + Fraction(over_second))
        values, moved = tidying.within_prizes(tidying.pooled(values, self._shares), self._prizes)
        return Worth(values, Fraction(error) + moved)

    def _order_chances(self, frequencies: Floats) -> dict[Order, Fraction] | None:
        if not self._orders:
            return None
        kinds = [tuple(self._shares[seat] for seat in order) for order in self._orders]
        chances = tidying.pooled([Fraction(frequency) for frequency in frequencies.tolist()], kinds)
        return dict(zip(self._orders, chances, strict=True))

    def _outcome(self, tally: Tally) -> Outcome:
        rows, order_frequencies = self._split(tally.means)
        deviations = self._deviations(tally)
        places, moved = self._places(rows)
        error = Fraction(self._of_chances.half_width(deviations.chance, tally.games)) + moved
        worth = self._worth(rows, self._of_worths.half_width(deviations.worth, tally.games))
        return Outcome(places, "sampled", error, self._order_chances(order_frequencies), worth)

    def solve(self, aim: Aim, seed: int, progress: Progress = quiet, admit: Callable[[float], None] = quiet) -> Outcome:
        """Chances and worths that are all within their errors at once, with 99.9% confidence.

        `admit` is told the seconds that this will take, once the first batch has shown them, and may raise to refuse.
        """
        trial = self._play(seed, batch=0)
        wanted = math.ceil(self._games_for(aim, self._deviations(trial)) / BATCH)
        admit(seconds(self._players, wanted * BATCH))
        tally = Tally(0, np.zeros_like(trial.sums), np.zeros_like(trial.sums))
        shown = 0.0
        while True:
            batches = range(tally.games // BATCH + 1, wanted + 1)
            for part in _on_all_cores(lambda batch: self._play(seed, batch), batches):
                tally += part
                shown = max(shown, tally.games / (wanted * BATCH))
                progress(shown)
            outcome = self._outcome(tally)
            if _is_met(aim, outcome):
                return outcome
            wanted = math.ceil(wanted * _MARGIN**2)


def _is_met(aim: Aim, outcome: Outcome) -> bool:
    assert outcome.worth is not None
    if aim.chance_error is not None and outcome.error > aim.chance_error:
        return False
    return aim.worth_error is None or outcome.worth.error <= aim.worth_error


def typical_games(prizes: Floats, error: float) -> float:
    """How many games give `worths` this error, on tables like those of the fit."""
    interval = _interval(_prize_scores(prizes), _WORTHS_AT_ONCE)
    return interval.games_for(interval.typical, error)


def worths(
    stacks: Floats, prizes: Floats, batches: int, seed: int, progress: Progress = quiet
) -> tuple[Floats, Floats]:
    """The worths alone, as [table][player], and each table's error. They all hold at once, with 99.9% confidence.

    Each table has its stacks in rising order, and gets this many batches. The other tables play no part in it.
    """
    scores = _prize_scores(prizes)
    scoring = weights.scoring(scores, weights.stored())
    interval = _interval(scores, _WORTHS_AT_ONCE)
    shares = stacks / stacks.sum(axis=1, keepdims=True)

    def play(job: int) -> Tally:
        table, batch = divmod(job, batches)
        played = games.stages(np.tile(shares[table, :, None], BATCH), np.random.default_rng([seed, batch]))
        return Tally.of(games.scored(list(played), scoring)[:, 0])

    values = shares * prizes[0] + (1 - shares) * prizes[1]
    errors = np.empty(len(stacks))
    exact_prizes = [Fraction(prize) for prize in prizes.tolist()]
    parts = _on_all_cores(play, range(len(stacks) * batches))
    for table, row in enumerate(stacks):
        progress(table / len(stacks))
        tally = sum((next(parts) for _ in range(batches - 1)), start=next(parts))
        are_equal = row[:, None] == row
        values[table] += (are_equal * tally.means).sum(axis=1) / are_equal.sum(axis=1)
        kept, moved = tidying.within_prizes(list(map(Fraction, values[table].tolist())), exact_prizes)
        values[table] = np.array(kept, float)
        errors[table] = interval.half_width(tally.deviations.max(), tally.games) + float(moved)
    return values, errors
