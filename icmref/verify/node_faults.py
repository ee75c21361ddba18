"""Why the values at an export's nodes are wrong: the convention or the fault under which they are right."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from icmref import engine
from icmref.engine.arrays import Floats
from icmref.engine.showdowns.tables import TABLE_HANDS
from icmref.model.cards import CLASSES
from icmref.model.exported import ClaimedNode
from icmref.model.models import CHIPS
from icmref.model.spot import Spot
from icmref.model.tree import FOLD
from icmref.support import progress
from icmref.support.errors import InputError
from icmref.verify import allowances, tree_faults
from icmref.verify.allowances import table_equity
from icmref.verify.hand_values import MIRRORS, SUITS_SWAPPED
from icmref.verify.matrices import OTHER_BOUNTY_SHARE
from icmref.verify.node_verdict import NodeVerdict
from icmref.verify.nodes import claimed_values
from icmref.verify.verdict import Cause

IN_MONEY = Cause("money-not-percent", "convention", "the values are money, not percent of the table's equity")
OF_THE_POOL = Cause(
    "percent-of-pool", "convention", "the values are percent of the whole pool, not of the table's equity"
)
CHIP_VALUES = Cause("chip-ev", "convention", "the values are chips, and ignore the payouts")
SIGNS_FLIPPED = Cause("signs-flipped", "fault", "each value is the fold's minus the action's")
# So many of the wrong nodes are valued again, and of the sound ones, those that are met most often, on this many deals.
_NODES_TRIED = 3
_DEALS = 50_000
# Under a cause, the typical gap at a wrong node must also fall to this share of what it is.
_LEFT_BY_A_CAUSE = 0.5


def _other_games(spot: Spot) -> Iterator[tuple[Cause, Spot]]:
    for cause, change in tree_faults.OTHER_SPOTS.items():
        if other := change(spot):
            yield cause, other
    if spot.card_removal == "full" and len(spot.stacks) > TABLE_HANDS:
        yield tree_faults.OTHER_CARD_REMOVAL, replace(spot, card_removal="active")
    if spot.payouts:
        yield CHIP_VALUES, spot.under(CHIPS.name)
    if any(spot.bounties):
        yield OTHER_BOUNTY_SHARE, replace(spot, progressive=Fraction(0) if spot.progressive else Fraction(1, 2))


def _from_a_fold(by_action: Floats, actions: Sequence[str], node: ClaimedNode) -> Floats:
    """Values as [hand][action], in the node's order and from a fold's, as [action][hand]."""
    return np.asarray(
        by_action.T[[actions.index(action) for action in node.actions]] - by_action[:, actions.index(FOLD)]
    )


def _gaps_left(
    here: Spot, node: ClaimedNode, true: Floats, seed: int, among: Sequence[Cause]
) -> Iterator[tuple[Cause, Floats]]:
    """The claims minus what each cause gives at the node, in the export's proper unit, as [action][hand].

    If there are any causes `among` which to choose, no other game is valued.
    """
    worth = table_equity(here)
    claimed = claimed_values(node)
    yield SIGNS_FLIPPED, claimed + true
    yield SUITS_SWAPPED, claimed - true[:, [CLASSES.index(MIRRORS[hand]) for hand in CLASSES]]
    if here.payouts:
        yield IN_MONEY, claimed * 100 / worth - true
        yield OF_THE_POOL, claimed * float(here.pool) / worth - true
    found = engine.push_fold(here, samples=_DEALS, seed=seed)
    for cause, values in tree_faults.of_other_endings(here, found):
        yield cause, claimed - _from_a_fold(values, found.actions, node) * 100 / worth
    for cause, other in _other_games(here):
        if among and cause not in among:
            continue
        # The other game may not have this decision, or these actions.
        with suppress(InputError, ValueError):
            there = engine.push_fold(other, samples=_DEALS, seed=seed)
            values = _from_a_fold(tree_faults.values(there), there.actions, node)
            yield cause, claimed - values * 100 / table_equity(other)


@dataclass(frozen=True)
class _Trial:
    """Tries causes on the nodes of one tree."""

    spot: Spot
    of_one_value: float
    seed: int

    def fits(self, node: ClaimedNode, verdict: NodeVerdict, among: Sequence[Cause]) -> dict[Cause, bool]:
        """For each cause that can be imitated at the node, whether it gives the claims."""
        assert node.decision is not None
        allowance = allowances.at_reach(verdict.reach, self.of_one_value)
        missing = (np.nan,) * len(node.actions)
        true, errors = (
            np.array([part.get(hand, missing) for hand in CLASSES]).T for part in (verdict.evs, verdict.errors)
        )
        claimed = claimed_values(node)
        is_claim = np.array([[action != FOLD] for action in node.actions])
        compared = is_claim & ~np.isnan(claimed) & (errors <= allowance.one)
        if not compared.any():
            return {}
        most_left = _LEFT_BY_A_CAUSE * np.abs(claimed - true)[compared].mean() if verdict.wrong else np.inf
        found = {}
        for cause, gaps in _gaps_left(replace(self.spot, decision=node.decision), node, true, self.seed, among):
            means = [of_action[kept].mean() for of_action, kept in zip(gaps, compared, strict=True) if kept.any()]
            sizes = np.abs(gaps[compared])
            # One value gets twice its allowance, since the imitation is sampled briefly.
            is_allowed = sizes.max() <= 2 * allowance.one and max(map(abs, means)) <= allowance.mean
            found[cause] = bool(is_allowed and sizes.mean() <= most_left)
        return found


def causes(
    spot: Spot, nodes: Sequence[ClaimedNode], verdicts: Sequence[NodeVerdict], of_one_value: float, seed: int
) -> list[Cause]:
    """The causes that give the claims at the wrong nodes that are met most often, and spoil none of the sound ones."""
    by_reach = sorted(zip(nodes, verdicts, strict=True), key=lambda pair: -pair[1].reach)
    wrong = [(node, verdict) for node, verdict in by_reach if verdict.wrong][:_NODES_TRIED]
    sound = [(node, verdict) for node, verdict in by_reach if verdict.status == "agrees"][:_NODES_TRIED]
    trial = _Trial(spot, of_one_value, seed)
    found: list[Cause] = []
    for node, verdict in progress.tracked("Looking for a cause", [*wrong, *sound] if wrong else []):
        with progress.quietly():
            fits = trial.fits(node, verdict, found)
        # A cause that cannot be imitated at a node changes nothing there, and so fits it only if it is sound.
        found = [cause for cause in found or fits if fits.get(cause, not verdict.wrong)]
        if not found:
            break
    return found
