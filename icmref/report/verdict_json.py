"""A verdict for `--json`. docs/verify.md, "JSON", lists the fields. Seats count from 1, as they do in messages."""

from dataclasses import asdict
from typing import Any

from icmref.report import played_hands
from icmref.report.checks import claimed_text
from icmref.report.conclusion import AnyVerdict, Judged
from icmref.verify.node_verdict import ActionVerdict, NodeVerdict
from icmref.verify.played_verdict import PlayedVerdict
from icmref.verify.verdict import Audit, Check, Item, Verdict

# Far finer than any error, and short enough for hundreds of nodes.
_NODE_DECIMALS = 12


def _of_check(check: Check, is_exact: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "seat": check.seat + 1,
        "claimed": claimed_text(check).replace(",", ""),
        "true": check.true if is_exact else float(check.true),
        "difference": check.difference if is_exact else float(check.difference),
        "percent": check.percent,
        "outcome": check.outcome,
    }
    if check.error:
        fields["error"] = float(check.error)
    if check.hand is not None:
        fields["hand"] = check.hand
    if check.of is not None:
        fields["of"] = check.of
    if check.column is not None:
        fields["column"] = check.column + 1
    return fields


def _of_action(action: ActionVerdict) -> dict[str, Any]:
    """The action's counts and gaps. Its outcome for each hand would double the size of a large export's verdict."""
    fields = asdict(action)
    del fields["outcomes"]
    return fields


def _of_node(node: NodeVerdict) -> dict[str, Any]:
    return {
        "node": node.node,
        "decision": node.decision,
        "reach": node.reach,
        "status": node.status,
        "coverage": {"claimed": node.claimed, "judged": node.judged},
        "error": node.error,
        "allowance": node.allowance,
        "cost": node.cost,
        "order": node.order,
        "actions": [_of_action(action) for action in node.actions],
        "evs": {hand: [round(value, _NODE_DECIMALS) for value in values] for hand, values in node.evs.items()},
    }


def _findings(verdict: Judged) -> dict[str, Any]:
    """The fields that only this kind of verdict has."""
    if isinstance(verdict, Audit):
        costliest = verdict.costliest
        return {
            "exploitability": verdict.exploitability,
            "lower": verdict.lower,
            "upper": verdict.upper,
            "equity_error": verdict.error if verdict.equity_error is None else verdict.equity_error,
            "tolerance": verdict.tolerance,
            "gains": verdict.gains,
            "equities": verdict.equities,
            "leaks": [asdict(leak) for leak in verdict.leaks],
            "costliest": costliest and asdict(costliest),
        }
    if not isinstance(verdict, Verdict):
        mistakes = [asdict(mistake) for mistake in verdict.mistakes]
        return {"mistakes": mistakes, "best": verdict.best, "action": verdict.action}
    checks = [_of_check(check, verdict.accuracy == "exact") for check in verdict.checks]
    fields: dict[str, Any] = {"checks": checks, "surplus": verdict.surplus or 0}
    if verdict.nodes:
        fields["nodes"] = [_of_node(node) for node in verdict.nodes]
    if verdict.audit is not None:
        fields["audit"] = of_verdict(verdict.audit)
    return fields


def of_verdict(verdict: AnyVerdict) -> dict[str, Any]:
    """The verdict as one object."""
    if isinstance(verdict, PlayedVerdict):
        return {
            "entries": [played_hands.entry_json(entry) for entry in verdict.entries],
            **played_hands.verdict_json(verdict),
        }
    return {
        "agrees": verdict.agrees,
        "status": verdict.status,
        "coverage": asdict(verdict.coverage),
        "unjudged": [asdict(each) for each in verdict.unjudged],
        **_findings(verdict),
        "causes": [asdict(cause) for cause in verdict.causes],
        "notes": verdict.notes,
        "method": verdict.method,
        "accuracy": verdict.accuracy,
        "error": verdict.error or 0,
    }


def of_item(item: Item) -> dict[str, Any]:
    """One case of a batch."""
    if item.verdict is None:
        return {"name": item.name, "rejected": item.error}
    return {"name": item.name, **of_verdict(item.verdict)}
