from fractions import Fraction

import pokerkit
import pytest

from icmref import InputError, reference, verify
from icmref.verify import (
    Cause,
    diagnosis,
    equities,
    hand_values,
    matrices,
    place_faults,
    ruin_games,
    showdown_faults,
    tree_faults,
)
from icmref.verify.faults import CATALOGUE

PRIZES = [50, 30, 20]


# The first of 5000/3000/2000 is worth 1075/28 = 38.392857142857142857...
@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("38", "rounded"),
        ("39", "rounded up"),
        ("37", "wrong"),
        ("38.4", "rounded"),
        ("38.3", "truncated"),
        ("38.40", "rounded up"),
        ("38.400", "wrong"),
        ("38.38", "wrong"),
        (38.393, "rounded"),
        ("3.839e1", "rounded"),
        ("1075/28", "equal"),
        ("1076/28", "wrong"),
        ("38.39285714285716", "float noise"),
        ("38.39285714385714", "wrong"),
        ("38.39285714285714285714", "rounded"),
        ("38.39285714285714285914", "wrong"),
        ("-38.39", "wrong"),
    ],
)
def test_a_claim_is_judged_at_its_printed_precision(claim, outcome):
    verdict = verify.icm([5000, 3000, 2000], PRIZES, [claim])
    assert verdict.checks[0].outcome == outcome
    assert verdict.agrees is bool(verdict) is (outcome != "wrong")
    assert verdict.checks[0].true == Fraction(1075, 28)
    assert verdict.accuracy == "exact"


@pytest.mark.parametrize("claim", ["32.74", "32.76"])
def test_a_whole_unit_off_is_wrong(claim):
    assert not verify.icm([5000, 3000, 2000], PRIZES, [None, claim])


def test_truncation_agrees_with_a_note():
    assert "claim 1 is truncated rather than rounded" in verify.icm([5, 3, 2], PRIZES, ["38.3"]).notes


def test_a_tolerance_replaces_the_printed_precision():
    assert verify.icm([3, 1], [50, 30], ["45.10"], tolerance="0.1")
    assert not verify.icm([3, 1], [50, 30], ["45.11"], tolerance="0.1")
    assert not verify.icm([5, 3, 2], PRIZES, ["38"], tolerance=0)


def test_percent_is_of_the_pool_that_is_left():
    assert verify.icm([3, 1], [500, 300, 200], ["56.25%", "43.75%"])
    assert verify.icm([3, 1], [500, 300, 200], ["56.25"], percent=True)


@pytest.mark.parametrize(
    ("stacks", "payouts", "claims", "cause"),
    [
        ([5000, 3000, 2000], PRIZES, "50.00 30.00 20.00", "chip-share"),
        ([5000, 3000, 2000], PRIZES, "40.00 32.00 28.00", "chip-chop"),
        ([3, 1, 0], PRIZES, "45.00 35.00 0.00", "bust-paid-nothing"),
        ([3, 1, 0], PRIZES, "56.25% 43.75% 0.00%", "bust-paid-nothing"),
        ([3, 1, 0, 0], PRIZES, "45.0 35.0 20.0 0.0", "busts-in-seat-order"),
        ([3, 1], PRIZES, "55.00 45.00", "surplus-spread-equally"),
        ([3, 1], PRIZES, "56.25 43.75", "surplus-spread-in-proportion"),
        ([3, 1], PRIZES, "50.00 50.00", "surplus-to-last-place"),
        ([3, 1], PRIZES, "0.0 0.0", "all-zero"),
        ([2, 1, 1], [30, 50, 20], "38.33 30.83", "prizes-sorted"),
        ([2, 1, 1], PRIZES, "28.33 35.83", "prizes-reversed"),
        ([1, 1, 1, 1], [40, 30, 20, 10], "22.50 22.50", "only-three-places"),
        ([2, 1, 1], PRIZES, "43.89 28.06 28.06", "forgets-earlier-finishers"),
        ([10**15, 1, 2], PRIZES, pokerkit.calculate_icm(PRIZES, [10**15, 1, 2]), "cancellation"),
        ([10**9, 1, 1], PRIZES, "50.0 20.0 30.0", "sampling-underflow"),
        ([2000, 5000, 3000], PRIZES, "38.39 32.75 28.86", "seats-out-of-order"),
        ([5000, 3000, 2000], [500, 300, 200], "38.39 32.75", "percent-of-pool"),
        ([5000, 3000, 2000], [500, 300, 200], "0.3839 0.3275", "fraction-of-pool"),
        ([5000, 3000, 2000], [500, 300, 200], "383.9% 327.5%", "money-not-percent"),
        ([3, 1], [500, 300, 200], "45.00% 35.00%", "percent-of-all-prizes"),
        ([5000, 3000, 2000], PRIZES, "18.39 12.75", "without-locked-prize"),
    ],
)
def test_a_mismatch_names_what_reproduces_it(stacks, payouts, claims, cause):
    verdict = verify.icm(stacks, payouts, claims.split() if isinstance(claims, str) else claims)
    assert not verdict
    assert cause in [found.name for found in verdict.causes]
    assert len(verdict.causes) <= 2


