"""The answer at one decision, or at every decision of an equilibrium, as one self-contained HTML page.

page.html is the template. Its script draws the grid and a hand's tree from the JSON that is written here.
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple, get_args

from icmref.model.cards import CLASSES
from icmref.model.equilibrium import shown_range
from icmref.model.range_text import range_text
from icmref.model.tree import FOLD, PUSH
from icmref.report import markup, nash
from icmref.report.grid import Side
from icmref.report.page_trees import TreeData, Trees
from icmref.report.played import GRID_TITLE, PlayedView
from icmref.report.spot import describe
from icmref.report.tree_rows import CHANCE_DECIMALS
from icmref.report.view import View
from icmref.support.wording import counted

_SIDES = get_args(Side)


class _Detail(NamedTuple):
    """How much a page holds: the parts of 1 that a share is kept in, and whether each hand's tree has a title."""

    steps: int
    has_titles: bool


_FINE = _Detail(steps=10**9, has_titles=True)
_COARSE = _Detail(steps=10**7, has_titles=False)
# With more endings over all its decisions, as from eight seats up, a fine page could pass 3 MB.
_MOST_LEAVES_IN_FINE_DETAIL = 3500
_COARSE_NOTE = "To keep this page small, the last digit of a figure in a tree may be off by one."
# A decision of a tree takes about 12 kB without its endings, so this many leave room for those under 3 MB.
_MOST_DECISIONS = 60
_NO_TREE = "This page has no tree of endings for this decision."


class _DecisionData(TreeData):
    """All that is shown of one decision. `conclusions` is markup.

    `cells` and `titles` have a text for each hand. `sides` has a digit for each, which is a position among the sides.
    """

    name: str
    cells: list[str]
    sides: str
    titles: list[str]
    conclusions: str


class _Shown(NamedTuple):
    """A decision, the lines beneath its grid, and the strategy that colours it, if its values do not."""

    view: View
    conclusions: Sequence[str]
    played: Mapping[str, float] | None = None


def _decision_data(shown: _Shown, trees: Trees, detail: _Detail) -> _DecisionData:
    view, conclusions, played = shown
    cells = []
    sides = []
    titles = []
    for hand, value in view.found.hands.items():
        cell = view.cell_text(value)
        side = view.side(value)
        if played is not None and value is not None:
            cell = nash.mixed_cell(played[hand]) or cell
            side = nash.side_played(played[hand])
        cells.append(cell)
        sides.append(str(_SIDES.index(side)))
        if detail.has_titles:
            titles.append("" if value is None else view.title(hand, value))
    return {
        "name": view.spot.name(view.spot.decision),
        "cells": cells,
        "sides": "".join(sides),
        "titles": titles,
        "conclusions": markup.paragraphs(conclusions),
        **trees.add(view),
    }


def _chooser(decisions: Sequence[_DecisionData]) -> str:
    """The markup for the menu of decisions. A single decision needs none."""
    if len(decisions) == 1:
        return ""
    options = "".join(f"<option>{escape(decision['name'])}</option>" for decision in decisions)
    return f'<label>Decision <select id="decision">{options}</select></label>'


def _page(title: str, heading: Sequence[str], details: Sequence[str], every: Sequence[_Shown]) -> bytes:
    """The page of these decisions, which opens at the first. `title`, `heading` and `details` are plain text."""
    first = every[0].view
    leaves = sum(len(shown.view.found.leaves) for shown in every)
    detail = _FINE
    if len(every) > 1 and leaves > _MOST_LEAVES_IN_FINE_DETAIL:
        detail = _COARSE
        details = [*details, _COARSE_NOTE]
    trees = Trees(detail.steps)
    decisions = [_decision_data(shown, trees, detail) for shown in every]
    return _filled(title, heading, f"{first.grid_title}, in {first.unit}", details, first.spot.seats, decisions, trees)


def _filled(
    title: str,
    heading: Sequence[str],
    grid_title: str,
    details: Sequence[str],
    seats: Sequence[str],
    decisions: Sequence[_DecisionData],
    trees: Trees,
) -> bytes:
    """The template with its data. `trees` holds what the decisions' trees share."""
    data = {
        "seats": seats,
        "classes": CLASSES,
        "sides": _SIDES,
        "chanceDecimals": CHANCE_DECIMALS,
        "decisions": decisions,
        **trees.shared(),
    }
    return markup.filled(
        "page.html",
        title,
        data,
        heading=markup.paragraphs(heading),
        chooser=_chooser(decisions),
        grid_title=escape(grid_title),
        details=markup.paragraphs(details),
    )


