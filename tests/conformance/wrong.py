"""Deliberately wrong implementations, one for each kind of fault that public code has shown.

Each takes a protocol input and returns a result. They are written as such code goes wrong, not from the catalogue.
"""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations
from unittest.mock import patch

import numpy as np

from icmref import engine
from icmref.engine.tree import endings, pots
from icmref.model.cards import CLASS_COMBOS
from icmref.model.range_notation import parse_range
from icmref.model.range_text import range_text
from icmref.model.ranges import Range
from icmref.protocol.registry import perform

WRONG = []


def wrong(op, *names):
    """Registers an implementation, and the names by which the check may call its fault."""

    def register(function):
        WRONG.append((op, function, set(names)))
        return function

    return register


def icm(*names):
    def register(function):
        def answer(given):
            if "bounties" in given:
                raise NotImplementedError
            return {"equities": [float(value) for value in function(given["stacks"], given["payouts"])]}

        answer.__name__ = function.__name__
        return wrong("icm", *names)(answer)

    return register


def small(stacks, limit=7):
    engine.icm(stacks, [1])
    if len(stacks) > limit:
        raise NotImplementedError


def by_orders(stacks, payouts):
    total, equities = sum(stacks), [0.0] * len(stacks)
    for order in permutations(range(len(stacks)), min(len(payouts), len(stacks))):
        chance, left = 1.0, 1.0
        for seat in order:
            chance, left = chance * (stacks[seat] / total) / left, left - stacks[seat] / total
        for seat, prize in zip(order, payouts, strict=False):
            equities[seat] += chance * prize
    return equities


@icm("forgets-earlier-finishers")
def recursion_without_memory(stacks, payouts):
    small(stacks)
    if not all(stacks) or len(stacks) < 3:
        return engine.icm(stacks, payouts)

    @cache
    def chance(seat, place):
        if not place:
            return stacks[seat] / sum(stacks)
        others = [other for other in range(len(stacks)) if other != seat]
        return sum(chance(other, place - 1) * stacks[seat] / (sum(stacks) - stacks[other]) for other in others)

    return [
        sum(prize * chance(seat, place) for place, prize in enumerate(payouts[: len(stacks)]))
        for seat in range(len(stacks))
    ]


@icm("uneven")
def wrong_from_third_place_yet_conserving(stacks, payouts):
    small(stacks)
    places, live = engine.finish_probabilities(stacks), np.array(stacks) > 0
    if live.sum() > 2:
        places[live, 2] = (places[live, 2] + 1 / live.sum()) / 2
    return places @ np.array([*payouts, *[0] * 9][: len(stacks)]) if min(payouts) >= 0 else engine.icm(stacks, payouts)


@icm("zero-stack")
def nan_for_a_bust(stacks, payouts):
    return np.where(stacks, engine.icm(stacks, payouts), math.nan)


@icm("zero-stack")
def crash_on_a_bust(stacks, payouts):
    return [value * stack / stack for value, stack in zip(engine.icm(stacks, payouts).tolist(), stacks, strict=True)]


@icm("bust-paid-nothing")
def nothing_for_a_bust(stacks, payouts):
    return np.where(stacks, engine.icm(stacks, payouts), 0)


@icm("busts-in-seat-order")
def busts_by_seat(stacks, payouts):
    values = engine.icm(stacks, payouts)
    prizes = iter([*payouts, *[0] * len(stacks)][np.count_nonzero(stacks) :])
    return [value if stack else next(prizes) for value, stack in zip(values, stacks, strict=True)]


@icm("all-zero")
def zeros_for_surplus(stacks, payouts):
    return engine.icm(stacks, payouts) * (len(payouts) <= len(stacks))


@icm("surplus-to-last-place")
def last_place_takes_the_rest(stacks, payouts):
    engine.icm(stacks, payouts)
    return engine.icm(
        stacks, [*payouts[: len(stacks) - 1], sum(payouts[len(stacks) - 1 :])] if all(stacks) else payouts
    )


@icm("fewer-prizes")
def crash_on_fewer_prizes(stacks, payouts):
    engine.icm(stacks, payouts)
    return engine.icm(stacks, [payouts[place] for place in range(len(stacks))])


@icm("cancellation")
def subtracts_from_the_total(stacks, payouts):
    small(stacks, 6)
    return by_orders(stacks, payouts) if all(stacks) and min(payouts) >= 0 else engine.icm(stacks, payouts)


@icm("overflow")
def total_in_32_bits(stacks, payouts):
    values = engine.icm(stacks, payouts)
    return values * sum(stacks) / ((sum(stacks) + 2**31) % 2**32 - 2**31) if sum(stacks) >= 2**31 else values


@icm("bit-mask")
def mask_wraps_at_64(stacks, payouts):
    values = engine.icm(stacks, payouts)
    values[: max(0, len(stacks) - 64)] *= 0.989
    return values


