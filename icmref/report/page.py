"""A push/fold answer, or every decision of an equilibrium, as one self-contained HTML page.

page.html is the template. Its script draws a hand's tree from the JSON that is written here, whose shape the typed
dicts below give.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from html import escape
from importlib.resources import files
from string import Template
from typing import NotRequired, TypedDict

from icmref.model.pushfold import HandValue, Leaf
from icmref.report import nash, text, tree
from icmref.report.pushfold import View, describe, figures, stack_texts

# A large tree has a million chances, and this many digits still give every figure that is shown.
_CHANCE_DIGITS = 8

# A range has no spaces, so a line may break after its commas. It may not break after the comma of 4,000.
_COMMA_IN_RANGE = re.compile(
    r"""
    ,
    (?=
        [^ ]{2}     # two ranks,
        [so+,:-]    # and what follows them in a range, where a number has a third digit
    )
    """,
    re.VERBOSE,
)


class _BranchData(TypedDict):
    """A part of the tree. It has either branches of its own, or the position of its one ending in the leaves."""

    label: str
    branches: NotRequired[list["_BranchData"]]
    leaf: NotRequired[int]


class _LeafData(TypedDict):
    """One ending: the decider's equity, whether the decider is left without chips, and every seat's stack."""

    equity: float
    bust: bool
    stacks: list[str]


class _HandData(TypedDict):
    """The line above a hand's tree, and its chance of each leaf, from which the script works out each row.

    A sampled row's digits depend on its own error, so the rows then come as text too: those that the hand reaches, each
    before those beneath it.
    """

    title: str
    chances: list[float]
    rows: NotRequired[list[list[str]]]


class _DecisionData(TypedDict):
    """All that is shown of one decision. `buttons` and `conclusions` are markup. A hand that cannot occur is None.

    `decimals` are those of an equity, and are negative for whole tens, hundreds and so on.
    """

    name: str
    buttons: str
    conclusions: str
    hands: dict[str, _HandData | None]
    leaves: list[_LeafData]
    tree: list[_BranchData]
    decimals: int


def _paragraphs(lines: Sequence[str]) -> str:
    """The markup for these lines of plain text."""
    paragraphs = []
    for line in lines:
        breakable = _COMMA_IN_RANGE.sub(",<wbr>", escape(line))
        paragraphs.append(f"<p>{breakable}</p>")
    return "".join(paragraphs)


def _buttons(view: View, played: Mapping[str, float] | None) -> str:
    """The markup for the grid. Its colours show the strategy `played`, or else which action is worth more."""
    buttons = []
    for hand, value in view.found.hands.items():
        shown = view.cell_text(value)
        side = view.side(value)
        if played is not None and value is not None:
            shown = nash.mixed_cell(played[hand]) or shown
            side = nash.side_played(played[hand])
        buttons.append(f'<button class="{side}" data-hand="{hand}"><b>{hand}</b>{shown}</button>')
    return "".join(buttons)


def _chooser(decisions: Sequence[_DecisionData]) -> str:
    """The markup for the menu of decisions. A single decision needs none."""
    if len(decisions) == 1:
        return ""
    options = "".join(f"<option>{escape(decision['name'])}</option>" for decision in decisions)
    return f'<label>Decision <select id="decision">{options}</select></label>'


def _short(chance: Fraction | float) -> float:
    """The chance as a number that is short in JSON: rounded, and 0 in place of 0.0."""
    number = float(chance)
    if number == 0:
        return 0
    return float(f"{number:.{_CHANCE_DIGITS}g}")


def _rows(view: View, outcomes: Sequence[tree.Outcome]) -> Iterator[list[str]]:
    for outcome in outcomes:
        yield figures(view, outcome)
        yield from _rows(view, outcome.branches)


def _hand_data(view: View, hand: str, value: HandValue | None, shape: Sequence[tree.Branch]) -> _HandData | None:
    if value is None:
        return None
    data = _HandData(title=view.title(hand, value), chances=[_short(chance) for chance in value.chances])
    if view.found.sample:
        data["rows"] = list(_rows(view, tree.outcomes(view.spot, view.found, value, shape)))
    return data


def _leaf_data(view: View, leaf: Leaf) -> _LeafData:
    decider = view.spot.decision.seat
    return _LeafData(
        equity=float(leaf.equities[decider] * view.scale),
        bust=not leaf.stacks[decider],
        stacks=stack_texts(leaf.stacks),
    )


def _branch_data(branch: tree.Branch) -> _BranchData:
    if branch.branches:
        return _BranchData(label=branch.label, branches=[_branch_data(part) for part in branch.branches])
    return _BranchData(label=branch.label, leaf=branch.leaves[0])


def _decision_data(view: View, conclusions: Sequence[str], played: Mapping[str, float] | None = None) -> _DecisionData:
    """One decision's grid, the lines beneath it, and the data for every hand's tree."""
    shape = tree.branches(view.spot, view.found)
    return _DecisionData(
        name=view.spot.name(view.spot.decision),
        buttons=_buttons(view, played),
        conclusions=_paragraphs(conclusions),
        hands={hand: _hand_data(view, hand, value, shape) for hand, value in view.found.hands.items()},
        leaves=[_leaf_data(view, leaf) for leaf in view.found.leaves],
        tree=[_branch_data(branch) for branch in shape],
        decimals=text.supported_decimals(view.error, view.decimals),
    )


def _embedded_json(seats: Sequence[str], decisions: Sequence[_DecisionData]) -> str:
    """The script's data, without any `<`, since `</script>` inside a string would end the element that holds it."""
    compact = json.dumps({"seats": seats, "decisions": decisions}, separators=(",", ":"))
    return compact.replace("<", "\\u003c")


