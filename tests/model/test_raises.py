"""Raises, calls and checks, worked by hand from the rules of no-limit hold'em. The blinds are 100 and 200."""

import re

import pytest

from icmref.model.betting import check_decision, decisions, tree_of
from icmref.model.lines import hands_that_count, lines, step_of, turn_at
from icmref.model.tree import ends
from icmref.support.errors import InputError
from tests.model.spots import spot_of

DEEP = [5000] * 3
CALLS = {"call": "AA"}


def actions(stacks, decision, ranges, **keys):
    """The names of each branch at the decision, from the largest bet down."""
    turn = turn_at(spot_of(stacks, decision=decision, ranges=ranges, **keys))
    return ["=".join(branch.names) for branch in turn.branches]


def played(spot, *names):
    """The node to which these actions lead."""
    node = tree_of(spot)
    for name in names:
        node = node.after(name)
    return node


def refuses(message):
    return pytest.raises(InputError, match=re.escape(message))


# The least raise.


@pytest.mark.parametrize("keys", [{}, {"ante": 25}, {"bb_ante": 200}, {"blinds": [0, 200]}])
def test_the_first_raise_is_to_two_big_blinds_whatever_the_antes(keys):
    assert actions(DEEP, "BTN", {"BTN": {400: "AA"}}, **keys) == ["400", "fold"]
    with refuses('a raise to 399 is not allowed at "BTN": the least raise is to 400'):
        actions(DEEP, "BTN", {"BTN": {399: "AA"}}, **keys)


def test_a_re_raise_adds_at_least_the_last_raise():
    opening = {"BTN": {700: "AA"}}  # A raise by 500.
    assert actions(DEEP, "SB vs BTN:700", opening | {"SB vs BTN:700": {1200: "KK"}}) == ["1200", "fold"]
    with refuses("the least raise is to 1200"):
        actions(DEEP, "SB vs BTN:700", opening | {"SB vs BTN:700": {1199: "KK"}})


def test_a_short_all_in_raises_the_bet_and_leaves_the_size_of_a_raise():
    stacks = [5000, 800, 5000]
    opening = {"BTN": {700: "AA"}, "SB vs BTN:700": "KK"}
    assert actions(stacks, "BB vs BTN:700 SB", opening | {"BB vs BTN:700 SB": {1300: "QQ"}}) == ["1300", "fold"]
    with refuses("the least raise is to 1300"):
        actions(stacks, "BB vs BTN:700 SB", opening | {"BB vs BTN:700 SB": {1299: "QQ"}})


def test_a_raise_that_puts_everyone_else_all_in_may_be_short():
    assert actions([5000, 300], "SB", {"SB": {300: "AA"}}) == ["300", "fold"]
    with refuses("the least raise is to 400"):
        actions([5000, 300], "SB", {"SB": {299: "AA"}})


def test_a_raise_for_all_the_chips_is_the_push():
    assert actions([1025, 5000], "SB", {"SB": {1000: "AA", "push": "KK"}}, ante=25) == ["1000=push", "fold"]
    spot = spot_of([1025, 5000], ante=25)
    assert spot.parse_decision("BB vs SB:1000") == spot.parse_decision("BB vs SB")


# An all-in short of a full raise. The button raises by 500, and the big blind calls whatever the small blind has.


def back_to_the_raiser(small_blind, play, name=None):
    decision = f"BTN vs BTN:700 SB BB:{small_blind}"
    ranges = {"BTN": {700: "AA"}, "SB vs BTN:700": "KK", "BB vs BTN:700 SB": CALLS, name or decision: play}
    return actions([5000, small_blind, 5000], decision, ranges)


@pytest.mark.parametrize("play", ["AA", {2000: "AA"}])
def test_an_all_in_one_chip_short_of_a_full_raise_reopens_nothing(play):
    with refuses('an all-in short of a full raise does not reopen the betting; list "call"'):
        back_to_the_raiser(1199, play)
    assert back_to_the_raiser(1199, CALLS) == ["call", "fold"]


def test_an_all_in_for_a_full_raise_reopens_the_betting():
    assert back_to_the_raiser(1200, {"push": "AA", 1700: "KK", "call": "QQ"}) == ["push", "1700", "call", "fold"]


