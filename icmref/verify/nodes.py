"""Judge the values at every node of an export: each action's value minus a fold's, for each hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Flags, Floats
from icmref.engine.tree.faced import half_width, ratio
from icmref.engine.tree.survey import Estimate, Survey
from icmref.model.cards import CLASSES
from icmref.model.claim import Unjudged
from icmref.model.exported import ClaimedNode
from icmref.model.tree import FOLD
from icmref.support import progress
from icmref.verify import allowances
from icmref.verify.allowances import Allowance
from icmref.verify.node_verdict import ActionVerdict, NodeVerdict

# A node gets this many deals times the cube root of its reach, so that each gets more the more it matters...
_DEALS_AT_THE_ROOT = 500_000
_FEWEST_DEALS = 8192
# ...and then this many times as many, for as long as some value is open and the budget lasts.
_GROWTH = 4

_BRACKETED = "that depend on play which the export leaves out"
_TOO_WIDE = "for which our interval is too wide"
_NEVER_MET = "for hands and nodes that the export's strategy never meets"


class Truths(NamedTuple):
    """Our values at a node, in the export's unit and order. The arrays are [action][class]."""

    replicates: Floats  # With a first axis of replicates.
    errors: Floats  # Of sampling and of rounding.
    spreads: Floats  # Of play that is left out.
    occurs: Flags  # [class]

    @property
    def values(self) -> Floats:
        return np.asarray(self.replicates[0])


def _truths(node: ClaimedNode, estimate: Estimate, scale: float) -> Truths:
    faced = estimate.faced
    branch_of = {name: at for at, branch in enumerate(faced.turn.branches) for name in branch.names}
    listed = [branch_of[action] for action in node.actions]
    fold = branch_of[FOLD]
    values = ratio(faced.worth, faced.reach[:, None]) * scale
    from_a_fold = values[:, listed] - values[:, fold, None]
    spreads = ratio(faced.spread[0], faced.reach[0]) * scale
    is_claim = np.array([[action != FOLD] for action in node.actions])
    errors = half_width(from_a_fold, from_a_fold[0].size) + estimate.further_error * scale
    return Truths(from_a_fold, errors * is_claim, (spreads[listed] + spreads[fold]) * is_claim, faced.reach[0] > 0)


def claimed_values(node: ClaimedNode) -> Floats:
    """The node's values from a fold's, as [action][class], with NaN for a hand that has none."""
    nothing = [np.nan] * len(node.actions)
    claimed = np.array([(node.values or {}).get(hand, nothing) for hand in CLASSES]).T
    return np.asarray(claimed - claimed[node.actions.index(FOLD)]) if FOLD in node.actions else claimed


def _judge_action(name: str, claimed: Floats, truths: Truths, at: int, allowance: Allowance) -> ActionVerdict:
    """A value is wrong if it is known to be past the allowance, and so is each of an action whose mean is."""
    errors, spreads = truths.errors[at], truths.spreads[at]
    is_claimed = ~np.isnan(claimed)
    is_met = is_claimed & truths.occurs
    gaps = np.where(is_met, claimed - truths.values[at], 0)
    is_narrow = is_met & (2 * spreads <= allowance.bracket)
    is_wrong = is_met & (np.abs(gaps) - errors - spreads > allowance.one)
    is_open = is_narrow & ~is_wrong & (np.abs(gaps) + errors > allowance.one) & (2 * errors > allowance.one)

    shift = shift_error = 0.0
    if is_narrow.any():
        shift = float(gaps[is_narrow].mean())
        shift_error = float(half_width(truths.replicates[:, at, is_narrow].mean(axis=1), len(truths.errors)))
        if abs(shift) - shift_error - spreads[is_narrow].mean() > allowance.mean:
            is_wrong |= is_narrow
        elif abs(shift) + shift_error > allowance.mean and 2 * shift_error > allowance.mean:
            is_open |= is_narrow
    is_open &= ~is_wrong
    is_judged = is_wrong | (is_narrow & ~is_open)
    worst = int(np.abs(np.where(is_judged, gaps, 0)).argmax())
    outcomes = np.select([is_wrong, is_judged, is_open, is_met], ["wrong", "agrees", "open", "bracketed"], "none")
    return ActionVerdict(
        action=name,
        claimed=int(is_claimed.sum()),
        judged=int(is_judged.sum()),
        wrong=int(is_wrong.sum()),
        bracketed=int((is_met & ~is_narrow & ~is_wrong).sum()),
        open=int(is_open.sum()),
        error=float((errors + spreads)[truths.occurs].max(initial=0)),
        shift=shift,
        worst_hand=CLASSES[worst] if is_judged.any() else None,
        worst_gap=float(gaps[worst]) if is_judged.any() else 0.0,
        shift_error=shift_error + float(spreads[is_narrow].mean()) if is_narrow.any() else 0.0,
        outcomes=tuple(outcomes.tolist()),
    )


