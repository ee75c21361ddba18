"""The verdict on an export as one self-contained HTML page, with claimed minus true for every value at every node.

node_page.html is the template. Its script draws the list of nodes and their grids from the JSON that is written here.
"""

from collections.abc import Mapping
from typing import TypedDict, get_args

import numpy as np

from icmref.engine.arrays import Floats
from icmref.model.cards import CLASSES
from icmref.report import conclusion, export, markup, nodes, text
from icmref.report.packing import Packed, packed
from icmref.report.view import action_title
from icmref.support.errors import InputError
from icmref.support.wording import counted
from icmref.verify.case import Judgement
from icmref.verify.node_verdict import ActionVerdict, HandOutcome, NodeVerdict
from icmref.verify.verdict import Verdict

_OUTCOMES = get_args(HandOutcome)
# Values are packed as whole numbers of their last decimal.
_STEPS = 10**nodes.VALUE_DECIMALS
# A claim beyond this, which no table's equity comes near, is shown as this, so that a double holds its steps exactly.
_LARGEST_VALUE = 1e12


class _ActionData(TypedDict):
    """One action's grid. `outcomes` are positions among the page's. `errors` are rounded up, and hold any bracket."""

    title: str
    summary: str
    outcomes: Packed
    claims: Packed
    gaps: Packed
    errors: Packed


class _NodeData(TypedDict):
    """A node's row in the list, the lines above its grids, and a grid for each action but the fold."""

    node: int
    decision: str
    reach: str
    status: str
    allowance: float
    summary: str
    actions: list[_ActionData]


def _steps(by_hand: Mapping[str, tuple[float, ...]], at: int) -> Floats:
    """One action's values in steps, for all 169 hands. A hand that has none gets 0."""
    values = np.array([by_hand[hand][at] if hand in by_hand else 0.0 for hand in CLASSES])
    return np.asarray(np.clip(values, -_LARGEST_VALUE, _LARGEST_VALUE) * _STEPS)


def _action_summary(node: NodeVerdict, action: ActionVerdict) -> str:
    others = {"wrong": action.wrong, "bracketed": action.bracketed, "too wide to judge": action.open}
    counts = [f"{action.judged} of {action.claimed} judged"]
    counts += [f"{count} {what}" for what, count in others.items() if count]
    if not action.judged:
        return f"{', '.join(counts)}."
    allowed = text.to_digits(node.mean_allowance, 2)
    return f"{', '.join(counts)}. Mean gap {nodes.shift_text(action)}, of {allowed} allowed."


def _action_data(node: NodeVerdict, action: ActionVerdict) -> _ActionData:
    at = node.order.index(action.action)
    claims = _steps(node.claims, at)
    return _ActionData(
        title=action_title(action.action),
        summary=_action_summary(node, action),
        outcomes=packed(np.array([_OUTCOMES.index(outcome) for outcome in action.outcomes])),
        claims=packed(claims),
        gaps=packed(claims - _steps(node.evs, at)),
        errors=packed(np.ceil(_steps(node.errors, at))),
    )


def _node_summary(node: NodeVerdict) -> str:
    if node.decision is None:
        return f"This file is no decision of the tree before the flop. It holds {counted(node.claimed, 'value')}."
    if not node.actions:
        return f"None of its {counted(node.claimed, 'value')} can be judged, since the strategy never meets it."
    summary = f"One value may be off by {text.to_digits(node.allowance, 2)} at a node that is met this often."
    if node.cost:
        cost = nodes.cost_text(node.cost)
        summary += f" Playing by its values costs at least {cost}% of the table's equity per hand dealt."
    return summary


def _status(node: NodeVerdict) -> str:
    if nodes.is_noisy(node):
        return "noisy"
    return "not judged" if node.status == "undecided" else node.status


def _node_data(node: NodeVerdict) -> _NodeData:
    return _NodeData(
        node=node.node,
        decision=node.decision or "outside the tree",
        reach=nodes.reach_text(node.reach) if node.decision else "",
        status=_status(node),
        allowance=node.allowance,
        summary=_node_summary(node),
        actions=[_action_data(node, action) for action in node.actions],
    )


def of_export(judged: Judgement) -> bytes:
    """The page of `verify`. It is an error if the verdict valued no node."""
    verdict = judged.verdict
    if not isinstance(verdict, Verdict) or not conclusion.has_valued_nodes(verdict):
        raise InputError(
            "--html shows the values at the nodes of an HRC export, and none were judged here; leave it out"
        )
    data = {
        "classes": CLASSES,
        "outcomes": _OUTCOMES,
        "decimals": nodes.VALUE_DECIMALS,
        "nodes": [_node_data(node) for node in nodes.worst_first(verdict.nodes)],
    }
    return markup.filled(
        "node_page.html",
        "An export's values: claimed minus true",
        data,
        heading=markup.paragraphs([*conclusion.lines(verdict), *nodes.on_noise(verdict.nodes)]),
        counts=markup.paragraphs([nodes.counts(verdict.nodes)]),
        unit=markup.paragraphs([nodes.UNIT]),
        details=markup.paragraphs(export.context(judged, verdict)),
    )