def test_a_stand_ins_push_is_a_call_where_the_betting_is_closed():
    assert back_to_the_raiser(1199, "AA", name="other") == ["call=push", "fold"]
    assert back_to_the_raiser(1200, "AA", name="other") == ["push", "fold"]


@pytest.mark.parametrize(("second", "names"), [(1199, "call=push"), (1200, "push")])
def test_two_short_all_ins_reopen_the_betting_if_they_add_up_to_a_full_raise(second, names):
    ranges = {"CO": {700: "AA"}, "BB vs CO:700 BTN SB": CALLS, "other": "KK"}
    assert actions([5000, 900, second, 5000], f"CO vs CO:700 BTN SB BB:{second}", ranges) == [names, "fold"]


def test_a_short_all_in_does_not_reopen_the_betting_for_a_limper():
    ranges = {"BTN": CALLS, "BB vs BTN:200 SB": CALLS, "other": "KK"}
    assert actions([5000, 399, 5000], "BTN vs BTN:200 SB BB:399", ranges) == ["call=push", "fold"]


# Limps, checks and antes.


def test_after_limps_the_big_blind_checks_for_free_and_the_hand_is_checked_down():
    spot = spot_of(DEEP, ranges={"open": CALLS, "other": CALLS | {600: "KK"}})
    assert [branch.names for branch in played(spot, "call", "call").branches] == [("600",), ("check", "call")]
    end = played(spot, "call", "call", "check")
    assert (end.players, spot.wagers(end), spot.is_checked_down(end)) == ((0, 1, 2), [200] * 3, True)


def test_limpers_answer_the_big_blinds_raise_in_turn_and_leave_their_limps_if_they_fold():
    spot = spot_of(DEEP, ranges={"open": CALLS, "BB vs BTN:200 SB:200": {600: "KK"}, "other": CALLS})
    assert spot.name(played(spot, "call", "call", "600").decision) == "BTN vs BTN:200 SB:200 BB:600"
    assert spot.name(played(spot, "call", "call", "600", "fold").decision) == "SB vs BTN:200 SB:200 BB:600"
    end = played(spot, "call", "call", "600", "fold", "call")
    assert (end.players, end.entered, spot.wagers(end)) == ((1, 2), [0, 1, 2], [200, 600, 600])


def test_one_player_with_chips_behind_has_nobody_to_check_down_with():
    spot = spot_of([5000, 900], ranges={"SB": {400: "AA"}, "BB vs SB:400": "KK", "other": CALLS})
    end = played(spot, "400", "push", "call")
    assert (spot.wagers(end), spot.is_checked_down(end)) == ([900, 900], False)


@pytest.mark.parametrize(
    ("keys", "wagers", "dead"),
    [
        ({}, [500, 100, 500], 0),
        ({"ante": 25}, [525, 125, 525], 0),
        ({"bb_ante": 200}, [500, 100, 500], 200),
        ({"blinds": [0, 200]}, [500, 0, 500], 0),
    ],
)
def test_a_total_leaves_out_the_antes(keys, wagers, dead):
    spot = spot_of(DEEP, ranges={"BTN": {500: "AA"}, "other": CALLS}, **keys)
    end = played(spot, "500", "fold", "call")
    assert (spot.wagers(end), spot.dead_ante) == (wagers, dead)


def test_a_big_blind_ante_is_no_part_of_a_call():
    ranges = {"SB": {500: "AA"}, "other": {"call": "AA", "push": "KK"}}
    assert actions([5000, 700], "BB vs SB:500", ranges, bb_ante=200) == ["call=push", "fold"]
    assert actions([5000, 701], "BB vs SB:500", ranges, bb_ante=200) == ["push", "call", "fold"]


def test_a_dead_small_blind_pays_a_whole_big_blind_to_limp():
    spot = spot_of(DEEP, blinds=[0, 200], ranges={"open": CALLS, "other": "none"})
    assert [branch.action for branch in played(spot, "fold").branches] == ["call", "fold"]
    assert spot.wagers(played(spot, "fold", "call", "check")) == [0, 200, 200]


def test_a_call_matches_the_big_blind_even_if_that_was_posted_short():
    spot = spot_of([5000, 5000, 120], ranges={"open": CALLS, "other": CALLS})
    assert spot.wagers(played(spot, "call", "call")) == [200, 200, 120]