def _page(
    shown: View | nash.Solved,
    title: str,
    heading: Sequence[str],
    details: Sequence[str],
    decisions: Sequence[_DecisionData],
) -> bytes:
    """The filled template, which opens at the first decision. `title`, `heading` and `details` are plain text."""
    template = Template(files("icmref.report").joinpath("page.html").read_text(encoding="utf-8"))
    first = decisions[0]
    page = template.substitute(
        title=escape(title),
        heading=_paragraphs(heading),
        chooser=_chooser(decisions),
        unit=escape(shown.unit),
        buttons=first["buttons"],
        conclusions=first["conclusions"],
        details=_paragraphs(details),
        data=_embedded_json(shown.spot.seats, decisions),
    )
    return page.encode()


def of_decision(view: View) -> bytes:
    """The page of `pushfold`."""
    summary, *details = describe(view.spot, view.names)
    return _page(
        view,
        title=f"Push or fold: {view.spot.name(view.spot.decision)}",
        heading=[summary],
        details=[*details, *view.tree_footer()],
        decisions=[_decision_data(view, view.conclusions())],
    )


def _equilibrium_decisions(solved: nash.Solved, views: Sequence[View]) -> list[_DecisionData]:
    """Each view's data, coloured by the equilibrium's strategy and with its range beneath."""
    found = solved.found
    ranges = found.ranges  # Read once, since each reading writes every range out.
    decisions = []
    for view in views:
        name = view.spot.name(view.spot.decision)
        played = found.strategy[name]
        met = f"{name} is met in {100 * found.reach[name]:.2f}% of hands"
        conclusions = [
            f"{met}, and goes all in with {nash.percent_played(played)}%: {ranges[name]}",
            "A yellow hand mixes, and shows how often it goes all in.",
        ]
        decisions.append(_decision_data(view, conclusions, played))
    return decisions


def of_equilibrium(solved: nash.Solved, views: Sequence[View]) -> bytes:
    """The page of `nash`, from a view of each decision that is met."""
    summary, *details = solved.heading()
    equities = ", ".join(f"{player.seat} {player.equity}" for player in solved.players())
    return _page(
        solved,
        title=f"Push/fold equilibrium under {solved.spot.model_title}",
        heading=[summary, f"Equities: {equities}.", solved.conclusion()],
        details=[*details, *solved.footer()],
        decisions=_equilibrium_decisions(solved, views),
    )
