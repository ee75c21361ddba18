"""Showdown counts by the cheaper route: a table where one applies, and otherwise enumeration. Both are exact."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import lcm, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icmref.engine.arrays import INT64_LIMIT, Floats, Integers
from icmref.engine.showdowns import enumeration, orders, table_sums, tables
from icmref.engine.showdowns.classes import class_totals, evened, frequencies, whole_class_weights
from icmref.engine.showdowns.deck import CLASS_SIZES
from icmref.model.cards import class_of
from icmref.model.ranges import Range
from icmref.model.showdown import MAX_HANDS, NO_DEAL, Matchup, Showdown
from icmref.support.cache import Stored
from icmref.support.errors import InputError

# A pot has this many parts, so that any number of players can split it.
_POT = lcm(*range(1, MAX_HANDS + 1))
# A table serves later questions too, so it is built if doing without it once would take this share of the build's time.
_WORTH_BUILDING = 0.25
_TABLES = {2: tables.HEADS_UP, 3: tables.THREE_WAY}
# By a table's name, the forecast seconds of the enumerations in this process that it would have spared.
_spent_without: defaultdict[str, float] = defaultdict(float)


def table_for(players: int) -> Stored | None:
    """The table for this many ranges, if there is one."""
    return _TABLES.get(players)


def _all_known(matchup: Matchup) -> bool:
    """Whether every range is a single combo."""
    return all(len(hands.weights) == 1 for hands in matchup.ranges)


def _uneven_count(ranges: Sequence[Range]) -> int:
    """How many of the ranges tell suits apart."""
    return sum(not hands.has_whole_classes for hands in ranges)


def _table_that_applies(matchup: Matchup) -> Stored | None:
    """The table that could answer, built or not. It allows one range that tells suits apart."""
    table = table_for(len(matchup.ranges))
    if table is None or matchup.board or matchup.dead:
        return None
    return table if _uneven_count(matchup.ranges) <= 1 else None


def _is_worth_building(table: Stored, forecast: float) -> bool:
    """Whether to build a table for a question that has this forecast without it. If not, the forecast counts as spent.

    A loop of small questions thus takes at most about twice as long as it would with the better choice made at once.
    """
    if forecast > _WORTH_BUILDING * table.seconds or _spent_without[table.name] + forecast >= table.seconds:
        return True
    _spent_without[table.name] += forecast
    return False


def _of_range(hands: Range, by_class: NDArray[Any]) -> NDArray[Any]:
    """The counts for a range, from those for each whole class. Against whole classes, a class's combos fare alike."""
    totals = np.array(class_totals(hands), object)
    (held,) = totals.nonzero()
    of_one_combo = by_class[held] // CLASS_SIZES[held, None]
    return np.asarray(totals[held] @ of_one_combo.astype(object))


def _from_table(ranges: Sequence[Range]) -> NDArray[Any]:
    """Deals × boards for each order. A range that tells suits apart is seated first for the sum."""
    seating = sorted(range(len(ranges)), key=lambda player: ranges[player].has_whole_classes)
    first, *others = (ranges[player] for player in seating)
    by_class = table_sums.against([whole_class_weights(hands) for hands in others])
    as_seated = _of_range(first, by_class)
    return as_seated[orders.view(len(ranges), tuple(seating))]


def counts(matchup: Matchup) -> tuple[NDArray[Any], str]:
    """Deals × boards for each order, not yet divided by the ranges' scales, and the method that gave them."""
    if _all_known(matchup):
        return enumeration.one_deal(matchup), "enumeration"
    table = _table_that_applies(matchup)
    if table is not None and table.at_hand():
        return _from_table(matchup.ranges), "table"
    forecast = enumeration.seconds(matchup)
    if table is not None and _is_worth_building(table, forecast):
        return _from_table(matchup.ranges), "table"
    enumeration.admit(forecast)
    return enumeration.counts(matchup), "enumeration"


def _scale(ranges: Sequence[Range]) -> int:
    """The weight of a deal whose hands are all played in full."""
    return prod(hands.scale for hands in ranges)


