"""The edges of the rules for showdowns, spots, strategies and exports."""

import json
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

from icmref import Answer, InputError, engine, reference, verify
from icmref.compare import decisions, tables
from icmref.engine.tree.responses import Effort
from icmref.engine.valuation import icm, weitzman
from icmref.formats.sheet import Printed, Sheet
from icmref.model.models import MODELS
from icmref.model.spot_keys import parse_spot
from icmref.model.table import Table
from icmref.verify import exports, matrices, place_faults, strategies, tree_faults
from icmref.verify.case import Case
from icmref.verify.judging import judge_case

RANGES = {"open": "22+,Ax", "call": "88+,AJ+", "overcall": "KK+"}
THREE = {"stacks": [2000, 1500, 1000], "blinds": [50, 100], "payouts": [650, 350], "ranges": RANGES}
HEADS_UP = {"stacks": [1000, 1000], "blinds": [50, 100], "ranges": {"open": "22+,Ax", "call": "88+,AJ+"}}


def names(verdict):
    return [cause.name for cause in verdict.causes]


@pytest.fixture
def rough(monkeypatch):
    """Gives ICM this error."""

    def install(error, accuracy="bounded"):
        true = icm.equities
        monkeypatch.setattr(icm, "equities", lambda *given: replace(true(*given), error=error, accuracy=accuracy))

    return install


def test_pot_shares_are_percent_if_any_is_above_one():
    def percent(*claims):
        return verify.showdown(["AsAh", "2c2d"], claims, board="AcAd7h8h9s").checks[0].percent

    assert [percent("1", "0"), percent("1.5"), percent("100", "0"), percent("0%")] == [False, True, True, True]


def test_one_wrong_share_among_right_ones_is_explained_and_halves_are_weights():
    assert names(verify.showdown(["AcAs", "KhKd"], ["81.1", "18.5"])) == ["ties-ignored"]
    unweighted = f"{float(engine.showdown(['AA', 'QQ,22']).equities[0]):.5f}"
    assert names(verify.showdown(["AA", "QQ@50,22"], [unweighted])) == ["weights-ignored"]


@pytest.mark.parametrize(
    ("base", "change", "cause"),
    [
        ({}, {"max_all_in": 2}, "no-overcalls"),
        ({}, {"model": "weitzman"}, "weitzman"),
        ({"ante": 25}, {"odd_chip": "whole"}, "whole-odd-chips"),
        ({"bb_ante": 100, "stacks": [900, 700, 150]}, {"bb_ante_order": "ante first"}, "other-ante-order"),
        (
            {"bb_ante": 100, "stacks": [900, 700, 150], "bb_ante_order": "ante first"},
            {"bb_ante_order": None},
            "other-ante-order",
        ),
        ({"bounties": [0, 50, 100]}, {"bounties": []}, "bounties-ignored"),
        ({"ranges": RANGES | {"call": "88+,AJ+:0.5"}}, {"ranges": RANGES}, "weights-ignored"),
        ({"card_removal": "full", "decision": "SB"}, {"card_removal": "active"}, "other-card-removal"),
    ],
)
def test_the_values_of_another_spot_are_named_in_any_unit(base, change, cause):
    spot = THREE | base
    scale, theirs = 100 / float(parse_spot(spot).pool), engine.push_fold(spot | change, ["AKs", "72o"]).hands
    claims = {
        "AKs": f"{theirs['AKs'].push * scale:.7f}%",
        "72o": f"{engine.push_fold(spot).hands['72o'].push * scale:.0f}%",
    }
    assert cause in names(verify.push_fold(spot, {"AKs": claims["AKs"]}))
    assert names(verify.push_fold(spot, claims)) in ([cause], [])


def other_spots(keys):
    spot = parse_spot(keys)
    return {cause.name: other for cause, change in tree_faults.OTHER_SPOTS.items() if (other := change(spot))}