# The limit on entering.


def most_entering(spot):
    return max(len(end.entered) for end in ends(tree_of(spot)))


@pytest.mark.parametrize(
    ("keys", "most"),
    [
        ({"ranges": {"other": "AA"}}, 3),
        ({"ranges": {"other": {"push": "AA"}}}, 3),
        ({"ranges": {"other": "AA"}, "max_all_in": 10}, 6),
        ({"ranges": {"other": CALLS}}, 6),
        ({"locks": {"other": CALLS}}, 6),
        ({"ranges": {"other": CALLS}, "max_all_in": 4}, 4),
    ],
)
def test_three_may_enter_in_push_fold_and_all_in_other_trees_unless_a_limit_is_set(keys, most):
    assert most_entering(spot_of([5000] * 6, **keys)) == most


def test_the_limit_counts_a_seat_that_entered_and_lets_it_act_again():
    spot = spot_of(DEEP, max_all_in=2, ranges={"BTN": {400: "AA"}, "other": "KK"})
    big_blind = played(spot, "400", "push")
    assert [branch.action for branch in big_blind.branches] == ["fold"]
    assert [branch.action for branch in big_blind.after("fold").branches] == ["push", "fold"]
    with refuses('"BB vs BTN:400 SB": at most 2 players enter the pot, and later seats fold'):
        check_decision(spot, spot.parse_decision("BB vs BTN:400 SB"))


@pytest.mark.parametrize("limit", [1, 11])
def test_the_limit_is_from_two_to_ten(limit):
    with pytest.raises(InputError, match=r"max_all_in .* 2 to 10"):
        spot_of(DEEP, max_all_in=limit)


# Stand-ins. Each range has a size of its own.

STAND_INS = {"open": {400: "AA", "push": "KK"}, "call": "AKs", "overcall": "AKo", "other": "AK"}


def combos_by_action(spot):
    turn = turn_at(spot)
    return {branch.action: step_of(spot, turn, branch).held.combos for branch in turn.branches}


@pytest.mark.parametrize(
    ("decision", "pushing"),
    [
        ("SB", 6),
        ("SB vs BTN", 4),
        ("BB vs BTN SB", 12),
        ("SB vs BTN:400", 16),
        ("BB vs BTN:400 SB", 16),
        ("BTN vs BTN:400 SB", 16),
    ],
)
def test_open_call_and_overcall_stand_in_only_where_all_who_entered_are_all_in(decision, pushing):
    assert combos_by_action(spot_of(DEEP, decision=decision, ranges=STAND_INS))["push"] == pushing


def test_other_covers_a_missing_stand_in_and_a_named_decision_comes_first():
    ranges = {"other": "AK", "BB vs BTN": "AA"}
    pushing = [combos_by_action(spot_of(DEEP, decision=name, ranges=ranges))["push"] for name in ("SB", "BB vs BTN")]
    assert pushing == [16, 6]


def test_a_missing_range_after_a_raise_asks_for_other():
    with refuses('the range for "SB vs BTN:400" is missing; add it, or a default range "other"'):
        lines(spot_of(DEEP, ranges={"open": {400: "AA"}, "call": "AA", "overcall": "AA"}))


def test_a_stand_ins_raise_puts_a_shorter_stack_all_in():
    spot = spot_of([350, 5000, 5000], ranges={"open": {400: "AA"}, "other": "none"})
    assert spot.parse_decision("SB vs BTN") in decisions(spot)
    assert spot.wagers(played(spot, "400", "fold", "fold"))[0] == 350


# Frequencies.


def test_the_hands_that_no_action_lists_fold():
    spot = spot_of(DEEP, ranges={"BTN": {400: "AA:0.5,KK", "call": "AA:0.25", "fold": "QQ"}})
    assert combos_by_action(spot) == {"400": 9, "call": 1.5, "fold": 1326 - 10.5}


def test_actions_that_come_to_the_same_add_their_hands():
    ranges = {"SB": {600: "AA"}, "other": {"call": "AA:0.5,KK", "push": "AA:0.5"}}
    assert combos_by_action(spot_of([5000, 500], decision="BB vs SB:600", ranges=ranges)) == {"call": 12, "fold": 1314}


