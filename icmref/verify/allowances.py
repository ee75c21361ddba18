"""How far the values at an export's node may be from the truth. docs/hrc.md gives the measurements behind these.

HRC samples whole hands, so its noise grows as a node is met more rarely. Amounts are in percent of the table's equity.
"""

import math
from typing import NamedTuple

from icmref.compare.best_known import quick_icm
from icmref.model.spot import Spot
from icmref.model.table import Table

# At a node that is met at least this often...
OFTEN = 0.05
# ...one value may be off by this much...
OF_ONE_VALUE = 0.75
# ...and the mean of an action's values, over the hands, by this share of that.
_SHARE_FOR_THE_MEAN = 0.2
# However rare the node, that mean may be off by no more than this.
_MOST_FOR_THE_MEAN = 10.0
# No value can be off by more than the whole table is worth.
_MOST_FOR_ONE_VALUE = 100.0

# What a seat may gain against the export's strategy, per hand dealt, where the audit is sampled...
_OF_A_STRATEGY = 0.02
# ...which so many rounds of sampling are enough to decide.
ROUNDS_FOR_A_STRATEGY = 2
# The widest bracket on the difference between two actions that an audit compares.
_BRACKET_IN_AN_AUDIT = 0.2


class Allowance(NamedTuple):
    """For one value, for the mean of an action's, and the widest bracket that still lets a value be judged."""

    one: float
    mean: float
    bracket: float


def table_equity(spot: Spot) -> float:
    """What the seats at the table are worth together before the hand, in money or in chips."""
    if not spot.payouts:
        return float(sum(spot.stacks))
    table = Table((*spot.stacks, *spot.other_stacks), spot.payouts, bounties=spot.bounties)
    return float(sum(quick_icm(table).values[: len(spot.stacks)]))


def for_a_strategy(spot: Spot) -> float:
    """The tolerance of an export's sampled audit, in money or in chips. Zero leaves any other audit its own."""
    from icmref.engine.tree.whole_hand import is_sampled

    return _OF_A_STRATEGY * table_equity(spot) / 100 if spot.leaves_out_play and is_sampled(spot) else 0.0


def widest_spread(spot: Spot) -> float:
    """Half the widest bracket that an audit judges by, in money or in chips."""
    return _BRACKET_IN_AN_AUDIT / 2 * table_equity(spot) / 100 if spot.leaves_out_play else 0.0


def at_reach(reach: float, of_one_value: float = OF_ONE_VALUE) -> Allowance:
    """The allowance at a node that is met in this share of hands."""
    rarity = math.sqrt(OFTEN / min(OFTEN, reach)) if reach else math.inf
    of_the_mean = _SHARE_FOR_THE_MEAN * of_one_value
    return Allowance(
        one=max(of_one_value, min(_MOST_FOR_ONE_VALUE, of_one_value * rarity)),
        mean=max(of_the_mean, min(_MOST_FOR_THE_MEAN, of_the_mean * math.sqrt(rarity))),
        bracket=min(of_one_value, OF_ONE_VALUE),
    )