def test_another_spot_is_tried_only_where_it_differs():
    assert set(other_spots(HEADS_UP | {"payouts": [2, 1], "decision": "BB vs SB"})) == {"whole-odd-chips"}
    assert set(other_spots(HEADS_UP | {"stacks": [999.5, 1000], "bb_ante": 9})) == {"walk-after-fold", "antes-ignored"}
    calling = THREE | {"decision": "SB vs BTN", "max_all_in": 2, "odd_chip": "whole", "model": "ruin"}
    assert set(other_spots(calling)) == {"other-card-removal"}
    walking = other_spots(THREE | {"stacks": [900] * 4, "decision": "BTN"})["walk-after-fold"]
    assert [key for key in walking.ranges if isinstance(key, tuple)] == [(2, ()), (3, ())]


def test_a_three_way_tie_is_broken_only_among_those_who_tie():
    leaves = [leaf for leaf in engine.push_fold(THREE, ["AA"]).leaves if len(leaf.all_in) == 3]
    (halving,) = (endings for cause, endings in tree_faults.OTHER_ENDINGS.items() if cause.name.startswith("tie"))
    broken = {leaf.places: {other.places for other in halving(leaf, leaves)} for leaf in leaves}
    assert (broken[1, 1, 3], broken[2, 1, 2], len(broken[1, 1, 1])) == (
        {(1, 2, 3), (2, 1, 3)},
        {(2, 1, 3), (3, 1, 2)},
        6,
    )


def test_values_in_the_wrong_unit_or_of_the_wrong_quantity():
    hand = engine.push_fold(THREE, ["AA"]).hands["AA"]
    assert names(verify.push_fold(THREE, {"AA": f"{hand.fold / 10:.4f}%"})) == ["other-quantity"]
    assert names(verify.push_fold(THREE, {"AA": f"{hand.fold:.0f}", "KK": "1e3"}, of="push")) == ["other-quantity"]
    assert names(verify.push_fold(THREE, {"AA": "7.7777"})) == names(verify.push_fold(HEADS_UP, {"AA": "7.77"})) == []


@pytest.mark.parametrize(
    ("claim", "unit", "message"), [({"AA": 1, "aa": 1}, None, "claimed twice"), ({"AA": "1%"}, "money", "percent sign")]
)
def test_claims_that_contradict(claim, unit, message):
    with pytest.raises(InputError, match=message):
        verify.push_fold(THREE, claim, unit=unit)


def test_a_values_error_follows_the_unit_and_doubles_for_a_difference(rough):
    rough(0.5)
    errors = [verify.push_fold(THREE, {"AA": "1%"}, of=of).error for of in ("push", "difference")]
    assert (*errors, verify.push_range(THREE, "AA", unit="percent").error) == pytest.approx([0.05, 0.1, 0.1], rel=1e-6)


def test_a_range_is_allowed_no_loss_unless_a_tolerance_is_given():
    best = verify.push_range(HEADS_UP, "").best
    (mistake,) = verify.push_range(HEADS_UP, best + ",AA:0.999999").mistakes
    assert (mistake.hand, 0 < mistake.loss < 0.01) == ("AA", True)


def test_a_ranges_cause_must_remove_most_of_its_loss():
    spot = THREE | {"ante": 20, "decision": "BB vs SB"}
    without_antes = verify.push_range(spot | {"ante": 0}, "").best
    worst = verify.push_range(spot, without_antes).mistakes[0].loss
    assert "antes-ignored" in names(verify.push_range(spot, without_antes))
    for lost, tolerance, named in ((0.096, 0.5, True), (0.105, 0.5, False), (0.09, 0.05, False)):
        aces = engine.push_fold(spot | {"ante": 0}, ["AA"]).hands["AA"].difference
        claim = f"{without_antes},AA:{1 - lost * worst / aces:.12f}"
        assert ("antes-ignored" in names(verify.push_range(spot, claim, tolerance=tolerance * worst))) is named
    assert names(verify.push_range(spot, "72o")) == names(verify.push_range(HEADS_UP, "72o")) == []


