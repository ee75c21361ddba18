"""The report of `icmref pushfold` for the terminal: the spot as it was understood, and a grid or some hands' trees."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from icmref.model.cards import CLASSES
from icmref.model.pushfold import HandValue
from icmref.model.spot import DEFAULT_MAX_ALL_IN, Spot
from icmref.report import branch_errors, outcomes, text, tree
from icmref.report.abridging import abridged
from icmref.report.grid import COLOURS, Cell, Paint, hand_grid
from icmref.report.outcomes import Outcomes
from icmref.report.spot import describe
from icmref.report.tree_rows import figures, label_of, percent_text, stack_texts
from icmref.report.view import View, action_title
from icmref.support.wording import fraction_text

# About what one screen holds.
ROWS = 60


def grid(view: View, paint: Paint) -> str:
    """The report of all 169 hands: which action is best for each and by how much, and the ranges that follow."""
    cells = {}
    for hand in CLASSES:
        value = view.found.hands[hand]
        cells[hand] = Cell(view.cell_text(value), COLOURS[view.side(value)])
    lines = [f"{view.grid_title}; suited hands are above the diagonal", *hand_grid(cells, paint), *view.legend()]
    return text.paragraphs(describe(view.spot, view.names), lines, view.conclusions(), view.footer())


def _fractions(view: View, value: HandValue) -> list[str]:
    """A line for each action's value, where that is exact."""
    lines = []
    for action in view.found.actions:
        worth = value.actions[action]
        if isinstance(worth, Fraction):
            lines.append(f"{action_title(action)} = {fraction_text(worth * view.scale)}")
    return lines


def _on_flops(view: View, value: HandValue) -> list[str]:
    """A line on how often this hand's actions lead to a flop that is checked down, if any does."""
    found = view.found
    how_often = []
    for action in found.actions:
        after = [position for position, leaf in enumerate(found.leaves) if leaf.action == action]
        flops = [position for position in after if found.leaves[position].checked_down]
        chance = sum(value.chances[position] for position in flops)
        if not chance:
            continue
        share = branch_errors.Share(float(chance), is_certain=flops == after)
        error = branch_errors.of_share(share, found.sample.deals) if found.sample else 0.0
        how_often.append(f"{percent_text(chance, error)}% after {action_title(action)}")
    return [f"Checked down: {', '.join(how_often)}."] if how_often else []


def _table(view: View, hand_tree: Sequence[outcomes.Outcome]) -> str:
    """A row for each outcome, with those of its branches indented beneath it."""
    seats = view.spot.seats
    rows = []
    for depth, outcome in outcomes.in_order(hand_tree):
        branch = outcome.branch
        stacks = [""] * len(seats) if branch.stacks is None else stack_texts(branch.stacks)
        rows.append(["  " * depth + label_of(branch), *figures(view, outcome), *stacks])
    return text.columns(["branch", "chance %", "of parent %", "equity", "bust %", *seats], rows)


def _hand_tree(view: View, hand: str, shape: Sequence[tree.Branch], most_rows: int | None) -> str:
    """One hand's values, in fractions too where they are exact, and then its tree."""
    value = view.found.hands[hand]
    if value is None:
        return f"{hand} cannot occur at this decision: its cards are dead, or needed by those who have acted."
    remarks = _on_flops(view, value)
    if most_rows is not None:
        shorter = abridged(shape, np.array(value.chances, float), most_rows)
        if shorter.left_out:
            shape = shorter.shape
            remarks.append(f"{shorter.left_out}. --rows N shows more, and --json all.")
    table = _table(view, Outcomes(view.spot, view.found).of(value, shape))
    return "\n".join([view.title(hand, value), *_fractions(view, value), table, *remarks])


def _is_printed_whole(spot: Spot) -> bool:
    """Whether the game is the default one, push/fold with at most three all in."""
    return spot.is_push_fold and min(spot.cap, len(spot.stacks)) <= DEFAULT_MAX_ALL_IN


def hand_trees(view: View, most_rows: int | None = None) -> list[str]:
    """A paragraph for each hand that was asked for: its values, and its outcome tree in at most so many rows."""
    if most_rows is None and not _is_printed_whole(view.spot):
        most_rows = ROWS
    shape = tree.branches(view.spot, view.found)
    return [_hand_tree(view, hand, shape, most_rows) for hand in view.found.hands]


def trees(view: View, most_rows: int | None = None) -> str:
    """The report of the hands that were asked for."""
    return text.paragraphs(describe(view.spot, view.names), *hand_trees(view, most_rows), view.tree_footer())