@pytest.mark.parametrize(
    ("play", "message"),
    [
        ({400: "AsAh:0.6", "push": "AsAh:0.5,KK"}, "the frequencies of AsAh in 400 and push sum to 1.1"),
        ({400: "AsAh", "fold": "AsAh"}, "the frequencies of AsAh in 400 and fold sum to 2"),
        ({"shove": "AA"}, '"shove" is no action; an action is fold, check, call, push, or a total to raise to'),
        ({-400: "AA"}, '"-400" is no action'),
        ({400: "AA", "400.0": "KK"}, "lists the action 400 twice"),
        ({}, 'lists no action; write "none" if every hand folds'),
        ({400: "AZ"}, 'the range for "BTN", 400: unknown token'),
        ({5001: "AA"}, 'a raise to 5001 is not allowed at "BTN": the seat has only 5000, antes aside'),
        ({150: "AA"}, 'a raise to 150 is not allowed at "BTN": the least raise is to 400'),
        ({"check": "AA"}, 'check is not allowed at "BTN": there is a bet to call'),
    ],
)
def test_a_bad_table_of_actions_is_refused_with_the_reason(play, message):
    with refuses(message):
        actions(DEEP, "BTN", {"BTN": play})


def test_whole_chips_take_no_raise_to_a_fraction():
    with refuses('odd_chip = "whole" needs whole numbers of chips'):
        actions(DEEP, "BTN", {"BTN": {"400.5": "AA"}}, odd_chip="whole")


@pytest.mark.parametrize(
    ("decision", "reason"),
    [
        ("SB vs BTN:500", 'the actions at "BTN" are fold, 400'),
        ("BB vs BTN:400 SB:900", 'the actions at "SB vs BTN:400" are fold, call, push'),
        ("BTN vs BTN:400", "that seat has nothing to call"),
        ("BTN vs BTN:400 SB:400", "that seat has nothing to call"),
        ("SB vs BTN:400 BB", "that seat has folded by then"),
    ],
)
def test_a_decision_off_the_tree_is_refused_with_the_reason(decision, reason):
    with refuses(f'there is no decision "{decision}": {reason}'):
        actions(DEEP, decision, {"BTN": {400: "AA"}, "other": {"call": "AA", "push": "KK"}})


# Active card removal.


@pytest.mark.parametrize(("limit", "most"), [(3, 3), (4, 5)])
def test_a_decider_who_folds_makes_room_for_a_third_hand_only_if_at_most_three_enter(limit, most):
    spot = spot_of([5000] * 5, max_all_in=limit, ranges={"other": "AA"})
    assert max(hands_that_count(spot, line) for line in lines(spot) if line.action == "fold") == most


def test_a_raiser_who_folds_still_counts_and_a_seat_that_never_entered_does_not():
    ranges = {"CO": {400: "AA"}, "BTN vs CO:400": "KK", "other": "none"}
    spot = spot_of([5000] * 4, decision="BTN vs CO:400", ranges=ranges)
    (pushed,) = (line for line in lines(spot) if line.action == "push")
    assert (pushed.end.players, hands_that_count(spot, pushed)) == ((1,), 2)


def test_frequencies_may_pass_one_by_a_billionth_as_a_solvers_doubles_do():
    assert actions(DEEP, "BTN", {"BTN": {400: "AsAh:0.5", "push": "AsAh:0.500000001"}}) == ["push", "400", "fold"]
    with refuses("the frequencies of AsAh in 400 and push sum to"):
        actions(DEEP, "BTN", {"BTN": {400: "AsAh:0.5", "push": "AsAh:0.5000000011"}})


@pytest.mark.parametrize(
    ("big_blind", "name", "names"),
    [(1199, "BTN vs BTN:700 SB BB", ["push", "fold"]), (1200, "BTN vs BTN:700 SB BB:1199", ["call=push", "fold"])],
)
def test_closed_betting_stops_a_push_only_while_another_seat_has_chips_behind(big_blind, name, names):
    ranges = {"BTN": {700: "AA"}, "BB vs BTN:700 SB": CALLS, "other": "KK"}
    assert actions([5000, 1199, big_blind], name, ranges) == names
