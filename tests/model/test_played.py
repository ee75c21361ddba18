"""What a hand gains and gives up at a decision, from made-up values."""

import pytest

from icmref.model.equilibrium import Equilibrium
from icmref.model.played import Played
from tests.model.spots import spot_of


def aces(often, values):
    """A decision at which aces push, raise and fold so often, for these values, each with an error of 0.5."""

    def by_action(amounts):
        return {"SB": {action: {"AA": each} for action, each in zip(("push", "400", "fold"), amounts, strict=True)}}

    found = Equilibrium({}, [], [], {}, {}, 0, 0, "made up", "sampled", 0.5, [], by_action(often), by_action(values))
    return Played(spot_of([5000, 5000]), found, "SB")


@pytest.mark.parametrize(("push", "lead"), [(5, 2), (3.25, 0.25), (2.75, 0), (2.5, 0), (2, -1)])
def test_the_lead_is_over_the_next_best_action_and_a_loss_within_the_error_is_none(push, lead):
    assert aces((0.75, 0.25, 0), (push, 3, 0)).lead("AA") == lead


def test_a_mix_gives_up_what_its_worse_actions_lose():
    assert aces((0.5, 0.25, 0.25), (8, 4, 0)).given_up("AA") == 0.25 * 4 + 0.25 * 8
