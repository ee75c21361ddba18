"""Betting trees beside the plain sampler, on one thread. ICMREF_EXPORTS may list further exports, as PATH does."""

import os
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.special import ndtri

from icmref import engine, verify
from icmref.engine.showdowns import tables
from icmref.engine.tree.faced import MISS_CHANCE
from icmref.formats import reading
from icmref.model.betting import decisions
from icmref.model.cards import CLASSES
from icmref.model.spot_keys import parse_spot
from icmref.support import jobs
from icmref.verify import nodes
from icmref.verify.allowances import table_equity
from tests.benchmarks.harness import cost, memory, seconds, speedup
from tests.benchmarks.holdem import nine_seats
from tests.exports.example import PATH
from tests.exports.plain_sampler import PlainSampler

FIVE_WAY = {
    "stacks": [2000, 2300, 2600, 2900, 3200],
    "blinds": [100, 200],
    "payouts": [50, 30, 20],
    "card_removal": "full",
    "max_all_in": 5,
    "decision": "BB vs HJ CO BTN SB",
    "ranges": {"open": "22+,Ax,KT+", "call": "77+,AT+", "overcall": "TT+,AQ+"},
}
PILOT_DEALS = 5000
# Of an export's nodes, these classes are run, and stand for all. They are pairs, suited and offsuit hands of all ranks.
SOME_HANDS = range(0, len(CLASSES), 12)


def processor_seconds(call):
    with patch.object(jobs, "cores", return_value=1):
        start = time.process_time()
        found = call()
        return time.process_time() - start, found


def plain_seconds(spot, ours, errors, hands):
    """How long the plain sampler takes to bring every value within its action's error. It must agree with `ours`.

    Each hand is given just the deals that its own variance needs, and the endings are valued for free.
    """
    sampler = PlainSampler(spot)
    quantile = -ndtri(MISS_CHANCE / (2 * len(CLASSES) * len(sampler.actions)))
    error = np.array([errors[action] or np.inf for action in sampler.actions])
    needed = []
    for hand in (hand for hand in hands if CLASSES[hand] in ours):
        values, variances = sampler.values(hand, PILOT_DEALS)
        gaps = values - [ours[CLASSES[hand]][action] for action in sampler.actions]
        assert np.all(
            np.abs(gaps) <= 2 * (error + quantile * np.sqrt(variances / PILOT_DEALS)) + 1e-3 * table_equity(spot)
        )
        a_deal = min(processor_seconds(sampler.run(hand, PILOT_DEALS))[0] for _ in range(2)) / PILOT_DEALS
        needed.append(a_deal * max(variances * (quantile / error) ** 2))
    return len(ours) * np.mean(needed)


def five_way():
    spot = parse_spot(FIVE_WAY)
    engine.push_fold(spot, samples=1000)
    ours, found = min((processor_seconds(lambda: engine.push_fold(spot)) for _ in range(3)), key=lambda run: run[0])
    values = {hand: {"push": value.difference, "fold": 0} for hand, value in found.hands.items() if value}
    plain = plain_seconds(spot, values, {"push": found.error, "fold": 0}, range(len(CLASSES)))
    return speedup(f"169 hands at a five-way node, to {found.error:.2f}", ours, "the plain sampler", plain, 15)


def export(path):
    """Our time includes reading the files, valuing the endings and auditing the strategy."""
    verify.judge(path, samples=1000)
    # A verdict's errors include the brackets on play that is left out, which no sampler narrows. These do not.
    sampling_errors = {}
    truths_at = nodes._truths

    def recorded(node, *arguments):
        truths = truths_at(node, *arguments)
        sampling_errors[node.number] = truths.errors[:, truths.occurs].max(axis=1, initial=0)
        return truths

    with patch.object(nodes, "_truths", recorded):
        ours, verdict = processor_seconds(lambda: verify.judge(path))
    spot = reading.read(path).printed.tree().spot
    point = table_equity(spot) / 100
    plain = 0
    # Where a check is free, an export's values are from a fold's and the plain sampler's are not. It is spared those.
    for node in (node for node in verdict.nodes if node.evs and "check" not in node.order):
        values = {hand: dict(zip(node.order, np.multiply(row, point), strict=True)) for hand, row in node.evs.items()}
        errors = dict(zip(node.order, sampling_errors[node.node] * point, strict=True))
        plain += plain_seconds(replace(spot, decision=spot.parse_decision(node.decision)), values, errors, SOME_HANDS)
    work = f"`{Path(path).stem}`, {len(spot.stacks)} seats and {len(verdict.nodes)} nodes"
    yield speedup(work, ours, "the plain sampler", plain, 50)
    yield memory("the same: peak memory", f"from icmref import verify; verify.judge({str(path)!r})", 2)


def re_shove():
    """The second seat faces a raise. As in the baseline, every decision has a weighted range of its own."""
    opening = {"UTG": {"400": "55+,A9s+,KTs+,AJo+,KQo"}}
    keys = nine_seats() | {"max_all_in": 3, "decision": "UTG+1 vs UTG:400", "ranges": opening | {"other": "AA"}}
    spot, random = parse_spot(keys), np.random.default_rng(0)
    after_the_raise = [decision for decision in decisions(spot) if decision.bets and decision.bets[0].total]
    ranges = {
        spot.name(decision): ",".join(random.choice(CLASSES, 30, replace=False)) + "@50" for decision in after_the_raise
    }
    return keys | {"ranges": opening | ranges}


def rows():
    tables.HEADS_UP.counts(), tables.THREE_WAY.counts()
    yield five_way()
    for path in [PATH, *filter(None, os.environ.get("ICMREF_EXPORTS", "").split(os.pathsep))]:
        yield from export(path)
    raised, unopened = re_shove(), nine_seats()
    ours, baseline = (seconds(lambda spot=spot: engine.push_fold(spot)) for spot in (raised, unopened))
    yield cost("169 hands, a re-shove at 9 seats, exactly", ours, "first in at 9 seats", baseline, 3)
