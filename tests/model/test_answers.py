"""What an answer works out from its own fields."""

from fractions import Fraction as F

import pytest

from icmref.model.answer import weakest
from icmref.model.equilibrium import STEPS, USUALLY, Certificate, Equilibrium
from icmref.model.pushfold import HandValue, PushFold, best_range
from icmref.model.range_text import range_text
from icmref.model.ruin import Gap


def equilibrium(strategy=None, gains=(0.0, 0.0), tolerance=0.5):
    return Equilibrium(
        strategy=strategy or {},
        equities=[],
        gains=gains,
        advantages={},
        reach={},
        tolerance=tolerance,
        steps=1,
        method="",
        accuracy="bounded",
        error=0.0,
        notes=[],
    )


@pytest.mark.parametrize(
    ("stronger", "weaker"), [("exact", "bounded"), ("bounded", "estimated"), ("estimated", "sampled")]
)
def test_an_answer_is_only_as_sure_as_its_weakest_part(stronger, weaker):
    assert weakest([stronger, weaker, stronger]) == weaker


def test_exploitability_is_the_most_that_one_seat_gains():
    assert equilibrium(gains=[0.25, 0.75, 0.5]).exploitability == 0.75
    assert Certificate(gains=[F(1, 3), F(1, 2)], equities=[]).exploitability == F(1, 2)


def test_a_search_has_converged_at_its_tolerance_and_not_above():
    assert equilibrium(gains=[0.5, 0.0], tolerance=0.5).converged
    assert not equilibrium(gains=[0.51, 0.0], tolerance=0.5).converged


def test_a_search_tries_30000_strategies_and_a_chart_counts_what_is_played_half_the_time():
    # As docs/nash.md says of --steps and of --chart.
    assert (STEPS, USUALLY) == (30_000, 0.5)


def test_an_equilibriums_ranges_are_shown_to_four_decimals():
    strategy = {"SB": {"AA": 1.0, "KK": 0.99996, "K8o": 0.18236, "72o": 0.00004}}
    assert equilibrium(strategy).ranges == {"SB": "KK+,K8o:0.1824"}


def test_the_best_range_holds_the_hands_that_gain_more_than_the_errors_of_both_actions():
    pushes = {"AA": 11.25, "QQ": 11.0, "JJ": 10.75, "TT": 5.0}
    hands = {name: HandValue(push, fold=10.0, chances=[]) for name, push in pushes.items()} | {"KK": None}
    found = PushFold(hands, leaves=[], method="", accuracy="bounded", error=0.5, notes=[])
    assert range_text(best_range(found)) == "AA"


def test_a_gap_is_icm_minus_ruin_and_is_relative_to_ruin():
    gap = Gap(icm=5.0, ruin=4.0, error=0.0)
    assert (gap.difference, gap.relative) == (1.0, 0.25)


def test_a_gap_is_relative_only_to_a_value_of_more_than_ten_times_the_error():
    assert Gap(icm=5.0, ruin=2.5, error=0.25).relative is None
    assert Gap(icm=5.25, ruin=2.625, error=0.25).relative == 1.0
