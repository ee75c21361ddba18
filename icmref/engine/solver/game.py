"""One spot as a function from a strategy to its values. choices.py defines a strategy."""

from collections.abc import Callable
from functools import cache

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns import orders, table_sums, tables
from icmref.engine.showdowns.deck import CLASS_SIZES
from icmref.engine.solver import evaluation
from icmref.engine.solver.choices import Choices
from icmref.engine.solver.evaluation import HANDS, TWO_WAY_ORDERS, State, Tables
from icmref.engine.solver.plan import ORDERS, Plan, plan_of
from icmref.engine.tree.endings import valued
from icmref.engine.valuation.positions import Valuer, model_values
from icmref.model.spot import Spot
from icmref.model.strategy import what_to_drop
from icmref.model.tree import End
from icmref.support.errors import UnsupportedError

# The share of all hands that the first strategy plays, by how many bets there have been.
_FIRST_GUESS = (0.3, 0.12, 0.04)
# Sums of equities that differ by less than this share are equal.
_ROUNDING = 1e-14
# With the tables and the tree itself, this keeps a solve under 2 GB.
_MOST_BYTES = 1.3e9
_WIN = orders.orders(2).index((1, 2))


@cache
def tables_for(three_way: bool) -> Tables:
    """The tables. The three-way one is large, so it is loaded only for a game that needs it."""
    combos = CLASS_SIZES.astype(np.float64)
    heads_up = tables.HEADS_UP.counts().transpose(1, 2, 0) / (combos * evaluation.BOARDS_OF_TWO)
    rows = table_sums.unfolded() if three_way else np.zeros((0, HANDS, ORDERS), np.uint32)
    return Tables(combos, np.ascontiguousarray(heads_up), rows.reshape(-1, HANDS * ORDERS), orders.view(3, (0, 2, 1)))


@cache
def _first_guesses() -> Floats:
    """The hands that win most often against any two cards, as [players all in][hand]."""
    known = tables_for(False)
    best_first = np.argsort(-known.heads_up[:, _WIN].sum(axis=0), kind="stable")
    share_as_good = np.empty(HANDS)
    share_as_good[best_first] = np.cumsum(known.combos[best_first]) / known.combos.sum()
    return (share_as_good <= np.array(_FIRST_GUESS)[:, None]).astype(np.float64)


def first_guess(spot: Spot, choices: Choices) -> Floats:
    """A strategy to start from, without the locks: the best hands play, and are split evenly among the bets."""
    strategy = np.empty((len(choices), HANDS))
    for row, (turn, branch) in zip(strategy, choices.all, strict=True):
        bets = len(turn.decision.bets) + len(spot.forced)
        is_whether_to_play = branch == len(turn.branches) - 1
        row[:] = _first_guesses()[min(bets, len(_FIRST_GUESS) - 1)] if is_whether_to_play else branch / (branch + 1)
    return strategy


def _corners(payoffs: Floats) -> Floats:
    """The mean payoff of the orders without a tie, as [seat][node][beats the second hand][beats the third]."""
    kinds = np.zeros((ORDERS, 2, 2))
    for order, (own, second, third) in enumerate(orders.orders(3)):
        if len({own, second, third}) == 3:
            kinds[order, int(own < second), int(own < third)] = 1
    return np.tensordot(payoffs, kinds / kinds.sum(axis=0), axes=1)


def _check_memory(spot: Spot, plan: Plan) -> None:
    """Refuse a plan whose state would not fit. Nearly all of that is each pair's counts, and each seat's values."""
    doubles = len(plan.pairs) * HANDS * (3 * ORDERS + 2) + plan.kind.size * HANDS * 2
    needed = doubles * np.dtype(np.float64).itemsize
    if needed > _MOST_BYTES:
        raise UnsupportedError(
            f"the betting tree has {len(plan.choice):,} nodes, whose solve needs {needed / 1e9:.1f} GB where "
            f"{_MOST_BYTES / 1e9:.1f} fit; {what_to_drop(spot)}"
        )