def test_an_audits_figures_follow_the_unit():
    chips, blinds = (verify.strategy(HEADS_UP, unit=unit) for unit in ("chips", "bb"))

    def figures(audit):
        return [
            *audit.gains,
            *audit.equities,
            audit.leaks[0].difference,
            audit.leaks[0].loss,
            audit.tolerance,
            audit.error,
        ]

    assert figures(blinds) == pytest.approx([figure / 100 for figure in figures(chips)], rel=1e-12, abs=0)
    assert all(leak.loss > 0 for leak in chips.leaks)


def test_an_audits_error_covers_every_seat_and_hides_the_leaks_within_it(rough):
    every = verify.strategy(THREE).leaks
    rough(0.5)
    audit = verify.strategy(THREE, tolerance=1000)
    assert audit.error == pytest.approx(2, rel=1e-6)
    assert {(leak.decision, leak.hand) for leak in audit.leaks} == {
        (e.decision, e.hand) for e in every if abs(e.difference) > 1
    }
    # The first seat's values carry the error, and the leader's are many times as large.
    short = THREE | {"stacks": [150, 10**6, 10**6], "payouts": [1000]}
    leaves = engine.push_fold(short, ["AA"]).leaves
    ratio = max(max(leaf.equities) for leaf in leaves) / max(leaf.equities[0] for leaf in leaves)
    assert verify.strategy(short, tolerance=1000).error == pytest.approx(ratio, rel=1e-6)


def test_a_strategy_passes_up_to_the_tolerance_and_the_error():
    audit = replace(verify.strategy(HEADS_UP), gains=(3, 1), tolerance=2, error=1)
    assert (bool(audit), bool(replace(audit, error=0.9))) == (True, False)


def test_a_strategys_cause_is_a_game_in_which_it_is_far_better():
    keys = HEADS_UP | {"ante": 15}
    sound = engine.nash(HEADS_UP).strategy
    gap, tolerance = (getattr(verify.strategy(keys, sound), name) for name in ("exploitability", "tolerance"))
    aces = engine.nash(HEADS_UP).advantages["SB"]["AA"] / 221

    def named(spot, loss, **options):
        played = sound | {"SB": sound["SB"] | {"AA": 1 - loss / aces}}
        return "antes-ignored" in names(verify.strategy(spot, played, **options))

    # With a large gap, the other game's own tolerance decides. With a small one, a tenth of the gap does.
    assert gap > 3 * tolerance
    small = min(gap / 10, tolerance)
    assert [named(keys, share * small) for share in (0, 0.95, 1.07)] == [True, True, False]
    wide = HEADS_UP | {"ante": 60}
    assert [named(wide, share * tolerance) for share in (0.9, 1.1)] == [True, False]
    assert verify.strategy(keys, sound, tolerance=100).causes == ()
    assert verify.strategy(keys | {"model": "fgs"}, sound, tolerance=0).causes == ()


@pytest.mark.parametrize("model", ["chips", "weitzman"])
def test_a_compared_table_is_within_a_tight_bound(model):
    table = Table.parse([7, 3, 0, 1], [500, 300, 200, 100], bounties=[10, 20, 0, 70])
    _, found = tables.beside_icm(MODELS[model], table)
    chips = [F(stack, 11) for stack in (7, 3, 0, 1)]
    prizes = reference.malmuth_weitzman(table.stacks, [500, 300, 200, 100])
    true = [share * 1100 or 100 for share in chips] if model == "chips" else np.add(prizes, np.multiply(chips, 100))
    assert max(abs(F(value) - exact) for value, exact in zip(found.values, true, strict=True)) <= found.error
    own = weitzman.answer(np.array([[7.0, 3, 1]]), np.array([500.0, 300, 200]), False).error * (model != "chips")
    assert found.error == pytest.approx(own + 16 * 1200 * 2.0**-53, rel=1e-9, abs=0)