@cache
def _pot_parts(players: int) -> Integers:
    """The parts of the pot that are won, as [order][player]."""
    is_first = np.array(orders.orders(players)) == 1
    winners = is_first.sum(axis=1, keepdims=True)
    return np.where(is_first, _POT // winners, 0)


def _equities(tallies: NDArray[Any], total: int, pot_parts: Integers) -> list[Fraction]:
    """Each player's share of the pot, from some orders' counts, their total, and their rows of `_pot_parts`."""
    all_parts = total * _POT
    # Machine integers are much quicker, where they suffice.
    won = tallies.astype(np.int64 if all_parts < INT64_LIMIT else object) @ pot_parts
    return [Fraction(parts, all_parts) for parts in won.tolist()]


def solve(matchup: Matchup) -> Showdown:
    """`engine.showdown` for a matchup that is already parsed."""
    players = len(matchup.ranges)
    by_order, method = counts(matchup)
    (reached,) = by_order.nonzero()
    if len(reached) == 0:
        raise InputError(NO_DEAL)
    tallies = by_order[reached]
    reached_counts = tallies.tolist()
    equities = _equities(tallies, sum(reached_counts), _pot_parts(players).take(reached, axis=0))
    scale = _scale(matchup.ranges)
    if scale > 1:
        reached_counts = [Fraction(count, scale) for count in reached_counts]
    every_order = orders.orders(players)
    reached_orders = [every_order[order] for order in reached.tolist()]
    return Showdown(equities, dict(zip(reached_orders, reached_counts, strict=True)), method)


@lru_cache(maxsize=512)
def _by_class(others: tuple[Range, ...]) -> Floats:
    """Deals × boards by weight, against one or two ranges of whole classes, as [the first player's class][order]."""
    if len(others) == 2 and any(table_sums.is_long(hands) for hands in others):
        second, third = others
        return table_sums.against_in_doubles(frequencies(second), frequencies(third))
    found = table_sums.against([whole_class_weights(hands) for hands in others])
    return np.asarray(found.astype(np.float64) / float(_scale(others)))


def _by_classes_alone(ranges: Sequence[Range], dead: tuple[int, ...]) -> bool:
    """Whether nothing tells the combos of a class apart."""
    return not dead and all(hands.has_whole_classes for hands in ranges)


def in_doubles(ranges: tuple[Range, ...], dead: tuple[int, ...]) -> Floats:
    """Deals × boards for each order, with each deal counted by its weight."""
    if len(ranges) == 3 and _by_classes_alone(ranges, dead) and tables.THREE_WAY.at_hand():
        # The first two ranges are the pair that a tree has most likely met already.
        third_seated_first = frequencies(ranges[2]) @ _by_class(ranges[:2])
        return np.asarray(third_seated_first[orders.view(3, (2, 0, 1))])
    found, _ = counts(Matchup(ranges, (), dead))
    return np.array(found / _scale(ranges), np.float64)


def _may_be_evened(hands: Sequence[Range], others: Sequence[Range], dead: tuple[int, ...]) -> bool:
    """Whether one of the others tells suits apart, and nothing else does."""
    return _uneven_count(others) == 1 and _by_classes_alone(hands, dead)


def by_hand(hands: Sequence[Range], others: tuple[Range, ...], dead: tuple[int, ...]) -> Floats:
    """`in_doubles` with each of `hands` as the first player, as [hand][order].

    A hand lies within one class, and has no weights.
    """
    table = table_for(1 + len(others))
    if table is not None and _may_be_evened(hands, others, dead) and table.at_hand():
        others = tuple(map(evened, others))
    if table is not None and _by_classes_alone(others, dead) and (table.at_hand() or len(hands) > 1):
        classes = [class_of(next(iter(hand.weights))) for hand in hands]
        share_of_class = np.array([len(hand.weights) for hand in hands]) / CLASS_SIZES[classes]
        return np.asarray(_by_class(others)[classes] * share_of_class[:, None])
    return np.array([in_doubles((hand, *others), dead) for hand in hands])
