"""Each site's reader gives back the hand that pokerkit played, and refuses one whose chips are changed."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icmref import InputError
from icmref.formats import reading
from icmref.formats.flags import SpotFlags
from icmref.model.betting import check_decision
from icmref.model.lines import history
from tests.formats.histories import played

SEEDS = range(settings().max_examples)
play = cache(played.play)
each_site = pytest.mark.parametrize("writer", played.WRITERS, ids=lambda writer: writer.__name__)


def preflop(hand):
    return [move for move in hand.moves if move.street == 0 and move.verb not in played.POSTS]


@each_site
def test_a_hand_is_read_as_it_was_played(writer):
    for hand in map(play, SEEDS):
        found = reading.parse(played.written(writer, hand)).hand
        order = hand.acting_order
        assert (found.name, found.not_a_spot, found.is_cash) == ("5", None, False)
        assert [(seat.player, seat.chips) for seat in found.seats] == [(hand.names[n], hand.stacks[n]) for n in order]
        assert found.stakes == (500, 1000, hand.ante, hand.bb_ante, False, False)
        cards = found.seats[found.hero].cards
        assert (order[found.hero], {cards[:2], cards[2:]}) == (0, {hand.cards[0][:2], hand.cards[0][2:]})
        for action, move in zip(found.actions, preflop(hand), strict=False):
            assert (order[action.seat], action.name == "fold") == (move.player, move.verb == "fold")
            if move.verb != "fold":
                assert action.total == move.total
                assert action.name in ("push", str(move.total) if move.verb == "raise" else move.verb)
            assert action.name == "push" or not move.is_all_in
        # A seat that already has in front all that anyone could match has no decision, though pokerkit may ask it.
        assert [move.verb for move in preflop(hand)[len(found.actions) :]] in ([], ["check"])


@pytest.mark.parametrize(
    "writer", [writer for writer in played.WRITERS if writer is not played.phh], ids=lambda writer: writer.__name__
)
def test_a_call_that_is_one_chip_short_is_refused(writer):
    """PHH is left out, since its calls have no amount."""
    refused = 0
    for hand in map(play, SEEDS[:15]):
        for index, move in enumerate(hand.moves):
            if move.verb == "call":
                moves = [*hand.moves[:index], move._replace(added=move.added - 1), *hand.moves[index + 1 :]]
                with pytest.raises(InputError, match="its chips do not add up"):
                    reading.parse(played.written(writer, replace(hand, moves=moves)))
                refused += 1
                break
    assert refused > 5


def test_the_flags_that_an_error_shows_lead_to_each_players_real_decision():
    opened = 0
    for hand in map(play, SEEDS[:20]):
        sheet = reading.parse(played.written(played.pokerstars, hand))
        for seat in {action.seat for action in sheet.hand.actions}:
            flags = SpotFlags(decision=sheet.names[seat])
            spot = flags.over(sheet, None)
            # One error shows every sized bet's flag, and each missing push can take one more.
            for _ in spot.decision.bets:
                try:
                    history(spot)
                except InputError as error:
                    names = re.findall(r'--range "([^"]*)=…"', " ".join([str(error), *getattr(error, "__notes__", ())]))
                    flags = replace(flags, ranges=[*flags.ranges, *(f"{name}=AA" for name in names)])
                    spot = flags.over(sheet, None)
            check_decision(spot, spot.decision)
            before = preflop(hand)[: [move.player for move in preflop(hand)].index(hand.acting_order[seat])]
            entered = [hand.acting_order.index(move.player) for move in before if move.verb != "fold"]
            assert [step.seat for step in history(spot)] == entered
            opened += 1
    assert opened > 50


@settings(max_examples=6 * settings().max_examples)
@given(
    st.sampled_from(played.WRITERS),
    st.integers(0, 5),
    st.floats(0, 1),
    st.integers(0, 60),
    st.text('019,./-"[]()<>{}:\n é²x', max_size=4),
)
def test_any_damage_gives_a_spot_or_our_own_error(writer, seed, where, cut, added):
    text = played.written(writer, play(seed))
    at = int(where * len(text))
    with suppress(InputError):
        spot = reading.parse(text[:at] + added + text[at + cut :]).as_spot({"decision": "hero"})
        assert min(spot.stacks) > 0
