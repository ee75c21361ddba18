"""One hand's figures on the tree's branches: how likely each is, and what it is worth to the decider."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icmref.model.pushfold import HandValue, PushFold
from icmref.model.spot import Spot
from icmref.report import branch_errors
from icmref.report.branch_errors import Errors, Share, Values
from icmref.report.tree import Branch


@dataclass(frozen=True)
class Outcome:
    """A branch with one hand's figures, which is one row of that hand's tree.

    `chance` is given the action that the branch lies under. `equity` and `bust`, the chance of ending without chips,
    are the decider's, given the branch. `errors` is None unless the chances are sampled.
    """

    branch: Branch
    chance: Fraction | float
    chance_given_parent: Fraction | float
    equity: Fraction | float
    bust: Fraction | float
    branches: Sequence["Outcome"]
    errors: Errors | None


class _Parent(NamedTuple):
    """The chance of the branch that others lie under, and whether the rules alone make that 1."""

    chance: Fraction | float
    is_certain: bool


class _Endings(NamedTuple):
    """What a branch's endings are for every hand: their positions, and the decider's equity and bust at each."""

    positions: NDArray[np.intp]
    equities: Values
    busts: Values


def _total(terms: NDArray[Any]) -> Any:
    """The sum of fractions or of doubles, taken in order."""
    return terms.cumsum().item(-1)


class Outcomes:
    """Puts any hand's figures on a tree of one answer. Its arrays hold fractions where the answer is exact."""

    def __init__(self, spot: Spot, found: PushFold) -> None:
        decider = spot.decision.seat
        self._sample = found.sample
        self._equities = np.array([leaf.equities[decider] for leaf in found.leaves])
        self._busts = np.array([int(not leaf.stacks[decider]) for leaf in found.leaves])
        self._known: dict[Branch, _Endings] = {}

    def _endings(self, part: Branch) -> _Endings:
        if part not in self._known:
            positions = np.array(part.leaves)
            # An ending that a sample never met may be as good or as bad as any in the tree.
            possible = positions if part.is_whole else slice(None)
            self._known[part] = _Endings(
                positions,
                equities=Values(self._equities[positions], spread=float(np.ptp(self._equities[possible]))),
                busts=Values(self._busts[positions], spread=float(np.ptp(self._busts[possible]))),
            )
        return self._known[part]

    def _outcome(self, chances: NDArray[Any], part: Branch, parent: _Parent, *, is_only_way: bool) -> Outcome | None:
        """The branch with its figures, or None if the hand cannot reach it."""
        positions, equities, busts = self._endings(part)
        weights = chances[positions]
        chance = _total(weights)
        if not chance:
            return None
        here = _Parent(chance, is_certain=parent.is_certain and is_only_way)
        chance_given_parent = chance / parent.chance
        errors = None
        if self._sample:
            overall = Share(chance, here.is_certain)
            of_parent = Share(chance_given_parent, is_only_way)
            errors = branch_errors.sampled(self._sample, weights, equities, busts, overall, of_parent)
        has_one_way_on = len(part.branches) == 1 and part.is_whole
        below = [self._outcome(chances, branch, here, is_only_way=has_one_way_on) for branch in part.branches]
        return Outcome(
            branch=part,
            chance=chance,
            chance_given_parent=chance_given_parent,
            equity=_total(weights * equities.at_endings) / chance,
            bust=_total(weights * busts.at_endings) / chance,
            branches=[outcome for outcome in below if outcome],
            errors=errors,
        )

    def of(self, value: HandValue, shape: Sequence[Branch]) -> list[Outcome]:
        """The tree with this hand's figures, less the branches that it cannot reach."""
        chances = np.asarray(value.chances)
        # Chances are given the action, so each action is certain.
        root = _Parent(chance=1, is_certain=True)
        reached = [self._outcome(chances, action, root, is_only_way=True) for action in shape]
        return [outcome for outcome in reached if outcome]


def in_order(outcomes: Sequence[Outcome], depth: int = 0) -> Iterator[tuple[int, Outcome]]:
    """Every outcome beside its depth, each before those beneath it."""
    for outcome in outcomes:
        yield depth, outcome
        yield from in_order(outcome.branches, depth + 1)


def _as_json(found: PushFold, outcome: Outcome) -> dict[str, object]:
    branch = outcome.branch
    fields: dict[str, object] = {
        "label": branch.label,
        "chance": outcome.chance,
        "chance_given_parent": outcome.chance_given_parent,
        "equity": outcome.equity,
        "bust": outcome.bust,
        "stacks": branch.stacks,
    }
    if branch.stacks is not None and found.leaves[branch.leaves[0]].checked_down:
        fields["checked_down"] = True
    return {**fields, "branches": [_as_json(found, part) for part in outcome.branches]}


def as_json(spot: Spot, found: PushFold, outcomes: Sequence[Outcome]) -> list[dict[str, object]]:
    """A hand's tree as --json prints it. Beyond push/fold, each action also has the name that its value goes by."""
    trees = []
    for outcome in outcomes:
        action = found.leaves[outcome.branch.leaves[0]].action
        named = {} if spot.is_push_fold else {"action": action}
        trees.append({**named, **_as_json(found, outcome)})
    return trees
