"""One spot as a function from a strategy to its values. A strategy is [decision][hand], the chance of going all in."""

from functools import cache

import numpy as np

from icmref.engine.arrays import Floats
from icmref.engine.showdowns import orders, table_sums, tables
from icmref.engine.showdowns.classes import frequencies
from icmref.engine.showdowns.deck import CLASS_SIZES
from icmref.engine.solver import kernels
from icmref.engine.solver.kernels import HANDS, State, Tables
from icmref.engine.solver.plan import ORDERS, plan_of, tree_of
from icmref.engine.tree import pots
from icmref.engine.valuation.models import Model
from icmref.model.lines import decisions
from icmref.model.spot import Spot

# The share of all hands that the first strategy plays, by how many players are all in already.
_FIRST_GUESS = (0.3, 0.12, 0.04)


@cache
def _tables(three_way: bool) -> Tables:
    combos = CLASS_SIZES.astype(np.float64)
    heads_up = tables.HEADS_UP.counts().transpose(1, 2, 0) / (combos * kernels.BOARDS_OF_TWO)
    rows = table_sums.unfolded() if three_way else np.zeros((0, HANDS, ORDERS), np.uint32)
    return Tables(combos, np.ascontiguousarray(heads_up), rows.reshape(-1, HANDS * ORDERS), orders.view(3, (0, 2, 1)))


@cache
def _first_guesses() -> Floats:
    """[players all in][hand]: the hands that win most often against any two cards."""
    known = _tables(False)
    ranked = np.argsort(-known.heads_up[:, 1].sum(axis=0), kind="stable")
    above = np.empty(HANDS)
    above[ranked] = np.cumsum(known.combos[ranked]) / known.combos.sum()
    return (above <= np.array(_FIRST_GUESS)[:, None]).astype(np.float64)


class Game:
    """`advantage`, `reach` and `gains` are overwritten by each evaluation."""

    def __init__(self, spot: Spot, model: Model) -> None:
        self.spot, self.decisions, seats = spot, decisions(spot), len(spot.stacks)
        shape = tree_of(spot), tuple(self.decisions), seats, spot.forced, spot.card_removal == "full"
        self._plan, showdowns = plan_of(*shape)
        self._tables = _tables(len(self._plan.pairs) > 0)
        self.endings = pots.endings(showdowns)
        self.positions, self.values = pots.values(spot, self.endings, model)
        count, nodes, pairs = len(self.decisions), len(self._plan.nodes), len(self._plan.pairs)
        # Taken from the seat's worst ending, so that money which is already certain costs no digits.
        payoffs = (self.values.values - self.values.values.min(axis=0))[
            self._plan.endings, np.arange(seats)[:, None, None]
        ]
        self.work = 0  # In rows of the three-way table, as which a node counts too.
        self.spread = float(payoffs.max())
        ranges = (2 * count + 1, HANDS)
        self._state = State(
            ranges=np.zeros(ranges),
            in_singles=np.zeros(ranges),
            in_sums=np.zeros(ranges),
            singles=np.zeros((ranges[0], 3, HANDS)),
            sizes=np.zeros(ranges),
            sums=np.zeros((pairs, 2, HANDS * ORDERS)),
            shares=np.zeros((pairs, ORDERS, HANDS)),
            overlap=np.zeros((pairs, HANDS)),
            beside=np.zeros((pairs, HANDS)),
            payoffs=payoffs,
            worth=np.repeat(payoffs[:, :, :1], HANDS, axis=2),
            chance=np.zeros((nodes, HANDS)),
            arrival=np.zeros((nodes, HANDS)),
            advantage=np.zeros((count, HANDS)),
            reach=np.zeros((count, HANDS)),
            gains=np.zeros(seats),
        )
        self._state.ranges[-1] = 1.0
        self.advantage, self.reach, self.gains = self._state.advantage, self._state.reach, self._state.gains
        locks = list(map(spot.lock_for, self.decisions))
        self.free = np.array([lock is None for lock in locks], np.bool_)
        self.start = _first_guesses()[[len(all_in) + len(spot.forced) for _, all_in in self.decisions]]
        # A line that is locked out is then valued as if those hands took it.
        self.evaluate(self.start)
        for row, lock in zip(self.start, locks, strict=True):
            if lock:
                row[:] = frequencies(lock)

    @property
    def counts_three(self) -> bool:
        """Whether any value depends on the three-way table."""
        return len(self._plan.pairs) > 0

    def evaluate(self, strategy: Floats, recount: bool = True) -> float:
        """The most that one seat gains by deviating. Without `recount` the figures are quick and only close."""
        self._state.ranges[: len(strategy)] = strategy
        self.work += len(self._plan.nodes) + kernels.evaluate(self._tables, self._plan, self._state, self.free, recount)
        return float(self.gains.max())

    def equities(self) -> Floats:
        """Each seat's equity under the strategy that was last recounted."""
        chances = np.zeros(len(self.endings))
        kernels.ending_chances(self._tables, self._plan, self._state, chances)
        return np.asarray(chances @ self.values.values)