def test_a_decision_that_is_never_met_does_not_count_as_changed():
    found = decisions.changes_from_icm(parse_spot(THREE | {"locks": {"BTN": "none"}}), "chips")
    assert [change.decision for change in found.changes] == ["SB", "BB vs SB"]


def test_faults_in_a_place_matrix_apply_where_they_can():
    def applying(stacks, is_ruin):
        return [cause.name for cause, _ in place_faults.imitations(stacks, np.eye(3), is_ruin)][2:]

    assert (applying([2, 4, 6], True), applying([1, 2, 3], True)) == (
        ["icm-as-ruin", "stacks-reduced"],
        ["icm-as-ruin"],
    )
    assert applying([2, 4, 6.5], True) == ["icm-as-ruin"]
    assert applying([1, 2, 3], False) == ["forgets-earlier-finishers", "independent-finishers"]


def export(model="icm", equities=("56.25", "43.75"), factors=(), payouts=(50, 30), tolerance=None):
    sheet = Sheet([F(3), F(1)], list(map(F, payouts)), printed=Printed(model, equities, factors, ()))
    return judge_case(Case(sheet=sheet, tolerance=tolerance)).verdict


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"equities": ["100"]}, "one entry for each"),
        ({"factors": [[1, 1]]}, "one entry for each"),
        ({"equities": []}, "nothing to verify"),
        ({"payouts": [0]}, "no place pays"),
    ],
)
def test_an_export_that_cannot_be_judged(changes, message):
    with pytest.raises(InputError, match=message):
        export(**changes)


def test_an_exports_models():
    assert export("chipev", ["75", "25"])
    notes = export("mtticm", ["56.5", "43.25"]).notes
    assert [note.partition("as much as ")[2] for note in notes] == ["0.5 in equities, in points of percent", ""]
    assert export(factors=[[-1, 1], [1, -1]]).notes == ("bubble factors are the engine's, to six digits",)
    flat = export(equities=["50", "50"], factors=[[-1, 1], [1, -1]], payouts=(5, 5))
    assert flat.unjudged == (verify.Unjudged(2, "of the bubble factors, where there is too little to gain"),)


def test_an_exports_figures_allow_for_the_error_of_the_truth(monkeypatch):
    # Each equity may be off by 0.08, so a share of their total of 80 may be by 0.3 points.
    monkeypatch.setattr(exports, "quick_icm", lambda table: Answer([F(45), F(35)], "subsets", "bounded", 0.08))
    assert [export(equities=[claim, "43.75"]).checks[0].outcome for claim in ("56.549", "56.551")] == [
        "undecided",
        "wrong",
    ]
    for true, within, beyond in ((0.5, "0.50000099", "0.50000102"), (-10.0, "-10.0000099", "-10.0000102")):
        monkeypatch.setattr(matrices.bubble, "of_table", lambda table, seats, true=true: np.array([[np.nan, true]] * 2))
        outcomes = [export(factors=[[-1, claim]] * 2).checks[2].outcome for claim in (within, beyond)]
        assert outcomes == ["unresolved", "wrong"]


def test_the_json_of_an_audit_lists_every_leak(cli):
    found = json.loads(cli("verify - --json", json.dumps(HEADS_UP)).out)
    assert sum(leak["loss"] for leak in found["leaks"]) == pytest.approx(sum(found["gains"]))


def test_a_hand_that_cannot_occur_does_not_upset_the_search_for_a_cause():
    spot = THREE | {"decision": "BB vs BTN SB", "ranges": {"BTN": "AA", "call": "AA"}}
    assert [mistake.hand for mistake in verify.push_range(spot, "72o,AKs").mistakes] == ["72o"]


