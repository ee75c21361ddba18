"""An answer to a spot has a note for each convention of docs/conventions.md that affects it, and for no other."""

import pickle
from fractions import Fraction as F

import pytest

from icmref import engine
from icmref.model.conventions import Events, conventions, decision_notes, tournament_notes
from icmref.model.lines import lines
from icmref.model.notes import WarningNote
from icmref.model.pushfold import Leaf, PushFold
from tests.model.spots import spot_of

NOTHING = Events(cap=False, three_way_after_a_fold=False, tie=False, odd_chip=False, double_bust=False)
TWO, THREE = [1000] * 2, [1000] * 3
RANGES = {"open": "AA", "call": "KK", "overcall": "QQ"}

ACTIVE = "card removal is active: the deciding hand and all-in hands count, and other folded hands do not"
THIRD_ALL_IN = "after a fold, the folded hand stops counting at the third all-in, since at most three count at once"
BUSTS = "of those who bust together, the larger starting stack finishes higher; equal ones share"
FURTHER_HANDS = "in each further hand the big blind moves to the next seat with chips, and the blinds stay the same"


def notes(spot, **events):
    return conventions(spot, NOTHING._replace(**events))


def events_of(*endings):
    return Events.of(endings, cap=False, three_way_after_a_fold=False)


def test_an_ordinary_heads_up_hand_has_no_notes():
    assert notes(spot_of(TWO, payouts=[65, 35], bb_ante=200)) == []


def test_card_removal_is_noted_from_three_seats_on():
    assert notes(spot_of(TWO, card_removal="full")) == []
    assert notes(spot_of(THREE)) == [ACTIVE]
    assert notes(spot_of(THREE, card_removal="full")) == ["card removal is full: folded ranges count too"]


def test_the_seats_that_posting_puts_all_in_are_named():
    assert notes(spot_of([1000, 100, 150])) == [ACTIVE, "posting puts SB and BB all in, with any hand"]


@pytest.mark.parametrize("order", ["blind first", "ante first"])
def test_the_order_of_posting_is_noted_only_if_the_big_blind_cannot_cover_both(order):
    all_in = "posting puts BB all in, with any hand"
    short = f"the big blind cannot cover both blind and ante, and posts the {order}"
    assert notes(spot_of([1000, 1000, 349], bb_ante=150, bb_ante_order=order)) == [ACTIVE, all_in, short]
    assert notes(spot_of([1000, 1000, 350], bb_ante=150, bb_ante_order=order)) == [ACTIVE, all_in]


def test_split_odd_chips_are_noted_only_if_a_tie_leaves_one():
    assert notes(spot_of(TWO), tie=True) == []
    assert notes(spot_of(TWO), tie=True, odd_chip=True) == ["odd chips are split exactly"]


def test_whole_odd_chips_are_noted_if_there_can_be_a_tie():
    spot = spot_of(TWO, odd_chip="whole")
    assert notes(spot) == []
    assert notes(spot, tie=True) == ["odd chips go one each to the first winners left of the button, pot by pot"]


def test_the_order_of_busts_is_noted_only_if_two_can_bust_and_the_higher_of_them_is_paid():
    on_the_bubble = spot_of(THREE, other_stacks=[500, 500], payouts=[40, 30, 20, 10])
    before_it = spot_of(THREE, other_stacks=[500, 500], payouts=[50, 30, 20])
    assert notes(on_the_bubble, double_bust=True) == [ACTIVE, BUSTS]
    assert notes(on_the_bubble) == [ACTIVE]
    assert notes(before_it, double_bust=True) == [ACTIVE]


def test_bounties_are_noted_with_how_they_count():
    assert notes(spot_of(TWO, bounties=[5, 0])) == ["bounties count for nothing in chip EV"]
    assert notes(spot_of(TWO, bounties=[5, 0], payouts=[9], progressive="0.5")) == [
        "bounties are valued in proportion to chips, and a knockout pays 50% of one in cash"
    ]


def test_further_hands_are_noted_and_from_three_seats_on_so_is_the_doubt_about_them():
    assert notes(spot_of(TWO, model="fgs", depth=0)) == []
    assert notes(spot_of(TWO, model="fgs")) == [FURTHER_HANDS]
    *others, doubt = notes(spot_of(THREE, model="fgs"))
    assert others == [ACTIVE, FURTHER_HANDS]
    assert "another equilibrium of theirs could give other values" in doubt


def test_prizes_beyond_the_players_at_all_tables_are_noted():
    assert notes(spot_of(TWO, payouts=[50, 30, 20, 0])) == ["the prizes after place 2 count as paid out"]
    assert notes(spot_of(TWO, payouts=[50, 30, 20, 0], other_stacks=[500])) == []


def test_prizes_that_rise_get_a_warning():
    (note,) = notes(spot_of(TWO, payouts=[30, 50]))
    assert note == "warning: a lower place pays more than a higher one; prizes are taken by position"
    assert isinstance(note, WarningNote)


def test_a_warning_comes_back_from_a_worker_process_as_it_was():
    copy = pickle.loads(pickle.dumps(WarningNote("it rains")))
    assert (copy, copy.reason) == ("warning: it rains", "it rains")


def test_the_notes_of_ranges_and_locks_are_passed_on_once_each():
    spot = spot_of(TWO, ranges={"open": "98s+", "call": "98s+"}, locks={"SB": "76s+"})
    assert [note.split()[0] for note in notes(spot)] == ["98s+", "76s+"]