def _cost(claimed: Floats, truths: Truths, held: Floats, allowance: Allowance) -> float:
    """What a player at the node is known to lose by taking the action that the claims favour, among those judged."""
    is_known = ~np.isnan(claimed) & (2 * truths.spreads <= allowance.bracket)
    has_claims = is_known.any(axis=0)
    is_known[:, ~has_claims] = True  # Only to keep the arithmetic finite.
    chosen = np.where(is_known, np.nan_to_num(claimed), -np.inf).argmax(axis=0)
    doubt = truths.errors + truths.spreads
    best_at_least = np.where(is_known, truths.values - doubt, -np.inf).max(axis=0)
    chosen_at_most = (truths.values + doubt)[chosen, range(len(CLASSES))]
    return float((held * has_claims) @ np.maximum(0, best_at_least - chosen_at_most))


def _by_hand(values: Floats, shown: Flags) -> dict[str, tuple[float, ...]]:
    return {hand: tuple(row) for hand, row, is_shown in zip(CLASSES, values.T.tolist(), shown, strict=True) if is_shown}


@dataclass(frozen=True)
class Judge:
    """Judges the nodes of one tree. Our values times `scale` are in the export's unit."""

    survey: Survey
    scale: float
    of_one_value: float
    budget: int

    def _verdict(self, node: ClaimedNode, reach: float, estimate: Estimate) -> NodeVerdict:
        assert node.decision is not None
        allowance = allowances.at_reach(reach, self.of_one_value)
        truths = _truths(node, estimate, self.scale)
        claimed = claimed_values(node)
        actions = [
            _judge_action(name, claimed[at], truths, at, allowance)
            for at, name in enumerate(node.actions)
            if name != FOLD
        ]
        return NodeVerdict(
            node=node.number,
            decision=self.survey.spot.name(node.decision),
            reach=reach,
            claimed=node.claims,
            order=tuple(node.actions),
            actions=tuple(actions),
            allowance=allowance.one,
            mean_allowance=allowance.mean,
            cost=reach * _cost(claimed, truths, self.survey.held(node.decision), allowance),
            evs=_by_hand(truths.values, truths.occurs),
            errors=_by_hand(truths.errors + truths.spreads, truths.occurs),
            claims=_by_hand(claimed, np.asarray(~np.isnan(claimed).any(axis=0))),
        )

    def node(self, node: ClaimedNode, reach: float) -> NodeVerdict:
        """The verdict on a node of the tree that is met so often."""
        assert node.decision is not None
        deals = min(self.budget, max(_FEWEST_DEALS, round(_DEALS_AT_THE_ROOT * reach ** (1 / 3))))
        while estimate := self.survey.estimate(node.decision, deals):
            verdict = self._verdict(node, reach, estimate)
            if not any(action.open for action in verdict.actions) or deals >= self.budget or not estimate.deals:
                return verdict
            deals = min(self.budget, _GROWTH * deals)
        return NodeVerdict(node.number, self.survey.spot.name(node.decision), reach, node.claims, tuple(node.actions))

    def every_node(self, nodes: Sequence[ClaimedNode]) -> list[NodeVerdict]:
        """A verdict for each node, in the same order."""
        verdicts = {node.number: NodeVerdict(node.number, None, 0.0, node.claims) for node in nodes}
        # A node's reach comes from those before it.
        in_the_tree = sorted((node for node in nodes if node.decision), key=lambda node: self._depth(node))
        for node in progress.tracked("Valuing the nodes", in_the_tree):
            assert node.decision is not None
            verdicts[node.number] = self.node(node, self.survey.reach(node.decision))
        return list(verdicts.values())

    def _depth(self, node: ClaimedNode) -> int:
        assert node.decision is not None
        return self.survey.depth(node.decision)


def outside_the_tree(nodes: Sequence[ClaimedNode]) -> Iterator[Unjudged]:
    """The values in the nodes that are no decision, by reason."""
    for reason in dict.fromkeys(node.why_not for node in nodes if node.decision is None):
        count = sum(node.claims for node in nodes if node.decision is None and node.why_not == reason)
        if count or "another hand" in reason:
            yield Unjudged(count, reason)


def unjudged(verdicts: Sequence[NodeVerdict]) -> Iterator[Unjudged]:
    """The values at the tree's nodes that were not judged, by reason."""
    in_the_tree = [verdict for verdict in verdicts if verdict.decision is not None]
    actions = [action for verdict in in_the_tree for action in verdict.actions]
    counts = {_BRACKETED: sum(each.bracketed for each in actions), _TOO_WIDE: sum(each.open for each in actions)}
    counts[_NEVER_MET] = sum(verdict.claimed - verdict.judged for verdict in in_the_tree) - sum(counts.values())
    return (Unjudged(count, what) for what, count in counts.items() if count)
