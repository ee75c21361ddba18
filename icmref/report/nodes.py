"""The nodes of an export as a report lists them: the worst nodes and hands, and what the noise at rare ones costs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from icmref.model.cards import CLASSES
from icmref.report import text
from icmref.report.view import action_title
from icmref.support.wording import counted
from icmref.verify import allowances
from icmref.verify.node_verdict import ActionVerdict, NodeVerdict, Status

_NODES_SHOWN = 5
_HANDS_SHOWN = 5
_NOISY_NODES_SHOWN = 3
_STATUS_WORDS: dict[Status, str] = {"agrees": "agree", "disagrees": "disagree", "undecided": "not judged"}
VALUE_DECIMALS = 3
# A reach under this is given as one hand in so many, and one under the next only by that bound.
_SMALL_REACH = 1e-4
_TINY_REACH = 1e-9

UNIT = "A value is an action's minus a fold's, in percent of the table's equity. A gap is claimed minus true."


class _Value(NamedTuple):
    """One hand's value for one action: the export's, and ours with its error."""

    node: NodeVerdict
    action: str
    hand: str
    claimed: float
    true: float
    error: float
    is_wrong: bool

    @property
    def gap(self) -> float:
        return self.claimed - self.true

    def how_far_off(self) -> tuple[bool, float]:
        """A key for sorting: whether it is wrong, and the share of its allowance that it is known to use."""
        return self.is_wrong, (abs(self.gap) - self.error) / self.node.allowance


def reach_text(reach: float) -> str:
    """How often a node is met, as in `12%` or `1 in 30,000`."""
    if not reach:
        return "never"
    if reach < _TINY_REACH:
        return "under 1 in a billion"
    if reach < _SMALL_REACH:
        return f"1 in {text.to_digits(1 / reach, 1)}"
    return f"{text.to_digits(100 * reach, 2)}%"


def cost_text(cost: float) -> str:
    """What playing by the claims is known to lose, which is a lower figure."""
    return text.rounded_down(cost, 2)


def shift_text(action: ActionVerdict) -> str:
    """The action's mean gap to the digits that are known, and its error unless that is under the last digit."""
    shift = text.signed(action.shift, action.shift_error, VALUE_DECIMALS)
    if action.shift_error < 10**-VALUE_DECIMALS:
        return shift
    return f"{shift} ± {text.rounded_up(action.shift_error, 1)}"


def _known_gap(node: NodeVerdict) -> float:
    """How far off the node's worst values are known to be, once our own errors are taken away."""
    known = [0.0]
    for action in node.actions:
        if action.worst_hand is not None:
            error = node.errors[action.worst_hand][node.order.index(action.action)]
            known.append(abs(action.worst_gap) - error)
    return max(known)


def _known_shift(action: ActionVerdict) -> float:
    return max(0.0, abs(action.shift) - action.shift_error)


def is_noisy(node: NodeVerdict) -> bool:
    """Whether the node agrees only because it is rarely met."""
    return not node.wrong and node.reach < allowances.OFTEN and _known_gap(node) > allowances.OF_ONE_VALUE


def _how_far_off(node: NodeVerdict) -> tuple[bool, float, float]:
    """A key for sorting: whether it is wrong, the share of an allowance that it is known to use, and its reach."""
    of_means = max(map(_known_shift, node.actions)) / node.mean_allowance
    return node.wrong > 0, max(_known_gap(node) / node.allowance, of_means), node.reach


def worst_first(nodes: Sequence[NodeVerdict]) -> list[NodeVerdict]:
    """The wrong nodes, and then the sound ones, by how far off they are. Then the noisy by their cost, and the rest."""
    judged = [node for node in nodes if node.judged and not is_noisy(node)]
    judged.sort(key=_how_far_off, reverse=True)
    noisy = sorted(filter(is_noisy, nodes), key=lambda node: (node.cost, node.reach), reverse=True)
    unjudged = sorted((node for node in nodes if not node.judged), key=lambda node: node.reach, reverse=True)
    return [*judged, *noisy, *unjudged]


def counts(nodes: Sequence[NodeVerdict]) -> str:
    """A sentence on how many nodes have each status."""
    statuses = [node.status for node in nodes]
    parts = [f"{statuses.count(status):,} {word}" for status, word in _STATUS_WORDS.items() if status in statuses]
    return f"{counted(len(nodes), 'node')}: {', '.join(parts)}."


