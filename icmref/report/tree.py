"""A push/fold answer's endings, grouped into the tree that a reader follows: who goes all in, and then who wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from icmref.model.pushfold import HandValue, Leaf, PushFold
from icmref.model.spot import Spot
from icmref.report.showdown import finish


@dataclass(frozen=True)
class Branch:
    """A part of the tree, which is the same for every hand. `leaves` are positions in the answer's leaves."""

    label: str
    leaves: Sequence[int]
    branches: Sequence["Branch"]


def _branch(spot: Spot, leaves: Sequence[Leaf], label: str, members: Sequence[int], after: int) -> Branch:
    """The endings `members`, which agree on what the seats up to `after` do."""

    def next_all_in(member: int) -> int:
        all_in = leaves[member].all_in
        later = [seat for seat in all_in if seat > after and seat not in spot.forced]
        walk = all_in == (len(spot.stacks) - 1,)
        return later[0] if later and not walk else len(spot.stacks)

    groups = [(seat, list(group)) for seat, group in groupby(sorted(members, key=next_all_in), next_all_in)]
    if [seat for seat, _ in groups] == [len(spot.stacks)]:
        names = [spot.seats[seat] for seat in leaves[members[0]].all_in]
        if len(members) == 1:
            return Branch(f"{label}: {names[0]} takes the pot", members, ())
        return Branch(label, members, [Branch(finish(names, leaves[one].places), [one], ()) for one in members])
    labels = [*(f"{name} all in" for name in spot.seats), "the rest fold"]
    return Branch(label, members, [_branch(spot, leaves, labels[seat], group, seat) for seat, group in groups])


def branches(spot: Spot, found: PushFold) -> list[Branch]:
    """The tree after a push, and that after a fold."""
    sides = {"push": True, "fold": False}
    members = {name: [at for at, leaf in enumerate(found.leaves) if leaf.push == push] for name, push in sides.items()}
    return [_branch(spot, found.leaves, name, members[name], spot.decision[0]) for name in sides]


def for_hand(
    spot: Spot, found: PushFold, value: HandValue, parts: Sequence[Branch], above: Any = 1
) -> Iterator[dict[str, Any]]:
    """The branches that this hand can reach, with their figures. `bust` and `equity` are given the branch."""
    hero = spot.decision[0]
    for part in parts:
        endings: list[tuple[Any, Leaf]] = [(value.chances[at], found.leaves[at]) for at in part.leaves]
        if chance := sum(weight for weight, _ in endings):
            yield {
                "label": part.label,
                "chance": chance,
                "chance_given_parent": chance / above,
                "equity": sum(weight * leaf.equities[hero] for weight, leaf in endings) / chance,
                "bust": sum((weight for weight, leaf in endings if not leaf.stacks[hero]), Fraction(0)) / chance,
                "stacks": None if part.branches else endings[0][1].stacks,
                "branches": list(for_hand(spot, found, value, part.branches, chance)),
            }