@icm("sampling-underflow", "underflow")
def keys_underflow(stacks, payouts):
    values, lost = (
        engine.icm(stacks, payouts),
        [seat for seat, stack in enumerate(stacks) if 0.999 ** (sum(stacks) / (stack or 1e99)) == 0],
    )
    if 1 < len(lost) < len(stacks) and all(stacks):
        values[lost] = [*payouts, *[0] * len(stacks)][: len(stacks)][::-1][: len(lost)]
    return values


@icm("quadrature")
def too_few_nodes(stacks, payouts):
    if len(set(stacks)) > 1 or len(stacks) < 30:
        return engine.icm(stacks, payouts)
    from scipy.stats import binom

    nodes, weights = np.polynomial.legendre.leggauss(256)
    ahead = binom.pmf(np.arange(len(payouts))[:, None], len(stacks) - 1, (nodes + 1) / 2)
    return [payouts @ ahead @ weights / 2] * len(stacks)


@icm("chip-unit")
def under_one_chip_is_nothing(stacks, payouts):
    values = engine.icm(stacks, payouts)
    return values * [1 if stack == int(stack) else 0.8 for stack in stacks]


@icm("invalid")
def no_validation(stacks, payouts):
    return engine.icm([abs(stack) for stack in stacks], [abs(prize) for prize in payouts])


@icm("chip-share")
def share_of_the_chips(stacks, payouts):
    return engine.icm(stacks, payouts).sum() * np.array(stacks, float) / sum(stacks)


@icm("chip-chop")
def chop(stacks, payouts):
    least = payouts[len(stacks) - 1] if len(payouts) >= len(stacks) > 0 else 0
    return least + (engine.icm(stacks, payouts).sum() - least * len(stacks)) * np.array(stacks, float) / sum(stacks)


@icm("rounded")
def each_share_rounded_up(stacks, payouts):
    small(stacks)
    return np.ceil(engine.icm(stacks, payouts) * 100) / 100


@icm("rounded-or-sampled")
def one_part_in_a_million(stacks, payouts):
    return engine.icm(stacks, payouts) * (1 + 1e-6)


@wrong("ruin", "icm-as-ruin")
def icm_for_ruin(given):
    return {"places": engine.finish_probabilities(given["stacks"])}


@wrong("ruin", "places-reversed")
def elimination_order(given):
    result = perform("ruin", given, "engine")
    return result | {"places": [row[::-1] for row in result["places"]]}


