"""Deliberately wrong implementations of betting trees: the reference, with one rule changed in each."""

from dataclasses import replace
from fractions import Fraction
from unittest.mock import patch

from icmref.model import betting
from icmref.model.tree import Bet, End
from icmref.protocol.registry import perform
from icmref.reference import pots

# Each implementation, and the flag of the cases that hunt its fault.
WRONG = []
settle = pots.settle


def wrong(flag):
    def register(function):
        WRONG.append((function, flag))
        return function

    return register


def sound(given):
    return perform("tree", given, "reference")


def with_settlement(given, changed):
    with patch.object(pots, "settle", changed):
        return sound(given)


@wrong("short-all-in")
def any_all_in_reopens_the_betting(given):
    with patch.object(betting._Rules, "_is_closed", lambda rules, state: False):
        return sound(given)


@wrong("least-raise")
def any_raise_will_do(given):
    first_state = betting._Rules.first_state
    with patch.object(betting._Rules, "first_state", lambda rules: first_state(rules)._replace(least_raise=1)):
        return sound(given)


@wrong("dead-money")
def a_folded_raiser_gets_the_raise_back(given):
    def without_folded_bets(spot, end, places):
        return settle(spot, End(end.players, tuple(bet for bet in end.bets if bet.seat in end.players)), places)

    return with_settlement(given, without_folded_bets)


@wrong("checked-down")
def a_call_puts_the_stacks_in(given):
    def for_everything(spot, end, places):
        if not spot.is_checked_down(end):
            return settle(spot, end, places)
        bets = tuple(Bet(bet.seat) if bet.seat in end.players else bet for bet in end.bets)
        return settle(spot, End(end.players, bets), places)

    return with_settlement(given, for_everything)


@wrong("second-place")
def the_losers_share_a_side_pot(given):
    def winners_only(spot, end, places):
        return settle(spot, end, {seat: min(place, 2) for seat, place in places.items()})

    return with_settlement(given, winners_only)


@wrong("multi-way")
def places_past_second_are_not_ranked(given):
    def first_two_only(spot, end, places):
        return settle(spot, end, {seat: min(place, 3) for seat, place in places.items()})

    return with_settlement(given, first_two_only)


@wrong("multi-way-split")
def each_who_ties_gets_half(given):
    def halves(spot, pot, winners):
        return dict.fromkeys(winners, pot / min(2, len(winners)))

    with patch.object(pots, "_shares", halves):
        return sound(given)


@wrong("bounties")
def the_best_hand_takes_every_bounty(given):
    def to_the_best_hands(spot, end, places):
        stacks = settle(spot, end, places)
        best = [seat for seat, place in places.items() if place == 1]
        won = sum((spot.bounties[seat] for seat in places if spot.bounties and not stacks[seat]), Fraction(0))
        return [won * (1 - spot.progressive) / len(best) if seat in best else 0 for seat in range(len(stacks))]

    with patch.object(pots, "bounties_won", to_the_best_hands):
        return sound(given)


@wrong("entry-limit")
def only_all_ins_count_toward_the_limit(given):
    obstacle = betting._Rules.obstacle

    def with_room(rules, state):
        room = rules.spot.cap + len(state.wagers.keys() - state.all_in)
        return obstacle(betting._Rules(replace(rules.spot, max_all_in=room)), state)

    with patch.object(betting._Rules, "obstacle", with_room):
        return sound(given)
