"""Posting and the right to act, against pokerkit's rules of no-limit hold'em.

Two conventions of docs/conventions.md are set aside. pokerkit posts a big-blind ante first, so the spots do too. It has
no cap, so a seat that the cap makes fold is not asked.
"""

import warnings
from random import Random

import pokerkit
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from icmref.model.betting import tree_of
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import End, Turn
from icmref.support.errors import InputError

CAP = 3
BIG_BLIND = 8
AUTOMATIC = (
    pokerkit.Automation.ANTE_POSTING,
    pokerkit.Automation.BET_COLLECTION,
    pokerkit.Automation.BLIND_OR_STRADDLE_POSTING,
)

# Most stacks are near a blind or an ante, where the rules have their edges.
stacks = st.lists(st.one_of(st.integers(1, 2 * BIG_BLIND + 1), st.integers(3, 40)), min_size=2, max_size=10)
antes = st.sampled_from([{}, {"ante": 2}, {"bb_ante": 3}, {"bb_ante": BIG_BLIND}])
more = settings(max_examples=3 * settings().max_examples)


@st.composite
def spots(draw):
    # pokerkit finds the first to act from the largest blind, so the blinds must differ.
    small_blind = draw(st.integers(1, BIG_BLIND - 1))
    keys = {"stacks": draw(stacks), "blinds": [small_blind, BIG_BLIND]}
    return keys | draw(antes) | {"bb_ante_order": "ante first"}


class Hand:
    """A hand in pokerkit, from the posting on, with its seats numbered as ours are."""

    def __init__(self, keys):
        count = len(keys["stacks"])
        # pokerkit's seats start at the small blind, or heads-up at the big blind.
        self._seats = [1, 0] if count == 2 else [count - 2, count - 1, *range(count - 2)]
        self._state = pokerkit.NoLimitTexasHoldem.create_state(
            automations=AUTOMATIC,
            ante_trimming_status=False,
            raw_antes={1: keys["bb_ante"]} if "bb_ante" in keys else keys.get("ante", 0),
            raw_blinds_or_straddles=keys["blinds"],
            min_bet=BIG_BLIND,
            raw_starting_stacks=[keys["stacks"][seat] for seat in self._seats],
            player_count=count,
        )
        self.behind_after_posting = [self._state.stacks[self._seats.index(seat)] for seat in range(count)]
        while self._state.can_deal_hole():
            self._state.deal_hole("????")

    def players(self):
        """The seats that have not folded."""
        return tuple(sorted(seat for seat, is_in in zip(self._seats, self._state.statuses, strict=True) if is_in))

    def next_to_choose(self):
        """The next seat that can do more than check, or None when the betting is over."""
        state = self._state
        while state.actor_index is not None:
            if state.checking_or_calling_amount or state.can_complete_bet_or_raise_to():
                return self._seats[state.actor_index]
            state.check_or_call()
        return None

    def push(self):
        if self._state.can_complete_bet_or_raise_to():
            self._state.complete_bet_or_raise_to(self._state.max_completion_betting_or_raising_to_amount)
        else:
            self._state.check_or_call()

    def raises(self):
        """The least and the most that the next seat may raise to, or None if it may not raise."""
        state = self._state
        if not state.can_complete_bet_or_raise_to():
            return None
        return state.min_completion_betting_or_raising_to_amount, state.max_completion_betting_or_raising_to_amount

    def raise_to(self, total):
        self._state.complete_bet_or_raise_to(total)

    def call(self):
        self._state.check_or_call()

    def fold(self):
        # In a tournament pokerkit forbids a fold where a check is free. In a cash game it only warns.
        self._state.mode = pokerkit.Mode.CASH_GAME
        with warnings.catch_warnings(action="ignore"):
            self._state.fold()


@given(spots())
def test_each_seat_posts_what_it_does_in_pokerkit(keys):
    spot = parse_spot(keys)
    behind = Hand(keys).behind_after_posting
    paid = [stack - left for stack, left in zip(keys["stacks"], behind, strict=True)]
    assert [*spot.posted[:-1], spot.posted[-1] + spot.dead_ante] == paid
    assert list(spot.forced) == [seat for seat, left in enumerate(behind) if not left]


def play_in_the_tree(spot, pushers):
    """The seats that have a choice, and those that are in at the end, if these seats push when they may."""
    choosers = []
    node = tree_of(spot)
    while isinstance(node, Turn):
        if node.is_choice:
            choosers.append(node.decision.seat)
            node = node.after("push" if node.decision.seat in pushers else "fold")
        else:
            node = node.branches[0].node
    return choosers, node.players


def play_in_pokerkit(keys, pushers):
    """The same from pokerkit. Once the cap is met, every seat that is not all in yet counts as folded."""
    hand = Hand(keys)
    all_in = [seat for seat, left in enumerate(hand.behind_after_posting) if not left]
    assume(len(all_in) <= CAP)
    choosers = []
    while len(all_in) < CAP:
        seat = hand.next_to_choose()
        if seat is None:
            return choosers, hand.players()
        choosers.append(seat)
        if seat in pushers:
            hand.push()
            all_in.append(seat)
        else:
            hand.fold()
    return choosers, tuple(sorted(all_in))


@more
@given(spots(), st.sets(st.integers(0, 9), max_size=4))
def test_the_same_seats_have_a_choice_and_stay_in_as_in_pokerkit(keys, pushers):
    expected = play_in_pokerkit(keys, pushers)
    assert play_in_the_tree(parse_spot(keys), pushers) == expected


def node_after(keys, plays, taken):
    """The node that these actions lead to, in the tree that lists these plays and otherwise a call."""
    node = tree_of(parse_spot(keys | {"ranges": plays | {"other": {"call": "AA"}}}))
    for action in taken:
        node = node.after(action)
    return node


@pytest.mark.parametrize("seed", range(60))
def test_turns_and_least_raises_are_pokerkits_in_a_hand_of_raises_and_calls(seed):
    random = Random(seed)
    # Two deep stacks never fold, so no raise can put all the others all in. test_raises.py has that rule.
    stacks = [random.randint(2 * BIG_BLIND + 3, 70) for _ in range(random.randint(1, 6))] + [10**6] * 2
    random.shuffle(stacks)
    keys = {"stacks": stacks, "blinds": [3, BIG_BLIND], **random.choice([{}, {"ante": 2}, {"bb_ante": 3}])}
    hand = Hand(keys)
    plays, taken = {}, []
    while (seat := hand.next_to_choose()) is not None:
        decision = node_after(keys, plays, taken).decision
        assert decision.seat == seat
        action = random.choice(["call", "raise", "call" if stacks[seat] > 70 else "fold"])
        if action == "raise" and hand.raises():
            least, most = hand.raises()
            if least < most:
                with pytest.raises(InputError, match=f"the least raise is to {least}$"):
                    node_after(keys, plays | {decision: {least - 1: "AA"}}, [*taken, "call"])
            total = min(most, least + random.choice([0, 5]))
            action = str(total)
            plays[decision] = {action: "AA"}
            hand.raise_to(total)
        elif action == "fold" and "fold" in [branch.action for branch in node_after(keys, plays, taken).branches]:
            hand.fold()
        else:
            action = "call"
            hand.call()
        taken.append(action)
    end = node_after(keys, plays, taken)
    assert isinstance(end, End)
    assert end.players == hand.players()