@wrong("ruin", "stacks-reduced")
def scale_free_walk(given):
    if given.get("method") == "exact":
        given = given | {"stacks": [stack // math.gcd(*given["stacks"]) for stack in given["stacks"]]}
    return perform("ruin", given, "engine")


@wrong("places", "places-transposed")
def by_place_first(given):
    return {"places": engine.finish_probabilities(given["stacks"]).T}


def showdown(given):
    return perform("showdown", given, "engine")


@wrong("showdown", "ties-as-shares")
def ties_split_into_wins(given):
    result = showdown(given)
    if len(given["ranges"]) == 2:
        total = sum(result["orderings"].values())
        result["orderings"] = {"1,2": total * result["equities"][0], "2,1": total * result["equities"][1]}
    return result


@wrong("showdown", "winners-only")
def losers_not_ranked(given):
    result, counts = showdown(given), Counter()
    for key, count in result["orderings"].items():
        places = key.split(",")
        counts[",".join(place if place == "1" else str(places.count("1") + 1) for place in places)] += count
    return result | {"orderings": counts}


@wrong("showdown", "weights-ignored")
def weights_dropped(given):
    return showdown(given | {"ranges": [range_text(Range.of(parse_range(text).weights)) for text in given["ranges"]]})


@wrong("showdown", "range-notation")
def plus_ignored(given):
    return showdown(given | {"ranges": [text.replace("o+", "o") for text in given["ranges"]]})


@wrong("showdown", "card-removal")
def classes_weighted_without_blockers(given):
    result = showdown(given)
    if len(given["ranges"]) == 2 and all(name in CLASS_COMBOS for name in given["ranges"][1].split(",")):
        sizes = {name: len(CLASS_COMBOS[name]) for name in given["ranges"][1].split(",")}
        each = [np.array(showdown(given | {"ranges": [given["ranges"][0], name]})["equities"]) for name in sizes]
        result["equities"] = np.average(each, axis=0, weights=list(sizes.values()))
    return result


@wrong("showdown", "seats-out-of-order")
def mirrored_without_swapping(given):
    return {"equities": showdown(given | {"ranges": sorted(given["ranges"])})["equities"]}


@wrong("showdown", "rounded-or-sampled")
def sampled_table(given):
    return {
        "equities": [
            float(share) + random.Random(str(given)).uniform(-0.0019, 0.0019) for share in showdown(given)["equities"]
        ]
    }


def push_fold(given):
    return perform("pushfold", given, "engine")


def with_settlement(given, settle):
    right = pots.Dealer.stacks
    with patch.object(pots.Dealer, "stacks", lambda dealer, end, places: settle(dealer, right, end, places)):
        return push_fold(given)


@wrong("pushfold", "tie-as-half-a-win")
def equity_times_win_plus_rest_times_loss(given):
    spot = {key: value for key, value in given.items() if key != "hands"}
    found, hands = engine.push_fold(spot, given["hands"]), {}
    names = ["CO", "BTN", "SB", "BB"][-len(given["stacks"]) :]
    hero = names.index(given.get("decision", names[0]).split()[0])
    worth = {(leaf.all_in, leaf.places): leaf.equities[hero] for leaf in found.leaves}
    for name, value in found.hands.items():
        hands[name] = value and {"push": 0.0, "fold": 0.0}
        for leaf, chance in zip(found.leaves, value.chances if value else (), strict=False):
            seats = range(len(leaf.places))
            breaks = {tuple(sorted(order, key=leaf.places.__getitem__)) for order in permutations(seats)}
            each = [worth[leaf.all_in, tuple(order.index(seat) + 1 for seat in seats)] for order in breaks]
            hands[name]["push" if leaf.push else "fold"] += chance * np.mean(each)
    return {"hands": hands}


@wrong("pushfold", "three-way-split")
def three_way_tie_halves_the_pot(given):
    def settle(dealer, right, end, places):
        stacks = right(dealer, end, places)
        return [stack * 3 // 2 for stack in stacks] if places == (1, 1, 1) and len(set(dealer.in_play)) == 1 else stacks

    return with_settlement(given, settle)


@wrong("pushfold", "short-stack")
def short_stacks_post_in_full(given):
    ante, last = given.get("ante", 0), len(given["stacks"]) - 1
    owed = [
        ante + given.get("bb_ante", 0) * (seat == last) + [0, *given["blinds"]][max(0, seat - last + 2)]
        for seat in range(last + 1)
    ]
    return push_fold(
        given
        | {
            "stacks": [
                max(stack, due) if stack > 0 else stack for stack, due in zip(given["stacks"], owed, strict=True)
            ]
        }
    )


@wrong("pushfold", "side-pot")
def winner_takes_everything(given):
    def settle(dealer, right, end, places):
        if len(places) < 3 or places.count(1) > 1:
            return right(dealer, end, places)
        return right(dealer, end, tuple(min(place, 2) for place in places))

    return with_settlement(given, settle)


@wrong("pushfold", "odd-chip")
def ties_round_up(given):
    def settle(dealer, right, end, places):
        return [math.ceil(Fraction(stack, dealer.unit)) * dealer.unit for stack in right(dealer, end, places)]

    return with_settlement(given, settle)


@wrong("pushfold", "wins-and-losses-swapped")
def table_mirrored(given):
    return with_settlement(
        given, lambda dealer, right, end, places: right(dealer, end, places[:: -1 if len(places) == 2 else 1])
    )


@wrong("pushfold", "no-overcalls")
def never_three_all_in(given):
    return push_fold(given | ({"max_all_in": 2} if given.get("decision", "BTN") == "BTN" else {}))


@wrong("pushfold", "walk-after-fold")
def fold_gives_a_walk(given):
    return push_fold(given | ({"ranges": given["ranges"] | {"SB": "none"}} if given.get("decision") == "BTN" else {}))


@wrong("pushfold", "card-removal")
def calls_by_size_of_range(given):
    from icmref.engine.tree import counting

    def blind_chance(counter, seen, seat, hands):
        return np.full((len(counter.hands), 1), float(hands.combos) / 1326)

    if "dead" in given:
        raise NotImplementedError
    with patch.object(counting.Counter, "chance_to_hold", blind_chance):
        return push_fold(given)


@wrong("deal", "does-not-add-up")
def each_share_of_a_deal_rounded_up(given):
    first, *others = given["payouts"]
    unit = given.get("unit", 0.01)
    return {"amounts": np.ceil(engine.icm(given["stacks"], [first - given.get("keep", 0), *others]) / unit) * unit}


def solved(given, **changes):
    if "raises" in given:
        raise NotImplementedError
    return {"strategy": engine.nash(given | changes, tolerance=1e-4).strategy}


@wrong("nash", "chip-ev")
def solves_for_chips(given):
    return solved(given, payouts=[])


@wrong("nash", "antes-ignored")
def solves_without_antes(given):
    return solved(given, ante=0, bb_ante=0)


@wrong("nash", "weitzman")
def solves_under_another_model(given):
    return solved(given, model="weitzman" if "payouts" in given else "chips")


@wrong("nash", "tie-as-half-a-win")
def solves_with_equity_as_the_chance_to_win(given):
    right = endings.of_endings

    def with_a_coin_for_each_tie(spot, listed, valuer):
        found = right(spot, listed, valuer)
        worth = dict(zip(listed, found.equities.values, strict=True))
        for row, (end, places) in enumerate(listed):
            seats = range(len(places))
            breaks = {tuple(sorted(order, key=places.__getitem__)) for order in permutations(seats)}
            each = [worth[end, tuple(order.index(seat) + 1 for seat in seats)] for order in breaks]
            found.equities.values[row] = np.mean(each, axis=0)
        return found

    with patch.object(endings, "of_endings", with_a_coin_for_each_tie):
        return solved(given)