def of_decision(view: View) -> bytes:
    """The page of `pushfold`."""
    summary, *details = describe(view.spot, view.names)
    question = "Push or fold" if view.found.actions == [PUSH, FOLD] else "Each action's value"
    return _page(
        title=f"{question}: {view.spot.name(view.spot.decision)}",
        heading=[summary],
        details=[*details, *view.tree_footer()],
        every=[_Shown(view, [*view.legend(), *view.conclusions()])],
    )


def _with_strategy(solved: nash.Solved, views: Sequence[View]) -> list[_Shown]:
    """Each view, coloured by the equilibrium's strategy and with its range beneath."""
    found = solved.found
    every = []
    for view in views:
        name = view.spot.name(view.spot.decision)
        played = found.strategy[name]
        met = f"{name} is met in {100 * found.reach[name]:.2f}% of hands"
        conclusions = [
            f"{met}, and goes all in with {nash.percent_played(played)}%: {range_text(shown_range(played))}",
            "A yellow hand mixes, and shows how often it goes all in.",
        ]
        every.append(_Shown(view, conclusions, played))
    return every


def _heading(solved: nash.Solved) -> list[str]:
    """The lines above an equilibrium's grid."""
    equities = ", ".join(f"{player.seat} {player.equity}" for player in solved.players())
    return [solved.heading()[0], f"Equities: {equities}.", *solved.certificate(), solved.conclusion()]


def of_equilibrium(solved: nash.Solved, views: Sequence[View]) -> bytes:
    """The page of `nash` for push/fold on the exact tables, from a view of each decision that is met."""
    _, *details = solved.heading()
    return _page(
        title=f"Push/fold equilibrium under {solved.spot.model_title}",
        heading=_heading(solved),
        details=[*details, *solved.footer()],
        every=_with_strategy(solved, views),
    )


def most_met(solved: nash.Solved) -> list[str]:
    """The decisions that the page of a larger game holds: the spot's own, and then from the most met down."""
    reach = solved.found.reach
    met = [name for name in reach if reach[name]]
    met.sort(key=lambda name: (name != solved.own_decision, -reach[name]))
    return met[:_MOST_DECISIONS]


def _played_data(shown: PlayedView, tree: TreeData) -> _DecisionData:
    name = shown.played.name
    conclusions = [
        shown.legend(),
        f"{name} is met in {nash.met_text(shown.played.reach)}% of hands.",
        *(f"{row.action.capitalize()}, {row.percent}%: {row.hands}" for row in shown.rows()),
        "A yellow hand mixes. Beside each of a hand's bets is what that gains over the fold or the check.",
    ]
    return {
        "name": name,
        "cells": [shown.cell(hand) for hand in CLASSES],
        "sides": "".join(str(_SIDES.index(shown.side(hand))) for hand in CLASSES),
        "titles": [shown.title(hand) for hand in CLASSES],
        "conclusions": markup.paragraphs(conclusions),
        **tree,
    }


def of_larger_game(solved: nash.Solved, views: Sequence[View]) -> bytes:
    """The page of `nash` for a tree or for sampled deals. Only the decisions that have a view get their endings."""
    spot = solved.spot
    trees = Trees(_FINE.steps)
    tree_at = {spot.name(view.spot.decision): trees.add(view) for view in views}
    no_tree = TreeData(seat=0, tree=[], hands={}, decimals=0, left_out=_NO_TREE)
    held = most_met(solved)
    in_order = sorted(solved.found.reach, key=lambda name: name != solved.own_decision)
    decisions = [_played_data(solved.at(name), tree_at.get(name, no_tree)) for name in in_order if name in held]
    _, *details = solved.heading()
    if left_out := len(in_order) - len(held):
        details.append(f"Left out, as met least or never: {counted(left_out, 'decision')}. --json has all.")
    return _filled(
        title=f"Equilibrium under {spot.model_title}",
        heading=_heading(solved),
        grid_title=f"{GRID_TITLE.capitalize()}, in {solved.unit}",
        details=[*details, *solved.footer()],
        seats=spot.seats,
        decisions=decisions,
        trees=trees,
    )
