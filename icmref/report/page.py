"""The push/fold answer as one self-contained HTML page."""

import json
import re
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from icmref.report import text, tree
from icmref.report.pushfold import View, describe


def _shape(branch: tree.Branch) -> dict[str, Any]:
    inside = {"branches": list(map(_shape, branch.branches))} if branch.branches else {"leaf": branch.leaves[0]}
    return {"label": branch.label, **inside}


def page(view: View) -> bytes:
    """The grid, with the data for every hand's tree."""
    spot, found, hero = view.spot, view.found, view.spot.decision[0]
    buttons, hands = [], {}
    for name, value in found.hands.items():
        shown = view.signed(value.difference, view.decimals - 2) if value else "n/a"
        buttons.append(f'<button class="{view.side(value)}" data-hand="{name}"><b>{name}</b>{shown}</button>')
        hands[name] = value and {
            "title": f"{name}: push {view.number(value.push)}, fold {view.number(value.fold)}, "
            f"difference {view.signed(value.difference)}",
            "chances": [float(f"{float(chance):.10g}") for chance in value.chances],
        }
    leaves = [
        {
            "equity": float(leaf.equities[hero] * view.scale),
            "bust": not leaf.stacks[hero],
            "stacks": [text.given(round(stack, 2)) for stack in leaf.stacks],
        }
        for leaf in found.leaves
    ]
    shape = list(map(_shape, tree.branches(spot, found)))
    data = {"hands": hands, "leaves": leaves, "tree": shape, "seats": spot.seats, "decimals": view.decimals}

    def lines(items: list[str]) -> str:
        return "".join(f"<p>{re.sub(r',(?=[^ ]{2}[so+,:-])', ',<wbr>', escape(item))}</p>" for item in items)

    description = describe(spot, view.names)
    return (
        Template(files("icmref.report").joinpath("page.html").read_text(encoding="utf-8"))
        .substitute(
            title=escape(f"Push or fold: {spot.name(spot.decision)}"),
            spot=lines(description[:1]),
            unit=escape(view.unit),
            buttons="".join(buttons),
            conclusions=lines(view.conclusions()),
            details=lines(description[1:] + view.footer()),
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        )
        .encode()
    )
