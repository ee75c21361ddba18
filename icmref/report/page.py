"""A push/fold answer, or every decision of an equilibrium, as one self-contained HTML page."""

import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from icmref.report import nash, text, tree
from icmref.report.pushfold import View, describe

# A large tree has a million chances, and this many digits still give every figure that is shown.
_DIGITS = 8


def _shape(branch: tree.Branch) -> dict[str, Any]:
    inside = {"branches": list(map(_shape, branch.branches))} if branch.branches else {"leaf": branch.leaves[0]}
    return {"label": branch.label, **inside}


def _lines(items: Sequence[str]) -> str:
    return "".join(f"<p>{re.sub(r',(?=[^ ]{2}[so+,:-])', ',<wbr>', escape(item))}</p>" for item in items)


def _decision(view: View, conclusions: Sequence[str], played: Mapping[str, float] | None = None) -> dict[str, Any]:
    """The grid, with the data for every hand's tree. With `played`, the colours show that strategy."""
    spot, found, hero = view.spot, view.found, view.spot.decision[0]
    buttons, hands = [], {}
    for name, value in found.hands.items():
        shown, side = view.signed(value.difference, view.decimals - 2) if value else "n/a", view.side(value)
        if played and value:
            mixed = nash.mixed_cell(played[name])
            shown, side = mixed or shown, "close" if mixed else "push" if played[name] > 0.5 else "fold"
        buttons.append(f'<button class="{side}" data-hand="{name}"><b>{name}</b>{shown}</button>')
        hands[name] = value and {
            "title": f"{name}: push {view.number(value.push)}, fold {view.number(value.fold)}, "
            f"difference {view.signed(value.difference)}",
            "chances": [float(f"{float(chance):.{_DIGITS}g}") or 0 for chance in value.chances],
        }
    leaves = [
        {
            "equity": float(leaf.equities[hero] * view.scale),
            "bust": not leaf.stacks[hero],
            "stacks": [text.given(round(stack, 2)) for stack in leaf.stacks],
        }
        for leaf in found.leaves
    ]
    return {
        "name": spot.name(spot.decision),
        "buttons": "".join(buttons),
        "conclusions": _lines(conclusions),
        "hands": hands,
        "leaves": leaves,
        "tree": list(map(_shape, tree.branches(spot, found))),
        "decimals": view.decimals,
    }


def _page(view: View, title: str, heading: str, details: Sequence[str], decisions: Sequence[dict[str, Any]]) -> bytes:
    """`heading` is markup, and every other text is escaped here."""
    data = {"seats": view.spot.seats, "decisions": decisions}
    options = "".join(f"<option>{escape(each['name'])}</option>" for each in decisions)
    return (
        Template(files("icmref.report").joinpath("page.html").read_text(encoding="utf-8"))
        .substitute(
            title=escape(title),
            heading=heading,
            chooser=f'<label>Decision <select id="decision">{options}</select></label>' * (len(decisions) > 1),
            unit=escape(view.unit),
            buttons=decisions[0]["buttons"],
            conclusions=decisions[0]["conclusions"],
            details=_lines(details),
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        )
        .encode()
    )


def of_decision(view: View) -> bytes:
    """The page of `pushfold`."""
    first, *rest = describe(view.spot, view.names)
    title = f"Push or fold: {view.spot.name(view.spot.decision)}"
    return _page(view, title, _lines([first]), rest + view.footer(), [_decision(view, view.conclusions())])


def of_equilibrium(solved: nash.Solved, views: Sequence[View]) -> bytes:
    """The page of `nash`, with a view for each decision that is met."""
    found, ranges, decisions = solved.found, solved.found.ranges, []
    for view in views:
        name = view.spot.name(view.spot.decision)
        summary = f"{name} is met in {100 * found.reach[name]:.2f}% of hands, and goes all in with"
        played = f"{summary} {nash.percent_played(found.strategy[name])}%: {ranges[name]}"
        decisions.append(
            _decision(view, [played, "A yellow hand mixes, and shows how often it goes all in."], found.strategy[name])
        )
    equities = ", ".join(f"{seat} {equity}" for seat, _, equity, _ in solved.players())
    first, *rest = solved.heading()
    heading = _lines([first, f"Equities: {equities}.", solved.conclusion()])
    return _page(
        views[0], f"Push/fold equilibrium under {solved.spot.model_title}", heading, rest + solved.footer(), decisions
    )