def _node_row(node: NodeVerdict) -> list[str]:
    judged = [action for action in node.actions if action.judged]
    action = max(judged, key=lambda action: (action.wrong > 0, _known_shift(action), action.judged))
    return [
        str(node.node),
        str(node.decision),
        reach_text(node.reach),
        f"{node.judged:,}",
        f"{node.wrong:,}",
        action_title(action.action),
        shift_text(action),
        text.to_digits(node.mean_allowance, 2),
        "WRONG" if node.wrong else "ok",
    ]


def _judged_values(node: NodeVerdict) -> Iterator[_Value]:
    for action in node.actions:
        at = node.order.index(action.action)
        for hand, outcome in zip(CLASSES, action.outcomes, strict=True):
            if outcome in ("agrees", "wrong"):
                claimed, true, error = (part[hand][at] for part in (node.claims, node.evs, node.errors))
                yield _Value(node, action.action, hand, claimed, true, error, is_wrong=outcome == "wrong")


def _hand_row(value: _Value) -> list[str]:
    return [
        str(value.node.node),
        str(value.node.decision),
        action_title(value.action),
        value.hand,
        text.to_decimals(value.claimed, VALUE_DECIMALS),
        text.supported(value.true, value.error, VALUE_DECIMALS),
        text.signed(value.gap, value.error, VALUE_DECIMALS),
        text.to_digits(value.node.allowance, 2),
        "WRONG" if value.is_wrong else "ok",
    ]


def _worst_nodes(nodes: Sequence[NodeVerdict]) -> list[str]:
    header = ["node", "decision", "met in", "judged", "wrong", "action", "mean gap", "allowed", "verdict"]
    left = [header.index(name) for name in ("node", "decision", "action", "verdict")]
    return ["Worst nodes", text.columns(header, map(_node_row, nodes[:_NODES_SHOWN]), left)]


def _worst_hands(nodes: Sequence[NodeVerdict]) -> list[str]:
    values = [value for node in nodes for value in _judged_values(node)]
    values.sort(key=_Value.how_far_off, reverse=True)
    shown = values[:_HANDS_SHOWN]
    header = ["node", "decision", "action", "hand", "claimed", "true", "gap", "allowed", "verdict"]
    left = [header.index(name) for name in ("node", "decision", "action", "hand", "verdict")]
    lines = ["Worst hands", text.columns(header, map(_hand_row, shown), left)]
    if any(value.is_wrong and abs(value.gap) <= value.node.allowance for value in shown):
        lines.append("A hand is also wrong where its action's mean gap is more than is allowed.")
    return lines


def on_noise(nodes: Sequence[NodeVerdict]) -> list[str]:
    """A line on what the noise costs at the nodes that agree only because they are rare, if there are any."""
    noisy = list(filter(is_noisy, nodes))
    if not noisy:
        return []
    furthest = text.rounded_down(max(map(_known_gap, noisy)), 2)
    found = f"Noise: at {counted(len(noisy), 'rarely met node')}, values are off by as much as {furthest}"
    cost = sum(node.cost for node in noisy)
    if not cost:
        return [f"{found}. Playing by them is not known to cost anything."]
    return [f"{found}. Playing by them costs at least {cost_text(cost)}% of the table's equity per hand dealt."]


def _noise(nodes: Sequence[NodeVerdict]) -> list[str]:
    """The line on noise, and the nodes where it costs most."""
    costly = [node for node in nodes if is_noisy(node) and node.cost][:_NOISY_NODES_SHOWN]
    rows = [[str(node.node), str(node.decision), reach_text(node.reach), cost_text(node.cost)] for node in costly]
    if not rows:
        return on_noise(nodes)
    return [*on_noise(nodes), text.columns(["node", "decision", "met in", "costs %"], rows, left=(0, 1))]


def findings(nodes: Sequence[NodeVerdict]) -> str:
    """The part of the terminal's report that is about the nodes' values."""
    ordered = worst_first(nodes)
    judged = [node for node in ordered if node.judged and not is_noisy(node)]
    tables = [_worst_nodes(judged), _worst_hands(judged)] if judged else []
    return text.paragraphs([f"{counts(nodes)} --html FILE and --json show them all.", UNIT], *tables, _noise(ordered))