SMALL = HEADS_UP | {"payouts": [2, 1]}


@pytest.mark.parametrize(
    ("error", "accuracy", "room", "warned"),
    [
        (0.0101, "estimated", 0.005, True),
        (0.00995, "estimated", 0.005, False),
        (0.5, "bounded", 0.005, False),
        (0.5, "estimated", 0.6, False),
    ],
)
def test_only_an_estimated_error_that_matters_casts_doubt(rough, error, accuracy, room, warned):
    """In shares of the default tolerance. A heads-up gain has four times the model's error."""
    plain = verify.strategy(SMALL, tolerance=1)
    rough(error * plain.tolerance * 1e-4 / 4, accuracy)
    audit = verify.strategy(SMALL, tolerance=plain.exploitability + room * 1e-4)
    assert ("could also fail" in "".join(audit.notes)) is warned


def test_a_clear_failure_under_a_rough_model_is_a_failure(rough):
    rough(1e-5, "estimated")
    audit = verify.strategy(SMALL)
    assert (audit.agrees, "could also fail" in "".join(audit.notes)) == (False, False)


def test_where_nothing_is_at_stake_every_strategy_passes(rough):
    rough(1e-9, "estimated")
    audit = verify.strategy(HEADS_UP | {"payouts": [1, 1]})
    assert (audit.agrees, audit.tolerance, "could also fail" in "".join(audit.notes)) == (True, 0, False)


@pytest.mark.parametrize(
    ("gap", "tolerance", "there", "error", "named"),
    [
        (5, 1, 0.96, 0, True),
        (5, 1, 1, 0, True),
        (5, 1, 1.01, 0, False),
        (5, 1, 1.5, 0.5, True),
        (0.5, 0.1, 1.01, 0, False),
        (50, 1, 2.1, 0, False),
        (1, 0, 1, 0, False),
    ],
)
def test_how_sound_a_strategy_must_be_in_the_other_game(monkeypatch, gap, tolerance, there, error, named):
    """Its tolerance is 2. That is the most it may lose there, and less if its gap here is under ten tolerances."""
    audit = verify.Audit((gap,), (), (), tolerance, (), (), "", "bounded", 0)
    monkeypatch.setattr(strategies, "_measure", lambda *given: replace(audit, gains=(there,), tolerance=2, error=error))
    assert bool(list(strategies._causes(parse_spot(HEADS_UP), audit, Effort()))) is named


def test_a_comparison_needs_payouts_and_counts_half_as_played(monkeypatch):
    with pytest.raises(InputError, match="a comparison with ICM needs payouts"):
        decisions.changes_from_icm(parse_spot(HEADS_UP), "fgs")
    found = engine.nash(SMALL)
    halved = replace(found, strategy=found.strategy | {"SB": found.strategy["SB"] | {"72o": 0.5}})
    monkeypatch.setattr(engine, "nash", lambda spot: halved if spot.model == "chips" else found)
    switch = decisions.Switch("fold", "push", ["72o"])
    changes = decisions.changes_from_icm(parse_spot(SMALL), "chips").changes
    assert changes == [decisions.Change("SB", ["72o"], [], [switch])]


def test_a_negative_difference_is_not_taken_for_a_small_one():
    verdict = verify.push_fold(HEADS_UP | {"decision": "BB vs SB"}, {"72o": "-3e2"}, of="difference", tolerance=999)
    assert (verdict.checks[0].true < -100, "says little" in "".join(verdict.notes)) == (True, False)


def test_other_spots_are_not_tried_where_each_would_take_long():
    spot, found = parse_spot(HEADS_UP), engine.push_fold(HEADS_UP, ["AA"])
    cases = ((spot, found), (spot.under("fgs"), found), (spot, replace(found, accuracy="sampled")))
    assert [len(list(tree_faults.imitations(*case))) - len(tree_faults.OTHER_ENDINGS) for case in cases] == [2, 0, 0]
