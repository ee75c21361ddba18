"""A push/fold answer's endings, grouped into the tree that a reader follows: who goes all in, and then who wins.

`branches` gives the tree's shape, which is the same for every hand. `outcomes` puts one hand's figures on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from icmref.model.pushfold import HandValue, Leaf, PushFold
from icmref.model.spot import Spot
from icmref.report import branch_errors
from icmref.report.branch_errors import Errors, Share
from icmref.report.showdown import finish


@dataclass(frozen=True)
class Branch:
    """A part of the tree. `leaves` are the positions, in the answer's leaves, of the endings that it holds.

    One without branches of its own is a single ending.
    """

    label: str
    leaves: Sequence[int]
    branches: Sequence["Branch"]


@dataclass(frozen=True)
class Outcome:
    """A branch with one hand's figures, which is one row of that hand's tree.

    `chance` is given the push or the fold that the branch lies under. `equity` and `bust`, the chance of ending without
    chips, are the decider's, given the branch. Only a single ending has `stacks`, which are every seat's afterwards.
    `errors` is None unless the chances are sampled.
    """

    label: str
    chance: Fraction | float
    chance_given_parent: Fraction | float
    equity: Fraction | float
    bust: Fraction | float
    stacks: Sequence[Fraction] | None
    branches: Sequence["Outcome"]
    errors: Errors | None


def _next_all_in(spot: Spot, leaf: Leaf, after: int) -> int | None:
    """The first seat after this one that chooses to go all in, on the way to this ending. None if the rest fold."""
    big_blind = len(spot.stacks) - 1
    # When all fold to the big blind, the leaf names it as the one who is left, though it has made no choice.
    if leaf.all_in == (big_blind,):
        return None
    for seat in leaf.all_in:
        if seat > after and seat not in spot.forced:
            return seat
    return None


def _by_finish(spot: Spot, leaves: Sequence[Leaf], label: str, members: Sequence[int]) -> Branch:
    """The endings `members`, in which the same seats are all in, with a branch for each finishing order."""
    all_in = leaves[members[0]].all_in
    names = [spot.seats[seat] for seat in all_in]
    if len(members) == 1:
        return Branch(f"{label}: {names[0]} takes the pot", members, ())
    finishes = [Branch(finish(names, leaves[member].places), [member], ()) for member in members]
    return Branch(label, members, finishes)


def _by_action(spot: Spot, leaves: Sequence[Leaf], label: str, members: Sequence[int], after: int) -> Branch:
    """The endings `members`, which agree on what the seats up to `after` do, parted by who goes all in next."""
    by_next_seat: dict[int, list[int]] = {}
    rest_fold: list[int] = []
    for member in members:
        seat = _next_all_in(spot, leaves[member], after)
        if seat is None:
            rest_fold.append(member)
        else:
            by_next_seat.setdefault(seat, []).append(member)

    if rest_fold and not by_next_seat:
        return _by_finish(spot, leaves, label, members)
    parts = []
    for seat in sorted(by_next_seat):
        parts.append(_by_action(spot, leaves, f"{spot.seats[seat]} all in", by_next_seat[seat], after=seat))
    if rest_fold:
        parts.append(_by_finish(spot, leaves, "the rest fold", rest_fold))
    return Branch(label, members, parts)


def branches(spot: Spot, found: PushFold) -> list[Branch]:
    """The tree after a push, and that after a fold."""
    after_push = [position for position, leaf in enumerate(found.leaves) if leaf.push]
    after_fold = [position for position, leaf in enumerate(found.leaves) if not leaf.push]
    return [
        _by_action(spot, found.leaves, "push", after_push, after=spot.decision.seat),
        _by_action(spot, found.leaves, "fold", after_fold, after=spot.decision.seat),
    ]


class _Parent(NamedTuple):
    """The chance of the branch that others lie under, and whether the rules alone make that 1."""

    chance: Fraction | float
    is_certain: bool


def _outcome(
    spot: Spot, found: PushFold, value: HandValue, part: Branch, parent: _Parent, *, is_only_way: bool
) -> Outcome | None:
    """The branch with this hand's figures, or None if the hand cannot reach it."""
    decider = spot.decision.seat
    endings = [(value.chances[position], found.leaves[position]) for position in part.leaves]
    chance = sum(weight for weight, _ in endings)
    if not chance:
        return None
    here = _Parent(chance, is_certain=parent.is_certain and is_only_way)
    chance_given_parent = chance / parent.chance
    errors = None
    if found.sample:
        overall = Share(float(chance), here.is_certain)
        of_parent = Share(float(chance_given_parent), is_only_way)
        errors = branch_errors.sampled(found.sample, decider, endings, overall, of_parent)

    weighted_equity = sum(weight * leaf.equities[decider] for weight, leaf in endings)
    busting = [weight for weight, leaf in endings if not leaf.stacks[decider]]
    has_one_way_on = len(part.branches) == 1
    below = [_outcome(spot, found, value, branch, here, is_only_way=has_one_way_on) for branch in part.branches]
    return Outcome(
        label=part.label,
        chance=chance,
        chance_given_parent=chance_given_parent,
        equity=weighted_equity / chance,
        bust=sum(busting, Fraction(0)) / chance,
        stacks=None if part.branches else found.leaves[part.leaves[0]].stacks,
        branches=[outcome for outcome in below if outcome],
        errors=errors,
    )


def outcomes(spot: Spot, found: PushFold, value: HandValue, actions: Sequence[Branch]) -> list[Outcome]:
    """The tree's `branches` with this hand's figures, less those that it cannot reach."""
    # Chances are given the action, so each action is certain.
    root = _Parent(chance=1, is_certain=True)
    reached = [_outcome(spot, found, value, action, root, is_only_way=True) for action in actions]
    return [outcome for outcome in reached if outcome]


def _as_json(outcome: Outcome) -> dict[str, object]:
    return {
        "label": outcome.label,
        "chance": outcome.chance,
        "chance_given_parent": outcome.chance_given_parent,
        "equity": outcome.equity,
        "bust": outcome.bust,
        "stacks": outcome.stacks,
        "branches": [_as_json(branch) for branch in outcome.branches],
    }


def for_hand(spot: Spot, found: PushFold, value: HandValue, actions: Sequence[Branch]) -> Iterator[dict[str, object]]:
    """The hand's `outcomes` as --json prints them."""
    return map(_as_json, outcomes(spot, found, value, actions))
