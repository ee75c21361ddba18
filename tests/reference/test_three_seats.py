"""The certificate at three seats and on small decks, held to a count of every deal and to the engine's values."""

from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import combinations, permutations, product
from math import prod

import pytest

from icmref import engine, reference, verify
from icmref.engine.tree.responses import best_responses
from icmref.model.cards import CLASSES, DECK, cards_text, class_of
from icmref.model.strategy import with_strategy
from icmref.reference.ranking import score_best
from icmref.support.errors import InputError, UnsupportedError


def deck_of(text):
    """The cards from the highest down, as a combo has them."""
    return [card for card in reversed(DECK) if cards_text([card]) in text.split()]


def dead_but(deck):
    return cards_text([card for card in DECK if card not in deck])


# Three hands leave just a board. Three suits are alike, which spares the reference five deals in six.
TINY = deck_of("As Ah Ad Ks Kh Kd Qs Qh Qd 7c 2c")
STACKS = [6, 10, 8]
POSTED = [0, 1, 2]
STRATEGY = {
    "BTN": {"AA": 1, "KK": 0.5, "AKo": 0.25, "A7o": 1},
    "SB": {"AA": 1, "QQ": 1, "KQo": 0.5, "K2o": 1},
    "SB vs BTN": {"AA": 1, "AKs": 1, "QQ": 0.5},
    "BB vs BTN": {"KK": 1, "AQo": 0.75},
    "BB vs SB": {"AA": 0.5, "Q7o": 1},
    "BB vs BTN SB": {"AA": 1, "KQs": 1, "72s": 0.5},
}
SPOT = {"stacks": STACKS, "blinds": [1, 2], "dead": dead_but(TINY)}
SEATS = ("BTN", "SB", "BB")


def decision_name(seat, all_in):
    before = [SEATS[other] for other in range(seat) if all_in[other]]
    return " ".join([SEATS[seat], "vs", *before]) if before else SEATS[seat]


@cache
def chips_after(all_in, ranks):
    """The pot is paid out chip by chip: each goes to the best hands among those who have matched it."""
    wagers = [stack if is_in else posted for stack, posted, is_in in zip(STACKS, POSTED, all_in, strict=True)]
    chips = [F(stack - wager) for stack, wager in zip(STACKS, wagers, strict=True)]
    for level in range(max(wagers)):
        paying = [seat for seat in range(3) if wagers[seat] > level]
        best = max(ranks[seat] for seat in paying if all_in[seat])
        winners = [seat for seat in paying if all_in[seat] and ranks[seat] == best]
        for seat in winners:
            chips[seat] += F(len(paying), len(winners))
    return chips


def deals():
    """Every deal of the tiny deck, as each seat's class and the rank of its hand among the three."""
    for board in combinations(TINY, 5):
        rest = [card for card in TINY if card not in board]
        best = {hand: score_best(board + hand) for hand in combinations(rest, 2)}
        for hands in combinations(best, 3):
            if len({card for hand in hands for card in hand}) == 6:
                for seated in permutations(hands):
                    ranks = tuple(sum(best[hand] > best[other] for other in hands) for hand in seated)
                    yield tuple(CLASSES[class_of(hand)] for hand in seated), ranks


def by_brute_force():
    """Each seat's gain and equity, from what each class makes by a push and by a fold at each decision."""
    counts = Counter(deals())
    made = Counter()
    equities = [F(0)] * 3
    total = counts.total()
    for (classes, ranks), count in counts.items():
        for all_in in product([False, True], repeat=3):
            names = [decision_name(seat, all_in) for seat in range(3)]
            # The big blind takes a walk with every hand.
            pushes = [
                F(STRATEGY[name].get(hand, 0)) if name != "BB" else 1 for name, hand in zip(names, classes, strict=True)
            ]
            taken = [often if is_in else 1 - often for often, is_in in zip(pushes, all_in, strict=True)]
            for seat in range(3):
                of_others = prod(often for other, often in enumerate(taken) if other != seat)
                if of_others and any(all_in):
                    chips = F(count, total) * of_others * chips_after(all_in, ranks)[seat]
                    made[names[seat], classes[seat], all_in[seat]] += chips
                    equities[seat] += taken[seat] * chips
    best = [F(0)] * 3
    for name, hand in {key[:2] for key in made}:
        best[SEATS.index(name.split()[0])] += max(made[name, hand, True], made[name, hand, False])
    return [most - equity for most, equity in zip(best, equities, strict=True)], equities