def first_state(plan: Plan, choice_count: int, payoffs: Floats) -> State:
    """The state before any evaluation. Only the last range, of any two cards, holds hands."""
    range_count = 2 * choice_count + 1
    pairs = len(plan.pairs)
    nodes = len(plan.choice)
    ranges = np.zeros((range_count, HANDS))
    ranges[-1] = 1.0
    return State(
        played=np.zeros((choice_count, HANDS)),
        ranges=ranges,
        in_singles=np.zeros((range_count, HANDS)),
        in_sums=np.zeros((range_count, HANDS)),
        singles=np.zeros((range_count, TWO_WAY_ORDERS, HANDS)),
        sizes=np.zeros((range_count, HANDS)),
        beats=np.full((range_count, HANDS), 0.5),
        sums=np.zeros((pairs, 2, HANDS * ORDERS)),
        shares=np.zeros((pairs, ORDERS, HANDS)),
        overlap=np.zeros((pairs, HANDS)),
        beside=np.zeros((pairs, HANDS)),
        payoffs=payoffs,
        corners=_corners(payoffs),
        over_guess=np.zeros((*payoffs.shape[:2], HANDS)),
        worth=np.repeat(payoffs[:, :, :1], HANDS, axis=2),
        chance=np.zeros((nodes, HANDS)),
        arrival=np.zeros((nodes, HANDS)),
        advantage=np.zeros((choice_count, HANDS)),
        reach=np.zeros((choice_count, HANDS)),
        later_gains=np.zeros((range_count, HANDS)),
        gains=np.zeros(len(payoffs)),
    )


class Game:
    """A spot that is ready to evaluate strategies. Each evaluation overwrites `advantage`, `reach` and `gains`."""

    def __init__(self, spot: Spot, valuer: Valuer = model_values) -> None:
        self.spot = spot
        self.plan, self.choices, ends = plan_of(spot)
        _check_memory(spot, self.plan)
        self.decisions = self.choices.decisions
        self.free = self.choices.free(spot)
        self._tables = tables_for(self.counts_three)
        self.endings = valued(spot, ends, valuer)
        self.payoffs = self._payoffs()
        self.spread = float(self.payoffs.max())  # The widest swing in a seat's equity.
        self.work = 0  # In rows of the three-way table, as which a node counts too.
        self._state = first_state(self.plan, len(self.choices), self.payoffs)
        self.advantage = self._state.advantage
        self.reach = self._state.reach
        self.gains = self._state.gains
        self.start = self._first_strategy()

    def _payoffs(self) -> Floats:
        """Each ending's value as [seat][node][order], above the seat's worst, so that certain money costs no digits."""
        equities = self.endings.equities.values
        above_worst = equities - equities.min(axis=0)
        each_seat = np.arange(len(self.spot.stacks))[:, None, None]
        return np.asarray(above_worst[self.plan.endings, each_seat])

    def _first_strategy(self) -> Floats:
        strategy = first_guess(self.spot, self.choices)
        # Evaluated before the locks are put in, so that a line which they shut out is valued as if these hands took it.
        self.evaluate(strategy)
        return self.choices.with_locks(self.spot, strategy)

    @property
    def counts_three(self) -> bool:
        """Whether any value depends on the three-way table."""
        return len(self.plan.pairs) > 0

    @property
    def is_a_duel(self) -> bool:
        """Whether there are two seats, and what one wins the other loses, but for rounding."""
        totals = self.endings.equities.values.sum(axis=1)
        return len(self.spot.stacks) == 2 and bool(np.ptp(totals) <= _ROUNDING * totals.max())

    def evaluate(self, strategy: Floats, recount: bool = True) -> float:
        """The most that one seat gains by deviating. Without `recount` the figures are quick and only close."""
        self._state.played[:] = strategy
        rows_read = evaluation.evaluate(self._tables, self.plan, self._state, self.free, recount)
        self.work += len(self.plan.choice) + rows_read
        return float(self.gains.max())

    def take_turns(self, regrets: Floats, kept: float) -> Floats:
        """The strategy after each seat in turn has followed its regrets from the one that was last evaluated."""
        evaluation.take_turns(self._tables, self.plan, self._state, self.free, regrets, kept)
        self.work += len(self.plan.choice)
        return self._state.played

    @property
    def own_reach(self) -> Floats:
        """How often each hand plays its own way to each choice, under the strategy that was last evaluated."""
        return self._state.ranges[self.choices.before]

    def _ending_chances(self) -> Floats:
        chances = np.zeros(len(self.endings.positions))
        evaluation.ending_chances(self._tables, self.plan, self._state, chances)
        return chances

    def equities(self) -> Floats:
        """Each seat's equity under the strategy that was last recounted."""
        return np.asarray(self._ending_chances() @ self.endings.equities.values)

    def chance_of(self, happens: Callable[[End], bool]) -> float:
        """The chance that the betting ends in such a way, under the strategy that was last recounted."""
        return float(self._ending_chances()[[happens(ending.end) for ending in self.endings.endings]].sum())
