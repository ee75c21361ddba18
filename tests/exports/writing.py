"""Write a spot in the layout of a HoldemResources export. docs/hrc.md describes the files."""

import json
import zipfile
from dataclasses import replace
from fractions import Fraction

from icmref import reference
from icmref.model.betting import decisions, tree_of
from icmref.model.cards import CLASSES
from icmref.model.lines import step_of
from icmref.model.tree import FOLD, Turn, path_to

PARTS = 100


def _record(spot, earlier, seat, branch):
    """A branch as an export writes it, after these steps."""
    if branch.bet is None:
        return {"type": "F", "amount": 0}

    def total(bet):
        return spot.in_play[bet.seat] - spot.ante if bet.total is None else bet.total

    bets = [step.bet for _, step in earlier if step.bet]
    level = max([spot.blinds[1], *map(total, bets)])
    if total(branch.bet) > level:
        return {"type": "R", "amount": int(total(branch.bet) * PARTS)}
    in_front = max([spot.posted[seat] - spot.ante, *(total(bet) for bet in bets if bet.seat == seat)])
    added = total(branch.bet) - in_front
    return {"type": "C" if added else "X", "amount": int(added * PARTS)}


def _node(spot, decision, numbers, values):
    earlier, turn = path_to(tree_of(spot), decision)
    sequence = [
        {"player": at.decision.seat, **_record(spot, earlier[:count], at.decision.seat, branch)}
        for count, (at, branch) in enumerate(earlier)
    ]
    branches = sorted(turn.branches, key=lambda branch: branch.action != FOLD)
    actions = [_record(spot, earlier, decision.seat, branch) for branch in branches]
    for action, branch in zip(actions, branches, strict=True):
        if isinstance(branch.node, Turn) and branch.node.decision in numbers:
            action["node"] = numbers[branch.node.decision]
    played = [step_of(spot, turn, branch).held.frequencies() for branch in branches]
    hands = {
        hand: {
            "played": [round(float(each.get(hand, 0)), 4) for each in played],
            "evs": [round(float(values[branch.action][at]), 5) for branch in branches],
        }
        for at, hand in enumerate(CLASSES)
    }
    return {"player": decision.seat, "street": 0, "sequence": sequence, "actions": actions, "hands": hands}


def documents(spot, values_at):
    """Each file's JSON by its path. The spot has no bounties and no free check.

    `values_at` takes the spot at a decision. It maps each action to every class's value minus a fold's, in money.
    """
    equities = reference.icm([*spot.stacks, *spot.other_stacks], spot.payouts)[: len(spot.stacks)]
    percent = 100 / sum(equities)
    small_blind, big_blind = spot.blinds
    model = {"id": "mtticm", "otherstacks": list(map(int, spot.other_stacks))} if spot.other_stacks else {"id": "icm"}
    files = {
        "settings.json": {
            "handdata": {
                "stacks": [int(stack * PARTS) for stack in spot.stacks],
                "blinds": [int(amount * PARTS) for amount in (big_blind, small_blind, spot.ante)],
            },
            "eqmodel": model | {"structure": {"prizes": dict(enumerate(map(float, spot.payouts), 1))}},
        },
        "equity.json": {
            "equityUnit": "TABLE_EQUITY_PERCENT",
            "preHandEquity": [round(float(equity * percent), 5) for equity in equities],
        },
    }
    numbers = {decision: number for number, decision in enumerate(decisions(spot))}
    for decision, number in numbers.items():
        in_money = values_at(replace(spot, decision=decision))
        values = {action: [float(percent * Fraction(value)) for value in each] for action, each in in_money.items()}
        files[f"nodes/{number}.json"] = _node(spot, decision, numbers, values)
    return files


def read(path):
    """The documents in a zipped export."""
    with zipfile.ZipFile(path) as archive:
        return {name: json.loads(archive.read(name)) for name in archive.namelist()}


def write(files, path):
    """Zip the documents, with no dates, so that the same documents give the same bytes. Returns the path."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, document in files.items():
            archive.writestr(zipfile.ZipInfo(name), json.dumps(document, separators=(",", ":")), zipfile.ZIP_DEFLATED)
    return path
