"""One spot as a function from a strategy to its values. A strategy is [decision][hand], the chance of going all in."""

from functools import cache

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns import classes, orders, table_sums, tables
from icmref.engine.showdowns.deck import CLASS_SIZES
from icmref.engine.solver import evaluation
from icmref.engine.solver.evaluation import HANDS, TWO_WAY_ORDERS, State, Tables
from icmref.engine.solver.plan import ORDERS, Plan, plan_of
from icmref.engine.tree.endings import valued
from icmref.engine.valuation.positions import Valuer, model_values
from icmref.model.betting import cap_binds, decisions
from icmref.model.spot import Spot

# The share of all hands that the first strategy plays, by how many players are all in already.
_FIRST_GUESS = (0.3, 0.12, 0.04)
_WIN = orders.orders(2).index((1, 2))


@cache
def _tables(three_way: bool) -> Tables:
    """The tables. The three-way one is large, so it is loaded only for a game that needs it."""
    combos = CLASS_SIZES.astype(np.float64)
    heads_up = tables.HEADS_UP.counts().transpose(1, 2, 0) / (combos * evaluation.BOARDS_OF_TWO)
    rows = table_sums.unfolded() if three_way else np.zeros((0, HANDS, ORDERS), np.uint32)
    return Tables(combos, np.ascontiguousarray(heads_up), rows.reshape(-1, HANDS * ORDERS), orders.view(3, (0, 2, 1)))


@cache
def _first_guesses() -> Floats:
    """The hands that win most often against any two cards, as [players all in][hand]."""
    known = _tables(False)
    best_first = np.argsort(-known.heads_up[:, _WIN].sum(axis=0), kind="stable")
    share_as_good = np.empty(HANDS)
    share_as_good[best_first] = np.cumsum(known.combos[best_first]) / known.combos.sum()
    return (share_as_good <= np.array(_FIRST_GUESS)[:, None]).astype(np.float64)


def _first_state(plan: Plan, decision_count: int, payoffs: Floats) -> State:
    """The state before any evaluation. Only the last range, of any two cards, holds hands."""
    range_count = 2 * decision_count + 1
    pairs = len(plan.pairs)
    nodes = len(plan.decision)
    ranges = np.zeros((range_count, HANDS))
    ranges[-1] = 1.0
    return State(
        ranges=ranges,
        in_singles=np.zeros((range_count, HANDS)),
        in_sums=np.zeros((range_count, HANDS)),
        singles=np.zeros((range_count, TWO_WAY_ORDERS, HANDS)),
        sizes=np.zeros((range_count, HANDS)),
        sums=np.zeros((pairs, 2, HANDS * ORDERS)),
        shares=np.zeros((pairs, ORDERS, HANDS)),
        overlap=np.zeros((pairs, HANDS)),
        beside=np.zeros((pairs, HANDS)),
        payoffs=payoffs,
        worth=np.repeat(payoffs[:, :, :1], HANDS, axis=2),
        chance=np.zeros((nodes, HANDS)),
        arrival=np.zeros((nodes, HANDS)),
        advantage=np.zeros((decision_count, HANDS)),
        reach=np.zeros((decision_count, HANDS)),
        gains=np.zeros(len(payoffs)),
    )


class Game:
    """A spot that is ready to evaluate strategies. Each evaluation overwrites `advantage`, `reach` and `gains`."""

    def __init__(self, spot: Spot, valuer: Valuer = model_values) -> None:
        self.spot = spot
        self.decisions = decisions(spot)
        self.free = np.array([spot.lock_for(decision) is None for decision in self.decisions], np.bool_)
        self._plan, ends = plan_of(spot)
        self._tables = _tables(self.counts_three)
        self.endings = valued(spot, ends, valuer)
        payoffs = self._payoffs()
        self.spread = float(payoffs.max())  # The widest swing in a seat's equity.
        self.work = 0  # In rows of the three-way table, as which a node counts too.
        self._state = _first_state(self._plan, len(self.decisions), payoffs)
        self.advantage = self._state.advantage
        self.reach = self._state.reach
        self.gains = self._state.gains
        self.start = self._first_strategy()

    def _payoffs(self) -> Floats:
        """Each ending's value as [seat][node][order], above the seat's worst, so that certain money costs no digits."""
        equities = self.endings.equities.values
        above_worst = equities - equities.min(axis=0)
        each_seat = np.arange(len(self.spot.stacks))[:, None, None]
        return np.asarray(above_worst[self._plan.endings, each_seat])

    def _first_strategy(self) -> Floats:
        strategy = _first_guesses()[[len(decision.bets) + len(self.spot.forced) for decision in self.decisions]]
        # Evaluated before the locks are put in, so that a line which they shut out is valued as if these hands took it.
        self.evaluate(strategy)
        for row, decision in zip(strategy, self.decisions, strict=True):
            if self.spot.lock_for(decision):
                row[:] = classes.frequencies(self.spot.range_for(decision))
        return strategy

    @property
    def counts_three(self) -> bool:
        """Whether any value depends on the three-way table."""
        return len(self._plan.pairs) > 0

    def evaluate(self, strategy: Floats, recount: bool = True) -> float:
        """The most that one seat gains by deviating. Without `recount` the figures are quick and only close."""
        self._state.ranges[: len(strategy)] = strategy
        rows_read = evaluation.evaluate(self._tables, self._plan, self._state, self.free, recount)
        self.work += len(self._plan.decision) + rows_read
        return float(self.gains.max())

    def _ending_chances(self) -> Floats:
        chances = np.zeros(len(self.endings.positions))
        evaluation.ending_chances(self._tables, self._plan, self._state, chances)
        return chances

    def equities(self) -> Floats:
        """Each seat's equity under the strategy that was last recounted."""
        return np.asarray(self._ending_chances() @ self.endings.equities.values)

    def cap_chance(self) -> float:
        """The chance that the cap on all-ins folds a seat by force, under the strategy that was last recounted."""
        capped = [cap_binds(self.spot, ending.end.entered) for ending in self.endings.endings]
        return float(self._ending_chances()[capped].sum())