def test_the_default_convention_is_named_when_the_other_was_asked_for():
    verdict = verify.icm([3, 1, 0], PRIZES, ["45.0", "35.0", "20.0"], zero_stacks="paid")
    assert [cause.name for cause in verdict.causes] == ["bust-takes-prize"]


def test_every_cause_is_documented(pytestconfig):
    page = (pytestconfig.rootpath / "docs/verify.md").read_text(encoding="utf-8")
    modules = (diagnosis, equities, hand_values, matrices, place_faults, ruin_games, showdown_faults, tree_faults)
    others = [value for module in modules for value in vars(module).values()]
    causes = [
        *CATALOGUE,
        *tree_faults.OTHER_SPOTS,
        *tree_faults.OTHER_ENDINGS,
        *(c for c in others if type(c) is Cause),
    ]
    assert [cause.name for cause in causes if f"`{cause.name}`" not in page] == []


@pytest.mark.parametrize(
    ("payouts", "claims", "symptom"),
    [
        (PRIZES, "-12.00 60.00 52.00", "cannot be negative"),
        (PRIZES, "30.00 26.00 24.60", "the claims sum to 80.6"),
        (PRIZES, "38.30 32.80 28.90", "as sampled values are"),
        ([50_000, 30_000, 20_000], "38400 32800", "multiples of 100"),
        ([50_000, 30_000, 20_000], "38393.0 32750.0", "multiples of 1; pass --tolerance 0.5"),
    ],
)
def test_an_unexplained_mismatch_is_described(payouts, claims, symptom):
    verdict = verify.icm([5000, 3000, 2000], payouts, claims.split())
    assert verdict.causes == ()
    assert any(symptom in note for note in verdict.notes)


def test_a_large_field_is_judged_by_the_engine_and_says_so():
    stacks, duels = range(1, 2001), sum(Fraction(1, 1 + other) for other in range(2, 2001))
    payouts = range(1999, -1, -1)
    verdict = verify.icm(stacks, payouts, [f"{float(duels):.8f}"])
    assert (verdict.agrees, verdict.accuracy) == (True, "estimated")
    assert not verify.icm(stacks, payouts, [f"{float(duels) + 1e-7:.8f}"])
    assert verify.icm(stacks, payouts, [duels]).checks[0].outcome == "unresolved"


def test_the_reference_settles_what_the_engine_cannot():
    table = [7919 * seat**3 + 104_729 for seat in range(12)], range(12, 0, -1)
    true = reference.icm(*table)[0]
    assert verify.icm(*table, [f"{float(true):.4f}"]).accuracy == "bounded"
    verdict = verify.icm(*table, [true + Fraction(1, 10**40)])
    assert (verdict.agrees, verdict.accuracy, verdict.causes) == (False, "exact", ())


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        ([1, 2, 3], "3 claims for 2 players"),
        ([None], "no claims"),
        (["nan"], "claim 1 is not a finite number"),
        (["1e999999999"], "claim 1 is out of range"),
        (["45%", "35"], "percent sign"),
        ("45", "must be a list"),
    ],
)
def test_bad_claims_are_refused(claims, message):
    with pytest.raises(InputError, match=message):
        verify.icm([3, 1], PRIZES, claims)


def test_a_claim_too_coarse_to_mean_anything():
    assert not verify.icm([5, 3, 2], PRIZES, ["0e400"])
    assert any("says little" in note for note in verify.icm([5, 3, 2], PRIZES, ["1e2"]).notes)
