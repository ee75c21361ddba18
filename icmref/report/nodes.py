"""The nodes of an export in the terminal: those that are furthest off, and what the noise at rare ones costs."""

from collections.abc import Sequence

from icmref.report import text
from icmref.support.wording import counted
from icmref.verify import allowances
from icmref.verify.node_verdict import NodeVerdict, Status

_NODES_SHOWN = 8
_STATUS_WORDS: dict[Status, str] = {"agrees": "agree", "disagrees": "disagree", "undecided": "not judged"}
_GAP_DECIMALS = 3
# A reach under this is shown with an exponent.
_SMALL_REACH = 1e-4


def reach_text(reach: float) -> str:
    """A share of hands as a percentage."""
    return f"{100 * reach:.3g}%" if reach >= _SMALL_REACH or not reach else f"{100 * reach:.0e}%"


def how_far_off(node: NodeVerdict) -> tuple[bool, float]:
    """A key for sorting: whether the node is wrong, and its worst gap as a share of its allowance."""
    return node.wrong > 0, abs(node.worst.worst_gap) / node.allowance if node.worst else 0.0


def _row(node: NodeVerdict) -> list[str]:
    action = node.worst
    assert action is not None
    assert action.worst_hand is not None
    at = node.order.index(action.action)
    decimals = text.supported_decimals(node.errors[action.worst_hand][at], _GAP_DECIMALS)
    true = node.evs[action.worst_hand][at]
    return [
        str(node.node),
        str(node.decision),
        reach_text(node.reach),
        action.action,
        action.worst_hand,
        text.to_decimals(true + action.worst_gap, _GAP_DECIMALS),
        text.to_decimals(true, decimals),
        f"{node.allowance:.2g}",
        f"{action.shift:+z.2f}",
        "WRONG" if node.wrong else "ok",
    ]


def _on_noise(nodes: Sequence[NodeVerdict]) -> list[str]:
    """A line on the nodes that agree only because they are rare."""
    noisy = [
        node for node in nodes if node.worst and not node.wrong and abs(node.worst.worst_gap) > allowances.OF_ONE_VALUE
    ]
    if not noisy:
        return []
    furthest = max(abs(node.worst.worst_gap) for node in noisy if node.worst)
    cost = sum(node.cost for node in noisy)
    most_often = reach_text(max(node.reach for node in noisy))
    found = f"At {counted(len(noisy), 'rare node')}, met in {most_often} of hands or fewer"
    return [f"{found}, values are off by up to {furthest:.2g}. Playing by them costs {cost:.1e} a hand dealt."]


def findings(nodes: Sequence[NodeVerdict]) -> str:
    """The part of the report that is about the nodes' values, or nothing if none was judged."""
    judged = sorted((node for node in nodes if node.judged), key=how_far_off, reverse=True)
    if not judged:
        return ""
    header = ["node", "decision", "met in", "action", "hand", "claimed", "true", "allowed", "mean gap", "verdict"]
    table = text.columns(header, map(_row, judged[:_NODES_SHOWN]), left=(0, 1, 3, 4, 9))
    statuses = [node.status for node in nodes]
    counts = ", ".join(
        f"{statuses.count(status):,} {word}" for status, word in _STATUS_WORDS.items() if status in statuses
    )
    lines = [
        f"Of {counted(len(nodes), 'node')}, {counts}. Above is the worst hand of those furthest off; --json lists all.",
        "Values are an action's minus a fold's, in percent of the table's equity, with full card removal.",
        *_on_noise(judged),
    ]
    return text.paragraphs(table, lines)
