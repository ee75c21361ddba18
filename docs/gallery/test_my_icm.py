"""A regression suite for your own ICM function. Copy this file, and replace `my_icm`."""

from itertools import permutations

import pytest
from hypothesis import given, settings

from icmref.conformance import testing


def my_icm(stacks, payouts):
    """ICM as a sum over the ways to fill the paid places."""
    equities = [0.0] * len(stacks)
    for order in permutations(range(len(stacks)), min(len(stacks), len(payouts))):
        chance = 1.0
        unplaced = dict(enumerate(stacks))
        for player in order:
            chance *= stacks[player] / sum(unplaced.values())
            del unplaced[player]
        for player, prize in zip(order, payouts, strict=False):
            equities[player] += chance * prize
    return equities


# `my_icm` takes no empty stacks and does not check its input, so skip those cases.
CASES = testing.golden_cases(skip=["zero-stack", "invalid"], max_players=5)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_golden_case(case):
    testing.assert_case(my_icm, case)


@settings(deadline=None)
@given(testing.stacks(max_players=6), testing.payouts())
def test_random_table(stacks, payouts):
    testing.assert_icm(my_icm, stacks, payouts)
