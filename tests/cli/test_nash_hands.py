"""`nash --hand`: cards, or the number of a hand in a history."""

import json

import pytest

HISTORY = "docs/examples/final-hands.txt"
# The small blind pushes any two with 120 chips, and aces take a published 85.2037% of the pot from those.
SHORT = "nash --stacks 120,1000 --blinds 50,100 --decision 'BB vs SB'"


def test_cards_get_their_values_and_their_tree(cli):
    aces = json.loads(cli(f"{SHORT} --hand AA --json").out)["hands"]["AA"]
    assert (aces["push"], aces["fold"]) == pytest.approx((880 + 240 * 0.852037, 900), abs=1e-3)
    assert aces["tree"]
    assert "AA: push 1,084.4" in cli(f"{SHORT} --hand AA").out


def test_a_number_picks_the_hand_of_a_history(cli):
    by_number = cli(f"nash {HISTORY} --hand 1002 --hand 22 --json")
    assert by_number == cli(f"nash {HISTORY} --pick 1002 --hand 22 --json")
    assert list(json.loads(by_number.out)["hands"]) == ["22"]


def test_the_heros_own_cards_are_shown_unless_others_are_asked_for(cli):
    hands = json.loads(cli(f"nash {HISTORY} --hand '#1002' --decision hero --json").out)["hands"]
    assert list(hands) == ["7d2c"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{SHORT} --hand 1001", "a hand"),
        ("nash docs/examples/button-aces.toml --hand AX9", "a hand"),
        (f"nash {HISTORY} --hand 1001 --pick 1002", "picked already"),
        (f"nash {HISTORY} --hand 4711", "it holds 2 hands"),
    ],
)
def test_a_value_that_is_neither_is_refused(line, message, cli):
    run = cli(line)
    assert (run.status, message in run.err) == (2, True)
