"""A scan of a game that is too large to walk: sample tables, climb from the best, and value the winners afresh.

It is described in docs/scans.md, "Search a larger game".
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from icmref.compare import shapes
from icmref.compare.ruin_table import compare
from icmref.compare.shapes import State
from icmref.model.ruin import Comparison, Extreme, Gap, Scan, Search
from icmref.support import jobs, progress

_TASK = "Scanning"

# By players, the random tables to start from. A larger table takes longer.
_RANDOM_TABLES = {5: 100, 6: 100, 7: 80, 8: 60, 9: 45, 10: 30}
# By how much each round of the climb changes a stack.
_FACTORS = (2.0, 1.6, 1.35, 1.2, 1.12, 1.06)
# A winner's errors are this many times smaller than in the search.
_TIGHTENING = 8
# Rough sizes are tied within this share of their error, which is about one standard deviation.
_TIE = 0.25

# So loose an error in a chance that the sampler plays the fewest games that it can.
_ROUGH_ERROR = 0.5
# Errors that the sampler accepts, however easy the table: in a chance, and in an equity as a share of the pool.
_LEAST_ERROR = 2e-4
_LEAST_EQUITY_ERROR = 2e-6
# An equity's error does not shrink with the equity. So a relative one needs every place to pay this share of the pool.
_LEAST_PRIZE = 0.005

# A rough table takes about this many seconds times the cube of its players, on the machine of docs/benchmarks.md.
_TABLE_SECONDS = 2e-4
# About how many new tables a round of the climb tries, and how many rough tables cost as much as all the winners.
_TABLES_A_ROUND = 18
_TABLES_FOR_WINNERS = 90

_NO_RELATIVE_CHANCE = "it is largest where ruin's chance is far smaller than the error of sampling"
_NO_EQUITY = "with equal prizes after first place, the models' equities are equal"
_NO_SMALL_EQUITY = f"a place pays under {_LEAST_PRIZE:.1%} of the pool, so an equity can be lost in its error"
_LOST_IN_ERROR = "no difference that was found is clear of its error"


class _Prospects(NamedTuple):
    """The first player's places and equity under both models, at one state."""

    state: State
    places: list[Gap]
    equity: Gap


class _Size(NamedTuple):
    """How far apart the models are, and the half-width of the interval about that."""

    value: float
    error: float


def _in_chance(found: _Prospects) -> _Size:
    return _Size(max(abs(gap.difference) for gap in found.places), max(gap.error for gap in found.places))


def _in_equity(found: _Prospects) -> _Size:
    return _Size(abs(found.equity.difference), found.equity.error)


def _in_relative_equity(found: _Prospects) -> _Size:
    """The size is zero where ruin's equity is too uncertain to divide by."""
    gap = found.equity
    if gap.relative is None:
        return _Size(0.0, 0.0)
    # ICM over ruin moves most when ruin is at the low end of its interval.
    return _Size(abs(gap.relative), gap.icm / (gap.ruin - gap.error) - gap.icm / gap.ruin)


_MEASURES: dict[str, Callable[[_Prospects], _Size]] = {
    "chance": _in_chance,
    "equity": _in_equity,
    "relative equity": _in_relative_equity,
}


def _table_of(state: State) -> State:
    """The stacks in rising order, which are the same whichever player is first."""
    return tuple(sorted(state))


def _prospects(table: State, found: Comparison, stack: int) -> _Prospects:
    """What the comparison of a table says of a player with this stack."""
    seat = table.index(stack)
    return _Prospects((stack, *table[:seat], *table[seat + 1 :]), found.places[seat], found.equities[seat])


class _Trials:
    """The tables tried so far, each valued roughly. All use one seed, so that neighbours share some of their noise."""

    def __init__(self, prizes: list[float], seed: int) -> None:
        self._prizes = prizes
        self._seed = seed
        self.tables: dict[State, Comparison] = {}

    def _value(self, table: State) -> Comparison:
        return compare(table, self._prizes, "sampled", error=_ROUGH_ERROR, seed=self._seed)

    def add(self, states: Iterable[State], expected_tables: int) -> None:
        """Value the tables that are new, on all cores. Progress is the share of `expected_tables` that are done."""
        new = [table for table in dict.fromkeys(map(_table_of, states)) if table not in self.tables]
        with ThreadPoolExecutor(jobs.cores()) as pool:
            for table, found in zip(new, pool.map(self._value, new), strict=True):
                self.tables[table] = found
                progress.advance(_TASK, len(self.tables) / expected_tables)

    def prospects(self) -> Iterator[_Prospects]:
        """Every table as each of its different stacks sees it."""
        for table, found in self.tables.items():
            for stack in dict.fromkeys(table):
                yield _prospects(table, found, stack)

    def best(self, measure: str) -> State:
        """The state with the largest difference so far. Of those that noise cannot rank, it is the most even."""
        sizes = {found.state: _MEASURES[measure](found) for found in self.prospects()}
        largest = max(sizes.values())
        close = [state for state, size in sizes.items() if size.value >= largest.value - _TIE * largest.error]
        return max(close, key=lambda state: (-len(set(state)), sizes[state].value))

    def afresh(self, state: State, seed: int) -> _Prospects:
        """A state that was tried, valued closely on other games. The best of many rough values is partly luck."""
        table = _table_of(state)
        rough = self.tables[table].solution
        assert rough.equity_error is not None
        error = max(float(rough.error) / _TIGHTENING, _LEAST_ERROR)
        equity_error = max(float(rough.equity_error) / _TIGHTENING, _LEAST_EQUITY_ERROR * sum(self._prizes))
        with progress.quietly():
            found = compare(table, self._prizes, "sampled", error=error, equity_error=equity_error, seed=seed)
        return _prospects(table, found, state[0])