def test_a_tie_is_an_ending_with_a_shared_place():
    win = ((1, 2, 3), [F(9), F(2), F(1)])
    tie_for_second = ((1, 2, 2), [F(6), F(3), F(3)])
    assert events_of(win) == NOTHING
    assert events_of(win, tie_for_second) == NOTHING._replace(tie=True)


def test_an_odd_chip_is_part_of_a_chip_after_a_tie():
    halves = [F(5, 2), F(5, 2), F(4)]
    assert events_of(((1, 1), halves)).odd_chip
    assert not events_of(((1, 2), halves)).odd_chip


def test_a_double_bust_is_two_empty_stacks_in_one_ending():
    assert not events_of(((1, 2), [F(9), F(0), F(3)]), ((2, 1), [F(0), F(9), F(3)])).double_bust
    assert events_of(((1, 2), [F(9), F(0), F(3)]), ((1, 2, 3), [F(12), F(0), F(0)])).double_bust


def answer_with(leaves):
    return PushFold({}, leaves, "by hand", "exact", 0, ())


def notes_at(seats, decision, **keys):
    spot = spot_of([1000] * seats, decision=decision, ranges=RANGES, **keys)
    return decision_notes(spot, lines(spot), answer_with([]))


@pytest.mark.parametrize(("seats", "decision", "cap"), [(4, "SB vs CO BTN", 3), (3, "BTN", 2)])
def test_the_cap_is_noted_if_it_can_make_a_later_seat_fold(seats, decision, cap):
    note = f"at most {cap} players are all in at once; later seats fold, even with nothing to call"
    assert note in notes_at(seats, decision, max_all_in=cap)


@pytest.mark.parametrize(("seats", "decision"), [(3, "BTN"), (4, "BTN"), (4, "BB vs BTN SB")])
def test_the_cap_is_not_noted_if_only_the_last_seat_can_fill_it(seats, decision):
    assert notes_at(seats, decision) == [ACTIVE]


def test_the_folded_hand_is_noted_only_if_three_others_can_be_all_in():
    assert THIRD_ALL_IN in notes_at(4, "CO")
    assert THIRD_ALL_IN not in notes_at(4, "CO", max_all_in=2)
    assert THIRD_ALL_IN not in notes_at(4, "CO", card_removal="full")


def test_a_decisions_notes_take_in_its_endings():
    spot = spot_of(TWO, decision="BB vs SB")
    tie = Leaf(push=True, all_in=(0, 1), places=(1, 1), stacks=[F(1, 2), F(3, 2)], equities=[])
    assert decision_notes(spot, lines(spot), answer_with([tie])) == ["odd chips are split exactly"]


def on_the_blinds(**keys):
    (note,) = (note for note in notes(spot_of(TWO, **keys)) if note.startswith("in each further hand"))
    return note.partition(", and the blinds are ")[2]


def test_up_to_four_levels_are_listed_as_far_as_they_are_played():
    levels = [[100, 200, 0], [150, 300, 0], [200, 400, 0], [250, 500, 0], [300, 600, 50]]
    assert on_the_blinds(model="fgs", depth=2, levels=levels) == "100/200, then 150/300"
    assert on_the_blinds(model="fgs", depth=4, levels=levels) == "100/200, then 150/300, then 200/400, then 250/500"
    assert (
        on_the_blinds(model="tournament", levels=levels)
        == "100/200, then 3 other levels, then 300/600 with an ante of 50"
    )


@pytest.mark.parametrize(("model", "is_unused"), [("fgs", False), ("tournament", True)])
def test_every_hand_is_said_to_be_unused_except_under_fgs(model, is_unused):
    found = notes(spot_of(TWO, model=model, every_hand=True))
    assert any(note.startswith("every_hand is a setting of FGS") for note in found) == is_unused


@pytest.mark.parametrize(
    ("stacks", "ranges", "unused"),
    [
        ([5000] * 3, {"BTN": {400: "AA"}, "SB vs BTN:400": "KK"}, []),
        ([5000] * 3, {"BTN": {400: "AA"}, "SB vs BTN:500": "KK"}, ["SB vs BTN:500"]),
        ([5000] * 3, {"BTN": {400: "AA"}, "SB vs BTN": "KK"}, ["SB vs BTN"]),
        # In push/fold, the ranges may be written for a table at which the big blind has a choice.
        ([5000, 5000, 200], {"BB vs BTN SB": "KK"}, []),
    ],
)
def test_a_range_for_a_decision_that_the_tree_lacks_gets_a_warning(stacks, ranges, unused):
    found = [note for note in notes(spot_of(stacks, ranges=ranges)) if isinstance(note, WarningNote)]
    warning = 'warning: there is no decision "{}" in this tree, so its range is not used'
    assert found == [warning.format(name) for name in unused]


def test_only_a_tournament_of_three_has_the_note_on_busting_together():
    found = [tournament_notes(spot_of(stacks, model="tournament", payouts=[50, 30, 20])) for stacks in (TWO, THREE)]
    assert [BUSTS in each for each in found] == [False, True]


def test_the_note_on_flops_spans_the_hands_and_counts_each_actions_own():
    # Only the big blind's aces call the raise: 6 of 1,225 combos, or 1 if the raiser holds two of the aces.
    ranges = {"SB": {400: "AA", "push": "KK"}, "BB vs SB:400": {"call": "AA"}, "BB vs SB": "QQ"}
    found = engine.push_fold({"stacks": [5000, 5000], "blinds": [100, 200], "ranges": ranges}, ["AA", "KK"])
    flops = "a hand that reaches a flop with chips behind is checked down: 0.1% to 0.5% of the time after 400"
    assert flops in found.notes
