"""An export's strategy beside our own, both audited in one game. docs/hrc.md, "Solving an export's tree"."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from icmref.model.betting import decisions
from icmref.model.equilibrium import Equilibrium
from icmref.model.spot import RangeKey, Spot
from icmref.model.strategy import whole_game, with_strategy
from icmref.verify import allowances

if TYPE_CHECKING:
    from icmref.engine.tree.responses import Responses

# The deals for each seat in each audit. They tell apart two strategies that differ by about 0.02 points.
DEALS = 400_000


class Exploitability(NamedTuple):
    """The most that one seat gains by a best response, between a lower and an upper figure, and which seat that is."""

    least: float
    estimate: float
    most: float
    seat: int


class Sides(NamedTuple):
    """One game twice: with the export's strategy as its ranges, and with ours."""

    export: Spot
    ours: Spot


@dataclass(frozen=True)
class Contest:
    """Both exploitabilities in the export's tree with flops checked down. Amounts are in money, or in chips.

    A seat gains at least `certain` against the export's strategy, whatever is played where the export leaves play out.
    `left_out` is the share of its hands that get there, and `missing` names the decisions that it has no node for.
    `point` is 1% of the table's equity, and `deals` is for each seat, or 0 where the deals are counted and not sampled.
    """

    export: Exploitability
    ours: Exploitability
    certain: float
    left_out: float
    missing: tuple[str, ...]
    point: float
    deals: int

    @property
    def lower(self) -> Literal["ours", "export", "cannot tell"]:
        """Whose exploitability is the lower, which is known only if the two intervals are apart."""
        if self.ours.most < self.export.least:
            return "ours"
        return "export" if self.export.most < self.ours.least else "cannot tell"

    @property
    def from_play_left_out(self) -> float:
        """The most of the export's exploitability that could be gone if the play that it leaves out were known."""
        return max(0.0, self.export.most - self.certain)


def sides(exported: Spot, found: Equilibrium) -> Sides:
    """The two strategies in the export's whole game. `found` is the solution of that game.

    Where the export has no node, both are locked to the solution's play, so neither is judged by what is done there.
    """
    game = whole_game(exported)
    ours = with_strategy(game, found.actions)
    missing: list[RangeKey] = [decision for decision in decisions(game) if decision not in exported.ranges]
    locks = {decision: ours.ranges[decision] for decision in missing}
    return Sides(export=replace(game, locks=locks), ours=replace(ours, locks=locks))


def _exploitability(audit: "Responses") -> Exploitability:
    estimate = max(audit.gains)
    return Exploitability(max(audit.least), estimate, max(audit.most), audit.gains.index(estimate))


def contest(exported: Spot, found: Equilibrium, deals: int = DEALS, seed: int = 0) -> Contest:
    """Audit the strategy of an export's tree, and `found`, its solution. The solver has met none of the deals."""
    from icmref.engine.sampler.results import Results
    from icmref.engine.tree.responses import Effort, best_responses

    both = sides(exported, found)
    # One round, fixed beforehand: to sample until the two are apart would overstate the confidence.
    effort = Effort((deals,), seed, Results(exported))
    of_ours = best_responses(both.ours, effort)
    of_the_export = best_responses(both.export, effort)
    bracketed = best_responses(exported, effort) if exported.leaves_out_play else of_the_export
    return Contest(
        export=_exploitability(of_the_export),
        ours=_exploitability(of_ours),
        certain=max(bracketed.least),
        left_out=bracketed.chance_of(lambda end: end.is_open),
        missing=tuple(exported.name(decision) for decision in both.export.locks),
        point=allowances.table_equity(exported) / 100,
        deals=of_ours.fewest_deals,
    )
