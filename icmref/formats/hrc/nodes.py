"""The strategy in a HoldemResources export, where its tree is pure push/fold."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from icmref.model.lines import decisions
from icmref.model.numbers import amount, as_written, whole
from icmref.model.spot import MAX_ALL_IN, Decision, Spot
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# Amounts are stored in hundredths of a chip.
PARTS = 100
# Frequencies are printed to a few decimals.
_ROUNDING = 0.011


def _records(node: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    found = node.get(key, [])
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise InputError(f'"{key}" is not a list of objects')
    return found


def _is_all_in(table: Spot, decision: Decision, action: Mapping[str, Any]) -> bool:
    """Whether the action puts in as much as anyone who can still be in the pot could match."""
    (seat, all_in), live = decision, [stack - table.ante for stack in table.stacks]
    behind = range(seat + 1, len(live)) if len(all_in) + 1 < MAX_ALL_IN else ()
    level = max([table.blinds[1], *(live[other] for other in all_in)])
    if action.get("type") == "R":
        level = amount(action.get("amount"), "an amount") / PARTS
    matched = max((live[other] for other in (*all_in, *behind)), default=0)
    return action.get("type") in ("R", "C") and level >= min(live[seat], matched)


def _choice(table: Spot, node: object) -> tuple[Decision, dict[str, object]] | None:
    """The node's decision and frequencies, or None if it offers no choice."""
    if not isinstance(node, dict):
        raise InputError("it is not an object")
    actions, sequence, last = _records(node, "actions"), _records(node, "sequence"), len(table.stacks) - 1
    if not actions:
        raise InputError("it offers no action")
    if len(actions) < 2:
        return None
    seat, *earlier = (whole(each.get("player"), "a player", 0, last) for each in (node, *sequence))
    decision = seat, tuple(other for other, step in zip(earlier, sequence, strict=True) if step.get("type") != "F")
    played = [at for at, action in enumerate(actions) if action.get("type") != "F"]
    one_round = str(node.get("street", 0)) == "0" and all(other < seat for other in earlier)
    if not (one_round and len(played) == 1 and _is_all_in(table, decision, actions[played[0]])):
        raise UnsupportedError("the tree is not pure push/fold")
    if len(decision[1]) >= MAX_ALL_IN:
        raise UnsupportedError(f"more than {MAX_ALL_IN} players can be all in")
    hands = node.get("hands")
    rows = (
        {hand: isinstance(row, dict) and row.get("played") for hand, row in hands.items()}
        if isinstance(hands, dict)
        else {}
    )
    if not rows or not all(isinstance(row, list) and len(row) == len(actions) for row in rows.values()):
        raise InputError('"hands" does not say how often each action is played')
    for hand, row in rows.items():
        total = sum(float(as_written(often, f"a frequency of {quote(hand)}")) for often in row or ())
        if total and abs(total - 1) > _ROUNDING:
            raise InputError(f"the frequencies of {quote(hand)} sum to {total:g}")
    return decision, {hand: row[played[0]] for hand, row in rows.items()}  # type: ignore[index]


def read_strategy(table: Spot, nodes: Iterable[tuple[str, object]]) -> tuple[dict[str, dict[str, object]], int]:
    """Each decision's frequencies, from named nodes, and the most players that the tree lets go all in.

    An error names the first node that does not fit.
    """
    strategy: dict[Decision, dict[str, object]] = {}
    for name, node in nodes:
        try:
            if choice := _choice(table, node):
                if (decision := table.parse_decision(table.name(choice[0]))) in strategy:
                    raise InputError(f'the decision "{table.name(decision)}" has two nodes')
                strategy[decision] = choice[1]
        except InputError as error:
            raise type(error)(f"{name}: {error}") from None
    overcalls = any(len(all_in) + len(table.forced) > 1 for _, all_in in strategy)
    most = MAX_ALL_IN if overcalls or len(table.forced) > 1 else 2
    if missing := [each for each in decisions(replace(table, max_all_in=most)) if each not in strategy]:
        raise UnsupportedError(f'there is no node for "{table.name(missing[0])}"')
    return {table.name(decision): played for decision, played in strategy.items()}, most