def _left_out(prizes: list[float]) -> dict[str, str]:
    """What a search with these prizes cannot measure, and why."""
    reasons = {}
    if len(set(prizes[1:])) == 1:
        reasons["equity"] = _NO_EQUITY
        reasons["relative equity"] = _NO_EQUITY
    elif min(prizes) < _LEAST_PRIZE * sum(prizes):
        reasons["relative equity"] = _NO_SMALL_EQUITY
    reasons["relative chance"] = _NO_RELATIVE_CHANCE
    return reasons


def _in_unit(state: State, chips: int) -> tuple[float, ...]:
    """The stacks as parts of this many chips. They are ints if every state's would be."""
    if chips % shapes.CHIPS == 0:
        return tuple(stack * (chips // shapes.CHIPS) for stack in state)
    return tuple(stack * chips / shapes.CHIPS for stack in state)


def _as_scan(trials: _Trials, prizes: list[float], extremes: list[Extreme], search: Search) -> Scan:
    states = list(trials.prospects())
    return Scan(
        stacks=np.array([_in_unit(found.state, search.chips) for found in states]),
        icm=np.array([[gap.icm for gap in found.places] for found in states]),
        ruin=np.array([[gap.ruin for gap in found.places] for found in states]),
        prizes=prizes,
        error=float(search.errors.max()),
        extremes=extremes,
        search=search,
    )


def _record(trials: _Trials, chips: int, seed: int, left_out: dict[str, str]) -> Search:
    states = list(trials.prospects())
    numbers = {table: number for number, table in enumerate(trials.tables, 1)}
    return Search(
        tables=len(numbers),
        chips=chips,
        seed=seed,
        left_out=left_out,
        table_numbers=np.array([numbers[_table_of(found.state)] for found in states]),
        errors=np.array([_in_chance(found).error for found in states]),
        equity_errors=np.array([found.equity.error for found in states]),
    )


def search(prizes: list[float], chips: int, seed: int) -> Scan:
    """The largest differences that a search finds, with a prize for each player. `chips` is only the stacks' unit."""
    players = len(prizes)
    seed_of_shapes, seed_of_trials, seed_of_winners = np.random.SeedSequence(seed).generate_state(3).tolist()
    random = np.random.default_rng(seed_of_shapes)
    left_out = _left_out(prizes)
    measures = [measure for measure in _MEASURES if measure not in left_out]

    starts = list(shapes.regular(players))
    starts.extend(shapes.lognormal(players, random) for _ in range(_RANDOM_TABLES[players]))
    expected_tables = len(starts) + len(_FACTORS) * _TABLES_A_ROUND + _TABLES_FOR_WINNERS
    seconds = expected_tables * _TABLE_SECONDS * players**3 / jobs.cores()
    jobs.admit(f"searching tables of {players} players", seconds, "scan fewer players")

    trials = _Trials(prizes, seed_of_trials)
    trials.add(starts, expected_tables)
    for factor in _FACTORS:
        nearby: list[State] = []
        for measure in measures:
            nearby.extend(shapes.neighbours(trials.best(measure), factor, random))
        trials.add(nearby, expected_tables)

    searched = len(trials.tables) / expected_tables
    winners: dict[State, _Prospects] = {}
    extremes = []
    for done, measure in enumerate(measures, 1):
        state = trials.best(measure)
        if state not in winners:
            winners[state] = trials.afresh(state, seed_of_winners)
        found = winners[state]
        size = _MEASURES[measure](found)
        if size.value > size.error:
            stacks = _in_unit(state, chips)
            extremes.append(Extreme(measure, size.value, stacks, found.places, found.equity, size.error))
        else:
            left_out[measure] = _LOST_IN_ERROR
        progress.advance(_TASK, 1 - (1 - searched) * (1 - done / len(measures)))
    return _as_scan(trials, prizes, extremes, _record(trials, chips, seed, left_out))
