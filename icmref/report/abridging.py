"""A large tree cut down to its likeliest branches. The rest are summed, so the chances still add up."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats
from icmref.report.tree import Branch, in_order

# Summing fewer saves a row at most, and would hide the loss and the tie of a showdown between two.
_FEWEST_SUMMED = 3


class Abridged(NamedTuple):
    """The branches that are kept, how many endings they show one by one, and how many the tree has."""

    shape: Sequence[Branch]
    shown: int
    endings: int

    @property
    def left_out(self) -> str:
        """What was left out, as a sentence without its stop. Nothing if the tree is whole."""
        if self.shown == self.endings:
            return ""
        return f"Rare branches are summed: {self.endings - self.shown:,} of {self.endings:,} endings have no row"


def _reached(shape: Sequence[Branch], chances: Floats) -> list[Branch]:
    """The tree without the branches that have no chance. Those count neither as rows nor as left out."""
    kept = []
    for branch in shape:
        if not chances[branch.leaves].any():
            continue
        parts = _reached(branch.branches, chances)
        if parts:
            kept.append(replace(branch, branches=parts, endings=sum(part.endings for part in parts)))
        else:
            kept.append(branch)
    return kept


def _cut(branch: Branch, chance_of: Mapping[Branch, float], least: float) -> Branch:
    """The branch with those beneath it that have at least this chance, and one row for the others of each."""
    likely = [part for part in branch.branches if chance_of[part] >= least]
    rare = [part for part in branch.branches if chance_of[part] < least]
    if not likely:
        return replace(branch, branches=())
    if len(rare) < _FEWEST_SUMMED:
        return replace(branch, branches=[_cut(part, chance_of, least) for part in branch.branches])
    others = Branch.of("the others", rare, is_whole=branch.is_whole)
    kept = [_cut(part, chance_of, least) for part in likely]
    return replace(branch, branches=[*kept, replace(others, branches=())])


def abridged(shape: Sequence[Branch], chances: Floats, most_rows: int) -> Abridged:
    """The tree in at most so many rows, though each action keeps its own. `chances` weigh the leaves."""
    reached = _reached(shape, chances)
    chance_of = {branch: float(chances[branch.leaves].sum()) for _, branch in in_order(reached)}

    def cut_at(least: float) -> list[Branch]:
        return [_cut(action, chance_of, least) for action in reached]

    def fits(least: float) -> bool:
        return len(list(in_order(cut_at(least)))) <= most_rows

    # A higher threshold never leaves more rows, and no branch passes the last one.
    thresholds = sorted(chance_of.values())
    first_that_fits = bisect_left(thresholds, True, key=fits)
    kept = cut_at([*thresholds, np.inf][first_that_fits])
    shown = sum(branch.stacks is not None for _, branch in in_order(kept))
    return Abridged(kept, shown, sum(action.endings for action in reached))
