"""The strategy in a HoldemResources export, where its tree is pure push/fold."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from icmref.model.betting import decisions
from icmref.model.numbers import amount, as_written, whole
from icmref.model.spot import DEFAULT_MAX_ALL_IN, Spot
from icmref.model.tree import Bet, Decision
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# Amounts are stored in hundredths of a chip.
PARTS = 100
# Frequencies are printed to a few decimals, so a hand's may miss 1 by this much.
_ROUNDING = 0.011
# The types of action.
_FOLD, _CALL, _RAISE = "F", "C", "R"

Record = Mapping[str, Any]


class _Choice(NamedTuple):
    """A decision, and how often each hand goes all in there."""

    decision: Decision
    pushes: dict[str, object]


def _records(node: Record, key: str) -> list[Record]:
    found = node.get(key, [])
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise InputError(f'"{key}" is not a list of objects')
    return found


def _seat(spot: Spot, record: Record) -> int:
    return whole(record.get("player"), "a player", 0, len(spot.stacks) - 1)


def _is_all_in(spot: Spot, decision: Decision, action: Record) -> bool:
    """Whether the action puts in as much as anyone who can still be in the pot could match."""
    after_antes = [stack - spot.ante for stack in spot.stacks]
    in_the_pot = [after_antes[bet.seat] for bet in decision.bets]
    has_room = len(decision.bets) + 1 < DEFAULT_MAX_ALL_IN
    behind = after_antes[decision.seat + 1 :] if has_room else []
    if action.get("type") == _RAISE:
        total = amount(action.get("amount"), "an amount") / PARTS
    elif action.get("type") == _CALL:
        total = max([spot.blinds[1], *in_the_pot])
    else:
        return False
    return total >= min(after_antes[decision.seat], max([*in_the_pot, *behind], default=0))


def _frequencies(node: Record, actions: int) -> dict[str, list[object]]:
    """How often each hand plays each action."""
    hands = node.get("hands")
    rows = {}
    for hand, entry in hands.items() if isinstance(hands, dict) else ():
        rows[hand] = entry.get("played") if isinstance(entry, dict) else None
    played = {hand: row for hand, row in rows.items() if isinstance(row, list) and len(row) == actions}
    if not played or len(played) < len(rows):
        raise InputError('"hands" does not say how often each action is played')
    for hand, row in played.items():
        total = sum(float(as_written(often, f"a frequency of {quote(hand)}")) for often in row)
        if total and abs(total - 1) > _ROUNDING:
            raise InputError(f"the frequencies of {quote(hand)} sum to {total:g}")
    return played


def _choice(spot: Spot, node: object) -> _Choice | None:
    """What is chosen at the node, or None if it offers no choice."""
    if not isinstance(node, dict):
        raise InputError("it is not an object")
    actions = _records(node, "actions")
    sequence = _records(node, "sequence")
    if not actions:
        raise InputError("it offers no action")
    if len(actions) == 1:
        return None
    seat = _seat(spot, node)
    earlier = [_seat(spot, step) for step in sequence]
    one_round = all(other < seat for other in earlier) and str(node.get("street", 0)) == "0"
    decision = Decision(seat, tuple(Bet(_seat(spot, step)) for step in sequence if step.get("type") != _FOLD))
    bets = [at for at, action in enumerate(actions) if action.get("type") != _FOLD]
    if not (one_round and len(bets) == 1 and _is_all_in(spot, decision, actions[bets[0]])):
        raise UnsupportedError("the tree is not pure push/fold")
    if len(decision.bets) >= DEFAULT_MAX_ALL_IN:
        raise UnsupportedError(f"more than {DEFAULT_MAX_ALL_IN} players can be all in")
    pushes = {hand: row[bets[0]] for hand, row in _frequencies(node, len(actions)).items()}
    # By way of its name, which leaves out the seats that posting has put all in.
    return _Choice(spot.parse_decision(spot.name(decision)), pushes)


def read_strategy(spot: Spot, nodes: Iterable[tuple[str, object]]) -> tuple[dict[str, dict[str, object]], int]:
    """Each decision's frequencies, from named nodes, and the most players that the tree lets go all in.

    An error names the first node that does not fit.
    """
    strategy: dict[Decision, dict[str, object]] = {}
    for name, node in nodes:
        try:
            choice = _choice(spot, node)
            if choice and choice.decision in strategy:
                raise InputError(f'the decision "{spot.name(choice.decision)}" has two nodes')
        except InputError as error:
            raise type(error)(f"{name}: {error}") from None
        if choice:
            strategy[choice.decision] = choice.pushes
    most_faced = len(spot.forced) + max((len(decision.bets) for decision in strategy), default=0)
    max_all_in = DEFAULT_MAX_ALL_IN if most_faced > 1 else 2
    for decision in decisions(replace(spot, max_all_in=max_all_in)):
        if decision not in strategy:
            raise UnsupportedError(f'there is no node for "{spot.name(decision)}"')
    return {spot.name(decision): pushes for decision, pushes in strategy.items()}, max_all_in