def test_full_card_removal_gives_the_count_of_every_deal():
    found = reference.exploitability(SPOT | {"card_removal": "full"}, STRATEGY)
    assert (found.gains, found.equities) == by_brute_force()
    assert min(found.gains) > 0


# No two suits are alike, so the combos of a class are not all worth the same.
UNEVEN = dead_but(deck_of("As Ah Ad Ks Kh Kd Kc Qs Qh 7s 7c 2s"))
PRIZES = SPOT | {"payouts": [65, 35], "bounties": [5, 0, 10]}


@pytest.mark.parametrize("removal", ["active", pytest.param("full", marks=pytest.mark.slow)])
def test_the_first_seat_gains_what_the_engines_values_say(removal):
    spot = PRIZES | {"card_removal": removal}
    dealt = Counter(CLASSES[class_of(hand)] for hand in combinations(TINY, 2))
    ranges = {name: ",".join(f"{hand}:{often}" for hand, often in hands.items()) for name, hands in STRATEGY.items()}
    gain = equity = 0
    for hand, value in engine.push_fold(spot | {"ranges": ranges}, list(dealt)).hands.items():
        often = STRATEGY["BTN"].get(hand, 0)
        played = often * value.push + (1 - often) * value.fold
        equity += dealt[hand] / dealt.total() * played
        gain += dealt[hand] / dealt.total() * (max(value.push, value.fold) - played)
    found = reference.exploitability(spot, STRATEGY)
    assert (found.gains[0], found.equities[0]) == pytest.approx((gain, equity), abs=1e-11, rel=0)


@pytest.mark.parametrize(
    ("keys", "strategy"),
    [
        ({"dead": UNEVEN}, {"other": "AA,KQs:0.5"}),
        pytest.param({"dead": UNEVEN, "card_removal": "full"}, STRATEGY, marks=pytest.mark.slow),
        pytest.param({"stacks": [6, 10, 2], "locks": {"SB": "KK"}}, {"other": "AA,KQo:0.5"}, marks=pytest.mark.slow),
        (
            {"dead": UNEVEN, "stacks": [9, 7], "other_stacks": [4], "raises": [2]},
            {"SB": {"4": "KK,AQo"}, "other": "AA,KQo:0.5"},
        ),
    ],
)
def test_an_exact_audit_takes_dead_cards_and_its_gains_are_those_of_the_engine(keys, strategy):
    audit = verify.strategy(PRIZES | keys, strategy, exact=True)
    true = best_responses(with_strategy(PRIZES | keys, strategy, takes_dead_cards=True))
    assert (audit.accuracy, audit.agrees, {type(gain) for gain in audit.gains}) == ("exact", False, {F})
    assert (*audit.gains, *audit.equities) == pytest.approx((*true.gains, *true.equities), abs=1e-11, rel=0)


def test_the_command_audits_a_small_deck_only_with_exact(cli):
    line = f"verify --stacks 6,10,8 --blinds 1,2 --dead {SPOT['dead']} --range other=AA"
    assert ("verify --exact" in cli(line).err, "exploitability = " in cli(f"{line} --exact").out) == (True, True)


def test_a_full_deck_is_taken_where_nobody_is_ever_called():
    found = reference.exploitability({"stacks": STACKS, "blinds": [1, 2]}, {"other": "none"})
    # Each push would take the blinds: 3 for the button, and for the small blind its own back and 2.
    assert (found.gains, found.equities) == ([3, 3, 0], [6, 9, 9])


@pytest.mark.slow
def test_a_full_deck_with_a_narrow_range_gives_the_engines_gains():
    spot = {"stacks": STACKS, "blinds": [1, 2], "payouts": [65, 35], "ranges": {"BTN": "AA", "other": "none"}}
    audit, true = verify.strategy(spot, tolerance=10**9), reference.exploitability(spot)
    assert (*audit.gains, *audit.equities) == pytest.approx((*true.gains, *true.equities), abs=audit.error, rel=0)


@pytest.mark.parametrize("removal", ["active", "full"])
def test_a_full_deck_with_wide_ranges_is_refused_with_the_forecast(removal):
    with pytest.raises(UnsupportedError, match=r"would take .*; make the deck small with dead cards"):
        reference.exploitability({"stacks": STACKS, "blinds": [1, 2], "card_removal": removal}, {"other": "22+,Ax"})


def test_a_deck_too_small_to_deal_is_refused():
    with pytest.raises(InputError, match="42 dead cards leave too few"):
        reference.exploitability(SPOT | {"dead": dead_but(TINY[1:])}, STRATEGY)
