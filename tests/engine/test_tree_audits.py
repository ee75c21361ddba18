"""Audits of a tree with limps and raises, against a best response by brute force.

The brute force walks a heads-up tree with the reference's counts of boards and the reference's pots. Seats in front
that fold every hand change nothing in chips, so the same figures hold for the audits of larger tables.
"""

from functools import cache

import numpy as np
import pytest

from icmref import verify
from icmref.budgeted.cards import HEADS_UP_TABLE
from icmref.model.betting import tree_of
from icmref.model.lines import step_of
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import End
from icmref.reference import equities, pots
from icmref.reference.heads_up_table import ORDERS

# The small blind never raises to 500, so a best response has to look past a branch that the strategy does not take.
BLINDS = {
    "SB": {"call": "22-66,K2s+,AA@50", 250: "77-KK,AA@50,ATo+,76s,T2o", 500: "none", "push": "A2s-A9s"},
    "BB vs SB:100": {300: "88+,AJo+,54s@40", "push": "22-55"},
    "BB vs SB:250": {"call": "K9o+,A2s+,22-77", "push": "88+,AQo+"},
    "SB vs SB:100 BB:300": {"call": "K9s+,22-66@50", "push": "AA"},
    "other": "77+,ATs+,AJo+",
}
HEADS_UP = {"stacks": [1400, 1100], "blinds": [50, 100], "ranges": BLINDS}


def brute_force(keys):
    """Each blind's equity under the ranges, and what it gains by the best action for each class at each decision."""
    spot = parse_spot(keys)
    counts = HEADS_UP_TABLE.counts().astype(float)
    counts /= counts.sum()

    @cache
    def at_the_end(end, seat):
        """The seat's value times the chance of the deal, as [its class][the other's class]."""
        places = [{end.players[0]: 1}] * len(ORDERS)
        if len(end.players) == 2:
            places = [dict(enumerate(order)) for order in ORDERS]
        worth = counts @ [float(pots.values(spot, end, each, equities.equities)[seat]) for each in places]
        return worth.T if seat else worth

    def value(node, seat, others_reach, responds):
        if isinstance(node, End):
            return at_the_end(node, seat) @ others_reach
        played = [
            np.array(list(step_of(spot, node, each).held.frequencies().values()), float) for each in node.branches
        ]
        if node.decision.seat != seat:
            after = zip(node.branches, played, strict=True)
            return sum(value(branch.node, seat, others_reach * often, responds) for branch, often in after)
        values = np.array([value(branch.node, seat, others_reach, responds) for branch in node.branches])
        return values.max(axis=0) if responds else (values * played).sum(axis=0)

    def whole_hand(responds):
        return np.array([value(tree_of(spot), seat, np.ones(len(counts)), responds).sum() for seat in (0, 1)])

    return whole_hand(False), whole_hand(True) - whole_hand(False)


@pytest.mark.parametrize("keys", [{}, {"ante": 10, "payouts": [50, 30, 20], "other_stacks": [700, 2000]}])
def test_a_heads_up_audit_finds_the_best_response(keys):
    true_equities, gains = brute_force(HEADS_UP | keys)
    audit = verify.strategy(HEADS_UP | keys)
    assert min(gains) > 0.05
    assert audit.gains == pytest.approx(gains, rel=1e-9)
    assert audit.equities == pytest.approx(true_equities, rel=1e-9)


def with_folders(seats, removal):
    """The same blinds behind these seats, which are held to folding."""
    stacks = [3000] * len(seats) + HEADS_UP["stacks"]
    return HEADS_UP | {"stacks": stacks, "locks": dict.fromkeys(seats, "none"), "card_removal": removal}


@pytest.mark.parametrize("removal", ["active", "full"])
def test_a_three_seat_audit_finds_the_best_response(removal):
    _, gains = brute_force(HEADS_UP)
    assert verify.strategy(with_folders(["BTN"], removal)).gains == pytest.approx([0, *gains], rel=1e-9)


def test_a_sampled_audit_brackets_the_best_response():
    true_equities, gains = brute_force(HEADS_UP)
    audit = verify.strategy(with_folders(["CO", "BTN"], "full"), tolerance=1)
    assert audit.accuracy == "sampled"
    assert 0.8 * max(gains) < audit.lower <= max(gains) <= audit.upper < 1.2 * max(gains)
    assert audit.equities[2:] == pytest.approx(true_equities, abs=audit.equity_error)
